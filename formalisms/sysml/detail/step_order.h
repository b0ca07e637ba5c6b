#pragma once

#include "hone/formalisms/sysml/instance.h"

namespace hone::sysml::detail {

/// The steps of an action, in the order of the text.
Elements steps_of(const Instance& action);

struct StepOrder {
  Elements steps;  ///< As the successions demand, and otherwise as they are written.
  /// The places of two steps of which neither must wait for the other.
  std::vector<std::pair<std::size_t, std::size_t>> unordered;

  Gap gap_of(std::size_t first, std::size_t second) const;
};

/// Throws `Gap` if the successions branch, loop, or join anything but the action's own steps.
StepOrder order_of(const Instance& action);

}  // namespace hone::sysml::detail
