// The algorithm of Buchberger and Möller. Monomials are taken by rising degree, each as the vector of its
// values at the points. One that depends on those before it gives a polynomial, and its multiples are passed
// over.

#include "hone/analysis/guessed/detail/vanishing.h"

#include <algorithm>
#include <optional>

namespace hone::detail {
namespace {

constexpr std::uint64_t kPrime = (std::uint64_t{1} << 31U) - 1;
using Residues = std::vector<std::uint64_t>;

std::uint64_t inverse_of(std::uint64_t residue) {
  std::uint64_t result = 1;
  for (std::uint64_t exponent = kPrime - 2; exponent > 0;
       exponent /= 2, residue = residue * residue % kPrime) {
    if (exponent % 2 == 1) result = result * residue % kPrime;
  }
  return result;
}

/// Large coefficients come of too few points, and not of the program.
std::optional<Number> small_fraction(std::uint64_t residue) {
  constexpr std::int64_t largest_denominator = 64;
  constexpr std::int64_t largest_numerator = 1 << 14;
  for (std::int64_t denominator = 1; denominator <= largest_denominator; ++denominator) {
    auto numerator = static_cast<std::int64_t>(residue * denominator % kPrime);
    if (numerator > largest_numerator) numerator -= static_cast<std::int64_t>(kPrime);
    if (numerator >= -largest_numerator) return Number(numerator) / denominator;
  }
  return std::nullopt;
}

class Elimination {
 public:
  explicit Elimination(std::span<const std::vector<Number>> points) : points_(points.size()) {
    coordinates_.resize(points[0].size());
    for (const std::vector<Number>& point : points) {
      for (std::size_t i = 0; i < point.size(); ++i)
        coordinates_[i].push_back(point[i].mod(static_cast<std::int64_t>(kPrime)).to_int64().value());
    }
  }

  /// Nothing if the monomial is independent of those before it, which it then joins. Otherwise the factors of
  /// those, and last its own, in a sum that is zero.
  std::optional<Residues> add(const Powers& monomial) {
    Residues row(points_, 1);
    for (const std::size_t factor : monomial) {
      for (std::size_t i = 0; i < points_; ++i) row[i] = row[i] * coordinates_[factor][i] % kPrime;
    }
    row.resize(points_ + rows_.size());
    row.push_back(1);
    for (const auto& [pivot, earlier] : rows_) {
      if (row[pivot] == 0) continue;
      const std::uint64_t factor = kPrime - row[pivot];
      for (std::size_t i = pivot; i < earlier.size(); ++i) row[i] = (row[i] + factor * earlier[i]) % kPrime;
    }
    const auto first = std::ranges::find_if(row, [](std::uint64_t entry) { return entry != 0; });
    const auto pivot = static_cast<std::size_t>(first - row.begin());
    if (pivot >= points_) return Residues(row.begin() + static_cast<std::ptrdiff_t>(points_), row.end());
    const std::uint64_t scale = inverse_of(*first);
    for (std::uint64_t& entry : row) entry = entry * scale % kPrime;
    rows_.emplace_back(pivot, std::move(row));
    return std::nullopt;
  }

 private:
  std::size_t points_;
  std::vector<Residues> coordinates_;
  /// A pivot; the values at the points, and then the factors of the monomials that give them.
  std::vector<std::pair<std::size_t, Residues>> rows_;
};

std::optional<VanishingPolynomial> with_integer_factors(std::span<const Powers> monomials,
                                                        const Residues& factors) {
  constexpr std::size_t most_summands = 12;
  VanishingPolynomial polynomial;
  Number denominator = 1;
  for (std::size_t i = 0; i < factors.size(); ++i) {
    if (factors[i] == 0) continue;
    const std::optional<Number> factor = small_fraction(factors[i]);
    if (!factor || polynomial.size() == most_summands) return std::nullopt;
    denominator = denominator.lcm(factor->denominator());
    polynomial.emplace_back(monomials[i], *factor);
  }
  for (auto& [monomial, factor] : polynomial) factor *= denominator;
  return polynomial;
}

/// The monomials of the next degree that none of the `leaders` divides.
std::vector<Powers> next_degree(std::span<const Powers> monomials, std::size_t coordinates,
                                std::span<const Powers> leaders) {
  std::vector<Powers> next;
  for (const Powers& monomial : monomials) {
    for (std::size_t factor = monomial.empty() ? 0 : monomial.back(); factor < coordinates; ++factor) {
      Powers higher = monomial;
      higher.push_back(factor);
      if (std::ranges::none_of(leaders,
                               [&](const Powers& leader) { return std::ranges::includes(higher, leader); }))
        next.push_back(std::move(higher));
    }
  }
  return next;
}

}  // namespace

std::vector<VanishingPolynomial> vanishing_polynomials(std::span<const std::vector<Number>> points,
                                                       std::size_t highest_degree, const Budget& budget) {
  constexpr std::size_t most_monomials = 300;
  std::vector<VanishingPolynomial> found;
  if (points.empty()) return found;
  Elimination elimination(points);
  std::vector<Powers> independent;
  std::vector<Powers> leaders;
  std::vector<Powers> layer(1);
  for (std::size_t degree = 0;
       degree <= highest_degree && independent.size() + layer.size() <= most_monomials; ++degree) {
    for (const Powers& monomial : layer) {
      budget.poll();
      independent.push_back(monomial);
      const std::optional<Residues> factors = elimination.add(monomial);
      if (!factors) continue;
      if (auto polynomial = with_integer_factors(independent, *factors))
        found.push_back(std::move(*polynomial));
      independent.pop_back();
      leaders.push_back(monomial);
    }
    layer = next_degree(layer, points[0].size(), leaders);
  }
  return found;
}

}  // namespace hone::detail
