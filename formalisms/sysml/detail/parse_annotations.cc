// Comments, metadata, filters and the relationships that stand alone.

#include "hone/formalisms/sysml/detail/parse_elements.h"

namespace hone::sysml::detail::parsing {

/// These end with `/* ... */`, and have no body.
bool Elements::comment(Element& element) {
  if (!cursor_.at_any({"comment", "doc", "rep", "language", "locale"})) return false;
  element.kind = Kind::Annotation;
  // What comes after the comment is the next member, even if it could continue this one.
  const auto has = [&](std::string_view word) { return !cursor_.at_comment() && cursor_.accept(word); };
  if (cursor_.accept_any({"language", "locale"})) {
    cursor_.string();
  } else {
    const Token word = cursor_.take();
    if (!cursor_.at_comment()) identification(element);
    if (is(word, "comment") && has("about")) cursor_.chains();
    if (is(word, "rep")) cursor_.expect("language");
    if (is(word, "rep") || has("locale")) cursor_.string();
  }
  cursor_.comment();
  return true;
}

/// Each `#name` becomes a member, as if the body had `@name;`
bool Elements::tags(Element& element) {
  const bool found = cursor_.at("#");
  while (cursor_.at("#")) {
    add_member(element, [&](Element& tag) {
      tag.kind = Kind::Annotation;
      cursor_.take();
      tag.types.push_back(cursor_.chain());
    });
  }
  return found;
}

bool Elements::annotation(Element& element) {
  if (cursor_.at_any({"metadata", "@"})) {
    metadata(element);
  } else if (cursor_.accept("dependency")) {
    dependency(element);
  } else if (cursor_.accept("filter")) {
    element.kind = Kind::Annotation;
    element.value = expression(element);
    cursor_.expect(";");
  } else {
    return relationship(element);
  }
  return true;
}

void Elements::metadata(Element& element) {
  if (is(cursor_.take(), "metadata") && cursor_.accept("def")) {
    element.keyword = Keyword::Other;
    definition(element);
    return;
  }
  element.kind = Kind::Annotation;
  const Token second = cursor_.second();
  if (cursor_.at_path() && !is_any(second, {":", "defined"}) && second.text != "typed") {
    element.types.push_back(cursor_.chain());
  } else {
    identification(element);
    if (!typing(element)) throw cursor_.expected(element.short_name.empty() ? "a name" : "':'");
  }
  if (cursor_.accept("about")) cursor_.chains();
  body(element);
}

void Elements::dependency(Element& element) {
  element.kind = Kind::Annotation;
  if (cursor_.at_any({"<", "from"}) || is(cursor_.second(), "from")) {
    identification(element);
    cursor_.expect("from");
  }
  cursor_.chains();
  cursor_.expect("to");
  cursor_.chains();
  body(element);
}

/// One of KerML's, such as `specialization s subtype A :> B;`
bool Elements::relationship(Element& element) {
  const Words leads = {"subtype",      "subclassifier", "typing",   "subset",
                       "redefinition", "conjugate",     "disjoint", "inverse"};
  if (cursor_.accept_any({"specialization", "conjugation", "disjoining", "inverting"})) {
    identification(element);
    if (!cursor_.accept_any(leads)) throw cursor_.expected("a relationship");
  } else if (cursor_.accept("featuring")) {
    if (!is(cursor_.after_connector_end(), "by")) {
      identification(element);
      cursor_.expect("of");
    }
  } else if (!cursor_.accept_any(leads)) {
    return false;
  }
  element.kind = Kind::Annotation;
  element.source = cursor_.chain();
  if (!cursor_.accept_pair("typed", "by") &&
      !cursor_.accept_any(
          {":", ":>", ":>>", "~", "specializes", "subsets", "redefines", "conjugates", "from", "of", "by"})) {
    throw cursor_.expected("the sign or word of the relationship");
  }
  element.target = cursor_.chain();
  body(element);
  return true;
}

}  // namespace hone::sysml::detail::parsing
