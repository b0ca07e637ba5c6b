#pragma once

#include "hone/formalisms/sysml/detail/parse_expressions.h"

namespace hone::sysml::detail::parsing {

/// Reads the elements of one file by recursive descent, without ever backing up. It insists on the shape of
/// each element, but mostly not on which may stand in which.
///
/// A function that takes an element fills it in from the text. One that returns `bool` takes no token if it
/// returns false.
class Elements {
 public:
  Elements(Tree& tree, const Source& source);
  Elements(const Elements&) = delete;
  Elements& operator=(const Elements&) = delete;

  const Element* file();

 private:
  using Kind = Element::Kind;
  using Keyword = Element::Keyword;
  using Role = Element::Role;

  /// Makes an element of `owner` that starts at `start`, and has `read` fill it in.
  template <class Read>
  Element* child(const Element* owner, Token start, Read read) {
    const Depth::Level level(depth_, start);
    Element& element = tree_->elements.emplace_back();
    element.owner = owner;
    read(element);
    element.span = cursor_.span_from(start.offset());
    element.words = cursor_.claim_words(start.offset());
    return &element;
  }
  template <class Read>
  void add_member(Element& owner, Read read) {
    owner.members.push_back(child(&owner, cursor_.peek(), read));
  }
  const Expression* expression(const Element& owner) { return expressions_.read(owner); }

  // parse_members.cc
  void body(Element& element);
  void braces(Element& element);
  void member(Element& owner);
  void conditional_member(Element& owner);
  bool at_result() const;
  bool visibility();
  void element(Element& element);
  bool package(Element& element);
  bool import_or_alias(Element& element);

  // parse_declarations.cc
  void prefixes(Element& element);
  bool prefix(Element& element);
  bool at_specialisation() const;
  bool at_declaration() const;
  void identification(Element& element);
  void declaration(Element& element);
  void specialisations(Element& element);
  bool typing(Element& element);
  bool type_relationship();
  void multiplicity(Element& element);
  void skip_multiplicity(const Element& owner);
  void value(Element& element);
  void completion(Element& element);
  void payload(Element& element);

  // parse_usages.cc
  void definition_or_usage(Element& element);
  bool keyword_form(Element& element);
  bool role_form(Element& element);
  bool parameter_form(Element& element);
  void definition(Element& element);
  void bare_usage(Element& element, bool has_prefix);
  bool end_usage(Element& element);

  // parse_connectors.cc
  bool connector_form(Element& element);
  void connector(Element& element, std::string_view lead);
  void connector_ends(Element& element);
  Path connector_end(Element& element);
  void binding(Element& element);
  bool succession_form(Element& element);

  // parse_behaviour.cc
  bool transition_form(Element& element);
  void transition(Element& element);
  void trigger(Element& element);
  bool state_action(Element& element);
  void inline_action(Element& element);
  bool simple_action(Element& element);
  bool action_node(Element& element);
  void conditional(Element& element, const Expression* condition);
  bool loop(Element& element);
  void branch(Element& element, bool may_be_conditional = false);

  // parse_annotations.cc
  bool comment(Element& element);
  bool tags(Element& element);
  bool annotation(Element& element);
  void metadata(Element& element);
  void dependency(Element& element);
  bool relationship(Element& element);

  Tree* tree_;
  Cursor cursor_;
  Depth depth_;
  Expressions expressions_;
  std::size_t missing_name_at_ = 0;  ///< Where a name was last left out, for a better message.
};

}  // namespace hone::sysml::detail::parsing
