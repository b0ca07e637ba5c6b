// Witness circuits, as Certifaiger checks them. One simulates the model, has a property that is plainly
// inductive, and for justice a rank that falls whenever a run comes closer to meeting all conditions again.

#include <bit>

#include <absl/strings/str_cat.h>

#include "hone/core/bits/term_blaster.h"
#include "hone/core/bits/words.h"
#include "hone/core/graph.h"
#include "hone/formalisms/circuit/detail/aiger_writer.h"
#include "hone/formalisms/circuit/detail/witnesses.h"

namespace hone::detail {
namespace {

using namespace bits;

/// Adds latches that hold what the leaves of `later` were a step earlier, and the gates over them. Both have
/// a literal for each node of the original.
Lits add_past(Netlist& netlist, const Netlist& original, const Lits& later) {
  Lits past(original.aig.size());
  const auto delay = [&](Lit own) {
    past[var_of(own)] =
        netlist.latches.emplace_back(Latch{netlist.aig.leaf(), mapped(later, own), false}).lit;
  };
  for (const Lit input : original.inputs) delay(input);
  for (const Latch& latch : original.latches) delay(latch.lit);
  for (Var var = 0; var < past.size(); ++var) {
    const auto [left, right] = original.aig.gate(var);
    if (original.aig.is_gate(var)) past[var] = netlist.aig.both(mapped(past, left), mapped(past, right));
  }
  return past;
}

Lit is_reset(Aig& aig, const AigerNetlist& original, const Lits& state) {
  Lits parts;
  for (const Latch& latch : original.latches) {
    if (latch.reset) parts.push_back(negated_if(mapped(state, latch.lit), !*latch.reset));
  }
  for (const auto& [place, function] : original.reset_functions)
    parts.push_back(
        negation(aig.differ(mapped(state, original.latches[place].lit), mapped(state, function))));
  return aig.all(parts);
}

/// Whether `past` is a good state, from which a step gives `later`.
Lit leads_to(Aig& aig, const Netlist& original, const Lits& past, const Lits& later) {
  Lits parts{negation(mapped(past, original.bad))};
  for (const Lit constraint : original.constraints) parts.push_back(mapped(past, constraint));
  for (const Latch& latch : original.latches)
    parts.push_back(negation(aig.differ(mapped(past, latch.next), mapped(later, latch.lit))));
  return aig.all(parts);
}

/// Makes a property that is k-inductive plainly inductive, as Yu, Biere and Heljanko do: the circuit
/// remembers its last states, and claims that they are a good run which is either k long or starts at the
/// reset. If no run takes k steps, it claims that too.
AigerNetlist with_history(const AigerNetlist& original, Induction induction, const Budget& budget) {
  if (induction.step == Induction::Step::SimplePaths)
    throw Unsupported("a witness circuit for induction over simple paths; --engine bit-ic3 needs none");
  const bool runs_end = induction.step == Induction::Step::NoLongerRun;
  AigerNetlist netlist = original;
  Aig& aig = netlist.aig;
  Lits later;
  for (Var var = 0; var < aig.size(); ++var) later.push_back(lit_of(var));
  Lit later_exists = kOne;
  for (std::uint32_t age = runs_end ? 0 : 1; age < induction.depth; ++age) {
    budget.poll();
    Lits past = add_past(netlist, original, later);
    const Lit exists = netlist.latches.emplace_back(Latch{aig.leaf(), later_exists, false}).lit;
    const Lit leads_on = aig.both(later_exists, leads_to(aig, original, past, later));
    const Lit starts_here = aig.either(negation(later_exists), is_reset(aig, original, later));
    netlist.bad = aig.either(netlist.bad, negation(aig.choose(exists, leads_on, starts_here)));
    later = std::move(past);
    later_exists = exists;
  }
  if (runs_end) netlist.bad = aig.either(netlist.bad, later_exists);
  return netlist;
}

/// One that serves for both proofs. Where all runs end soon, that alone proves everything.
Induction for_both(Induction a, Induction b) {
  if (a.step == Induction::Step::NoLongerRun) return a;
  if (b.step == Induction::Step::NoLongerRun) return b;
  return {std::max(a.depth, b.depth), a.step == Induction::Step::AllPaths ? b.step : a.step};
}

/// Keeps the inputs, the latches and the resets of a circuit as they are, which `blast` does not.
class AigerWitness {
 public:
  AigerWitness(const Context& ctx, const Circuit& circuit, const Budget& budget)
      : circuit_(circuit), budget_(budget), blast_(ctx, layout_, netlist_, budget) {
    for (const Circuit::Signal& input : circuit.inputs)
      std::ranges::copy(declare(input.term), std::back_inserter(netlist_.inputs));
    for (const Circuit::State& state : circuit.states) {
      for (const Lit bit : declare(state.term)) netlist_.latches.push_back({bit});
    }
    std::size_t place = 0;
    for (const Circuit::State& state : circuit.states) {
      const Lits start = blast_(state.init.value_or(state.term));
      const Lits next = state.next ? blast_(*state.next) : Lits();
      for (std::size_t bit = 0; bit < start.size(); ++bit, ++place) {
        Latch& latch = netlist_.latches[place];
        latch.next = state.next ? next[bit] : netlist_.inputs.emplace_back(aig_.leaf());
        if (start[bit] <= kOne) {
          latch.reset = start[bit] == kOne;
        } else if (start[bit] != latch.lit) {
          netlist_.reset_functions[place] = start[bit];
        }
      }
    }
    for (const Term constraint : circuit.constraints)
      netlist_.constraints.push_back(blast_.formula(constraint));
    netlist_.fairness.assign(circuit.fairness.size(), kZero);
    require_stratified_resets();
  }

  void add(const CircuitProof& proof) {
    if (proof.justice) {
      add_justice(*proof.justice, std::get<Program::Invariant>(proof.invariant));
      return;
    }
    const auto& invariant = std::get<TransitionSystem::Invariant>(proof.invariant);
    claim(blast_.formula(invariant.formula));
    for (const std::size_t bad : proof.bads) claim(negation(blast_.formula(circuit_.bads[bad].term)));
    induction_ = for_both(induction_, invariant.induction);
  }

  /// The circuit itself, with one justice property.
  AigerNetlist model(std::size_t justice) {
    Lits& conditions = netlist_.justice.emplace_back();
    for (const Term condition : circuit_.justice[justice].conditions)
      conditions.push_back(blast_.formula(condition));
    std::ranges::transform(circuit_.fairness, netlist_.fairness.begin(),
                           [&](Term each) { return blast_.formula(each); });
    return netlist_;
  }

  AigerNetlist finish() {
    AigerNetlist result = with_history(netlist_, induction_, budget_);
    Aig& aig = result.aig;
    // The rank is the counts together, negated. While it does not fall, the awaited conditions are not met.
    Lit has_stalled = kOne;
    for (const Lits& count : counts_) {
      Lits other;
      for (const Lit bit : count) {
        other.push_back(result.inputs.emplace_back(aig.leaf()));
        result.interventions.emplace_back(bit, other.back());
      }
      has_stalled = aig.both(has_stalled, negation(below(aig, count, other)));
    }
    const auto may_be_met = [&](Lit& is_awaited) {
      is_awaited = negation(aig.both(has_stalled, is_awaited));
    };
    for (Lits& conditions : result.justice) std::ranges::for_each(conditions, may_be_met);
    std::ranges::for_each(result.fairness, may_be_met);
    return result;
  }

 private:
  Lits declare(Term variable) {
    Lits word = blast_.declare(variable);
    if (word.empty())
      throw Unsupported(absl::StrCat("an array of more than ", kMostArrayBits, " bits, in AIGER"));
    return word;
  }

  void claim(Lit holds) { netlist_.bad = aig_.either(netlist_.bad, negation(holds)); }

  void require_stratified_resets() const {
    if (netlist_.reset_functions.empty()) return;
    Graph needs(aig_.size());
    for (Var var = 0; var < aig_.size(); ++var) {
      if (aig_.is_gate(var)) needs[var] = {var_of(aig_.gate(var).left), var_of(aig_.gate(var).right)};
    }
    for (const auto& [place, function] : netlist_.reset_functions)
      needs[var_of(netlist_.latches[place].lit)] = {var_of(function)};
    if (!topological_order(needs))
      throw Unsupported("a witness circuit for resets that depend on themselves");
  }

  /// The proof is about a program that waits for one condition after another, and bounds how many it meets.
  /// New latches count them. Until `finish`, a condition's literal says whether it is the awaited one.
  void add_justice(std::size_t justice, const Program::Invariant& invariant) {
    if (invariant.ranking) throw Unsupported("a witness circuit for a proof by ranks");
    const std::vector<Term> conditions = justice_conditions(circuit_, justice);
    const std::size_t most = (invariant.acceptances + std::size_t{1}) * conditions.size();
    Lits count(std::bit_width(most));
    for (Lit& bit : count) bit = aig_.leaf();
    Lits is_awaited(conditions.size(), kZero);
    Lit holds = kZero;
    Lit carry = kZero;
    for (std::size_t met = 0; met < most; ++met) {
      budget_.poll();
      const std::size_t awaited = met % conditions.size();
      const Lit is_here = equal(aig_, count, constant_word(static_cast<std::int64_t>(met), count.size()));
      const auto known = invariant.at.find(waiting_location(conditions.size(), met));
      if (known == invariant.at.end())
        throw Unsupported("a witness circuit for a proof that leaves out a condition");
      holds = aig_.either(holds, aig_.both(is_here, blast_.formula(known->second)));
      carry = aig_.either(carry, aig_.both(is_here, blast_.formula(conditions[awaited])));
      is_awaited[awaited] = aig_.either(is_awaited[awaited], is_here);
    }
    for (const Lit bit : count) {
      netlist_.latches.push_back({bit, aig_.differ(bit, carry), false});
      carry = aig_.both(carry, bit);
    }
    claim(holds);
    counts_.push_back(std::move(count));
    induction_ = for_both(induction_, invariant.induction);
    // All properties share the fairness constraints, which are their last conditions.
    const std::size_t own = conditions.size() - circuit_.fairness.size();
    for (std::size_t i = 0; i < netlist_.fairness.size(); ++i)
      netlist_.fairness[i] = aig_.either(netlist_.fairness[i], is_awaited[own + i]);
    is_awaited.resize(own);
    netlist_.justice.push_back(std::move(is_awaited));
  }

  const Circuit& circuit_;
  const Budget& budget_;
  AigerNetlist netlist_;
  Aig& aig_ = netlist_.aig;
  Layout layout_{kMostArrayBits};
  TermBlaster blast_;
  std::vector<Lits> counts_;
  Induction induction_;
};

}  // namespace

std::string write_witness_circuit(Context& ctx, TransitionSystem system,
                                  const TransitionSystem::Invariant& invariant, bool is_binary,
                                  const Budget& budget) {
  system.bad = ctx.any({system.bad, ctx.negate(invariant.formula)});
  return aiger_bytes(with_history(to_aiger_netlist(ctx, system, budget), invariant.induction, budget),
                     is_binary);
}

std::string write_justice_model(const Context& ctx, const LoweredCircuit& model, bool is_binary,
                                const Budget& budget) {
  return aiger_bytes(AigerWitness(ctx, model.circuit, budget).model(model.justice.value()), is_binary);
}

std::string write_aiger_witness(const Context& ctx, const Circuit& circuit,
                                std::span<const CircuitProof> proofs, bool is_binary, const Budget& budget) {
  AigerWitness witness(ctx, circuit, budget);
  for (const CircuitProof& proof : proofs) witness.add(proof);
  return aiger_bytes(witness.finish(), is_binary);
}

}  // namespace hone::detail
