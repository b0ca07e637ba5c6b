#pragma once

#include "hone/checkers/registry.h"

namespace hone::detail {

/// A configuration, and the forms that it is for.
struct PlanRow {
  Features needs;     ///< They have all of these features,
  Features excludes;  ///< and none of these.
  double weight;      ///< 0 if it runs only when its engine is asked for.
  std::string engine;
  std::string options = {};
};

/// The rows for a kind of model, best first, and then those that the registry adds. Unless the whole
/// portfolio is wanted, they are the rows to choose one engine's from. With `has_domain`, only the refinement
/// is open.
std::vector<PlanRow> plan_for(Features features, bool is_whole, bool has_domain, const Registry& registry);

}  // namespace hone::detail
