#pragma once

#include <map>
#include <optional>
#include <vector>

#include "hone/core/context.h"

namespace hone::detail {

/// Sorted factors, with repetitions. The empty one is 1.
using Monomial = std::vector<Term>;

/// Nothing unless `divisor` divides `monomial`.
std::optional<Monomial> quotient_of(const Monomial& monomial, const Monomial& divisor);

/// A sum of multiples of monomials. No coefficient is zero.
struct Polynomial {
  std::map<Monomial, Number> coefficients;

  static Polynomial of(Monomial monomial, const Number& factor = 1);

  void add(const Polynomial& other, const Number& factor = 1);
  Polynomial times(const Polynomial& other) const;
  std::size_t degree() const;

  /// The sum, in which `spell` gives the term for each monomial but the empty one.
  Term to_term(Context& ctx, auto spell) const {
    std::vector<Term> summands;
    for (const auto& [monomial, factor] : coefficients) {
      if (monomial.empty()) {
        summands.push_back(ctx.integer(factor));
      } else {
        summands.push_back(factor == 1 ? spell(monomial) : ctx.mul(ctx.integer(factor), spell(monomial)));
      }
    }
    if (summands.empty()) return ctx.integer(0);
    return summands.size() == 1 ? summands[0] : ctx.make(Op::Add, summands);
  }
};

}  // namespace hone::detail
