// What an execution does at the end of a round.
#include <algorithm>

#include "hone/core/symex/execution.h"

namespace hone::symex {

bool Execution::end_round(Frame& frame, LocationId head, State& state) {
  // Each level of nesting multiplies the rounds that it takes to find a summary.
  constexpr std::uint32_t most_levels = 3;
  const LoopNest::Loop& loop = nest_.loop_at(head).value();
  Entered& entered = frame.loops[head];
  // That round stood for all the later ones.
  if (entered.is_summarised) return false;
  const bool can_summarise = loop.is_plain && loop.height <= most_levels;
  const Action action = (*policy_)({head, ++entered.rounds, reached(state),
                                    loop.has_exit && entered.decided == paths_.decided(state.path),
                                    dag_.symbolic_size() - entered.size, can_summarise, summary_depth_ > 0});
  if (action == Action::GoOn) return true;
  if (action == Action::Cut || !can_summarise) {
    cut(state, head);
    return false;
  }
  entered.is_summarised = true;
  add_further_rounds(head, state);
  return true;
}

void Execution::add_further_rounds(LocationId head, State& state) {
  Round round;
  const Id goal = goal_;
  // At first nothing is taken to change. Only the last try counts.
  do {
    goal_ = kNo;
  } while (try_round(head, state, round));

  const Id goes_on = dag_.symbol(1);
  State later{stores_.fork(state.store), paths_.decide(state.path, goes_on)};
  state.path = paths_.decide(state.path, dag_.negate(goes_on));
  if (summary_depth_ == 0) departures_.push_back({dag_.negate(goes_on), head});
  goal_ = dag_.either(goal, dag_.both(reached(later), goal_));
  if (round.completes == kNo) return;

  const Summary summary = summarise(dag_, arrays_, round);
  for (std::size_t i = 0; i < round.changes.size(); ++i)
    stores_.set(later.store, round.changes[i].variable, summary.values[i]);
  assume(later, summary.holds);
  goal_ = dag_.either(goal_, dag_.both(reached(later), summary.fails));
  state = joined(state, later);
}

bool Execution::try_round(LocationId head, State& start, Round& round) {
  // All values of the start must be older than the round.
  for (Round::Change& change : round.changes) change.start = stores_.whole(start.store, change.variable);
  round.first_node = static_cast<Id>(dag_.size());
  round.first_array = arrays_.size();
  const std::size_t initials = stores_.initials_made();
  Stores::Store before = stores_.fork(start.store);
  for (Round::Change& change : round.changes)
    stores_.set(before, change.variable, change.before = arrays_.any(change.sort));

  const Id assumed = std::exchange(assumed_, kYes);
  Frame frame{.end = nest_.loop_at(head).value().end};
  frame.waiting[nest_.place_of(head)].push_back({stores_.fork(before), start.path});
  paths_.enter(start.path);
  paths_.keeps_widths = ++summary_depth_ > 0;
  drain(frame);
  paths_.keeps_widths = --summary_depth_ > 0;
  const auto ended = frame.waiting.find(frame.end);
  const std::optional<State> after =
      ended == frame.waiting.end() ? std::nullopt : std::optional(joined(ended->second));
  round.completes = after ? reached(*after) : kNo;
  assumed_ = assumed;
  if (!after) return false;

  const std::size_t known = round.changes.size();
  for (Round::Change& change : round.changes) change.after = stores_.whole(after->store, change.variable);
  for (const std::uint32_t variable : stores_.differences(before, after->store)) {
    const bool is_known =
        std::ranges::count(std::span(round.changes).first(known), variable, &Round::Change::variable) > 0;
    if (!is_known && stores_.whole(before, variable) != stores_.whole(after->store, variable))
      round.changes.push_back({variable, stores_.sort(variable), 0, 0, 0});
  }
  return round.changes.size() > known || stores_.initials_made() > initials;
}

}  // namespace hone::symex
