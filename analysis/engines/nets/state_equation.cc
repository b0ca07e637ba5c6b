#include "hone/analysis/engines/nets/state_equation.h"

#include <algorithm>

#include "hone/core/diagnostics.h"
#include "hone/core/passes/place_invariants.h"
#include "hone/solver/projection.h"

namespace hone::nets {
namespace {

using Comparing = LinearConstraint::Kind;

/// The places that have a token after the transition.
std::vector<std::uint32_t> marked_after(Context& ctx, const CounterSystem& net,
                                        const CounterSystem::Transition& transition) {
  std::map<std::uint32_t, Number> least;
  for (const Term part : conjuncts(ctx, transition.guard)) {
    if (ctx.op(part) == Op::Le && ctx.is_constant(ctx.argument(part, 0)) &&
        net.numbers.contains(ctx.argument(part, 1))) {
      Number& known = least[net.numbers.at(ctx.argument(part, 1))];
      known = std::max(known, ctx.value(ctx.argument(part, 0)).number());
    }
  }
  for (const auto [place, amount, resets] : transition.changes) {
    least[place] += amount;
    if (resets || least[place] < 0 || net.initial[place] < 0)
      throw Unsupported("a reset or a negative number, in the state equation");
  }
  std::vector<std::uint32_t> marked;
  for (const auto& [place, tokens] : least) {
    if (tokens > 0) marked.push_back(place);
  }
  return marked;
}

}  // namespace

StateEquation::StateEquation(Backend& backend, const TransitionSystem& system, const CounterSystem& net)
    : backend_(backend), ctx_(backend.ctx()), system_(system), net_(net) {
  if (std::ranges::any_of(net.initial, [](std::int64_t tokens) { return tokens < 0; }))
    throw Unsupported("a negative number, in the state equation");
  for (const CounterSystem::Transition& transition : net.transitions) {
    left_marked_.push_back(marked_after(ctx_, net, transition));
    firings_.push_back(ctx_.variable("firings", Sort::real()));
  }
  for (std::size_t place = 0; place < net.places.size(); ++place) {
    tokens_.push_back(ctx_.variable("tokens", Sort::real()));
    weights_.push_back(ctx_.variable("weight", Sort::real()));
  }
}

Term StateEquation::constraint(LinearSum sum, Comparing kind) {
  return LinearConstraint{std::move(sum), kind, Sort::real()}.to_term(ctx_);
}

LinearSum StateEquation::over_reals(const LinearSum& sum) const {
  LinearSum result{{}, sum.constant};
  for (const auto& [place, weight] : sum.coefficients) result.add(tokens_[net_.numbers.at(place)], weight);
  return result;
}

void StateEquation::prepare() {
  if (facts_.empty()) facts_ = place_invariants(ctx_, system_, backend_.budget());
  equation_ = backend_.make_solver();
  dual_ = backend_.make_solver();
  std::vector<LinearSum> balances;
  for (std::size_t place = 0; place < tokens_.size(); ++place) {
    balances.push_back({{{tokens_[place], -1}}, net_.initial[place]});
    equation_->add(ctx_.le(ctx_.real(0), tokens_[place]));
  }
  for (std::size_t id = 0; id < firings_.size(); ++id) {
    LinearSum gain;
    for (const CounterSystem::Change& change : net_.transitions[id].changes) {
      balances[change.place].add(firings_[id], change.amount);
      gain.add(weights_[change.place], change.amount);
    }
    equation_->add(ctx_.le(ctx_.real(0), firings_[id]));
    dual_->add(constraint(std::move(gain), Comparing::AtMost));
  }
  for (LinearSum& balance : balances) equation_->add(constraint(std::move(balance), Comparing::Equal));
  markings_ = backend_.make_solver();
}

// The weighted sum of the tokens never passes its initial value, and the cube says that it must.
std::optional<Term> StateEquation::separate(std::span<const LinearConstraint> cube) {
  const Scope scope(*dual_);
  std::vector<LinearSum> columns;
  LinearSum gap{{}, 1};
  for (std::size_t place = 0; place < weights_.size(); ++place) {
    columns.push_back({{{weights_[place], -1}}, 0});
    gap.add(weights_[place], net_.initial[place]);
  }
  for (const LinearConstraint& literal : cube) {
    const Term factor = ctx_.variable("factor", Sort::real());
    if (literal.kind != Comparing::Equal) dual_->add(ctx_.le(ctx_.real(0), factor));
    for (const auto& [place, weight] : literal.sum.coefficients)
      columns[net_.numbers.at(place)].add(factor, -weight);
    gap.add(factor, -literal.sum.constant);
  }
  for (LinearSum& column : columns) dual_->add(constraint(std::move(column), Comparing::AtMost));
  if (dual_->check({constraint(std::move(gap), Comparing::AtMost)}) != Answer::Sat) return std::nullopt;
  LinearSum sum;
  Number scale = 1;
  for (std::size_t place = 0; place < weights_.size(); ++place) {
    const Number weight = dual_->value(weights_[place]).number();
    sum.add(LinearSum{{{net_.places[place], 1}}, -net_.initial[place]}, weight);
    scale = scale.lcm(weight.denominator());
  }
  return LinearConstraint{sum.times(scale)}.to_term(ctx_);
}

std::vector<std::uint32_t> StateEquation::greatest_trap(std::vector<bool> is_inside) const {
  for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
    for (std::size_t id = 0; id < left_marked_.size(); ++id) {
      if (std::ranges::any_of(left_marked_[id],
                              [&](std::uint32_t place) -> bool { return is_inside[place]; }))
        continue;
      for (const CounterSystem::Change& change : net_.transitions[id].changes) {
        has_shrunk = has_shrunk || is_inside[change.place];
        is_inside[change.place] = false;
      }
    }
  }
  std::vector<std::uint32_t> trap;
  for (std::uint32_t place = 0; place < is_inside.size(); ++place) {
    if (is_inside[place]) trap.push_back(place);
  }
  return trap;
}

bool StateEquation::add_empty_trap() {
  std::vector<bool> is_empty;
  is_empty.reserve(tokens_.size());
  for (const Term tokens : tokens_) is_empty.push_back(equation_->value(tokens).number() == 0);
  const std::vector<std::uint32_t> trap = greatest_trap(std::move(is_empty));
  if (std::ranges::none_of(trap, [&](std::uint32_t place) { return net_.initial[place] > 0; })) return false;
  LinearConstraint marked{{{}, 1}};
  std::vector<Term> claims;
  for (const std::uint32_t place : trap) {
    marked.sum.add(net_.places[place], -1);
    claims.push_back(ctx_.le(ctx_.integer(0), net_.places[place]));
  }
  claims.push_back(marked.to_term(ctx_));
  facts_.push_back(ctx_.all(claims));
  equation_->add(constraint(over_reals(marked.sum), Comparing::AtMost));
  traps_.push_back(std::move(marked));
  return true;
}

StateEquation::Finding StateEquation::examine(Term goal) {
  if (!markings_) prepare();
  const Scope scope(*markings_);
  markings_->add(goal);
  Answer answer = Answer::Unknown;
  while ((answer = markings_->check(facts_)) == Answer::Sat) {
    Evaluator model = model_of(ctx_, *markings_);
    std::vector<LinearConstraint> cube = traps_;
    std::vector<Term> literals;
    for (const Term literal : implicant(ctx_, {&goal, 1}, model)) {
      const std::optional<LinearConstraint> read = LinearConstraint::of(ctx_, literal);
      if (!read || !std::ranges::all_of(read->sum.coefficients,
                                        [&](const auto& part) { return net_.numbers.contains(part.first); }))
        continue;
      literals.push_back(constraint(over_reals(read->sum), read->kind));
      cube.push_back(*read);
    }
    if (equation_->check(literals) != Answer::Sat) {
      const std::optional<Term> fact = separate(cube);
      if (!fact) return {};
      facts_.push_back(*fact);
    } else if (!add_empty_trap()) {
      Finding hint;
      for (const Term count : firings_)
        hint.counts.push_back(equation_->value(count).number().ceil().to_int64().value_or(0));
      return hint;
    }
  }
  return answer == Answer::Unsat ? Finding{ctx_.all(markings_->core())} : Finding();
}

}  // namespace hone::nets
