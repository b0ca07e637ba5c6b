#include "hone/analysis/edge_cover.h"

#include "hone/analysis/detail/cegar_parts.h"
#include "hone/analysis/edge_lts.h"

namespace hone::detail {
namespace {

using Explorer = ArgAbstractor<EdgeLts, AnyDomain>;

/// Both halves of the loop. Its graph is complete once each of its edges is on a run.
class Covering {
 public:
  using Proof = Explorer::Proof;
  using Prec = Explorer::Prec;
  using Cut = Explorer::Cut;
  using Counterexample = Run;

  Covering(const Program& program, bool by_targets, const CegarOptions& options, const CegarParts& parts,
           EdgeCover& cover)
      : domain(choose_domain(program, options, parts)),
        session_(parts.abstraction.session()),
        program_(program),
        by_targets_(by_targets),
        cover_(cover),
        lts_(session_.ctx, program, session_.budget),
        explorer_(lts_, domain, session_, {.stop_after = 0, .max_nodes = options.max_nodes}),
        checker_(trace_checker(parts)) {
    if (by_targets) settled_.insert(program.initial);
  }

  bool explore(const Prec& precision) {
    explorer_.explore(precision);
    cover_.unreachable.clear();
    for (EdgeId edge = 0; edge < program_.edges.size(); ++edge) cover_.unreachable.insert(edge);
    const std::vector<NodeId> nodes = inner_nodes();
    for (const NodeId node : nodes) cover_.unreachable.erase(proof()->action(node).edge);
    cover_.invariant.at = invariant_of(session_.ctx, proof()->graph(),
                                       [&](NodeId node) { return domain.formula(proof()->state(node)); });
    for (LocationId location = 0; location < program_.locations.size(); ++location)
      cover_.invariant.at.try_emplace(location, kFalse);
    return std::ranges::none_of(nodes, [&](NodeId node) { return is_new(node); });
  }

  std::shared_ptr<const Proof> proof() const { return explorer_.proof(); }
  void prune(const Cut& cut) { explorer_.prune(cut); }

  /// The longest paths come first, as they cover the most.
  auto refine(const Proof& arg, const Prec& precision);

  AnyDomain domain;

 private:
  std::uint32_t goal_of(NodeId node) const {
    return by_targets_ ? proof()->graph()[node].location : proof()->action(node).edge;
  }
  bool is_new(NodeId node) const { return !settled_.contains(goal_of(node)); }

  std::vector<NodeId> inner_nodes() const {
    const ArgGraph& graph = proof()->graph();
    std::vector<NodeId> nodes;
    for (NodeId node = 0; node < graph.capacity(); ++node) {
      if (graph[node].status != ArgGraph::Status::Removed && graph[node].parent != kNoNode)
        nodes.push_back(node);
    }
    std::ranges::sort(nodes, std::greater(),
                      [&](NodeId node) { return std::pair(graph[node].depth, graph[node].serial); });
    return nodes;
  }

  void give_up(NodeId node, std::string reason) {
    settled_.insert(goal_of(node));
    cover_.reason = std::move(reason);
  }

  Session& session_;
  const Program& program_;
  bool by_targets_;
  EdgeCover& cover_;
  EdgeLts lts_;
  Explorer explorer_;
  TraceChecker checker_;
  ProgressMonitor monitor_;
  std::set<std::uint32_t> settled_;
};

auto Covering::refine(const Proof& arg, const Prec& precision) {
  Refined<Covering> refined{precision, {}};
  for (const NodeId node : inner_nodes()) {
    const std::vector<NodeId> nodes = is_new(node) ? arg.graph().path_to(node) : std::vector<NodeId>();
    if (nodes.empty() || std::ranges::find_first_of(nodes, refined.cut) != nodes.end()) continue;
    const Path path = path_along(arg, nodes, [&](const auto& state) { return domain.formula(state); });
    auto verdict = checker_.check(path);
    if (auto* found = std::get_if<Execution<Relation>>(&verdict)) {
      cover_.runs.push_back(lts_.to_run(session_.ctx, execution_along(arg, nodes, std::move(*found))));
      for (const NodeId passed : std::span(nodes).subspan(1)) settled_.insert(goal_of(passed));
    } else if (const auto* refutation = std::get_if<Refutation>(&verdict)) {
      const Prec before = refined.precision;
      learn_hints(domain, refined.precision, *refutation, nullptr,
                  [&](std::size_t i) { return arg.graph()[nodes[i]].location; });
      const std::size_t repeats = monitor_.count_repeats(path, refined.precision != before);
      if (repeats > 1) give_up(node, "no progress: a path recurs, and refinement learns nothing from it");
      refined.cut.push_back(nodes[repeats > 0 ? 0 : refutation->first_wrong]);
    } else {
      give_up(node, std::get<Unknown>(verdict).reason);
    }
  }
  return Refinement<Covering, Run>(std::move(refined));
}

}  // namespace

void cover_edges(const Program& program, bool by_targets, const CegarOptions& options,
                 const CegarParts& parts, EdgeCover& cover) {
  Covering covering(program, by_targets, options, parts, cover);
  Session& session = parts.abstraction.session();
  Covering::Prec precision(options.granularity,
                           initial_precision(session.ctx, covering.domain, program, options));
  cegar(covering, covering, precision, session, parts.observer);
}

}  // namespace hone::detail
