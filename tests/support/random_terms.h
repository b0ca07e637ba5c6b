#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "hone/core/evaluator.h"

namespace hone {

/// `usual` times the environment's `HONE_TEST_EFFORT`, which is 1 unless set.
int test_rounds(int usual);
/// The environment's `HONE_TEST_SEED`, or 1.
std::uint64_t test_seed();

/// Makes well-sorted terms and edge-biased values. It learns each operator's signatures from core's
/// table, so it covers a new operator by itself. One seed gives one sequence.
class RandomTerms {
 public:
  struct Options {
    /// Every subterm has one of these. List Bool, and the index and element of each array.
    std::vector<Sort> sorts;
    /// Whether every product and every division has constants after its first argument.
    bool linear = false;
    std::function<bool(Op)> allows = [](Op /*op*/) { return true; };
  };

  RandomTerms(Context& ctx, std::uint64_t seed, Options options);
  /// Some sorts of every kind, small enough for a solver to be quick.
  static std::vector<Sort> varied_sorts(Context& ctx);
  /// A record, a choice that holds it, a list of those, and a tree. Their fields need Bool and Int.
  static std::vector<Sort> datatypes(Context& ctx);

  Sort sort() { return pick(options_.sorts); }
  Term term(Sort sort, int depth);
  /// Whether the options leave `op` anything to apply to.
  bool can_apply(Op op) const { return !signatures_[static_cast<std::size_t>(op)].empty(); }
  /// `op` on arguments of at most the given depth.
  Term application(Op op, int depth);
  Value value(Sort sort);
  /// Of all the variables that its terms can contain.
  Valuation valuation();

 private:
  struct Signature {
    Op op;
    std::vector<Sort> arguments;
    Indices indices;
    Sort result;
  };

  void learn(const OperatorInfo& row, std::vector<Sort>& arguments, std::span<const std::uint32_t> numerals);
  void consider(const OperatorInfo& row, const std::vector<Sort>& arguments, Indices indices);
  Term apply(const Signature& signature, int depth);
  Term leaf(Sort sort);
  Value construction(Sort sort, int depth);
  Number bits(std::uint32_t width);
  Number integer();
  Number float_bits(Sort format);

  std::int64_t below(std::size_t end) { return static_cast<std::int64_t>(engine_() % end); }
  template <class T>
  T pick(const std::vector<T>& options) {
    return options[engine_() % options.size()];
  }

  Context& ctx_;
  std::mt19937_64 engine_;
  Options options_;
  std::vector<std::vector<Signature>> signatures_;  // By operator.
  std::vector<Term> variables_;
  std::vector<Term> recent_;  // Used again at times, since many rewrites need equal arguments.
};

}  // namespace hone
