// A formula gets two labels in each state: that it certainly holds, and that it possibly does. One more state
// stands for any reachable one, and is a possible successor wherever the evidence leaves out a transition.

#include "hone/checkers/certifier/detail/explored_states.h"

#include <algorithm>

#include <absl/container/node_hash_map.h>

#include "hone/checkers/certifier/detail/obligations.h"
#include "hone/core/ctl.h"
#include "hone/core/graph.h"
#include "hone/core/tape.h"

namespace hone::detail {
namespace {

using StateLabels = std::vector<bool>;

/// The states that the steps come to, with their steps and the truth of the atoms.
class ExploredStates {
 public:
  ExploredStates(Context& ctx, const TransitionSystem& system, std::span<const CtlPart> parts)
      : ctx_(ctx), system_(system), parts_(parts.size()) {
    std::vector<Term> variables;
    std::vector<Term> outputs;
    for (const Variable& variable : system.variables) {
      places_.emplace(variable.term, variables.size());
      variables.push_back(variable.term);
    }
    for (const CtlPart& part : parts) outputs.push_back(part.atom);
    for (const TransitionSystem::Transition& transition : system.transitions) {
      const Relation* step = transition.statement.as_relation();
      if (step == nullptr || !step->locals().empty() || !system.constraint.is_true())
        throw MalformedInvariant("single states are evidence only for a model whose steps choose nothing");
      outputs.push_back(step->guard());
    }
    tape_.emplace(ctx, variables, outputs);
    State start;
    for (const Value& value : only_start(ctx, system)) start.push_back(code_of(value));
    number_of(std::move(start));
  }

  Fault take(TransitionSystem::Step step) {
    if (step.from >= states_.size() || step.transition >= system_.transitions.size() ||
        !truths_[step.from][parts_ + step.transition])
      return "a step is not possible, or is given twice";
    truths_[step.from][parts_ + step.transition] = false;
    const State& before = *states_[step.from];
    State after = before;
    Evaluator value_of(ctx_, [&](Term variable) { return values_[before[places_.at(variable)]]; });
    for (const auto& [variable, value] :
         system_.transitions[step.transition].statement.as_relation()->updates())
      after[places_.at(variable)] = code_of(value_of(value));
    const std::uint32_t target = number_of(std::move(after));
    graph[step.from].push_back(target);
    return {};
  }

  bool holds(std::size_t state, std::size_t atom) const { return truths_[state][atom]; }
  bool has_more_steps(std::size_t state) const {
    return std::find(truths_[state].begin() + static_cast<std::ptrdiff_t>(parts_), truths_[state].end(),
                     true) != truths_[state].end();
  }

  Graph graph;

 private:
  using State = std::vector<std::uint32_t>;

  std::uint32_t code_of(const Value& value) {
    const auto [known, is_new] = codes_.try_emplace(value, values_.size());
    if (is_new) values_.push_back(value);
    return known->second;
  }

  std::uint32_t number_of(State state) {
    const auto [known, is_new] = numbers_.try_emplace(std::move(state), states_.size());
    if (!is_new) return known->second;
    states_.push_back(&known->first);
    graph.emplace_back();
    for (std::size_t i = 0; i < known->first.size(); ++i) tape_->input(i) = values_[known->first[i]];
    tape_->run();
    std::vector<bool>& truths = truths_.emplace_back(parts_ + system_.transitions.size());
    for (std::size_t i = 0; i < truths.size(); ++i) truths[i] = tape_->output(i).is_true();
    return known->second;
  }

  Context& ctx_;
  const TransitionSystem& system_;
  std::size_t parts_;
  TermMap<std::size_t> places_;
  std::optional<Tape> tape_;
  std::vector<Value> values_;
  absl::flat_hash_map<Value, std::uint32_t> codes_;
  absl::node_hash_map<State, std::uint32_t> numbers_;
  std::vector<const State*> states_;
  /// For each state: of each atom, and then whether each transition is enabled and has not been taken.
  std::vector<std::vector<bool>> truths_;
};

/// The certain steps, or the possible ones.
struct StepView {
  StateLabels label(const CtlPart& part, const StateLabels& left, const StateLabels& right) const {
    if (part.kind == CtlPart::Kind::Until) return until(left, right);
    if (part.kind == CtlPart::Kind::WeakUntil) return weak_until(left, right);
    StateLabels result(left.size());
    for (std::size_t at = 0; at < left.size(); ++at) {
      result[at] = part.kind == CtlPart::Kind::And ? left[at] && right[at]
                   : part.kind == CtlPart::Kind::Or
                       ? left[at] || right[at]
                       : std::ranges::any_of(forward[at], [&](auto to) { return left[to]; });
    }
    return result;
  }

  StateLabels until(const StateLabels& through, StateLabels found) const {
    std::vector<std::uint32_t> open;
    for (std::uint32_t at = 0; at < found.size(); ++at) {
      if (found[at]) open.push_back(at);
    }
    for (std::size_t next = 0; next < open.size(); ++next) {
      for (const std::uint32_t from : backward[open[next]]) {
        if (!through[from] || found[from]) continue;
        found[from] = true;
        open.push_back(from);
      }
    }
    return found;
  }

  /// A state without a step is a deadlock, unless `goes_on`.
  StateLabels weak_until(const StateLabels& through, const StateLabels& goal) const {
    StateLabels kept(goal.size(), true);
    if (std::ranges::count(through, false) == 0) return kept;
    std::vector<std::uint32_t> dropped;
    std::vector<std::size_t> ways;
    const auto drop = [&](std::uint32_t at) {
      if (!kept[at] || goal[at]) return;
      kept[at] = false;
      dropped.push_back(at);
    };
    for (std::uint32_t at = 0; at < goal.size(); ++at) {
      if ((ways.emplace_back(forward[at].size()) == 0 && goes_on[at]) || !through[at]) drop(at);
    }
    while (!dropped.empty()) {
      const std::uint32_t at = dropped.back();
      dropped.pop_back();
      for (const std::uint32_t from : backward[at]) {
        if (--ways[from] == 0) drop(from);
      }
    }
    return kept;
  }

  Graph forward;
  const StateLabels& goes_on;
  Graph backward = reversed(forward);
};

struct CertainAndPossible {
  StateLabels certain;
  StateLabels possible;
};

CertainAndPossible label_atom(const ExploredStates& states, std::uint32_t place, Term atom,
                              const std::map<std::uint32_t, bool>& constants) {
  StateLabels truths;
  for (std::size_t at = 0; at < states.graph.size(); ++at) truths.push_back(states.holds(at, place));
  CertainAndPossible labels{truths, truths};
  const auto constant = constants.find(place);
  labels.certain.push_back(constant != constants.end() ? constant->second : atom.is_true());
  labels.possible.push_back(constant != constants.end() ? constant->second : !atom.is_false());
  return labels;
}

}  // namespace

std::vector<Value> only_start(Context& ctx, const TransitionSystem& system) {
  Valuation given;
  for (const Term part : conjuncts(ctx, system.init)) {
    if (ctx.op(part) == Op::Eq && ctx.is_constant(ctx.argument(part, 1)))
      given.emplace(ctx.argument(part, 0), ctx.value(ctx.argument(part, 1)));
  }
  Valuation state;
  std::vector<Value> values;
  for (const Variable& variable : system.variables) {
    if (const auto found = given.find(variable.term); found != given.end())
      values.push_back(state[variable.term] = found->second);
  }
  if (values.size() != system.variables.size() || !Evaluator(ctx, state).holds(system.init))
    throw MalformedInvariant("single states are evidence only for a model with one initial state");
  return values;
}

Term against_constants(Context& ctx, const Temporal& ctl, const TransitionSystem::Labelling& claim) {
  const std::vector<CtlPart> parts = existential_form(ctl);
  std::vector<Term> cases;
  for (const auto& [place, value] : claim.constants) {
    if (place >= parts.size() || parts[place].kind != CtlPart::Kind::Atom)
      throw MalformedInvariant("a part of the formula that is claimed to be constant is no atom");
    cases.push_back(value ? ctx.negate(parts[place].atom) : parts[place].atom);
  }
  return ctx.any(cases);
}

Fault check_explored_states(Context& ctx, const TransitionSystem& system, const Temporal& ctl,
                            const TransitionSystem::Labelling& claim, const Budget& budget) {
  const std::vector<CtlPart> parts = existential_form(ctl);
  ExploredStates states(ctx, system, parts);
  for (const TransitionSystem::Step step : claim.steps) {
    budget.poll();
    if (Fault fault = states.take(step)) return fault;
  }
  const auto any = static_cast<std::uint32_t>(states.graph.size());
  Graph given = states.graph;
  given.emplace_back();
  Graph all = given;
  StateLabels goes_on;
  for (std::uint32_t at = 0; at <= any; ++at) {
    goes_on.push_back(at == any || states.has_more_steps(at));
    if (goes_on.back()) all[at].push_back(any);
  }
  const StepView certain{std::move(given), goes_on};
  const StepView possible{std::move(all), goes_on};
  std::vector<CertainAndPossible> labels;
  for (const CtlPart& part : parts) {
    if (part.kind == CtlPart::Kind::Atom) {
      labels.push_back(label_atom(states, labels.size(), part.atom, claim.constants));
    } else if (part.kind == CtlPart::Kind::Not) {
      labels.push_back({labels[part.left].possible, labels[part.left].certain});
      labels.back().certain.flip();
      labels.back().possible.flip();
    } else {
      labels.push_back({certain.label(part, labels[part.left].certain, labels[part.right].certain),
                        possible.label(part, labels[part.left].possible, labels[part.right].possible)});
    }
  }
  const bool is_settled = claim.holds ? labels.back().certain[0] : !labels.back().possible[0];
  return is_settled ? Fault() : "the given states do not settle the formula as claimed";
}

}  // namespace hone::detail
