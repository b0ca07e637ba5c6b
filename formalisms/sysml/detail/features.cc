#include <algorithm>

#include <absl/cleanup/cleanup.h>

#include "hone/formalisms/sysml/detail/elaborator.h"
#include "hone/formalisms/sysml/oracle.h"

namespace hone::sysml::detail {
namespace {

using Keyword = Element::Keyword;
using DatumKind = Datum::Kind;

bool sets_a_member(const Element& usage) {
  return std::ranges::any_of(usage.members, [](const Element* member) {
    return member->kind == Element::Kind::Usage && !member->redefines.empty() &&
           (member->value != nullptr || sets_a_member(*member));
  });
}

bool comes_in_through_a_port(Place place) {
  const Shape& port = *place.owner->shape;
  const bool is_conjugated =
      std::ranges::any_of(port.lineage, [](const Element* at) { return at->says("~"); });
  const auto comes_in = [&](const Element* at) {
    using enum Element::Direction;
    return at->direction == InOut || at->direction == (is_conjugated ? Out : In);
  };
  return port.has(Keyword::Port) && std::ranges::any_of(place.declared().elements, comes_in);
}

/// Whether a usage of a part binds the value, so that it holds whichever subtype the part has.
bool is_bound_by_a_usage(Place place, const Valuation& given) {
  if (given.valued->binds == Element::Binds::ByDefault) return false;
  const Instance* outermost = nullptr;
  for (const Instance* at = place.owner; at != nullptr; at = at->parent) {
    if (at->is_arbitrary || is_of_an_abstract_type(*at)) outermost = at;
  }
  if (outermost == nullptr) return false;
  for (const Instance* above = outermost->parent; above != nullptr; above = above->parent) {
    if (above == given.frame.instance) return true;
  }
  const Element* body = given.valued->owner;
  while (body->kind == Element::Kind::Usage && body != outermost->shape->lineage[0]) body = body->owner;
  return body->kind == Element::Kind::Usage;
}

void add_terms_of(const Datum& datum, std::vector<Term>& terms) {
  terms.push_back(datum.present);
  if (datum.kind <= DatumKind::Number) terms.push_back(datum.term);
  for (const auto& [when, instance] : datum.options)
    terms.push_back(instance->is_text() ? instance->text_index : when);
  for (const Datum::Option& option : datum.options) terms.push_back(option.when);
  for (const Datum& item : datum.items) add_terms_of(item, terms);
}

}  // namespace

bool is_literal(const Expression& expression) {
  using enum Expression::Kind;
  if (expression.kind == Quantity) return is_literal(*expression.operands[0]);
  if (expression.kind != Operator && expression.kind != Sequence) return expression.kind <= Infinity;
  return std::ranges::all_of(expression.operands,
                             [](const Expression* operand) { return is_literal(*operand); });
}

bool comes_from_outside(Place place) {
  const Elements& elements = place.declared().elements;
  if (std::ranges::any_of(elements,
                          [](const Element* at) { return at->says("constant") || at->says("const"); }))
    return false;
  const auto is_inward = [](const Element* at) {
    return at->direction == Element::Direction::In || at->direction == Element::Direction::InOut;
  };
  const Shape& holder = *place.owner->shape;
  if (holder.has(Keyword::Port) ? comes_in_through_a_port(place)
                                : !holder.is_evaluated_in_place() && std::ranges::any_of(elements, is_inward))
    return true;
  return place.owner->feature && comes_from_outside({place.owner->parent, *place.owner->feature});
}

void Elaborator::pin(Place place, Datum value) {
  place.slot().value = std::move(value);
  place.slot().is_pinned = place.slot().is_given = true;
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
  typed.nature = type->nature;
  typed.unit_factor = datum.unit_factor;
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
    for (const Datum& item : objects.items) items.emplace_back(settled(place, item)).present = item.present;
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
  if (alternatives.empty()) return objects;
  Datum chosen = first_of(alternatives, place.declared().first().span);
  chosen.fault = algebra_.any({objects.fault, chosen.fault});
  return chosen;
}

/// The value that the feature takes from another, in place of a default or of none.
std::optional<Datum> Elaborator::given_from_elsewhere(Place place) {
  if (const std::optional<Place> source = tied_source(place)) return value(*source);
  const std::optional<Valuation> given = valuation(place);
  const bool is_chained = given && given->frame.instance != place.owner;
  if (const auto named = referent(place); named && !is_chained) return follow(*named->first, named->second);
  if (!given || given->valued->binds == Element::Binds::ByDefault) {
    if (auto bound = bound_value(place)) return bound;
  }
  if (is_chained) return own_value(place, *given);
  if (const std::optional<Place> same = sole_superset(place)) return value(*same);
  return value_in_whole(place);
}

/// Why the value that `derive` gives may not be the only one that the model allows.
std::optional<Gap> Elaborator::doubt_about(Place place) {
  const Feature& feature = place.declared();
  if (feature.doubt) return feature.doubt;
  const Shape& shape = shape_of(feature.elements);
  const std::string name = "'" + std::string(feature.name) + "'";
  const Element* valued = shape.with(&Element::value);
  if (valued == nullptr) {
    const bool is_one = std::ranges::none_of(feature.elements, &Element::upper) &&
                        place.owner->shape->lineage[0]->kind != Element::Kind::Package;
    if (!feature.is_subsetted || !is_one || shape.scalar || shape.features.empty()) return std::nullopt;
    return Gap(feature.first().span, name + " has one value, so it may be the feature that subsets it");
  }
  for (const Element* other : feature.elements) {
    if (!shape.scalar && shape.variants.empty() && sets_a_member(*other))
      return Gap(other->span,
                 name + " has a value as a whole, and its body gives values to its features too");
    if (other->value != nullptr && !names_.conforms(*valued, *other) &&
        other->value->span.text() != valued->value->span.text())
      return Gap(other->span, name + " inherits two values, and neither overrides the other");
  }
  if (std::ranges::count(feature.elements, valued) > 0) return std::nullopt;
  const auto subsetted = place.owner->shape->by_element.find(valued);
  const bool is_stale =
      subsetted != place.owner->shape->by_element.end() &&
      shape_of(Place{place.owner, subsetted->second}.declared().elements).with(&Element::value) != valued;
  if (!is_stale && valued->upper == nullptr && valued->value->kind != Expression::Kind::Sequence)
    return std::nullopt;
  return Gap(feature.first().span,
             "nothing says which values " + name + " takes from the feature that it subsets");
}

bool Elaborator::changes(const Datum& datum) {
  std::vector<Term> terms;
  add_terms_of(datum, terms);
  return std::ranges::any_of(terms, [&](Term term) { return mentions(algebra_.ctx(), term, changing_); }) ||
         has_changing_fields(datum);
}

bool Elaborator::has_changing_fields(Instance& structured) {
  if (!open_structures_.insert(structured.shape).second) return false;  // Its type contains itself.
  const absl::Cleanup close = [&] { open_structures_.erase(structured.shape); };
  for (std::size_t i = 0; i < structured.shape->features.size(); ++i) {
    const Feature& field = structured.shape->features[i];
    if (shape_of(field.elements).is_evaluated_in_place() || is_link(field.first()) || is_self(field.first()))
      continue;
    try {
      if (changes(value({&structured, i}))) return true;
    } catch (const Gap&) {
      continue;  // It comes again if the field is read.
    }
  }
  return false;
}

bool Elaborator::has_changing_fields(const Datum& datum) {
  const auto has_some = [&](const Datum::Option& option) {
    return option.instance->is_structured_value() && has_changing_fields(*option.instance);
  };
  return !changing_.empty() &&
         (std::ranges::any_of(datum.options, has_some) ||
          std::ranges::any_of(datum.items, [&](const Datum& item) { return has_changing_fields(item); }));
}

/// What the feature's own expression gives it.
Datum Elaborator::own_value(Place place, const Valuation& given) {
  const Element& valued = *given.valued;
  Datum own = conformed(place, evaluate(*valued.value, given.frame), valued.value->span);
  const std::string name(place.declared().name);
  if (valued.binds == Element::Binds::Initially && !place.owner->is_call &&
      !place.owner->shape->is_evaluated_in_place() && changes(own))
    throw Gap(valued.span, "the first value of '" + name + "' comes from one that changes");
  if (place.owner->is_arbitrary || comes_in_through_a_port(place))
    return overridable(place, valued, std::move(own));
  if (place.owner->is_call) return own;
  const bool is_redefined = valued.owner->kind == Element::Kind::Definition &&
                            is_of_an_abstract_type(*place.owner) && names_.is_overridden(valued);
  if (is_redefined || (may_be_overridden(place, valued.binds == Element::Binds::ByDefault) &&
                       !is_bound_by_a_usage(place, given))) {
    const std::string why = is_of_an_abstract_type(*place.owner)
                                ? "' has an abstract type, whose subtypes may override '"
                                : "' lies in a part whose subtypes may override '";
    const Gap open(valued.span, "'" + path_text(place.owner->path) + why + name + "'");
    own.fault = algebra_.any({own.fault, algebra_.caveat(open)});
  }
  return own;
}

Datum Elaborator::derive(Place place) {
  const Feature& feature = place.declared();
  const Shape& shape = shape_of(feature.elements);
  const Element* valued = shape.with(&Element::value);
  if (const auto unknown = unknowns_.find(&feature.first()); unknown != unknowns_.end())
    throw Gap(unknown->second);
  if (auto given = given_from_elsewhere(place))
    return conformed(place, std::move(*given), feature.first().span);
  if (auto quantity = quantity_from_parts(place)) return *quantity;
  if (valued == nullptr && feature.has_role(Element::Role::Return)) {
    const Span& at = feature.first().span;
    if (place.owner->shape->with(&Element::result) != nullptr) return result(*place.owner, at);
    if (!shape.scalar && shape.variants.empty() &&
        std::ranges::none_of(feature.elements, [](const Element* one) { return sets_a_member(*one); }))
      throw Gap(at, "nothing says what '" + std::string(feature.name) + "' returns");
  }
  const Element* uncounted = valued == nullptr && has_open_count(place) ? &feature.first() : nullptr;
  if (valued != nullptr && !is_composed(place))
    return own_value(place, {valued, {place.owner, valued->owner, place.feature}});
  if (const std::optional<Place> same = sole_subset(place)) return value(*same);
  const bool is_bare = std::ranges::all_of(shape.lineage, [](const Element* at) {
    return at->kind == Element::Kind::Usage &&
           (at->keyword == Keyword::Attribute || at->keyword == Keyword::None) &&
           at->role != Element::Role::Subject;
  });
  const bool is_valueless =
      !is_composed(place) || (is_bare && shape.features.empty() && shape.variants.empty());
  Datum made = is_valueless ? valueless(place)
                            : conformed(place, settled(place, structure(place)), feature.first().span);
  if (!is_valueless) note_copies(place);
  made.uncounted = uncounted;
  return made;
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
  // The value is kept, so it must not depend on the branch that happens to read it first.
  const Term outer_reached = std::exchange(reached_, place.owner->reached);
  const absl::Cleanup close = [&] {
    slot.is_open = false;
    reached_ = outer_reached;
    if (!is_parameter) trail_.uses = std::move(outer_uses);
  };
  Datum derived = derive(place);
  if (const std::optional<Gap> doubt = doubt_about(place)) {
    // A part is still one that the model allows, but a value may be plainly wrong.
    if (!is_composed(place)) throw Gap(*doubt);
    derived.fault = algebra_.any({derived.fault, algebra_.caveat(*doubt)});
  }
  return slot.value.emplace(std::move(derived));
}

/// Two values of the same types are equal if each of their features is.
Datum Elaborator::equal_structures(Instance& a, Instance& b, const Span& at) {
  const Descent descent(depth_, kMostLevels, at);
  const auto types_of = [](const Instance& one) {
    std::set<const Element*> types;
    for (const Element* element : one.is_text() ? Elements() : one.shape->lineage) {
      if (element->kind == Element::Kind::Definition) types.insert(element);
    }
    return types;
  };
  if (!a.is_structured_value() || !b.is_structured_value() || types_of(a) != types_of(b) ||
      a.shape->features.size() != b.shape->features.size() || !a.shape->unresolved.empty() ||
      !b.shape->unresolved.empty())
    throw Gap(at, "only structured attributes of the same type are compared here");
  std::vector<Term> matches;
  std::vector<Term> faults;
  for (std::size_t i = 0; i < a.shape->features.size(); ++i) {
    const Feature& feature = a.shape->features[i];
    const Shape& shape = shape_of(feature.elements);
    if (shape.has(Keyword::Constraint) || shape.has(Keyword::Calc) || is_link(feature.first()) ||
        is_self(feature.first()))
      continue;
    const auto same = b.shape->by_element.find(feature.elements.back());
    const Datum other = same != b.shape->by_element.end() ? value({&b, same->second})
                                                          : member(Datum::object(b), feature.name, at);
    const Datum equal = algebra_.equal(algebra_.sequence({value({&a, i})}), algebra_.sequence({other}), at);
    matches.push_back(equal.term);
    faults.push_back(equal.fault);
  }
  if (matches.empty()) throw Gap(at, "these attributes have no features to compare them by");
  if (a.is_arbitrary || b.is_arbitrary)
    faults.push_back(algebra_.caveat(Gap(at, "one of these may be of a more special type")));
  return Datum::boolean(algebra_.ctx().all(matches), algebra_.ctx().any(faults));
}

Datum Elaborator::member(const Datum& object, std::string_view name, const Span& at) {
  if (object.kind == DatumKind::Sequence) {
    std::vector<Datum> members{Datum{.fault = object.fault, .uncounted = object.uncounted}};
    for (const Datum& item : object.items) {
      members.push_back(member(item, name, at));
      members.back().present = item.present;
    }
    return algebra_.sequence(members);
  }
  if (object.kind == DatumKind::Number && name == "num") return numeric_part(object, at);
  std::vector<Alternative> alternatives;
  for (const auto& [when, instance] : algebra_.expect(DatumKind::Object, object, at).options) {
    alternatives.emplace_back(when, [&, owner = instance] {
      if (owner->shape != nullptr && owner->shape->by_name.contains(name))
        return value({owner, owner->shape->by_name.at(name)});
      if (owner->shape != nullptr && name == "result") return result(*owner, at);
      if (auto implied = library_feature(*owner, name, at)) return *implied;
      const bool lacks_type = owner->shape != nullptr && !owner->shape->unresolved.empty();
      if (lacks_type) throw unresolved(*owner->shape->unresolved[0]);
      throw Gap(at, "'" + text_of(at) + "' is unresolved: there is no feature '" + std::string(name) + "'");
    });
  }
  Datum found = first_of(alternatives, at);
  found.fault = algebra_.any({object.fault, found.fault});
  if (object.uncounted != nullptr) found.uncounted = object.uncounted;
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
