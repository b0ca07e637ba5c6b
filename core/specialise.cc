#include "hone/core/specialise.h"

#include <algorithm>
#include <ranges>

#include "hone/core/linear.h"
#include "hone/core/simplifier.h"

namespace hone {
namespace {

bool mentions(const Context& ctx, Term term, Term variable) {
  return variable <= term && std::ranges::binary_search(variables_of(ctx, term), variable);
}

std::optional<Update> solve_linear(Context& ctx, const LinearConstraint& equation,
                                   const std::function<bool(Term)>& eligible) {
  for (const auto& [variable, coefficient] : std::views::reverse(equation.sum.coefficients)) {
    if (!ctx.is_variable(variable) || !eligible(variable) ||
        (equation.sort.is_int() && coefficient.abs() != 1))
      continue;
    LinearSum rest = equation.sum.times(-1 / coefficient);
    rest.add(variable, 1);
    const Term value = rest.to_term(ctx, equation.sort);
    if (!mentions(ctx, value, variable)) return Update{variable, value};
  }
  return std::nullopt;
}

/// Definitions of locals that can be applied at once, because none mentions another.
std::vector<Update> independent_definitions(Context& ctx, Term guard, const TermSet& locals) {
  std::vector<Update> found;
  TermSet defined;
  TermSet used;
  const std::function eligible = [&](Term variable) {
    return locals.contains(variable) && !defined.contains(variable) && !used.contains(variable);
  };
  for (const Term literal : conjuncts(ctx, guard)) {
    const auto definition = as_definition(ctx, literal, eligible);
    if (!definition) continue;
    const std::vector<Term> needs = variables_of(ctx, definition->value);
    if (std::ranges::any_of(needs, [&](Term variable) { return defined.contains(variable); })) continue;
    used.insert(needs.begin(), needs.end());
    defined.insert(definition->variable);
    found.push_back(*definition);
  }
  return found;
}

}  // namespace

std::optional<Update> as_definition(Context& ctx, Term literal, const std::function<bool(Term)>& eligible) {
  const bool negated = ctx.op(literal) == Op::Not;
  const Term atom = negated ? ctx.argument(literal, 0) : literal;
  if (ctx.is_variable(atom) && eligible(atom)) return Update{atom, Term::truth(!negated)};
  if (ctx.op(atom) != Op::Eq || (negated && !is_connective(ctx, atom))) return std::nullopt;
  if (const auto equation = LinearConstraint::of(ctx, literal)) return solve_linear(ctx, *equation, eligible);
  for (const std::size_t side : {1, 0}) {
    const Term variable = ctx.argument(atom, side);
    const Term value = ctx.argument(atom, 1 - side);
    if (ctx.is_variable(variable) && eligible(variable) && !mentions(ctx, value, variable)) {
      return Update{variable, negated ? ctx.negate(value) : value};
    }
  }
  return std::nullopt;
}

void Specialised::restore(const Context& ctx, Valuation& values) const {
  // No definition mentions an earlier one, so nothing that the evaluator remembers goes stale.
  Evaluator evaluate = Evaluator::with_zeros(ctx, values);
  for (const Update& definition : std::views::reverse(definitions)) {
    Value value = evaluate(definition.value);
    values[definition.variable] = std::move(value);
  }
}

std::vector<Update> eliminate_defined(Context& ctx, std::vector<Term>& terms, std::span<const Term> locals,
                                      TermMap<Term> known) {
  const TermSet eligible(locals.begin(), locals.end());
  std::vector<Update> definitions;
  do {
    Simplifier simplifier(ctx, std::exchange(known, {}));
    terms[0] = simplifier(terms[0]);
    if (terms[0].is_false()) return {};
    for (Term& value : std::span(terms).subspan(1)) value = simplifier(value);
    if (locals.empty()) break;
    for (const Update& definition : independent_definitions(ctx, terms[0], eligible)) {
      known.emplace(definition.variable, definition.value);
      definitions.push_back(definition);
    }
  } while (!known.empty());
  return definitions;
}

Specialised specialise(Context& ctx, const Relation& relation, TermMap<Term> known) {
  std::vector<Term> terms = relation.terms();
  std::vector<Update> definitions = eliminate_defined(ctx, terms, relation.locals(), std::move(known));
  if (terms[0].is_false()) return {Relation(kFalse), {}};

  const TermSet locals(relation.locals().begin(), relation.locals().end());
  std::vector<Update> updates;
  for (std::size_t i = 0; i < relation.updates().size(); ++i) {
    const Term variable = relation.updates()[i].variable;
    if (terms[i + 1] != variable) updates.push_back({variable, terms[i + 1]});
  }
  std::vector<Term> kept = locals.empty() ? std::vector<Term>() : variables_of(ctx, terms);
  std::erase_if(kept, [&](Term variable) { return !locals.contains(variable); });
  return {Relation(terms[0], std::move(updates), std::move(kept)), std::move(definitions)};
}

Relation specialise_under(Context& ctx, const Relation& relation, Term state) {
  TermMap<Term> known;
  for (const Term literal : conjuncts(ctx, state)) {
    const auto definition = as_definition(ctx, literal, [](Term /*variable*/) { return true; });
    if (definition && ctx.is_constant(definition->value))
      known.emplace(definition->variable, definition->value);
  }
  return specialise(ctx, relation, std::move(known)).relation;
}

}  // namespace hone
