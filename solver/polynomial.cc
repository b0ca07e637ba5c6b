#include "hone/solver/polynomial.h"

#include <algorithm>

namespace hone::detail {

std::optional<Monomial> quotient_of(const Monomial& monomial, const Monomial& divisor) {
  if (!std::ranges::includes(monomial, divisor)) return std::nullopt;
  Monomial rest;
  std::ranges::set_difference(monomial, divisor, std::back_inserter(rest));
  return rest;
}

Polynomial Polynomial::of(Monomial monomial, const Number& factor) {
  Polynomial result;
  if (factor != 0) result.coefficients.emplace(std::move(monomial), factor);
  return result;
}

void Polynomial::add(const Polynomial& other, const Number& factor) {
  for (const auto& [monomial, own] : other.coefficients) {
    Number& sum = coefficients[monomial];
    sum += own * factor;
    if (sum == 0) coefficients.erase(monomial);
  }
}

Polynomial Polynomial::times(const Polynomial& other) const {
  Polynomial product;
  for (const auto& [left, left_factor] : coefficients) {
    for (const auto& [right, right_factor] : other.coefficients) {
      Monomial both;
      std::ranges::merge(left, right, std::back_inserter(both));
      product.add(of(std::move(both), left_factor * right_factor));
    }
  }
  return product;
}

std::size_t Polynomial::degree() const {
  std::size_t most = 0;
  for (const auto& [monomial, factor] : coefficients) most = std::max(most, monomial.size());
  return most;
}

}  // namespace hone::detail
