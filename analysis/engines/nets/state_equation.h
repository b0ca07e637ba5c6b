#pragma once

#include "hone/analysis/engines/nets/counter_system.h"
#include "hone/core/linear.h"
#include "hone/solver/solver.h"

namespace hone::nets {

/// Each reachable marking is the initial one plus the effects of some numbers of firings, and has a token in
/// each trap that had one. Where that rules out a goal, Farkas' lemma turns the reason into linear
/// invariants.
class StateEquation {
 public:
  struct Finding {
    std::optional<Term> invariant = {};     ///< It is inductive, and excludes the goal.
    std::vector<std::int64_t> counts = {};  ///< Or else, if there are any: firings that might lead to it.
  };

  /// Throws `Unsupported` on resets, and where a place could become negative.
  StateEquation(Backend& backend, const TransitionSystem& system, const CounterSystem& net);

  Finding examine(Term goal);

 private:
  void prepare();
  LinearSum over_reals(const LinearSum& sum) const;
  Term constraint(LinearSum sum, LinearConstraint::Kind kind);
  std::optional<Term> separate(std::span<const LinearConstraint> cube);
  std::vector<std::uint32_t> greatest_trap(std::vector<bool> is_inside) const;
  bool add_empty_trap();

  Backend& backend_;
  Context& ctx_;
  const TransitionSystem& system_;
  const CounterSystem& net_;
  std::vector<std::vector<std::uint32_t>> left_marked_;  ///< By each transition.
  std::vector<Term> facts_;
  std::vector<LinearConstraint> traps_;
  std::vector<Term> tokens_;
  std::vector<Term> firings_;
  std::vector<Term> weights_;
  std::unique_ptr<Solver> markings_;  ///< Whole ones, within the facts.
  std::unique_ptr<Solver> equation_;
  std::unique_ptr<Solver> dual_;  ///< Weights of places, whose sum no transition raises.
};

}  // namespace hone::nets
