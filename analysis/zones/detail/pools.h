#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <deque>

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>
#include <absl/strings/string_view.h>

#include "hone/analysis/zones/detail/kernels.h"
#include "hone/analysis/zones/zone.h"

namespace hone::detail {

inline constexpr std::uint32_t kNone = UINT32_MAX;

/// Numbers the distinct rows of one width. They lie in blocks that never move, so growing copies nothing.
template <class T>
class RowPool {
 public:
  explicit RowPool(std::size_t width)
      : width_(width),
        shift_(std::bit_width(kBlockBytes / sizeof(T) / (width + 1) / 2)),
        ids_(0, ByContent{this}, ByContent{this}) {}
  RowPool(const RowPool&) = delete;
  RowPool& operator=(const RowPool&) = delete;

  /// At least 32 more bytes can be read after a row.
  const T* operator[](std::uint32_t id) const {
    return blocks_[id >> shift_].data() + ((id & ((1U << shift_) - 1)) * width_);
  }

  std::uint32_t intern(const T* row) {
    return *ids_.lazy_emplace(row, [&](const auto& construct) { construct(store(row)); });
  }

  /// Its id may be given to another row.
  void erase(std::uint32_t id) {
    ids_.erase(id);
    free_.push_back(id);
  }

  std::size_t size() const { return ids_.size(); }

 private:
  static constexpr std::size_t kBlockBytes = 1 << 16;

  struct ByContent {
    using is_transparent = void;

    absl::string_view bytes(const T* row) const {
      return {reinterpret_cast<const char*>(row), pool->width_ * sizeof(T)};
    }
    absl::string_view bytes(std::uint32_t id) const { return bytes((*pool)[id]); }
    std::size_t operator()(auto key) const { return absl::HashOf(bytes(key)); }
    bool operator()(auto a, auto b) const { return bytes(a) == bytes(b); }

    const RowPool* pool;
  };

  std::uint32_t store(const T* row) {
    if (free_.empty()) {
      if (next_ == kNone) throw std::bad_alloc();
      if (next_ >> shift_ == blocks_.size()) blocks_.emplace_back((width_ << shift_) + kLanes<T>);
      free_.push_back(next_++);
    }
    const std::uint32_t id = free_.back();
    free_.pop_back();
    std::copy_n(row, width_, const_cast<T*>((*this)[id]));
    return id;
  }

  std::size_t width_;
  unsigned shift_;
  std::uint32_t next_ = 0;
  std::vector<std::vector<T>> blocks_;
  std::vector<std::uint32_t> free_;
  absl::flat_hash_set<std::uint32_t, ByContent, ByContent> ids_;
};

/// Each part of it can only grow from a zone to one that simulates it, which settles most such tests.
struct ZoneSignature {
  bool may_be_simulated_by(const ZoneSignature& other) const {
    return (orders & ~other.orders) == 0 && below <= other.below && above <= other.above;
  }

  std::uint64_t orders;
  /// The sums of the entries for lower and for upper bounds, each as far as the LU bounds can tell.
  std::int32_t below;
  std::int32_t above;
};

/// Keeps each distinct zone once, without padding, for as long as anything holds it.
template <class B>
class ZonePool {
 public:
  explicit ZonePool(std::size_t clocks)
      : size_(clocks + 1), rows_(size_ * size_), packed_((size_ * size_) + kLanes<B>) {}

  std::uint32_t hold(const BasicZone<B>& zone) {
    for (std::size_t i = 0; i < size_; ++i) copy_row(&zone.entries_[i * zone.stride_], &packed_[i * size_]);
    const std::uint32_t id = rows_.intern(packed_.data());
    if (id == holders_.size()) holders_.push_back(0);
    ++holders_[id];
    return id;
  }

  void release(std::uint32_t id) {
    if (--holders_[id] == 0) rows_.erase(id);
  }

  void read(std::uint32_t id, BasicZone<B>& zone) const {
    for (std::size_t i = 0; i < size_; ++i) std::copy_n(rows_[id] + (i * size_), size_, &zone.at(i, 0));
  }

  bool simulates(std::uint32_t id, const BasicZone<B>& zone, const BasicLuBounds<B>& bounds) const {
    return zone.kernels_->is_simulated(view(zone), {rows_[id], size_}, size_, view(bounds));
  }
  bool is_simulated_by(std::uint32_t id, const BasicZone<B>& zone, const BasicLuBounds<B>& bounds) const {
    return zone.kernels_->is_simulated({rows_[id], size_}, view(zone), size_, view(bounds));
  }

  static ZoneSignature signature(const BasicZone<B>& zone, const BasicLuBounds<B>& bounds) {
    std::int64_t below = 0;
    std::int64_t above = 0;
    for (std::size_t x = 1; x < zone.size_; ++x) {
      if (bounds.minus_upper_[x] != kInfinity<B>)
        below += std::max<std::int64_t>(zone.at(0, x), bounds.minus_upper_[x] - 1);
      if (bounds.twice_lower_[x] != kNoLowerBound)
        above += std::min<std::int64_t>(zone.at(x, 0), bounds.twice_lower_[x] + 2);
    }
    return {zone.kernels_->signature(zone.entries_.data(), zone.size_, view(bounds)),
            static_cast<std::int32_t>(std::max<std::int64_t>(below, INT32_MIN)),
            static_cast<std::int32_t>(std::min<std::int64_t>(above, INT32_MAX))};
  }

  std::size_t size() const { return rows_.size(); }

 private:
  static MatrixView<B> view(const BasicZone<B>& zone) { return {zone.entries_.data(), zone.stride_}; }
  static LuView<B> view(const BasicLuBounds<B>& bounds) {
    return {bounds.twice_lower_.data(), bounds.minus_upper_.data()};
  }

  /// With its padding, which the next row overwrites: copies of a fixed size are much the faster.
  void copy_row(const B* from, B* to) const {
    for (std::size_t at = 0; at < size_; at += kLanes<B>)
      std::memcpy(to + at, from + at, kLanes<B> * sizeof(B));
  }

  std::size_t size_;
  RowPool<B> rows_;
  std::vector<B> packed_;
  std::deque<std::uint32_t> holders_;
};

}  // namespace hone::detail
