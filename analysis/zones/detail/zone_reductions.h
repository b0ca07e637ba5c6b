#pragma once

#include <deque>

#include "hone/analysis/zones/detail/local_time.h"
#include "hone/analysis/zones/detail/pools.h"
#include "hone/core/timed/swap_sorter.h"

/// What a covering search keeps beside its nodes under a reduction. Nodes are noted in the order of their
/// numbers.
namespace hone::detail {

/// The local zones of the nodes that wait.
template <class B>
class LocalZones {
 public:
  explicit LocalZones(const LocalTime& time)
      : time_(time),
        pool_(time.zone_clocks()),
        source_(BasicZone<B>::zero(time.zone_clocks())),
        zone_(source_) {}

  /// For the next steps to start from.
  void take(std::uint32_t node) {
    pool_.read(ids_[node], source_);
    release(node);
  }

  bool meets_guard(const TimedStep& step) {
    zone_ = source_;
    groups_ = time_.groups_of(step);
    return time_.meet_guard(zone_, step, groups_);
  }
  /// Gives the states after the step in which all times agree. False if there are none.
  bool finish(const TimedStep& step, BasicZone<B>& synchronised) {
    return time_.finish(zone_, step, groups_) && ZoneRewriting<B>::synchronise(zone_, synchronised);
  }

  void note_node() { ids_.push_back(pool_.hold(zone_)); }
  void release(std::uint32_t node) {
    if (ids_[node] != kNone) pool_.release(std::exchange(ids_[node], kNone));
  }

 private:
  const LocalTime& time_;
  ZonePool<B> pool_;
  std::deque<std::uint32_t> ids_;
  BasicZone<B> source_;
  BasicZone<B> zone_;
  LocalTime::Groups groups_;
};

/// Sorts successors by swaps, and remembers those that led to each node.
class SortedNodes {
 public:
  explicit SortedNodes(std::span<const TimedNetwork::Swap> swaps) : swaps_(swaps), sorter_(swaps) {}

  /// The result lasts until the next call.
  template <class B>
  Discrete sort(Discrete state, BasicZone<B>& zone) {
    state_.assign(state.begin(), state.end());
    ZoneRewriting<B>::find_ages(zone, ages_);
    latest_ = sorter_.sort(state_, ages_);
    for (const std::uint32_t swap : latest_) ZoneRewriting<B>::swap_clocks(zone, swaps_[swap].clocks);
    return state_;
  }

  void note_node() {
    applied_.insert(applied_.end(), latest_.begin(), latest_.end());
    ends_.push_back(static_cast<std::ptrdiff_t>(applied_.size()));
  }
  std::vector<std::uint32_t> applied_before(std::uint32_t node) const {
    return {applied_.begin() + ends_[node], applied_.begin() + ends_[node + 1]};
  }

 private:
  std::span<const TimedNetwork::Swap> swaps_;
  SwapSorter sorter_;
  std::vector<std::int32_t> state_;
  std::vector<std::int32_t> ages_;
  std::span<const std::uint32_t> latest_;
  std::deque<std::uint32_t> applied_;
  std::deque<std::ptrdiff_t> ends_{0};
};

}  // namespace hone::detail
