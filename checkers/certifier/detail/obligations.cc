#include "hone/checkers/certifier/detail/obligations.h"

#include <absl/strings/str_cat.h>

#include "hone/checkers/certifier/detail/boxes.h"
#include "hone/checkers/certifier/detail/k_induction.h"
#include "hone/checkers/certifier/detail/linear_invariant.h"
#include "hone/core/applications.h"
#include "hone/core/encoding.h"

namespace hone::detail {
namespace {

TermSet terms_of(const std::vector<Variable>& variables) {
  TermSet terms;
  for (const Variable& variable : variables) terms.insert(variable.term);
  return terms;
}

void require_formula_over(const Context& ctx, Term formula, const TermSet& vocabulary) {
  if (!ctx.sort(formula).is_bool()) throw MalformedInvariant("an invariant is not a formula");
  for (const Term variable : variables_of(ctx, formula)) {
    if (!vocabulary.contains(variable))
      throw MalformedInvariant("an invariant speaks of '" + ctx.name(variable) +
                               "', which is out of its scope");
  }
}

Term breaks(Context& ctx, Term before, const Relation& step, Term after) {
  return ctx.all({before, step.guard(), ctx.negate(step.after(ctx)(after))});
}

/// Puts `t` for `x` where the constraint says `x = t`. A solver then meets the same sums before and after a
/// step.
Substitution equals_for_equals(Context& ctx, const HornSystem::Clause& clause) {
  TermSet open;
  if (clause.head) open.insert(clause.head->arguments.begin(), clause.head->arguments.end());
  for (const HornSystem::Application& premise : clause.body) {
    for (const Term argument : premise.arguments) open.erase(argument);
  }
  TermMap<Term> equals;
  for (const Term part : conjuncts(ctx, clause.constraint)) {
    for (std::size_t side = 0; side < 2 && ctx.op(part) == Op::Eq; ++side) {
      if (const Term one = ctx.argument(part, side); ctx.is_variable(one) && open.contains(one))
        equals.emplace(one, ctx.argument(part, 1 - side));
    }
  }
  return {ctx, std::move(equals)};
}

std::string numbered(const char* what, std::size_t index, Position origin) {
  return origin.line > 0 ? absl::StrCat("the ", what, " at line ", origin.line)
                         : absl::StrCat(what, " ", index + 1);
}

}  // namespace

std::vector<Obligation> obligations(Context& ctx, const Program& program, const Program::Invariant& invariant,
                                    const Budget& budget) {
  const TermSet vocabulary = terms_of(program.variables);
  std::vector<bool> cut_points(program.locations.size());
  for (const auto& [location, formula] : invariant.at) {
    if (location >= cut_points.size())
      throw MalformedInvariant("an invariant is given for a location that does not exist");
    require_formula_over(ctx, formula, vocabulary);
    cut_points[location] = true;
  }
  const auto regions = Regions::cut_at(program, std::move(cut_points));
  if (!regions) throw MalformedInvariant("a cycle passes no location that has an invariant");

  const auto name = [&](LocationId location) { return "'" + program.locations[location].name + "'"; };
  const auto holds_at = [&](LocationId location) {
    if (program.locations[location].error) return kFalse;
    return invariant.at.contains(location) ? invariant.at.at(location) : kTrue;
  };
  if (!invariant.induction.is_plain()) {
    std::vector<Term> claims;
    for (LocationId location = 0; location < program.locations.size(); ++location)
      claims.push_back(holds_at(location));
    return inductive_obligations(ctx, automaton_of(ctx, program, *regions, std::move(claims), budget),
                                 invariant.induction, budget);
  }

  std::vector<Obligation> result{
      {ctx.negate(holds_at(program.initial)),
       "the invariant at " + name(program.initial) + " does not hold at the start"}};
  if (is_closed_union_of_boxes(ctx, program, *regions, holds_at, budget)) return result;
  for (const LocationId source : regions->order()) {
    if ((source != program.initial && !regions->is_cut_point(source)) || holds_at(source).is_false())
      continue;
    for (const Block& block : regions->blocks_from(ctx, source, budget)) {
      const char* const outcome = program.locations[block.target()].error ? " reaches the error location "
                                                                          : " breaks the invariant at ";
      result.push_back({breaks(ctx, holds_at(source), block.relation(), holds_at(block.target())),
                        "a path from " + name(source) + outcome + name(block.target())});
    }
  }
  return result;
}

std::vector<Obligation> obligations(Context& ctx, const TransitionSystem& system,
                                    const TransitionSystem::Invariant& invariant, const Budget& budget) {
  require_formula_over(ctx, invariant.formula, terms_of(system.variables));
  const Term inside = ctx.all({invariant.formula, system.constraint});
  const Obligation implies_property{ctx.all({inside, system.bad}),
                                    "the invariant does not imply the property"};
  if (!invariant.induction.is_plain()) {
    auto result = inductive_obligations(ctx, automaton_of(ctx, system, invariant.formula, budget),
                                        invariant.induction, budget);
    result.push_back(implies_property);
    return result;
  }

  std::vector<Obligation> result{{ctx.all({system.init, system.constraint, ctx.negate(invariant.formula)}),
                                  "the invariant does not hold at the start"},
                                 implies_property};
  if (is_plainly_inductive(ctx, system, invariant.formula, budget)) return result;
  for (std::size_t i = 0; i < system.transitions.size(); ++i) {
    const Relation step = to_relation(ctx, system.transitions[i].statement, budget);
    result.push_back({breaks(ctx, inside, step, ctx.implies(system.constraint, invariant.formula)),
                      numbered("transition", i, system.transitions[i].origin) + " breaks the invariant"});
  }
  return result;
}

std::vector<Obligation> obligations(Context& ctx, const HornSystem& system,
                                    const HornSystem::Invariant& invariant, const Budget& budget) {
  if (invariant.definitions.size() != system.predicates.size())
    throw MalformedInvariant("there is not one definition for each predicate");
  for (PredicateId id = 0; id < system.predicates.size(); ++id) {
    TermSet vocabulary = terms_of(system.constants);
    vocabulary.insert(system.predicates[id].parameters.begin(), system.predicates[id].parameters.end());
    require_formula_over(ctx, invariant.definitions[id], vocabulary);
  }
  const auto meaning = [&](const HornSystem::Application& application) {
    return applied(ctx, system, application, invariant.definitions[application.predicate]);
  };
  std::vector<Obligation> result;
  for (std::size_t i = 0; i < system.clauses.size(); ++i) {
    budget.poll();
    const HornSystem::Clause& clause = system.clauses[i];
    std::vector<Term> parts{
        clause.constraint,
        clause.head ? equals_for_equals(ctx, clause)(ctx.negate(meaning(*clause.head))) : kTrue};
    for (const HornSystem::Application& application : clause.body) parts.push_back(meaning(application));
    result.push_back(
        {ctx.all(parts), numbered("clause", i, clause.origin) + " does not hold under the definitions"});
  }
  return result;
}

}  // namespace hone::detail
