// Latch correspondence after van Eijk. All latches with a reset start in one class, with the constant. Runs
// split the classes, until merging each class gives its members equal next values.

#include <numeric>

#include "hone/analysis/engines/bits/detail/cone_solver.h"
#include "hone/analysis/engines/bits/detail/random_runs.h"
#include "hone/analysis/engines/bits/engines.h"

namespace hone::bits {
namespace {

using Lanes = Simulator::Lanes;

class Correspondence {
 public:
  Correspondence(Session& session, const Netlist& netlist) : session_(session), netlist_(netlist) {
    for (const Latch& latch : netlist.latches) leaders_.push_back(latch.reset ? kConstant : leaders_.size());
  }

  Equalities run() {
    for (const std::uint64_t seed : {0, 1}) follow(RandomRuns(netlist_, seed), 64);
    while (work_ < 2 * kMostWork) {
      if (!split_by_induction(work_ < kMostWork)) return equalities();
    }
    std::iota(leaders_.begin(), leaders_.end(), 0);
    return equalities();
  }

 private:
  static constexpr std::size_t kConstant = SIZE_MAX;
  /// Counted in gates and assignments. It comes to some tenths of a second.
  static constexpr std::uint64_t kMostWork = 30'000'000;
  static constexpr std::uint64_t kPerAssignment = 8;

  /// What is false at the start: the latch or its next value, or the negation of that.
  Lit normal(const Pins& pins, std::size_t latch, Lit Latch::* part) const {
    return latch == kConstant ? kZero : negated_if(pins.latches[latch].*part, *netlist_.latches[latch].reset);
  }
  bool is_led(std::size_t latch) const { return leaders_[latch] != latch; }

  Equalities equalities() const {
    Equalities all;
    for (std::size_t i = 0; i < leaders_.size(); ++i) {
      const Latch& latch = netlist_.latches[i];
      all.push_back(is_led(i) ? negated_if(normal(netlist_, leaders_[i], &Latch::lit), *latch.reset)
                              : latch.lit);
    }
    return all;
  }

  /// Members stay together if they have the same key.
  bool split(auto key) {
    absl::flat_hash_map<std::pair<std::size_t, std::uint64_t>, std::size_t> founders;
    for (std::size_t i = 0; i < leaders_.size(); ++i) {
      if (is_led(i) && key(i) != key(leaders_[i]))
        leaders_[i] = founders.try_emplace({leaders_[i], key(i)}, i).first->second;
    }
    return !founders.empty();
  }

  /// While that keeps splitting, it goes on for longer.
  void follow(RandomRuns runs, int patience) {
    for (int idle = 0; idle < patience && runs.alive() != 0 && runs.work < kMostWork; ++idle) {
      session_.budget.poll();
      runs.evaluate();
      runs.simulator().advance();
      if (split([&](std::size_t i) {
            return runs.simulator()[normal(netlist_, i, &Latch::lit)] & runs.alive();
          }))
        idle = 0;
    }
    work_ += runs.work / 8;
  }

  /// The solver has found a state within the classes whose successor is not.
  void follow_model(ConeSolver& solver, const Cnf& cnf, const Equalities& assumed) {
    RandomRuns runs(netlist_, ++seed_);
    Simulator& simulator = runs.simulator();
    const auto lanes_of = [&](Lit lit) {
      return solver.holds(lit) ? Simulator::kAllLanes : solver.holds(negation(lit)) ? 0 : random_();
    };
    for (std::size_t i = 0; i < assumed.size(); ++i) {
      const Lit own = netlist_.latches[i].lit;
      simulator.set(own, assumed[i] == own ? lanes_of(cnf.latches[i].lit) : simulator[assumed[i]]);
    }
    for (std::size_t i = 0; i < cnf.inputs.size(); ++i)
      simulator.set(netlist_.inputs[i], lanes_of(cnf.inputs[i]));
    simulator.evaluate();
    simulator.advance();
    split([&](std::size_t i) { return simulator[normal(netlist_, i, &Latch::lit)]; });
    follow(std::move(runs), 2);
  }

  bool split_by_induction(bool may_solve) {
    const Equalities assumed = equalities();
    Lits copies;
    Aig aig = merged_gates(netlist_, assumed, copies);
    Pins pins = netlist_;
    pins.change_each_literal([&](Lit lit) { return mapped(copies, lit); });
    work_ += 20 * netlist_.aig.size();
    const auto next_in = [&](const Pins& of) {
      return [&](std::size_t i) { return normal(of, i, &Latch::next); };
    };
    if (!may_solve) return split(next_in(pins));

    // The encoding wants a leaf for each latch.
    for (std::size_t i = 0; i < leaders_.size(); ++i) {
      if (is_led(i)) pins.latches[i].lit = aig.leaf();
    }
    const Cnf cnf(pins, aig, false, session_.budget);
    ConeSolver solver(cnf, session_.budget);
    for (const Lit constraint : cnf.constraints) solver.add({constraint});
    bool has_split = false;
    for (std::size_t i = 0; i < leaders_.size(); ++i) {
      while (is_led(i) && !stays_equal(solver, cnf, i, assumed)) has_split = true;
      if (work_ + kPerAssignment * solver.work() < kMostWork) continue;
      work_ += kPerAssignment * solver.work();
      return true;
    }
    work_ += 40 * aig.size() + kPerAssignment * solver.work();
    return has_split;
  }

  bool stays_equal(ConeSolver& solver, const Cnf& cnf, std::size_t latch, const Equalities& assumed) {
    constexpr std::uint64_t most_conflicts = 300;
    const Lit own = normal(cnf, latch, &Latch::next);
    const Lit other = normal(cnf, leaders_[latch], &Latch::next);
    if (own == other) return true;
    solver.change_subject();
    for (const bool value : {false, true}) {
      const std::optional<bool> differ = solver.solve_within(
          std::array{negated_if(own, value), negated_if(other, !value)}, {}, most_conflicts);
      if (differ == false) continue;
      if (differ) {
        follow_model(solver, cnf, assumed);
      } else {
        leaders_[latch] = latch;
      }
      return false;
    }
    return true;
  }

  Session& session_;
  const Netlist& netlist_;
  std::vector<std::size_t> leaders_;  ///< The first latch of each one's class.
  std::mt19937_64 random_;
  std::uint64_t seed_ = 1;
  std::uint64_t work_ = 0;
};

}  // namespace

Equalities find_equalities(Session& session, const Netlist& netlist) {
  return Correspondence(session, netlist).run();
}

}  // namespace hone::bits
