#include "hone/core/passes/horn_passes.h"

#include <algorithm>

#include "hone/core/applications.h"
#include "hone/core/graph.h"
#include "hone/core/passes/detail/clause_rewriting.h"

namespace hone {
namespace {

using detail::Application;
using detail::Clause;
using detail::ClauseRewriting;
using detail::Derivation;
using Model = HornSystem::Invariant;

Model same_model(const Model& found, const Interpolate& /*interpolate*/) { return found; }

HornPass constants_to_arguments(const HornSystem& system) {
  std::vector<Term> constants;
  for (const Variable& constant : system.constants) constants.push_back(constant.term);
  const auto extend = [&](std::vector<Term>& terms) {
    terms.insert(terms.end(), constants.begin(), constants.end());
  };
  HornSystem result{system.predicates, system.clauses, {}};
  for (HornSystem::Predicate& predicate : result.predicates) extend(predicate.parameters);
  for (Clause& clause : result.clauses) {
    extend(clause.variables);
    for (Application& application : clause.body) extend(application.arguments);
    if (clause.head) extend(clause.head->arguments);
  }
  return {std::move(result),
          {[count = constants.size()](Derivation derivation) {
             for (Derivation::Step& step : derivation.steps) {
               const auto own = step.values.end() - static_cast<std::ptrdiff_t>(count);
               derivation.constants.assign(own, step.values.end());
               step.values.erase(own, step.values.end());
             }
             return derivation;
           },
           same_model}};
}

/// What the passes make smaller.
std::pair<std::size_t, std::size_t> extent(const HornSystem& system) {
  std::vector<bool> defined(system.predicates.size());
  std::size_t arguments = 0;
  for (const Clause& clause : system.clauses) {
    if (clause.head) defined[clause.head->predicate] = true;
  }
  for (const HornSystem::Predicate& predicate : system.predicates) arguments += predicate.parameters.size();
  return {std::ranges::count(defined, true), arguments};
}

}  // namespace

HornPass normalise(Context& ctx, const HornSystem& system, const Budget& budget) {
  return constants_to_arguments(system).then([&](const HornSystem& closed) {
    ClauseRewriting rewriting(ctx, closed, budget);
    for (std::uint32_t id = 0; id < closed.clauses.size(); ++id)
      rewriting.add(closed.clauses[id], {rewriting.same_as(id)});
    return rewriting.finish(same_model);
  });
}

HornPass slice(Context& ctx, const HornSystem& system, const Budget& budget) {
  const auto query = static_cast<PredicateId>(system.predicates.size());
  const auto head_of = [&](const Clause& clause) { return clause.head ? clause.head->predicate : query; };
  Graph needs(query + 1);
  for (const Clause& clause : system.clauses) {
    for (const Application& premise : clause.body) needs[head_of(clause)].push_back(premise.predicate);
  }
  const std::vector<std::uint32_t> distances = distances_from(needs, {&query, 1});
  ClauseRewriting rewriting(ctx, system, budget);
  for (PredicateId id = 0; id < query; ++id) {
    if (distances[id] == kUnreachable) rewriting.predicates()[id].parameters.clear();
  }
  for (std::uint32_t id = 0; id < system.clauses.size(); ++id) {
    if (distances[head_of(system.clauses[id])] != kUnreachable) rewriting.keep(id);
  }
  return rewriting.finish([distances](Model model, const Interpolate& /*interpolate*/) {
    for (std::size_t id = 0; id < model.definitions.size(); ++id) {
      if (distances[id] == kUnreachable) model.definitions[id] = kTrue;
    }
    return model;
  });
}

HornPass reverse(Context& ctx, const HornSystem& system, const Budget& budget) {
  require_linear(system);
  HornSystem turned = system;
  for (Clause& clause : turned.clauses) {
    const std::optional<Application> head =
        clause.body.empty() ? std::nullopt : std::optional(clause.body[0]);
    clause.body.clear();
    if (clause.head) clause.body.push_back(*clause.head);
    clause.head = head;
  }
  const auto backwards = [](const Derivation& found) {
    Derivation result;
    for (const Derivation::Step* step = &found.steps.back();; step = &found.steps.at(step->premises[0])) {
      const auto count = static_cast<std::uint32_t>(result.steps.size());
      result.steps.push_back({step->clause, step->values, std::vector(std::min(count, 1U), count - 1)});
      if (step->premises.empty()) return result;
    }
  };
  const auto negated = [&ctx](Model model, const Interpolate& /*interpolate*/) {
    for (Term& definition : model.definitions) definition = ctx.negate(definition);
    return model;
  };
  return HornPass{std::move(turned), {backwards, negated}}.then(
      [&](const HornSystem& plain) { return normalise(ctx, plain, budget); });
}

HornPass assume_invariant(Context& ctx, const HornSystem& system, const Model& known, const Budget& budget) {
  ClauseRewriting rewriting(ctx, system, budget);
  for (std::uint32_t id = 0; id < system.clauses.size(); ++id) {
    Clause clause = system.clauses[id];
    std::vector<Term> constraints{clause.constraint};
    for (const Application& premise : clause.body)
      constraints.push_back(applied(ctx, system, premise, known.definitions[premise.predicate]));
    clause.constraint = ctx.all(constraints);
    rewriting.add(std::move(clause), {rewriting.same_as(id)});
  }
  return rewriting.finish([&ctx, known](Model model, const Interpolate& /*interpolate*/) {
    for (std::size_t id = 0; id < model.definitions.size(); ++id)
      model.definitions[id] = ctx.all({known.definitions[id], model.definitions[id]});
    return model;
  });
}

HornPass simplify(Context& ctx, const HornSystem& system, Simplification level, const Budget& budget) {
  const auto apply = [&](const HornPass& so_far, auto pass) {
    return so_far.then([&](const HornSystem& current) { return pass(ctx, current, budget); });
  };
  const auto trimmed = [&](const HornPass& so_far) {
    return apply(apply(apply(apply(so_far, slice), drop_unused_arguments), propagate_constants), slice);
  };
  HornPass result = normalise(ctx, system, budget);
  if (level == Simplification::None) return result;
  result = trimmed(result);
  if (level == Simplification::Arguments) return result;
  const auto before = extent(result.form);
  for (;;) {
    HornPass next = apply(result, inline_predicates);
    if (extent(next.form) == extent(result.form))
      next = apply(apply(result, merge_parallel_clauses), inline_predicates);
    if (extent(next.form) == extent(result.form)) break;
    result = std::move(next);
  }
  return extent(result.form) == before ? result : trimmed(result);
}

bool is_linear(const HornSystem& system) {
  return std::ranges::all_of(system.clauses, [](const Clause& clause) { return clause.body.size() <= 1; });
}

void require_linear(const HornSystem& system) {
  for (const Clause& clause : system.clauses) {
    if (clause.body.size() > 1)
      throw Unsupported("a non-linear Horn clause, for a search along paths", clause.origin);
  }
}

}  // namespace hone
