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
  std::function<AnyDomain(const Program&)> domain;
  std::function<Refuter()> refuter;
  bool takes_all_paths = false;  ///< Each refinement learns from all counterexamples of a full exploration.
  Observer* observer = nullptr;
  /// Only for `make_cegar_engine` with a domain: hints to track from the start, and where to put all hints.
  std::vector<LocatedHint> known = {};
  std::vector<LocatedHint>* learnt = nullptr;
};

/// CEGAR on `blocks`, which is `to_blocks` of `program`; the evidence is for `blocks`.
std::unique_ptr<Engine<Program>> make_cegar_engine(const Program& program, const Program& blocks,
                                                   const CegarOptions& options, CegarParts parts);

}  // namespace hone
