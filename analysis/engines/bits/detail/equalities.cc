// Signal correspondence after van Eijk. All signals with a known start are in one class, with the constant.
// Runs split the classes, until merging each class gives its members equal next values.

#include "hone/analysis/engines/bits/detail/comparisons.h"
#include "hone/analysis/engines/bits/detail/random_runs.h"
#include "hone/analysis/engines/bits/engines.h"

namespace hone::bits {
namespace {

/// The latches that have a reset, and with `with_gates` the functions of those, as literals that start false.
Lits signals_with_start(const Netlist& netlist, bool with_gates) {
  Lits start(netlist.aig.size(), kNoLit);
  for (const Latch& latch : netlist.latches) {
    if (latch.reset) start[var_of(latch.lit)] = *latch.reset ? kOne : kZero;
  }
  Lits signals;
  for (Var var = 1; var < start.size(); ++var) {
    const auto [left, right] = netlist.aig.gate(var);
    if (with_gates && netlist.aig.is_gate(var) && start[var_of(left)] != kNoLit &&
        start[var_of(right)] != kNoLit)
      start[var] = mapped(start, left) & mapped(start, right);
    if (start[var] != kNoLit) signals.push_back(lit_of(var) ^ start[var]);
  }
  return signals;
}

class Correspondence {
 public:
  Correspondence(Session& session, const Netlist& netlist, bool with_gates)
      : session_(session),
        netlist_(netlist),
        with_gates_(with_gates),
        signals_(signals_with_start(netlist, with_gates)),
        classes_(netlist.aig.size(), signals_) {}

  Equalities run() {
    for (const std::uint64_t seed : {0, 1}) follow(RandomRuns(netlist_, seed), 64);
    // Many gates are set only rarely, and each would take a query to show.
    for (const Var var : classes_.members()) {
      if (netlist_.aig.is_gate(var) && var_of(classes_.equal_of(var)) == 0) classes_.release(var);
    }
    const bool has_candidates = !with_gates_ || std::ranges::any_of(classes_.members(), [&](Var var) {
      return netlist_.aig.is_gate(var) && classes_.is_led(var);
    });
    while (has_candidates && work_ < 2 * kMostWork) {
      if (!split_by_induction(work_ < kMostWork)) return classes_.equalities();
    }
    return Classes(netlist_.aig.size(), {}).equalities();
  }

 private:
  /// Counted in gates and assignments. It comes to some tenths of a second.
  static constexpr std::uint64_t kMostWork = 30'000'000;

  bool split(auto key) {
    work_ += classes_.members().size();
    return classes_.split(key);
  }

  bool split_by_next_state(Simulator& simulator, Simulator::Lanes lanes) {
    simulator.advance();
    if (with_gates_) simulator.evaluate();
    return split([&](Lit lit) { return simulator[lit] & lanes; });
  }

  /// While that keeps splitting, it goes on for longer.
  void follow(RandomRuns runs, int patience) {
    for (int idle = 0; idle < patience && runs.alive() != 0 && runs.work < kMostWork; ++idle) {
      session_.budget.poll();
      runs.evaluate();
      if (split_by_next_state(runs.simulator(), runs.alive())) idle = 0;
    }
    work_ += runs.work / 8;
  }

  /// The solver has found a state within the classes whose successor is not.
  void follow_model(Comparisons& model, const Equalities& assumed) {
    RandomRuns runs(netlist_, ++seed_);
    Simulator& simulator = runs.simulator();
    for (std::size_t i = 0; i < netlist_.latches.size(); ++i) {
      const Lit own = netlist_.latches[i].lit;
      const Lit equal = mapped(assumed, own);
      simulator.set(own, equal == own ? model.latch(i) : simulator[equal]);
    }
    for (std::size_t i = 0; i < netlist_.inputs.size(); ++i)
      simulator.set(netlist_.inputs[i], model.input(i));
    simulator.evaluate();
    split_by_next_state(simulator, Simulator::kAllLanes);
    follow(std::move(runs), 2);
  }

  /// A state within the classes, and the signals of its successor.
  Classes::Copy add_step(Aig& aig, Pins& pins) const {
    Lits leaves(netlist_.aig.size());
    for (const Latch& latch : netlist_.latches)
      pins.latches.push_back({leaves[var_of(latch.lit)] = aig.leaf()});
    for (const Lit input : netlist_.inputs) pins.inputs.push_back(leaves[var_of(input)] = aig.leaf());
    const Classes::Copy now = classes_.speculate(netlist_.aig, leaves, aig);
    for (const Lit constraint : netlist_.constraints)
      pins.constraints.push_back(mapped(now.merged, constraint));
    for (const Var var : classes_.members()) {
      if (netlist_.aig.is_gate(var))
        pins.constraints.push_back(negation(aig.differ(now.own[var], now.merged[var])));
    }
    std::fill(leaves.begin() + 1, leaves.end(), kNoLit);
    for (const Lit signal : signals_) leaves[var_of(signal)] = kZero;
    for (const Latch& latch : netlist_.latches) leaves[var_of(latch.lit)] = mapped(now.merged, latch.next);
    return classes_.speculate(netlist_.aig, leaves, aig);
  }

  bool split_by_induction(bool may_solve) {
    const Equalities assumed = classes_.equalities();
    Aig aig;
    Pins pins;
    const Classes::Copy next = add_step(aig, pins);
    work_ += 20 * aig.size();
    if (!may_solve) return split([&](Lit lit) { return mapped(next.own, lit); });
    Comparisons comparisons(pins, aig, classes_, next, session_.budget);
    bool has_split = false;
    for (const Var var : std::vector(classes_.members())) {
      // The copy has only the classes as they were.
      if (classes_.equal_of(var) != assumed[var]) continue;
      const std::optional<bool> differs = comparisons.differs(var);
      if (!differs) classes_.release(var);
      if (differs == true) follow_model(comparisons, assumed);
      has_split = has_split || differs != false || work_ + comparisons.work() >= kMostWork;
      if (work_ + comparisons.work() >= kMostWork) break;
    }
    work_ += comparisons.work();
    return has_split;
  }

  Session& session_;
  const Netlist& netlist_;
  bool with_gates_;
  Lits signals_;
  Classes classes_;
  std::uint64_t seed_ = 1;
  std::uint64_t work_ = 0;
};

}  // namespace

Equalities find_equalities(Session& session, const Netlist& netlist, bool with_gates) {
  return Correspondence(session, netlist, with_gates).run();
}

}  // namespace hone::bits
