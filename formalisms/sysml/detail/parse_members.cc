// Files, bodies and what stands in them.

#include "hone/formalisms/sysml/detail/parse_elements.h"

namespace hone::sysml::detail {
namespace parsing {
namespace {

bool may_have_result(const Element& element) {
  using enum Element::Keyword;
  return element.keyword == Calc || element.keyword == Constraint || element.keyword == Case ||
         element.role == Element::Role::Require;
}

/// Whether a name before this token is being declared, and is no operand.
bool continues_declaration(const Token& token) {
  if (is_reserved_word(token))
    return !is_any(token, {"and", "or", "xor", "implies", "istype", "hastype", "as", "meta"});
  return is_any(token, {";", "{", ":", ":>", ":>>", "::>", "=>", "=", ":=", "~"});
}

Element::Reach import_reach(Cursor& cursor) {
  if (!cursor.accept("::")) return Element::Reach::Itself;
  if (cursor.accept("**")) return Element::Reach::ItselfAndAllWithin;
  cursor.expect("*");
  return cursor.accept_pair("::", "**") ? Element::Reach::AllWithin : Element::Reach::Members;
}

}  // namespace

Elements::Elements(Tree& tree, const Source& source)
    : tree_(&tree), cursor_(source), expressions_(tree, cursor_, depth_, [this](const Element& owner) {
        return child(&owner, cursor_.peek(), [&](Element& calc) {
          calc.keyword = Keyword::Calc;
          braces(calc);
        });
      }) {}

const Element* Elements::file() {
  const Source* source = cursor_.peek().source;
  Element* root = child(nullptr, cursor_.peek(), [&](Element& package) {
    package.kind = Kind::Package;
    while (!cursor_.at_end()) member(package);
  });
  root->span = {source, 0, source->text().size()};
  return root;
}

void Elements::body(Element& element) {
  if (cursor_.accept(";")) return;
  if (element.keyword == Keyword::State && cursor_.accept("parallel")) {
    element.is_parallel = true;
  } else if (!cursor_.at("{")) {
    const bool lacks_name = cursor_.peek().offset() == missing_name_at_ && is_reserved_word(cursor_.peek());
    throw cursor_.expected(lacks_name ? "a name" : "';' or '{'");
  }
  braces(element);
}

void Elements::braces(Element& element) {
  cursor_.expect("{");
  while (!cursor_.at("}") && !cursor_.at_end() && element.result == nullptr) member(element);
  cursor_.expect("}");
}

void Elements::member(Element& owner) {
  if (cursor_.accept(";")) return;  // As in `part p {};`, where a nameless usage would only mislead.
  if (may_have_result(owner) && cursor_.at("if")) {
    conditional_member(owner);
    return;
  }
  const Token start = cursor_.peek();
  const bool is_private = visibility();
  if (may_have_result(owner) && at_result()) {
    owner.result = expression(owner);
    return;
  }
  owner.members.push_back(child(&owner, start, [&](Element& added) {
    added.is_private = is_private;
    element(added);
  }));
}

/// Only what follows the condition tells a result from an action or a succession.
void Elements::conditional_member(Element& owner) {
  const Token start = cursor_.take();
  const Expression* condition = nullptr;
  {
    const Depth::Level level(depth_, start);
    condition = expression(owner);
    if (cursor_.at("?")) {
      owner.result = expressions_.finish_conditional(owner, start, condition);
      return;
    }
  }
  owner.members.push_back(child(&owner, start, [&](Element& added) { conditional(added, condition); }));
}

bool Elements::at_result() const {
  const Token& token = cursor_.peek();
  if (cursor_.at_name()) return !continues_declaration(cursor_.after_name_and_multiplicity());
  if (token.kind != Token::Kind::Fixed) return true;
  if (cursor_.at("not")) return !is(cursor_.second(), "satisfy");
  if (cursor_.at("@")) {
    const Token next = cursor_.after_metadata_name();
    return !continues_declaration(next) && !is(next, "<") && next.text != "typed";
  }
  return cursor_.at_any({"(", "{", "+", "-", "~", "*", "$", "@@", "true", "false", "null", "all", "istype",
                         "hastype", "as", "meta"});
}

/// Returns whether it is `private`.
bool Elements::visibility() {
  const bool is_private = cursor_.at("private");
  cursor_.accept_any({"public", "private", "protected"});
  return is_private;
}

void Elements::element(Element& element) {
  if (cursor_.at("[") && is(cursor_.after_name_and_multiplicity(), "then")) skip_multiplicity(element);
  if (cursor_.accept("then")) {
    skip_multiplicity(element);
    if (cursor_.at_path()) {
      element.kind = Kind::Transition;
      element.target = connector_end(element);
      body(element);
      return;
    }
    element.follows = true;
    element.is_private = visibility() || element.is_private;
  } else if (import_or_alias(element) || comment(element) || transition_form(element) ||
             state_action(element)) {
    return;
  }
  definition_or_usage(element);
}

bool Elements::package(Element& element) {
  if (cursor_.accept_pair("standard", "library") || cursor_.accept("library")) {
    tags(element);
    cursor_.expect("package");
  } else if (!cursor_.accept_any({"package", "namespace"})) {
    return false;
  }
  element.kind = Kind::Package;
  identification(element);
  body(element);
  return true;
}

bool Elements::import_or_alias(Element& element) {
  if (cursor_.accept("alias")) {
    element.kind = Kind::Alias;
    identification(element);
    cursor_.expect("for");
    element.target = cursor_.reference();
  } else if (cursor_.accept_any({"import", "expose"})) {
    element.kind = Kind::Import;
    cursor_.accept("all");
    element.target = cursor_.reference();
    element.reach = import_reach(cursor_);
    while (cursor_.accept("[")) {
      element.is_filtered = true;
      element.operands.push_back(expression(element));
      cursor_.expect("]");
    }
  } else {
    return false;
  }
  body(element);
  return true;
}

}  // namespace parsing

Tree parse(const Source& source) {
  Tree tree;
  tree.root = parsing::Elements(tree, source).file();
  return tree;
}

}  // namespace hone::sysml::detail
