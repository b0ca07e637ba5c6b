#include "hone/core/mdd/space.h"

#include "hone/core/encoding.h"
#include "hone/core/mdd/sum_of_levels.h"

namespace hone::mdd {

Space::Space(Context& ctx, const TransitionSystem& system, std::vector<Term> order, const Budget& budget,
             AllSolutions solve, std::size_t memory_bytes)
    : ctx_(ctx),
      system_(system),
      solve_(std::move(solve)),
      forest_(budget, memory_bytes),
      levels_(std::move(order)) {
  for (const TransitionSystem::Transition& transition : system.transitions) {
    budget.poll();
    const Relation* given = transition.statement.as_relation();
    const Relation step = given != nullptr ? *given : to_relation(ctx, transition.statement, budget);
    const Relation constrained(ctx.all({step.guard(), step.after(ctx)(system.constraint)}),
                               {step.updates().begin(), step.updates().end()},
                               {step.locals().begin(), step.locals().end()});
    Event& event = events_.emplace_back(ctx, levels_, forest_, constrained, solve_);
    if (!event.is_dead()) events_at_[event.top()].push_back(&event);
  }
}

/// One step, from anywhere, that picks a value for each variable.
Set Space::initial() {
  std::vector<Update> updates;
  std::vector<Term> picks;
  Valuation anywhere;
  for (const Variable& variable : system_.variables) {
    const Sort sort = ctx_.sort(variable.term);
    updates.push_back({variable.term, picks.emplace_back(ctx_.variable(ctx_.name(variable.term), sort))});
    anywhere.emplace(variable.term, Value::zero(sort));
  }
  const Term guard = Relation(kTrue, updates).after(ctx_)(ctx_.all({system_.init, system_.constraint}));
  Event start(ctx_, levels_, forest_, Relation(guard, updates, picks), solve_);
  return image(start, only(anywhere));
}

Set Space::image(Event& event, NodeId node, std::size_t level, std::uint32_t rest) {
  if (node == Forest::kEmpty || event.is_dead()) return {};
  if (level > event.bottom()) return forest_.set(node);
  return forest_.cached({event.operation(), node, rest}, [&] {
    return step_through(event, node, level, rest, [&](NodeId child, std::uint32_t next) {
      return image(event, child, level + 1, next);
    });
  });
}

/// Above the event, only the nodes that gain something are made anew.
Set Space::with_image(Event& event, NodeId node, std::size_t level) {
  constexpr std::uint32_t no_rest = UINT32_MAX;
  if (node == Forest::kEmpty || event.is_dead()) return forest_.set(node);
  if (level >= event.top()) return forest_.unite(node, image(event, node, level, 0).node());
  return forest_.cached({event.operation(), node, no_rest}, [&] {
    Forest::Branches branches;
    branches.reserve(forest_.edges(node).size());
    bool gains = false;
    for (const auto [value, child] : forest_.edges(node))
      gains |= branches.emplace_back(value, with_image(event, child, level + 1)).second.node() != child;
    return gains ? forest_.make(std::move(branches)) : forest_.set(node);
  });
}

Set Space::preimage(Event& event, NodeId from, NodeId to, std::size_t level, std::uint32_t rest) {
  if (from == Forest::kEmpty || to == Forest::kEmpty || event.is_dead()) return {};
  if (level > event.bottom()) return forest_.intersect(from, to);
  const auto [operation, is_new] = backward_operations_.try_emplace({event.operation(), rest});
  if (is_new) operation->second = forest_.new_operation();
  return forest_.cached({operation->second, from, to}, [&] {
    if (level == event.top()) event.learn(from);
    Forest::Branches branches;
    for (const auto [value, child] : forest_.edges(from)) {
      const std::vector<Event::Arc>* arcs = level < event.top() ? nullptr : event.arcs(level, value, rest);
      for (const Event::Arc arc : arcs != nullptr ? *arcs : std::vector{Event::Arc{value, rest}}) {
        const std::uint32_t next = arcs != nullptr && event.is_joint(level) ? arc.rest : rest;
        branches.emplace_back(value, preimage(event, child, forest_.child(to, arc.to), level + 1, next));
      }
    }
    return forest_.make(std::move(branches));
  });
}

Set Space::successors(NodeId node, std::size_t level) {
  if (node <= Forest::kUnit) return {};
  return forest_.cached({successors_, node, 0}, [&] {
    Forest::Branches branches;
    for (const auto [value, child] : forest_.edges(node))
      branches.emplace_back(value, successors(child, level + 1));
    Set found = forest_.make(std::move(branches));
    for (Event* event : events_at_[level])
      found = forest_.unite(found.node(), image(*event, node, level, 0).node());
    return found;
  });
}

Set Space::predecessors(NodeId from, NodeId to, std::size_t level) {
  if (from <= Forest::kUnit || to == Forest::kEmpty) return {};
  return forest_.cached({predecessors_, from, to}, [&] {
    Forest::Branches branches;
    for (const auto [value, child] : forest_.edges(from))
      branches.emplace_back(value, predecessors(child, forest_.child(to, value), level + 1));
    Set found = forest_.make(std::move(branches));
    for (Event* event : events_at_[level])
      found = forest_.unite(found.node(), preimage(*event, from, to, level, 0).node());
    return found;
  });
}

/// The levels below are closed first, and again whenever the events of this one have added to them.
Set Space::leading_to(NodeId through, NodeId goal, std::size_t level) {
  if (through <= Forest::kUnit || goal == Forest::kEmpty || through == goal) return forest_.set(goal);
  return forest_.cached({leading_to_, through, goal}, [&] {
    Set found = forest_.set(goal);
    for (Set closed; closed != found;) {
      Forest::Branches branches;
      for (const auto [value, child] : forest_.edges(found.node()))
        branches.emplace_back(value, leading_to(forest_.child(through, value), child, level + 1));
      found = closed = forest_.make(std::move(branches));
      for (Event* event : events_at_[level])
        found = forest_.unite(found.node(), preimage(*event, through, found.node(), level, 0).node());
    }
    return found;
  });
}

Set Space::reached_from(NodeId start, std::size_t level) {
  if (start <= Forest::kUnit) return forest_.set(start);
  return forest_.cached({reached_from_, start, 0}, [&] {
    Set found = forest_.set(start);
    for (Set closed; closed != found;) {
      Forest::Branches branches;
      for (const auto [value, child] : forest_.edges(found.node()))
        branches.emplace_back(value, reached_from(child, level + 1));
      found = closed = forest_.make(std::move(branches));
      for (Event* event : events_at_[level]) found = with_image(*event, found.node(), level);
    }
    return found;
  });
}

/// Connectives become operations on sets, so that an atom alone ties variables together.
Set Space::where(const Set& states, Term formula, int depth) {
  constexpr int deepest = 100;
  const Op op = depth < deepest ? ctx_.op(formula) : Op::Eq;
  if (states.is_empty()) return states;
  if (op == Op::Not)
    return forest_.subtract(states.node(), where(states, ctx_.argument(formula, 0), depth + 1).node());
  if (const auto bound = op == Op::Le || op == Op::Lt ? LinearConstraint::of(ctx_, formula) : std::nullopt;
      bound && SumOfLevels::suits(ctx_, bound->sum))
    return SumOfLevels(*this, bound->sum).at_most_zero(states);
  const auto is_atom = [&](Term part) {
    return !is_connective(ctx_, part) && variables_of(ctx_, part).size() <= 1;
  };
  if (op != Op::Or && (op != Op::And || std::ranges::all_of(ctx_.arguments(formula), is_atom)))
    return image(tests_.try_emplace(formula, ctx_, levels_, forest_, Relation(formula), solve_).first->second,
                 states);
  Set found = op == Op::And ? states : Set();
  for (const Term part : ctx_.arguments(formula))
    found = op == Op::And ? where(found, part, depth + 1)
                          : forest_.unite(found.node(), where(states, part, depth + 1).node());
  return found;
}

Valuation Space::any_state(const Set& states) {
  Valuation state;
  for (NodeId node = states.node(); node != Forest::kUnit; node = forest_.edges(node)[0].child) {
    const std::size_t level = state.size();
    state.emplace(levels_.variable(level), levels_.value(level, forest_.edges(node)[0].value));
  }
  return state;
}

Set Space::only(const Valuation& state) {
  Set below = forest_.set(Forest::kUnit);
  for (std::size_t level = levels_.size(); level-- > 0;)
    below = forest_.make({{levels_.index(level, state.at(levels_.variable(level))), below}});
  return below;
}

}  // namespace hone::mdd
