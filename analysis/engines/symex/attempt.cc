#include "hone/analysis/engines/symex/attempt.h"

#include <algorithm>

namespace hone::symex {

Attempt::Attempt(Session& session, const LoopNest& nest, std::unique_ptr<bits::SatSolver> solver,
                 PossibleRounds& possible, Plan plan)
    : session_(session),
      program_(nest.program()),
      execution_(session.ctx, nest, session.budget),
      solver_(execution_.dag(), session.budget, std::move(solver)) {
  ++session.stats.counts["symex.attempts"];
  std::uint64_t visits = 0;
  execution_.run([&](const Execution::Visit& visit) {
    const Action action = action_for(visit, possible, plan);
    if (action != Action::GoOn) actions_.emplace(visits, action);
    ++visits;
    if (visit.rounds == 1) visited_.insert(visit.head);
    if (action == Action::Summarise) bounds_[visit.head].is_summarised = true;
    if (action == Action::GoOn)
      bounds_[visit.head].rounds = std::max(bounds_[visit.head].rounds, visit.rounds);
    return action;
  });

  session.stats.counts["symex.values"] = execution_.dag().size();
  session.stats.counts["symex.variables"] = solver_.variable_count();
}

Attempt::Action Attempt::action_for(const Execution::Visit& visit, PossibleRounds& possible, Plan plan) {
  // Of a long loop, only some rounds are asked about.
  constexpr std::uint32_t share_to_skip = 8;
  if (visit.reached == kNo) return Action::Cut;
  Action action = plan(visit);
  if (action == Action::Summarise && !visit.can_summarise) action = Action::Cut;
  if (visit.is_in_summary) return action;
  if (action != Action::GoOn || (!visit.is_decided && visit.rounds > possible[visit.head])) {
    if (!solver_.is_possible({&visit.reached, 1})) return Action::Cut;
    possible[visit.head] = std::max(possible[visit.head], visit.rounds + (visit.rounds / share_to_skip));
  }
  if (action == Action::GoOn) return action;
  std::uint32_t& rounds = exhausted_.try_emplace(visit.head, visit.rounds - 1).first->second;
  rounds = std::min(rounds, visit.rounds - 1);
  can_summarise_all_ = can_summarise_all_ && visit.can_summarise;
  is_cut_short_ = is_cut_short_ || action == Action::Cut;
  return action;
}

std::optional<Result<Program>> Attempt::decide() {
  std::vector<Id> stays_exact;
  for (const Execution::Departure& departure : execution_.departures())
    stays_exact.push_back(departure.stays_exact);
  std::vector<Id> assumptions = is_cut_short_ ? stays_exact : std::vector<Id>();
  // Each part starts from what has been learnt about the earlier ones.
  constexpr std::size_t most_parts = 256;
  const std::span<const Execution::Failure> failures = execution_.failures();
  const std::size_t stride = 1 + (failures.size() / most_parts);
  assumptions.emplace_back();
  for (;; refuted_ += stride) {
    const bool is_last = refuted_ + stride >= failures.size();
    assumptions.back() = is_last ? execution_.goal() : failures[refuted_ + stride - 1].goal_so_far;
    if (solver_.is_possible(assumptions)) break;
    if (is_last) return is_cut_short_ ? std::nullopt : std::optional(proof());
  }
  if (!std::ranges::all_of(stays_exact, [&](Id formula) { return solver_.model().holds(formula); }))
    return std::nullopt;
  return Unsafe<Run>{solver_.model().failing_run(session_.ctx, program_, execution_).value()};
}

Result<Program> Attempt::proof() {
  solver_.refute(execution_.goal());
  UnwindingProof found = solver_.take_proof();
  found.actions = std::move(actions_);
  return Safe<Program::Invariant>{
      {.unwinding = Unwinding{std::move(bounds_), std::make_shared<const UnwindingProof>(std::move(found))}}};
}

}  // namespace hone::symex
