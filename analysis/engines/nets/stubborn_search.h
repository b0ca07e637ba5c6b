#pragma once

#include "hone/analysis/engine.h"
#include "hone/analysis/engines/nets/token_game.h"
#include "hone/core/budget.h"

namespace hone::nets {

/// Depth-first search for a goal, which fires only the enabled part of a stubborn set (Valmari, 1991;
/// Schmidt, 1999). The set has what could make the goal true; for a disabled member, what could enable it;
/// and for an enabled one, what it could disable. Each run to the goal then has a member, so no cycle needs
/// care.
class StubbornSearch final : public Engine<TransitionSystem> {
 public:
  /// The net must outlive it. Throws `Unsupported` on reset arcs.
  StubbornSearch(Context& ctx, const CounterSystem& net, Term goal, const Budget& budget);

  Result<TransitionSystem> check() override;

 private:
  using Gate = TokenGame::Gate;
  /// Twice a comparison, plus 1 for its being true.
  using Literal = std::uint32_t;
  struct Frame {
    std::uint32_t marking;
    Firings untried;
  };

  static Literal literal(Gate gate, bool value) { return (2 * gate) + (value ? 1 : 0); }
  void index_effects(std::uint32_t transition);
  void index_guard(std::uint32_t transition);
  Gate cheapest_reason(Gate gate) const;
  void keep_value(Gate gate);
  void include(std::span<const std::uint32_t> transitions);
  Firings stubborn_set();

  const CounterSystem& net_;
  const Budget& budget_;
  TokenGame game_;
  Gate goal_;
  std::vector<Gate> guards_;
  std::vector<Firings> makers_;               ///< By literal: the transitions that can make it hold.
  std::vector<Firings> dependants_;           ///< By literal: those whose guards it helps.
  std::vector<std::vector<Literal>> broken_;  ///< By transition.

  // What belongs to the present set has the present stamp.
  std::size_t stamp_ = 0;
  std::vector<std::size_t> gate_stamps_;
  std::vector<std::size_t> literal_stamps_;
  std::vector<std::size_t> transition_stamps_;
  Firings members_;

  absl::flat_hash_set<std::uint64_t> seen_;
  std::vector<Frame> path_;
  std::vector<TransitionSystem::Step> steps_;
};

}  // namespace hone::nets
