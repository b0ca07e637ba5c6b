// What the objective of a case is about.

#include <algorithm>

#include "hone/formalisms/sysml/detail/collector.h"

namespace hone::sysml::detail {
namespace {

/// The first subject without a value, in the requirement or in those that it hands its subject to.
const Shape* open_subject(Elaborator& elaborator, const Shape& requirement, std::set<const Shape*>& seen) {
  if (!seen.insert(&requirement).second) return nullptr;
  if (const auto subject = requirement.feature_with(Element::Role::Subject)) {
    const Shape& shape = elaborator.shape_of(requirement.features[*subject].elements);
    return shape.with(&Element::value) == nullptr ? &shape : nullptr;
  }
  for (const Feature& feature : requirement.features) {
    const Shape& nested = elaborator.shape_of(feature.elements);
    if (!nested.has(Element::Keyword::Requirement)) continue;
    if (const Shape* found = open_subject(elaborator, nested, seen)) return found;
  }
  return nullptr;
}

const Element* definition_in(const Shape& shape) {
  const auto type = std::ranges::find(shape.lineage, Element::Kind::Definition, &Element::kind);
  return type == shape.lineage.end() ? nullptr : *type;
}

bool have_unrelated_types(const Shape& a, const Shape& b) {
  if (a.scalar && b.scalar)
    return a.scalar->dimension && b.scalar->dimension && *a.scalar->dimension != *b.scalar->dimension;
  const Element* ours = definition_in(a);
  const Element* theirs = definition_in(b);
  if (a.scalar || b.scalar) return (a.scalar ? theirs : ours) != nullptr;
  return ours != nullptr && theirs != nullptr && !a.has(theirs) && !b.has(ours);
}

}  // namespace

/// The library makes the result of a case the subject of its objective, except in a verification.
std::optional<Datum> Collector::result_as_subject(const Instance& objective, Instance& holder) {
  const Shape& shape = *holder.shape;
  const auto is_verification = [](const Element* at) { return at->says("verification"); };
  if (!objective.feature || !shape.features[*objective.feature].has_role(Element::Role::Objective) ||
      std::ranges::any_of(shape.lineage, is_verification))
    return std::nullopt;
  std::set<const Shape*> seen;
  const Shape* subject = open_subject(elaborator_, *objective.shape, seen);
  const std::optional<std::size_t> returned = shape.feature_with(Element::Role::Return);
  if (subject == nullptr || (!returned && shape.with(&Element::result) == nullptr)) return std::nullopt;
  if (returned && have_unrelated_types(*subject, elaborator_.shape_of(shape.features[*returned].elements)))
    return std::nullopt;
  const Datum result =
      returned ? elaborator_.value({&holder, *returned}) : elaborator_.result(holder, shape.lineage[0]->span);
  const bool is_structured = !subject->scalar && !subject->features.empty();
  return is_structured && result.kind <= Datum::Kind::Number ? std::nullopt : std::optional(result);
}

}  // namespace hone::sysml::detail
