#include "hone/solver/backends/detail/theories.h"

#include <algorithm>

#include "hone/solver/backends/detail/open_cases.h"

namespace hone::detail {
namespace {

Theories theories_of_sort(Sort sort) {
  switch (sort.kind()) {
    case Sort::Kind::Bool: return 0;
    case Sort::Kind::Int: return kIntegers;
    case Sort::Kind::Real: return kReals;
    case Sort::Kind::BitVector: return kBitVectors;
    case Sort::Kind::Float: return kFloats;
    case Sort::Kind::Enum: return kDatatypes;
    case Sort::Kind::Array:
      return kArrays | theories_of_sort(sort.index()) | theories_of_sort(sort.element());
    case Sort::Kind::Datatype: break;
  }
  Theories all = kDatatypes;
  for (const Sort part : sort.parts())
    all |= part.is_scalar() ? theories_of_sort(part) : part.is_array() ? kArrays : 0;
  return all;
}

bool has_few_indices(Sort sort) {
  constexpr std::uint64_t few = 1 << 16;
  if (sort.is_datatype())
    return std::ranges::any_of(sort.parts(), [](Sort part) {
      return part.is_array() && part.index().cardinality().value_or(few + 1) <= few;
    });
  if (!sort.is_array()) return false;
  return sort.index().is_array() || sort.index().cardinality().value_or(few + 1) <= few ||
         has_few_indices(sort.element());
}

Theories theories_of_operator(const Context& ctx, Term term) {
  if (ctx.is_constant(term) || ctx.op(term) == Op::ConstArray)
    return has_few_indices(ctx.sort(term)) ? kSmallFill : 0;
  if (ctx.op(term) == Op::Bound) return kQuantifiers;
  const auto is_unknown = [&](Term factor) { return !numeral(ctx, factor); };
  const bool product = ctx.op(term) == Op::Mul && std::ranges::count_if(ctx.arguments(term), is_unknown) > 1;
  return product || may_divide_by_zero(ctx, term) ? kNonlinear : 0;
}

bool is_sum_or_product(Op op) {
  return op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::BvAdd || op == Op::BvMul;
}

}  // namespace

void TheoryScanner::count_stores(Term term) {
  constexpr std::uint64_t large = 1 << 14;
  const Sort sort = ctx_->sort(term);
  if (!sort.is_array()) return;
  stores_ += ctx_->is_constant(term)       ? ctx_->value(term).entries().size()
             : ctx_->op(term) == Op::Store ? 1
                                           : 0;
  const std::uint64_t indices = sort.index().cardinality().value_or(UINT64_MAX);
  const bool is_filled = ctx_->is_constant(term) || ctx_->op(term) == Op::ConstArray;
  if (is_filled && (indices >= large || has_any(theories_of_sort(sort.index()), kFloats)))
    fewest_indices_ = std::min(fewest_indices_, indices);
}

Theories TheoryScanner::operator()(Term term) {
  constexpr std::uint32_t vast = 1'000'000;
  const auto done = [&](Term next) { return results_.contains(next); };
  post_order(*ctx_, term, done, [&](Term next) {
    Found found{theories_of_sort(ctx_->sort(next))};
    for (const Term argument : ctx_->arguments(next)) {
      const Found& below = results_.at(argument);
      found.theories |= below.theories;
      found.depth = std::max(found.depth, below.depth + 1);
      if (is_sum_or_product(ctx_->op(next)))
        found.merged_operands = std::min(vast, found.merged_operands + below.merged_operands + 1);
    }
    found.theories |= theories_of_operator(*ctx_, next);
    count_stores(next);
    if (found.depth > kDeepNesting || found.merged_operands == vast) found.theories |= kDeep;
    results_.emplace(next, found);
  });
  return results_.at(term).theories;
}

}  // namespace hone::detail
