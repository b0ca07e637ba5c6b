#pragma once

#include <cstdint>

namespace hone::covering::detail {

/// SplitMix64. The standard distributions differ between platforms, so none is used.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// From 0 to `bound - 1`, for a bound that fits an `int`.
  int below(std::uint64_t bound) {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return static_cast<int>(((bits >> 32U) * bound) >> 32U);
  }
  bool one_in(int chances) { return below(chances) == 0; }

 private:
  std::uint64_t state_;
};

}  // namespace hone::covering::detail
