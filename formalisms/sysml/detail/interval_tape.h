#pragma once

#include <numeric>

#include "hone/core/walk.h"
#include "hone/formalisms/sysml/detail/problem.h"

namespace hone::sysml::detail {

/// Evaluates a fixed set of terms, many times over and without a solver.
///
/// It first encloses every value between two doubles, which settles most comparisons. If one that is asked
/// for stays open, it evaluates again with core's exact operators. Only irrational values can leave it open
/// then.
class IntervalTape {
 public:
  /// Any variable that is no input is true.
  IntervalTape(const Context& ctx, const Problem& problem, std::span<const Term> inputs,
               std::span<const Term> roots);

  /// The values must stay until the next run.
  void run(std::span<const Number> values);
  /// Of the root with this index.
  std::optional<bool> truth(std::size_t root) {
    if (!bounds_[roots_[root]].is_point()) run_exactly();
    const Interval& found = bounds_[roots_[root]];
    return found.is_point() ? std::optional(found.lo != 0) : std::nullopt;
  }
  /// Nothing if it is irrational.
  std::optional<Number> number(std::size_t root);
  double estimate(std::size_t root) const {
    return std::midpoint(bounds_[roots_[root]].lo, bounds_[roots_[root]].hi);
  }

 private:
  struct Instruction {
    Term term;
    Op op;
    bool is_whole;
    Function function;
    std::uint32_t result;
    std::uint32_t first;  ///< In `operands_`.
    std::uint32_t count;
  };

  std::uint32_t add_slot(std::optional<Number> value);
  Interval enclose(const Instruction& instruction) const;
  std::optional<Number> compute(const Instruction& instruction) const;
  void run_exactly();

  const Context& ctx_;
  std::vector<Instruction> instructions_;
  std::vector<std::uint32_t> operands_;
  std::vector<std::uint32_t> roots_;
  std::vector<Interval> bounds_;
  std::vector<std::optional<Number>> exact_;
  std::span<const Number> values_;
  bool is_exact_ = false;
};

}  // namespace hone::sysml::detail
