#include "hone/formalisms/sysml/detail/machine.h"

#include <algorithm>
#include <ranges>

#include "hone/formalisms/sysml/detail/chart.h"
#include "hone/formalisms/sysml/detail/store.h"

namespace hone::sysml::detail {
namespace {

using Role = Element::Role;
using State = Chart::State;
using Transition = Chart::Transition;
/// When a transition's trigger has come.
using Stimulus = std::function<Term(const Transition&)>;

bool is_within(const State* inner, const State& outer) {
  while (inner != nullptr && inner != &outer) inner = inner->parent;
  return inner != nullptr;
}

std::string signal_name(const Trigger& trigger) {
  return trigger.type.segments.empty() ? trigger.name : trigger.type.segments.back();
}

/// The innermost active state takes an event first, and of its transitions the first that is enabled. Every
/// region gets the event, in the order of the text. A transition exits, has its effect, and then enters.
class MachineLowering {
 public:
  MachineLowering(Elaborator& elaborator, const std::vector<Instance*>& machines)
      : elaborator_(elaborator),
        algebra_(elaborator.algebra()),
        chart_(elaborator, machines),
        store_(elaborator),
        taken_(store_.scratch()) {
    for (const State& state : chart_.states) {
      if (!state.is_parallel && !state.children.empty())
        current_[&state] = store_.declare("state", Sort::integer());
      if (state.is_parallel) left_[&state] = store_.scratch();
    }
    for (const Transition& transition : chart_.transitions) {
      if (!transition.is_timed() || transition.source == nullptr) continue;
      timers_.push_back(
          {&transition, store_.declare("armed", Sort::boolean()), store_.declare("timer", Sort::real())});
      if (transition.has_trigger(Trigger::Kind::At) && !clock_)
        clock_ = store_.declare("clock", Sort::real());
    }
    if (!timers_.empty()) pending_ = store_.declare("pending", Sort::real());
  }

  absl::flat_hash_map<const Instance*, Term> run() {
    learn_assignments();
    store_.reset();
    store_.initialise_attributes();
    enter(chart_.top(), nullptr);
    machine_.start = store_.step();
    add_events();
    add_settling();
    machine_.variables = store_.variables();
    if (!timers_.empty())
      machine_.pending =
          std::ranges::find(machine_.variables, store_.variable(pending_)) - machine_.variables.begin();
    algebra_.problem().machine = std::move(machine_);
    store_.reset();
    absl::flat_hash_map<const Instance*, Term> activity;
    for (const State& state : chart_.states) activity[state.instance] = is_active(state);
    return activity;
  }

 private:
  struct Timer {
    const Transition* transition;
    Store::Cell is_armed;
    Store::Cell remaining;
  };

  Term zero() const { return algebra_.ctx().real(0); }
  static Frame frame_of(const Transition& transition) {
    return {transition.holder, transition.element->owner};
  }
  static std::int64_t number_of(const State& state) {
    return std::ranges::find(state.parent->children, &state) - state.parent->children.begin() + 1;
  }

  Term is_active(const State& state) {
    if (state.parent == nullptr) return kTrue;
    if (state.parent->is_parallel) return algebra_.all({state.instance->active, is_active(*state.parent)});
    return algebra_.is(store_.get(current_.at(state.parent)), number_of(state));
  }

  void act(const State& state, Role role) {
    if (state.instance == nullptr) return;
    const Shape& shape = *state.instance->shape;
    for (const Feature& feature : shape.features | std::views::reverse) {
      if (feature.has_role(role)) return store_.run(feature.first(), *state.instance);
    }
  }

  void learn_assignments() {
    for (const State& state : chart_.states) {
      for (const Role role : {Role::Entry, Role::Do, Role::Exit}) act(state, role);
    }
    for (const Transition& transition : chart_.transitions) take_effect(transition);
    store_.declare_attributes();
  }

  void take_effect(const Transition& transition) {
    if (transition.element->effect != nullptr) store_.run(*transition.element->effect, *transition.holder);
  }

  void disarm(const Timer& timer) {
    store_.set(timer.is_armed, kFalse);
    store_.set(timer.remaining, zero());
  }

  void arm(const Timer& timer) {
    const Trigger& trigger = timer.transition->element->trigger.value_or(Trigger());
    Term time =
        algebra_.real(store_.evaluate(Datum::Kind::Number, *trigger.value, frame_of(*timer.transition)));
    const auto fixed = algebra_.known(Datum::number(time));
    if (fixed > 0 && std::ranges::count(machine_.durations, fixed) == 0)
      machine_.durations.push_back(fixed.value_or(0));
    if (trigger.kind == Trigger::Kind::At)
      time = algebra_.make(Op::Sub, {time, store_.get(clock_.value_or(0))});
    store_.set(timer.is_armed, kTrue);
    store_.set(timer.remaining, time);
  }

  /// One branch for each transition whose trigger has come and whose guard holds.
  void take_first(const std::vector<const Transition*>& transitions, const Stimulus& stimulus,
                  const std::function<void(const Transition&)>& take) {
    std::vector<Store::Branch> branches;
    Term is_open = kTrue;
    for (const Transition* transition : transitions) {
      Term enabled = stimulus(*transition);
      if (enabled.is_false()) continue;
      const Element& element = *transition->element;
      for (const Expression* test :
           {transition->has_trigger(Trigger::Kind::When) ? element.trigger->value : nullptr, element.guard}) {
        if (test != nullptr)
          enabled = algebra_.all({enabled, store_.evaluate(Datum::Kind::Boolean, *test, frame_of(*transition),
                                                           algebra_.all({is_open, enabled}))});
      }
      is_open = algebra_.all({is_open, algebra_.ctx().negate(enabled)});
      branches.emplace_back(
          enabled, [&, transition] { transition->gap ? store_.fail(*transition->gap) : take(*transition); });
    }
    store_.branch(branches);
  }

  void enter_children(const State& state, const State* goal) {
    const auto towards =
        std::ranges::find_if(state.children, [&](auto* child) { return is_within(goal, *child); });
    if (state.is_parallel) {
      for (const State* region : state.children)
        store_.when(region->instance->active, [&] { enter(*region, goal); });
    } else if (towards != state.children.end()) {
      enter(**towards, goal);
    } else if (state.starts.empty() && !state.children.empty()) {
      store_.fail(
          Gap(state.instance->shape->lineage[0]->span, "nothing says in which state this one starts"));
    } else {
      take_first(
          state.starts, [](const Transition&) { return kTrue; },
          [&](const Transition& start) {
            take_effect(start);
            if (start.target != &state && is_within(start.target, state)) enter_children(state, start.target);
          });
    }
  }

  void enter(const State& state, const State* goal) {
    if (state.parent != nullptr && !state.parent->is_parallel)
      store_.set(current_.at(state.parent), algebra_.constant(number_of(state)));
    act(state, Role::Entry);
    act(state, Role::Do);
    for (const Timer& timer : timers_) {
      if (timer.transition->source == &state) arm(timer);
    }
    enter_children(state, goal);
  }

  void in_active_children(const State& state, const std::function<void(const State&)>& work) {
    std::vector<Store::Branch> branches;
    for (const State* child : state.children) {
      if (state.is_parallel) {
        store_.when(child->instance->active, [&] { work(*child); });
      } else {
        branches.emplace_back(is_active(*child), [&, child] { work(*child); });
      }
    }
    store_.branch(branches);
  }

  void exit(const State& state) {
    in_active_children(state, [&](const State& child) { exit(child); });
    act(state, Role::Exit);
    for (const Timer& timer : timers_) {
      if (timer.transition->source == &state) disarm(timer);
    }
    if (state.is_parallel) store_.set(left_.at(&state), kTrue);
    if (!state.parent->is_parallel) store_.set(current_.at(state.parent), algebra_.constant(0));
  }

  void fire(const Transition& transition) {
    store_.set(taken_, kTrue);
    for (const Timer& timer : timers_) {
      if (timer.transition == &transition) disarm(timer);
    }
    if (transition.target == nullptr && !transition.ends) return take_effect(transition);
    const State* outer = transition.source;
    const auto is_enough = [&] {
      return transition.ends || is_within(transition.target, *outer) ||
             (!outer->parent->is_parallel && is_within(transition.target, *outer->parent));
    };
    while (!is_enough()) outer = outer->parent;
    const bool goes_inwards =
        outer == transition.source && transition.target != outer && is_within(transition.target, *outer);
    if (goes_inwards) in_active_children(*outer, [&](const State& child) { exit(child); });
    if (!goes_inwards) exit(*outer);
    take_effect(transition);
    if (transition.ends) return;
    if (goes_inwards || !is_within(transition.target, *outer))
      return enter_children(goes_inwards ? *outer : *outer->parent, transition.target);
    enter(*outer, transition.target);
  }

  /// Afterwards `taken_` says whether this state or one within it has taken a transition.
  void dispatch(const State& state, const Stimulus& stimulus) {
    if (state.is_parallel) store_.set(left_.at(&state), kFalse);
    in_active_children(state, [&](const State& child) {
      const Term by_earlier_regions = store_.get(taken_);
      store_.set(taken_, kFalse);
      const Term is_still_there =
          state.is_parallel ? algebra_.ctx().negate(store_.get(left_.at(&state))) : kTrue;
      store_.when(is_still_there, [&] { dispatch(child, stimulus); });
      store_.set(taken_, algebra_.any({by_earlier_regions, store_.get(taken_)}));
    });
    store_.when(algebra_.ctx().negate(store_.get(taken_)), [&] {
      take_first(state.outgoing, stimulus, [&](const Transition& transition) { fire(transition); });
    });
  }

  void add_events() {
    Names& names = elaborator_.names();
    const auto type_of = [&](const Transition& transition) {
      const Path& type = transition.element->trigger->type;
      return type.segments.empty() ? nullptr : names.resolve(type, transition.element->owner).element;
    };
    for (const Transition& example : chart_.transitions) {
      if (!example.has_trigger(Trigger::Kind::Signal)) continue;
      const std::string name = signal_name(*example.element->trigger);
      if (std::ranges::count(machine_.events, name, &Machine::Event::name) > 0) continue;
      store_.reset();
      dispatch(chart_.top(), [&](const Transition& transition) {
        if (!transition.has_trigger(Trigger::Kind::Signal)) return kFalse;
        const bool are_typed = type_of(example) != nullptr && type_of(transition) != nullptr;
        return Term::truth(signal_name(*transition.element->trigger) == name ||
                           (are_typed && names.conforms(*type_of(example), *type_of(transition))));
      });
      machine_.events.push_back({name, store_.step()});
    }
  }

  Term is_due(const Timer& timer) {
    return algebra_.all(
        {store_.get(timer.is_armed), algebra_.make(Op::Le, {store_.get(timer.remaining), zero()})});
  }

  /// The least of `limit` and what the armed timers have left. A limit of zero is none.
  Term least_remaining(Term limit) {
    for (const Timer& timer : timers_) {
      const Term remaining = store_.get(timer.remaining);
      const Term is_less = algebra_.any({algebra_.is(limit, 0), algebra_.make(Op::Lt, {remaining, limit})});
      limit = algebra_.ite(algebra_.all({store_.get(timer.is_armed), is_less}), remaining, limit);
    }
    return limit;
  }

  void let_time_pass() {
    const Term span = least_remaining(store_.get(pending_));
    const auto reduce = [&](Store::Cell cell) {
      store_.set(cell, algebra_.make(Op::Sub, {store_.get(cell), span}));
    };
    for (const Timer& timer : timers_)
      store_.when(store_.get(timer.is_armed), [&] { reduce(timer.remaining); });
    reduce(pending_);
    if (clock_) store_.set(*clock_, algebra_.make(Op::Add, {store_.get(*clock_), span}));
    store_.set(taken_, kTrue);
  }

  void add_settling() {
    store_.reset();
    machine_.next_deadline = least_remaining(zero());
    std::map<const Transition*, Term> due;
    for (const Timer& timer : timers_) due[timer.transition] = is_due(timer);
    std::vector<Store::Branch> otherwise;
    for (const Timer& timer : timers_) {
      // Its guard is false, and its moment does not come again.
      otherwise.emplace_back(is_due(timer), [&] {
        disarm(timer);
        store_.set(taken_, kTrue);
      });
    }
    if (!timers_.empty())
      otherwise.emplace_back(algebra_.make(Op::Lt, {zero(), store_.get(pending_)}), [&] { let_time_pass(); });
    dispatch(chart_.top(), [&](const Transition& transition) {
      return transition.is_timed() ? due.at(&transition)
                                   : Term::truth(!transition.has_trigger(Trigger::Kind::Signal));
    });
    const Term is_idle = algebra_.ctx().negate(store_.get(taken_));
    const Machine::Step fired = store_.step();
    store_.reset();
    store_.branch(otherwise);
    machine_.unsettled = algebra_.ctx().implies(is_idle, store_.get(taken_));
    machine_.settle = store_.step();
    machine_.settle.fault = fired.fault;
    for (std::size_t i = 0; i < fired.next.size(); ++i)
      machine_.settle.next[i] = algebra_.ite(is_idle, machine_.settle.next[i], fired.next[i]);
  }

  Elaborator& elaborator_;
  Algebra& algebra_;
  Chart chart_;
  Store store_;
  Machine machine_;
  Store::Cell taken_;
  std::map<const State*, Store::Cell> current_;  ///< Which child is active, from 1; 0 if none is.
  std::map<const State*, Store::Cell> left_;     ///< A region has left this parallel state in this step.
  std::vector<Timer> timers_;
  std::optional<Store::Cell> clock_;
  Store::Cell pending_ = 0;
};

}  // namespace

absl::flat_hash_map<const Instance*, Term> lower_machines(Elaborator& elaborator,
                                                          const std::vector<Instance*>& machines) {
  try {
    if (!machines.empty()) return MachineLowering(elaborator, machines).run();
  } catch (const Gap& gap) {
    elaborator.algebra().note(gap);
  }
  return {};
}

}  // namespace hone::sysml::detail
