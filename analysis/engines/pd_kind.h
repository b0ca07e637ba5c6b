#pragma once

#include "hone/analysis/engines/pdr.h"

namespace hone {

/// Property-directed k-induction, on a result of `normalise` that is a transition system: its clauses are
/// linear, and derive one predicate. Throws `Unsupported` on any other.
std::unique_ptr<Engine<HornSystem>> make_pd_kind_engine(Backend& backend, const HornSystem& system,
                                                        PdrOptions options = {});

}  // namespace hone
