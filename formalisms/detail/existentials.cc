#include "hone/formalisms/detail/existentials.h"

#include <algorithm>
#include <ranges>

#include "hone/core/walk.h"

namespace hone::detail {
namespace {

/// The polarities with which a subterm occurs.
struct Polarity {
  bool positive = false;
  bool negative = false;
};
constexpr Polarity kBoth{true, true};

std::span<const Term> binders(const Context& ctx, Term term) {
  const auto arguments = ctx.arguments(term);
  return arguments.first(ctx.is_quantifier(term) ? arguments.size() - 1 : 0);
}

Polarity of_argument(Op op, std::size_t index, Polarity outer) {
  if (op == Op::Not) return {outer.negative, outer.positive};
  return op == Op::And || op == Op::Or || (op == Op::Ite && index > 0) ? outer : kBoth;
}

/// `order` lists the subterms of a formula, arguments first.
TermSet removable_quantifiers(const Context& ctx, std::span<const Term> order) {
  // Substitution can copy a quantifier, and the copies could not share one witness.
  TermMap<int> uses;
  for (const Term term : order) {
    for (const Term binder : binders(ctx, term)) ++uses[binder];
  }
  TermSet removable;
  if (uses.empty()) return removable;
  TermMap<Polarity> polarities{{order.back(), {.positive = true}}};
  for (const Term term : std::views::reverse(order)) {
    const Polarity outer = polarities[term];
    const Op op = ctx.op(term);
    const bool existential = (op == Op::Exists && !outer.negative) || (op == Op::Forall && !outer.positive);
    const bool removed = existential && std::ranges::all_of(binders(ctx, term),
                                                            [&](Term binder) { return uses[binder] == 1; });
    if (removed) removable.insert(term);
    for (std::size_t i = 0; i < ctx.arguments(term).size(); ++i) {
      const Polarity added = removed ? outer : of_argument(op, i, outer);
      Polarity& inner = polarities[ctx.argument(term, i)];
      inner = {inner.positive || added.positive, inner.negative || added.negative};
    }
  }
  return removable;
}

}  // namespace

Term open_existentials(Context& ctx, Term formula, absl::FunctionRef<Term(Term bound)> witness) {
  const std::vector<Term> order = subterms(ctx, {&formula, 1});
  const TermSet removable = removable_quantifiers(ctx, order);
  if (removable.empty()) return formula;
  TermMap<Term> results;
  for (const Term term : std::views::reverse(order)) {
    if (!removable.contains(term)) continue;
    for (const Term binder : binders(ctx, term)) results.emplace(binder, witness(binder));
  }
  std::vector<Term> arguments;
  for (const Term term : order) {
    arguments.clear();
    for (const Term argument : ctx.arguments(term)) arguments.push_back(results.at(argument));
    results.try_emplace(term,
                        removable.contains(term) ? arguments.back() : ctx.with_arguments(term, arguments));
  }
  return results.at(formula);
}

}  // namespace hone::detail
