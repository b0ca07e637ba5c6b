// What most elements share: prefixes, names, specialisations, multiplicities and values.

#include "hone/formalisms/sysml/detail/parse_elements.h"

namespace hone::sysml::detail::parsing {
namespace {

struct Flag {
  std::string_view word;
  bool Element::* field;
};

constexpr auto kFlags = std::to_array<Flag>({
    {"abstract", &Element::is_abstract},
    {"ref", &Element::is_reference},
    {"variation", &Element::is_variation},
    {"individual", &Element::is_individual},
    {"snapshot", &Element::is_portion},
    {"timeslice", &Element::is_portion},
});

void append(std::vector<Path>& paths, std::vector<Path> more) {
  for (Path& path : more) paths.push_back(std::move(path));
}

}  // namespace

void Elements::prefixes(Element& element) {
  while (prefix(element)) {
  }
}

bool Elements::prefix(Element& element) {
  if (const Flag* flag = row_for(kFlags, cursor_.peek())) {
    element.*flag->field = true;
  } else if (cursor_.at_any({"in", "out", "inout"}) && element.direction == Element::Direction::None) {
    using enum Element::Direction;
    element.direction = cursor_.at("in") ? In : cursor_.at("out") ? Out : InOut;
  } else if (!cursor_.at_any({"derived", "constant", "const", "var", "composite", "portion", "member"})) {
    return tags(element);
  }
  cursor_.take();
  return true;
}

bool Elements::at_specialisation() const {
  return cursor_.at_any({":", ":>", ":>>", "::>", "=>", "defined", "typed", "specializes", "subsets",
                         "redefines", "references", "crosses"});
}

bool Elements::at_declaration() const {
  return cursor_.at_name() || at_specialisation() ||
         cursor_.at_any({"<", "[", "ordered", "nonunique", "conjugates"});
}

void Elements::identification(Element& element) {
  if (cursor_.accept("<")) {
    element.short_name = cursor_.name();
    cursor_.expect(">");
  }
  if (cursor_.at_name()) {
    element.name = cursor_.name();
  } else {
    missing_name_at_ = cursor_.peek().offset();
  }
}

void Elements::declaration(Element& element) {
  if (cursor_.is_kerml()) cursor_.accept("all");
  identification(element);
  specialisations(element);
}

void Elements::specialisations(Element& element) {
  while (true) {
    if (cursor_.at("[") && element.upper == nullptr) {
      multiplicity(element);
    } else if (cursor_.accept_any({":>", "specializes", "subsets"})) {
      append(element.specialises, cursor_.chains());
    } else if (cursor_.accept_any({":>>", "redefines"})) {
      append(element.redefines, cursor_.chains());
    } else if (cursor_.accept_any({"::>", "references"})) {
      element.references.push_back(cursor_.chain());
    } else if (cursor_.accept_any({"=>", "crosses"})) {
      cursor_.chain();
    } else if (!typing(element) && !cursor_.accept_any({"ordered", "nonunique"}) && !type_relationship()) {
      return;
    }
  }
}

bool Elements::typing(Element& element) {
  // SysML has `typed by` for metadata, but does not reserve the word.
  if (cursor_.at("defined") || cursor_.peek().text == "typed") {
    cursor_.take();
    cursor_.expect("by");
  } else if (!cursor_.accept(":")) {
    return false;
  }
  do {
    cursor_.accept("~");
    element.types.push_back(cursor_.chain());
  } while (cursor_.accept(","));
  return true;
}

/// These bring no names into scope, so the tree keeps only their words.
bool Elements::type_relationship() {
  const bool found =
      cursor_.is_kerml() &&
      (cursor_.accept_any({"~", "conjugates", "chains", "unions", "intersects", "differences"}) ||
       cursor_.accept_pair("disjoint", "from") || cursor_.accept_pair("inverse", "of") ||
       cursor_.accept_pair("featured", "by"));
  if (found) cursor_.chains();
  return found;
}

void Elements::multiplicity(Element& element) {
  if (!cursor_.accept("[")) return;
  element.upper = expression(element);
  if (element.upper->kind == Expression::Kind::Operator && element.upper->text == "..") {
    element.lower = element.upper->operands[0];
    element.upper = element.upper->operands[1];
  }
  cursor_.expect("]");
}

/// For that of an end, which is not the owner's.
void Elements::skip_multiplicity(const Element& owner) {
  if (!cursor_.accept("[")) return;
  expression(owner);
  cursor_.expect("]");
}

void Elements::value(Element& element) {
  if (cursor_.accept("default")) {
    element.binds = Element::Binds::ByDefault;
    cursor_.accept_any({"=", ":="});
  } else if (cursor_.accept(":=")) {
    element.binds = Element::Binds::Initially;
  } else if (!cursor_.accept("=")) {
    return;
  }
  element.value = expression(element);
}

void Elements::completion(Element& element) {
  value(element);
  body(element);
}

/// What a flow carries or an action accepts. A name that stands alone is its type.
void Elements::payload(Element& element) {
  multiplicity(element);
  const bool is_declared =
      cursor_.at("<") || at_specialisation() ||
      (cursor_.at_name() && is_any(cursor_.after_name_and_multiplicity(),
                                   {":", ":>", ":>>", "::>", "defined", "typed", "subsets", "redefines",
                                    "references", "ordered", "nonunique", "=", ":=", "at", "after", "when"}));
  if (is_declared) {
    declaration(element);
    value(element);
  } else {
    element.types.push_back(cursor_.chain());
    multiplicity(element);
  }
}

}  // namespace hone::sysml::detail::parsing
