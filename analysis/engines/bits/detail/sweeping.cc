// SAT sweeping. Random values sort the gates into classes, and a solver's models split those. Each round
// merges all classes at once, so that most comparisons are between gates with the same operands.

#include "hone/analysis/engines/bits/detail/comparisons.h"
#include "hone/analysis/engines/bits/engines.h"

namespace hone::bits {
namespace {

class Sweep {
 public:
  Sweep(Session& session, const Netlist& netlist)
      : budget_(session.budget),
        netlist_(netlist),
        simulator_(netlist),
        classes_(netlist.aig.size(), all_nodes()) {}

  Equalities run() {
    constexpr int patience = 8;
    for (int idle = 0, round = 0; idle < patience && work_ < kMostWork / 4; ++round) {
      budget_.poll();
      // Long conjunctions are set only by values that are mostly alike.
      const auto lanes = [&](std::size_t /*place*/) {
        const Simulator::Lanes rare = random_() & random_() & random_();
        return round % 3 == 0 ? random_() : round % 3 == 1 ? rare : ~rare;
      };
      idle = split_by(lanes, lanes) ? 0 : idle + 1;
    }
    Equalities proved = Classes(netlist_.aig.size(), {}).equalities();
    while (work_ < kMostWork && !compare(proved)) continue;
    return proved;
  }

 private:
  /// Counted in gates and assignments. It comes to a tenth of a second or two.
  static constexpr std::uint64_t kMostWork = 30'000'000;

  /// As literals that are false when all leaves are.
  Lits all_nodes() {
    simulator_.evaluate();
    Lits nodes;
    for (Var var = 1; var < netlist_.aig.size(); ++var)
      nodes.push_back(negated_if(lit_of(var), simulator_.bit(lit_of(var))));
    return nodes;
  }

  bool split_by(auto latch, auto input) {
    for (std::size_t i = 0; i < netlist_.latches.size(); ++i)
      simulator_.set(netlist_.latches[i].lit, latch(i));
    for (std::size_t i = 0; i < netlist_.inputs.size(); ++i) simulator_.set(netlist_.inputs[i], input(i));
    simulator_.evaluate();
    work_ += (netlist_.aig.size() / 4) + classes_.members().size();
    return classes_.split([&](Lit lit) { return simulator_[lit]; });
  }

  /// Adds the equalities that rest only on proved ones, and says whether that is all of them.
  bool compare(Equalities& proved) {
    const Equalities assumed = classes_.equalities();
    Aig aig;
    Pins pins;
    Lits leaves(netlist_.aig.size());
    for (const Latch& latch : netlist_.latches)
      pins.latches.push_back({leaves[var_of(latch.lit)] = aig.leaf()});
    for (const Lit input : netlist_.inputs) pins.inputs.push_back(leaves[var_of(input)] = aig.leaf());
    Comparisons comparisons(pins, aig, classes_, classes_.speculate(netlist_.aig, leaves, aig), budget_);
    Bits is_doubtful(netlist_.aig.size());
    for (Var var = 1; var < assumed.size() && work_ + comparisons.work() < kMostWork; ++var) {
      const auto [left, right] = netlist_.aig.gate(var);
      is_doubtful[var] =
          is_doubtful[var_of(left)] || is_doubtful[var_of(right)] || is_doubtful[var_of(assumed[var])];
      if (assumed[var] == proved[var]) continue;
      if (is_equal(comparisons, var, assumed[var]) && !is_doubtful[var]) {
        proved[var] = assumed[var];
      } else {
        is_doubtful[var] = true;
      }
    }
    work_ += comparisons.work();
    return std::ranges::count(is_doubtful, true) == 0;
  }

  bool is_equal(Comparisons& comparisons, Var var, Lit assumed) {
    if (classes_.equal_of(var) != assumed) return false;
    const std::optional<bool> differs = comparisons.differs(var);
    if (!differs) classes_.release(var);
    if (differs == true)
      split_by([&](std::size_t i) { return comparisons.latch(i); },
               [&](std::size_t i) { return comparisons.input(i); });
    return differs == false;
  }

  const Budget& budget_;
  const Netlist& netlist_;
  Simulator simulator_;
  Classes classes_;
  std::mt19937_64 random_;
  std::uint64_t work_ = 0;
};

}  // namespace

Equalities find_equal_gates(Session& session, const Netlist& netlist) {
  return Sweep(session, netlist).run();
}

}  // namespace hone::bits
