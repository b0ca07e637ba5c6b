// The least fixed point in a lattice of hulls. A solver finds a step that leaves the guess for its head,
// which then takes in the new state, until there is none. From each new state a simulated run goes on, since
// evaluating a step is a hundred times cheaper than asking for one.

#include "hone/analysis/invariants/guessing.h"

#include <array>
#include <ctime>
#include <deque>
#include <random>

#include "hone/analysis/invariants/detail/cases.h"
#include "hone/core/applications.h"
#include "hone/core/graph.h"

namespace hone {
namespace {

using Clause = HornSystem::Clause;
using detail::Cases;

/// A linear clause, for simulation. What it chooses is always zero.
struct Simulated {
  PredicateId head;
  std::size_t head_size;
  detail::Tape tape;  ///< From the body's arguments and the other variables to the constraint and the head's.
};

/// Clauses for early predicates come first, so that later ones start from nearly final guesses.
std::vector<Clause> in_flow_order(const HornSystem& system) {
  const auto start = static_cast<PredicateId>(system.predicates.size());
  Graph flow(start + 1);
  std::vector<Clause> clauses;
  for (const Clause& clause : system.clauses) {
    if (!clause.head) continue;
    clauses.push_back(clause);
    if (clause.body.empty()) flow[start].push_back(clause.head->predicate);
    for (const auto& premise : clause.body) flow[premise.predicate].push_back(clause.head->predicate);
  }
  const std::vector<std::uint32_t> ranks = topological_ranks(flow, start);
  std::ranges::stable_sort(clauses, {}, [&](const Clause& clause) {
    return std::pair(ranks[clause.head ? clause.head->predicate : start], clause.body.size());
  });
  return clauses;
}

}  // namespace

class InvariantSearch::Implementation {
 public:
  Implementation(Backend& backend, const HornSystem& system, Guessing kind)
      : backend_(backend),
        ctx_(backend.ctx()),
        solver_(backend.make_solver()),
        system_{system.predicates, in_flow_order(system), {}},
        simulated_(system.predicates.size()) {
    std::vector<detail::Templates> templates = detail::templates_of(ctx_, system, kind);
    for (std::size_t id = 0; id < templates.size(); ++id)
      guesses_.emplace_back(ctx_, system.predicates[id].parameters, std::move(templates[id]), clock_);
    for (const Clause& clause : system_.clauses) prepare_simulation(clause);
  }

  const HornSystem::Invariant& run() {
    const Stopwatch stopwatch(backend_.stats().seconds["invariants"]);
    for (std::size_t id = 0; id < system_.clauses.size();) id = visit(id) ? 0 : id + 1;
    while (result_.definitions.size() < guesses_.size()) {
      Cases& guess = guesses_[result_.definitions.size()];
      std::vector<Term> cases = guess.conditions();
      for (Term& each : cases) each = irredundant(each, guess.facts(each));
      result_.definitions.push_back(ctx_.any(cases));
    }
    return result_;
  }

 private:
  void prepare_simulation(const Clause& clause) {
    if (clause.body.size() != 1 || !clause.head) return;
    std::vector<Term> inputs = clause.body[0].arguments;
    std::ranges::copy_if(clause.variables, std::back_inserter(inputs), [&](Term variable) {
      return std::ranges::count(clause.body[0].arguments, variable) == 0;
    });
    std::vector<Term> outputs{clause.constraint};
    outputs.insert(outputs.end(), clause.head->arguments.begin(), clause.head->arguments.end());
    simulated_[clause.body[0].predicate].push_back(
        {clause.head->predicate, outputs.size() - 1, {ctx_, inputs, outputs}});
  }

  /// Takes a clause from each case of its first premise that has changed since. Returns whether there was
  /// one.
  bool visit(std::size_t id) {
    const Clause& clause = system_.clauses[id];
    std::uint64_t others = 1;
    for (std::size_t i = 1; i < clause.body.size(); ++i)
      others = std::max(others, guesses_[clause.body[i].predicate].changed() + 1);
    Cases* first = clause.body.empty() ? nullptr : &guesses_[clause.body[0].predicate];
    bool worked = false;
    for (const Term condition : first == nullptr ? std::vector{kTrue} : first->conditions()) {
      const std::uint64_t version = std::max(others, first == nullptr ? 0 : first->changed(condition) + 1);
      if (visited_[{id, condition}] == version) continue;
      if (follow(clause, condition)) visited_[{id, condition}] = version;
      worked = true;
    }
    return worked;
  }

  /// Weakens the head until it covers all that the clause derives from one case. False if it has to be
  /// redone.
  bool follow(const Clause& clause, Term condition) {
    const HornSystem::Application head = clause.head.value_or(HornSystem::Application());
    Cases& target = guesses_[head.predicate];
    const auto at_head = [&](Term formula) { return applied(ctx_, system_, head, formula); };
    const Scope scope(*solver_);
    solver_->add(clause.constraint);
    for (const HornSystem::Application& premise : clause.body) {
      Cases& source = guesses_[premise.predicate];
      solver_->add(applied(ctx_, system_, premise,
                           &premise == clause.body.data() ? source.formula(condition) : source.formula()));
    }
    // Only the cases of the head that the clause can lead to are worth telling the solver about.
    std::vector<Term> covered = target.conditions();
    if (covered.size() > 1) covered.clear();
    for (;;) {
      std::vector<Term> formulas = covered;
      for (Term& each : formulas) each = target.formula(each);
      const Scope inner(*solver_);
      solver_->add(ctx_.negate(at_head(ctx_.any(formulas))));
      const auto answer = check(clause, target);
      if (!answer || answer == Answer::Unsat) return answer.has_value();
      if (answer == Answer::Unknown || !take_model(head)) {
        target.give_up();
        return true;
      }
      if (std::ranges::count(covered, last_case_) == 0) covered.push_back(last_case_);
    }
  }

  /// Nothing if the guesses had to be simplified first.
  std::optional<Answer> check(const Clause& clause, Cases& target) {
    constexpr Seconds patience(0.04);
    std::vector<Cases*> involved{&target};
    for (const auto& premise : clause.body) involved.push_back(&guesses_[premise.predicate]);
    const bool risky = std::ranges::any_of(involved, &Cases::has_unwieldy_equation);
    if (!risky) return check_or_give_up({});
    std::optional<Answer> answer;
    if (!backend_.budget().within(patience, [&] { answer = solver_->check(); }))
      std::ranges::for_each(involved, &Cases::drop_unwieldy_equations);
    return answer;
  }

  /// A solver can branch on congruences for ever, and no guess is worth that.
  Answer check_or_give_up(std::span<const Term> assumptions) {
    constexpr std::clock_t patience = 2 * CLOCKS_PER_SEC;
    Answer answer = Answer::Unknown;
    // A turn also runs out while this process is paused for another.
    for (Seconds turn(3);; turn *= 2) {
      const std::clock_t start = std::clock();
      if (backend_.budget().within(turn, [&] { answer = solver_->check(assumptions); }) ||
          std::clock() - start > patience)
        return answer;
    }
  }

  bool take_model(const HornSystem::Application& head) {
    try {
      std::vector<Value> state;
      for (const Term argument : head.arguments) state.push_back(solver_->value(argument));
      const bool is_new = guesses_[head.predicate].add(state);
      last_case_ = guesses_[head.predicate].last_condition();
      if (is_new) simulate(head.predicate, std::move(state));
      return true;
    } catch (const Unsupported&) {
      return false;
    }
  }

  void simulate(PredicateId at, std::vector<Value> state) {
    constexpr int most_idle_steps = 12;
    constexpr std::int64_t most_bits = 40;
    const auto is_huge = [](const Value& value) {
      return value.number().numerator().bit_length() > most_bits;
    };
    for (int idle = 0; idle < most_idle_steps && std::ranges::none_of(state, is_huge);) {
      const Simulated* step = enabled(simulated_[at], state);
      if (step == nullptr) return;
      at = step->head;
      state.resize(step->head_size);
      for (std::size_t i = 0; i < state.size(); ++i) state[i] = step->tape.output(i + 1);
      idle = guesses_[at].add(state) ? 0 : idle + 1;
    }
  }

  const Simulated* enabled(std::vector<Simulated>& steps, std::span<const Value> state) {
    const std::size_t offset = random_();
    for (std::size_t n = 0; n < steps.size(); ++n) {
      Simulated& step = steps[(offset + n) % steps.size()];
      for (std::size_t i = 0; i < state.size(); ++i) step.tape.input(i) = state[i];
      step.tape.run();
      if (step.tape.output(0).is_true()) return &step;
    }
    return nullptr;
  }

  /// Every later query carries the facts, so those that the others imply are worth dropping.
  Term irredundant(Term condition, const std::vector<Term>& facts) {
    const Scope scope(*solver_);
    std::vector<Term> kept{condition};
    solver_->add(condition);
    for (const Term fact : facts) {
      if (check_or_give_up(std::array{ctx_.negate(fact)}) == Answer::Unsat) continue;
      kept.push_back(fact);
      solver_->add(fact);
    }
    return ctx_.all(kept);
  }

  Backend& backend_;
  Context& ctx_;
  std::unique_ptr<Solver> solver_;
  HornSystem system_;
  std::uint64_t clock_ = 0;
  std::deque<Cases> guesses_;
  std::map<std::pair<std::size_t, Term>, std::uint64_t> visited_;
  Term last_case_;
  std::vector<std::vector<Simulated>> simulated_;  // By the predicate in the body.
  std::minstd_rand random_;                        // NOLINT(cert-msc32-c,cert-msc51-cpp): runs must repeat.
  HornSystem::Invariant result_;
};

InvariantSearch::InvariantSearch(Backend& backend, const HornSystem& system, Guessing kind)
    : self_(std::make_unique<Implementation>(backend, system, kind)) {}

InvariantSearch::~InvariantSearch() = default;

const HornSystem::Invariant& InvariantSearch::run() { return self_->run(); }

}  // namespace hone
