#include "hone/formalisms/sysml/detail/machine.h"

#include <algorithm>
#include <ranges>

#include "hone/formalisms/sysml/detail/chart.h"
#include "hone/formalisms/sysml/detail/performances.h"
#include "hone/formalisms/sysml/detail/regions.h"
#include "hone/formalisms/sysml/detail/timers.h"

namespace hone::sysml::detail {
namespace {

using Role = Element::Role;
using State = Chart::State;
using Transition = Chart::Transition;
/// When a transition's trigger has come.
using Stimulus = std::function<Term(const Transition&)>;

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
/// Where the model allows another order too, the step says so in its leeway.
class MachineLowering {
 public:
  MachineLowering(Elaborator& elaborator, const Behaviours& behaviours)
      : elaborator_(elaborator),
        algebra_(elaborator.algebra()),
        chart_(elaborator, behaviours.machines),
        store_(elaborator),
        timers_(algebra_, chart_, store_),
        performances_(elaborator, store_, behaviours.actions),
        regions_(algebra_, store_),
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
    add_settling();
    store_.reset();
    store_.initialise_attributes();
    enter(chart_.top(), nullptr);
    regions_.end_step();
    machine_.start = store_.step();
    add_events();
    performances_.add_events(machine_);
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

  /// Each entry is a new performance. An outermost state has only one.
  void restart(const State& state) {
    if (state.parent != nullptr && state.parent->instance != nullptr) store_.restart(*state.instance);
  }

  void learn_assignments() {
    for (const State& state : chart_.states) {
      restart(state);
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

  void note_choice(const Transition& later, Term is_enabled,
                   const std::vector<std::pair<const Transition*, Term>>& earlier) {
    std::vector<Term> rivals;
    for (const auto& [other, when] : earlier) {
      if (!later.does_the_same_as(*other)) rivals.push_back(when);
    }
    const Term when = algebra_.all({store_.path(), is_enabled, algebra_.ctx().any(rivals)});
    if (when.is_false()) return;
    const Gap gap(later.element->span,
                  "this transition can be enabled together with an earlier one, and only that one is taken");
    store_.leeway().choices.push_back({when, gap.what()});
  }

  /// One branch for each transition whose trigger has come and whose guard holds.
  void take_first(const std::vector<const Transition*>& transitions, const Stimulus& stimulus,
                  const std::function<void(const Transition&)>& take) {
    std::vector<Store::Branch> branches;
    Term is_open = kTrue;
    std::vector<std::pair<const Transition*, Term>> earlier;
    for (const Transition* transition : transitions) {
      Term enabled = stimulus(*transition);
      if (enabled.is_false()) continue;
      for (const Expression* test : transition->tests()) {
        enabled = algebra_.all({enabled, store_.evaluate(Datum::Kind::Boolean, *test, transition->frame(),
                                                         algebra_.all({is_open, enabled}))});
      }
      note_choice(*transition, enabled, earlier);
      earlier.emplace_back(transition, enabled);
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
      in_active_children(state, [&](const State& region) { enter(region, goal); });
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
    if (entered_.contains(&state)) store_.set(entered_.at(&state), kTrue);
    restart(state);
    act(state, Role::Entry);
    if (Footprint work = store_.footprint_of([&] { act(state, Role::Do); }); !work.writes.empty()) {
      const Gap gap(state.instance->shape->lineage[0]->span,
                    "this state's 'do' may assign later or be interrupted, which is not modelled");
      store_.leeway().delays.push_back({{store_.path(), gap.what()}, std::move(work)});
    }
    // Only now, so that its own checks do not apply to the values that it was entered with.
    if (state.parent != nullptr && !state.parent->is_parallel)
      store_.set(current_.at(state.parent), algebra_.constant(number_of(state)));
    timers_.arm(state);
    enter_children(state, goal);
  }

  void in_active_children(const State& state, const std::function<void(const State&)>& work) {
    if (state.is_parallel) {
      std::vector<Regions::Turn> turns;
      turns.reserve(state.children.size());
      for (const State* region : state.children) {
        const Term is_there = region->instance->active;
        turns.push_back({region, is_there, is_there,
                         store_.footprint_of([&] { store_.when(is_there, [&] { work(*region); }); })});
      }
      regions_.note(turns, kFalse);
      return;
    }
    std::vector<Store::Branch> branches;
    branches.reserve(state.children.size());
    for (const State* child : state.children)
      branches.emplace_back(is_active(*child), [&, child] { work(*child); });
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

  /// When a transition within the state could be the first of the step. A signal counts whatever the guard
  /// says, since another region may change that before the signal is gone.
  Term is_ready(const State& state, const Stimulus& stimulus) {
    std::vector<Term> cases;
    for (const Transition* transition : state.outgoing) {
      Term enabled = stimulus(*transition);
      if (enabled.is_false()) continue;
      const bool waits = !transition->has_trigger(Trigger::Kind::Signal) && !transition->is_timed();
      for (const Expression* test : waits ? transition->tests() : std::vector<const Expression*>())
        enabled = algebra_.all(
            {enabled, store_.evaluate(Datum::Kind::Boolean, *test, transition->frame(), kFalse)});
      cases.push_back(enabled);
    }
    for (const State* child : state.children) cases.push_back(is_ready(*child, stimulus));
    return algebra_.all({is_active(state), algebra_.ctx().any(cases)});
  }

  void dispatch_to_regions(const State& state, const Stimulus& stimulus) {
    store_.set(left_.at(&state), kFalse);
    std::vector<Regions::Turn> turns;
    turns.reserve(state.children.size());
    for (const State* region : state.children)
      turns.push_back({region, is_ready(*region, stimulus), kFalse, {}});
    for (Regions::Turn& turn : turns) {
      const Term by_earlier_regions = store_.get(taken_);
      store_.set(taken_, kFalse);
      const Term is_still_there =
          algebra_.all({turn.region->instance->active, algebra_.ctx().negate(store_.get(left_.at(&state)))});
      turn.touched = store_.footprint_of(
          [&] { store_.when(is_still_there, [&] { dispatch(*turn.region, stimulus); }); });
      turn.moves = store_.get(taken_);
      store_.set(taken_, algebra_.any({by_earlier_regions, turn.moves}));
    }
    regions_.note(turns, store_.get(left_.at(&state)));
  }

  /// Afterwards `taken_` says whether this state or one within it has taken a transition.
  void dispatch(const State& state, const Stimulus& stimulus) {
    if (state.is_parallel) {
      dispatch_to_regions(state, stimulus);
    } else {
      in_active_children(state, [&](const State& child) { dispatch(child, stimulus); });
    }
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
      regions_.end_step();
      machine_.events.push_back({event.name, store_.step()});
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
    const Stimulus needs_no_event = [&](const Transition& transition) {
      return transition.is_timed() ? timers_.is_due(transition)
                                   : Term::truth(!transition.has_trigger(Trigger::Kind::Signal));
    };
    for (const State& state : chart_.states) {
      if (state.parent == nullptr || !state.parent->is_parallel || state.parent->children.size() < 2)
        continue;
      const Term is_unsettled = is_ready(state, needs_no_event);
      regions_.learn_settling(state, is_unsettled,
                              store_.footprint_of([&] { dispatch(state, needs_no_event); }));
      store_.reset();
    }
    dispatch(chart_.top(), needs_no_event);
    regions_.end_step();
    const Term is_idle = algebra_.ctx().negate(store_.get(taken_));
    const Machine::Step fired = store_.step();
    store_.reset();
    machine_.unsettled = algebra_.ctx().implies(is_idle, timers_.tick());
    machine_.settle = store_.step();
    machine_.settle.fault = fired.fault;
    machine_.settle.leeway = fired.leeway;
    for (std::size_t i = 0; i < fired.next.size(); ++i)
      machine_.settle.next[i] = algebra_.ite(is_idle, machine_.settle.next[i], fired.next[i]);
  }

  Elaborator& elaborator_;
  Algebra& algebra_;
  Chart chart_;
  Store store_;
  Timers timers_;
  Performances performances_;
  Regions regions_;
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
