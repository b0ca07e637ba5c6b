#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hone/core/program.h"

namespace hone::detail {

/// From the first edge on, the integers of a random program stay within these.
inline constexpr std::int64_t kLeastInteger = -1;
inline constexpr std::int64_t kGreatestInteger = 2;

/// A small finite program over integers, Booleans, bit-vectors and an enumeration, with every kind of
/// statement. Any bytes make one, and fewer or smaller bytes a simpler one: to shrink it, shrink them.
Program random_program(Context& ctx, std::span<const std::uint8_t> decisions);

/// Enough decisions for a program of full size.
std::vector<std::uint8_t> random_decisions(std::uint64_t seed);

/// One line for each edge.
std::string listing(const Context& ctx, const Program& program);

}  // namespace hone::detail
