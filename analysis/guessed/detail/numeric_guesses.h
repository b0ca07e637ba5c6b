#pragma once

#include <set>
#include <vector>

#include "hone/analysis/guessed/detail/sampled_states.h"

namespace hone::detail {

/// Ever stronger forms of one claim. The last one counts, and is taken off when a step breaks it.
using Guess = std::vector<Term>;

/// Claims about the integers at one location, which hold in all its sampled states.
class NumericGuesses {
 public:
  /// `model` are all subterms of the program. They and the states must outlive this.
  NumericGuesses(Context& ctx, std::span<const Term> model, std::vector<Term> live,
                 std::span<const SampledStates::State> states);

  /// On each integer by the program's constants, and on the difference of two by about zero.
  std::vector<Guess> bounds() const;
  /// Each falls back on a congruence for each of the `moduli`, which descend.
  std::vector<Guess> equations(std::size_t highest_degree, std::span<const Number> moduli,
                               const Budget& budget) const;
  /// The program's own comparisons of products, or their negations.
  std::vector<Guess> comparisons() const;

 private:
  Guess upper_bounds(Term term, const std::set<Number>& limits, auto value_at) const;

  Context& ctx_;
  std::span<const Term> model_;
  std::vector<Term> live_;
  std::span<const SampledStates::State> states_;
  std::vector<Term> integers_;
  std::vector<std::vector<Number>> points_;  // Their values in each state.
};

}  // namespace hone::detail
