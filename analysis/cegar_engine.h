#pragma once

#include <memory>
#include <optional>

#include "hone/analysis/cegar_options.h"
#include "hone/analysis/domains/any_domain.h"
#include "hone/analysis/engine.h"
#include "hone/core/program.h"

namespace hone {

/// What a CEGAR engine is made of, apart from its options.
struct CegarParts {
  Backend& abstraction;
  Backend& refinement;
  Observer* observer = nullptr;
  /// If set, these stand in for the domain and the refinement that the options name.
  std::optional<AnyDomain> domain = {};
  Refuter refuter = nullptr;
};

/// CEGAR on `blocks`, which is `to_blocks` of `program`; the evidence is for `blocks`.
/// Ask `find_conflict` about the options first.
std::unique_ptr<Engine<Program>> make_cegar_engine(const Program& program, const Program& blocks,
                                                   const CegarOptions& options, CegarParts parts);

}  // namespace hone
