#include "hone/core/datatypes.h"

#include <algorithm>
#include <array>

namespace hone {

std::string_view measure_name(Measure measure) {
  constexpr std::array<std::string_view, 3> names{"size", "sum", "depth"};
  return names.at(static_cast<std::size_t>(measure));
}

std::optional<Construction> as_construction(Context& ctx, Term term) {
  if (ctx.op(term) == Op::Construct)
    return Construction{ctx.indices(term).first, {ctx.arguments(term).begin(), ctx.arguments(term).end()}};
  const Sort sort = ctx.sort(term);
  if (!ctx.is_constant(term) || !sort.is_datatype()) return std::nullopt;
  const Value& value = ctx.value(term);
  Construction result{value.constructor(), {}};
  for (const Selector& selector : sort.constructors()[value.constructor()].selectors)
    result.fields.push_back(ctx.constant(selector.sort, value.fields()[result.fields.size()]));
  return result;
}

Term measure_from_fields(Context& ctx, Measure measure, Sort sort, std::uint32_t constructor,
                         absl::FunctionRef<Term(std::uint32_t, std::optional<Measure>)> part) {
  const std::vector<Selector>& selectors = sort.constructors()[constructor].selectors;
  std::optional<Term> total;
  for (std::uint32_t field = 0; field < selectors.size(); ++field) {
    const Sort held = selectors[field].sort;
    const bool is_node = sort.has_in_family(held);
    if (!is_node && (measure != Measure::Sum || !(held.is_int() || held.is_recursive()))) continue;
    const Term next = part(field, is_node         ? measure
                                  : held.is_int() ? std::nullopt
                                                  : std::optional(Measure::Size));
    total = !total                      ? next
            : measure == Measure::Depth ? ctx.ite(ctx.le(*total, next), next, *total)
                                        : ctx.add(*total, next);
  }
  return !total ? ctx.integer(0) : measure == Measure::Sum ? *total : ctx.add(*total, ctx.integer(1));
}

Number measure_of(Sort sort, const Value& value, Measure measure) {
  const std::vector<Selector>& selectors = sort.constructors()[value.constructor()].selectors;
  Number below;
  Number own;
  for (std::size_t i = 0; i < selectors.size(); ++i) {
    const Sort held = selectors[i].sort;
    if (sort.has_in_family(held)) {
      const Number next = measure_of(held, value.fields()[i], measure);
      below = measure == Measure::Depth ? std::max(below, next) : below + next;
      if (measure != Measure::Sum) own = 1;
    } else if (measure == Measure::Sum) {
      own += held.is_int()         ? value.fields()[i].number()
             : held.is_recursive() ? measure_of(held, value.fields()[i], Measure::Size)
                                   : 0;
    }
  }
  return own + below;
}

}  // namespace hone
