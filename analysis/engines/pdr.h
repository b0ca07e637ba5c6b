#pragma once

#include <memory>

#include "hone/analysis/cegar_engine.h"
#include "hone/analysis/lemmas.h"
#include "hone/core/horn_system.h"

namespace hone {

struct PdrOptions {
  /// Replace the linear part of a lemma by half-spaces from Farkas' lemma.
  bool interpolate = true;
  /// Try to prove what a family of lemmas that differ only in their constants tends to.
  bool conjecture = true;

  bool operator==(const PdrOptions&) const = default;
};

/// Property-directed reachability modulo theories, on a result of `normalise`.
std::unique_ptr<Engine<HornSystem>> make_pdr_engine(Backend& backend, const HornSystem& system,
                                                    PdrOptions options = {}, Lemmas lemmas = {});

/// The same over an implicit predicate abstraction, which the refuter of the parts refines.
std::unique_ptr<Engine<HornSystem>> make_abstract_pdr_engine(const HornSystem& system,

                                                             const CegarParts& parts);

}  // namespace hone
