#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hone/core/budget.h"
#include "hone/core/number.h"

namespace hone::detail {

/// The places of its factors among the coordinates, in order and with repetitions.
using Powers = std::vector<std::size_t>;
using VanishingPolynomial = std::vector<std::pair<Powers, Number>>;

/// Polynomials with small integer coefficients that are zero at all points, whose coordinates are integers.
/// They come by rising degree, and none follows from the earlier ones. The arithmetic is modulo a prime, so
/// in rare cases one is not zero. A degree with too many monomials is left out.
std::vector<VanishingPolynomial> vanishing_polynomials(std::span<const std::vector<Number>> points,
                                                       std::size_t highest_degree, const Budget& budget);

}  // namespace hone::detail
