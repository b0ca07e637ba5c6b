// The proof is an abstract reachability hypergraph (Grebenshchikov et al., PLDI 2012): a node is an abstract
// state of one predicate, and a rule leads to it from one node for each application in its body.

#include "hone/analysis/engines/horn_cegar.h"

#include <set>
#include <tuple>

#include "hone/analysis/cegar.h"
#include "hone/analysis/detail/cegar_parts.h"
#include "hone/analysis/engines/detail/sketch_checker.h"

namespace hone {
namespace {

using detail::Rules;

struct Hypergraph {
  struct Node {
    std::uint32_t rule;
    std::vector<std::uint32_t> premises;
    AnyDomain::State state;
    Term formula;
    std::size_t size;  ///< Of its derivation tree.
    bool subsumed = false;
  };
  std::vector<Node> nodes;
  std::vector<std::vector<std::uint32_t>> of_predicate;  ///< Those that are not subsumed.
};

class HypergraphAbstractor {
 public:
  using Proof = Hypergraph;
  using Prec = Located<AnyDomain::Prec>;
  /// Everything is redone. The domain remembers its transfers, so that costs little.
  struct Cut {};

  HypergraphAbstractor(Session& session, Rules& rules, AnyDomain domain, std::size_t max_nodes)
      : session_(session),
        rules_(rules),
        domain_(std::move(domain)),
        max_nodes_(max_nodes),
        uses_(rules.query() + 1) {
    for (std::uint32_t rule = 0; rule < rules.size(); ++rule) {
      for (std::size_t i = 0; i < rules[rule].body.size(); ++i)
        uses_[premise_of(rule, i)].emplace_back(rule, i);
    }
    prune({});
  }

  bool explore(const Prec& precision) {
    while (!waiting_.empty() && graph_->of_predicate[rules_.query()].empty()) {
      session_.budget.poll();
      if (max_nodes_ > 0 && graph_->nodes.size() > max_nodes_)
        throw Unsupported("more nodes than --max-nodes allows");
      const Task task = *waiting_.begin();
      const auto is_subsumed = [&](std::uint32_t node) { return graph_->nodes[node].subsumed; };
      if (std::ranges::none_of(task.premises, is_subsumed)) {
        for (const AnyDomain::State& state : successors(task, precision.at(rules_[task.rule].head)))
          add(task, state);
      }
      waiting_.erase(task);
    }
    return graph_->of_predicate[rules_.query()].empty();
  }

  void prune(const Cut& /*cut*/) {
    graph_ = std::make_shared<Hypergraph>();
    graph_->of_predicate.resize(rules_.query() + 1);
    waiting_.clear();
    for (std::uint32_t rule = 0; rule < rules_.size(); ++rule) {
      if (rules_[rule].body.empty()) schedule(rule, {});
    }
  }

  std::shared_ptr<const Proof> proof() const { return graph_; }
  AnyDomain& domain() { return domain_; }

 private:
  /// Queries go first, and then small derivations.
  struct Task {
    bool derives_fact;
    std::size_t size;
    std::uint32_t rule;
    std::vector<std::uint32_t> premises;
    auto operator<=>(const Task&) const = default;
  };

  PredicateId premise_of(std::uint32_t rule, std::size_t i) {
    return rules_.occurrence(rules_[rule].body[i]).predicate;
  }

  void schedule(std::uint32_t rule, std::vector<std::uint32_t> premises) {
    constexpr std::size_t largest = std::size_t{1} << 40;
    std::size_t size = 1;
    for (const std::uint32_t premise : premises) size = std::min(largest, size + graph_->nodes[premise].size);
    waiting_.insert({rules_[rule].head != rules_.query(), size, rule, std::move(premises)});
  }

  /// Schedules the rule with `node` at one place of its body, and any nodes at the others.
  void combine(std::uint32_t rule, std::size_t place, std::uint32_t node,
               std::vector<std::uint32_t>& premises) {
    if (premises.size() == rules_[rule].body.size()) {
      schedule(rule, premises);
      return;
    }
    const std::vector<std::uint32_t> only{node};
    for (const std::uint32_t next :
         premises.size() == place ? only : graph_->of_predicate[premise_of(rule, premises.size())]) {
      premises.push_back(next);
      combine(rule, place, node, premises);
      premises.pop_back();
    }
  }

  std::vector<AnyDomain::State> successors(const Task& task, const AnyDomain::Prec& precision) {
    const Rules::Rule& rule = rules_[task.rule];
    std::vector<Term> facts;
    for (std::size_t i = 0; i < rule.body.size(); ++i)
      facts.push_back(
          rules_.occurrence(rule.body[i]).from_parameters(graph_->nodes[task.premises[i]].formula));
    const Relation action = rule.relation.with_given(session_.ctx, session_.ctx.all(facts));
    std::vector<AnyDomain::State> states;
    domain_.init({}, [&](const AnyDomain::State& anything) {
      domain_.post(anything, action, precision,
                   [&](AnyDomain::State next) { states.push_back(std::move(next)); });
    });
    return states;
  }

  void add(const Task& task, const AnyDomain::State& state) {
    std::vector<Hypergraph::Node>& nodes = graph_->nodes;
    const PredicateId head = rules_[task.rule].head;
    std::vector<std::uint32_t> kept = graph_->of_predicate[head];
    if (std::ranges::any_of(kept,
                            [&](std::uint32_t other) { return domain_.leq(state, nodes[other].state); }))
      return;
    std::erase_if(kept, [&](std::uint32_t other) { return domain_.leq(nodes[other].state, state); });
    const auto id = static_cast<std::uint32_t>(nodes.size());
    nodes.push_back({task.rule, task.premises, state, domain_.formula(state), task.size});
    for (const std::uint32_t other : graph_->of_predicate[head])
      nodes[other].subsumed = !std::ranges::binary_search(kept, other);
    kept.push_back(id);
    graph_->of_predicate[head] = std::move(kept);
    ++session_.stats.counts["arg.added"];
    std::vector<std::uint32_t> premises;
    for (const auto& [rule, place] : uses_[head]) combine(rule, place, id, premises);
  }

  Session& session_;
  Rules& rules_;
  AnyDomain domain_;
  std::size_t max_nodes_;
  std::vector<std::vector<std::pair<std::uint32_t, std::size_t>>> uses_;
  std::shared_ptr<Hypergraph> graph_;
  std::set<Task> waiting_;
};

Hint parameters_of(Context& ctx, const Rules& rules, PredicateId predicate) {
  return {kTrue, variables_of(ctx, rules.parameters(predicate))};
}

class TreeRefiner {
 public:
  using Counterexample = HornSystem::Counterexample;

  TreeRefiner(Context& ctx, const Rules& rules, AnyDomain& domain, TraceChecker checker)
      : ctx_(ctx), rules_(rules), domain_(domain), checker_(std::move(checker)) {}

  Refinement<HypergraphAbstractor, Counterexample> refine(const Hypergraph& graph,
                                                          const HypergraphAbstractor::Prec& precision) {
    const auto node_at = [&](std::uint32_t id) {
      return detail::Sketch::Node{graph.nodes[id].rule, graph.nodes[id].premises, graph.nodes[id].formula};
    };
    const detail::Sketch sketch = detail::sketch_of(graph.of_predicate[rules_.query()][0], node_at);
    auto outcome = detail::check_sketch(ctx_, rules_, sketch, checker_);
    if (auto* unknown = std::get_if<Unknown>(&outcome)) return std::move(*unknown);
    if (auto* derivation = std::get_if<Counterexample>(&outcome))
      return Unsafe<Counterexample>{std::move(*derivation)};
    Refined<HypergraphAbstractor> refined{precision, {}};
    const auto learn = [&](const Hints& hints) {
      for (const auto& [predicate, hint] : hints)
        refined.precision.set(predicate, domain_.refine(refined.precision.at(predicate), hint));
    };
    const auto& hints = std::get<Hints>(outcome);
    learn(hints);
    if (refined.precision == precision && name_variables_only(hints)) learn(all_parameters(sketch));
    if (refined.precision == precision)
      return Unknown{"no progress: refinement learns nothing from a derivation"};
    if (keeps_recurring(sketch)) return Unknown{"no progress: the same derivation keeps coming back"};
    return refined;
  }

 private:
  using Outline = std::vector<std::tuple<std::uint32_t, std::vector<std::uint32_t>, Term>>;
  using Hints = std::vector<detail::PredicateHint>;

  static bool name_variables_only(const Hints& hints) {
    return std::ranges::all_of(hints, [](const auto& each) { return each.hint.formula.is_true(); });
  }

  /// Without formulas the subtrees beside the checked path have no goals, so nothing is learnt about them.
  Hints all_parameters(const detail::Sketch& sketch) const {
    Hints hints;
    if (std::ranges::none_of(sketch.nodes, [](const auto& node) { return node.premises.size() > 1; }))
      return hints;
    for (const detail::Sketch::Node& node : sketch.nodes) {
      const PredicateId head = rules_[node.rule].head;
      hints.push_back({head, parameters_of(ctx_, rules_, head)});
    }
    return hints;
  }

  /// A precision can grow for ever without changing any state.
  bool keeps_recurring(const detail::Sketch& sketch) {
    constexpr std::size_t most_visits = 16;
    Outline outline;
    for (const detail::Sketch::Node& node : sketch.nodes)
      outline.emplace_back(node.rule, node.premises, node.state);
    visits_ = outline == last_ ? visits_ + 1 : 1;
    last_ = std::move(outline);
    return visits_ > most_visits;
  }

  Context& ctx_;
  const Rules& rules_;
  AnyDomain& domain_;
  TraceChecker checker_;
  Outline last_;
  std::size_t visits_ = 0;
};

class HornCegarEngine final : public Engine<HornSystem> {
 public:
  HornCegarEngine(const HornSystem& system, const CegarOptions& options, const CegarParts& parts)
      : session_(parts.abstraction.session()),
        observer_(parts.observer),
        rules_(session_.ctx, system),
        abstractor_(session_, rules_, detail::choose_domain({}, options, parts), options.max_nodes),
        refiner_(session_.ctx, rules_, abstractor_.domain(), detail::trace_checker(parts)) {
    if (options.initial_precision != InitialPrecision::AllVariables) return;
    for (PredicateId id = 0; id < rules_.query(); ++id)
      precision_.set(id, abstractor_.domain().refine({}, parameters_of(session_.ctx, rules_, id)));
  }

  Result<HornSystem> check() override {
    auto result = cegar(abstractor_, refiner_, precision_, session_, observer_);
    if (auto* unknown = std::get_if<Unknown>(&result)) return std::move(*unknown);
    if (auto* unsafe = std::get_if<Unsafe<HornSystem::Counterexample>>(&result)) return std::move(*unsafe);
    const Hypergraph& graph = *abstractor_.proof();
    HornSystem::Invariant model;
    for (PredicateId id = 0; id < rules_.query(); ++id) {
      std::vector<Term> cases;
      for (const std::uint32_t node : graph.of_predicate[id]) cases.push_back(graph.nodes[node].formula);
      model.definitions.push_back(session_.ctx.any(cases));
    }
    return Safe<HornSystem::Invariant>{std::move(model)};
  }

 private:
  Session& session_;
  Observer* observer_;
  Rules rules_;
  HypergraphAbstractor abstractor_;
  TreeRefiner refiner_;
  HypergraphAbstractor::Prec precision_{Granularity::Local};
};

}  // namespace

std::unique_ptr<Engine<HornSystem>> make_horn_cegar_engine(const HornSystem& system,
                                                           const CegarOptions& options,
                                                           const CegarParts& parts) {
  if (options.abstractor == CegarOptions::Abstractor::Impact)
    throw Unsupported("a non-linear Horn clause, for Impact");
  return std::make_unique<HornCegarEngine>(system, options, parts);
}

}  // namespace hone
