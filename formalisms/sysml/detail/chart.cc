#include "hone/formalisms/sysml/detail/chart.h"

#include <algorithm>
#include <ranges>

namespace hone::sysml::detail {
namespace {

using Keyword = Element::Keyword;
using Role = Element::Role;

Chart::State* child_for(Chart::State& state, std::optional<std::size_t> feature) {
  const auto found =
      std::ranges::find(state.children, feature, [](auto* child) { return child->instance->feature; });
  return found == state.children.end() ? nullptr : *found;
}

Chart::State* child_called(Chart::State& state, std::string_view name) {
  const auto& by_name = state.instance->shape->by_name;
  return by_name.contains(name) ? child_for(state, by_name.at(name)) : nullptr;
}

/// `start`, or the name of the entry action.
bool is_start(const Path& path, const Shape& shape) {
  const auto named = shape.by_name.find(path.segments.back());
  return named == shape.by_name.end() ? path.segments.back() == "start"
                                      : shape.features[named->second].has_role(Role::Entry);
}

struct Signal {
  const Chart::Transition* transition;
  const Element* type = nullptr;
  std::string word;
  std::string port;

  Signal(Names& names, const Chart::Transition& of) : transition(&of), word(of.trigger().name) {
    const Trigger trigger = of.trigger();
    if (trigger.via != nullptr) port = text_of(trigger.via->span);
    if (trigger.type.segments.empty()) return;
    type = names.resolve(trigger.type, of.element->owner).element;
    word = trigger.type.segments.back();
  }

  bool is_accepted_by(Names& names, const Signal& other) const {
    const bool fits =
        type != nullptr && other.type != nullptr ? names.conforms(*type, *other.type) : word == other.word;
    return fits && (other.port.empty() || other.port == port);
  }
};

void note_redefined_transitions(Algebra& algebra, const Shape& shape) {
  std::set<std::string_view> names;
  for (const Element* owner : shape.lineage | std::views::reverse) {
    for (const Element* member : owner->members) {
      if (member->kind == Element::Kind::Transition && !member->name.empty() &&
          !names.insert(member->name).second)
        algebra.note(Gap(member->span, "a transition that redefines another has no meaning here"));
    }
  }
}

/// The part whose machine has the transition.
const Instance* recipient(const Chart::Transition& transition) {
  const Chart::State* machine = transition.source;
  while (machine != nullptr && machine->parent->instance != nullptr) machine = machine->parent;
  return machine == nullptr ? nullptr : machine->instance->parent;
}

/// The machines of different parts need not get a signal together.
std::vector<Chart::Event> by_recipient(const Chart::Event& event) {
  std::vector<const Instance*> parts;
  std::vector<Chart::Event> events;
  for (const Chart::Transition* transition : event.accepted_by) {
    const Instance* part = recipient(*transition);
    if (part == nullptr) continue;
    const auto place = static_cast<std::size_t>(std::ranges::find(parts, part) - parts.begin());
    if (place == parts.size()) {
      parts.push_back(part);
      events.push_back({event.name + " to " + (part->path.empty() ? "self" : path_text(part->path)), {}});
    }
    events[place].accepted_by.push_back(transition);
  }
  if (events.size() < 2) events.clear();
  return events;
}

}  // namespace

Chart::Chart(Elaborator& elaborator, const std::vector<Instance*>& machines) {
  states.push_back({.is_parallel = true});
  for (Instance* machine : machines) add_state(elaborator, *machine, top(), 0);
  for (State& state : states | std::views::drop(1)) add_transitions(elaborator, state);
}

std::vector<Chart::Event> Chart::alphabet(Names& names) const {
  std::vector<Signal> signals;
  for (const Transition& transition : transitions) {
    if (transition.has_trigger(Trigger::Kind::Signal)) signals.emplace_back(names, transition);
  }
  std::vector<Event> events;
  for (const Signal& signal : signals) {
    const bool has_namesake =
        signal.type != nullptr && std::ranges::any_of(signals, [&](const Signal& other) {
          return other.word == signal.word && other.type != signal.type;
        });
    Event event{(has_namesake ? qualified_name(*signal.type) : signal.word) +
                    (signal.port.empty() ? "" : " via " + signal.port),
                {}};
    if (std::ranges::count(events, event.name, &Event::name) > 0) continue;
    for (const Signal& other : signals) {
      if (signal.is_accepted_by(names, other)) event.accepted_by.push_back(other.transition);
    }
    events.push_back(event);
    std::ranges::move(by_recipient(event), std::back_inserter(events));
  }
  return events;
}

void Chart::add_state(Elaborator& elaborator, Instance& instance, State& parent, int depth) {
  constexpr int deepest = 64;
  const Shape& shape = *instance.shape;
  if (depth > deepest) throw Gap(shape.lineage[0]->span, "states nest more than 64 deep");
  for (const Path* path : shape.unresolved) elaborator.algebra().note(unresolved(*path));
  State& state = states.emplace_back(
      State{&instance, &parent, std::ranges::any_of(shape.lineage, &Element::is_parallel)});
  parent.children.push_back(&state);
  for (std::size_t i = 0; i < shape.features.size(); ++i) {
    if (!elaborator.shape_of(shape.features[i].elements).has(Keyword::State)) continue;
    const Span& at = shape.features[i].first().span;
    const Datum child =
        elaborator.algebra().expect(Datum::Kind::Object, elaborator.structure({&instance, i}), at);
    if (child.options.size() != 1) throw Gap(at, "a state that is a variation has no meaning here");
    add_state(elaborator, *child.options[0].instance, state, depth + 1);
  }
}

Chart::State* Chart::find(const Path& path, State& from) {
  for (State* scope = &from; scope->instance != nullptr; scope = scope->parent) {
    State* found = child_called(*scope, path.segments[0]);
    const auto is_own_name = [&](const Element* at) { return name_of(*at) == path.segments[0]; };
    if (found == nullptr && scope->parent == &top() &&
        std::ranges::any_of(scope->instance->shape->lineage, is_own_name))
      found = scope;
    if (found == nullptr) continue;
    for (std::size_t i = 1; i < path.segments.size() && found != nullptr; ++i)
      found = child_called(*found, path.segments[i]);
    return found;
  }
  return nullptr;
}

void Chart::add_transition(const Element& element, State& state, State* previous, bool at_start) {
  Transition& made = transitions.emplace_back(Transition{&element, state.instance});
  if (element.kind != Element::Kind::Transition) {
    made.target = child_for(state, state.instance->shape->by_element.at(&element));
  } else if (!element.target.segments.empty()) {
    made.target = find(element.target, state);
    made.ends = made.target == nullptr && element.target.segments.back() == "done";
    if (made.target == nullptr && !made.ends) made.gap = unresolved(element.target);
  }
  if (element.source.segments.empty() ? at_start && !element.trigger
                                      : is_start(element.source, *state.instance->shape)) {
    state.starts.push_back(&made);
    return;
  }
  made.source = element.source.segments.empty() ? previous : find(element.source, state);
  if (made.source == nullptr)
    throw element.source.segments.empty() ? Gap(element.span, "this transition has no source")
                                          : unresolved(element.source);
  made.source->outgoing.push_back(&made);
}

void Chart::add_transitions(Elaborator& elaborator, State& state) {
  const Shape& shape = *state.instance->shape;
  note_redefined_transitions(elaborator.algebra(), shape);
  for (const Element* owner : shape.lineage | std::views::reverse) {
    // A transition without a source leaves the state that is declared before it, or else its owner.
    State* previous = &state;
    bool at_start = true;
    for (const Element* member : owner->members) {
      const auto feature = shape.by_element.find(member);
      State* declared = feature == shape.by_element.end() ? nullptr : child_for(state, feature->second);
      const bool only_names_a_source =
          member->target.segments.empty() && !member->trigger && member->effect == nullptr;
      if (member->kind == Element::Kind::Transition && only_names_a_source &&
          !member->source.segments.empty()) {
        at_start = is_start(member->source, shape);
        previous = find(member->source, state);
      } else if (member->kind == Element::Kind::Transition || (declared != nullptr && member->follows)) {
        add_transition(*member, state, previous, at_start);
        transitions.back().holder = &elaborator.receiver(*member, *state.instance);
      }
      if (declared != nullptr) previous = declared;
      if (declared != nullptr || member->role == Role::Entry) at_start = declared == nullptr;
    }
  }
}

}  // namespace hone::sysml::detail
