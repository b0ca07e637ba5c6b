#include "hone/checkers/portfolio/plans.h"

#include <algorithm>
#include <array>

#include "hone/core/liveness.h"
#include "hone/core/passes/horn_passes.h"
#include "hone/core/passes/place_invariants.h"

namespace hone::detail {
namespace {

// Explicit search could fill any memory on an infinite model, and take the other rungs down with it.
constexpr auto kAllValues =
    "engine=cegar domain=expl initprec=allvars refinement=unsat-core max-nodes=4000000";

constexpr auto kPredicates =
    "engine=cegar domain=pred-cart refinement=pivot-itp granularity=local guess-invariants=on";
constexpr auto kValuesAndPredicates =
    "engine=cegar domain=expl-pred-cart refinement=pivot-itp granularity=local guess-invariants=on";

constexpr auto kDefault = std::to_array<Rung>({
    {Clocks, 0, 1, "engine=zones"},
    {Clocks, 0, 0, "engine=cegar refinement=pivot-itp"},

    {Discrete, Clocks | Clauses, 6, kAllValues},
    {Bits, Clocks | Clauses, 1, "engine=cegar domain=pred-cart refinement=ucb granularity=local"},
    {0, Clocks | Clauses, 2, kPredicates},
    {0, Clocks | Clauses, 1, kAllValues},
    {0, Clocks | Clauses, 1, "engine=pdr guess-invariants=on"},
    {0, Clocks | Clauses | Bits, 1, kValuesAndPredicates},
    {Bits, Clocks | Clauses, 1, "engine=cegar domain=expl-pred-cart refinement=ucb"},
    {0, Clocks | Clauses, 0.5, "engine=kind guess-invariants=on"},
    {Finite, Clocks | NonLinear, 2, "engine=bit-ic3"},

    {Clauses, 0, 3, "engine=pdr guess-invariants=on"},
    {0, Clocks, 0.7, "engine=bmc"},
    {Clauses, Bits, 1.5, "engine=z3-spacer"},
    {0, Clocks | Bits, 1, "engine=pdr guess-invariants=cases"},
    {Arrays, Clocks | Bits, 1, "engine=pdr guess-invariants=on array-cells=on"},
    {0, Clocks | Bits | Discrete | Arrays | NonLinear, 1.5, "engine=accel"},
    {Clauses, 0, 1, kPredicates},
    {Clauses, 0, 1, "engine=pdr pdr-interpolation=off"},
    {Clauses, Arrays, 0.5, kAllValues},
    {Clauses | Bits, 0, 1, "engine=cegar domain=pred-cart refinement=ucb granularity=local"},
    {Clauses, Bits | Arrays, 0, kValuesAndPredicates},
    {0, Clocks | Bits, 0,
     "engine=cegar domain=pred-cart refinement=seq-itp granularity=local interpolation=farkas"},
    {0, Clocks, 0, "engine=kind guess-invariants=on"},
    {0, Clocks, 0, "engine=imc guess-invariants=on"},
    {Bits, Clocks, 0, "engine=ic3ia refinement=ucb"},
    {0, Clocks, 0, "engine=ic3ia guess-invariants=on"},
    {0, Clocks, 0, "engine=simulate"},
});

constexpr auto kForCircuits = std::to_array<Rung>({
    {0, 0, 4, "engine=bit-ic3"},
    {0, 0, 1.5, "engine=bit-bmc merge-latches=off"},
    {0, 0, 1, "engine=bit-kind"},
    {0, 0, 1, "engine=bit-sim merge-latches=off"},
    {0, 0, 2, "engine=bit-ic3 localise=on ic3-generalisation=ctg"},
    // The bit-level proofs know nothing of what a large array holds.
    {Arrays, 0, 1, "engine=pdr"},
});

constexpr auto kForNets = std::to_array<Rung>({
    {0, 0, 4, "engine=mdd"},
    {0, 0, 1, "engine=simulate"},
    {0, 0, 1, "engine=kind"},
    {0, 0, 1, "engine=pdr"},
    {0, 0, 0.5, "engine=accel"},
});

constexpr auto kForLiveness = std::to_array<Rung>({
    {Finite | Bits, 0, 3, "engine=bit-ic3 liveness=counting"},
    {0, 0, 2, "engine=cegar domain=pred-cart refinement=seq-itp"},
    {0, 0, 2, kAllValues},
    {0, Finite, 1, "engine=bmc liveness=to-safety"},
    {Finite, 0, 1, "engine=bit-bmc liveness=to-safety"},
    {Finite, 0, 3, "engine=bit-ic3 liveness=counting"},
    {Finite, 0, 1, "engine=bit-ic3 liveness=to-safety"},
    {0, Finite, 1, "engine=pdr liveness=counting guess-invariants=on"},
    {0, 0, 1, "engine=cegar domain=pred-split refinement=seq-itp lasso-check=unrolling"},
    {0, 0, 0, "engine=bmc liveness=to-safety"},
    {0, 0, 0, "engine=pdr liveness=counting guess-invariants=on"},
    {0, 0, 0, "engine=pdr liveness=to-safety"},
});

constexpr auto kForC = std::to_array<Rung>({
    {Arrays, Bits | BitOperations | Clauses, 4, "engine=simulate"},
    {0, Bits | BitOperations | Clauses, 2, "engine=simulate"},
    {Bits | BitOperations, Clauses, 1.5, "engine=simulate"},
    {Alone, Clauses, 1.5, "engine=simulate"},
    {Clauses, Bits, 3, "engine=pdr guess-invariants=on"},
    {0, Bits | BitOperations | Procedures, 3, "engine=pdr guess-invariants=on"},
    {0, Bits | BitOperations | Clauses, 1.5, "engine=bmc"},
    {Bits | BitOperations, Clauses, 3, "engine=bmc"},
    {Bits, Clauses, 1, "engine=bmc"},
    {Bits | Finite, Procedures | Arrays, 2.5, "engine=bit-ic3"},
    {Bits | Finite | BitOperations, Procedures | Arrays, 2.5, "engine=bit-kind"},
    {0, Bits | Procedures, 1.5, kPredicates},
    {0, Bits | Procedures, 1.5, kAllValues},
    {0, Bits | Procedures | BitOperations, 2, "engine=pdr pdr-interpolation=off pdr-conjectures=off"},
    {0, Bits | Procedures | BitOperations, 1, "engine=kind guess-invariants=on"},
    {0, Bits | Procedures, 1, "engine=pdr guess-invariants=on"},
    {0, Bits | Procedures | BitOperations | Arrays, 0.5, "engine=accel"},
    {0, Bits | Procedures | BitOperations, 1, "engine=pdr guess-invariants=cases"},
    {Arrays, Bits | Procedures | BitOperations, 1, "engine=pdr guess-invariants=on array-cells=on"},
    {Arrays, Bits | Procedures | BitOperations, 0.7, "engine=pdr pdr-interpolation=off array-cells=on"},
    {0, Bits | Procedures | BitOperations, 0.7, "engine=z3-spacer"},
    {Clauses, Bits, 1, "engine=z3-spacer"},
    {Bits | BitOperations, Procedures, 1, "engine=kind guess-invariants=on"},
    {Bits | BitOperations, Procedures, 1, "engine=cegar domain=pred-cart refinement=ucb granularity=local"},
    {Bits | Alone, Procedures, 1, "engine=pdr guess-invariants=on"},
    {Bits | Clauses | BitOperations, 0, 1, "engine=pdr guess-invariants=on"},
    {Bits | Clauses | Alone, 0, 1, "engine=pdr guess-invariants=on"},
    {Alone, Clauses, 1, "engine=bmc"},
});

constexpr auto kRefinements = std::to_array<Rung>({
    {Clocks, 0, 1, "engine=cegar refinement=pivot-itp"},
    {Bits, Clocks, 1, "engine=cegar refinement=ucb"},
    {0, Clocks, 2, "engine=cegar refinement=seq-itp"},
    {0, Clocks, 1, "engine=cegar refinement=pivot-itp"},
    {0, Clocks | Bits, 1, "engine=cegar refinement=ucb"},
});

bool has_bits(Sort sort) {
  return sort.is_array() ? has_bits(sort.index()) || has_bits(sort.element())
                         : sort.is_bit_vector() || sort.is_float();
}

bool is_finite(Sort sort) {
  return sort.is_array() ? is_finite(sort.index()) && is_finite(sort.element())
                         : !sort.is_numeric() && !sort.is_float();
}

unsigned shape_of(const Context& /*ctx*/, const Program& program, unsigned /*features*/) {
  return has_accepting_edges(program) ? Live : 0;
}
unsigned shape_of(const Context& ctx, const TransitionSystem& system, unsigned features) {
  if ((features & Finite) == 0) return is_vector_addition_system(ctx, system) ? Counters : 0;
  const Relation* only =
      system.transitions.size() == 1 ? system.transitions[0].statement.as_relation() : nullptr;
  return only != nullptr && only->guard().is_true() ? Circuit : 0;
}

unsigned features_of(std::span<const Sort> sorts) {
  const auto small = std::ranges::count_if(sorts, [](Sort sort) { return sort.is_bool() || sort.is_enum(); });
  return (std::ranges::any_of(sorts, has_bits) ? Bits : 0) | (2 * small > std::ssize(sorts) ? Discrete : 0) |
         (std::ranges::any_of(sorts, &Sort::is_array) ? Arrays : 0) |
         (std::ranges::all_of(sorts, is_finite) ? Finite : 0);
}

}  // namespace

unsigned features_of(const Context& ctx, const Form& form) {
  std::vector<Sort> sorts;
  return std::visit(Overloaded{[](const TimedNetwork& /*network*/) -> unsigned { return Clocks; },
                               [&](const HornSystem& system) -> unsigned {
                                 for (const HornSystem::Predicate& predicate : system.predicates) {
                                   for (const Term parameter : predicate.parameters)
                                     sorts.push_back(ctx.sort(parameter));
                                 }
                                 return features_of(sorts) | Clauses | (is_linear(system) ? 0 : NonLinear);
                               },
                               [&](const auto& model) -> unsigned {
                                 for (const Variable& variable : model.variables)
                                   sorts.push_back(ctx.sort(variable.term));
                                 const unsigned features = features_of(sorts);
                                 return features | shape_of(ctx, model, features);
                               }},
                    form);
}

std::span<const Rung> default_rungs() { return kDefault; }

std::span<const Rung> c_rungs() { return kForC; }

std::span<const Rung> circuit_rungs() { return kForCircuits; }

std::span<const Rung> net_rungs() { return kForNets; }

std::span<const Rung> liveness_rungs() { return kForLiveness; }

std::span<const Rung> refinement_rungs() { return kRefinements; }

}  // namespace hone::detail
