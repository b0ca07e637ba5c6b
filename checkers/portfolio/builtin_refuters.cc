#include "hone/checkers/portfolio/builtins.h"
#include "hone/checkers/portfolio/options/settings.h"

namespace hone::detail {
namespace {

Interpolator interpolator_for(const PartContext& part) {
  using Method = InterpolationMethod;
  switch (part.options.settings().cegar.interpolation) {
    case CegarOptions::Interpolation::HornEngine: return Interpolator(part.backend, {Method::HornEngine});
    case CegarOptions::Interpolation::Farkas:
      return Interpolator(part.backend, {Method::Farkas, Method::Projection});
    case CegarOptions::Interpolation::Chain:
      return Interpolator(part.backend, {Method::Farkas, Method::HornEngine, Method::Projection});
    case CegarOptions::Interpolation::Projection: break;
  }
  return Interpolator(part.backend);
}

Refuter sequence(const PartContext& part) { return refuters::sequence_interpolation(interpolator_for(part)); }

Refuter from_pivot(const PartContext& part) {
  return refuters::sequence_interpolation(interpolator_for(part), refuters::Anchor::Pivot);
}

Refuter forward_binary(const PartContext& part) {
  return refuters::forward_interpolation(interpolator_for(part));
}
Refuter backward_binary(const PartContext& part) {
  return refuters::backward_interpolation(interpolator_for(part));
}
Refuter core_variables(const PartContext& part) { return refuters::unsat_core(part.backend); }
Refuter core_preconditions(const PartContext& part) { return refuters::core_of_preconditions(part.backend); }

auto newton(refuters::NewtonOptions variant) {
  return [variant](const PartContext& part) { return refuters::newton(part.backend, variant); };
}

}  // namespace

std::vector<RefuterRow> builtin_refuters() {
  using Gives = RefuterRow::Gives;
  return {
      {"seq-itp", "sequence interpolation", sequence},
      {"pivot-itp", "sequence interpolation on a short infeasible suffix", from_pivot},
      {.name = "multi-seq",
       .summary = "seq-itp on every counterexample of a full exploration",
       .make = sequence,
       .takes_all_paths = true},
      {.name = "fw-bin-itp",
       .summary = "one interpolant, where the feasible prefix ends",
       .make = forward_binary,
       .gives = Gives::OneFormula},
      {.name = "bw-bin-itp",
       .summary = "one interpolant, where the feasible suffix begins",
       .make = backward_binary,
       .gives = Gives::OneFormula},
      {.name = "unsat-core",
       .summary = "the variables of an unsatisfiable core",
       .make = core_variables,
       .gives = Gives::Variables},
      {"ucb", "unsatisfiable cores of weakest preconditions", core_preconditions},
      {"nwt-sp", "Newton: strongest postconditions",
       newton({.forward = true, .relevant_only = false, .live_only = false})},
      {"nwt-wp", "Newton: weakest preconditions",
       newton({.forward = false, .relevant_only = false, .live_only = false})},
      {"nwt-sp-lv", "nwt-sp over live variables",
       newton({.forward = true, .relevant_only = false, .live_only = true})},
      {"nwt-wp-lv", "nwt-wp over live variables",
       newton({.forward = false, .relevant_only = false, .live_only = true})},
      {"nwt-it-sp", "nwt-sp without irrelevant statements",
       newton({.forward = true, .relevant_only = true, .live_only = false})},
      {"nwt-it-wp", "nwt-wp without irrelevant statements",
       newton({.forward = false, .relevant_only = true, .live_only = false})},
      {"nwt-it-sp-lv", "nwt-sp with both reductions",
       newton({.forward = true, .relevant_only = true, .live_only = true})},
      {"nwt-it-wp-lv", "nwt-wp with both reductions",
       newton({.forward = false, .relevant_only = true, .live_only = true})},
  };
}

}  // namespace hone::detail
