#include "hone/analysis/guessed/detail/numeric_guesses.h"

#include <algorithm>
#include <ranges>

#include "hone/analysis/guessed/detail/vanishing.h"
#include "hone/core/tape.h"
#include "hone/solver/linearisation.h"

namespace hone::detail {
namespace {

bool compares_integers(const Context& ctx, Term term) {
  const Op op = ctx.op(term);
  return (op == Op::Eq || op == Op::Le || op == Op::Lt) && ctx.sort(ctx.argument(term, 0)).is_int();
}

/// The simplifier writes `x >= c` as `not x <= c - 1`, so a constant stands for its successor too.
std::set<Number> limits_in(const Context& ctx, std::span<const Term> model, int sign) {
  std::set<Number> limits{-1, 0, 1};
  for (const Term term : model) {
    if (!compares_integers(ctx, term) || !ctx.is_constant(ctx.argument(term, 1))) continue;
    const Number& constant = ctx.value(ctx.argument(term, 1)).number();
    limits.insert({constant * sign, (constant + 1) * sign});
  }
  return limits;
}

}  // namespace

NumericGuesses::NumericGuesses(Context& ctx, std::span<const Term> model, std::vector<Term> live,
                               std::span<const SampledStates::State> states)
    : ctx_(ctx), model_(model), live_(std::move(live)), states_(states), points_(states.size()) {
  for (std::size_t i = 0; i < live_.size(); ++i) {
    if (!ctx.sort(live_[i]).is_int()) continue;
    integers_.push_back(live_[i]);
    for (std::size_t state = 0; state < states.size(); ++state)
      points_[state].push_back(states[state][i].number());
  }
}

Guess NumericGuesses::upper_bounds(Term term, const std::set<Number>& limits, auto value_at) const {
  Number greatest = *limits.begin();
  for (const std::vector<Number>& point : points_) greatest = std::max(greatest, value_at(point));
  Guess guess;
  for (const Number& limit : std::views::reverse(limits)) {
    if (limit >= greatest) guess.push_back(ctx_.le(term, ctx_.integer(limit)));
  }
  return guess;
}

std::vector<Guess> NumericGuesses::bounds() const {
  const std::set<Number> above = limits_in(ctx_, model_, 1);
  const std::set<Number> below = limits_in(ctx_, model_, -1);
  std::vector<Guess> guesses;
  if (points_.empty()) guesses.push_back({kFalse});
  for (std::size_t i = 0; i < integers_.size(); ++i) {
    guesses.push_back(upper_bounds(integers_[i], above, [&](const auto& point) { return point[i]; }));
    guesses.push_back(upper_bounds(ctx_.make(Op::Neg, {integers_[i]}), below,
                                   [&](const auto& point) { return -point[i]; }));
    for (std::size_t j = 0; j < integers_.size(); ++j) {
      if (i == j) continue;
      guesses.push_back(upper_bounds(ctx_.sub(integers_[i], integers_[j]), {-1, 0, 1},
                                     [&](const auto& point) { return point[i] - point[j]; }));
    }
  }
  return guesses;
}

std::vector<Guess> NumericGuesses::equations(std::size_t highest_degree, std::span<const Number> moduli,
                                             const Budget& budget) const {
  std::vector<Guess> guesses;
  for (const VanishingPolynomial& found : vanishing_polynomials(points_, highest_degree, budget)) {
    Polynomial polynomial;
    for (const auto& [powers, factor] : found) {
      Monomial monomial;
      for (const std::size_t place : powers) monomial.push_back(integers_[place]);
      polynomial.add(Polynomial::of(std::move(monomial), factor));
    }
    const Term sum = polynomial.to_term(ctx_, [&](const Monomial& monomial) {
      return monomial.size() == 1 ? monomial[0] : ctx_.make(Op::Mul, monomial);
    });
    Guess& guess = guesses.emplace_back();
    for (const Number& modulus : std::views::reverse(moduli))
      guess.push_back(ctx_.eq(ctx_.make(Op::Mod, {sum, ctx_.integer(modulus)}), ctx_.integer(0)));
    guess.push_back(ctx_.eq(sum, ctx_.integer(0)));
  }
  return guesses;
}

std::vector<Guess> NumericGuesses::comparisons() const {
  // A check for overflow is no claim about the algorithm.
  const auto is_large = [&](Term term) {
    return ctx_.is_constant(term) && ctx_.value(term).number().bit_length() > 30;
  };
  std::vector<Guess> guesses;
  for (const Term term : model_) {
    if (states_.empty() || !compares_integers(ctx_, term) ||
        std::ranges::any_of(ctx_.arguments(term), is_large) ||
        !std::ranges::includes(live_, variables_of(ctx_, term)) || !has_integer_products(ctx_, {&term, 1}))
      continue;
    Tape tape(ctx_, live_, {&term, 1});
    const auto holding = std::ranges::count_if(states_, [&](const SampledStates::State& state) {
      for (std::size_t i = 0; i < state.size(); ++i) tape.input(i) = state[i];
      tape.run();
      return tape.output(0).is_true();
    });
    if (holding == std::ssize(states_)) guesses.push_back({term});
    if (holding == 0 && ctx_.op(term) != Op::Eq) guesses.push_back({ctx_.negate(term)});
  }
  return guesses;
}

}  // namespace hone::detail
