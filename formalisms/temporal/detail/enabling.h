#pragma once

#include "hone/core/program.h"

namespace hone::detail {

/// The states from which some run of the statement does not block, and ends where `after` holds.
Term enabling_condition(Context& ctx, const Stmt& statement, Term after = kTrue);

/// The disjunction of such conditions.
Term any_enabled(Context& ctx, std::span<const Term> conditions);

/// For each location, the states in which no edge can be taken.
std::vector<Term> dead_ends(Context& ctx, const Program& program);

}  // namespace hone::detail
