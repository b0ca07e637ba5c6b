#pragma once

#include "hone/formalisms/sysml/detail/machine.h"
#include "hone/formalisms/sysml/detail/store.h"

namespace hone::sysml::detail {

/// The actions that no state machine invokes. Nothing says when they run, so each of their steps is an event.
class Performances {
 public:
  Performances(Elaborator& elaborator, Store& store, std::span<const Behaviours::Action> actions);

  /// For the store's first run.
  void learn_assignments();
  void add_events(Machine& machine);
  void add_activity(Activity& activity) const;

 private:
  /// Counted from 1. An action is at 0 until it starts, and at -1 once it has ended for good.
  using Position = std::int64_t;

  struct Step {
    enum class Kind : std::uint8_t { Begin, End, Run, Test, Fail };

    Kind kind;
    const Element* element;
    Instance* holder;
    Position next;
    Position otherwise = 0;  ///< Where a test that fails leads.
    const Expression* condition = nullptr;
    std::optional<Gap> gap = {};
  };
  /// The positions after the first, up to the second.
  using Stretch = std::pair<Position, Position>;
  /// Two steps of an action that no succession orders.
  struct Unordered {
    Position begin;  ///< Of the action.
    Stretch first;
    Stretch second;
    std::string gap;
  };
  struct Thread {
    std::string name;
    Instance* action;
    Store::Cell position;
    std::vector<Step> steps = {};
    Position first = 0;
    /// The positions at which each action within it runs.
    std::vector<std::tuple<const Instance*, Position, Position>> extents = {};
    std::vector<Unordered> unordered = {};

    Position add(Step step);
  };

  /// Each adds the steps that lead to `next`, and returns the first.
  Position add_action(Thread& thread, Instance& action, Position next);
  Position add_step(Thread& thread, const Element& step, Instance& holder, Position next);
  Position add_loop(Thread& thread, const Element& loop, Instance& holder, Position next);
  void add_races(const Thread& thread, std::size_t first_event, Machine& machine);
  void take(const Thread& thread, const Step& step);
  static std::string event_name(const Thread& thread, const Step& step);

  Algebra& algebra_;
  Store& store_;
  std::vector<Thread> threads_;
  int depth_ = 0;
};

}  // namespace hone::sysml::detail
