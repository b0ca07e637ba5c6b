#pragma once

#include <memory>
#include <vector>

#include "hone/analysis/arg/refiner.h"
#include "hone/analysis/entailment.h"

/// Lazy abstraction with interpolants (McMillan, CAV 2006). There is no domain and no precision: the
/// tree unwinds with `true` at every node, and refuting a path conjoins its interpolants to the nodes.
/// `expand` and `try_cover` are the paper's Expand and Close, `ImpactRefiner` with `prune` is Refine, and
/// `try_force_cover` is ForceCover. Unlike there, a node that becomes covered drops its descendants.
namespace hone {

template <Lts L>
  requires SymbolicAction<typename L::Action>
class ImpactAbstractor {
 public:
  using Action = typename L::Action;
  using Proof = Arg<Term, Action>;
  using Prec = NoPrec;
  /// Facts to conjoin, in order along a path.
  using Cut = std::vector<std::pair<NodeId, Term>>;

  /// `forcer` refutes the paths of forced covering; it must give inductive sequences.
  ImpactAbstractor(L& lts, Backend& backend, TraceChecker forcer, ExplorationOptions options = {})
      : lts_(lts),
        backend_(backend),
        entails_(backend),
        forcer_(std::move(forcer)),
        options_(std::move(options)),
        arg_(std::make_shared<Proof>(ArgGraph(options_.order, backend.stats(), options_.observer))) {
    arg_->add(kNoNode, 0, std::nullopt, lts.initial(), lts.is_error(lts.initial()), kTrue);
  }

  bool explore(const Prec& /*precision*/) {
    while (!options_.has_enough(graph())) {
      const auto node = graph().next();
      if (!node) break;
      backend_.budget().poll();
      options_.require_room(graph());
      if (!try_cover(*node) && !try_force_cover(*node)) expand(*node);
    }
    return graph().errors().empty();
  }

  void prune(const Cut& cut) {
    strengthen(cut);
    for (const auto& [node, fact] : cut) {
      if (graph()[node].status == ArgGraph::Status::Expanded && try_cover(node)) break;
    }
  }

  std::shared_ptr<const Proof> proof() const { return arg_; }

 private:
  ArgGraph& graph() { return arg_->graph(); }

  /// Only an older node may cover, so that covers never go in circles.
  std::optional<NodeId> find_older(NodeId node, absl::FunctionRef<bool(NodeId)> accepts) {
    return graph().find_reached(
        graph()[node].location, [](std::size_t /*shape*/) { return std::size_t{0}; },
        [&](NodeId other) { return graph()[other].serial < graph()[node].serial && accepts(other); });
  }

  bool try_cover(NodeId node) {
    const auto coverer =
        find_older(node, [&](NodeId other) { return entails_(arg_->state(node), arg_->state(other)); });
    if (coverer) graph().cover(node, *coverer);
    return coverer.has_value();
  }

  /// Tries to prove the latest label at this location, along the path from their common ancestor.
  bool try_force_cover(NodeId node) {
    const auto other = find_older(node, [](NodeId /*other*/) { return true; });
    if (!other) return false;
    std::vector<NodeId> nodes = graph().path_to(node);
    const std::vector<NodeId> others = graph().path_to(*other);
    nodes.erase(nodes.begin(), std::prev(std::ranges::mismatch(nodes, others).in1));
    Path path = path_along(*arg_, nodes, std::identity());
    const Term goal = arg_->state(*other);
    path.steps.push_back({Relation(backend_.ctx().negate(goal)), kTrue});
    const auto verdict = forcer_.check(path);
    const auto* refutation = std::get_if<Refutation>(&verdict);
    if (refutation == nullptr) return false;

    Cut facts;
    for (std::size_t i = 1; i + 1 < nodes.size(); ++i)
      facts.emplace_back(nodes[i], refutation->hints[i].formula);
    facts.emplace_back(node, goal);
    strengthen(facts);
    ++backend_.stats().counts["impact.forced_covers"];
    return graph()[node].status == ArgGraph::Status::Removed || try_cover(node);
  }

  void strengthen(const Cut& facts) {
    for (const auto& [node, fact] : facts) {
      if (fact.is_false()) {
        graph().prune({&node, 1}, false);
        return;
      }
      if (entails_(arg_->state(node), fact)) continue;
      Context& ctx = backend_.ctx();
      arg_->set_state(node, ctx.all(conjuncts(ctx, ctx.all({arg_->state(node), fact}))));
      while (!graph()[node].covered.empty()) graph().uncover(graph()[node].covered.back());
    }
  }

  /// A label only ever grows stronger, so the moves that sufficed for it go on sufficing. The graph changes
  /// only after all of them are known, so an interrupt leaves it consistent.
  void expand(NodeId node) {
    std::vector<std::pair<Action, LocationId>> moves;
    for_each_move(lts_, graph()[node].location, arg_->state(node), Prec(),
                  [&](const Action& action, LocationId target) { moves.emplace_back(action, target); });
    graph().set_expanded(node, 0, 0);
    std::uint32_t move = 0;
    for (auto& [action, target] : moves)
      arg_->add(node, move++, std::move(action), target, lts_.is_error(target), kTrue);
  }

  L& lts_;
  Backend& backend_;
  Entailment entails_;
  TraceChecker forcer_;
  ExplorationOptions options_;
  std::shared_ptr<Proof> arg_;
};

template <Lts L>
class ImpactRefiner {
 public:
  using Explorer = ImpactAbstractor<L>;
  using Counterexample = Execution<typename L::Action>;

  /// The checker must give inductive sequences.
  explicit ImpactRefiner(TraceChecker checker, Observer* observer = nullptr)
      : checker_(std::move(checker)), observer_(observer) {}

  Refinement<Explorer, Counterexample> refine(const typename Explorer::Proof& arg,
                                              const NoPrec& /*precision*/) {
    const std::vector<NodeId> nodes = arg.graph().path_to(arg.graph().errors()[0]);
    auto verdict = checker_.check(path_along(arg, nodes, std::identity()));
    if (auto* unknown = std::get_if<Unknown>(&verdict)) return std::move(*unknown);
    if (auto* found = std::get_if<Execution<Relation>>(&verdict))
      return Unsafe<Counterexample>{execution_along(arg, nodes, std::move(*found))};
    const Refutation& refutation = std::get<Refutation>(verdict);
    if (observer_ != nullptr) observer_->on_refinement({refutation.hints, refutation.first_wrong});
    Refined<Explorer> refined;
    for (std::size_t i = refutation.first_wrong; i < nodes.size(); ++i)
      refined.cut.emplace_back(nodes[i], refutation.hints[i].formula);
    return refined;
  }

 private:
  TraceChecker checker_;
  Observer* observer_;
};

}  // namespace hone
