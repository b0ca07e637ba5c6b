#include <algorithm>
#include <map>

#include "hone/core/applications.h"
#include "hone/core/passes/detail/clause_rewriting.h"
#include "hone/core/passes/detail/inlined_definitions.h"
#include "hone/core/passes/horn_passes.h"

namespace hone {
namespace {

using detail::Application;
using detail::Clause;
using detail::ClauseRewriting;
using detail::Recipe;
using ClauseIds = std::vector<std::uint32_t>;

struct Neighbours {
  ClauseIds definitions;
  ClauseIds uses;  ///< Once for each application.
};

std::vector<Neighbours> neighbours_of(const HornSystem& system) {
  std::vector<Neighbours> result(system.predicates.size());
  for (std::uint32_t id = 0; id < system.clauses.size(); ++id) {
    const Clause& clause = system.clauses[id];
    if (clause.head) result[clause.head->predicate].definitions.push_back(id);
    for (const Application& premise : clause.body) result[premise.predicate].uses.push_back(id);
  }
  return result;
}

bool is_cheap_to_inline(const Context& ctx, const HornSystem& system, const Neighbours& around) {
  constexpr std::size_t most_copied_terms = 2000;
  constexpr std::size_t longest_body = 5;
  const auto& [definitions, uses] = around;
  if (definitions.empty() || uses.empty() || (definitions.size() > 1 && uses.size() > 1)) return false;
  if (std::ranges::find_first_of(definitions, uses) != definitions.end()) return false;
  const auto widest = [&](const ClauseIds& ids) {
    std::size_t most = 0;
    for (const std::uint32_t id : ids) most = std::max(most, system.clauses[id].body.size());
    return most;
  };
  if (widest(definitions) > 1 && (uses.size() > 1 || widest(definitions) + widest(uses) - 1 > longest_body))
    return false;
  if (definitions.size() > 1 && widest(uses) > 1) return false;
  const std::size_t copies = std::max(definitions.size(), uses.size()) - 1;
  const Clause& copied = system.clauses[definitions.size() == 1 ? definitions[0] : uses[0]];
  return copies == 0 || copies * subterms(ctx, detail::terms_of(copied)).size() <= most_copied_terms;
}

std::vector<bool> choose(const Context& ctx, const HornSystem& system,
                         const std::vector<Neighbours>& around) {
  std::vector<bool> chosen(around.size());
  std::vector<bool> barred(around.size());
  for (PredicateId id = 0; id < around.size(); ++id) {
    if (barred[id] || !is_cheap_to_inline(ctx, system, around[id])) continue;
    chosen[id] = true;
    for (const std::uint32_t definition : around[id].definitions) {
      for (const Application& premise : system.clauses[definition].body) barred[premise.predicate] = true;
    }
    for (const std::uint32_t use : around[id].uses) {
      if (const auto& head = system.clauses[use].head) barred[head->predicate] = true;
    }
  }
  return chosen;
}

/// A clause whose body is being rebuilt.
struct Draft {
  Clause clause;
  Recipe recipe;

  std::uint32_t append(const Application& premise) {
    clause.body.push_back(premise);
    return static_cast<std::uint32_t>(clause.body.size() - 1);
  }

  void resolve(Context& ctx, const Application& premise, std::uint32_t id, const Clause& definition) {
    const Clause copy = renamed(ctx, definition);
    clause.variables.insert(clause.variables.end(), copy.variables.begin(), copy.variables.end());
    clause.constraint = ctx.all(
        {clause.constraint, copy.constraint, equated(ctx, premise.arguments, copy.head.value_or(premise))});
    Recipe inner{id, copy.variables, {}};
    for (const Application& own : copy.body) inner.premises.emplace_back(append(own));
    recipe.premises.emplace_back(std::move(inner));
  }
};

/// Two clauses with the same body and head predicate as one, in which a new variable picks between them.
Clause either(Context& ctx, Clause first, const Clause& second, Term picks_second) {
  for (const Term variable : second.variables) {
    if (std::ranges::count(first.variables, variable) == 0) first.variables.push_back(variable);
  }
  first.variables.push_back(picks_second);
  first.constraint = ctx.ite(picks_second, second.constraint, first.constraint);
  for (std::size_t i = 0; first.head && second.head && i < first.head->arguments.size(); ++i)
    first.head->arguments[i] = ctx.ite(picks_second, second.head->arguments[i], first.head->arguments[i]);
  return first;
}

void add_merged(Context& ctx, const HornSystem& system, const ClauseIds& group, ClauseRewriting& rewriting) {
  Clause merged = system.clauses[group[0]];
  std::vector<Recipe> recipes{rewriting.same_as(group[0])};
  for (const std::uint32_t id : std::span(group).subspan(1)) {
    TermMap<Term> shared;
    for (std::size_t i = 0; i < merged.body.size(); ++i) {
      for (std::size_t a = 0; a < merged.body[i].arguments.size(); ++a)
        shared.emplace(system.clauses[id].body[i].arguments[a], merged.body[i].arguments[a]);
    }
    const Clause other = renamed(ctx, system.clauses[id], std::move(shared));
    recipes.push_back({id, other.variables, recipes[0].premises, ctx.variable("case", Sort::boolean())});
    merged = either(ctx, std::move(merged), other, recipes.back().when);
  }
  std::ranges::reverse(recipes);
  rewriting.add(std::move(merged), std::move(recipes));
}

}  // namespace

HornPass inline_predicates(Context& ctx, const HornSystem& system, const Budget& budget) {
  const std::vector<Neighbours> around = neighbours_of(system);
  const std::vector<bool> inlined = choose(ctx, system, around);
  const auto goes = [&](const Application& application) -> bool { return inlined[application.predicate]; };
  ClauseRewriting rewriting(ctx, system, budget);
  for (std::uint32_t id = 0; id < system.clauses.size(); ++id) {
    const Clause& clause = system.clauses[id];
    if (clause.head && goes(*clause.head)) {
      rewriting.predicates()[clause.head->predicate].parameters.clear();
      continue;
    }
    if (std::ranges::none_of(clause.body, goes)) {
      rewriting.keep(id);
      continue;
    }
    std::vector<Draft> drafts{
        {{clause.variables, {}, clause.constraint, clause.head, clause.origin}, {id, clause.variables, {}}}};
    for (const Application& premise : clause.body) {
      if (!goes(premise)) {
        for (Draft& draft : drafts) draft.recipe.premises.emplace_back(draft.append(premise));
        continue;
      }
      for (const Draft& draft : std::exchange(drafts, {})) {
        for (const std::uint32_t definition : around[premise.predicate].definitions)
          drafts.emplace_back(draft).resolve(ctx, premise, definition, system.clauses[definition]);
      }
    }
    for (Draft& draft : drafts) rewriting.add(std::move(draft.clause), {std::move(draft.recipe)});
  }
  return rewriting.finish([&ctx, &budget, old = rewriting.old(), inlined](const HornSystem::Invariant& model,
                                                                          const Interpolate& interpolate) {
    return detail::define_inlined(ctx, *old, inlined, model, interpolate, budget);
  });
}

HornPass merge_parallel_clauses(Context& ctx, const HornSystem& system, const Budget& budget) {
  ClauseRewriting rewriting(ctx, system, budget);
  std::map<std::vector<PredicateId>, ClauseIds> groups;
  for (std::uint32_t id = 0; id < system.clauses.size(); ++id) {
    const Clause& clause = system.clauses[id];
    std::vector<PredicateId> key{clause.head ? clause.head->predicate + 1 : 0};
    for (const Application& premise : clause.body) key.push_back(premise.predicate + 1);
    if (std::ranges::count(key, key[0]) > 1) {
      rewriting.keep(id);
    } else {
      groups[key].push_back(id);
    }
  }
  for (const auto& [key, group] : groups) {
    if (group.size() == 1) {
      rewriting.keep(group[0]);
    } else {
      add_merged(ctx, system, group, rewriting);
    }
  }
  return rewriting.finish(
      [](const HornSystem::Invariant& model, const Interpolate& /*interpolate*/) { return model; });
}

}  // namespace hone
