#pragma once

#include <memory>

#include "hone/analysis/cegar_engine.h"
#include "hone/core/horn_system.h"

namespace hone {

/// CEGAR over derivation trees, on a result of `normalise`. Of the options it takes the domain, the
/// refinement, and `AllVariables` as an initial precision; each predicate has a precision of its own.
std::unique_ptr<Engine<HornSystem>> make_horn_cegar_engine(const HornSystem& system,
                                                           const CegarOptions& options,
                                                           const CegarParts& parts);

}  // namespace hone
