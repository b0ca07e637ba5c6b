#pragma once

#include <set>

#include "hone/analysis/cegar_engine.h"

namespace hone::detail {

/// What a search for runs that cover a program has found so far.
struct EdgeCover {
  std::vector<Run> runs;
  std::set<EdgeId> unreachable;
  Program::Invariant invariant;  ///< It shows that those are unreachable.
  std::string reason;            ///< Why some edges are neither covered nor unreachable, if there are such.
};

/// CEGAR on the whole reachability graph. A path that ends in a new edge is a run, or else is refined. With
/// `by_targets`, an edge is new only if its target is. `cover` is up to date also when this throws.
void cover_edges(const Program& program, bool by_targets, const CegarOptions& options,
                 const CegarParts& parts, EdgeCover& cover);

}  // namespace hone::detail
