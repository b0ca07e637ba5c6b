#pragma once

#include <optional>
#include <span>
#include <vector>

#include <absl/functional/function_ref.h>

#include "hone/solver/range.h"
#include "hone/solver/solver.h"

namespace hone {

/// Whether the terms add, subtract, multiply or divide floats, or take a square root.
bool has_float_arithmetic(const Context& ctx, std::span<const Term> terms);

/// Decides formulas about floats by interval arithmetic, where a solver would build a circuit for each
/// operation.
///
/// A box gives each subterm a range. It is narrowed from the arguments to the results and back, and split at
/// a condition or within a variable, until each part is empty or one holds only solutions.
class IntervalSearch {
 public:
  using Ranges = std::span<const Range>;

  /// Boxes are split at the conditions within the formula, and within the `separated` ones of the watched
  /// terms.
  IntervalSearch(const Context& ctx, Term formula, std::span<const Term> watched = {},
                 std::span<const Term> separated = {});

  /// `effort` is the number of subterms times that of the boxes, past which the answer is `Unknown`.
  Answer check(std::size_t effort, const Budget& budget);
  /// After `Sat`: the value of a variable in a solution.
  Value value(Term variable) const;

  /// Gives ranges for the watched terms, once for each box, that between them have all solutions in which the
  /// first watched terms, which must be variables, are in the `given` ranges. It splits only at conditions.
  void cover(Ranges given, std::size_t effort, absl::FunctionRef<void(Ranges)> out);
  /// Those ranges joined. Nothing if it is seen that there is no solution.
  std::optional<std::vector<Range>> hull(std::size_t effort);
  /// Whether it is seen that all such points are solutions.
  bool holds_throughout(Ranges given);

 private:
  /// What ranges cannot follow has no arguments here, and is like a variable that is never split.
  struct Node {
    Term term;
    std::vector<std::uint32_t> arguments;
  };
  struct Box {
    std::vector<Range> ranges;
    std::size_t depth = 0;
  };
  /// The nodes at which a split may help.
  struct Splits {
    std::optional<std::uint32_t> condition;
    std::vector<std::uint32_t> variables;
  };

  Range forward(std::uint32_t node, std::span<const Range> ranges);
  void backward(std::uint32_t node, std::span<Range> ranges) const;
  bool narrow(Box& box);
  void evaluate_plainly();
  void evaluate_plainly_in(const Box& box);
  void evaluate_plainly_for(Ranges given);
  std::span<const std::uint32_t> deciding_arguments(std::uint32_t node, const Box& box, Splits& splits) const;
  Splits splits_of(const Box& box) const;
  void split(Box box, std::uint32_t node, std::vector<Box>& open) const;

  const Context& ctx_;
  std::vector<Node> nodes_;  // Arguments first.
  TermMap<std::uint32_t> places_;
  std::uint32_t root_;
  std::vector<std::uint32_t> watched_;
  std::vector<std::uint32_t> separated_;
  std::vector<std::uint32_t> variables_;
  std::vector<std::uint32_t> operations_;
  Box whole_;
  Box solutions_;
  std::vector<Range> plain_;  // From the variables alone, so they hold at points that are no solutions too.
  std::vector<Range> scratch_;
};

}  // namespace hone
