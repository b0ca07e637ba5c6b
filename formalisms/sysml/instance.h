#pragma once

#include "hone/formalisms/sysml/datum.h"
#include "hone/formalisms/sysml/detail/names.h"
#include "hone/formalisms/sysml/detail/problem.h"

namespace hone::sysml::detail {

/// A usage together with all that it redefines.
struct Feature {
  Elements elements;  ///< The most special first.
  std::string_view name;
  std::optional<Gap> doubt = {};  ///< Another member has a say in its value.
  bool is_subsetted = false;      ///< By another feature of the same owner.

  const Element& first() const { return *elements[0]; }
  bool is(bool Element::* flag) const { return std::ranges::any_of(elements, flag); }
  bool has_role(Element::Role role) const { return std::ranges::count(elements, role, &Element::role) > 0; }
};

/// What the instances of some elements have in common.
struct Shape {
  Elements lineage;
  std::vector<Feature> features;  ///< The inherited ones first.
  absl::flat_hash_map<const Element*, std::size_t> by_element;
  std::map<std::string_view, std::size_t> by_name;
  std::optional<ScalarType> scalar;
  std::string_view scalar_name;
  std::vector<const Path*> unresolved;
  Elements links;         ///< Bindings and flows.
  Elements deep_values;   ///< Redefinitions through a chain of features, the inherited ones first.
  std::vector<Gap> gaps;  ///< Members that would have changed a value.
  Elements variants;      ///< Or literals.

  Shape(Names& names, const Elements& elements);
  bool has(const Element* element) const { return std::ranges::count(lineage, element) > 0; }
  bool has(Element::Keyword keyword) const {
    return std::ranges::count(lineage, keyword, &Element::keyword) > 0;
  }
  bool is_evaluated_in_place() const {
    using enum Element::Keyword;
    return has(Calc) || has(Constraint) || has(Requirement);
  }
  std::optional<std::size_t> feature_with(Element::Role role) const;
  /// The first of the lineage that has the field.
  const Element* with(const Expression* Element::* field) const;

 private:
  void gather_features(Names& names);
  bool is_deep(const Element& member);
  void add_feature(const Element& member, const Heritage& heritage);
  void note_lost_redefinitions(const Element& member, const Heritage& heritage);
  void relate(const Element& member, const Heritage& heritage);
};

/// A part, an attribute, a state, a requirement, or one call of a calculation.
struct Instance {
  struct Slot {
    std::optional<Datum> value;
    std::optional<Datum> structure;  ///< The instances that it owns.
    bool is_open = false;            ///< It is being evaluated.
    bool is_pinned = false;          ///< Its value does not come from its expression.
    bool is_given = false;           ///< It is pinned from outside, and not for want of a value.
  };

  const Shape* shape = nullptr;             ///< None for a string.
  Instance* parent = nullptr;               ///< Names that it lacks are looked for there.
  Instance* fallback = nullptr;             ///< And then here.
  std::optional<std::size_t> feature = {};  ///< Of the parent.
  std::vector<Access> path = {};
  bool is_within_scope = false;
  bool is_call = false;
  Term active = kTrue;   ///< Its variants are the chosen ones.
  Term reached = kTrue;  ///< Of a call: the branches that lead to it are taken.
  /// A variant or a literal is the same wherever it is chosen.
  const Element* identity = nullptr;
  std::optional<std::string> text = {};  ///< Of a string that is fixed.
  Term text_index = {};                  ///< Of any string.
  std::map<std::size_t, Slot> slots = {};
  /// It lies behind a reference, so it stands for any individual of its type.
  bool is_arbitrary = false;
  bool is_payload = false;    ///< It lasts for one event.
  Instance* whole = nullptr;  ///< What it is a snapshot or a time slice of.

  bool is_text() const { return shape == nullptr; }
  /// Only the values of its attributes tell it from another.
  bool is_structured_value() const {
    return !is_text() && identity == nullptr && shape->has(Element::Keyword::Attribute);
  }
};

/// Whether the nearest element that makes it a check says `not`.
bool is_denied(const Shape& shape);
/// `battery.cells#(2).mass`
std::string path_text(std::span<const Access> path);

}  // namespace hone::sysml::detail
