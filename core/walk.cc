#include "hone/core/walk.h"

#include <algorithm>
#include <ranges>

namespace hone {

std::vector<Term> subterms(const Context& ctx, std::span<const Term> roots) {
  TermSet seen;
  std::vector<Term> found;
  for (const Term root : roots) {
    post_order(
        ctx, root, [&](Term term) { return !seen.insert(term).second; },
        [&](Term term) { found.push_back(term); });
  }
  return found;
}

std::vector<Term> variables_of(const Context& ctx, std::span<const Term> roots) {
  std::vector<Term> found = subterms(ctx, roots);
  std::erase_if(found, [&](Term term) { return !ctx.is_variable(term); });
  std::ranges::sort(found);
  return found;
}

std::vector<Term> conjuncts(Context& ctx, Term formula) {
  TermSet seen{kTrue};
  std::vector<Term> found;
  std::vector<Term> open{formula};
  while (!open.empty()) {
    const Term term = open.back();
    open.pop_back();
    if (!seen.insert(term).second) continue;
    if (ctx.op(term) == Op::And) {
      open.insert(open.end(), ctx.arguments(term).rbegin(), ctx.arguments(term).rend());
    } else if (ctx.op(term) == Op::Not && ctx.op(ctx.argument(term, 0)) == Op::Or) {
      for (const Term part : std::views::reverse(ctx.arguments(ctx.argument(term, 0))))
        open.push_back(ctx.negate(part));
    } else {
      found.push_back(term);
    }
  }
  return found;
}

bool is_connective(const Context& ctx, Term term) {
  switch (ctx.op(term)) {
    case Op::Not:
    case Op::And:
    case Op::Or:
    case Op::Xor: return true;
    case Op::Ite:
    case Op::Eq: return ctx.sort(ctx.argument(term, 1)).is_bool();
    default: return false;
  }
}

std::vector<Term> atoms(const Context& ctx, Term formula) {
  TermSet seen{kTrue, kFalse};
  std::vector<Term> found;
  const auto done = [&](Term term) {
    if (!seen.insert(term).second) return true;
    if (is_connective(ctx, term)) return false;
    found.push_back(term);
    return true;
  };
  post_order(ctx, formula, done, [](Term /*connective*/) {});
  return found;
}

Term Substitution::operator()(Term term) {
  const auto result = [&](Term of) {
    const auto found = results_.find(of);
    return found == results_.end() ? of : found->second;
  };
  std::vector<Term> arguments;
  const auto done = [&](Term next) {
    if (rename_ && ctx_->is_variable(next) && !results_.contains(next)) results_.emplace(next, rename_(next));
    return ctx_->arguments(next).empty() || results_.contains(next);
  };
  post_order(*ctx_, term, done, [&](Term next) {
    arguments.clear();
    for (const Term argument : ctx_->arguments(next)) arguments.push_back(result(argument));
    results_.emplace(next, ctx_->with_arguments(next, arguments));
  });
  return result(term);
}

Term quantify(Context& ctx, Op quantifier, std::span<const Term> variables, Term body) {
  const std::vector<Term> free = variables_of(ctx, body);
  TermMap<Term> binders;
  std::vector<Term> arguments;
  for (const Term variable : variables) {
    if (!std::ranges::binary_search(free, variable) || binders.contains(variable)) continue;
    arguments.push_back(ctx.bound_variable(ctx.name(variable), ctx.sort(variable)));
    binders.emplace(variable, arguments.back());
  }
  if (arguments.empty()) return body;
  arguments.push_back(Substitution(ctx, std::move(binders))(body));
  return ctx.make(quantifier, arguments);
}

}  // namespace hone
