#include "hone/analysis/cegar_options.h"

namespace hone {

std::optional<std::string> find_conflict(const CegarOptions& options) {
  using Domain = CegarOptions::Domain;
  using Refinement = CegarOptions::Refinement;
  const bool only_variables = options.refinement == Refinement::UnsatCore;
  if (options.abstractor == CegarOptions::Abstractor::Impact) {
    const CegarOptions plain;
    if (options.domain != plain.domain || options.initial_precision != plain.initial_precision) {
      return "Impact has no domain and no precision: it labels nodes with interpolants";
    }
    if (only_variables || options.refinement == Refinement::ForwardBinary ||
        options.refinement == Refinement::BackwardBinary) {
      return "Impact needs a formula for every state of a path, which this refinement does not give";
    }
    if (options.refinement == Refinement::MultiSequence || options.stop_after.value_or(1) != 1) {
      return "Impact unwinds a tree that has no end until it is refined, so it must stop at the first "
             "counterexample";
    }
    if (options.pruning == Pruning::Full)
      return "Impact keeps all that it has learnt in its graph, so it cannot prune fully";
    return std::nullopt;
  }
  const bool only_predicates = options.domain == Domain::Cartesian || options.domain == Domain::Boolean ||
                               options.domain == Domain::BooleanSplit;
  if (only_predicates && only_variables)
    return "refinement by unsat cores finds variables to track, but a predicate domain needs formulas";
  if (only_predicates && (options.initial_precision == InitialPrecision::AllVariables ||
                          options.initial_precision == InitialPrecision::ControlVariables)) {
    return "this initial precision lists variables to track, but a predicate domain needs formulas";
  }
  return std::nullopt;
}

}  // namespace hone
