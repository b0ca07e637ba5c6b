#include "hone/analysis/engines/detail/frames.h"

#include <algorithm>

#include "hone/analysis/engines/detail/decide.h"
#include "hone/analysis/engines/detail/lemma_families.h"

namespace hone::detail {

Frames::Frames(Backend& backend, Rules& rules)
    : backend_(backend), ctx_(backend.ctx()), rules_(rules), knowledge_(rules.query() + 1) {
  for (std::uint32_t rule = 0; rule < rules.size(); ++rule)
    tags_.push_back(ctx_.variable("rule", Sort::boolean()));
  for (PredicateId head = 0; head <= rules.query(); ++head) {
    Knowledge& own = knowledge_[head];
    own.solver = backend.make_solver();
    std::map<std::uint32_t, std::vector<Term>> users;
    std::vector<Term> tags;
    for (const std::uint32_t rule : rules.deriving(head)) {
      tags.push_back(tags_[rule]);
      own.solver->add(ctx_.implies(tags_[rule], rules[rule].formula));
      for (const std::uint32_t place : rules[rule].body) users[place].push_back(tags_[rule]);
    }
    own.solver->add(ctx_.any(tags));
    for (const auto& [place, tags_of_users] : users) {
      own.own_uses.push_back(uses_.size());
      knowledge_[rules.occurrence(place).predicate].uses.push_back(uses_.size());
      const Use& use = uses_.emplace_back(Use{head, place, ctx_.variable("needed", Sort::boolean()), kFalse});
      own.solver->add(ctx_.eq(use.needed, ctx_.any(tags_of_users)));
      own.solver->add(ctx_.implies(level_literal(0), ctx_.negate(use.needed)));
    }
  }
}

Term Frames::level_literal(Level level) {
  while (levels_.size() <= level) levels_.push_back(ctx_.variable("level", Sort::boolean()));
  return levels_[level];
}

Solver& Frames::solver(PredicateId predicate) {
  Knowledge& own = knowledge_[predicate];
  for (; own.chained < levels_.size(); ++own.chained)
    own.solver->add(ctx_.implies(levels_[own.chained - 1], levels_[own.chained]));
  return *own.solver;
}

std::vector<Term> Frames::assumptions(PredicateId predicate, const Cube& cube, Level level, bool inductive) {
  std::vector<Term> assumed{level_literal(level - 1)};
  // Levels that are off need no deciding.
  if (level > 1) assumed.push_back(ctx_.negate(level_literal(level - 2)));
  for (const std::size_t id : knowledge_[predicate].own_uses) {
    Rules::Occurrence& premise = rules_.occurrence(uses_[id].place);
    if (inductive && premise.predicate == predicate)
      assumed.push_back(ctx_.implies(uses_[id].needed, ctx_.negate(premise.from_parameters(ctx_.all(cube)))));
  }
  return assumed;
}

bool Frames::can_derive(PredicateId predicate, const Cube& cube, Level level, bool inductive) {
  std::vector<Term> assumed = assumptions(predicate, cube, level, inductive);
  assumed.insert(assumed.end(), cube.begin(), cube.end());
  return is_satisfiable(solver(predicate), assumed);
}

bool Frames::can_derive_from_facts(std::uint32_t rule, std::size_t count, const Cube& cube, Level level) {
  const PredicateId head = rules_[rule].head;
  std::vector<Term> assumed = assumptions(head, cube, level, false);
  for (const std::uint32_t other : rules_.deriving(head))
    assumed.push_back(other == rule ? tags_[other] : ctx_.negate(tags_[other]));
  for (const std::size_t id : knowledge_[head].own_uses) {
    if (std::ranges::count(std::span(rules_[rule].body).first(count), uses_[id].place) == 0) continue;
    if (uses_[id].in_fact.is_false()) return false;
    assumed.push_back(uses_[id].in_fact);
  }
  assumed.insert(assumed.end(), cube.begin(), cube.end());
  return is_satisfiable(solver(head), assumed);
}

Witness Frames::witness(PredicateId predicate) {
  Solver& own = *knowledge_[predicate].solver;
  std::optional<std::uint32_t> shortest;
  for (const std::uint32_t rule : rules_.deriving(predicate)) {
    if ((!shortest || rules_[rule].body.size() < rules_[*shortest].body.size()) &&
        own.value(tags_[rule]).is_true())
      shortest = rule;
  }
  Witness found{shortest.value_or(0), {}};
  for (const Term variable : rules_.system().clauses[found.rule].variables)
    found.values.emplace(variable, own.value(variable));
  return found;
}

std::pair<Cube, Level> Frames::core(PredicateId predicate, const Cube& cube, Level level) {
  Cube needed = knowledge_[predicate].solver->core();
  const bool on_level = std::ranges::count(needed, level_literal(level - 1)) > 0;
  std::erase_if(needed, [&](Term literal) { return std::ranges::count(cube, literal) == 0; });
  return {std::move(needed), on_level ? level : kForever};
}

void Frames::assert_lemma(PredicateId predicate, Lemma& lemma, Level level) {
  lemma.level = level;
  lemma.stamp = ++clock_;
  lemma.obstacle.reset();
  const Term off = level == kForever ? kFalse : ctx_.negate(level_literal(level));
  for (const std::size_t id : knowledge_[predicate].uses) {
    const Use& use = uses_[id];
    std::vector<Term> clause{off, ctx_.negate(use.needed)};
    for (const Term literal : lemma.cube)
      clause.push_back(ctx_.negate(rules_.occurrence(use.place).from_parameters(literal)));
    knowledge_[use.head].solver->add(ctx_.any(clause));
  }
}

void Frames::add_lemma(PredicateId predicate, Cube cube, Level level) {
  std::vector<Lemma>& lemmas = knowledge_[predicate].lemmas;
  std::erase_if(lemmas,
                [&](const Lemma& old) { return old.level <= level && is_within(ctx_, old.cube, cube); });
  const Term formula = ctx_.negate(ctx_.all(cube));
  assert_lemma(predicate, lemmas.emplace_back(Lemma{std::move(cube), formula, level, 0}), level);
  ++backend_.stats().counts["pdr.lemmas"];
}

Term Frames::summary(PredicateId predicate, Level level) const {
  std::vector<Term> formulas;
  for (const Lemma& lemma : knowledge_[predicate].lemmas) {
    if (lemma.level >= level) formulas.push_back(lemma.formula);
  }
  return ctx_.all(formulas);
}

bool Frames::obstacle_stands(Lemma& lemma) {
  if (!lemma.obstacle) return false;
  Evaluator values(ctx_, lemma.obstacle->values);
  for (const std::uint32_t place : rules_[lemma.obstacle->rule].body) {
    Rules::Occurrence& premise = rules_.occurrence(place);
    for (const Lemma& other : knowledge_[premise.predicate].lemmas) {
      if (other.stamp > lemma.obstacle_stamp && other.level >= lemma.level &&
          !values.holds(premise.from_parameters(other.formula)))
        return false;
    }
  }
  lemma.obstacle_stamp = clock_;
  return true;
}

void Frames::push_lemmas(PredicateId predicate, Level level) {
  std::vector<Lemma>& lemmas = knowledge_[predicate].lemmas;
  for (Lemma& lemma : lemmas) {
    if (lemma.level != level || obstacle_stands(lemma)) continue;
    const auto subsumes = [&](const Lemma& other) {
      return other.level > level && is_within(ctx_, lemma.cube, other.cube);
    };
    if (std::ranges::any_of(lemmas, subsumes)) {
      lemma.level = 0;
    } else if (can_derive(predicate, lemma.cube, level + 1, false)) {
      lemma.obstacle = witness(predicate);
      lemma.obstacle_stamp = clock_;
    } else {
      assert_lemma(predicate, lemma, core(predicate, lemma.cube, level + 1).second);
    }
  }
  std::erase_if(lemmas, [](const Lemma& lemma) { return lemma.level == 0; });
}

std::optional<Level> Frames::propagate(Level top) {
  for (Level level = 1; level <= top; ++level) {
    bool left_behind = false;
    for (PredicateId predicate = 0; predicate < knowledge_.size(); ++predicate) {
      push_lemmas(predicate, level);
      left_behind = left_behind || std::ranges::count(knowledge_[predicate].lemmas, level, &Lemma::level) > 0;
    }
    if (!left_behind) return level;
  }
  return std::nullopt;
}

std::uint32_t Frames::add_fact(PredicateId predicate, Sketch::Node fact) {
  for (const std::size_t id : knowledge_[predicate].uses) {
    Use& use = uses_[id];
    const Term cases = ctx_.any({use.in_fact, rules_.occurrence(use.place).from_parameters(fact.state)});
    use.in_fact = ctx_.variable("fact", Sort::boolean());
    knowledge_[use.head].solver->add(ctx_.implies(use.in_fact, cases));
  }
  knowledge_[predicate].facts.push_back(facts_.size());
  facts_.push_back(std::move(fact));
  ++backend_.stats().counts["pdr.facts"];
  return knowledge_[predicate].facts.back();
}

std::optional<std::uint32_t> Frames::fact_for(const Witness& witness, std::size_t premise) {
  Rules::Occurrence& occurrence = rules_.occurrence(rules_[witness.rule].body[premise]);
  Evaluator values(ctx_, witness.values);
  for (const std::uint32_t id : knowledge_[occurrence.predicate].facts) {
    if (values.holds(occurrence.from_parameters(facts_[id].state))) return id;
  }
  return std::nullopt;
}

void Frames::forget_facts() {
  facts_.clear();
  for (Knowledge& own : knowledge_) own.facts.clear();
  for (Use& use : uses_) use.in_fact = kFalse;
}

}  // namespace hone::detail
