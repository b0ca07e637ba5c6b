// What the subtypes in the model may change about an individual whose exact type is open.

#include <algorithm>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

/// Whether `other` has something that `known` lacks, and that gives a value or takes part in computing one.
bool computes_otherwise(const Shape& other, const Shape& known, bool is_called) {
  const auto is_usage = [](const Element* member) { return member->kind == Element::Kind::Usage; };
  return std::ranges::any_of(other.lineage, [&](const Element* at) {
    return !known.has(at) && (at->value != nullptr || at->result != nullptr ||
                              (is_called && std::ranges::any_of(at->members, is_usage)));
  });
}

/// Whether `other` has a binding, a flow or a chain that `known` lacks, and that ends in one of the names.
bool links_otherwise(const Shape& other, const Shape& known, const std::set<std::string_view>& names) {
  const auto is_named = [&](const Path& end) {
    return !end.segments.empty() && names.contains(end.segments.back());
  };
  const auto is_new_link = [&](const Element* link) {
    return !known.has(link->owner) &&
           (is_named(link->target) || (link->keyword == Element::Keyword::Binding && is_named(link->source)));
  };
  const auto is_new_chain = [&](const Element* chain) {
    return !known.has(chain->owner) && is_named(chain->redefines[0]);
  };
  return std::ranges::any_of(other.links, is_new_link) ||
         std::ranges::any_of(other.deep_values, is_new_chain);
}

/// Whether `other` has a feature that subsets this one, and a value for it that the known owner lacks.
bool subsets_otherwise(Names& names, const Shape& other, Place place) {
  const auto is_new_value = [&](const Element* at) {
    return at->value != nullptr && !place.owner->shape->by_element.contains(at);
  };
  return std::ranges::any_of(other.features, [&](const Feature& feature) {
    return std::ranges::any_of(feature.elements, is_new_value) &&
           names.conforms(feature.first(), *place.declared().elements.back());
  });
}

}  // namespace

bool is_of_an_abstract_type(const Instance& instance) {
  const Elements& lineage = instance.shape->lineage;
  const auto type = std::ranges::find(lineage, Element::Kind::Definition, &Element::kind);
  return instance.parent != nullptr && type != lineage.end() && (*type)->is_abstract &&
         !(*type)->is_variation;
}

/// What the feature is in an owner of another shape.
const Shape* Elaborator::shape_within(const Shape& owner, Place place) {
  for (const Element* element : place.declared().elements) {
    if (const auto same = owner.by_element.find(element); same != owner.by_element.end())
      return &shape_of(owner.features[same->second].elements);
  }
  return nullptr;
}

/// The shapes that it has if it, or something that owns it, is of a more special type than is declared.
const std::vector<const Shape*>& Elaborator::other_shapes(const Instance& instance) {
  const auto [entry, is_new] = other_shapes_.try_emplace(&instance);
  std::vector<const Shape*>& shapes = entry->second;
  if (!is_new) return shapes;
  const auto add = [&](const Shape* shape) {
    if (shape != nullptr && shape != instance.shape && std::ranges::count(shapes, shape) == 0)
      shapes.push_back(shape);
  };
  const Elements& lineage = instance.shape->lineage;
  const auto type = std::ranges::find(lineage, Element::Kind::Definition, &Element::kind);
  const bool is_abstract = is_of_an_abstract_type(instance) && !instance.shape->is_evaluated_in_place();
  if (type != lineage.end() && (instance.is_arbitrary || is_abstract)) {
    for (const Element* special : names_.specialisations(**type)) {
      // Only a reference may stand for another usage.
      if (instance.is_arbitrary || special->kind == Element::Kind::Definition) add(&shape_of({special}));
    }
  }
  if (!instance.feature) return shapes;
  for (const Shape* owner : other_shapes(*instance.parent))
    add(shape_within(*owner, {instance.parent, *instance.feature}));
  return shapes;
}

/// Whether a subtype of one of its owners gives another value to the feature, or to a part that it lies in.
bool Elaborator::may_be_overridden(Place place, bool yields_to_links) {
  std::set<std::string_view> names;
  for (Place step = place;; step = {step.owner->parent, *step.owner->feature}) {
    if (step != place || yields_to_links) names.insert(step.declared().name);
    const Shape& known = shape_of(step.declared().elements);
    for (const Shape* owner : other_shapes(*step.owner)) {
      if (yields_to_links && subsets_otherwise(names_, *owner, step)) return true;
      const Shape* other = shape_within(*owner, step);
      if (links_otherwise(*owner, *step.owner->shape, names) ||
          (other != nullptr && computes_otherwise(*other, known, known.is_evaluated_in_place())))
        return true;
    }
    if (!step.owner->feature) return false;
  }
}

/// The caveat on the result of a calculation or a constraint that a subtype of its owner redefines.
Term Elaborator::override_caveat(const Instance& callee) {
  if (callee.parent == nullptr) return kFalse;
  const Element& usage = *callee.shape->lineage[0];
  const auto feature = callee.parent->shape->by_element.find(&usage);
  if (feature == callee.parent->shape->by_element.end()) return kFalse;
  const Place place{callee.parent, feature->second};
  if (!may_be_overridden(place, false)) return kFalse;
  return algebra_.caveat(
      Gap(usage.span, "'" + path_text(path_of(place)) + "' may belong to a subtype that redefines it"));
}

bool Elaborator::may_have_more_parts(const Instance& owner) {
  return std::ranges::any_of(other_shapes(owner), [&](const Shape* other) {
    return std::ranges::any_of(other->features, [&](const Feature& feature) {
      const Shape& shape = shape_of(feature.elements);
      return !owner.shape->by_element.contains(feature.elements.back()) &&
             (shape.has(Element::Keyword::Part) || shape.has(Element::Keyword::Item));
    });
  });
}

}  // namespace hone::sysml::detail
