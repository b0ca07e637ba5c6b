#pragma once

#include "hone/formalisms/sysml/detail/names.h"
#include "hone/formalisms/sysml/model.h"

namespace hone::sysml::detail {

/// The members, the branches and the effect of an element.
Elements nested_in(const Element& element);

/// What there is to check in a model, as far as names alone tell.
class Catalogue {
 public:
  struct Contents {
    bool checks = false;
    bool variation = false;
    bool machine = false;  ///< A state, or an assignment.
    bool assignment = false;
    bool any() const { return checks || variation || machine; }
  };

  explicit Catalogue(const Model& model);

  Names& names() { return names_; }

  /// The word of the first element in its lineage that has one. A requirement stays one when it is required.
  Element::Keyword keyword(const Element& element);
  /// What an instance of it has, at any depth, itself included.
  Contents contents(const Element& element);
  /// Whether a check of the owner looks into this member.
  bool is_looked_into(const Element& member);
  /// A state, or an action that assigns. What is checked within it holds only at some times.
  bool is_behaviour(const Element& usage);
  /// Whether another usage performs or exhibits it.
  bool is_invoked(const Element& usage) const { return invoked_.contains(&usage); }
  /// The bindings and flows of packages, and KerML's relationships that stand alone. They may concern
  /// anything.
  const Elements& loose_relationships() const { return loose_; }

  Elements scopes();
  Scope describe(const Element& scope);
  /// By its qualified name, or by an end of it that no other has. Throws `InputError`, about `option`.
  const Element& find(const std::string& name, const std::string& option);

  /// Requirements declared elsewhere that are about the scope: those said to be satisfied by it, and those
  /// with a subject of its type that nothing else uses.
  Elements requirements_on(const Element& scope);
  /// Whether the scope has the requirement, or is of the type of its subject.
  bool is_about(const Element& requirement, const Element& scope);
  /// Throws `InputError` if it is of a kind that has no checks, such as a calculation.
  void require_verifiable(const Element& scope);
  /// Whether the type of the requirement's subject, if it has one, admits the element.
  bool admits(const Element& requirement, const Element& element);
  const Element* subject_of(const Element& requirement);

 private:
  void gather(const Element& element);
  void gather_relationships(const Element& element);
  /// The element, its generals and the members that are looked into, at any depth.
  Elements reach(const Element& element);
  bool has_typed_subject(const Element& requirement);
  bool is_scope(const Element& element);
  const Element* satisfier(const Element& satisfy);

  Names names_;
  Elements all_;     ///< The packages, definitions and usages outside the library.
  Elements claims_;  ///< The requirements and `satisfy`s that no other element builds on.
  Elements loose_;
  absl::flat_hash_set<const Element*> used_;
  absl::flat_hash_set<const Element*> invoked_;
  absl::flat_hash_map<const Element*, Contents> contents_;
  absl::flat_hash_map<const Element*, const Element*> satisfiers_;
};

}  // namespace hone::sysml::detail
