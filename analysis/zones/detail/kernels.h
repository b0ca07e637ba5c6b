#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

/// The loops over difference bound matrices, for 16-bit and 32-bit entries.
///
/// Entry (i, j) bounds clock i minus clock j, where clock 0 is zero. It is 2c for `< c` and 2c + 1 for `<=
/// c`, so tighter is smaller. Finite entries stay within `kLargest`, so that a sum of three cannot wrap
/// around.
namespace hone::detail {

template <class B>
inline constexpr B kInfinity = std::numeric_limits<B>::max();
template <class B>
inline constexpr B kLargest = std::numeric_limits<B>::max() / 4;
inline constexpr int kAtMostZero = 1;
/// In place of a doubled lower bound.
inline constexpr int kNoLowerBound = -1;

/// The rows of a matrix that is written to are padded to a multiple of this, with infinity.
template <class B>
inline constexpr std::size_t kLanes = 32 / sizeof(B);

template <class B>
constexpr std::size_t padded(std::size_t size) {
  return (size + kLanes<B> - 1) / kLanes<B> * kLanes<B>;
}

/// Of finite entries.
template <class B>
constexpr B bound_sum(B a, B b) {
  return static_cast<B>(a + b - ((a | b) & 1));
}

/// A matrix to read. `kLanes` more entries after it must be readable.
template <class B>
struct MatrixView {
  const B* entries;
  std::size_t stride;
};

/// By clock, from 0.
template <class B>
struct LuView {
  const B* twice_lower;  ///< 2L, or `kNoLowerBound`.
  const B* minus_upper;  ///< The entry for `<= -U`, or infinity. Padded.
};

/// Those that return a Boolean and write are false if an entry has outgrown `kLargest`.
template <class B>
struct Kernels {
  /// Lowers entry (i, j) of a closed matrix to `bound`, which must not make it empty, and closes it again.
  bool (*tighten)(B* matrix, std::size_t size, std::size_t i, std::size_t j, B bound);
  /// Of a matrix that is not empty.
  bool (*close)(B* matrix, std::size_t size);
  /// Extra+LU (Behrmann, Bouyer, Larsen and Pelánek, 2006), and closure.
  bool (*extrapolate)(B* matrix, std::size_t size, LuView<B> bounds);
  /// Whether no entry of `a` is above that of `b`. Both are padded.
  bool (*is_included)(const B* a, const B* b, std::size_t size);
  /// Whether `a` lies in the aLU abstraction of `b` (Herbreteau, Srivathsan and Walukiewicz, 2012).
  bool (*is_simulated)(MatrixView<B> a, MatrixView<B> b, std::size_t size, LuView<B> bounds);
  /// Of a padded matrix: which clocks may be ahead of which, as far as the bounds can tell. If `a` is
  /// simulated by `b`, then `b` has every bit that `a` has.
  std::uint64_t (*signature)(const B* matrix, std::size_t size, LuView<B> bounds);
};

/// Entry (y, x) has bit `signature_shift(y) + x * sizeof(B)`, modulo 64. No two share one up to 7 clocks of
/// 16 bits.
constexpr int signature_shift(std::size_t row) {
  return static_cast<int>((row % 2) + (row / 2 * 16) + (row / 8 * 6));
}

template <class B>
const Kernels<B>& portable_kernels();
/// Null if this processor has no AVX2.
template <class B>
const Kernels<B>* vector_kernels();

template <class B>
const Kernels<B>& best_kernels() {
  const Kernels<B>* const fast = vector_kernels<B>();
  return fast != nullptr ? *fast : portable_kernels<B>();
}

/// The part of Extra+LU on row 0, which the other rows must have read first. False if it changes nothing.
template <class B>
bool relax_lower_bounds(B* matrix, std::size_t size, LuView<B> bounds) {
  bool changed = false;
  for (std::size_t j = 1; j < size; ++j) {
    const B upper = bounds.minus_upper[j];
    const B weakest = upper == kInfinity<B> ? B{kAtMostZero} : static_cast<B>(upper - 1);
    changed = changed || matrix[j] < weakest;
    matrix[j] = matrix[j] < weakest ? weakest : matrix[j];
  }
  return changed;
}

}  // namespace hone::detail
