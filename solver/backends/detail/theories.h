#pragma once

#include <cstdint>

#include "hone/core/walk.h"

namespace hone::detail {

/// A set of the things that a library may need to be configured for.
using Theories = std::uint16_t;

inline constexpr Theories kIntegers = 1U << 0U;
inline constexpr Theories kReals = 1U << 1U;
inline constexpr Theories kBitVectors = 1U << 2U;
inline constexpr Theories kFloats = 1U << 3U;
inline constexpr Theories kArrays = 1U << 4U;
inline constexpr Theories kDatatypes = 1U << 5U;  ///< Enumerations too.
inline constexpr Theories kQuantifiers = 1U << 6U;
/// A product of two unknowns, or a division by anything but a non-zero constant.
inline constexpr Theories kNonlinear = 1U << 7U;
/// Nesting beyond `kDeepNesting`, or a sum that is vast without its sharing.
inline constexpr Theories kDeep = 1U << 8U;
/// An array that is filled with one element, and whose indices are few enough to overwrite.
inline constexpr Theories kSmallFill = 1U << 9U;

inline constexpr std::uint32_t kDeepNesting = 1000;

constexpr bool has_any(Theories set, Theories wanted) { return (set & wanted) != 0; }
constexpr bool has_only(Theories set, Theories allowed) { return (set | allowed) == allowed; }

/// Finds the theories of terms, and remembers its results.
class TheoryScanner {
 public:
  explicit TheoryScanner(const Context& ctx) : ctx_(&ctx) {}
  Theories operator()(Term term);
  /// Whether the terms so far have enough stores to overwrite an array whose indices Z3 takes to be too many
  /// for that.
  bool may_overwrite_large_fill() const { return stores_ >= fewest_indices_; }

 private:
  struct Found {
    Theories theories = 0;
    std::uint32_t depth = 0;
    std::uint32_t merged_operands = 0;
  };

  void count_stores(Term term);

  const Context* ctx_;
  TermMap<Found> results_;
  std::uint64_t stores_ = 0;
  std::uint64_t fewest_indices_ = UINT64_MAX;
};

}  // namespace hone::detail
