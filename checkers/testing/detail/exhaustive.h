#pragma once

#include <vector>

#include "hone/core/evaluator.h"
#include "hone/core/program.h"

/// Brute force on random programs. It shares only the evaluator with what it is used to test.
namespace hone::detail {

/// Every valuation of the variables, with integers in the range of random programs.
std::vector<Valuation> all_states(const Context& ctx, const Program& program);

/// Every state that the statement can lead to. A havoc or a local takes integers in that range only.
std::vector<Valuation> all_successors(const Context& ctx, const Stmt& statement, const Valuation& state);

bool can_reach_error(const Context& ctx, const Program& program);

}  // namespace hone::detail
