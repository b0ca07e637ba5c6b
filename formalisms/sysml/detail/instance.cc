#include "hone/formalisms/sysml/detail/instance.h"

#include <algorithm>
#include <ranges>

#include <absl/strings/str_cat.h>

namespace hone::sysml::detail {

Shape::Shape(Names& names, const Elements& elements) : lineage(names.lineage(elements)) {
  for (const Element* element : lineage) {
    const Heritage& heritage = names.heritage(*element);
    unresolved.insert(unresolved.end(), heritage.unresolved.begin(), heritage.unresolved.end());
    for (const std::string_view name : heritage.builtins) {
      const ScalarType type = builtin_type(name).value_or(ScalarType());
      if (scalar && type.kind <= scalar->kind && (scalar->dimension || !type.dimension)) continue;
      scalar = type;
      scalar_name = name;
    }
    if (variants.empty() &&
        !std::ranges::any_of(lineage, is_variant, [](auto* at) -> auto& { return *at; })) {
      std::ranges::copy_if(element->members, std::back_inserter(variants),
                           [](const Element* member) { return is_variant(*member); });
    }
  }
  gather_features(names);
}

bool Shape::is_deep(const Element& member) {
  if (member.redefines.empty() || member.redefines[0].segments.size() < 2 ||
      std::ranges::none_of(features,
                           [&](const Feature& at) { return at.name == member.redefines[0].segments[0]; }))
    return false;
  if (member.value != nullptr) deep_values.push_back(&member);
  if (!member.members.empty())
    gaps.emplace_back(member.span, "a redefinition through a chain can only give a value here");
  return true;
}

/// A usage joins the feature of what it redefines, which is more general and so has come before.
void Shape::add_feature(const Element& member, const Heritage& heritage) {
  std::optional<std::size_t> joined;
  // Of two usages in one body that redefine the same feature, the second is one of its own.
  const auto join = [&](std::size_t feature) {
    if (!joined && features[feature].first().owner != member.owner) joined = feature;
  };
  for (const Element* redefined : heritage.redefined) {
    if (by_element.contains(redefined)) join(by_element.at(redefined));
  }
  // Namesakes from two generals are one attribute, but two checks.
  const bool is_check =
      member.keyword == Element::Keyword::Constraint || member.keyword == Element::Keyword::Requirement;
  if (!is_check && by_name.contains(declared_name(member))) join(by_name.at(declared_name(member)));
  const std::size_t place = by_element[&member] = joined.value_or(features.size());
  if (!joined) features.emplace_back();
  Feature& feature = features[place];
  feature.elements.insert(feature.elements.begin(), &member);
  if (!name_of(member).empty()) feature.name = name_of(member);
  if (!declared_name(member).empty()) by_name[declared_name(member)] = place;
  if (!member.short_name.empty()) by_name[member.short_name] = place;
}

void Shape::gather_features(Names& names) {
  for (const Element* owner : lineage | std::views::reverse) {
    for (const Element* member : owner->members) {
      if (member->kind != Element::Kind::Usage || is_variant(*member)) continue;
      const Heritage& heritage = names.heritage(*member);
      const bool sets_something = member->value != nullptr || !member->members.empty();
      if (sets_something && !member->redefines.empty() && heritage.redefined.empty() && !is_self(*member))
        gaps.push_back(detail::unresolved(member->redefines[0]));
      if (member->keyword == Element::Keyword::Binding || member->span.text().starts_with("flow"))
        links.push_back(member);
      if (!is_deep(*member)) add_feature(*member, heritage);
    }
  }
  for (std::size_t i = 0; i < features.size(); ++i) {
    if (!features[i].name.empty()) by_name.try_emplace(features[i].name, i);
  }
}

std::optional<std::size_t> Shape::feature_with(Element::Role role) const {
  for (std::size_t i = 0; i < features.size(); ++i) {
    if (features[i].has_role(role)) return i;
  }
  return std::nullopt;
}

const Element* Shape::with(const Expression* Element::* field) const {
  const auto found = std::ranges::find_if(lineage, [&](const Element* at) { return at->*field != nullptr; });
  return found == lineage.end() ? nullptr : *found;
}

std::optional<bool> is_same(const Instance& a, const Instance& b) {
  if (&a == &b || (a.identity != nullptr && a.identity == b.identity)) return true;
  const auto is_data = [](const Instance& at) {
    return at.shape != nullptr && at.identity == nullptr && at.shape->has(Element::Keyword::Attribute);
  };
  return is_data(a) || is_data(b) ? std::nullopt : std::optional(false);
}

std::string path_text(std::span<const Access> path) {
  std::string text;
  for (const Access& step : path) {
    if (step.name.empty()) continue;
    absl::StrAppend(&text, text.empty() ? "" : ".", step.name);
    if (step.index) absl::StrAppend(&text, "#(", *step.index + 1, ")");
    if (step.variant != nullptr) absl::StrAppend(&text, "::", std::string(name_of(*step.variant)));
  }
  return text;
}

}  // namespace hone::sysml::detail
