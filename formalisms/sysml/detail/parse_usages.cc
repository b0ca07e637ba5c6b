// Definitions and usages, by their words.

#include <array>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/sysml/detail/parse_elements.h"

namespace hone::sysml::detail::parsing {
namespace {

using enum Element::Keyword;

struct Noun {
  std::string_view word;
  Element::Keyword keyword;
  /// Of a usage with ends: the word before them.
  std::string_view lead = {};
  /// KerML has no `def`, but other words for its types than for its features.
  bool is_type = false;
};

constexpr Noun type(std::string_view word, Element::Keyword keyword = Other) {
  return {word, keyword, {}, true};
}

constexpr auto kNouns = std::to_array<Noun>({
    {"attribute", Attribute},
    {"part", Part},
    {"item", Item},
    {"port", Port},
    {"enum", Enum},
    {"occurrence", Occurrence},
    {"action", Action},
    {"state", State},
    {"calc", Calc},
    {"constraint", Constraint},
    {"requirement", Requirement},
    {"concern", Requirement},
    {"viewpoint", Requirement},
    {"case", Case},
    {"analysis", Case},
    {"verification", Case},
    {"use", Case},
    {"view", Other},
    {"rendering", Other},
    {"connection", Other, "connect"},
    {"interface", Other, "connect"},
    {"allocation", Other, "allocate"},
    {"flow", Other, "from"},
    {"message", Other, "from"},

    {"feature", None},
    {"step", Action},
    {"expr", Calc},
    {"bool", Constraint},
    {"inv", Constraint},
    {"multiplicity", Other},
    {"connector", Other, "from"},
    type("datatype", Attribute),
    type("behavior", Action),
    type("function", Calc),
    type("predicate", Constraint),
    type("type"),
    type("classifier"),
    type("class"),
    type("struct"),
    type("assoc"),
    type("interaction"),
    type("metaclass"),
});

/// A word that gives a usage its role. After a verb comes its noun and a declaration, or else a reference.
struct RoleWord {
  std::string_view word;
  Element::Role role;
  Element::Keyword keyword;
  std::string_view noun = {};
};

constexpr auto kVerbs = std::to_array<RoleWord>({
    {"assert", Element::Role::Assert, Constraint, "constraint"},
    {"assume", Element::Role::Assume, Constraint, "constraint"},
    {"require", Element::Role::Require, Constraint, "constraint"},
    {"frame", Element::Role::Require, Requirement, "concern"},
    {"satisfy", Element::Role::Satisfy, Requirement, "requirement"},
    {"verify", Element::Role::Verify, Requirement, "requirement"},
    {"perform", Element::Role::Perform, Action, "action"},
    {"include", Element::Role::Perform, Case, "use"},
    {"exhibit", Element::Role::Exhibit, State, "state"},
    {"event", Element::Role::None, Occurrence, "occurrence"},
    {"render", Element::Role::None, Other, "rendering"},
});

constexpr auto kParameters = std::to_array<RoleWord>({
    {"subject", Element::Role::Subject, None},
    {"actor", Element::Role::Actor, None},
    {"stakeholder", Element::Role::Actor, None},
    {"objective", Element::Role::Objective, Requirement},
});

bool is_in_metadata(const Element& element) {
  const Element* owner = element.owner;
  while (owner->kind == Element::Kind::Usage && owner->keyword == None) owner = owner->owner;
  return owner->kind == Element::Kind::Annotation && !owner->types.empty();
}

Element::Keyword implied_keyword(const Element& element) {
  if (element.owner->kind == Element::Kind::Definition && element.owner->keyword == Enum) return Enum;
  if (element.is_individual || element.is_portion) return Occurrence;
  const bool is_tagged =
      !element.members.empty() && element.members.back()->kind == Element::Kind::Annotation;
  return is_tagged && !element.is_reference ? Other : None;
}

}  // namespace

void Elements::definition_or_usage(Element& element) {
  const std::size_t begin = cursor_.peek().offset();
  element.is_variant = cursor_.accept("variant");
  if (element.is_variant && cursor_.at_path()) {
    element.references.push_back(cursor_.chain());
    specialisations(element);
    completion(element);
    return;
  }
  if (cursor_.accept("return")) element.role = Role::Return;
  prefixes(element);
  element.is_end = cursor_.accept("end");
  if (element.is_end && end_usage(element)) return;
  if (keyword_form(element) || role_form(element) || parameter_form(element) || package(element) ||
      annotation(element) || connector_form(element) || succession_form(element) || action_node(element)) {
    return;
  }
  bare_usage(element, cursor_.peek().offset() != begin);
}

/// Reads on after `end`, and returns whether that was the whole usage. If not, a declaration so far was that
/// of the feature which crosses to this end, as in `end owners [0..1] part owner;`
bool Elements::end_usage(Element& element) {
  prefixes(element);
  if (!at_declaration()) return false;
  const Token start = cursor_.peek();
  declaration(element);
  const bool goes_on = row_for(kNouns, cursor_.peek()) != nullptr || cursor_.at_any({"ref", "#"}) ||
                       (cursor_.at_name() && is(start, "["));
  if (!goes_on) {
    completion(element);
    return true;
  }
  element.members.push_back(child(&element, start, [&](Element& cross) {
    cross.keyword = Other;
    std::swap(cross.name, element.name);
    std::swap(cross.short_name, element.short_name);
    std::swap(cross.types, element.types);
    std::swap(cross.specialises, element.specialises);
    std::swap(cross.redefines, element.redefines);
    std::swap(cross.references, element.references);
    std::swap(cross.lower, element.lower);
    std::swap(cross.upper, element.upper);
  }));
  prefixes(element);
  return false;
}

bool Elements::keyword_form(Element& element) {
  const Noun* noun = row_for(kNouns, cursor_.peek());
  if (noun == nullptr) return false;
  cursor_.take();
  element.keyword = noun->keyword;
  if (noun->word == "use") cursor_.expect("case");
  if (noun->word == "assoc") cursor_.accept("struct");
  if (noun->word == "inv") {
    element.role = Role::Assert;
    element.is_negated = cursor_.at("false");
    cursor_.accept_any({"true", "false"});
  }
  if (noun->is_type || cursor_.accept("def")) {
    definition(element);
  } else if (!noun->lead.empty()) {
    connector(element, noun->lead);
  } else {
    declaration(element);
    if (noun->word != "action" || !action_node(element)) completion(element);
  }
  return true;
}

bool Elements::role_form(Element& element) {
  const bool asserts = cursor_.accept("assert");
  element.is_negated =
      (asserts || (cursor_.at("not") && is(cursor_.second(), "satisfy"))) && cursor_.accept("not");
  const RoleWord* verb = kVerbs.data();
  if (!asserts || cursor_.at("satisfy")) {
    verb = row_for(kVerbs, cursor_.peek());
    if (verb == nullptr) return false;
    cursor_.take();
  }
  element.role = verb->role;
  element.keyword = verb->keyword;
  const bool is_tagged = tags(element);
  if (cursor_.accept(verb->noun)) {
    if (verb->noun == "use") cursor_.expect("case");
    identification(element);
  } else if (is_tagged) {
    identification(element);
  } else if (cursor_.at_path()) {
    element.references.push_back(cursor_.chain());
  } else {
    throw cursor_.expected(hone::detail::in_quotes(verb->noun) + " or a name");
  }
  specialisations(element);
  value(element);
  if (element.role == Role::Satisfy && cursor_.accept("by")) element.operands.push_back(expression(element));
  body(element);
  return true;
}

bool Elements::parameter_form(Element& element) {
  const RoleWord* parameter = row_for(kParameters, cursor_.peek());
  if (parameter == nullptr) return false;
  cursor_.take();
  element.role = parameter->role;
  element.keyword = parameter->keyword;
  tags(element);
  declaration(element);
  completion(element);
  return true;
}

void Elements::definition(Element& element) {
  element.kind = Kind::Definition;
  if (cursor_.is_kerml()) {
    declaration(element);
  } else {
    identification(element);
    if (cursor_.accept_any({":>", "specializes"})) element.specialises = cursor_.chains();
  }
  body(element);
}

/// One without a word of its own; also `individual def` and `#tag def`.
void Elements::bare_usage(Element& element, bool has_prefix) {
  element.keyword = implied_keyword(element);
  if ((element.keyword == Occurrence || element.keyword == Other) && cursor_.accept("def")) {
    definition(element);
    return;
  }
  if (!has_prefix && !at_declaration() && !cursor_.at_any({"=", ":=", "default"}))
    throw cursor_.expected("a declaration");
  if (cursor_.at_path() && is_in_metadata(element)) {
    element.redefines.push_back(cursor_.chain());
    specialisations(element);
  } else {
    declaration(element);
  }
  // Alone among the action nodes, a `send` may have a name without `action`.
  if (!cursor_.at("send") || !action_node(element)) completion(element);
}

}  // namespace hone::sysml::detail::parsing
