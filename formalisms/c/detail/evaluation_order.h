#pragma once

#include <map>
#include <string>

#include "hone/formalisms/c/detail/memory/points_to.h"

namespace hone::c::detail {

/// The program is lowered in one order of evaluation. This finds the edges past which another order that C
/// allows may give another outcome, with the reason for each.
std::map<const Flat::Edge*, std::string> find_open_orders(const Flat& flat, const PointsTo& points_to);

}  // namespace hone::c::detail
