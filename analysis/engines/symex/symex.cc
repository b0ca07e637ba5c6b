// Bounded model checking of programs (Clarke, Kroening and Lerda, TACAS 2004), without bounds to guess. Exact
// attempts unwind ever further. Where some loops outlast one, an attempt with summaries of just those loops
// runs beside the next, and the two share the time.
#include "hone/analysis/engines/symex/symex.h"

#include <algorithm>
#include <ranges>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/analysis/engines/symex/attempt.h"

namespace hone {
namespace {

using symex::Attempt;
using Visit = symex::Execution::Visit;
using Action = Attempt::Action;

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
    if (options_.within) return check_within(*options_.within);
    for (;;) {
      const bool has_summaries = summaries_.attempt || !to_summarise_.empty();
      if (auto result = has_summaries && summaries_.used <= exact_.used + kHeadStart
                            ? work_on_summaries()
                            : work_exactly(has_summaries))
        return std::move(*result);
    }
  }

 private:
  using Outcome = std::optional<Result<Program>>;
  static constexpr Seconds kHeadStart{0.3};

  struct Track {
    std::optional<Attempt> attempt;
    Seconds used{0};
  };

  /// Returns whether the attempt has come to its end. One that is stopped before it has its formula starts
  /// over.
  bool take_turn(Track& track, Attempt::Plan plan, Seconds slice, Outcome& outcome) {
    const auto start = std::chrono::steady_clock::now();
    const bool has_ended = session_.budget.within(slice, [&] {
      if (!track.attempt)
        track.attempt.emplace(session_, nest_.value(), make_solver_(),
                              &track == &exact_ ? possible_ : possible_in_summaries_, plan);
      outcome = track.attempt->decide();
    });
    track.used += std::chrono::steady_clock::now() - start;
    return has_ended;
  }

  std::uint32_t most_rounds(LocationId head) const {
    const auto named = named_.find(head);
    if (named != named_.end() && named->second->most_rounds) return *named->second->most_rounds;
    return options_.most_rounds == 0
               ? UINT32_MAX
               : static_cast<std::uint32_t>(std::min<std::size_t>(options_.most_rounds, UINT32_MAX - 1));
  }

  /// Rounds that every run takes are allowed by what they add to the formula, which for concrete ones is
  /// nothing.
  bool is_allowed(const Visit& visit) const {
    constexpr std::uint64_t values_for_a_round = 3000;
    constexpr std::uint64_t concrete_rounds_for_a_round = 10'000;
    if (visit.rounds > most_rounds(visit.head)) return false;
    return visit.rounds <= allowance_ ||
           (visit.is_decided && visit.growth <= allowance_ * values_for_a_round &&
            visit.rounds <= allowance_ * concrete_rounds_for_a_round);
  }

  Outcome work_exactly(bool has_rival) {
    Outcome outcome;
    const auto plan = [&](const Visit& visit) { return is_allowed(visit) ? Action::GoOn : Action::Cut; };
    // Many loops end a little later, so a hard search for failures within the first few rounds can wait.
    constexpr std::uint64_t few_rounds = 12;
    const bool may_skip = allowance_ <= few_rounds && (!exact_.attempt || exact_.attempt->is_cut_short());
    const Seconds slice =
        has_rival || may_skip ? kHeadStart + std::max(summaries_.used, exact_.used) : Seconds(1e9);
    const bool has_ended = take_turn(exact_, plan, slice, outcome);
    if (outcome || !exact_.attempt) return outcome;
    const Attempt& attempt = *exact_.attempt;
    constexpr std::size_t small = 50'000;
    const bool is_at_limit = std::ranges::all_of(
        attempt.exhausted(), [&](const auto& loop) { return loop.second == most_rounds(loop.first); });
    if (!has_ended && (!may_skip || is_at_limit || attempt.size() > small / 4)) return std::nullopt;
    if (attempt.exhausted().empty())
      return Unknown{"calls that nest more than 2000 deep, in symbolic execution"};
    const std::string progress = describe(attempt.exhausted());
    if (options_.on_progress && has_ended) options_.on_progress(progress);

    std::set<LocationId> open;
    for (const auto& [head, rounds] : attempt.exhausted()) {
      if (most_rounds(head) == UINT32_MAX) open.insert(head);
    }
    if (is_at_limit) return Unknown{progress};
    if (open.size() == attempt.exhausted().size() && attempt.can_summarise_all() && open != summarised_) {
      summaries_.attempt.reset();
      to_summarise_ = std::move(open);
      std::ranges::copy_if(named_ | std::views::keys, std::inserter(seen_, seen_.end()),
                           [&](LocationId head) { return attempt.has_visited(head); });
    }
    allowance_ *= attempt.size() < small && allowance_ < small ? 4 : 2;
    exact_.attempt.reset();
    return std::nullopt;
  }

  Action plan_summaries(const Visit& visit) const {
    constexpr std::uint32_t most_decided_rounds = 16;
    bool goes_on = !to_summarise_.contains(visit.head) && is_allowed(visit);
    if (visit.is_in_summary) goes_on = goes_on && visit.is_decided;
    if (visit.is_in_summary || !seen_.contains(visit.head))
      goes_on = goes_on && visit.rounds <= std::max<std::uint64_t>(allowance_, most_decided_rounds);
    if (goes_on) return Action::GoOn;
    return most_rounds(visit.head) == UINT32_MAX || visit.is_in_summary ? Action::Summarise : Action::Cut;
  }

  Outcome work_on_summaries() {
    Outcome outcome;
    if (!to_summarise_.empty()) summarised_ = to_summarise_;
    const Seconds slice = kHeadStart + std::max(summaries_.used, exact_.used);
    if (!take_turn(summaries_, [&](const Visit& visit) { return plan_summaries(visit); }, slice, outcome))
      return outcome;
    // A loop that only the summaries lead to may end within a later allowance.
    if (summaries_.attempt.value().exhausted().size() > summarised_.size()) summarised_.clear();
    to_summarise_.clear();
    summaries_.attempt.reset();
    return outcome;
  }

  Result<Program> check_within(const Unwinding& claim) {
    Attempt attempt(session_, nest_.value(), make_solver_(), possible_, [&](const Visit& visit) {
      const auto found = claim.bounds.find(visit.head);
      const Unwinding::Bound bound = found == claim.bounds.end() ? Unwinding::Bound() : found->second;
      if (visit.rounds <= bound.rounds && (!visit.is_in_summary || visit.is_decided || !bound.is_summarised))
        return Action::GoOn;
      return bound.is_summarised ? Action::Summarise : Action::Cut;
    });
    return attempt.decide().value_or(Unknown{describe(attempt.exhausted())});
  }

  std::string describe(const std::map<LocationId, std::uint32_t>& exhausted) const {
    constexpr std::size_t most_named = 3;
    // The copies of a function share their names.
    std::map<std::string, std::uint32_t> fewest;
    for (const auto& [head, rounds] : exhausted) {
      const std::string name =
          named_.contains(head) ? named_.at(head)->name : "the loop at " + program_.locations[head].name;
      std::uint32_t& known = fewest.try_emplace(name, rounds).first->second;
      known = std::min(known, rounds);
    }
    std::vector<std::string> parts;
    std::uint32_t of_the_rest = UINT32_MAX;
    for (const auto& [name, count] : fewest) {
      if (parts.size() == most_named) of_the_rest = std::min(of_the_rest, count);
      if (parts.size() < most_named)
        parts.push_back(absl::StrCat(count, count == 1 ? " round of " : " rounds of ", name));
    }
    if (fewest.size() > most_named) parts.push_back(absl::StrCat(of_the_rest, " of each other loop"));
    return "no failure within " + absl::StrJoin(parts, " and ");
  }

  Session& session_;
  const Program& program_;
  SymexOptions options_;
  bits::MakeSatSolver make_solver_;
  std::map<LocationId, const Program::Loop*> named_;
  std::optional<symex::LoopNest> nest_;
  std::uint64_t allowance_ = 3;
  Attempt::PossibleRounds possible_;
  Attempt::PossibleRounds possible_in_summaries_;
  Track exact_;
  Track summaries_;
  std::set<LocationId> to_summarise_;
  std::set<LocationId> summarised_;  // In the last attempt that did.
  std::set<LocationId> seen_;        // The loops that an exact attempt has come to.
};

}  // namespace

std::unique_ptr<Engine<Program>> make_symex_engine(Session& session, const Program& program,
                                                   SymexOptions options, bits::MakeSatSolver make_solver) {
  return std::make_unique<SymexEngine>(session, program, std::move(options), std::move(make_solver));
}

}  // namespace hone
