#include "hone/analysis/engines/detail/trimming.h"

#include <map>

#include "hone/core/applications.h"

namespace hone::detail {
namespace {

class Trimming {
 public:
  Trimming(Backend& backend, const HornSystem& system, const HornSystem::Invariant& solution)
      : backend_(backend),
        ctx_(backend.ctx()),
        system_(system),
        switches_(system.predicates.size()),
        solvers_(system.clauses.size()) {
    for (PredicateId id = 0; id < switches_.size(); ++id) {
      for (const Term lemma : conjuncts(ctx_, solution.definitions[id]))
        lemmas_.emplace(switches_[id].emplace_back(ctx_.variable("lemma", Sort::boolean())),
                        Lemma{id, lemma});
    }
  }

  std::size_t size() const { return lemmas_.size(); }

  /// Nothing if the solver cannot tell.
  std::optional<HornSystem::Invariant> run() {
    std::multimap<std::optional<PredicateId>, std::size_t> deriving;
    for (std::size_t id = 0; id < system_.clauses.size(); ++id) {
      const auto& head = system_.clauses[id].head;
      deriving.emplace(head ? std::optional(head->predicate) : std::nullopt, id);
    }
    HornSystem::Invariant result{std::vector(switches_.size(), kTrue)};
    for (std::size_t next = 0; next < goals_.size();) {
      const Lemma goal = goals_[next++];
      for (auto [clause, end] = deriving.equal_range(goal.predicate); clause != end; ++clause) {
        if (!note_premises(clause->second, goal.formula)) return std::nullopt;
      }
      if (goal.predicate)
        result.definitions[*goal.predicate] = ctx_.all({result.definitions[*goal.predicate], goal.formula});
    }
    for (Term& definition : result.definitions) definition = ctx_.all(conjuncts(ctx_, definition));
    return result;
  }

 private:
  struct Lemma {
    std::optional<PredicateId> predicate;
    Term formula;
    bool is_needed = false;
  };

  Solver& solver_for(std::size_t id) {
    if (solvers_[id]) return *solvers_[id];
    Solver& solver = *(solvers_[id] = backend_.make_solver());
    solver.add(system_.clauses[id].constraint);
    for (const HornSystem::Application& premise : system_.clauses[id].body) {
      std::vector<Term> guarded;
      for (const Term on : switches_[premise.predicate])
        guarded.push_back(ctx_.implies(on, lemmas_.at(on).formula));
      solver.add(applied(ctx_, system_, premise, ctx_.all(guarded)));
    }
    return solver;
  }

  bool note_premises(std::size_t id, Term goal) {
    const HornSystem::Clause& clause = system_.clauses[id];
    std::vector<Term> assumed{clause.head ? ctx_.negate(applied(ctx_, system_, *clause.head, goal)) : kTrue};
    for (const HornSystem::Application& premise : clause.body)
      std::ranges::copy(switches_[premise.predicate], std::back_inserter(assumed));
    // What is assumed first is likelier to be in the core.
    std::stable_partition(assumed.begin() + 1, assumed.end(),
                          [&](Term on) { return lemmas_.at(on).is_needed; });
    Solver& solver = solver_for(id);
    if (solver.check(assumed) != Answer::Unsat) return false;
    for (const Term on : solver.core()) {
      if (const auto lemma = lemmas_.find(on);
          lemma != lemmas_.end() && !std::exchange(lemma->second.is_needed, true))
        goals_.push_back(lemma->second);
    }
    return true;
  }

  Backend& backend_;
  Context& ctx_;
  const HornSystem& system_;
  std::vector<std::vector<Term>> switches_;
  TermMap<Lemma> lemmas_;  // By their switches.
  std::vector<Lemma> goals_{{std::nullopt, kFalse}};
  std::vector<std::unique_ptr<Solver>> solvers_;
};

}  // namespace

HornSystem::Invariant trimmed(Backend& backend, const HornSystem& system,
                              const HornSystem::Invariant& solution) {
  constexpr std::size_t few_lemmas = 20;
  const Stopwatch stopwatch(backend.stats().seconds["pdr.trimming"]);
  Trimming trimming(backend, system, solution);
  return trimming.size() <= few_lemmas ? solution : trimming.run().value_or(solution);
}

}  // namespace hone::detail
