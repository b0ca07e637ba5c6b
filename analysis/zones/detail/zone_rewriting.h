#pragma once

#include <algorithm>

#include "hone/analysis/zones/detail/kernels.h"
#include "hone/analysis/zones/zone.h"

namespace hone::detail {

/// What local time and symmetry do to the matrix of a zone.
template <class B>
struct ZoneRewriting {
  /// Lets the time of one reference pass, while all others stand still. An absent reference is zero.
  static void let_pass(BasicZone<B>& local, std::optional<Clock> reference) {
    const std::size_t column = local.index(reference);
    for (std::size_t row = 0; row < local.size_; ++row) {
      if (row != column) local.at(row, column) = kInfinity<B>;
    }
  }

  /// The clocks that `local` has beyond those of `global` are references. Makes `global` the part in which
  /// all references are zero. False if there is none.
  static bool synchronise(const BasicZone<B>& local, BasicZone<B>& global) {
    const std::size_t size = global.size_;
    for (std::size_t row = 0; row < size; ++row) {
      const B* entries = &local.entries_[row * local.stride_];
      std::copy_n(entries, size, &global.at(row, 0));
      for (std::size_t column = size; column < local.size_; ++column)
        global.at(row, 0) = std::min(global.at(row, 0), entries[column]);
    }
    for (std::size_t row = size; row < local.size_; ++row) {
      for (std::size_t column = 0; column < local.size_; ++column) {
        B& entry = global.at(0, column < size ? column : 0);
        entry = std::min(entry, local.at(row, column));
      }
    }
    if (global.at(0, 0) < kAtMostZero) return false;
    if (!global.kernels_->tighten(global.entries_.data(), size, 0, 0, kAtMostZero)) throw BoundOverflow();
    return true;
  }

  /// As `SwapSorter` defines them.
  static void find_ages(const BasicZone<B>& zone, std::vector<std::int32_t>& ages) {
    ages.assign(zone.clocks(), 0);
    for (std::size_t x = 1; x < zone.size_; ++x) {
      for (std::size_t y = 1; y < zone.size_; ++y) ages[x - 1] += zone.at(x, y) > zone.at(y, x) ? 1 : 0;
    }
  }

  static void swap_clocks(BasicZone<B>& zone, std::span<const std::uint32_t> counterparts) {
    for (std::size_t x = 1; x < zone.size_; ++x) {
      const std::size_t y = counterparts[x - 1] + 1;
      if (y <= x) continue;
      std::swap_ranges(&zone.at(x, 0), &zone.at(x, 0) + zone.size_, &zone.at(y, 0));
      for (std::size_t row = 0; row < zone.size_; ++row) std::swap(zone.at(row, x), zone.at(row, y));
    }
  }
};

}  // namespace hone::detail
