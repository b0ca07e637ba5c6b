#include "hone/core/encoding.h"

#include <algorithm>
#include <map>

#include "hone/core/detail/symbolic_execution.h"

namespace hone {

using detail::History;
using detail::Paths;
using detail::SymbolicExecution;

Relation to_relation(Context& ctx, const Stmt& statement, const Budget& budget) {
  SymbolicExecution execution(ctx, budget);
  Paths paths;
  execution.run(statement, paths);
  return execution.finish(paths);
}

Block::Block(Context& ctx, const Program& program, EdgeId edge, const Budget& budget)
    : source_(program.edges[edge].source), target_(program.edges[edge].target) {
  SymbolicExecution execution(ctx, budget);
  Paths paths;
  execution.run(program, edge, paths);
  relation_ = execution.finish(paths);
  history_ = std::make_shared<const History>(std::move(execution.history()));
  last_event_ = paths.last_event;
}

std::vector<Run::Step> Block::steps(const Context& ctx, const Valuation& values) const {
  Evaluator evaluate = Evaluator::with_zeros(ctx, values);
  std::vector<Run::Step> steps;
  std::vector<Value> choices;
  for (std::uint32_t at = last_event_; at != 0;) {
    const History::Event& event = history_->events[at];
    at = event.previous;
    if (event.kind == History::Event::Kind::Merge) {
      if (!evaluate.holds(event.term)) at = event.other;
    } else if (event.kind == History::Event::Kind::Choice) {
      choices.push_back(evaluate(event.term));
    } else {
      steps.push_back({event.other, {choices.rbegin(), choices.rend()}});
      choices.clear();
    }
  }
  std::ranges::reverse(steps);
  return steps;
}

std::vector<Term> Block::branch_conditions() const {
  std::vector<Term> conditions;
  for (const History::Event& event : history_->events) {
    if (event.kind == History::Event::Kind::Merge) conditions.push_back(event.term);
  }
  return conditions;
}

Graph control_flow(const Program& program) {
  Graph graph(program.locations.size());
  for (const Program::Edge& edge : program.edges) {
    if (!program.locations[edge.source].error) graph[edge.source].push_back(edge.target);
  }
  return graph;
}

std::vector<std::uint32_t> distances_to_error(const Program& program) {
  std::vector<LocationId> errors;
  for (LocationId location = 0; location < program.locations.size(); ++location) {
    if (program.locations[location].error) errors.push_back(location);
  }
  return distances_from(reversed(control_flow(program)), errors);
}

std::optional<Regions> Regions::cut_at(const Program& program, std::vector<bool> cut_points) {
  Graph graph = control_flow(program);
  const auto distances = distances_from(graph, {&program.initial, 1});
  const auto unreachable = [&](LocationId location) { return distances[location] == kUnreachable; };
  for (LocationId location = 0; location < graph.size(); ++location) {
    if (program.locations[location].error) cut_points[location] = true;
  }
  for (LocationId location = 0; location < graph.size(); ++location) {
    std::erase_if(graph[location],
                  [&](LocationId target) { return cut_points[target] || unreachable(location); });
  }
  auto order = topological_order(graph);
  if (!order) return std::nullopt;
  std::erase_if(*order, unreachable);

  Regions regions;
  regions.program_ = &program;
  regions.cut_points_ = std::move(cut_points);
  regions.outgoing_ = program.outgoing();
  regions.order_ = std::move(*order);
  regions.rank_.assign(graph.size(), kUnreachable);
  for (std::uint32_t rank = 0; rank < regions.order_.size(); ++rank)
    regions.rank_[regions.order_[rank]] = rank;
  return regions;
}

std::vector<Block> Regions::blocks_from(Context& ctx, LocationId source, const Budget& budget) const {
  if (program_->locations[source].error || rank_[source] == kUnreachable) return {};
  SymbolicExecution execution(ctx, budget);
  std::map<std::uint32_t, std::vector<Paths>> waiting_by_rank{{rank_[source], {Paths()}}};
  std::map<LocationId, std::vector<Paths>> arrived;
  while (!waiting_by_rank.empty()) {
    auto next = waiting_by_rank.extract(waiting_by_rank.begin());
    Paths here = execution.merge(next.mapped());
    const std::vector<EdgeId>& edges = outgoing_[order_[next.key()]];
    for (const EdgeId edge : edges) {
      const LocationId target = program_->edges[edge].target;
      const Relation* step = program_->edges[edge].statement.as_relation();
      // Nothing reads the values at an error, and a program may check something at each statement.
      const bool only_fails = program_->locations[target].error && step != nullptr && step->updates().empty();
      Paths onward = only_fails || edge == edges.back()
                         ? Paths{here.last_condition, std::exchange(here.values, {}), here.last_event}
                         : here;
      execution.run(*program_, edge, onward);
      if (only_fails) here.values = std::exchange(onward.values, {});
      (cut_points_[target] ? arrived[target] : waiting_by_rank[rank_[target]]).push_back(std::move(onward));
    }
  }
  std::vector<Block> blocks;
  for (auto& [target, alternatives] : arrived) {
    const Paths paths = execution.merge(alternatives);
    Block block;
    block.source_ = source;
    block.target_ = target;
    block.relation_ = execution.finish(paths);
    block.last_event_ = paths.last_event;
    blocks.push_back(std::move(block));
  }
  const auto history = std::make_shared<const History>(std::move(execution.history()));
  for (Block& block : blocks) block.history_ = history;
  return blocks;
}

}  // namespace hone
