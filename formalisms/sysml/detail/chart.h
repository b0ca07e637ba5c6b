#pragma once

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {

/// The states and transitions of some machines, with their names resolved.
struct Chart {
  struct State;
  struct Transition {
    const Element* element;
    Instance* holder;         ///< The state that has it, or the receiver of its payload within that.
    State* source = nullptr;  ///< None for one that says where a state starts.
    State* target = nullptr;  ///< None if it stays where it is, or ends its region.
    bool ends = false;
    std::optional<Gap> gap = {};

    Frame frame() const { return {holder, payload_of(*element) != nullptr ? element : element->owner}; }
    Trigger trigger() const { return element->trigger.value_or(Trigger()); }
    bool has_trigger(Trigger::Kind kind) const { return element->trigger && element->trigger->kind == kind; }
    /// The condition of a `when`, and the guard.
    std::vector<const Expression*> tests() const {
      std::vector<const Expression*> all{has_trigger(Trigger::Kind::When) ? trigger().value : nullptr,
                                         element->guard};
      std::erase(all, nullptr);
      return all;
    }
    bool does_the_same_as(const Transition& other) const {
      return target == other.target && ends == other.ends && !gap && !other.gap &&
             element->effect == nullptr && other.element->effect == nullptr;
    }
    bool is_timed() const { return has_trigger(Trigger::Kind::After) || has_trigger(Trigger::Kind::At); }
  };
  struct State {
    Instance* instance = nullptr;  ///< None for the top, whose regions are the machines.
    State* parent = nullptr;
    bool is_parallel = false;
    std::vector<State*> children = {};
    std::vector<const Transition*> starts = {};
    std::vector<const Transition*> outgoing = {};
  };

  /// A signal, through a port if a transition names one, and to one part if several accept it.
  struct Event {
    std::string name;
    std::vector<const Transition*> accepted_by;
  };

  Chart(Elaborator& elaborator, const std::vector<Instance*>& machines);
  std::vector<Event> alphabet(Names& names) const;
  State& top() { return states.front(); }

  std::deque<State> states;
  std::deque<Transition> transitions;

 private:
  void add_state(Elaborator& elaborator, Instance& instance, State& parent, int depth);
  void add_transitions(Elaborator& elaborator, State& state);
  void add_transition(const Element& element, State& state, State* previous, bool at_start);
  State* find(const Path& path, State& from);
};

inline bool is_within(const Chart::State* inner, const Chart::State& outer) {
  while (inner != nullptr && inner != &outer) inner = inner->parent;
  return inner != nullptr;
}

}  // namespace hone::sysml::detail
