#include "hone/analysis/domains/explicit.h"

#include <algorithm>

#include "hone/analysis/detail/successor_values.h"
#include "hone/core/specialise.h"

namespace hone {
namespace {

/// The action with one update for each tracked variable, in order, and no others.
Relation restricted(Context& ctx, const Relation& action, const SortedTerms& tracked) {
  std::vector<Update> updates;
  updates.reserve(tracked.size());
  for (const Term variable : tracked) updates.push_back({variable, variable});
  for (const Update& update : action.updates()) {
    const auto place = std::ranges::lower_bound(updates, update.variable, {}, &Update::variable);
    if (place != updates.end() && place->variable == update.variable) place->value = update.value;
  }
  return Relation(ctx.all({action.guard(), action.given()}), std::move(updates),
                  {action.locals().begin(), action.locals().end()});
}

/// Removes the entries whose value is a variable that nothing else mentions: they can take any value.
void drop_unconstrained(const Context& ctx, Term guard, std::vector<Update>& open) {
  std::vector<Term> compound{guard};
  TermMap<int> mentions;
  for (const Update& entry : open) {
    if (ctx.is_variable(entry.value)) {
      ++mentions[entry.value];
    } else {
      compound.push_back(entry.value);
    }
  }
  if (mentions.empty()) return;
  for (const Term variable : variables_of(ctx, compound)) ++mentions[variable];
  std::erase_if(
      open, [&](const Update& entry) { return ctx.is_variable(entry.value) && mentions[entry.value] == 1; });
}

}  // namespace

ExplicitDomain::ExplicitDomain(Backend& backend, Options options)
    : backend_(&backend),
      options_(std::move(options)),
      values_(std::make_shared<detail::SuccessorValues>(backend, options_.max_successors)),
      solver_free_(&backend.stats().counts["explicit.solver_free_steps"]) {}

void ExplicitDomain::post(const State& state, const Relation& action, const Prec& precision,
                          Sink<State> out) {
  Context& ctx = backend_->ctx();
  const Relation step =
      specialise(ctx, restricted(ctx, action, precision), {state.begin(), state.end()}).relation;
  State settled;
  std::vector<Update> open;
  auto update = step.updates().begin();
  for (const Term variable : precision) {
    const bool changes = update != step.updates().end() && update->variable == variable;
    const Term value = changes ? (update++)->value : variable;
    if (ctx.is_constant(value)) {
      settled.emplace_back(variable, value);
    } else {
      open.push_back({variable, value});
    }
  }
  drop_unconstrained(ctx, step.guard(), open);
  if (step.guard().is_false() || (step.guard().is_true() && open.empty())) {
    ++*solver_free_;
    if (step.guard().is_true()) out(std::move(settled));
    return;
  }
  std::vector<Term> terms;
  terms.reserve(open.size());
  for (const Update& entry : open) terms.push_back(entry.value);
  for (const auto& row : (*values_)(step.guard(), terms)) {
    State successor = settled;
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (const auto value = row[i]) successor.emplace_back(open[i].variable, *value);
    }
    std::ranges::sort(successor);
    out(std::move(successor));
  }
}

bool ExplicitDomain::leq(const State& state, const State& other) {
  return std::ranges::includes(state, other);
}

Term ExplicitDomain::formula(const State& state) const {
  Context& ctx = backend_->ctx();
  std::vector<Term> equations;
  equations.reserve(state.size());
  for (const auto& [variable, value] : state) equations.push_back(detail::has_value(ctx, variable, value));
  return ctx.all(equations);
}

ExplicitDomain::Prec ExplicitDomain::refine(Prec precision, const Hint& hint) const {
  for (const Term variable : hint.variables) {
    if (!options_.may_track || options_.may_track(variable)) precision.insert(variable);
  }
  return precision;
}

std::size_t ExplicitDomain::shape(const State& state) {
  std::vector<Term> known;
  known.reserve(state.size());
  for (const auto& [variable, value] : state) known.push_back(variable);
  const auto [place, added] = shape_ids_.try_emplace(known, shapes_.size());
  if (added) shapes_.push_back(std::move(known));
  return place->second;
}

std::size_t ExplicitDomain::key(const State& state, std::size_t shape) const {
  std::size_t hash = 0;
  auto entry = state.begin();
  for (const Term variable : shapes_[shape]) {
    while (entry != state.end() && entry->first < variable) ++entry;
    if (entry == state.end()) break;
    hash = absl::HashOf(hash, entry->second);
  }
  return hash;
}

}  // namespace hone
