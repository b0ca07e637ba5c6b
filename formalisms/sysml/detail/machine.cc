#include "hone/formalisms/sysml/detail/machine.h"

#include <algorithm>
#include <ranges>

#include "hone/formalisms/sysml/detail/chart.h"
#include "hone/formalisms/sysml/detail/performances.h"
#include "hone/formalisms/sysml/detail/timers.h"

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

/// One region may enter such a state, and the next one leave it, with no moment between to check it at.
bool has_checks_in_a_region(const State& state) {
  if (state.instance == nullptr) return false;
  const Shape& shape = *state.instance->shape;
  if (!shape.feature_with(Role::Assert) && !shape.feature_with(Role::Satisfy)) return false;
  const State* outer = state.parent;
  while (!outer->is_parallel) outer = outer->parent;
  return outer->instance != nullptr;
}

/// The innermost active state takes an event first, and of its transitions the first that is enabled. Every
/// region gets the event, in the order of the text. A transition exits, has its effect, and then enters.
class MachineLowering {
 public:
  MachineLowering(Elaborator& elaborator, const Behaviours& behaviours)
      : elaborator_(elaborator),
        algebra_(elaborator.algebra()),
        chart_(elaborator, behaviours.machines),
        store_(elaborator),
        timers_(algebra_, chart_, store_),
        performances_(elaborator, store_, behaviours.actions),
        taken_(store_.scratch()) {
    for (const State& state : chart_.states) {
      if (!state.is_parallel && !state.children.empty())
        current_[&state] = store_.declare("state", Sort::integer());
      if (state.is_parallel) left_[&state] = store_.scratch();
      if (has_checks_in_a_region(state)) entered_[&state] = store_.scratch();
    }
  }

  Activity run() {
    learn_assignments();
    store_.reset();
    store_.initialise_attributes();
    enter(chart_.top(), nullptr);
    machine_.start = store_.step();
    add_events();
    performances_.add_events(machine_);
    add_settling();
    share_out_payloads();
    machine_.variables = store_.variables();
    timers_.describe(machine_);
    note_constant_inputs();
    algebra_.problem().machine = std::move(machine_);
    store_.reset();
    Activity activity;
    performances_.add_activity(activity);
    for (const State& state : chart_.states) activity[state.instance] = is_active(state);
    return activity;
  }

 private:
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
      if (feature.has_role(role)) {
        store_.run(feature.first(), *state.instance);
        return;
      }
    }
  }

  void learn_assignments() {
    for (const State& state : chart_.states) {
      for (const Role role : {Role::Entry, Role::Exit}) act(state, role);
      const std::size_t before = store_.assignments();
      act(state, Role::Do);
      if (store_.assignments() > before + 1)
        algebra_.note(
            Gap(state.instance->shape->lineage[0]->span,
                "an event may come between the assignments of this state's 'do', which is not modelled"));
    }
    performances_.learn_assignments();
    for (const Transition& transition : chart_.transitions) take_effect(transition);
    store_.declare_attributes();
  }

  void take_effect(const Transition& transition) {
    if (transition.element->effect != nullptr) store_.run(*transition.element->effect, *transition.holder);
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
           {transition->has_trigger(Trigger::Kind::When) ? transition->trigger().value : nullptr,
            element.guard}) {
        if (test != nullptr)
          enabled = algebra_.all({enabled, store_.evaluate(Datum::Kind::Boolean, *test, transition->frame(),
                                                           algebra_.all({is_open, enabled}))});
      }
      if (is_open.is_false() && element.trigger && !transition->is_timed() && element.guard == nullptr)
        algebra_.note(
            Gap(element.span, "this transition is never taken, since an earlier one has the same trigger"));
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
    if (entered_.contains(&state)) store_.set(entered_.at(&state), kTrue);
    act(state, Role::Entry);
    act(state, Role::Do);
    timers_.arm(state);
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
    if (entered_.contains(&state))
      store_.fail_if(
          algebra_.hazard(store_.get(entered_.at(&state)), state.instance->shape->lineage[0]->span,
                          "this state is entered and left within one step, so its checks are not evaluated"));
    act(state, Role::Exit);
    timers_.disarm(state);
    if (state.is_parallel) store_.set(left_.at(&state), kTrue);
    if (!state.parent->is_parallel) store_.set(current_.at(state.parent), algebra_.constant(0));
  }

  void fire(const Transition& transition) {
    store_.set(taken_, kTrue);
    timers_.disarm(transition);
    if (transition.target == nullptr && !transition.ends) {
      take_effect(transition);
      return;
    }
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
    if (goes_inwards || !is_within(transition.target, *outer)) {
      enter_children(goes_inwards ? *outer : *outer->parent, transition.target);
      return;
    }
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
    for (const Chart::Event& event : chart_.alphabet(elaborator_.names())) {
      store_.reset();
      dispatch(chart_.top(), [&](const Transition& transition) {
        return Term::truth(std::ranges::count(event.accepted_by, &transition) > 0);
      });
      machine_.events.push_back({event.name, store_.step()});
    }
  }

  /// Each event gets the payloads that its step reads. In no other step do they have a meaning.
  void share_out_payloads() {
    Context& ctx = algebra_.ctx();
    TermMap<Term> zeros;
    for (const Input& payload : elaborator_.payloads())
      zeros[payload.variable] = ctx.constant(ctx.sort(payload.variable), 0);
    if (zeros.empty()) return;
    Substitution cleared(ctx, std::move(zeros));
    for (Machine::Step* step : {&machine_.start, &machine_.settle}) {
      step->fault = cleared(step->fault);
      for (Term& next : step->next) next = cleared(next);
    }
    for (Machine::Event& event : machine_.events) {
      std::vector<Term> roots = event.step.next;
      roots.push_back(event.step.fault);
      const std::vector<Term> read = variables_of(ctx, roots);
      std::ranges::copy_if(
          elaborator_.payloads(), std::back_inserter(event.payload),
          [&](const Input& payload) { return std::ranges::count(read, payload.variable) > 0; });
    }
  }

  /// A model that waits for a free attribute to change means more than is checked.
  void note_constant_inputs() {
    for (const Transition& transition : chart_.transitions) {
      if (!transition.has_trigger(Trigger::Kind::When)) continue;
      const Term change =
          store_.evaluate(Datum::Kind::Boolean, *transition.trigger().value, transition.frame());
      for (const Input& input : algebra_.problem().inputs) {
        if (input.kind != Input::Kind::Variant &&
            std::ranges::count(variables_of(algebra_.ctx(), change), input.variable) > 0)
          algebra_.note(
              Gap(transition.trigger().span, "'" + input.name + "' keeps one value throughout a run"));
      }
    }
  }

  void add_settling() {
    store_.reset();
    dispatch(chart_.top(), [&](const Transition& transition) {
      return transition.is_timed() ? timers_.is_due(transition)
                                   : Term::truth(!transition.has_trigger(Trigger::Kind::Signal));
    });
    const Term is_idle = algebra_.ctx().negate(store_.get(taken_));
    const Machine::Step fired = store_.step();
    store_.reset();
    machine_.unsettled = algebra_.ctx().implies(is_idle, timers_.tick());
    machine_.settle = store_.step();
    machine_.settle.fault = fired.fault;
    for (std::size_t i = 0; i < fired.next.size(); ++i)
      machine_.settle.next[i] = algebra_.ite(is_idle, machine_.settle.next[i], fired.next[i]);
  }

  Elaborator& elaborator_;
  Algebra& algebra_;
  Chart chart_;
  Store store_;
  Timers timers_;
  Performances performances_;
  Machine machine_;
  Store::Cell taken_;
  std::map<const State*, Store::Cell> current_;  ///< Which child is active, from 1; 0 if none is.
  std::map<const State*, Store::Cell> left_;     ///< A region has left this parallel state in this step.
  std::map<const State*, Store::Cell> entered_;  ///< In this step.
};

}  // namespace

Activity lower_machines(Elaborator& elaborator, const Behaviours& behaviours) {
  try {
    if (!behaviours.machines.empty() || !behaviours.actions.empty())
      return MachineLowering(elaborator, behaviours).run();
  } catch (const Gap& gap) {
    elaborator.algebra().note(gap);
  }
  return {};
}

}  // namespace hone::sysml::detail
