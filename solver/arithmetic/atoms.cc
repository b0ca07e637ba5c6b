#include "hone/solver/arithmetic/atoms.h"

#include <algorithm>

namespace hone::arithmetic {
namespace {

/// The positive factor that makes all of a sum's coprime integers.
Rational integral_scale(const Sum& sum) {
  if (sum.size() == 1) return Rational(1) / sum[0].factor.abs();
  Number numerators = 0;
  Number denominators = 1;
  for (const Summand& summand : sum) {
    const Number factor = summand.factor.number();
    numerators = numerators.gcd(factor.numerator());
    denominators = denominators.lcm(factor.denominator());
  }
  return Rational(denominators) / Rational(numerators);
}

}  // namespace

Quantity Atoms::add_variable(bool is_integer) {
  is_integer_.push_back(is_integer);
  by_quantity_.emplace_back();
  const Quantity variable = simplex.add_variable();
  if (is_integer) integers_.push_back(variable);
  return variable;
}

Quantity Atoms::name_of(Sum sum, bool is_integer) {
  if (sum.size() == 1) return sum[0].quantity;
  const auto [known, is_new] = names_.try_emplace(sum);
  if (!is_new) return known->second;
  is_integer_.push_back(is_integer);
  by_quantity_.emplace_back();
  return known->second = simplex.add_sum(std::move(sum));
}

Atoms::Normal Atoms::normalise(Sum sum, const Rational& limit, bool is_strict) {
  const bool is_negated = sum[0].factor.sign() < 0;
  const Rational scale = integral_scale(sum) * (is_negated ? -1 : 1);
  bool is_integer = true;
  for (Summand& summand : sum) {
    summand.factor = summand.factor * scale;
    is_integer = is_integer && is_integer_[summand.quantity];
  }
  const Amount scaled{limit * scale, is_strict == is_negated ? 0 : -1};
  return {name_of(std::move(sum), is_integer), is_integer ? Amount{scaled.floor()} : scaled, is_negated};
}

std::size_t Atoms::rank(Quantity quantity, const Amount& limit) const {
  const std::vector<Var>& atoms = by_quantity_[quantity];
  return std::ranges::partition_point(atoms,
                                      [&](Var var) { return bounds_[bits::lit_of(var)]->limit < limit; }) -
         atoms.begin();
}

void Atoms::add(Var var, const Normal& atom) {
  const Lit lit = bits::lit_of(var);
  Amount above = atom.limit;
  (is_integer_[atom.quantity] ? above.whole : above.tiny).add_product(1, 1);
  bounds_.resize(lit + 2);
  bounds_[lit] = &storage_.emplace_back(Bound{atom.quantity, true, atom.limit, lit});
  bounds_[lit + 1] = &storage_.emplace_back(Bound{atom.quantity, false, std::move(above), lit + 1});
  std::vector<Var>& atoms = by_quantity_[atom.quantity];
  atoms.insert(atoms.begin() + static_cast<std::ptrdiff_t>(rank(atom.quantity, atom.limit)), var);
}

bool Atoms::holds_now(const Bound& bound) const {
  const Amount value = simplex.value(bound.quantity);
  return bound.is_upper ? value <= bound.limit : value >= bound.limit;
}

std::optional<Sum> Atoms::cut_for(Quantity variable) const {
  const Rational largest_factor = 10'000;
  Sum cut{{variable, 1}};
  for (const auto& [quantity, factor] : simplex.row(variable)) {
    if (!is_integer_[quantity]) return std::nullopt;
    const auto is_at = [&](bool is_upper) {
      const Bound* bound = simplex.bound(quantity, is_upper);
      return bound != nullptr && bound->limit == simplex.value(quantity);
    };
    const Rational whole = is_at(false) == is_at(true) ? (factor + (Rational(1) / 2)).floor()
                           : is_at(false)              ? factor.floor()
                                                       : -(-factor).floor();
    const Sum& definition = simplex.definition(quantity);
    cut = plus(std::move(cut), -whole, definition.empty() ? Sum{{quantity, 1}} : definition);
  }
  const bool is_unwieldy =
      std::ranges::any_of(cut, [&](const Summand& summand) { return summand.factor.abs() > largest_factor; });
  return is_unwieldy || cut.empty() ? std::nullopt : std::optional(std::move(cut));
}

}  // namespace hone::arithmetic
