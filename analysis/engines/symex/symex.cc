// Bounded model checking of programs (Clarke, Kroening and Lerda, TACAS 2004), without bounds to guess. While
// a loop is unwound, the solver says whether any run still goes round. A loop that has used up its allowance
// is summarised, or else cut. If no run can fail without passing such a place, and one can with, then the
// loops in the solver's core get a larger allowance, and the program is executed again.
#include "hone/analysis/engines/symex/symex.h"

#include <algorithm>
#include <chrono>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/analysis/engines/symex/formula_solver.h"

namespace hone {
namespace {

using symex::Execution;
using symex::Id;
using Action = UnwindingProof::Action;

/// What one attempt hands to the next about a loop.
struct LoopPlan {
  std::uint64_t allowance = 2;
  /// No attempt goes further.
  std::uint32_t most_rounds = UINT32_MAX;
  bool may_summarise = true;
  /// Some run takes about so many rounds, so the solver need not be asked before.
  std::uint32_t possible_rounds = 0;
};

class SymexEngine final : public Engine<Program> {
 public:
  SymexEngine(Session& session, const Program& program, SymexOptions options, bits::MakeSatSolver make_solver)
      : session_(session),
        program_(program),
        options_(std::move(options)),
        make_solver_(std::move(make_solver)) {
    for (const Program::Loop& loop : program.loops) named_.emplace(loop.head, &loop);
  }

  Result<Program> check() override {
    if (!nest_) nest_.emplace(program_, session_.budget);
    for (;;) {
      ++session_.stats.counts["symex.attempts"];
      Attempt attempt(*this);
      if (std::optional<Result<Program>> result = attempt.run()) return std::move(*result);
    }
  }

 private:
  class Attempt {
   public:
    explicit Attempt(SymexEngine& engine)
        : engine_(engine),
          budget_(engine.session_.budget),
          execution_(engine.session_.ctx, engine.nest_.value(), budget_),
          solver_(execution_.dag(), budget_, engine.make_solver_()) {}

    /// Nothing if another attempt is to follow.
    std::optional<Result<Program>> run() {
      const auto start = std::chrono::steady_clock::now();
      execution_.run([&](const Execution::Visit& visit) { return noted(visit, action_for(visit)); });
      if (execution_.goal() == symex::kNo) return proof();
      solver_.require(execution_.goal());
      engine_.session_.stats.counts["symex.values"] = execution_.dag().size();
      engine_.session_.stats.counts["symex.variables"] = solver_.variable_count();

      std::vector<Id> stays_exact;
      for (const Execution::Departure& departure : execution_.departures())
        stays_exact.push_back(departure.stays_exact);
      if (solver_.is_possible(stays_exact)) return counterexample();
      std::set<LocationId> blamed;
      for (const auto& [formula, head] : execution_.departures()) {
        if (solver_.is_in_core(formula)) blamed.insert(head);
      }
      std::erase_if(blamed, [&](LocationId head) { return !exhausted_.contains(head); });
      const std::string progress = engine_.describe(blamed, exhausted_);
      if (!blamed.empty() && engine_.options_.on_progress) engine_.options_.on_progress(progress);

      // A proof by summaries can be harder than unwinding further.
      const bool can_go_on = std::ranges::any_of(
          blamed, [&](LocationId head) { return exhausted_.at(head) < engine_.plan_of(head).most_rounds; });
      const Seconds patience =
          can_go_on ? Seconds(1) + Seconds(4 * (std::chrono::steady_clock::now() - start)) : Seconds(1e9);
      bool is_refuted = false;
      if (!is_cut_short_) budget_.within(patience, [&] { is_refuted = !solver_.is_possible({}); });
      if (is_refuted) return proof();
      if (!can_go_on)
        return Unknown{blamed.empty()
                           ? "a procedure returns elsewhere than it was called from, or recurses too deep"
                           : progress};
      constexpr std::size_t small = 30'000;
      for (const LocationId head : blamed)
        engine_.plan_of(head).allowance *= execution_.dag().symbolic_size() < small ? 4 : 2;
      return std::nullopt;
    }

   private:
    /// Rounds that every run takes are allowed by what they add to the formula, which for concrete ones is
    /// nothing.
    static bool is_allowed(const Execution::Visit& visit, const LoopPlan& plan) {
      constexpr std::uint64_t values_for_a_round = 4000;
      constexpr std::uint64_t concrete_rounds_for_a_round = 20'000;
      constexpr std::uint32_t most_rounds_in_summary = 16;
      if (visit.rounds > plan.most_rounds) return false;
      if (visit.is_in_summary) return visit.is_decided && visit.rounds <= most_rounds_in_summary;
      return visit.rounds <= plan.allowance ||
             (visit.is_decided && visit.growth <= plan.allowance * values_for_a_round &&
              visit.rounds <= plan.allowance * concrete_rounds_for_a_round);
    }

    Action action_for(const Execution::Visit& visit) {
      LoopPlan& plan = engine_.plan_of(visit.head);
      const bool goes_on = is_allowed(visit, plan);
      if (visit.reached == symex::kNo) return Action::Cut;
      if (!visit.is_in_summary && (!goes_on || (!visit.is_decided && visit.rounds > plan.possible_rounds))) {
        if (!solver_.is_possible({&visit.reached, 1})) return Action::Cut;
        constexpr std::uint32_t share_to_skip = 8;
        plan.possible_rounds = std::max(plan.possible_rounds, visit.rounds + (visit.rounds / share_to_skip));
      }
      if (goes_on) return Action::GoOn;
      const Action action = visit.can_summarise && plan.may_summarise ? Action::Summarise : Action::Cut;
      if (visit.is_in_summary) return action;
      std::uint32_t& rounds = exhausted_.try_emplace(visit.head, visit.rounds - 1).first->second;
      rounds = std::min(rounds, visit.rounds - 1);
      is_cut_short_ = is_cut_short_ || action == Action::Cut;
      return action;
    }

    Action noted(const Execution::Visit& visit, Action action) {
      if (action != Action::GoOn) actions_.emplace(visits_, action);
      ++visits_;
      if (action == Action::Summarise) bounds_[visit.head].is_summarised = true;
      if (action == Action::GoOn)
        bounds_[visit.head].rounds = std::max(bounds_[visit.head].rounds, visit.rounds);
      return action;
    }

    Result<Program> counterexample() {
      return Unsafe<Run>{
          solver_.model().failing_run(engine_.session_.ctx, engine_.program_, execution_).value()};
    }

    Result<Program> proof() {
      UnwindingProof found = solver_.take_proof();
      found.actions = std::move(actions_);
      return Safe<Program::Invariant>{
          {.unwinding =
               Unwinding{std::move(bounds_), std::make_shared<const UnwindingProof>(std::move(found))}}};
    }

    SymexEngine& engine_;
    Budget& budget_;
    Execution execution_;
    symex::FormulaSolver solver_;
    std::uint64_t visits_ = 0;
    std::map<std::uint64_t, Action> actions_;
    std::map<LocationId, Unwinding::Bound> bounds_;
    std::map<LocationId, std::uint32_t> exhausted_;  // The fewest rounds after which a loop was left.
    bool is_cut_short_ = false;
  };

  LoopPlan& plan_of(LocationId head) {
    const auto [place, is_new] = plans_.try_emplace(head);
    LoopPlan& plan = place->second;
    if (!is_new) return plan;
    const auto named = named_.find(head);
    if (options_.within) {
      const auto found = options_.within->bounds.find(head);
      const Unwinding::Bound bound =
          found == options_.within->bounds.end() ? Unwinding::Bound() : found->second;
      plan = {bound.is_summarised ? plan.allowance : UINT32_MAX, bound.rounds, bound.is_summarised};
    } else if (named != named_.end() && named->second->most_rounds) {
      plan = {plan.allowance, *named->second->most_rounds, false};
    } else if (options_.most_rounds > 0) {
      plan = {plan.allowance,
              static_cast<std::uint32_t>(std::min<std::size_t>(options_.most_rounds, UINT32_MAX - 1)), false};
    }
    return plan;
  }

  std::string describe(const std::set<LocationId>& heads,
                       const std::map<LocationId, std::uint32_t>& rounds) const {
    constexpr std::size_t most_named = 3;
    // The copies of a function share their names.
    std::map<std::string, std::uint32_t> fewest;
    for (const LocationId head : heads) {
      const std::string name =
          named_.contains(head) ? named_.at(head)->name : "the loop at " + program_.locations[head].name;
      std::uint32_t& known = fewest.try_emplace(name, rounds.at(head)).first->second;
      known = std::min(known, rounds.at(head));
    }
    std::vector<std::string> parts;
    for (const auto& [name, count] : fewest) {
      if (parts.size() < most_named)
        parts.push_back(absl::StrCat(count, count == 1 ? " round of " : " rounds of ", name));
    }
    if (fewest.size() > most_named)
      parts.push_back(absl::StrCat("some rounds of ", fewest.size() - most_named, " more"));
    return "no failure within " + absl::StrJoin(parts, " and ");
  }

  Session& session_;
  const Program& program_;
  SymexOptions options_;
  bits::MakeSatSolver make_solver_;
  std::map<LocationId, const Program::Loop*> named_;
  std::optional<symex::LoopNest> nest_;
  std::map<LocationId, LoopPlan> plans_;
};

}  // namespace

std::unique_ptr<Engine<Program>> make_symex_engine(Session& session, const Program& program,
                                                   SymexOptions options, bits::MakeSatSolver make_solver) {
  return std::make_unique<SymexEngine>(session, program, std::move(options), std::move(make_solver));
}

}  // namespace hone
