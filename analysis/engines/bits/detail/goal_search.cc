#include "hone/analysis/engines/bits/goal_search.h"

#include <deque>

#include "hone/analysis/engines/bits/detail/random_runs.h"
#include "hone/analysis/engines/bits/detail/unrolling.h"
#include "hone/core/bits/blast.h"

namespace hone::bits {
namespace {

/// Each goal becomes the next value of a further variable. Those come first, and so do their latches.
Transformed<TransitionSystem, Netlist> blast_with_goals(Session& session, TransitionSystem system,
                                                        std::span<const Term> goals, std::size_t array_bits) {
  const Relation* step =
      system.transitions.size() == 1 ? system.transitions[0].statement.as_relation() : nullptr;
  if (step == nullptr) throw Unsupported("several goals, in a system that is no circuit");
  std::vector<Update> updates(step->updates().begin(), step->updates().end());
  std::vector<Variable> watchers;
  for (const Term goal : goals) {
    watchers.push_back({session.ctx.variable(absl::StrCat("@goal", watchers.size()), Sort::boolean())});
    updates.push_back({watchers.back().term, goal});
  }
  system.transitions[0].statement =
      Relation(step->guard(), std::move(updates), {step->locals().begin(), step->locals().end()});
  system.variables.insert(system.variables.begin(), watchers.begin(), watchers.end());
  auto blasted = blast(session.ctx, system, array_bits, session.budget);
  if (!blasted.form.memories.empty()) throw Unsupported("several goals, in a circuit with a large array");
  return blasted;
}

}  // namespace

class GoalSearch::Implementation {
 public:
  Implementation(Session& session, const TransitionSystem& system, std::span<const Term> goals,
                 std::size_t array_bits, std::uint64_t seed, MakeSatSolver make_solver)
      : session_(session),
        blasted_(blast_with_goals(session, system, goals, array_bits)),
        goals_(goals.size()),
        seed_(seed),
        make_solver_(std::move(make_solver)) {
    for (std::size_t goal = 0; goal < goals.size(); ++goal) open_.insert(goal);
  }

  void close(std::size_t goal) {
    open_.erase(goal);
    std::erase_if(found_, [&](const Found& found) { return found.goal == goal; });
  }

  std::optional<Found> next() {
    constexpr std::uint64_t patience_in_rounds = 4;
    while (found_.empty() && !open_.empty()) {
      session_.budget.poll();
      if (round_ < last_find_ + patience_in_rounds) {
        simulate();
      } else {
        unroll();
      }
    }
    if (found_.empty()) return std::nullopt;
    Found first = std::move(found_.front());
    found_.pop_front();
    return first;
  }

 private:
  const Netlist& netlist() const { return blasted_.form; }

  void keep(std::size_t goal, const Netlist::Counterexample& bits, bool is_random) {
    Run run = blasted_.lift.counterexample(bits);
    run.initial.erase(run.initial.begin(), run.initial.begin() + static_cast<std::ptrdiff_t>(goals_));
    found_.push_back({goal, std::move(run), is_random});
    open_.erase(goal);
  }

  void simulate() {
    using Lanes = Simulator::Lanes;
    const std::size_t steps = std::size_t{32} << std::min<std::uint64_t>(round_ / 2, 6);
    RandomRuns runs(netlist(), seed_ + round_);
    const Simulator& now = runs.simulator();
    std::vector<Lanes> start;
    for (const Latch& latch : netlist().latches) start.push_back(now[latch.lit]);
    std::vector<std::vector<Lanes>> inputs;
    while (inputs.size() < steps && runs.alive() != 0 && !open_.empty()) {
      session_.budget.poll();
      runs.evaluate();
      std::ranges::transform(netlist().inputs, std::back_inserter(inputs.emplace_back()),
                             [&](Lit input) { return now[input]; });
      for (const std::size_t goal : std::vector(open_.begin(), open_.end())) {
        const Lanes hits = runs.alive() & now[netlist().latches[goal].next];
        if (hits == 0) continue;
        const auto in_lane = [lane = std::countr_zero(hits)](const std::vector<Lanes>& words) {
          Bits bits;
          for (const Lanes word : words) bits.push_back((word >> lane) % 2 == 1);
          return bits;
        };
        Netlist::Counterexample run{in_lane(start)};
        std::ranges::transform(inputs, std::back_inserter(run.inputs), in_lane);
        keep(goal, run, true);
        last_find_ = round_ + 1;
      }
      runs.simulator().advance();
    }
    ++round_;
  }

  void unroll() {
    if (!unrolling_) {
      cnf_.emplace(netlist(), netlist().aig, true, session_.budget);
      unrolling_.emplace(session_, netlist(), *cnf_, true, make_solver_());
    }
    const std::vector<std::size_t> asked(open_.begin(), open_.end());
    Lits goals;
    for (const std::size_t goal : asked) goals.push_back(cnf_->latches[goal].next);
    if (const auto reached = unrolling_->any_at(depth_, goals)) {
      keep(asked[reached->first], reached->second, false);
    } else {
      ++depth_;
    }
  }

  Session& session_;
  Transformed<TransitionSystem, Netlist> blasted_;
  std::size_t goals_;
  std::uint64_t seed_;
  MakeSatSolver make_solver_;
  std::set<std::size_t> open_;
  std::deque<Found> found_;
  std::uint64_t round_ = 0;
  std::uint64_t last_find_ = 0;
  std::optional<Cnf> cnf_;
  std::optional<Unrolling> unrolling_;
  std::size_t depth_ = 0;
};

GoalSearch::GoalSearch(Session& session, const TransitionSystem& system, std::span<const Term> goals,
                       std::size_t array_bits, std::uint64_t seed, MakeSatSolver make_solver)
    : self_(std::make_unique<Implementation>(session, system, goals, array_bits, seed,
                                             std::move(make_solver))) {}

GoalSearch::~GoalSearch() = default;

void GoalSearch::close(std::size_t goal) { self_->close(goal); }

std::optional<GoalSearch::Found> GoalSearch::next() { return self_->next(); }

}  // namespace hone::bits
