#pragma once

#include <algorithm>

#include "hone/analysis/zones/zone.h"
#include "hone/core/timed/semantics.h"

namespace hone::detail {

/// Takes a zone that meets the guard through the step and any delay after it. False if nothing is left.
template <class B>
bool finish_step(BasicZone<B>& zone, const TimedStep& step) {
  for (const ClockUpdate& update : step.updates) {
    if (update.source) {
      zone.copy(update.clock, *update.source, update.offset);
    } else {
      zone.reset(update.clock, update.offset);
    }
  }
  if (step.can_wait) {
    // What waiting can make true must hold on arrival. An upper bound that holds later held then too.
    for (const ClockConstraint& constraint : step.invariant) {
      if (constraint.right && !zone.constrain(constraint)) return false;
    }
    zone.up(step.stopped);
  }
  return zone.constrain(step.invariant);
}

/// Some part of the zone that lies in one of the regions.
template <class B>
std::optional<BasicZone<B>> part_within(const BasicZone<B>& zone, std::span<const Region> regions) {
  for (const Region& region : regions) {
    std::vector<std::pair<BasicZone<B>, std::size_t>> open{{zone, 0}};
    if (!open[0].first.constrain(region.within)) continue;
    while (!open.empty()) {
      auto [part, avoided] = std::move(open.back());
      open.pop_back();
      if (avoided == region.outside.size()) return part;
      if (BasicZone<B> overlap = part; !overlap.constrain(region.outside[avoided])) {
        open.emplace_back(std::move(part), avoided + 1);
        continue;
      }
      for (const ClockConstraint& constraint : region.outside[avoided]) {
        if (BasicZone<B> beyond = part; beyond.constrain(constraint.negated()))
          open.emplace_back(std::move(beyond), avoided + 1);
        static_cast<void>(part.constrain(constraint));
      }
    }
  }
  return std::nullopt;
}

}  // namespace hone::detail
