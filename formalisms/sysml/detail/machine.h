#pragma once

#include "hone/formalisms/sysml/detail/elaborator.h"
#include "hone/formalisms/sysml/detail/step_order.h"

namespace hone::sysml::detail {

/// What runs by itself in a scope.
struct Behaviours {
  struct Action {
    Instance* instance;
    bool repeats;
  };

  std::vector<Instance*> machines;  ///< The outermost states.
  std::vector<Action> actions;
};

/// When each state is active, and each action runs.
using Activity = absl::flat_hash_map<const Instance*, Term>;

/// Puts the behaviours, side by side, into the problem, and makes the attributes that they assign read their
/// variables.
Activity lower_machines(Elaborator& elaborator, const Behaviours& behaviours);

}  // namespace hone::sysml::detail
