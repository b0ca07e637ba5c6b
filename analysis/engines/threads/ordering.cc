// Each thread is unrolled into events by itself. The SAT solver chooses which events happen, what each read
// reads from, and the order of the writes. Each of its solutions is checked against the memory model, and
// each cycle in it is learnt as a clause (He, Sun and Fan, PLDI 2021). A loop gets more rounds only when a
// consistent execution needs them.
#include "hone/analysis/engines/threads/ordering.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/analysis/engines/symex/formula_solver.h"
#include "hone/analysis/engines/threads/reasons.h"
#include "hone/analysis/engines/threads/solution.h"
#include "hone/core/threads/control.h"

namespace hone {
namespace {

using threads::Id;
using threads::Unrolling;
using Rounds = std::map<LocationId, std::uint32_t>;

/// The SAT problem for some numbers of rounds.
class BoundedProblem {
 public:
  BoundedProblem(Session& session, const ConcurrentProgram& program, const threads::Sharing& sharing,
                 const threads::EventProgram& events, const Rounds& rounds,
                 std::unique_ptr<bits::SatSolver> solver)
      : unrolling(session.ctx, program, sharing, events, rounds, session.budget),
        communication(program, events, unrolling, session.budget),
        session_(session),
        solver_(unrolling.dag(), session.budget, std::move(solver)),
        reasons_(events.model, communication.graph()) {
    session.stats.counts["ordering.events"] = communication.graph().events.size();
    for (const Id demand : communication.demands()) solver_.require(demand);
    solver_.watch(reasons_.conditions(),
                  [this](const std::function<bool(Id)>& holds, bool learns) { return check(holds, learns); });
  }

  bool is_possible(std::vector<Id> formulas) {
    return std::ranges::count(formulas, symex::kNo) == 0 && solver_.is_possible(formulas);
  }
  symex::Model& model() { return solver_.model(); }

  std::shared_ptr<const ConcurrentProgram::Bounded::Proof> proof() {
    solver_.refute(communication.goal());
    return std::make_shared<const ConcurrentProgram::Bounded::Proof>(
        ConcurrentProgram::Bounded::Proof{std::move(lemmas_), solver_.take_proof()});
  }

  Unrolling unrolling;
  threads::Communication communication;

 private:
  symex::FormulaSolver::Conflicts check(const std::function<bool(Id)>& holds, bool learns) {
    session_.budget.poll();
    const Stopwatch stopwatch(session_.stats.seconds["ordering.consistency"]);
    ++session_.stats.counts["ordering.candidates"];
    symex::FormulaSolver::Conflicts conflicts;
    for (threads::Lemma& lemma : reasons_.against(holds)) {
      conflicts.push_back(lemma.conditions);
      if (learns) lemmas_.push_back(std::move(lemma));
    }
    session_.stats.counts["ordering.lemmas"] += conflicts.size();
    return conflicts;
  }

  Session& session_;
  symex::FormulaSolver solver_;
  threads::Reasons reasons_;
  std::vector<threads::Lemma> lemmas_;
};

class OrderingEngine final : public Engine<ConcurrentProgram> {
 public:
  OrderingEngine(Session& session, const ConcurrentProgram& program, OrderingOptions options,
                 bits::MakeSatSolver make_solver)
      : session_(session),
        program_(program),
        options_(std::move(options)),
        make_solver_(std::move(make_solver)),
        sharing_(session.ctx, program),
        events_(session.ctx, program, sharing_),
        rounds_(options_.within.value_or(Rounds())) {}

  Result<ConcurrentProgram> check() override {
    for (;; problem_.reset()) {
      if (!problem_) problem_.emplace(session_, program_, sharing_, events_, rounds_, make_solver_());
      BoundedProblem& problem = problem_.value();
      std::vector<Id> failure{problem.unrolling.fails()};
      for (const Unrolling::Cut& cut : problem.unrolling.cuts()) {
        if (cut.is_in_section) failure.push_back(not_cut(problem, cut));
      }
      if (problem.is_possible(failure))
        return Unsafe<Run>{threads::run_of(session_.ctx, program_, events_, problem.unrolling,
                                           problem.communication, problem.model())};
      if (!problem.is_possible({problem.communication.goal()}))
        return Safe<ConcurrentProgram::Invariant>{{ConcurrentProgram::Bounded{rounds_, problem.proof()}}};
      if (const std::optional<std::string> reason = deepen(problem)) return Unknown{*reason};
    }
  }

 private:
  static Id not_cut(BoundedProblem& problem, const Unrolling::Cut& cut) {
    return problem.unrolling.dag().negate(cut.happens);
  }

  std::uint32_t most_rounds(LocationId head) const {
    const auto named = std::ranges::find(program_.code.loops, head, &Program::Loop::head);
    if (named != program_.code.loops.end() && named->most_rounds) return named->most_rounds.value();
    return options_.most_rounds == 0
               ? UINT32_MAX
               : static_cast<std::uint32_t>(std::min<std::size_t>(options_.most_rounds, UINT32_MAX));
  }

  std::string progress_at(LocationId head) {
    const auto named = std::ranges::find(program_.code.loops, head, &Program::Loop::head);
    return absl::StrCat(
        "no failure within ", rounds_[head], rounds_[head] == 1 ? " round of " : " rounds of ",
        named != program_.code.loops.end() ? named->name
                                           : "the loop at " + program_.code.locations[head].name);
  }

  /// Gives more rounds to each loop that some execution would go on in. Returns why it cannot, if so.
  std::optional<std::string> deepen(BoundedProblem& problem) {
    std::set<LocationId> heads;
    std::string reason = threads::kTooManyThreads;
    for (const Unrolling::Cut& cut : problem.unrolling.cuts()) {
      if (!cut.head || heads.contains(*cut.head) ||
          !(problem.model().holds(cut.happens) || problem.is_possible({cut.happens})))
        continue;
      reason = progress_at(*cut.head);
      if (!options_.within && rounds_[*cut.head] < most_rounds(*cut.head)) heads.insert(*cut.head);
    }
    if (heads.empty()) return reason;
    if (options_.on_progress) options_.on_progress(reason);
    for (const LocationId head : heads)
      rounds_[head] = std::min(most_rounds(head), rounds_[head] + 1 + (rounds_[head] / 2));
    return std::nullopt;
  }

  Session& session_;
  const ConcurrentProgram& program_;
  OrderingOptions options_;
  bits::MakeSatSolver make_solver_;
  threads::Sharing sharing_;
  threads::EventProgram events_;
  Rounds rounds_;
  std::optional<BoundedProblem> problem_;
};

}  // namespace

std::unique_ptr<Engine<ConcurrentProgram>> make_ordering_engine(Session& session,
                                                                const ConcurrentProgram& program,
                                                                OrderingOptions options,
                                                                bits::MakeSatSolver make_solver) {
  return std::make_unique<OrderingEngine>(session, program, std::move(options), std::move(make_solver));
}

}  // namespace hone
