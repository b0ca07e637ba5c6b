#include "hone/analysis/engines/detail/pdr_search.h"

#include "hone/analysis/engines/detail/sketch_checker.h"
#include "hone/core/simplifier.h"
#include "hone/solver/projection.h"

namespace hone::detail {

PdrSearch::PdrSearch(Backend& backend, Rules& rules, PdrOptions options, Describe describe, Lemmas lemmas)
    : backend_(backend),
      ctx_(backend.ctx()),
      rules_(rules),
      options_(options),
      describe_(std::move(describe)),
      lemmas_(std::move(lemmas)),
      frames_(backend, rules),
      generaliser_(backend, rules, frames_),
      families_(rules.query() + 1, LemmaFamilies(ctx_)),
      stack_{{rules.query(), {}, top_}} {}

std::variant<HornSystem::Invariant, Sketch> PdrSearch::run() {
  for (;;) {
    while (!stack_.empty() && !refutation_) step();
    if (refutation_) return sketch_of(*refutation_, [&](std::uint32_t id) { return frames_.fact(id); });
    if (const auto level = frames_.propagate(top_)) {
      HornSystem::Invariant model;
      for (PredicateId id = 0; id < rules_.query(); ++id)
        model.definitions.push_back(frames_.summary(id, *level));
      return model;
    }
    trade_lemmas();
    backend_.stats().counts["pdr.level"] = ++top_;
    stack_.push_back({rules_.query(), {}, top_});
  }
}

/// Only lemmas that hold at every level are sent. Their sender may have assumed more than this search does,
/// so each that comes is proved anew, as far as it goes.
void PdrSearch::trade_lemmas() {
  HornSystem::Invariant own;
  for (PredicateId id = 0; id < rules_.query(); ++id) {
    std::vector<Term> lemmas = conjuncts(ctx_, frames_.summary(id, kForever));
    std::erase_if(lemmas, [&](Term lemma) { return !traded_.insert(lemma).second; });
    own.definitions.push_back(ctx_.all(lemmas));
  }
  if (!std::ranges::all_of(own.definitions, &Term::is_true)) lemmas_.send(own);
  for (const Evidence& claim : lemmas_.receive()) {
    const std::vector<Term>& definitions = std::get<HornSystem::Invariant>(claim).definitions;
    for (PredicateId id = 0; id < rules_.query(); ++id) {
      for (const Term lemma : conjuncts(ctx_, definitions[id])) {
        if (!lemma.is_true() && traded_.insert(lemma).second)
          offered_.emplace_back(id, conjuncts(ctx_, ctx_.negate(lemma)));
      }
    }
  }
  // An older lemma may be what makes a newer one inductive.
  for (; !offered_.empty(); offered_.erase(offered_.begin())) {
    const auto& [predicate, cube] = offered_.front();
    if (frames_.can_derive(predicate, cube, 1, true)) continue;
    auto [core, level] = frames_.core(predicate, cube, 1);
    Generaliser::Blocked blocked = generaliser_.raise(predicate, {std::move(core), level}, top_);
    frames_.add_lemma(predicate, std::move(blocked.cube), blocked.level);
    ++backend_.stats().counts["pdr.lemmas_taken"];
  }
}

std::optional<Cube> PdrSearch::exclude(PredicateId predicate, Cube cube, Level level) {
  top_ = std::max(top_, level);
  stack_ = {{predicate, std::move(cube), level}};
  conjecture_base_.reset();
  excluded_.reset();
  while (!stack_.empty()) step();
  return excluded_;
}

void PdrSearch::forget_facts() {
  frames_.forget_facts();
  refutation_.reset();
  conjecture_base_.reset();
  stack_ = {{rules_.query(), {}, top_}};
}

void PdrSearch::pop() {
  stack_.pop_back();
  if (conjecture_base_ == stack_.size()) conjecture_base_.reset();
}

void PdrSearch::step() {
  if (conjecture_base_ && conjecture_steps_-- == 0) {
    while (conjecture_base_) pop();
    return;
  }
  const Obligation goal = stack_.back();
  const bool same_rule = goal.rule && rules_.deriving(goal.predicate).size() > 1 &&
                         frames_.has_facts(rules_.occurrence(rules_[*goal.rule].body[0]).predicate) &&
                         frames_.can_derive_from_facts(*goal.rule, 1, goal.cube, goal.level);
  if (!same_rule && !frames_.can_derive(goal.predicate, goal.cube, goal.level, false)) {
    block(goal);
    return;
  }
  Witness witness = frames_.witness(goal.predicate);
  const std::size_t known = use_facts(goal, witness);
  if (known == rules_[witness.rule].body.size()) {
    meet(witness);
    return;
  }
  Obligation next = child(goal, witness, known);
  stack_.back().rule = witness.rule;
  stack_.push_back(std::move(next));
  ++backend_.stats().counts["pdr.obligations"];
}

/// Changes the witness so that as many of its first premises as possible are facts. Returns how many.
std::size_t PdrSearch::use_facts(const Obligation& goal, Witness& witness) {
  std::size_t known = 0;
  for (; known < rules_[witness.rule].body.size(); ++known) {
    if (frames_.fact_for(witness, known)) continue;
    if (!frames_.can_derive_from_facts(witness.rule, known + 1, goal.cube, goal.level)) break;
    witness = frames_.witness(goal.predicate);
  }
  return known;
}

void PdrSearch::meet(const Witness& witness) {
  const Rules::Rule& rule = rules_[witness.rule];
  Sketch::Node fact{witness.rule, {}};
  std::vector<Term> formulas{rule.formula};
  for (std::size_t i = 0; i < rule.body.size(); ++i) {
    fact.premises.push_back(frames_.fact_for(witness, i).value_or(0));
    formulas.push_back(rules_.occurrence(rule.body[i]).from_parameters(frames_.fact(fact.premises[i]).state));
  }
  if (rule.head != rules_.query()) {
    Valuation values = witness.values;
    Evaluator before(ctx_, witness.values);
    for (const Update& update : rule.relation.updates()) values[update.variable] = before(update.value);
    Evaluator model(ctx_, values);
    fact.state = ctx_.all(describe_(rule.head, rules_.parameters(rule.head), formulas, model));
  }
  const std::uint32_t id = frames_.add_fact(rule.head, std::move(fact));
  if (rule.head == rules_.query()) refutation_ = id;
  pop();
}

PdrSearch::Obligation PdrSearch::child(const Obligation& goal, const Witness& witness, std::size_t premise) {
  const Rules::Rule& rule = rules_[witness.rule];
  std::vector<Term> formulas{rule.relation.guard(), rule.relation.after(ctx_)(ctx_.all(goal.cube))};
  for (std::size_t i = 0; i < rule.body.size(); ++i) {
    if (i == premise) continue;
    Rules::Occurrence& other = rules_.occurrence(rule.body[i]);
    formulas.push_back(
        other.from_parameters(i < premise ? frames_.fact(frames_.fact_for(witness, i).value_or(0)).state
                                          : frames_.summary(other.predicate, goal.level - 1)));
  }
  const Rules::Occurrence& wanted = rules_.occurrence(rule.body[premise]);
  Evaluator model(ctx_, witness.values);
  return {wanted.predicate, describe_(wanted.predicate, wanted.variables, formulas, model), goal.level - 1};
}

void PdrSearch::block(const Obligation& goal) {
  const PredicateId predicate = goal.predicate;
  auto [core, level] = frames_.core(predicate, goal.cube, goal.level);
  Generaliser::Blocked blocked = generaliser_.drop_literals(predicate, {std::move(core), level}, goal.level);
  blocked = generaliser_.raise(predicate, std::move(blocked), top_);
  std::optional<Generaliser::Blocked> wider;
  if (options_.interpolate && blocked.level != kForever) {
    if (auto cube = generaliser_.interpolate(predicate, blocked.cube, goal.level))
      wider = generaliser_.raise(
          predicate, generaliser_.drop_literals(predicate, {std::move(*cube), goal.level}, goal.level), top_);
  }
  if (stack_.size() == 1 && !conjecture_base_) excluded_ = wider.value_or(blocked).cube;
  pop();
  if (!wider || wider->level < blocked.level) frames_.add_lemma(predicate, blocked.cube, blocked.level);
  if (wider) frames_.add_lemma(predicate, wider->cube, wider->level);
  if (!options_.conjecture || conjecture_base_) return;
  if (auto cube = families_[predicate].conjecture(wider.value_or(blocked).cube)) {
    constexpr std::size_t steps_for_a_conjecture = 12;
    conjecture_base_ = stack_.size();
    conjecture_steps_ = steps_for_a_conjecture;
    stack_.push_back({predicate, std::move(*cube), std::min(top_, goal.level + 1)});
    ++backend_.stats().counts["pdr.conjectures"];
  }
}

PdrSearch::Describe by_projection(Backend& backend, const Rules& rules) {
  return [&backend, &rules](PredicateId predicate, std::span<const Term> variables,
                            std::span<const Term> formulas, Evaluator& model) {
    Context& ctx = backend.ctx();
    const Stopwatch stopwatch(backend.stats().seconds["pdr.projection"]);
    const Cube cube = project(ctx, formulas, TermSet(variables.begin(), variables.end()), model);
    TermMap<Term> parameters;
    for (std::size_t i = 0; i < variables.size(); ++i)
      parameters.emplace(variables[i], rules.parameters(predicate)[i]);
    return as_bounds(ctx, conjuncts(ctx, Simplifier(ctx, std::move(parameters))(ctx.all(cube))));
  };
}

}  // namespace hone::detail
