// The usages that have ends: connections, flows, allocations, bindings and successions.

#include "hone/formalisms/sysml/detail/parse_elements.h"

namespace hone::sysml::detail::parsing {

/// Those that start with no noun.
bool Elements::connector_form(Element& element) {
  if (cursor_.at_any({"bind", "binding"})) {
    binding(element);
    return true;
  }
  if (!cursor_.accept_any({"connect", "allocate"})) return false;
  element.keyword = Keyword::Other;
  connector_ends(element);
  body(element);
  return true;
}

/// The word `lead` parts a declaration from the ends. Either may stand alone.
void Elements::connector(Element& element, std::string_view lead) {
  cursor_.accept("all");
  bool has_ends = is(cursor_.after_connector_end(), "to");
  if (!has_ends) {
    declaration(element);
    value(element);
    if (lead == "from" && cursor_.accept("of")) add_member(element, [&](Element& item) { payload(item); });
    has_ends = cursor_.accept(lead) || cursor_.at("(");
  }
  if (has_ends) connector_ends(element);
  body(element);
}

void Elements::connector_ends(Element& element) {
  const bool is_list = cursor_.accept("(");
  element.source = connector_end(element);
  cursor_.expect(is_list ? "," : "to");
  element.target = connector_end(element);
  if (!is_list) return;
  while (cursor_.accept(",")) element.further_ends.push_back(connector_end(element));
  cursor_.expect(")");
}

/// An end with a name of its own also becomes a member.
Path Elements::connector_end(Element& element) {
  skip_multiplicity(element);
  Path path;
  if (cursor_.at_name() && is_any(cursor_.second(), {"::>", "references"})) {
    add_member(element, [&](Element& end) {
      end.name = cursor_.name();
      cursor_.take();
      path = end.references.emplace_back(cursor_.chain());
    });
  } else {
    path = cursor_.chain();
  }
  skip_multiplicity(element);  // Where drafts of the language had it.
  return path;
}

void Elements::binding(Element& element) {
  element.keyword = Keyword::Other;
  if (cursor_.accept("binding")) {
    cursor_.accept("all");
    if (!is(cursor_.after_connector_end(), "=")) {
      declaration(element);
      if (!cursor_.at_any({"bind", "of"})) {
        body(element);
        return;
      }
    }
  }
  cursor_.accept_any({"bind", "of"});
  element.keyword = Keyword::Binding;
  element.source = connector_end(element);
  cursor_.expect("=");
  element.target = connector_end(element);
  body(element);
}

bool Elements::succession_form(Element& element) {
  if (!cursor_.at_any({"succession", "first"})) return false;
  if (cursor_.accept("succession")) {
    if (cursor_.at("flow")) return keyword_form(element);
    cursor_.accept("all");
    if (!is(cursor_.after_connector_end(), "then")) {
      declaration(element);
      if (!cursor_.at("first")) {
        element.keyword = Keyword::Other;
        body(element);
        return true;
      }
    }
  }
  cursor_.accept("first");
  element.kind = Kind::Transition;
  element.source = connector_end(element);
  if (cursor_.accept("if")) element.guard = expression(element);
  if (element.guard != nullptr || !cursor_.at_any({";", "{"})) {
    cursor_.expect("then");
    element.target = connector_end(element);
  }
  body(element);
  return true;
}

}  // namespace hone::sysml::detail::parsing
