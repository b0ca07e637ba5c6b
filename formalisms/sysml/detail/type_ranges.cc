#include "hone/formalisms/sysml/detail/type_ranges.h"

#include <algorithm>

#include "hone/core/walk.h"
#include "hone/formalisms/sysml/detail/oracle.h"

namespace hone::sysml::detail {
namespace {

Term lies_outside_its_type(Elaborator& elaborator, Place place) {
  using Type = ScalarType::Kind;
  Algebra& algebra = elaborator.algebra();
  const std::optional<Datum>& value = place.slot().value;
  const Shape& shape = elaborator.shape_of(place.declared().elements);
  const Type type = shape.scalar ? shape.scalar->kind : Type::Real;
  if (!value || value->kind != Datum::Kind::Number || type == Type::Real || type > Type::Positive ||
      std::ranges::count(algebra.problem().inputs, value->term, &Input::read) > 0)
    return kFalse;
  const Term is_whole = algebra.make(Op::Eq, {algebra.floor(*value).term, value->term});
  const Term is_enough =
      type == Type::Integer
          ? kTrue
          : algebra.make(Op::Le, {algebra.constant(type == Type::Natural ? 0 : 1), value->term});
  return algebra.all({place.owner->active, algebra.ctx().negate(algebra.all({is_whole, is_enough}))});
}

void fault_checks_on(Algebra& algebra, Place place, Term is_outside) {
  Context& ctx = algebra.ctx();
  const std::vector<Term> read = hone::variables_of(ctx, is_outside);
  for (Check& check : algebra.problem().checks) {
    if (!mentions(ctx, check.holds, read)) continue;
    const Term is_no_instance = algebra.all({is_outside, check.assumed, ctx.negate(check.holds)});
    check.fault = algebra.any(
        {check.fault, algebra.hazard(is_no_instance, place.declared().first().span,
                                     "'" + path_text(path_of(place)) + "' has a value outside its type")});
  }
}

}  // namespace

void fault_values_outside_their_types(Elaborator& elaborator) {
  for (Instance& instance : elaborator.instances()) {
    if (instance.is_text() || instance.is_call || instance.is_payload) continue;
    for (const auto& [feature, slot] : instance.slots) {
      const Term is_outside = lies_outside_its_type(elaborator, {&instance, feature});
      if (!is_outside.is_false()) fault_checks_on(elaborator.algebra(), {&instance, feature}, is_outside);
    }
  }
}

}  // namespace hone::sysml::detail
