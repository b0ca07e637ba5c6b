// In each marking, the transitions that the evidence puts off are followed loosely: a comparison may come to
// hold once one of them lowers its sum, and a transition whose guard may then hold is put off too. So is one
// that is taken, if it could disable one that is put off. If the property cannot fail that way, each run to a
// bad marking has a transition that is not put off. The first such is enabled now, and can go before those in
// front of it, so a successor has a shorter run.

#include "hone/checkers/certifier/detail/stubborn_check.h"

#include <algorithm>

#include <absl/container/node_hash_map.h>

#include "hone/checkers/certifier/detail/explored_states.h"
#include "hone/checkers/certifier/detail/obligations.h"
#include "hone/core/linear.h"

namespace hone::detail {
namespace {

using Tokens = std::vector<std::int32_t>;
using WeightedPlaces = std::vector<std::pair<std::uint32_t, std::int32_t>>;

void require_plain_net(bool holds) {
  if (!holds)
    throw MalformedInvariant(
        "stubborn sets are evidence only for a net that adds constants and compares sums");
}

void require_small(bool holds) {
  if (!holds)
    throw Unsupported("a number of tokens past 32 bits, or a sum past 64, in a proof by stubborn sets");
}

std::int32_t as_tokens(const Number& number) {
  require_small(number.is_integer() && number.abs() <= INT32_MAX);
  return static_cast<std::int32_t>(number.to_int64().value_or(0));
}

/// The guards and the bad markings, as monotone gates over comparisons `sum <= 0`.
class MonotoneNet {
 public:
  struct Gate {
    std::size_t needed = 0;  ///< How many inputs make it hold. A comparison has none.
    std::vector<std::uint32_t> inputs = {};
    std::vector<std::uint32_t> outputs = {};
    std::vector<std::uint32_t> guards = {};
    WeightedPlaces sum = {};
    std::int64_t constant = 0;
    std::vector<std::uint32_t> raisers = {};
  };
  struct Transition {
    std::uint32_t guard;
    WeightedPlaces changes = {};
    std::vector<std::uint32_t> lowered = {};
  };

  MonotoneNet(Context& ctx, const TransitionSystem& system) : ctx_(ctx), changers_(system.variables.size()) {
    require_plain_net(system.constraint.is_true());
    for (const Variable& variable : system.variables) {
      require_plain_net(ctx.sort(variable.term).is_int());
      places_.emplace(variable.term, places_.size());
    }
    transitions.resize(system.transitions.size());
    for (std::uint32_t id = 0; id < transitions.size(); ++id)
      add_changes(id, system.transitions[id].statement.as_relation());
    for (std::uint32_t id = 0; id < transitions.size(); ++id) {
      transitions[id].guard = gate_of(system.transitions[id].statement.as_relation()->guard());
      gates[transitions[id].guard].guards.push_back(id);
    }
    bad = gate_of(system.bad);
  }

  std::vector<Gate> gates;  ///< Inputs first.
  std::vector<Transition> transitions;
  std::uint32_t bad = 0;

 private:
  /// The gates of a formula and of its negation.
  using Sides = std::array<std::uint32_t, 2>;

  void add_changes(std::uint32_t id, const Relation* step) {
    require_plain_net(step != nullptr && step->locals().empty());
    for (const auto& [variable, value] : step->updates()) {
      const LinearSum sum = LinearSum::of(ctx_, value);
      require_plain_net(sum.coefficients.size() == 1 && sum.coefficient(variable) == 1);
      transitions[id].changes.emplace_back(places_.at(variable), as_tokens(sum.constant));
      changers_[places_.at(variable)].emplace_back(id, as_tokens(sum.constant));
    }
  }

  std::uint32_t gate_of(Term formula) {
    post_order(
        ctx_, formula, [&](Term part) { return !ctx_.sort(part).is_bool() || sides_.contains(part); },
        [&](Term part) { sides_.emplace(part, sides_of(part)); });
    return sides_.at(formula)[0];
  }

  Sides sides_of(Term formula) {
    const Op op = ctx_.op(formula);
    const std::span<const Term> in = ctx_.arguments(formula);
    if (op == Op::Not) return {sides_.at(in[0])[1], sides_.at(in[0])[0]};
    if (op == Op::Constant || op == Op::And || op == Op::Or) {
      std::vector<Sides> parts;
      for (const Term part : in) parts.push_back(sides_.at(part));
      return junction(op == Op::And || formula.is_true(), parts);
    }
    require_plain_net((op == Op::Le || op == Op::Lt || op == Op::Eq) && ctx_.sort(in[0]).is_int());
    LinearSum sum = LinearSum::of(ctx_, in[0]);
    sum.add(LinearSum::of(ctx_, in[1]), -1);
    if (op == Op::Lt) sum.constant += 1;
    return op == Op::Eq ? junction(true, std::array{at_most_zero(sum), at_most_zero(sum.times(-1))})
                        : at_most_zero(sum);
  }

  Sides junction(bool is_all, std::span<const Sides> parts) {
    const auto first = static_cast<std::uint32_t>(gates.size());
    for (const std::uint32_t side : {0U, 1U}) {
      gates.push_back({.needed = is_all == (side == 0) ? parts.size() : 1});
      for (const Sides& part : parts) {
        gates.back().inputs.push_back(part.at(side));
        gates[part.at(side)].outputs.push_back(first + side);
      }
    }
    return {first, first + 1};
  }

  Sides at_most_zero(const LinearSum& sum) {
    LinearSum opposite = sum.times(-1);
    opposite.constant += 1;
    return {comparison(sum), comparison(opposite)};
  }

  std::uint32_t comparison(const LinearSum& sum) {
    const auto id = static_cast<std::uint32_t>(gates.size());
    require_small(sum.constant.to_int64().has_value());
    Gate& gate = gates.emplace_back(Gate{.constant = sum.constant.to_int64().value_or(0)});
    std::map<std::uint32_t, Number> effects;
    for (const auto& [term, weight] : sum.coefficients) {
      require_plain_net(places_.contains(term));
      gate.sum.emplace_back(places_.at(term), as_tokens(weight));
      for (const auto& [transition, amount] : changers_[places_.at(term)])
        effects[transition] += weight * amount;
    }
    for (const auto& [transition, effect] : effects) {
      if (effect > 0) gate.raisers.push_back(transition);
      if (effect < 0) transitions[transition].lowered.push_back(id);
    }
    return id;
  }

  Context& ctx_;
  TermMap<std::uint32_t> places_;
  std::vector<WeightedPlaces> changers_;  ///< By place: transitions and their amounts.
  TermMap<Sides> sides_;
};

class PutOffTransitions {
 public:
  explicit PutOffTransitions(const MonotoneNet& net) : net_(net) {}

  /// Why these transitions do not suffice in the marking.
  Fault check(const Tokens& marking, std::span<const std::uint32_t> taken) {
    evaluate(marking);
    is_taken_.assign(net_.transitions.size(), false);
    is_put_off_.assign(net_.transitions.size(), false);
    is_relied_on_.assign(net_.gates.size(), false);
    for (const std::uint32_t id : taken) {
      if (!may_hold_[net_.transitions[id].guard]) return "a step is not possible";
      is_taken_[id] = true;
    }
    for (std::uint32_t id = 0; id < net_.transitions.size(); ++id) {
      if (may_hold_[net_.transitions[id].guard] && !is_taken_[id]) put_off(id);
    }
    while (!risen_.empty() || !relied_on_.empty()) propagate();
    return may_hold_[net_.bad] ? "the steps from a marking are no stubborn set for the property" : Fault();
  }

 private:
  void evaluate(const Tokens& marking) {
    may_hold_.assign(net_.gates.size(), false);
    counts_.assign(net_.gates.size(), 0);
    for (std::uint32_t id = 0; id < net_.gates.size(); ++id) {
      const MonotoneNet::Gate& gate = net_.gates[id];
      std::int64_t sum = gate.constant;
      for (const auto& [place, weight] : gate.sum)
        require_small(!__builtin_add_overflow(sum, std::int64_t{weight} * marking[place], &sum));
      may_hold_[id] = sum <= 0 && counts_[id] >= gate.needed;
      if (!may_hold_[id]) continue;
      for (const std::uint32_t output : gate.outputs) ++counts_[output];
    }
  }

  void put_off(std::uint32_t id) {
    if (is_put_off_[id]) return;
    is_put_off_[id] = true;
    relied_on_.push_back(net_.transitions[id].guard);
    for (const std::uint32_t gate : net_.transitions[id].lowered) raise(gate);
  }

  void raise(std::uint32_t gate) {
    if (!may_hold_[gate]) risen_.push_back(gate);
    may_hold_[gate] = true;
  }

  void propagate() {
    std::vector<std::uint32_t>& open = risen_.empty() ? relied_on_ : risen_;
    const std::uint32_t id = open.back();
    open.pop_back();
    const MonotoneNet::Gate& gate = net_.gates[id];
    if (&open == &risen_) {
      for (const std::uint32_t transition : gate.guards) put_off(transition);
      for (const std::uint32_t output : gate.outputs) {
        if (++counts_[output] >= net_.gates[output].needed) raise(output);
      }
    } else if (!is_relied_on_[id]) {
      is_relied_on_[id] = true;
      relied_on_.insert(relied_on_.end(), gate.inputs.begin(), gate.inputs.end());
      for (const std::uint32_t transition : gate.raisers) {
        if (is_taken_[transition]) put_off(transition);
      }
    }
  }

  const MonotoneNet& net_;
  std::vector<bool> may_hold_;
  std::vector<std::size_t> counts_;
  std::vector<bool> is_taken_;
  std::vector<bool> is_put_off_;
  std::vector<bool> is_relied_on_;
  std::vector<std::uint32_t> risen_;
  std::vector<std::uint32_t> relied_on_;
};

}  // namespace

Fault check_stubborn_steps(Context& ctx, const TransitionSystem& system,
                           std::span<const TransitionSystem::Step> steps, const Budget& budget) {
  const MonotoneNet net(ctx, system);
  absl::node_hash_map<Tokens, std::vector<std::uint32_t>> taken;
  std::vector<decltype(taken)::value_type*> markings;
  const auto reach = [&](Tokens marking) {
    if (const auto [known, is_new] = taken.try_emplace(std::move(marking)); is_new)
      markings.push_back(&*known);
  };
  Tokens start;
  for (const Value& value : only_start(ctx, system)) start.push_back(as_tokens(value.number()));
  reach(std::move(start));
  for (const auto [from, transition] : steps) {
    budget.poll();
    if (from >= markings.size() || transition >= net.transitions.size()) return "a step is not possible";
    markings[from]->second.push_back(transition);
    Tokens next = markings[from]->first;
    for (const auto& [place, amount] : net.transitions[transition].changes)
      next[place] = as_tokens(Number(next[place]) + amount);
    reach(std::move(next));
  }
  PutOffTransitions put_off(net);
  for (const auto* marking : markings) {
    budget.poll();
    if (Fault fault = put_off.check(marking->first, marking->second)) return fault;
  }
  return {};
}

}  // namespace hone::detail
