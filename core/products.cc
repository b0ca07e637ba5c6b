#include "hone/core/products.h"

#include <algorithm>
#include <map>

namespace hone {
namespace {

TermMap<Term> abstracted_products(Context& ctx, std::span<const Term> products,
                                  std::vector<Term>& variables) {
  struct Application {
    Term product;
    Term left;
    Term right;
  };
  std::vector<Application> earlier;
  TermMap<Term> values;
  for (const Term product : products) {
    Substitution change(ctx, values);
    const Application own{product, change(ctx.argument(product, 0)), change(ctx.argument(product, 1))};
    Term value = variables.emplace_back(ctx.variable("product", ctx.sort(product)));
    for (const auto& [other, left, right] : earlier) {
      if (ctx.op(other) != ctx.op(product) || ctx.sort(other) != ctx.sort(product)) continue;
      const Term is_same = ctx.all({ctx.eq(own.left, left), ctx.eq(own.right, right)});
      const Term is_swapped =
          ctx.op(product) == Op::BvMul ? ctx.all({ctx.eq(own.left, right), ctx.eq(own.right, left)}) : kFalse;
      value = ctx.ite(ctx.any({is_same, is_swapped}), values.at(other), value);
    }
    values.emplace(product, value);
    earlier.push_back(own);
  }
  return values;
}

}  // namespace

std::vector<Term> rival_products(const Context& ctx, std::span<const Term> roots) {
  constexpr std::uint32_t wide = 8;
  constexpr std::size_t most = 32;
  std::vector<Term> products;
  std::map<std::pair<Op, std::uint32_t>, int> counts;
  const auto kind_of = [&](Term term) { return std::pair(ctx.op(term), ctx.sort(term).width()); };
  for (const Term term : subterms(ctx, roots)) {
    const Op op = ctx.op(term);
    // No one variable can stand for a product under a quantifier.
    if (op == Op::Bound) return {};
    if (op < Op::BvMul || op > Op::BvSmod || ctx.sort(term).width() < wide ||
        ctx.arguments(term).size() != 2 ||
        std::ranges::any_of(ctx.arguments(term), [&](Term operand) { return ctx.is_constant(operand); }))
      continue;
    ++counts[kind_of(products.emplace_back(term))];
  }
  std::erase_if(products, [&](Term product) { return counts[kind_of(product)] < 2; });
  std::ranges::sort(products);
  return products.size() <= most ? products : std::vector<Term>();
}

std::vector<Term> rival_products(const Context& ctx, const TransitionSystem& circuit) {
  const Relation& step = *circuit.transitions[0].statement.as_relation();
  std::vector<Term> roots = step.terms();
  roots.insert(roots.end(), {circuit.bad, circuit.constraint});
  std::vector<Term> products = rival_products(ctx, roots);
  const TermSet locals(step.locals().begin(), step.locals().end());
  std::erase_if(products, [&](Term product) {
    return std::ranges::any_of(variables_of(ctx, product),
                               [&](Term variable) { return locals.contains(variable); });
  });
  return products;
}

ProductAbstraction::ProductAbstraction(Context& ctx, std::span<const Term> products)
    : change_(ctx, abstracted_products(ctx, products, variables_)) {}

}  // namespace hone
