#include "hone/analysis/zones/detail/network_lts.h"

#include <algorithm>

#include "hone/core/simplifier.h"

namespace hone::detail {
namespace {

std::optional<std::int32_t> as_bound(const Number& number) {
  if (!number.is_integer() || number.abs() > ClockConstraint::kMaxBound) return std::nullopt;
  return static_cast<std::int32_t>(*number.to_int64());
}

}  // namespace

NetworkLts::NetworkLts(Context& ctx, const TimedNetwork& network, const Budget& budget)
    : ctx_(ctx),
      network_(network),
      symbolic_(ctx, network, budget),
      semantics_(ctx, network),
      bounds_(network, semantics_) {
  id(Places(network.processes.size(), -1));
}

LocationId NetworkLts::id(const Places& places) {
  const auto [entry, added] = ids_.try_emplace(places, locations_.size());
  if (added) locations_.push_back({places});
  return entry->second;
}

TermMap<Term> NetworkLts::values(const Places& places) const {
  TermMap<Term> known{{network_.fault, ctx_.integer(0)}};
  for (std::size_t i = 0; i < places.size(); ++i)
    known[network_.processes[i].location] = ctx_.integer(places[i]);
  return known;
}

Term NetworkLts::formula(LocationId location) const {
  std::vector<Term> equations{network_.no_fault(ctx_)};
  for (std::size_t i = 0; i < network_.processes.size(); ++i)
    equations.push_back(
        ctx_.eq(network_.processes[i].location, ctx_.integer(locations_[location].places[i])));
  return ctx_.all(equations);
}

std::optional<Clock> NetworkLts::as_clock(Term term) const {
  const auto found = std::ranges::find(network_.clocks, term);
  return found == network_.clocks.end() ? std::nullopt
                                        : std::optional(Clock(found - network_.clocks.begin()));
}

Conjunction NetworkLts::constant_constraints(Term formula) const {
  Conjunction found;
  for (const Term literal : conjuncts(ctx_, formula)) {
    const auto linear = LinearConstraint::of(ctx_, literal);
    const auto bound = linear ? as_bound(-linear->sum.constant) : std::nullopt;
    if (!bound) continue;
    ClockConstraint constraint{.bound = *bound, .strict = linear->kind == LinearConstraint::Kind::Below};
    const bool is_difference = std::ranges::all_of(linear->sum.coefficients, [&](const auto& summand) {
      std::optional<Clock>& side = summand.second == 1 ? constraint.left : constraint.right;
      return !std::exchange(side, as_clock(summand.first)) && side && summand.second.abs() == 1;
    });
    if (!is_difference) continue;
    found.push_back(constraint);
    if (linear->kind == LinearConstraint::Kind::Equal)
      found.push_back({constraint.right, constraint.left, -*bound});
  }
  return found;
}

ClockAction NetworkLts::clock_action(const Relation& relation, const Places& target) const {
  Simplifier there(ctx_, values(target));
  ClockAction action{constant_constraints(relation.guard()),
                     {},
                     constant_constraints(there(symbolic_.invariant)),
                     !there(symbolic_.urgent).is_true(),
                     LuBounds(network_.clocks.size())};
  bounds_.raise(target, *action.bounds);
  for (const Update& update : relation.updates()) {
    const auto clock = as_clock(update.variable);
    if (!clock) continue;
    LinearSum value = LinearSum::of(ctx_, update.value);
    value.add(symbolic_.delay, -1);
    const bool kept =
        value.constant == 0 && value.coefficients == std::map<Term, Number>{{update.variable, 1}};
    const bool constant = value.coefficients.empty() && value.constant >= 0;
    if (!kept) action.resets.push_back({*clock, constant ? as_bound(value.constant) : std::nullopt});
  }
  return action;
}

std::optional<NetworkLts::Places> NetworkLts::target_of(const SymbolicNetwork::Step& step,
                                                        Places places) const {
  if (step.moves.empty())
    return places[0] < 0 ? std::optional(Places(step.start.begin(), step.start.end())) : std::nullopt;
  for (const TimedNetwork::Move move : step.moves) {
    const TimedNetwork::Edge& edge = network_.processes[move.process].edges[move.edge];
    if (std::cmp_not_equal(places[move.process], edge.source)) return std::nullopt;
    places[move.process] = static_cast<std::int32_t>(edge.target);
  }
  return places;
}

std::vector<std::pair<NetworkAction, LocationId>> NetworkLts::find_moves(const Places& source) {
  const TermMap<Term> known = values(source);
  Simplifier here(ctx_, known);
  std::vector<std::pair<Action, LocationId>> found;
  const auto add_error = [&](Term guard, const SymbolicNetwork::Step* step) {
    if (!guard.is_false())
      found.emplace_back(Action{Relation(guard), {constant_constraints(guard)}, step}, kError);
  };
  add_error(here(symbolic_.bad), nullptr);
  for (const SymbolicNetwork::Step& step : symbolic_.steps) {
    const auto target = target_of(step, source);
    const Term guard = target ? here(step.relation.guard()) : kFalse;
    if (step.faults) add_error(guard, &step);
    if (step.faults || guard.is_false()) continue;
    std::vector<Update> updates;
    for (const Update& update : step.relation.updates()) {
      if (!known.contains(update.variable)) updates.push_back({update.variable, here(update.value)});
    }
    const Relation relation(guard, std::move(updates), {symbolic_.delay});
    found.emplace_back(Action{relation, clock_action(relation, *target), &step}, id(*target));
  }
  return found;
}

void NetworkLts::moves(LocationId location, MoveSink<Action> out) {
  Location& from = locations_[location];
  if (!from.moves) from.moves = find_moves(from.places);
  for (const auto& [action, target] : *from.moves) out(action, target);
}

TimedNetwork::Counterexample NetworkLts::to_run(const Execution<Action>& execution) {
  TimedNetwork::Counterexample run;
  for (const auto& [action, choices] : execution.steps) {
    if (action.step == nullptr) break;
    if (action.step->moves.empty()) {
      run.start = action.step->start;
    } else {
      run.steps.push_back({run.last_delay, action.step->moves});
    }
    run.last_delay = choices.empty() ? 0 : choices[0].number();
  }
  return run;
}

}  // namespace hone::detail
