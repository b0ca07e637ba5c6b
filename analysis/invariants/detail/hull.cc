#include "hone/analysis/invariants/detail/hull.h"

#include <algorithm>

#include "hone/core/simplifier.h"

namespace hone::detail {
namespace {

using Kind = LinearConstraint::Kind;

Number error_of(std::span<const Number> equation, Hull::Sample sample) {
  Number total = equation.back();
  for (std::size_t i = 0; i + 1 < equation.size(); ++i) {
    if (equation[i].sign() != 0) total += equation[i] * sample[i].number();
  }
  return total;
}

bool is_unwieldy(const std::vector<Number>& equation) {
  constexpr std::ptrdiff_t most_other_factors = 2;
  const auto is_other = [](const Number& factor) { return factor != 0 && factor.abs() != 1; };
  return std::count_if(equation.begin(), equation.end() - 1, is_other) > most_other_factors;
}

}  // namespace

Hull::Hull(const Templates& templates, Sample first)
    : templates_(&templates),
      first_(first.begin(), first.end()),
      strides_(templates.numbers.size()),
      unchanged_(templates.others.size(), true),
      bounds_(templates.sums.size()) {
  for (std::size_t i = 0; i < strides_.size(); ++i) {
    Equation& equation = equations_.emplace_back(strides_.size() + 1);
    equation[i] = 1;
    equation.back() = -first[i].number();
  }
  add(first);
}

/// One equation that the sample breaks is given up, and cancels the error of the others.
bool Hull::weaken_equations(Sample sample) {
  const auto broken = std::ranges::find_if(
      equations_, [&](const Equation& equation) { return error_of(equation, sample) != 0; });
  if (broken == equations_.end()) return false;
  const Equation given_up = std::move(*broken);
  const Number its_error = error_of(given_up, sample);
  equations_.erase(broken);
  for (Equation& equation : equations_) {
    const Number factor = error_of(equation, sample) / its_error;
    for (std::size_t i = 0; factor.sign() != 0 && i < equation.size(); ++i)
      equation[i] -= factor * given_up[i];
  }
  return true;
}

bool Hull::add(Sample sample) {
  bool weakened = weaken_equations(sample);
  for (std::size_t i = 0; i < strides_.size(); ++i) {
    const Number distance = (sample[i].number() - first_[i].number()).abs();
    const Number stride = distance.is_integer() ? strides_[i].gcd(distance) : 1;
    weakened = std::exchange(strides_[i], stride) != stride || weakened;
  }
  for (std::size_t i = 0; i < unchanged_.size(); ++i) {
    if (!unchanged_[i] || sample[strides_.size() + i] == first_[strides_.size() + i]) continue;
    unchanged_[i] = false;
    weakened = true;
  }
  const std::vector<Number>& thresholds = templates_->thresholds;
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    if (bounds_[i] == thresholds.size()) continue;
    Number total;
    for (const auto& [place, factor] : templates_->sums[i]) total += factor * sample[place].number();
    if (total <= thresholds[bounds_[i]]) continue;
    bounds_[i] = std::ranges::lower_bound(thresholds, total) - thresholds.begin();
    weakened = true;
  }
  return weakened;
}

bool Hull::has_unwieldy_equation() const { return std::ranges::any_of(equations_, is_unwieldy); }

void Hull::drop_unwieldy_equations() { std::erase_if(equations_, is_unwieldy); }

void Hull::add_bounds(Context& ctx, std::vector<Term>& facts) const {
  const std::vector<Term>& numbers = templates_->numbers;
  std::vector<std::pair<std::size_t, Term>> by_width;
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    const Templates::Sum& sum = templates_->sums[i];
    // Of a number that is constant, its equation says all.
    const auto is_constant = [&](const auto& summand) { return strides_[summand.first] == 0; };
    if (bounds_[i] == templates_->thresholds.size() || std::ranges::all_of(sum, is_constant)) continue;
    LinearSum excess{{}, -templates_->thresholds[bounds_[i]]};
    for (const auto& [place, factor] : sum) excess.add(numbers[place], factor);
    by_width.emplace_back(sum.size(),
                          LinearConstraint{excess, Kind::AtMost, ctx.sort(numbers[0])}.to_term(ctx));
  }
  std::ranges::sort(by_width);
  for (const auto& [width, bound] : by_width) facts.push_back(bound);
}

std::vector<Term> Hull::facts(Context& ctx) const {
  const std::vector<Term>& numbers = templates_->numbers;
  std::vector<Term> facts;
  for (const Equation& equation : equations_) {
    LinearSum sum{{}, equation.back()};
    for (std::size_t i = 0; i < numbers.size(); ++i) sum.add(numbers[i], equation[i]);
    facts.push_back(LinearConstraint{sum, Kind::Equal, ctx.sort(numbers[0])}.to_term(ctx));
  }
  add_bounds(ctx, facts);
  for (std::size_t i = 0; i < unchanged_.size(); ++i) {
    if (!unchanged_[i]) continue;
    const Term term = templates_->others[i];
    const Value& value = first_[numbers.size() + i];
    if (ctx.sort(term).is_bool()) {
      facts.push_back(value.is_true() ? term : ctx.negate(term));
    } else {
      facts.push_back(simplify(ctx, ctx.eq(term, ctx.constant(ctx.sort(term), value))));
    }
  }
  for (std::size_t i = 0; i < strides_.size(); ++i) {
    if (strides_[i] <= 1 || !ctx.sort(numbers[i]).is_int()) continue;
    facts.push_back(ctx.eq(ctx.make(Op::Mod, {numbers[i], ctx.integer(strides_[i])}),
                           ctx.integer(first_[i].number().mod(strides_[i]))));
  }
  return facts;
}

}  // namespace hone::detail
