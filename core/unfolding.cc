#include "hone/core/unfolding.h"

#include <algorithm>

#include "hone/core/simplifier.h"

namespace hone {
namespace {

/// Like `Substitution`, but has the evaluator compute what is applied to constants.
class Folding {
 public:
  Folding(Context& ctx, TermMap<Term> replacements) : ctx_(&ctx), results_(std::move(replacements)) {}

  Term operator()(Term root) {
    post_order(
        *ctx_, root, [&](Term term) { return results_.contains(term); },
        [&](Term term) {
          const Term folded = fold(term);
          results_.emplace(term, folded);
        });
    return results_.at(root);
  }

 private:
  Term fold(Term term) {
    std::vector<Term> in;
    std::vector<Value> values;
    for (const Term argument : ctx_->arguments(term)) {
      in.push_back(results_.at(argument));
      if (ctx_->is_constant(in.back())) values.push_back(ctx_->value(in.back()));
    }
    if (in.empty()) return term;
    if (values.size() == in.size())
      return ctx_->constant(ctx_->sort(term), apply_operator(*ctx_, term, values));
    switch (ctx_->op(term)) {
      case Op::And: return ctx_->all(in);
      case Op::Or: return ctx_->any(in);
      case Op::Ite: return ctx_->ite(in[0], in[1], in[2]);
      case Op::Select: return read(term, in[0], in[1]);
      default: return ctx_->with_arguments(term, in);
    }
  }

  /// Looks past the stores to other constant indices.
  Term read(Term select, Term array, Term index) {
    while (ctx_->op(array) == Op::Store && ctx_->is_constant(index) &&
           ctx_->is_constant(ctx_->argument(array, 1))) {
      if (ctx_->argument(array, 1) == index) return ctx_->argument(array, 2);
      array = ctx_->argument(array, 0);
    }
    if (ctx_->is_constant(array) && ctx_->is_constant(index))
      return ctx_->constant(ctx_->sort(select), ctx_->value(array).select(ctx_->value(index)));
    return ctx_->with_arguments(select, std::array{array, index});
  }

  Context* ctx_;
  TermMap<Term> results_;
};

}  // namespace

Unfolding::Unfolding(Context& ctx, std::span<const Variable> variables, std::vector<Step> steps,
                     std::span<const LocationId> starts, Rewriting rewriting)
    : ctx_(&ctx), rewriting_(rewriting), copies_(ctx), steps_(std::move(steps)), layers_(1) {
  std::vector<Term> arbitrary;
  for (const Variable& variable : variables) {
    places_.emplace(variable.term, variables_.size());
    variables_.push_back(variable.term);
    arbitrary.push_back(copies_.copy(variable.term, 0));
  }
  for (EdgeId id = 0; id < steps_.size(); ++id) outgoing_[steps_[id].source].push_back(id);
  const std::vector<Term> chosen = one_of(starts.size());
  for (std::size_t i = 0; i < starts.size(); ++i) layers_[0].emplace(starts[i], Frame{chosen[i], arbitrary});
}

std::function<Term(Term)> Unfolding::rewriter(const Frame& frame, TermMap<Term> replacements) {
  for (std::size_t i = 0; i < variables_.size(); ++i) replacements.emplace(variables_[i], frame.values[i]);
  if (rewriting_ == Rewriting::Simplify) return Simplifier(*ctx_, std::move(replacements));
  return Folding(*ctx_, std::move(replacements));
}

/// Formulas of which exactly one holds.
std::vector<Term> Unfolding::one_of(std::size_t count) {
  std::vector<Term> cases;
  Term none_yet = kTrue;
  for (std::size_t i = 0; i < count; ++i) {
    const Term pick = i + 1 == count ? kTrue : ctx_->variable("pick", Sort::boolean());
    cases.push_back(ctx_->all({none_yet, pick}));
    none_yet = ctx_->all({none_yet, ctx_->negate(pick)});
  }
  return cases;
}

/// A guard often settles which of the merged branches of a step is taken, and then their values are constants
/// too.
std::optional<TermMap<Term>> Unfolding::with_forced_choices(const TermMap<Term>& locals, const Relation& step,
                                                            Term guard) {
  std::optional<TermMap<Term>> forced;
  if (step.locals().empty() || step.updates().empty()) return forced;
  const std::vector<Term> parts = conjuncts(*ctx_, guard);
  const TermSet holding(parts.begin(), parts.end());
  for (const Term local : step.locals()) {
    const Term copy = locals.at(local);
    if (!ctx_->sort(local).is_bool() || (!holding.contains(copy) && !holding.contains(ctx_->negate(copy))))
      continue;
    if (!forced) forced = locals;
    forced->at(local) = Term::truth(holding.contains(copy));
  }
  return forced;
}

void Unfolding::leave(const Frame& frame, std::span<const EdgeId> steps, Layer& next) {
  TermMap<Term> locals;
  for (const EdgeId id : steps) {
    for (const Term local : steps_[id].relation.locals()) locals.emplace(local, copies_.copy(local, depth()));
  }
  const auto here = rewriter(frame, locals);
  std::vector<Arrival> possible;
  for (const EdgeId id : steps) {
    if (const Term guard = here(steps_[id].relation.guard()); !guard.is_false())
      possible.push_back({id, guard});
  }
  const std::vector<Term> chosen = one_of(possible.size());
  for (std::size_t i = 0; i < possible.size(); ++i) {
    const Step& step = steps_[possible[i].step];
    const Term taken = ctx_->all({frame.reached, chosen[i], possible[i].taken});
    std::vector<Term> values = frame.values;
    const auto forced = with_forced_choices(locals, step.relation, possible[i].taken);
    const auto on_this_step = forced ? rewriter(frame, *forced) : nullptr;
    for (const Update& update : step.relation.updates())
      values[places_.at(update.variable)] = (forced ? on_this_step : here)(update.value);
    Frame& target = next.try_emplace(step.target, Frame{kFalse, values}).first->second;
    for (std::size_t v = 0; v < values.size(); ++v)
      target.values[v] = ctx_->ite(taken, values[v], target.values[v]);
    target.reached = ctx_->any({target.reached, taken});
    target.arrivals.push_back({possible[i].step, taken});
  }
}

/// Without names, a solver would walk the terms of all earlier layers again with each new one.
Term Unfolding::named(Term value, Term like, std::vector<Term>& definitions) {
  const auto is_leaf = [&](Term term) { return ctx_->arguments(term).empty(); };
  const bool readable_array = ctx_->sort(value).is_array() && ctx_->op(value) != Op::Ite;
  if (readable_array || std::ranges::all_of(ctx_->arguments(value), is_leaf)) return value;
  const Term name = ctx_->variable(ctx_->is_variable(like) ? ctx_->name(like) : "reached", ctx_->sort(value));
  definitions.push_back(ctx_->eq(name, value));
  return name;
}

Term Unfolding::extend() {
  Layer next;
  for (const auto& [location, frame] : layers_.back()) leave(frame, outgoing_[location], next);
  std::vector<Term> definitions;
  for (auto& [location, frame] : next) {
    frame.reached = named(frame.reached, kTrue, definitions);
    if (outgoing_[location].empty()) continue;
    for (std::size_t v = 0; v < variables_.size(); ++v)
      frame.values[v] = named(frame.values[v], variables_[v], definitions);
  }
  layers_.push_back(std::move(next));
  return ctx_->all(definitions);
}

Term Unfolding::violates(std::size_t index, std::span<const Term> formulas) {
  std::vector<Term> cases;
  for (const auto& [location, frame] : layers_[index]) {
    const Term formula = formulas[location];
    cases.push_back(ctx_->all(
        {frame.reached, ctx_->negate(ctx_->is_constant(formula) ? formula : rewriter(frame)(formula))}));
  }
  return ctx_->any(cases);
}

Term Unfolding::repeats(std::size_t first, std::size_t second) {
  std::vector<Term> cases;
  for (const auto& [location, frame] : layers_[first]) {
    const auto other = layers_[second].find(location);
    if (other == layers_[second].end()) continue;
    std::vector<Term> same{frame.reached, other->second.reached};
    for (std::size_t v = 0; v < variables_.size(); ++v) {
      if (frame.values[v] != other->second.values[v])
        same.push_back(ctx_->eq(frame.values[v], other->second.values[v]));
    }
    cases.push_back(ctx_->all(same));
  }
  return ctx_->any(cases);
}

const Unfolding::Frame* Unfolding::reached_in(std::size_t index, Evaluator& model) const {
  for (const auto& [location, frame] : layers_[index]) {
    if (model.holds(frame.reached)) return &frame;
  }
  return nullptr;
}

Run Unfolding::run_to(std::size_t index, Evaluator& model) {
  Run run;
  for (const Term variable : variables_) run.initial.push_back(model(copies_.copy(variable, 0)));
  for (std::size_t i = 1; i <= index; ++i) {
    const Frame* frame = reached_in(i, model);
    if (frame == nullptr) throw std::logic_error("the model takes no path to the layer");
    const auto taken = [&](const Arrival& arrival) { return model.holds(arrival.taken); };
    Run::Step& step =
        run.steps.emplace_back(Run::Step{std::ranges::find_if(frame->arrivals, taken)->step, {}});
    for (const Term local : steps_[step.edge].relation.locals())
      step.choices.push_back(model(copies_.copy(local, i - 1)));
  }
  return run;
}

}  // namespace hone
