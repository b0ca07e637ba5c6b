#include <algorithm>
#include <set>

#include "hone/core/applications.h"
#include "hone/core/passes/detail/clause_rewriting.h"
#include "hone/core/passes/horn_passes.h"

namespace hone {
namespace {

using detail::Application;
using detail::Clause;
using detail::ClauseRewriting;
using Model = HornSystem::Invariant;
using Marks = std::vector<std::vector<bool>>;

/// For each parameter of a predicate: a constant, or the first parameter that it equals. Nothing as long as
/// the predicate has no fact.
using Shape = std::optional<std::vector<Term>>;

/// Calls `update` on every clause, and again on those that `affected` names for a change, until none changes.
void to_fixed_point(const HornSystem& system, const Budget& budget, auto update, auto affected) {
  std::set<std::uint32_t> open;
  for (std::uint32_t id = 0; id < system.clauses.size(); ++id) open.insert(id);
  while (!open.empty()) {
    budget.poll();
    update(system.clauses[open.extract(open.begin()).value()], [&](PredicateId changed) {
      const std::vector<std::uint32_t>& clauses = affected(changed);
      open.insert(clauses.begin(), clauses.end());
    });
  }
}

/// What the shapes say about the variables in a body.
std::optional<TermMap<Term>> known_in_body(const HornSystem& system, const Clause& clause,
                                           const std::vector<Shape>& shapes) {
  TermMap<Term> known;
  for (const auto& [predicate, arguments] : clause.body) {
    const Shape& shape = shapes[predicate];
    if (!shape) return std::nullopt;
    const std::vector<Term>& parameters = system.predicates[predicate].parameters;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if ((*shape)[i] == parameters[i]) continue;
      const auto first = std::ranges::find(parameters, (*shape)[i]);
      known.emplace(arguments[i],
                    first == parameters.end() ? (*shape)[i] : arguments[first - parameters.begin()]);
    }
  }
  return known;
}

std::vector<Term> joined(const Context& ctx, std::span<const Term> parameters, std::span<const Term> shape,
                         std::span<const Term> arguments) {
  std::map<std::pair<Term, Term>, Term> first_with;
  std::vector<Term> result;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const bool constant = ctx.is_constant(arguments[i]) && shape[i] == arguments[i];
    result.push_back(constant
                         ? arguments[i]
                         : first_with.try_emplace({shape[i], arguments[i]}, parameters[i]).first->second);
  }
  return result;
}

std::vector<Shape> shapes_of(Context& ctx, const HornSystem& system, const Budget& budget) {
  std::vector<std::vector<std::uint32_t>> uses(system.predicates.size());
  for (std::uint32_t id = 0; id < system.clauses.size(); ++id) {
    for (const Application& premise : system.clauses[id].body) uses[premise.predicate].push_back(id);
  }
  std::vector<Shape> shapes(system.predicates.size());
  const auto update = [&](const Clause& clause, auto changed) {
    if (!clause.head) return;
    const std::vector<Term>& parameters = system.predicates[clause.head->predicate].parameters;
    Shape& shape = shapes[clause.head->predicate];
    auto known = shape == parameters ? std::nullopt : known_in_body(system, clause, shapes);
    if (!known) return;
    std::vector<Term> terms = detail::terms_of(clause);
    eliminate_defined(ctx, terms, clause.variables, std::move(*known));
    if (terms[0].is_false()) return;
    const auto arguments = std::span(terms).subspan(1);
    const Shape next = joined(ctx, parameters, shape ? std::span(*shape) : arguments, arguments);
    if (std::exchange(shape, next) != next) changed(clause.head->predicate);
  };
  to_fixed_point(system, budget, update, [&](PredicateId id) -> const auto& { return uses[id]; });
  return shapes;
}

Marks live_arguments(const Context& ctx, const HornSystem& system, const Budget& budget) {
  std::vector<std::vector<std::uint32_t>> definitions(system.predicates.size());
  for (std::uint32_t id = 0; id < system.clauses.size(); ++id) {
    if (const auto& head = system.clauses[id].head) definitions[head->predicate].push_back(id);
  }
  Marks live;
  for (const HornSystem::Predicate& predicate : system.predicates)
    live.emplace_back(predicate.parameters.size());
  const auto update = [&](const Clause& clause, auto changed) {
    std::vector<Term> needed{clause.constraint};
    for (std::size_t i = 0; clause.head && i < clause.head->arguments.size(); ++i) {
      if (live[clause.head->predicate][i]) needed.push_back(clause.head->arguments[i]);
    }
    const std::vector<Term> read = variables_of(ctx, needed);
    for (const auto& [predicate, arguments] : clause.body) {
      const std::vector<bool> before = live[predicate];
      for (std::size_t i = 0; i < arguments.size(); ++i)
        live[predicate][i] = before[i] || std::ranges::binary_search(read, arguments[i]);
      if (live[predicate] != before) changed(predicate);
    }
  };
  to_fixed_point(system, budget, update, [&](PredicateId id) -> const auto& { return definitions[id]; });
  return live;
}

}  // namespace

HornPass propagate_constants(Context& ctx, const HornSystem& system, const Budget& budget) {
  const std::vector<Shape> shapes = shapes_of(ctx, system, budget);
  Marks kept;
  std::vector<Term> facts;
  for (std::size_t id = 0; id < shapes.size(); ++id) {
    const std::vector<Term>& parameters = system.predicates[id].parameters;
    const Shape& shape = shapes[id];
    std::vector<bool>& marks = kept.emplace_back(parameters.size());
    std::vector<Term> equations{Term::truth(shape.has_value())};
    for (std::size_t i = 0; shape && i < parameters.size(); ++i) {
      marks[i] = (*shape)[i] == parameters[i];
      if (!marks[i]) equations.push_back(ctx.eq(parameters[i], (*shape)[i]));
    }
    facts.push_back(ctx.all(equations));
  }
  ClauseRewriting rewriting(ctx, system, budget);
  rewriting.narrow_predicates(kept);
  for (std::uint32_t id = 0; id < system.clauses.size(); ++id) {
    const Clause& clause = system.clauses[id];
    std::vector<Term> known{Term::truth(!clause.head || shapes[clause.head->predicate])};
    for (const Application& premise : clause.body)
      known.push_back(applied(ctx, system, premise, facts[premise.predicate]));
    rewriting.add_narrowed(id, kept, ctx.all(known));
  }
  return rewriting.finish([&ctx, facts](Model model, const Interpolate& /*interpolate*/) {
    for (std::size_t id = 0; id < facts.size(); ++id)
      model.definitions[id] = ctx.all({facts[id], model.definitions[id]});
    return model;
  });
}

HornPass drop_unused_arguments(Context& ctx, const HornSystem& system, const Budget& budget) {
  const Marks live = live_arguments(ctx, system, budget);
  ClauseRewriting rewriting(ctx, system, budget);
  rewriting.narrow_predicates(live);
  for (std::uint32_t id = 0; id < system.clauses.size(); ++id) rewriting.add_narrowed(id, live);
  return rewriting.finish([](const Model& model, const Interpolate& /*interpolate*/) { return model; });
}

}  // namespace hone
