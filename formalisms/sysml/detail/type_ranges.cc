#include "hone/formalisms/sysml/detail/type_ranges.h"

#include <algorithm>

#include "hone/core/walk.h"
#include "hone/formalisms/sysml/oracle.h"

namespace hone::sysml::detail {
namespace {

Term lies_outside_its_type(Elaborator& elaborator, Place place) {
  using Type = ScalarType::Kind;
  Algebra& algebra = elaborator.algebra();
  const std::optional<Datum>& value = place.slot().value;
  const Shape& shape = elaborator.shape_of(place.declared().elements);
  const Type type = shape.scalar ? shape.scalar->kind : Type::Real;
  if (!value || value->kind != Datum::Kind::Number || type == Type::Real || type > Type::Positive)
    return kFalse;
  const auto keeps_it_within = [&](const Input& input) {
    return input.read == value->term && input.kind == Input::Kind::Integer &&
           (type == Type::Integer || input.least.value_or(-1) >= (type == Type::Natural ? 0 : 1));
  };
  if (std::ranges::any_of(algebra.problem().inputs, keeps_it_within)) return kFalse;
  const Term is_whole = algebra.make(Op::Eq, {algebra.floor(*value).term, value->term});
  const Term is_enough =
      type == Type::Integer
          ? kTrue
          : algebra.make(Op::Le, {algebra.constant(type == Type::Natural ? 0 : 1), value->term});
  return algebra.all(
      {place.owner->active, place.owner->reached, algebra.ctx().negate(algebra.all({is_whole, is_enough}))});
}

void fault_checks_on(Algebra& algebra, Place place, Term is_outside, const std::string& why) {
  Context& ctx = algebra.ctx();
  const std::vector<Term> read = hone::variables_of(ctx, is_outside);
  for (Check& check : algebra.problem().checks) {
    if (!mentions(ctx, check.holds, read)) continue;
    const Term is_no_instance = algebra.all({is_outside, check.assumed, ctx.negate(check.holds)});
    check.fault = algebra.any({check.fault, algebra.hazard(is_no_instance, place.declared().first().span,
                                                           "'" + path_text(path_of(place)) + "' " + why)});
  }
}

/// The individuals behind references that have a free value somewhere within them.
std::vector<Instance*> partly_free_referents(Elaborator& elaborator) {
  const auto is_free = [](const auto& entry) { return entry.second.is_pinned && !entry.second.is_given; };
  std::vector<Instance*> found;
  std::set<const Instance*> seen;
  for (Instance& instance : elaborator.instances()) {
    if (instance.is_payload || std::ranges::none_of(instance.slots, is_free)) continue;
    for (Instance* at = &instance; at != nullptr && at->is_arbitrary; at = at->parent) {
      if (seen.insert(at).second) found.push_back(at);
    }
  }
  return found;
}

/// When an assert that is no check of the scope is false.
Term breaks_its_assert(Elaborator& elaborator, Place place) {
  Algebra& algebra = elaborator.algebra();
  const Span& at = place.declared().first().span;
  if (!place.declared().has_role(Element::Role::Assert) || place.slot().structure) return kFalse;
  try {
    Instance& constraint =
        *algebra.expect(Datum::Kind::Object, elaborator.structure(place), at).options.at(0).instance;
    const Datum truth = algebra.expect(Datum::Kind::Boolean, elaborator.result(constraint, at), at);
    return algebra.all(
        {place.owner->active, is_denied(*constraint.shape) ? truth.term : algebra.ctx().negate(truth.term)});
  } catch (const Gap&) {
    return kFalse;  // It rules nothing out.
  }
}

}  // namespace

void fault_values_outside_their_types(Elaborator& elaborator) {
  for (Instance* referent : partly_free_referents(elaborator)) {
    for (std::size_t i = 0; i < referent->shape->features.size(); ++i) {
      const Term is_broken = breaks_its_assert(elaborator, {referent, i});
      if (!is_broken.is_false())
        fault_checks_on(elaborator.algebra(), {referent, i}, is_broken, "is false, but its type asserts it");
    }
  }
  for (Instance& instance : elaborator.instances()) {
    if (instance.is_text() || instance.is_payload) continue;
    for (const auto& [feature, slot] : instance.slots) {
      const Term is_outside = lies_outside_its_type(elaborator, {&instance, feature});
      if (!is_outside.is_false())
        fault_checks_on(elaborator.algebra(), {&instance, feature}, is_outside,
                        "has a value outside its type");
    }
  }
}

}  // namespace hone::sysml::detail
