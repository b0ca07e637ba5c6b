#include <algorithm>

#include "hone/core/diagnostics.h"
#include "hone/core/mdd/space.h"

namespace hone::mdd {

Levels::Levels(std::vector<Term> order) : order_(std::move(order)), domains_(order_.size()) {
  if (order_.empty() || order_.size() > kMost)
    throw Unsupported("a decision diagram over no variables, or more than " + std::to_string(kMost));
  for (const Term variable : order_) levels_.emplace(variable, levels_.size());
}

Index Levels::index(std::size_t level, const Value& value) {
  constexpr std::size_t most_values = 1'000'000;
  Domain& domain = domains_[level];
  if (const auto known = domain.indices.find(value); known != domain.indices.end()) return known->second;
  if (domain.values.size() == most_values)
    throw Unsupported("a variable with more than a million values, in a decision diagram");
  domain.values.push_back(value);
  return domain.indices[value] = static_cast<Index>(domain.values.size() - 1);
}

Event::Event(Context& ctx, Levels& levels, Forest& forest, const Relation& step, const AllSolutions& solve)
    : ctx_(ctx),
      levels_(levels),
      forest_(forest),
      step_(step),
      solve_(solve),
      clusters_(ctx, step),
      operation_(forest.new_operation()) {
  forest.new_operation();
  std::map<std::size_t, std::uint32_t> parts;
  for (std::uint32_t part = 0; part < clusters_.parts.size(); ++part) {
    for (const Term variable : clusters_.parts[part].variables) parts.emplace(levels.level(variable), part);
  }
  Cluster& joint = clusters_.parts[0];
  std::ranges::sort(joint.variables, {}, [&](Term variable) { return levels.level(variable); });
  is_dead_ = joint.variables.empty() && joint.moves(ctx, {}, solve).empty();
  if (!parts.empty()) std::tie(top_, bottom_) = std::pair(parts.begin()->first, parts.rbegin()->first);
  part_at_.resize(bottom_ - top_ + 1, kUntouched);
  for (const auto& [level, part] : parts) part_at_[level - top_] = part;
}

void Event::learn(NodeId node) {
  if (clusters_.parts[0].variables.empty()) return;
  if (std::exchange(visited_at_, forest_.collections()) != forest_.collections()) visited_.clear();
  std::vector<Index> tuple;
  learn(node, top_, 0, tuple);
}

/// Visits each tuple of the joint variables. `prefix` numbers the values that they have so far.
void Event::learn(NodeId node, std::size_t level, std::uint32_t prefix, std::vector<Index>& tuple) {
  if (tuple.size() == clusters_.parts[0].variables.size()) {
    if (!learnt_tuples_.contains(prefix)) add_joint_moves(tuple);
    learnt_tuples_.insert(prefix);
    return;
  }
  if (visited_.contains({node, prefix})) return;
  for (const auto [value, child] : forest_.edges(node)) {
    if (!is_joint(level)) {
      learn(child, level + 1, prefix, tuple);
      continue;
    }
    tuple.push_back(value);
    learn(child, level + 1, prefixes_.try_emplace({prefix, value}, prefixes_.size() + 1).first->second,
          tuple);
    tuple.pop_back();
  }
  forest_.poll();
  visited_.emplace(node, prefix);
}

void Event::add_joint_moves(const std::vector<Index>& tuple) {
  const Cluster& joint = clusters_.parts[0];
  std::vector<Value> before;
  for (std::size_t i = 0; i < tuple.size(); ++i)
    before.push_back(levels_.value(levels_.level(joint.variables[i]), tuple[i]));
  for (const Cluster::Move& move : joint.moves(ctx_, before, solve_)) {
    std::uint32_t rest = 0;
    for (std::size_t i = 0; i < tuple.size(); ++i) {
      const Index to = levels_.index(levels_.level(joint.variables[i]), move.after[i]);
      std::vector<Arc>& known = joint_arcs_[{rest, tuple[i]}];
      const auto same = std::ranges::find(known, to, &Arc::to);
      rest = same != known.end() ? same->rest
                                 : known.emplace_back(Arc{to, i + 1 < tuple.size() ? rests_++ : 0}).rest;
    }
  }
}

const std::vector<Event::Arc>* Event::arcs(std::size_t level, Index from, std::uint32_t rest) {
  const std::uint32_t part = part_at_[level - top_];
  if (part == kUntouched) return nullptr;
  if (part == 0) return &joint_arcs_[{rest, from}];
  if (const auto known = lone_arcs_.find({part, from}); known != lone_arcs_.end()) return &known->second;
  std::vector<Arc> found;
  for (const Cluster::Move& move :
       clusters_.parts[part].moves(ctx_, {&levels_.value(level, from), 1}, solve_))
    found.push_back({levels_.index(level, move.after[0]), 0});
  return &(lone_arcs_[{part, from}] = std::move(found));
}

std::vector<Value> Event::choices(const Valuation& before, const Valuation& after) const {
  Valuation chosen;
  for (const Cluster& part : clusters_.parts) {
    const auto values_in = [&](const Valuation& state) {
      std::vector<Value> values;
      for (const Term variable : part.variables) values.push_back(state.at(variable));
      return values;
    };
    const std::vector<Cluster::Move> moves = part.moves(ctx_, values_in(before), solve_);
    const Cluster::Move& move =
        moves.at(std::ranges::find(moves, values_in(after), &Cluster::Move::after) - moves.begin());
    for (std::size_t i = 0; i < part.locals.size(); ++i) chosen[part.locals[i]] = move.choices[i];
  }
  for (const auto& [local, definition] : clusters_.definitions)
    chosen[local] = Evaluator(ctx_, before)(definition);
  std::vector<Value> values;
  for (const Term local : step_.locals()) values.push_back(Evaluator::with_zeros(ctx_, chosen)(local));
  return values;
}

}  // namespace hone::mdd
