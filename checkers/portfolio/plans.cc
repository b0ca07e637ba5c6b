// The default portfolios. A row is: features needed, features excluded, weight, engine, options.

#include "hone/checkers/portfolio/plans.h"

namespace hone::detail {
namespace {

using namespace feature;

constexpr auto kGuess = "guess-invariants=on";
// Explicit search could fill any memory on an infinite model, and take the other members down with it.
constexpr auto kAllValues = "domain=expl initprec=allvars refinement=unsat-core max-nodes=4000000";
constexpr auto kPredicates = "domain=pred-cart refinement=pivot-itp granularity=local guess-invariants=on";
constexpr auto kValuesAndPredicates =
    "domain=expl-pred-cart refinement=pivot-itp granularity=local guess-invariants=on";
// hone interpolates only in arithmetic, so bit-vectors and floats are refined by cores.
constexpr auto kPredicatesOnBits = "domain=pred-cart refinement=ucb granularity=local";

constexpr auto kRanks = "liveness=ranking guess-invariants=on";

std::vector<PlanRow> general_plan() {
  return {
      // Zones need no solver. CEGAR is for data too large to list, which only the user can know.
      {Clocks, 0, 1, "zones"},
      {Clocks, 0, 0, "cegar", "refinement=pivot-itp"},
      // Statecharts and protocols have few states, which are quickest listed.
      {Discrete, Clocks | Clauses, 6, "cegar", kAllValues},
      // Most other models that people write turn on a few predicates.
      {Bits, Clocks | Clauses, 1, "cegar", kPredicatesOnBits},
      {0, Clocks | Clauses, 2, "cegar", kPredicates},
      // Counters with small bounds defeat predicates, but not values.
      {0, Clocks | Clauses, 1, "cegar", kAllValues},
      // PDR finds the relations that interpolants count through.
      {0, Clocks | Clauses, 1, "pdr", kGuess},
      // The product suits discrete control over wide data.
      {0, Clocks | Clauses | Bits, 1, "cegar", kValuesAndPredicates},
      {Bits, Clocks | Clauses, 1, "cegar", "domain=expl-pred-cart refinement=ucb"},
      // Induction often closes at once under the guessed invariants.
      {0, Clocks | Clauses, 0.5, "kind", kGuess},
      // Whatever is finite is also a circuit.
      {Finite, Clocks | NonLinear, 2, "bit-ic3"},
      // On Horn clauses PDR is the strongest single engine. Most small systems are decided before a guess
      // would be made.
      {Clauses, Bits, 2, "pdr"},
      // Most bugs are so shallow that this finds them in its first turn.
      {Clauses, Bits, 0.5, "bmc"},
      {Clauses, 0, 3, "pdr", kGuess},
      // What lists and trees keep is mostly a matter of their lengths and sums.
      {Clauses | Recursive, 0, 3, "pdr", "guess-invariants=on measures=size"},
      {Clauses | Recursive, 0, 1, "pdr", "guess-invariants=on measures=depth"},
      // Words that rarely wrap around are easier as numbers, whose lemmas are inequalities.
      {Clauses | Bits, Arrays, 4, "pdr", "words-as-integers=on"},
      {Clauses | Bits, Arrays | NonLinear, 1, "bmc", "words-as-integers=on"},
      {Clauses | Finite, NonLinear, 1, "bit-bmc"},
      // Shallow bugs.
      {0, Clocks, 0.7, "bmc"},
      // Spacer generalises in other ways than our PDR.
      {Clauses, Bits, 1.5, "z3-spacer"},
      // Loops with phases need a disjunction.
      {0, Clocks | Bits, 1, "pdr", "guess-invariants=cases"},
      // Loops over arrays need a quantifier.
      {Arrays, Clocks | Bits, 1, "pdr", "guess-invariants=on array-cells=on"},
      // Bugs behind millions of rounds of a loop.
      {0, Clocks | Bits | Discrete | Arrays | NonLinear | Datatypes, 1.5, "accel"},
      {Clauses, Bits | Arrays | NonLinear | Datatypes, 0.4, "pdr", "loop-powers=on"},
      // Where PDR's sums diverge, predicates or plain cubes may not.
      {Clauses, 0, 1, "cegar", kPredicates},
      {Clauses, 0, 0.7, "pdr", "pdr-interpolation=off"},
      // Clauses that encode a program without inputs are decided by running it.
      {Clauses, Arrays, 0.5, "cegar", kAllValues},
      {Clauses | Bits, 0, 1, "cegar", kPredicatesOnBits},
      // The rest are too weak for the default, and are how their engines run when they are asked for.
      {Clauses, Bits | Arrays, 0, "cegar", kValuesAndPredicates},
      {0, Clocks | Bits, 0, "cegar",
       "domain=pred-cart refinement=seq-itp granularity=local interpolation=farkas"},
      {0, Clocks, 0, "kind", kGuess},
      {0, Clocks, 0, "imc", kGuess},
      {0, Clocks, 0, "pd-kind", kGuess},
      {Bits, Clocks, 0, "ic3ia", "refinement=ucb"},
      {0, Clocks, 0, "ic3ia", kGuess},
      {0, Clocks, 0, "simulate"},
      {0, Clocks, 0, "polynomials"},
      {0, Clocks, 0, "shapes"},
      {0, Clocks, 0, "float-ranges"},
      {0, Clocks, 0, "boxes"},
      {Software | Bits, Clauses, 0, "symex"},
      {Threads | Bits, 0, 0, "ordering"},
      {Threads, 0, 0, "schedules"},
  };
}

std::vector<PlanRow> plan_for_circuits() {
  return {
      // IC3 proves the most.
      {0, Products, 4, "bit-ic3"},
      {Products, 0, 1.5, "bit-ic3"},
      // Two designs that share their arithmetic are equal whatever it computes.
      {Products, 0, 10, "bit-ic3", "abstract-products=on"},
      // Bugs at a moderate depth; merging latches would only delay them.
      {0, 0, 2, "bit-bmc", "merge-latches=off"},
      // Pipelines and equivalence checks are often k-inductive.
      {0, 0, 1, "bit-kind"},
      // Deep bugs that most inputs hit. It soon gives up.
      {0, 0, 1, "bit-sim", "merge-latches=off"},
      // Large designs whose property rests on a few latches.
      {0, 0, 1.5, "bit-ic3", "localise=on ic3-generalisation=ctg"},
      // The bit-level proofs know nothing of what a large array holds.
      {Arrays, 0, 0.3, "pdr"},
  };
}

std::vector<PlanRow> plan_for_nets() {
  return {
      // Saturation lists the markings of most bounded nets.
      {0, 0, 4, "mdd"},
      // Deadlocks are often met by chance.
      {0, 0, 1, "walk"},
      {0, 0, 0.5, "simulate"},
      // Most claims that hold follow from linear invariants.
      {0, 0, 1, "state-equation"},
      // Where the property sees a small part of the net, or much is concurrent, few markings matter.
      {0, 0, 0.5, "stubborn"},
      {0, 0, 0.5, "mdd", "reduce-net=on"},
      // With the place invariants, these two prove unbounded nets.
      {0, 0, 1, "kind"},
      {0, 0, 1, "pdr"},
      // Markings that take many firings of one cycle.
      {0, 0, 0.5, "accel"},
  };
}

std::vector<PlanRow> plan_for_liveness() {
  return {
      // On words, an abstract graph has little chance, so counting goes first.
      {Finite | Bits, 0, 3, "bit-ic3", "liveness=counting"},
      // A search for lassos gives both answers: by predicates for wide data, by values for small models.
      {0, 0, 2, "cegar", "domain=pred-cart refinement=seq-itp"},
      {0, 0, 2, "cegar", kAllValues},
      // Short lassos.
      {0, Finite, 1, "bmc", "liveness=to-safety"},
      {Finite, 0, 1, "bit-bmc", "liveness=to-safety"},
      // Counting only proves, and saving a state only refutes.
      {Finite, 0, 3, "bit-ic3", "liveness=counting"},
      {Finite, 0, 1, "bit-ic3", "liveness=to-safety"},
      {0, Finite, 1, "pdr", "liveness=counting guess-invariants=on"},
      // Counters that no number bounds need ranks, and a run along which they grow needs a recurrent set.
      {0, Finite, 2, "pdr", kRanks},
      {Finite | Bits, 0, 1, "bit-ic3", "liveness=ranking"},
      // A Cartesian state can close a cycle that no refinement opens.
      {0, 0, 1, "cegar", "domain=pred-split refinement=seq-itp lasso-check=unrolling"},
      // How these engines run when they are asked for.
      {0, 0, 0, "bmc", "liveness=to-safety"},
      {0, 0, 0, "pdr", "liveness=counting guess-invariants=on"},
      {0, 0, 0, "pdr", "liveness=to-safety"},
      {0, 0, 0, "pdr", kRanks},
  };
}

/// A program has a form for each way to write integers. Mathematical ones go first unless it has bit
/// operations.
std::vector<PlanRow> plan_for_software() {
  return {
      // Most programs that people check have bounded loops, or loops that one round can stand for.
      {Bits | ManyChecks, Clauses, 48, "symex"},
      {Bits, Clauses, 12, "symex"},
      // Running the program finds most bugs, and all but the smallest in arrays.
      {Arrays, Bits | BitOperations | Clauses, 4, "simulate"},
      {0, Bits | BitOperations | Clauses, 2, "simulate"},
      {Bits | BitOperations, Clauses, 1.5, "simulate"},
      {OneEncoding, Clauses, 1.5, "simulate"},
      // PDR proves the most, with summaries where there is recursion.
      {Clauses, Bits, 3, "pdr", kGuess},
      {0, Bits | BitOperations | Procedures, 3, "pdr", kGuess},
      // Each of these proves one kind of program that the others cannot, and soon gives up on the rest.
      {0, Bits | Procedures | BitOperations | Arrays, 3, "polynomials"},
      {Arrays, Bits | Procedures, 6, "shapes"},
      {Bits, Finite | Procedures, 3, "float-ranges"},
      {0, Bits | Procedures | BitOperations, 3, "boxes"},
      {Bits | BitOperations, Procedures, 2, "boxes"},
      // Rare bugs, and proofs of programs whose loops are bounded.
      {0, Bits | BitOperations | Clauses, 1.5, "bmc"},
      {Bits | BitOperations, Clauses, 3, "bmc"},
      {Bits, Clauses, 1, "bmc"},
      // A program without memory is a circuit, in which wrap-around costs nothing.
      {Bits | Finite, Procedures | Arrays, 2.5, "bit-ic3"},
      {Bits | Finite | BitOperations, Procedures | Arrays, 2.5, "bit-kind"},
      // Drivers and state machines: much control, little arithmetic.
      {0, Bits | Procedures, 1.5, "cegar", kPredicates},
      {0, Bits | Procedures, 1.5, "cegar", kAllValues},
      // On large programs, plain cubes are cheaper than sums.
      {0, Bits | Procedures | BitOperations, 2, "pdr", "pdr-interpolation=off pdr-conjectures=off"},
      // Induction often closes at once under the guessed invariants.
      {0, Bits | Procedures | BitOperations, 1, "kind", kGuess},
      // Bit operations may play no part in the proof.
      {0, Bits | Procedures, 1, "pdr", kGuess},
      // Bugs behind millions of rounds of a loop.
      {0, Bits | Procedures | BitOperations | Arrays, 0.5, "accel"},
      // Loops with phases need a disjunction.
      {0, Bits | Procedures | BitOperations, 1, "pdr", "guess-invariants=cases"},
      // Loops over arrays need a quantifier.
      {Arrays, Bits | Procedures | BitOperations, 1, "pdr", "guess-invariants=on array-cells=on"},
      {Arrays, Bits | Procedures | BitOperations, 0.7, "pdr", "pdr-interpolation=off array-cells=on"},
      // Spacer generalises in other ways than our PDR.
      {0, Bits | Procedures | BitOperations, 0.7, "z3-spacer"},
      {Clauses, Bits, 1, "z3-spacer"},
      // Proofs on words, where integers do not suit or the user has ruled them out.
      {Bits | BitOperations, Procedures, 1, "kind", kGuess},
      {Bits | BitOperations, Procedures, 1, "cegar", kPredicatesOnBits},
      {Bits | OneEncoding, Procedures, 1, "pdr", kGuess},
      {Bits | Clauses | BitOperations, 0, 1, "pdr", kGuess},
      {Bits | Clauses | OneEncoding, 0, 1, "pdr", kGuess},
      {OneEncoding, Clauses, 1, "bmc"},
  };
}

std::vector<PlanRow> plan_for_termination() {
  return {
      // Ranks give both answers, with summaries where there is recursion.
      {0, Bits | Procedures, 6, "pdr", kRanks},
      {Clauses, Bits, 6, "pdr", kRanks},
      {Bits | OneEncoding, 0, 3, "pdr", kRanks},
      // A state that comes again, by chance or within a few rounds.
      {0, Bits | Clauses, 2, "simulate", "liveness=to-safety"},
      {Bits, Clauses, 3, "symex", "liveness=to-safety"},
      {0, Bits | Procedures, 1.5, "bmc", "liveness=to-safety"},
      // Recursion that does not end needs the stack.
      {Procedures, Bits | Clauses, 2, "bmc", "liveness=ranking"},
      // Other ways to find the supporting invariants.
      {0, Bits | Procedures, 1.5, "z3-spacer", "liveness=ranking"},
      {Clauses, Bits, 1.5, "z3-spacer", "liveness=ranking"},
      {0, Bits | Procedures, 1.5, "kind", kRanks},
      // Bit operations.
      {Bits | Finite | BitOperations, Procedures | Arrays, 3, "bit-ic3", "liveness=ranking"},
      {Bits | BitOperations, Procedures, 2, "kind", "liveness=ranking"},
  };
}

/// Of the two forms of a C program, the one with bit-vectors is for the engines that need them.
std::vector<PlanRow> plan_for_threads() {
  constexpr const char* modular = "threads=modular";
  return {
      // Most bugs show under some simple schedule.
      {0, Bits | BitOperations | WeakMemory, 3, "schedules"},
      {Bits | BitOperations, WeakMemory, 3, "schedules"},
      {Bits | OneEncoding, WeakMemory, 3, "schedules"},
      // Bugs that need one exact order, and proofs where the loops are bounded or only spin.
      {Bits, 0, 6, "ordering"},
      // Any number of threads, and locks that protect an invariant.
      {0, Bits | BitOperations | WeakMemory, 3, "pdr", modular},
      {Bits | BitOperations, WeakMemory, 2, "pdr", modular},
      // Proofs that need to know where the other threads are.
      {0, Bits | BitOperations | WeakMemory, 3, "pdr", kGuess},
      {0, Bits | BitOperations | WeakMemory, 2, "boxes"},
      // Small programs whose threads wait for each other have few states.
      {0, Bits | BitOperations | WeakMemory, 2, "cegar", kAllValues},
      {Bits | BitOperations, WeakMemory, 3, "cegar", kAllValues},
      {Bits, WeakMemory, 2, "symex"},
      {Bits | Finite, Arrays | WeakMemory, 2, "bit-ic3"},
      {0, Bits | WeakMemory, 1.5, "cegar", "threads=abstracted domain=pred-cart refinement=seq-itp"},
  };
}

/// For a domain that the user has chosen. No one refinement suits all models.
std::vector<PlanRow> plan_of_refinements() {
  return {
      {Clocks, 0, 1, "cegar", "refinement=pivot-itp"},  {Bits, Clocks, 1, "cegar", "refinement=ucb"},
      {0, Clocks, 2, "cegar", "refinement=seq-itp"},    {0, Clocks, 1, "cegar", "refinement=pivot-itp"},
      {0, Clocks | Bits, 1, "cegar", "refinement=ucb"},
  };
}

std::vector<PlanRow> builtin_plan(Features features, bool is_whole) {
  if ((features & Live) != 0)
    return is_whole && (features & Software) != 0 ? plan_for_termination() : plan_for_liveness();
  if (is_whole && (features & Threads) != 0) return plan_for_threads();
  if (is_whole && (features & Software) != 0) return plan_for_software();
  if (is_whole && (features & Circuit) != 0) return plan_for_circuits();
  return is_whole && (features & Counters) != 0 ? plan_for_nets() : general_plan();
}

/// The forms that no factory of the engine can be brought to.
PlanRow row_for(const EngineRow& engine) {
  const bool takes_words = engine.on_blocks || engine.on_clauses || engine.on_program || engine.on_system;
  PlanRow row{engine.needs, engine.excludes, engine.weight, engine.name};
  if (!engine.on_timed) row.excludes |= Clocks;
  if (!takes_words && engine.on_netlist && !engine.on_timed) row.needs |= Finite;
  if (!takes_words && !engine.on_netlist)
    row.needs |= engine.on_timed ? Clocks : engine.on_threads ? Threads : Live;
  return row;
}

}  // namespace

std::vector<PlanRow> plan_for(Features features, bool is_whole, bool has_domain, const Registry& registry) {
  std::vector<PlanRow> plan = has_domain ? plan_of_refinements() : builtin_plan(features, is_whole);
  for (const EngineRow& engine : registry.engines) {
    if (engine.weight > 0) plan.push_back(row_for(engine));
  }
  for (const DomainRow& domain : registry.domains) {
    if (domain.weight <= 0 || has_domain) continue;
    plan.push_back({domain.needs, domain.excludes | Bits, domain.weight, "cegar",
                    "domain=" + domain.name + " refinement=seq-itp"});
    plan.push_back({domain.needs | Bits, domain.excludes, domain.weight, "cegar",
                    "domain=" + domain.name + " refinement=ucb"});
  }
  for (const RefuterRow& refuter : registry.refuters) {
    const char* domain = refuter.gives == RefuterRow::Gives::Variables ? "domain=expl " : "";
    if (refuter.weight > 0)
      plan.push_back({refuter.needs, refuter.excludes, refuter.weight, "cegar",
                      absl::StrCat(domain, "refinement=", refuter.name)});
  }
  // A registry need not have all of hone's own.
  std::erase_if(plan, [&](const PlanRow& row) {
    return std::ranges::count(registry.engines, row.engine, &EngineRow::name) == 0;
  });
  return plan;
}

}  // namespace hone::detail
