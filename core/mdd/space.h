#pragma once

#include <map>

#include <absl/container/node_hash_map.h>

#include "hone/core/mdd/detail/clusters.h"
#include "hone/core/mdd/detail/forest.h"
#include "hone/core/transition_system.h"

namespace hone::mdd {

/// The variables from the root down, each with the values that it has been seen with.
class Levels {
 public:
  /// Each operation recurses once for each level.
  static constexpr std::size_t kMost = 5000;

  explicit Levels(std::vector<Term> order);

  std::size_t size() const { return order_.size(); }
  Term variable(std::size_t level) const { return order_[level]; }
  std::size_t level(Term variable) const { return levels_.at(variable); }
  const Value& value(std::size_t level, Index index) const { return domains_[level].values[index]; }
  Index index(std::size_t level, const Value& value);

 private:
  struct Domain {
    std::deque<Value> values;
    absl::flat_hash_map<Value, Index> indices;
  };

  std::vector<Term> order_;
  TermMap<std::size_t> levels_;
  std::vector<Domain> domains_;
};

/// A step, as a relation on indices that is learnt as sets are put to it.
class Event {
 public:
  /// `rest` says what the variables above have left possible for those below. It starts as 0.
  struct Arc {
    Index to;
    std::uint32_t rest;
  };

  Event(Context& ctx, Levels& levels, Forest& forest, const Relation& step, const AllSolutions& solve);

  /// It leaves the levels outside these as they are.
  std::size_t top() const { return top_; }
  std::size_t bottom() const { return bottom_; }
  /// The first of two numbers for cached results.
  std::uint32_t operation() const { return operation_; }
  bool is_dead() const { return is_dead_; }

  /// Before `arcs` is asked about the tuples of a node at `top`.
  void learn(NodeId node);
  /// Null if the level is left as it is. Valid until the next `learn`.
  const std::vector<Arc>* arcs(std::size_t level, Index from, std::uint32_t rest);
  bool is_joint(std::size_t level) const { return part_at_[level - top_] == 0; }
  /// Values for the step's locals that take it from one state to the other.
  std::vector<Value> choices(const Valuation& before, const Valuation& after) const;

 private:
  static constexpr std::uint32_t kUntouched = UINT32_MAX;

  void learn(NodeId node, std::size_t level, std::uint32_t prefix, std::vector<Index>& tuple);
  void add_joint_moves(const std::vector<Index>& tuple);

  Context& ctx_;
  Levels& levels_;
  Forest& forest_;
  Relation step_;
  const AllSolutions& solve_;
  Clusters clusters_;
  std::size_t top_ = 0;
  std::size_t bottom_ = 0;
  std::uint32_t operation_;
  bool is_dead_ = false;
  std::vector<std::uint32_t> part_at_;
  /// By the part and the value; for the joint part, by the rest and the value.
  absl::node_hash_map<std::pair<std::uint32_t, Index>, std::vector<Arc>> lone_arcs_;
  absl::node_hash_map<std::pair<std::uint32_t, Index>, std::vector<Arc>> joint_arcs_;
  std::uint32_t rests_ = 1;
  absl::flat_hash_map<std::pair<std::uint32_t, Index>, std::uint32_t> prefixes_;
  absl::flat_hash_set<std::uint32_t> learnt_tuples_;
  absl::flat_hash_set<std::pair<NodeId, std::uint32_t>> visited_;
  std::uint64_t visited_at_ = 0;
};

/// The sets of states of a transition system, and single steps on them.
class Space {
 public:
  /// `order` has each variable once. Its functions throw `Unsupported` where states or choices are too many.
  Space(Context& ctx, const TransitionSystem& system, std::vector<Term> order, const Budget& budget,
        AllSolutions solve = nullptr, std::size_t memory_bytes = 0);

  Forest& forest() { return forest_; }
  Levels& levels() { return levels_; }
  /// One for each transition.
  std::deque<Event>& events() { return events_; }
  /// Those that can fire, and whose top is this level.
  std::span<Event* const> events_at(std::size_t level) const { return events_at_[level]; }

  Set initial();
  Set image(Event& event, const Set& from) { return image(event, from.node(), 0, 0); }
  /// The union of a set and its image.
  Set with_image(Event& event, const Set& from) { return with_image(event, from.node(), 0); }
  /// The states of `from` with a step into `to`.
  Set preimage(Event& event, const Set& from, const Set& to) {
    return preimage(event, from.node(), to.node(), 0, 0);
  }
  /// The same two for all events at once.
  Set successors(const Set& from) { return successors(from.node(), 0); }
  Set predecessors(const Set& from, const Set& to) { return predecessors(from.node(), to.node(), 0); }
  /// The goal, and the states with a path into it that stays within `through` until then.
  Set leading_to(const Set& through, const Set& goal) { return leading_to(through.node(), goal.node(), 0); }
  /// The states that any number of steps lead to. It returns only if they are finitely many.
  Set reached_from(const Set& start) { return reached_from(start.node(), 0); }
  Set where(const Set& states, Term formula, int depth = 0);

  /// The step on the branches of one node. `below` does it for a child and its rest.
  template <class Below>
  Set step_through(Event& event, NodeId node, std::size_t level, std::uint32_t rest, Below below) {
    if (level == event.top()) event.learn(node);
    Forest::Branches branches;
    for (const auto [value, child] : forest_.edges(node)) {
      const std::vector<Event::Arc>* arcs = level < event.top() ? nullptr : event.arcs(level, value, rest);
      if (arcs == nullptr) branches.emplace_back(value, below(child, rest));
      for (std::size_t i = 0; arcs != nullptr && i < arcs->size(); ++i) {
        const Event::Arc arc = (*arcs)[i];
        branches.emplace_back(arc.to, below(child, event.is_joint(level) ? arc.rest : rest));
      }
    }
    return forest_.make(std::move(branches));
  }

  Valuation any_state(const Set& states);
  Set only(const Valuation& state);

 private:
  Set image(Event& event, NodeId node, std::size_t level, std::uint32_t rest);
  Set with_image(Event& event, NodeId node, std::size_t level);
  Set successors(NodeId node, std::size_t level);
  Set predecessors(NodeId from, NodeId to, std::size_t level);
  Set leading_to(NodeId through, NodeId goal, std::size_t level);
  Set reached_from(NodeId start, std::size_t level);
  Set preimage(Event& event, NodeId from, NodeId to, std::size_t level, std::uint32_t rest);

  Context& ctx_;
  const TransitionSystem& system_;
  AllSolutions solve_;
  Forest forest_;
  Levels levels_;
  std::deque<Event> events_;
  std::vector<std::vector<Event*>> events_at_{levels_.size()};
  std::uint32_t successors_ = forest_.new_operation();
  std::uint32_t predecessors_ = forest_.new_operation();
  std::uint32_t leading_to_ = forest_.new_operation();
  std::uint32_t reached_from_ = forest_.new_operation();
  std::map<Term, Event> tests_;
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> backward_operations_;
};

}  // namespace hone::mdd
