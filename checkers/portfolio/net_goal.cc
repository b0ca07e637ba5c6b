#include "hone/checkers/portfolio/net_goal.h"

#include "hone/analysis/engines/nets/reductions.h"
#include "hone/core/diagnostics.h"

namespace hone::detail {
namespace {

/// Drops the engine once it has nothing more to say.
Result<TransitionSystem> run_for(Budget& budget, Seconds turn,
                                 std::unique_ptr<Engine<TransitionSystem>>& engine) {
  Result<TransitionSystem> result = Unknown{};
  try {
    if (engine && budget.within(turn, [&] { result = engine->check(); })) engine.reset();
  } catch (const Unsupported&) {
    engine.reset();
  }
  return result;
}

}  // namespace

GoalSearches::GoalSearches(Backend& backend, const TransitionSystem& system, const nets::CounterSystem& net,
                           Term goal, bool is_property, const MddOptions& options)
    : backend_(backend), goal_(goal), transition_count_(net.transitions.size()) {
  try {
    if (is_property)
      stubborn_ = std::make_unique<nets::StubbornSearch>(backend.ctx(), net, goal, backend.budget());
    TransitionSystem asked = system;
    asked.bad = goal;
    auto [reduced, lift] = nets::reduce_net(backend.ctx(), asked, backend.budget());
    // One diagram of the whole net serves all goals, so another pays only if it is much smaller.
    if (4 * reduced.variables.size() > 3 * system.variables.size()) return;
    lift_ = std::move(lift);
    diagram_ = make_mdd_engine(backend, std::move(reduced), options);
  } catch (const Unsupported&) {
    return;
  }
}

Result<TransitionSystem> GoalSearches::take_turn(Seconds turn) {
  const Seconds share = stubborn_ && diagram_ ? turn / 2 : turn;
  Result<TransitionSystem> result = run_for(backend_.budget(), share, stubborn_);
  return std::holds_alternative<Unknown>(result) ? lifted(run_for(backend_.budget(), share, diagram_))
                                                 : result;
}

Result<TransitionSystem> GoalSearches::lifted(const Result<TransitionSystem>& found) const {
  if (const auto* unsafe = std::get_if<Unsafe<Run>>(&found))
    return Unsafe<Run>{lift_.counterexample(unsafe->counterexample)};
  const auto* safe = std::get_if<Safe<TransitionSystem::Invariant>>(&found);
  // A lifted diagram is a formula like any other, which a solver must check for each transition.
  constexpr std::size_t most_work = 300'000;
  if (safe == nullptr ||
      subterms(backend_.ctx(), {&safe->proof.formula, 1}).size() * transition_count_ > most_work)
    return Unknown{};
  return Safe<TransitionSystem::Invariant>{lift_.invariant(safe->proof, nullptr)};
}

}  // namespace hone::detail
