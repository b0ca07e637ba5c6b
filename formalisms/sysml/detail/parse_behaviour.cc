// Transitions, the actions of states, and action nodes.

#include "hone/formalisms/sysml/detail/parse_elements.h"

namespace hone::sysml::detail::parsing {

/// Those that start with `transition` or `else`.
bool Elements::transition_form(Element& element) {
  if (cursor_.accept("else")) {
    element.kind = Kind::Transition;
    element.is_else = true;
    element.target = connector_end(element);
    body(element);
    return true;
  }
  if (!cursor_.accept("transition")) return false;
  if (!is_any(cursor_.after_connector_end(), {"accept", "if", "do", "then"})) {
    declaration(element);
    cursor_.expect("first");
    element.source = cursor_.chain();
  } else if (cursor_.at_path()) {
    element.source = cursor_.chain();
  }
  if (cursor_.at("accept")) trigger(element);
  transition(element);
  return true;
}

/// Reads on after the trigger.
void Elements::transition(Element& element) {
  element.kind = Kind::Transition;
  element.keyword = Keyword::None;
  if (element.guard == nullptr && cursor_.accept("if")) element.guard = expression(element);
  if (cursor_.accept("do") && !cursor_.at("then")) {
    element.effect = child(&element, cursor_.peek(), [&](Element& effect) {
      inline_action(effect);
      if (cursor_.at("{")) braces(effect);
    });
  }
  cursor_.expect("then");
  element.target = connector_end(element);
  body(element);
}

/// Reads from `accept` on.
void Elements::trigger(Element& element) {
  const Token start = cursor_.take();
  Trigger& trigger = element.trigger.emplace();
  if (!cursor_.at_any({"after", "at", "when"})) {
    const Element& accepted = *child(&element, cursor_.peek(), [&](Element& item) { payload(item); });
    trigger.payload = &accepted;
    trigger.name = accepted.name;
    trigger.value = accepted.value;
    if (!accepted.types.empty()) trigger.type = accepted.types.front();
  }
  if (cursor_.at_any({"after", "at", "when"})) {
    using enum Trigger::Kind;
    trigger.kind = cursor_.at("after") ? After : cursor_.at("at") ? At : When;
    cursor_.take();
    trigger.value = expression(element);
  }
  if (cursor_.accept("via")) trigger.via = expression(element);
  trigger.span = cursor_.span_from(start.offset());
}

bool Elements::state_action(Element& element) {
  if (!cursor_.at_any({"entry", "do", "exit"})) return false;
  element.role = cursor_.at("entry") ? Role::Entry : cursor_.at("do") ? Role::Do : Role::Exit;
  cursor_.take();
  inline_action(element);
  body(element);
  return true;
}

/// The action of a state or a transition, up to its body.
void Elements::inline_action(Element& element) {
  element.keyword = Keyword::Action;
  if (cursor_.at_path()) {
    element.references.push_back(cursor_.chain());
    specialisations(element);
    value(element);
  } else if (cursor_.accept("action")) {
    declaration(element);
    if (!simple_action(element)) value(element);
  } else {
    simple_action(element);
  }
}

/// Reads `assign`, `send` or `accept` up to the body.
bool Elements::simple_action(Element& element) {
  if (cursor_.accept("assign")) {
    element.keyword = Keyword::Assign;
    const Token start = cursor_.peek();
    const Expression* target = element.operands.emplace_back(expression(element));
    cursor_.expect(":=");
    if (target->kind != Expression::Kind::Name && target->kind != Expression::Kind::Member)
      throw start.error("only a feature can be assigned");
    element.operands.push_back(expression(element));
  } else if (cursor_.accept("send")) {
    element.keyword = Keyword::Send;
    if (!cursor_.at_any({";", "{", "via", "to"})) element.operands.push_back(expression(element));
    if (cursor_.accept("via")) expression(element);
    if (cursor_.accept("to")) expression(element);
  } else if (cursor_.at("accept")) {
    element.keyword = Keyword::Accept;
    trigger(element);
  } else {
    return false;
  }
  return true;
}

/// Also the short transitions, which start as an action does.
bool Elements::action_node(Element& element) {
  if (cursor_.accept("if")) {
    conditional(element, expression(element));
    return true;
  }
  const bool may_be_transition =
      cursor_.at("accept") && element.owner->keyword == Keyword::State && element.keyword == Keyword::None;
  if (cursor_.accept_any({"fork", "join", "merge", "decide"})) {
    element.keyword = Keyword::Control;
    declaration(element);
  } else if (cursor_.accept("terminate")) {
    element.keyword = Keyword::Control;
    if (!cursor_.at_any({";", "{"})) element.operands.push_back(expression(element));
  } else if (!simple_action(element)) {
    return loop(element);
  }
  if (may_be_transition && !element.follows) {
    transition(element);
  } else {
    body(element);
  }
  return true;
}

/// Reads on after `if condition`.
void Elements::conditional(Element& element, const Expression* condition) {
  const bool may_be_transition = element.keyword == Keyword::None && !element.follows;
  if (may_be_transition && cursor_.at_any({"then", "do"})) {
    element.guard = condition;
    transition(element);
    return;
  }
  if (may_be_transition && !cursor_.at_any({"{", "action"})) throw cursor_.expected("'then' or '{'");
  element.keyword = Keyword::If;
  element.operands.push_back(condition);
  branch(element);
  // An `else` before a name is a succession, and the next member.
  if (!cursor_.at("else") || !is_any(cursor_.second(), {"{", "action", "if"})) return;
  cursor_.take();
  branch(element, /*may_be_conditional=*/true);
}

bool Elements::loop(Element& element) {
  if (!cursor_.at_any({"while", "loop", "for"})) return false;
  element.keyword = Keyword::Loop;
  const Token word = cursor_.take();
  if (is(word, "for")) {
    add_member(element, [&](Element& variable) { declaration(variable); });
    cursor_.expect("in");
  }
  if (!is(word, "loop")) element.operands.push_back(expression(element));
  branch(element);
  if (!is(word, "for") && cursor_.accept("until")) {
    element.operands.push_back(expression(element));
    cursor_.expect(";");
  }
  return true;
}

void Elements::branch(Element& element, bool may_be_conditional) {
  element.branches.push_back(child(&element, cursor_.peek(), [&](Element& action) {
    action.keyword = Keyword::Action;
    if (cursor_.accept("action")) declaration(action);
    if (may_be_conditional && cursor_.accept("if")) {
      conditional(action, expression(action));
    } else {
      braces(action);
    }
  }));
}

}  // namespace hone::sysml::detail::parsing
