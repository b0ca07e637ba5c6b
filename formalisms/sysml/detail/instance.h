#pragma once

#include "hone/formalisms/sysml/detail/datum.h"
#include "hone/formalisms/sysml/detail/names.h"
#include "hone/formalisms/sysml/detail/problem.h"

namespace hone::sysml::detail {

/// A usage together with all that it redefines.
struct Feature {
  Elements elements;  ///< The most special first.
  std::string_view name;

  const Element& first() const { return *elements[0]; }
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
  std::optional<std::size_t> feature_with(Element::Role role) const;
  /// The first of the lineage that has the field.
  const Element* with(const Expression* Element::* field) const;

 private:
  void gather_features(Names& names);
  bool is_deep(const Element& member);
  void add_feature(const Element& member, const Heritage& heritage);
};

/// A part, an attribute, a state, a requirement, or one call of a calculation.
struct Instance {
  struct Slot {
    std::optional<Datum> value;
    std::optional<Datum> structure;  ///< The instances that it owns.
    bool is_open = false;            ///< It is being evaluated.
    bool is_pinned = false;          ///< Its value does not come from its expression.
  };

  const Shape* shape = nullptr;             ///< None for a string.
  Instance* parent = nullptr;               ///< Names that it lacks are looked for there.
  Instance* fallback = nullptr;             ///< And then here.
  std::optional<std::size_t> feature = {};  ///< Of the parent.
  std::vector<Access> path = {};
  bool is_within_scope = false;
  bool is_call = false;
  Term active = kTrue;  ///< Its variants are the chosen ones.
  /// A variant or a literal is the same wherever it is chosen.
  const Element* identity = nullptr;
  std::string text = {};
  std::map<std::size_t, Slot> slots = {};
};

/// Nothing if that depends on their attributes.
std::optional<bool> is_same(const Instance& a, const Instance& b);
/// `battery.cells#(2).mass`
std::string path_text(std::span<const Access> path);

}  // namespace hone::sysml::detail
