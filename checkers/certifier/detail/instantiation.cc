#include "hone/checkers/certifier/detail/instantiation.h"

#include <algorithm>
#include <set>

#include "hone/core/walk.h"

namespace hone::detail {
namespace {

bool is_over_an_index(const Context& ctx, Term term) {
  return ctx.op(term) == Op::Forall && ctx.arguments(term).size() == 2 &&
         ctx.sort(ctx.argument(term, 0)).is_int();
}

Term instance(Context& ctx, Term quantifier, Term term, Term index) {
  return Substitution(ctx, {{ctx.argument(quantifier, 0), index}})(term);
}

/// Replaces the quantifiers over an index that stand under only `and`, `or` and `not`: by `asserted` under an
/// even number of negations, and by `denied` under an odd one.
Term with_quantifiers_replaced(Context& ctx, Term formula, auto asserted, auto denied) {
  TermMap<std::pair<Term, Term>> results;
  const auto done = [&](Term term) {
    if (results.contains(term)) return true;
    if (ctx.op(term) == Op::And || ctx.op(term) == Op::Or || ctx.op(term) == Op::Not) return false;
    results[term] =
        is_over_an_index(ctx, term) ? std::pair(asserted(term), denied(term)) : std::pair(term, term);
    return true;
  };
  post_order(ctx, formula, done, [&](Term term) {
    std::vector<Term> even;
    std::vector<Term> odd;
    for (const Term part : ctx.arguments(term)) {
      even.push_back(results.at(part).first);
      odd.push_back(results.at(part).second);
    }
    if (ctx.op(term) == Op::Not) std::swap(even, odd);
    results[term] = {ctx.with_arguments(term, even), ctx.with_arguments(term, odd)};
  });
  return results.at(formula).first;
}

/// The integer indices of the reads and writes in `formula` that mention a bound variable, or those that do
/// not.
std::set<Term> indices_in(const Context& ctx, Term formula, bool bound) {
  TermSet open;
  std::set<Term> indices;
  for (const Term term : subterms(ctx, {&formula, 1})) {
    if (ctx.op(term) == Op::Bound ||
        std::ranges::any_of(ctx.arguments(term), [&](Term part) { return open.contains(part); }))
      open.insert(term);
    if (ctx.op(term) != Op::Select && ctx.op(term) != Op::Store) continue;
    if (const Term index = ctx.argument(term, 1); ctx.sort(index).is_int() && open.contains(index) == bound)
      indices.insert(index);
  }
  return indices;
}

}  // namespace

Term instantiated(Context& ctx, Term formula) {
  constexpr std::size_t most_instances = 64;
  const auto witness = [&](Term quantifier) {
    return instance(ctx, quantifier, ctx.argument(quantifier, 1), ctx.variable("index", Sort::integer()));
  };
  const Term witnessed = with_quantifiers_replaced(ctx, formula, std::identity(), witness);
  const auto instances = [&](Term quantifier) {
    std::vector<Term> cases;
    for (const Term index : indices_in(ctx, witnessed, false)) {
      for (const Term pattern : indices_in(ctx, quantifier, true)) {
        // An index that is itself read at the variable, as in `a[next[i]]`, is no shift of that.
        if (!indices_in(ctx, pattern, true).empty()) continue;
        const Term shift = instance(ctx, quantifier, pattern, ctx.integer(0));
        const auto is_bound = [&](Term term) { return ctx.op(term) == Op::Bound; };
        if (cases.size() < most_instances && std::ranges::none_of(subterms(ctx, {&shift, 1}), is_bound))
          cases.push_back(instance(ctx, quantifier, ctx.argument(quantifier, 1), ctx.sub(index, shift)));
      }
    }
    return ctx.all(cases);
  };
  return with_quantifiers_replaced(ctx, witnessed, instances, std::identity());
}

}  // namespace hone::detail
