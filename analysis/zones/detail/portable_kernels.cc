#include <algorithm>
#include <bit>
#include <cstdlib>

#include "hone/analysis/zones/detail/kernels.h"

namespace hone::detail {
namespace {

/// Tries, for every pair of clocks, the path through i and then j.
template <class B>
bool tighten(B* matrix, std::size_t size, std::size_t i, std::size_t j, B bound) {
  const std::size_t stride = padded<B>(size);
  const B* const onward = matrix + (j * stride);
  bool fits = true;
  for (B* row = matrix; row != matrix + (size * stride); row += stride) {
    if (row[i] == kInfinity<B>) continue;
    const B reach = bound_sum(row[i], bound);
    for (std::size_t column = 0; column < size; ++column) {
      if (onward[column] == kInfinity<B>) continue;
      row[column] = std::min(row[column], bound_sum(reach, onward[column]));
      fits = fits && std::abs(row[column]) <= kLargest<B>;
    }
  }
  return fits;
}

template <class B>
bool close(B* matrix, std::size_t size) {
  for (std::size_t k = 0; k < size; ++k) {
    if (!tighten<B>(matrix, size, k, k, kAtMostZero)) return false;
  }
  return true;
}

template <class B>
bool extrapolate(B* matrix, std::size_t size, LuView<B> bounds) {
  for (std::size_t i = 1; i < size; ++i) {
    const B lower = bounds.twice_lower[i];
    B* const row = matrix + (i * padded<B>(size));
    for (std::size_t j = 0; j < size; ++j) {
      const bool beyond_lower = lower == kNoLowerBound || matrix[i] < -lower || row[j] > lower + 1;
      const bool beyond_upper = matrix[j] < bounds.minus_upper[j] - 1;
      if (i != j && (beyond_lower || beyond_upper)) row[j] = kInfinity<B>;
    }
  }
  relax_lower_bounds(matrix, size, bounds);
  return close(matrix, size);
}

template <class B>
bool is_included(const B* a, const B* b, std::size_t size) {
  return std::equal(a, a + (size * padded<B>(size)), b, [](B own, B other) { return own <= other; });
}

template <class B>
bool is_simulated(MatrixView<B> a, MatrixView<B> b, std::size_t size, LuView<B> bounds) {
  for (std::size_t y = 0; y < size; ++y) {
    if (bounds.twice_lower[y] == kNoLowerBound) continue;
    for (std::size_t x = 0; x < size; ++x) {
      const B other = b.entries[(y * b.stride) + x];
      if (other < a.entries[(y * a.stride) + x] && a.entries[x] >= bounds.minus_upper[x] &&
          (other & ~1) - bounds.twice_lower[y] < a.entries[x])
        return false;
    }
  }
  return true;
}

template <class B>
std::uint64_t signature(const B* matrix, std::size_t size, LuView<B> bounds) {
  std::uint64_t bits = 0;
  for (std::size_t y = 0; y < size; ++y) {
    if (bounds.twice_lower[y] == kNoLowerBound) continue;
    for (std::size_t x = 0; x < size; ++x) {
      if (matrix[(y * padded<B>(size)) + x] > kAtMostZero && matrix[x] >= bounds.minus_upper[x] &&
          matrix[x] > -bounds.twice_lower[y])
        bits |= std::rotl(std::uint64_t{1}, signature_shift(y) + static_cast<int>(x * sizeof(B)));
    }
  }
  return bits;
}

}  // namespace

template <class B>
const Kernels<B>& portable_kernels() {
  static constexpr Kernels<B> kernels{tighten<B>,     close<B>,        extrapolate<B>,
                                      is_included<B>, is_simulated<B>, signature<B>};
  return kernels;
}

template const Kernels<std::int16_t>& portable_kernels();
template const Kernels<std::int32_t>& portable_kernels();

}  // namespace hone::detail
