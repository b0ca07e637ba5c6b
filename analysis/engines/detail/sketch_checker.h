#pragma once

#include <variant>
#include <vector>

#include "hone/analysis/engines/detail/rules.h"
#include "hone/analysis/refinement/trace_checker.h"

namespace hone::detail {

struct PredicateHint {
  PredicateId predicate;
  Hint hint;
};

/// Finds values for a sketch of a derivation of `false`, or tree interpolants that show why there are none.
///
/// A tree is checked as the path along its heaviest branch, whose steps carry the subtrees beside it. The
/// hints for that path then set each of those subtrees a goal of its own. So every refuter of paths serves
/// trees too.
std::variant<HornSystem::Counterexample, std::vector<PredicateHint>, Unknown> check_sketch(
    Context& ctx, const Rules& rules, const Sketch& sketch, TraceChecker& checker);

/// The part of a graph of nodes that `root` depends on.
Sketch sketch_of(std::uint32_t root, absl::FunctionRef<Sketch::Node(std::uint32_t)> node_at);

}  // namespace hone::detail
