#pragma once

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {

/// Puts the machines, side by side, into the problem, and makes the attributes that they assign read their
/// variables. Returns when each state is active.
absl::flat_hash_map<const Instance*, Term> lower_machines(Elaborator& elaborator,
                                                          const std::vector<Instance*>& machines);

}  // namespace hone::sysml::detail
