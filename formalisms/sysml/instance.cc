#include "hone/formalisms/sysml/instance.h"

#include <algorithm>
#include <ranges>

#include <absl/strings/str_cat.h>

namespace hone::sysml::detail {
namespace {

/// Among the parameters of its owner that have its direction.
std::ptrdiff_t parameter_place(const Element& parameter) {
  const Elements& members = parameter.owner->members;
  return std::count_if(members.begin(), std::ranges::find(members, &parameter), [&](const Element* other) {
    return other->direction == parameter.direction && other->role == Element::Role::None;
  });
}

/// Whether its name ties it to one inherited parameter, and its place to another.
bool is_out_of_place(const Element& member, const Heritage& heritage) {
  const Element::Keyword holder = member.owner->keyword;
  if (member.direction == Element::Direction::None || member.role != Element::Role::None ||
      !member.redefines.empty() || heritage.redefined.empty() || holder < Element::Keyword::Calc ||
      holder > Element::Keyword::Action)
    return false;
  const Element& inherited = *heritage.redefined.back();
  return inherited.direction == member.direction && inherited.redefines.empty() &&
         parameter_place(inherited) != parameter_place(member);
}

}  // namespace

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
  if (member.redefines.empty() || member.redefines[0].segments.size() < 2) return false;
  const auto is_first_step = [&](const Element* at) {
    return at->kind == Element::Kind::Usage && name_of(*at) == member.redefines[0].segments[0];
  };
  if (std::ranges::none_of(
          lineage, [&](const Element* at) { return std::ranges::any_of(at->members, is_first_step); }))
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
  const auto namesake = by_name.find(declared_name(member));
  const bool has_visible_namesake =
      namesake != by_name.end() && !features[namesake->second].first().is_private;
  if (!is_check && has_visible_namesake && !member.is_private) join(namesake->second);
  const bool is_hidden = member.is_private && has_visible_namesake && !joined;
  const std::size_t place = by_element[&member] = joined.value_or(features.size());
  if (!joined) features.emplace_back();
  Feature& feature = features[place];
  feature.elements.insert(feature.elements.begin(), &member);
  if (!name_of(member).empty()) feature.name = name_of(member);
  if (!declared_name(member).empty() && !is_hidden) by_name[declared_name(member)] = place;
  if (!member.short_name.empty()) by_name[member.short_name] = place;
}

/// Notes what the member does to features other than its own.
void Shape::relate(const Element& member, const Heritage& heritage) {
  const std::size_t own = by_element.at(&member);
  const bool sets_something = member.value != nullptr || !member.members.empty();
  for (const Element* redefined : heritage.redefined) {
    const auto other = by_element.find(redefined);
    const std::string name(name_of(*redefined));
    if (other == by_element.end() && sets_something)
      gaps.emplace_back(member.span, "this redefines '" + name + "', which its owner does not inherit");
    if (other != by_element.end() && other->second != own)
      features[other->second].doubt =
          Gap(member.span, "this further redefinition of '" + name + "' is not modelled");
  }
  for (const Element* subsetted : heritage.subsetted) {
    if (by_element.contains(subsetted) && !member.is_portion)
      features[by_element.at(subsetted)].is_subsetted = true;
  }
  if (is_out_of_place(member, heritage))
    features[own].doubt =
        Gap(member.span,
            "'" + member.name +
                "' has the name of one parameter and the place of another; use ':>>' to say which it is");
  const auto namesake = by_name.find(declared_name(member));
  if (namesake != by_name.end() && namesake->second != own &&
      features[namesake->second].first().owner == member.owner)
    features[own].doubt = features[namesake->second].doubt =
        Gap(member.span, "'" + std::string(declared_name(member)) + "' is declared twice");
}

void Shape::note_lost_redefinitions(const Element& member, const Heritage& heritage) {
  if ((member.value == nullptr && member.members.empty()) || is_self(member)) return;
  for (const Path& path : member.redefines) {
    const bool is_lost = member.value != nullptr ? heritage.redefined.empty()
                                                 : std::ranges::count(heritage.unresolved, &path) > 0;
    const bool is_of_a_quantity = scalar && (path.segments.back() == "num" || path.segments.back() == "mRef");
    if (is_lost && !is_of_a_quantity) gaps.push_back(detail::unresolved(path));
  }
}

void Shape::gather_features(Names& names) {
  Elements added;
  for (const Element* owner : lineage | std::views::reverse) {
    Elements members = owner->members;
    if (const Element* payload = payload_of(*owner)) members.push_back(payload);
    for (const Element* member : members) {
      if (member->kind != Element::Kind::Usage || is_variant(*member)) continue;
      const Heritage& heritage = names.heritage(*member);
      note_lost_redefinitions(*member, heritage);
      if (is_link(*member)) links.push_back(member);
      if (!is_deep(*member)) add_feature(*added.emplace_back(member), heritage);
    }
  }
  for (const Element* member : added) relate(*member, names.heritage(*member));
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

bool is_denied(const Shape& shape) {
  const auto stated =
      std::ranges::find_if(shape.lineage, [](const Element* at) { return at->role != Element::Role::None; });
  return stated != shape.lineage.end() && (*stated)->is_negated;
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
