#include <algorithm>

#include <absl/cleanup/cleanup.h>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

using Keyword = Element::Keyword;
using DatumKind = Datum::Kind;

}  // namespace

void Elaborator::pin(Place place, Datum value) {
  place.slot().value = std::move(value);
  place.slot().is_pinned = true;
}

void Elaborator::forget_values() {
  for (Instance& instance : instances_) {
    for (auto& [feature, slot] : instance.slots) {
      if (!slot.is_pinned) slot.value.reset();
    }
  }
}

Datum Elaborator::conformed(Place place, Datum datum, const Span& at) {
  const std::optional<ScalarType>& type = shape_of(place.declared().elements).scalar;
  for (Datum& item : datum.items) item = conformed(place, item, at);
  if (!type || datum.kind != DatumKind::Number) return datum;
  if (type->kind == ScalarType::Kind::Real) datum.term = algebra_.real(datum.term);
  if (!type->dimension) return datum;
  Datum typed = Datum::number(algebra_.constant(1));
  typed.dimension = *type->dimension;
  typed.has_unit = typed.dimension.empty() && datum.has_unit;
  if (!datum.has_unit && (datum.has_bare_factor || datum.dimension.empty()))
    datum.dimension = typed.dimension;
  algebra_.align(datum, typed, at);
  return datum;
}

/// Variants and literals that have a value are that value.
Datum Elaborator::settled(Place place, const Datum& objects) {
  if (objects.kind == DatumKind::Sequence) {
    std::vector<Datum> items{Datum{.fault = objects.fault}};
    for (const Datum& item : objects.items) items.push_back(settled(place, item));
    return algebra_.sequence(items);
  }
  std::vector<Alternative> alternatives;
  for (const auto& [when, instance] : objects.options) {
    const Element* variant = instance->path.empty() ? nullptr : instance->path.back().variant;
    if (variant == nullptr || shape_of({variant}).with(&Element::value) == nullptr) return objects;
    alternatives.emplace_back(when, [=, this] {
      return evaluate(*shape_of({variant}).with(&Element::value)->value, {place.owner, variant->owner});
    });
  }
  return alternatives.empty() ? objects : first_of(alternatives, place.declared().first().span);
}

Datum Elaborator::derive(Place place) {
  const Feature& feature = place.declared();
  const Shape& shape = shape_of(feature.elements);
  const Element* valued = shape.with(&Element::value);
  if (auto given = redefined_from_outside(place))
    return conformed(place, std::move(*given), feature.first().span);
  if (valued == nullptr || valued->binds == Element::Binds::ByDefault) {
    if (auto bound = bound_value(place)) return conformed(place, std::move(*bound), feature.first().span);
  }
  if (!is_composed(place)) {
    if (valued == nullptr) return valueless(place);
    return conformed(place, evaluate(*valued->value, {place.owner, valued->owner, place.feature}),
                     valued->value->span);
  }
  const bool is_bare = std::ranges::all_of(shape.lineage, [](const Element* at) {
    return at->kind == Element::Kind::Usage &&
           (at->keyword == Keyword::Attribute || at->keyword == Keyword::None) &&
           at->role != Element::Role::Subject;
  });
  if (is_bare && shape.features.empty() && shape.variants.empty()) return valueless(place);
  return conformed(place, settled(place, structure(place)), feature.first().span);
}

Datum Elaborator::value(Place place) {
  Instance::Slot& slot = place.slot();
  if (slot.value) return *slot.value;
  const Span& at = place.declared().first().span;
  if (slot.is_open)
    throw Circular(at, "'" + std::string(place.declared().name) + "' is defined through itself");
  const Descent descent(depth_, kMostLevels, at);
  // What a constraint's parameter calls counts as called by the constraint; what an attribute calls does not.
  const bool is_parameter = place.owner->is_call || place.owner->shape->has(Keyword::Constraint);
  Elements outer_uses = is_parameter ? Elements() : trail_.uses;
  const Descent hidden(trail_.depth, kMostLevels, at);
  slot.is_open = true;
  const absl::Cleanup close = [&] {
    slot.is_open = false;
    if (!is_parameter) trail_.uses = std::move(outer_uses);
  };
  Datum derived = slot.value.emplace(derive(place));
  note_broken_bindings(place, derived);
  return derived;
}

Datum Elaborator::member(const Datum& object, std::string_view name, const Span& at) {
  if (object.kind == DatumKind::Sequence) {
    std::vector<Datum> members{Datum{.fault = object.fault}};
    for (const Datum& item : object.items) {
      members.push_back(member(item, name, at));
      members.back().present = item.present;
    }
    return algebra_.sequence(members);
  }
  if (object.kind == DatumKind::Number && name == "num") return Datum::number(object.term, object.fault);
  std::vector<Alternative> alternatives;
  for (const auto& [when, instance] : Algebra::expect(DatumKind::Object, object, at).options) {
    alternatives.emplace_back(when, [&, owner = instance] {
      if (owner->shape != nullptr && owner->shape->by_name.contains(name))
        return value({owner, owner->shape->by_name.at(name)});
      if (owner->shape != nullptr && name == "result") return result(*owner, at);
      const bool lacks_type = owner->shape != nullptr && !owner->shape->unresolved.empty();
      if (lacks_type) throw unresolved(*owner->shape->unresolved[0]);
      throw Gap(at, "'" + text_of(at) + "' is unresolved: there is no feature '" + std::string(name) + "'");
    });
  }
  Datum found = first_of(alternatives, at);
  found.fault = algebra_.any({object.fault, found.fault});
  return found;
}

/// An alternative that is a gap is a fault of just the configurations that take it.
Datum Elaborator::first_of(const std::vector<Alternative>& alternatives, const Span& at) {
  std::vector<std::pair<Term, Datum>> values;
  std::vector<std::pair<Term, Gap>> gaps;
  for (const auto& [when, make] : alternatives) {
    if (when.is_false()) continue;
    try {
      values.emplace_back(when, make());
    } catch (const Gap& gap) {
      if (values.empty() && (when.is_true() || &when == &alternatives.back().first)) throw;
      gaps.emplace_back(when, gap);
    }
  }
  if (values.empty()) throw gaps.empty() ? Gap(at, "nothing can be chosen here") : Gap(gaps[0].second);
  Datum chosen = values.back().second;
  for (std::size_t i = values.size() - 1; i-- > 0;)
    chosen = algebra_.choose(values[i].first, values[i].second, chosen, at);
  for (const auto& [when, gap] : gaps)
    chosen.fault = algebra_.ite(when, algebra_.fault_of(gap), chosen.fault);
  return chosen;
}

}  // namespace hone::sysml::detail
