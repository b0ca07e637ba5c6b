#include "hone/analysis/zones/detail/kernels.h"

#ifdef __x86_64__
#include <bit>
#include <cstring>

#include <immintrin.h>

// Only these functions may use AVX2, so it is no flag of the whole file.
#define AVX2 [[gnu::target("avx2")]]

namespace hone::detail {
namespace {

template <class B>
struct Avx2 {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias of a dependent type.
  typedef B Vector __attribute__((vector_size(32)));
  static constexpr std::size_t kStep = kLanes<B>;

  AVX2 static Vector load(const B* from) {
    Vector vector;
    std::memcpy(&vector, from, sizeof(vector));
    return vector;
  }
  AVX2 static void store(B* to, Vector vector) { std::memcpy(to, &vector, sizeof(vector)); }
  AVX2 static Vector all(int value) { return Vector{} + static_cast<B>(value); }
  AVX2 static Vector least(Vector a, Vector b) { return a < b ? a : b; }
  AVX2 static Vector greatest(Vector a, Vector b) { return a > b ? a : b; }
  AVX2 static bool any(Vector mask) { return _mm256_movemask_epi8(reinterpret_cast<__m256i>(mask)) != 0; }

  AVX2 static bool tighten(B* matrix, std::size_t size, std::size_t i, std::size_t j, B bound) {
    const std::size_t stride = padded<B>(size);
    Vector lowest{};
    Vector highest{};
    for (std::size_t column = 0; column < size; column += kStep) {
      const Vector onward = load(matrix + (j * stride) + column);
      const Vector finite = onward != kInfinity<B>;
      const Vector summand = onward & finite;
      const Vector floor = finite != 0 ? all(-kInfinity<B>) : onward;
      for (B* row = matrix; row != matrix + (size * stride); row += stride) {
        if (row[i] == kInfinity<B>) continue;
        const Vector reach = all(bound_sum(row[i], bound));
        const Vector result =
            least(load(row + column), greatest(floor, reach + summand - ((reach | summand) & 1)));
        store(row + column, result);
        lowest = least(lowest, result);
        highest = greatest(highest, result & finite);
      }
    }
    return !any((lowest < -kLargest<B>) | (highest > kLargest<B>));
  }

  AVX2 static bool close(B* matrix, std::size_t size) {
    for (std::size_t k = 0; k < size; ++k) {
      if (!tighten(matrix, size, k, k, kAtMostZero)) return false;
    }
    return true;
  }

  AVX2 static bool extrapolate(B* matrix, std::size_t size, LuView<B> bounds) {
    const std::size_t stride = padded<B>(size);
    Vector changed{};
    for (std::size_t column = 0; column < size; column += kStep) {
      const Vector beyond_upper = load(matrix + column) < load(bounds.minus_upper + column) - 1;
      Vector index{};
      for (std::size_t lane = 0; lane < kStep; ++lane) index[lane] = static_cast<B>(column + lane);
      for (std::size_t i = 1; i < size; ++i) {
        const B lower = bounds.twice_lower[i];
        const Vector most = all(lower == kNoLowerBound || matrix[i] < -lower ? -kInfinity<B> : lower + 1);
        const Vector row = load(matrix + (i * stride) + column);
        const Vector dropped =
            ((row > most) | beyond_upper) & (index != static_cast<B>(i)) & (row != kInfinity<B>);
        store(matrix + (i * stride) + column, dropped != 0 ? all(kInfinity<B>) : row);
        changed |= dropped;
      }
    }
    const bool relaxed = relax_lower_bounds(matrix, size, bounds);
    return !(relaxed || any(changed)) || close(matrix, size);
  }

  AVX2 static bool is_included(const B* a, const B* b, std::size_t size) {
    for (std::size_t at = 0; at < size * padded<B>(size); at += kStep) {
      if (any(load(a + at) > load(b + at))) return false;
    }
    return true;
  }

  AVX2 static bool is_simulated(MatrixView<B> a, MatrixView<B> b, std::size_t size, LuView<B> bounds) {
    for (std::size_t x = 0; x < size; x += kStep) {
      const Vector first_row = load(a.entries + x);
      const Vector upper = load(bounds.minus_upper + x);
      const Vector counts = (first_row >= upper) & (upper != kInfinity<B>);
      for (std::size_t y = 0; y < size; ++y) {
        if (bounds.twice_lower[y] == kNoLowerBound) continue;
        const Vector other = load(b.entries + (y * b.stride) + x);
        const Vector tighter = other < load(a.entries + (y * a.stride) + x);
        if (any(counts & tighter & ((other & ~1) - bounds.twice_lower[y] < first_row))) return false;
      }
    }
    return true;
  }

  AVX2 static std::uint64_t signature(const B* matrix, std::size_t size, LuView<B> bounds) {
    constexpr std::uint32_t one_bit_a_lane = sizeof(B) == 2 ? 0x55555555 : 0x11111111;
    std::uint64_t bits = 0;
    for (std::size_t x = 0; x < size; x += kStep) {
      const Vector first_row = load(matrix + x);
      const Vector upper = load(bounds.minus_upper + x);
      const Vector counts = (first_row >= upper) & (upper != kInfinity<B>);
      for (std::size_t y = 1; y < size; ++y) {
        if (bounds.twice_lower[y] == kNoLowerBound) continue;
        const Vector ahead = counts & (load(matrix + (y * padded<B>(size)) + x) > kAtMostZero) &
                             (first_row > all(-bounds.twice_lower[y]));
        const std::uint64_t lanes = _mm256_movemask_epi8(reinterpret_cast<__m256i>(ahead)) & one_bit_a_lane;
        bits |= std::rotl(lanes, signature_shift(y) + static_cast<int>(x * sizeof(B)));
      }
    }
    return bits;
  }
};

}  // namespace
}  // namespace hone::detail

#undef AVX2
#endif

namespace hone::detail {

template <class B>
const Kernels<B>* vector_kernels() {
#ifdef __x86_64__
  static constexpr Kernels<B> kernels{Avx2<B>::tighten,     Avx2<B>::close,        Avx2<B>::extrapolate,
                                      Avx2<B>::is_included, Avx2<B>::is_simulated, Avx2<B>::signature};
  if (__builtin_cpu_supports("avx2")) return &kernels;
#endif
  return nullptr;
}

template const Kernels<std::int16_t>* vector_kernels();
template const Kernels<std::int32_t>* vector_kernels();

}  // namespace hone::detail
