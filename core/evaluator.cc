#include "hone/core/evaluator.h"

#include "hone/core/detail/sweep.h"
#include "hone/core/diagnostics.h"

namespace hone {
namespace {

void require_small_range(const Context& ctx, Term quantifier) {
  constexpr std::uint64_t most_cases = 1 << 16;
  const auto arguments = ctx.arguments(quantifier);
  std::uint64_t cases = 1;
  for (const Term binder : arguments.first(arguments.size() - 1)) {
    cases *= ctx.sort(binder).cardinality().value_or(most_cases + 1);
    if (cases > most_cases) throw Unsupported("evaluating a quantifier over " + ctx.sort(binder).to_string());
  }
}

}  // namespace

Evaluator::Evaluator(const Context& ctx, const Valuation& valuation)
    : Evaluator(ctx, [&ctx, &valuation](Term variable) {
        const auto found = valuation.find(variable);
        if (found == valuation.end()) throw std::out_of_range("'" + ctx.name(variable) + "' has no value");
        return found->second;
      }) {}

Evaluator Evaluator::with_zeros(const Context& ctx, const Valuation& valuation) {
  return {ctx, [&ctx, &valuation](Term variable) {
            const auto found = valuation.find(variable);
            return found == valuation.end() ? Value::zero(ctx.sort(variable)) : found->second;
          }};
}

Value Evaluator::operator()(Term term) {
  const auto known = [&](Term of) -> const Value& {
    return ctx_->is_constant(of) ? ctx_->value(of) : results_.find(of)->second;
  };
  const auto done = [&](Term next) {
    if (ctx_->is_constant(next) || results_.contains(next)) return true;
    if (ctx_->is_quantifier(next)) {
      const bool is_swept = ctx_->arguments(next).size() == 2 && ctx_->sort(ctx_->argument(next, 0)).is_int();
      if (!is_swept) require_small_range(*ctx_, next);
      Valuation bound;
      const bool holds =
          is_swept ? detail::holds_by_sweep(*ctx_, next, *this) : quantifier_holds(next, 0, bound);
      results_.emplace(next, Value::boolean(holds));
      return true;
    }
    if (!ctx_->arguments(next).empty()) return false;
    results_.emplace(next, lookup_(next));
    return true;
  };
  std::vector<Value> arguments;
  post_order(*ctx_, term, done, [&](Term next) {
    arguments.clear();
    for (const Term argument : ctx_->arguments(next)) arguments.push_back(known(argument));
    results_.emplace(next, apply_operator(*ctx_, next, arguments));
  });
  return known(term);
}

std::optional<Value> Evaluator::try_evaluate(Term term) {
  try {
    return (*this)(term);
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

bool Evaluator::quantifier_holds(Term quantifier, std::size_t first_binder, Valuation& bound) {
  const auto arguments = ctx_->arguments(quantifier);
  if (first_binder + 1 == arguments.size()) {
    return Evaluator(*ctx_,
                     [&](Term variable) {
                       return bound.contains(variable) ? bound.at(variable) : (*this)(variable);
                     })
        .holds(arguments.back());
  }
  const bool decisive = ctx_->op(quantifier) == Op::Exists;
  for (const Value& value : Value::all(ctx_->sort(arguments[first_binder]))) {
    bound[arguments[first_binder]] = value;
    if (quantifier_holds(quantifier, first_binder + 1, bound) == decisive) return decisive;
  }
  return !decisive;
}

Value apply_operator(const Context& ctx, Term term, std::span<const Value> arguments) {
  return info(ctx.op(term))
      .evaluate({arguments, ctx.sort(ctx.argument(term, 0)), ctx.sort(term), ctx.indices(term)});
}

}  // namespace hone
