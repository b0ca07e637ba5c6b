#pragma once

#include "hone/analysis/engines/mdd/mdd.h"
#include "hone/analysis/engines/nets/stubborn_search.h"
#include "hone/analysis/engines/nets/walks.h"
#include "hone/core/passes/pass.h"

namespace hone::detail {

/// Searches that only one goal can use: stubborn sets, and the diagram of the net as it is reduced for that
/// goal. They take turns.
class GoalSearches {
 public:
  /// The system and the net must outlive it. Stubborn sets prove only a whole property, and no atom of a
  /// formula.
  GoalSearches(Backend& backend, const TransitionSystem& system, const nets::CounterSystem& net, Term goal,
               bool is_property, const MddOptions& options);

  Term goal() const { return goal_; }
  bool has_hope() const { return stubborn_ != nullptr || diagram_ != nullptr; }
  Result<TransitionSystem> take_turn(Seconds turn);

 private:
  Result<TransitionSystem> lifted(const Result<TransitionSystem>& found) const;

  Backend& backend_;
  Term goal_;
  std::size_t transition_count_;
  std::unique_ptr<Engine<TransitionSystem>> stubborn_;
  std::unique_ptr<Engine<TransitionSystem>> diagram_;
  Lift<TransitionSystem, TransitionSystem> lift_;
};

/// The markings that a property, or an atom of its formula, speaks of.
struct NetGoal {
  nets::Target target;
  Term sum = {};  ///< If the target maximises it.
  bool is_property = false;
  std::optional<TransitionSystem::Invariant> proof = {};  ///< It excludes the goal, or any greater sum.
  const char* engine = "walk";                            ///< What has closed the target.
  std::optional<Term> examined = {};  ///< What the state equation has last had its say on.
  std::optional<GoalSearches> searches = {};
};

}  // namespace hone::detail
