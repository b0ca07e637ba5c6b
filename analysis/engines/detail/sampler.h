#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hone/core/context.h"

namespace hone::detail {

/// SplitMix64. Unlike the standard generators, it costs nothing to seed.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t operator()() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

 private:
  std::uint64_t state_;
};

/// Draws the values that tend to matter: small ones, those at the edges of a sort, and the model's own
/// constants with their neighbours.
class Sampler {
 public:
  Sampler(const Context& ctx, std::span<const Term> model);

  Value draw(Sort sort, Random& random) const;

 private:
  Number whole_number(Random& random) const;
  Number fraction(Random& random) const;
  Value draw_bits(Sort sort, Random& random) const;
  Value draw_construction(Sort sort, Random& random, int depth) const;
  Value draw_float(Sort sort, Random& random) const;

  std::vector<Number> whole_numbers_{0};
  std::vector<Number> fractions_{1};
};

}  // namespace hone::detail
