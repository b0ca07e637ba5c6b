#include "hone/solver/detail/datatype_projection.h"

#include <algorithm>

#include "hone/core/datatypes.h"

namespace hone::detail {

std::optional<Term> in_terms_of_fields(Context& ctx, Term literal, Evaluator& model) {
  const bool differs = ctx.op(literal) == Op::Not;
  const Term atom = differs ? ctx.argument(literal, 0) : literal;
  if (ctx.op(atom) != Op::Eq || !ctx.sort(ctx.argument(atom, 0)).is_datatype()) return std::nullopt;
  const Term a = ctx.argument(atom, 0);
  const Term b = ctx.argument(atom, 1);
  if (!as_construction(ctx, a) && !as_construction(ctx, b)) return std::nullopt;
  const Value left = model(a);
  const Value right = model(b);
  const std::uint32_t constructor = as_construction(ctx, a) ? left.constructor() : right.constructor();
  const Term both = ctx.all({test_of(ctx, a, constructor), test_of(ctx, b, constructor)});
  if (left.constructor() != right.constructor()) return ctx.negate(both);
  std::vector<Term> equations;
  for (std::uint32_t field = 0; field < left.fields().size(); ++field)
    equations.push_back(ctx.eq(field_of(ctx, a, constructor, field), field_of(ctx, b, constructor, field)));
  return ctx.all({both, differs ? ctx.negate(ctx.all(equations)) : ctx.all(equations)});
}

}  // namespace hone::detail
