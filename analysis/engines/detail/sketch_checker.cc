#include "hone/analysis/engines/detail/sketch_checker.h"

#include <algorithm>

#include "hone/core/applications.h"
#include "hone/core/simplifier.h"

namespace hone::detail {
namespace {

using Clause = HornSystem::Clause;
using Derivation = HornSystem::Counterexample;

/// A copy of a clause in the tree, with the subtrees that derive its body. One on a path lacks the path's
/// own.
struct Instance {
  std::uint32_t rule;
  Clause clause;
  std::vector<std::optional<Instance>> premises;
};

class TreeCheck {
 public:
  TreeCheck(Context& ctx, const Rules& rules, const Sketch& sketch, TraceChecker& checker)
      : ctx_(ctx), rules_(rules), nodes_(sketch.nodes), checker_(checker) {
    constexpr std::size_t far_too_many = std::size_t{1} << 40;
    for (const Sketch::Node& node : nodes_) {
      std::size_t size = 1;
      for (const std::uint32_t premise : node.premises) size += sizes_[premise];
      sizes_.push_back(std::min(size, far_too_many));
    }
  }

  std::variant<Derivation, std::vector<PredicateHint>, Unknown> run() {
    constexpr std::size_t most_beside_the_path = 2000;
    const auto root = static_cast<std::uint32_t>(nodes_.size() - 1);
    const std::vector<std::uint32_t> spine = spine_to(root);
    if (sizes_[root] - spine.size() > most_beside_the_path)
      return Unknown{"a derivation tree is too large to check"};
    std::vector<Instance> instances;
    auto outcome = checker_.check(path_of(spine, instances));
    if (auto* unknown = std::get_if<Unknown>(&outcome)) return std::move(*unknown);
    if (const auto* execution = std::get_if<Execution<Relation>>(&outcome))
      return derivation_of(instances, *execution);
    learn(spine, in_scope(spine, std::get<Refutation>(outcome).hints));
    return std::move(hints_);
  }

 private:
  std::size_t heaviest(std::uint32_t node) const {
    const std::vector<std::uint32_t>& premises = nodes_[node].premises;
    return std::ranges::max_element(premises, {}, [&](std::uint32_t id) { return sizes_[id]; }) -
           premises.begin();
  }

  std::vector<std::uint32_t> spine_to(std::uint32_t node) const {
    std::vector<std::uint32_t> spine{node};
    while (!nodes_[spine.back()].premises.empty())
      spine.push_back(nodes_[spine.back()].premises[heaviest(spine.back())]);
    std::ranges::reverse(spine);
    return spine;
  }

  const Clause& clause_of(std::uint32_t node) const { return rules_.system().clauses[nodes_[node].rule]; }

  Term meaning(const HornSystem::Application& application, Term formula) {
    return applied(ctx_, rules_.system(), application, formula);
  }

  /// Adds to `whole` that the subtree at `node` derives `goal`.
  Instance derive(std::uint32_t node, const HornSystem::Application& goal, Clause& whole) {
    Instance instance{nodes_[node].rule, renamed(ctx_, clause_of(node)), {}};
    const Clause& own = instance.clause;
    whole.variables.insert(whole.variables.end(), own.variables.begin(), own.variables.end());
    whole.constraint =
        ctx_.all({whole.constraint, own.constraint, equated(ctx_, goal.arguments, own.head.value_or(goal))});
    for (std::size_t i = 0; i < own.body.size(); ++i)
      instance.premises.emplace_back(derive(nodes_[node].premises[i], own.body[i], whole));
    return instance;
  }

  /// The clause of a node, reading the parameters of one of its premises, if it has any.
  Clause reading(std::uint32_t node, std::size_t premise) {
    const Clause& clause = clause_of(node);
    TermMap<Term> fixed;
    for (const Term variable : clause.variables) fixed[variable] = variable;
    for (std::size_t i = 0; premise < clause.body.size() && i < clause.body[premise].arguments.size(); ++i)
      fixed[clause.body[premise].arguments[i]] = rules_.parameters(clause.body[premise].predicate)[i];
    return renamed(ctx_, clause, std::move(fixed));
  }

  static Relation step_of(Clause whole, std::size_t premise, std::vector<Update> updates = {}) {
    if (premise < whole.body.size()) {
      const std::vector<Term>& state = whole.body[premise].arguments;
      std::erase_if(whole.variables, [&](Term variable) { return std::ranges::count(state, variable) > 0; });
    }
    return Relation(whole.constraint, std::move(updates), std::move(whole.variables));
  }

  Term zero(Term variable) { return ctx_.constant(ctx_.sort(variable), Value::zero(ctx_.sort(variable))); }

  bool is_parameter(Term variable, PredicateId of) const {
    return std::ranges::count(rules_.parameters(of), variable) > 0;
  }

  /// A strongest postcondition remembers the parameters of earlier predicates. With a known value, they can
  /// be taken out of it again.
  void clear_stale(PredicateId from, PredicateId to, std::vector<Update>& updates) {
    for (const Term parameter : rules_.parameters(from)) {
      if (!is_parameter(parameter, to)) updates.push_back({parameter, zero(parameter)});
    }
  }

  /// The hints, each over the parameters of its own predicate only.
  std::vector<Hint> in_scope(std::span<const std::uint32_t> spine, std::vector<Hint> hints) {
    for (std::size_t i = 0; i < spine.size(); ++i) {
      Hint& hint = hints[i + 1];
      const auto is_stale = [&](Term variable) {
        return !is_parameter(variable, rules_[nodes_[spine[i]].rule].head);
      };
      TermMap<Term> zeros;
      for (const Term variable : variables_of(ctx_, hint.formula)) {
        if (is_stale(variable)) zeros.emplace(variable, zero(variable));
      }
      if (!zeros.empty()) hint.formula = Simplifier(ctx_, std::move(zeros))(hint.formula);
      std::erase_if(hint.variables, is_stale);
    }
    return hints;
  }

  Path path_of(std::span<const std::uint32_t> spine, std::vector<Instance>& instances) {
    Path path{kTrue, {}};
    for (const std::uint32_t node : spine) {
      const std::size_t along = heaviest(node);
      Instance& instance = instances.emplace_back(Instance{nodes_[node].rule, reading(node, along), {}});
      Clause whole = instance.clause;
      for (std::size_t i = 0; i < whole.body.size(); ++i) {
        instance.premises.emplace_back();
        if (i != along)
          instance.premises.back() = derive(nodes_[node].premises[i], instance.clause.body[i], whole);
      }
      std::vector<Update> updates;
      for (std::size_t i = 0; whole.head && i < whole.head->arguments.size(); ++i)
        updates.push_back({rules_.parameters(whole.head->predicate)[i], whole.head->arguments[i]});
      if (whole.head && along < whole.body.size())
        clear_stale(whole.body[along].predicate, whole.head->predicate, updates);
      path.steps.push_back({step_of(std::move(whole), along, std::move(updates)), nodes_[node].state});
    }
    return path;
  }

  /// `hints[i + 1]` is for `spine[i]`.
  void learn(std::span<const std::uint32_t> spine, std::span<const Hint> hints) {
    for (std::size_t i = 0; i < spine.size(); ++i) {
      const Hint& hint = hints[i + 1];
      if (!hint.variables.empty()) hints_.push_back({rules_[nodes_[spine[i]].rule].head, hint});
      if (nodes_[spine[i]].premises.size() > 1 && !hint.formula.is_true() && !hints[i].formula.is_false())
        learn_beside(spine[i], hints[i].formula, hint.formula);
    }
  }

  /// Gives hints to the premises of a node that are off the path, so that with `before` they imply `after`.
  void learn_beside(std::uint32_t node, Term before, Term after) {
    const std::vector<std::uint32_t>& premises = nodes_[node].premises;
    std::vector<std::optional<Term>> settled(premises.size());
    settled[heaviest(node)] = before;
    for (std::size_t side = 0; side < premises.size(); ++side) {
      if (settled[side]) continue;
      const Clause clause = reading(node, side);
      Clause goal = clause;
      if (clause.head)
        goal.constraint = ctx_.all({goal.constraint, ctx_.negate(meaning(*clause.head, after))});
      for (std::size_t i = 0; i < premises.size(); ++i) {
        if (const auto& known = settled[i]) {
          const Term fact = ctx_.all({*known, nodes_[premises[i]].state});
          goal.constraint = ctx_.all({goal.constraint, meaning(clause.body[i], fact)});
        } else if (i != side) {
          derive(premises[i], clause.body[i], goal);
        }
      }
      const std::vector<std::uint32_t> spine = spine_to(premises[side]);
      std::vector<Instance> instances;
      Path path = path_of(spine, instances);
      path.steps.push_back({step_of(std::move(goal), side), kTrue});
      const auto outcome = checker_.check(path);
      const auto* refutation = std::get_if<Refutation>(&outcome);
      if (refutation == nullptr) return;
      const std::vector<Hint> hints = in_scope(spine, refutation->hints);
      learn(spine, hints);
      settled[side] = hints[spine.size()].formula;
    }
  }

  static void write(const Instance& instance, Evaluator& values, std::uint32_t along, Derivation& into) {
    Derivation::Step step{instance.rule, {}, {}};
    for (const auto& premise : instance.premises) {
      if (premise) write(*premise, values, along, into);
      step.premises.push_back(premise ? static_cast<std::uint32_t>(into.steps.size() - 1) : along);
    }
    for (const Term variable : instance.clause.variables) step.values.push_back(values(variable));
    into.steps.push_back(std::move(step));
  }

  Derivation derivation_of(std::span<const Instance> instances, const Execution<Relation>& execution) {
    Derivation derivation;
    Valuation state;
    for (std::size_t i = 0; i < instances.size(); ++i) {
      const auto& [step, choices] = execution.steps[i];
      Valuation before = std::exchange(state, {});
      for (std::size_t c = 0; c < choices.size(); ++c) before[step.locals()[c]] = choices[c];
      Evaluator values = Evaluator::with_zeros(ctx_, before);
      write(instances[i], values, static_cast<std::uint32_t>(derivation.steps.size() - 1), derivation);
      for (const Update& update : step.updates()) state[update.variable] = values(update.value);
    }
    return derivation;
  }

  Context& ctx_;
  const Rules& rules_;
  const std::vector<Sketch::Node>& nodes_;
  TraceChecker& checker_;
  std::vector<std::size_t> sizes_;
  std::vector<PredicateHint> hints_;
};

}  // namespace

std::variant<Derivation, std::vector<PredicateHint>, Unknown> check_sketch(Context& ctx, const Rules& rules,
                                                                           const Sketch& sketch,
                                                                           TraceChecker& checker) {
  return TreeCheck(ctx, rules, sketch, checker).run();
}

Sketch sketch_of(std::uint32_t root, absl::FunctionRef<Sketch::Node(std::uint32_t)> node_at) {
  // A premise is older than what it derives, so ascending ids are an order for the sketch.
  std::map<std::uint32_t, Sketch::Node> needed;
  for (std::vector<std::uint32_t> open{root}; !open.empty();) {
    const std::uint32_t id = open.back();
    open.pop_back();
    if (needed.contains(id)) continue;
    const Sketch::Node& node = needed.emplace(id, node_at(id)).first->second;
    open.insert(open.end(), node.premises.begin(), node.premises.end());
  }
  std::map<std::uint32_t, std::uint32_t> places;
  Sketch sketch;
  for (auto& [id, node] : needed) {
    for (std::uint32_t& premise : node.premises) premise = places.at(premise);
    places.emplace(id, sketch.nodes.size());
    sketch.nodes.push_back(std::move(node));
  }
  return sketch;
}

}  // namespace hone::detail
