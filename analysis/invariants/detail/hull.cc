#include "hone/analysis/invariants/detail/hull.h"

#include <algorithm>
#include <set>

#include "hone/core/passes/blocks.h"
#include "hone/core/simplifier.h"

namespace hone::detail {
namespace {

constexpr std::size_t kMostPairedVariables = 8;
constexpr std::size_t kMostSumsFromAtoms = 40;
constexpr std::size_t kMostConstants = 8;

Number value_of(const LinearSum& sum, Evaluator& state) {
  Number total = sum.constant;
  for (const auto& [term, coefficient] : sum.coefficients) total += coefficient * state(term).number();
  return total;
}

bool is_unwieldy(const LinearSum& equation) {
  constexpr std::size_t most_other_factors = 2;
  const auto is_other = [](const auto& summand) { return summand.second.abs() != 1; };
  return std::cmp_greater(std::ranges::count_if(equation.coefficients, is_other), most_other_factors);
}

using Direction = std::map<Term, Number>;

void add_both_ways(std::set<Direction>& directions, const Direction& direction) {
  directions.insert(direction);
  directions.insert(LinearSum{direction, 0}.times(-1).coefficients);
}

void add_octagon(std::set<Direction>& directions, const std::vector<Term>& numbers) {
  for (const Term x : numbers) {
    add_both_ways(directions, {{x, 1}});
    for (const Term y : numbers) {
      if (x >= y || numbers.size() > kMostPairedVariables) continue;
      for (const int sign : {1, -1}) add_both_ways(directions, {{x, 1}, {y, sign}});
    }
  }
}

std::vector<Number> thresholds_near(std::set<Number> sizes) {
  // The largest constants are the limits of loops, and the smallest their steps.
  while (sizes.size() > kMostConstants) sizes.erase(std::next(sizes.begin(), kMostConstants / 2));
  std::set<Number> thresholds;
  for (const Number& size : sizes) thresholds.insert({size - 1, size, size + 1, -size - 1, -size, 1 - size});
  return {thresholds.begin(), thresholds.end()};
}

std::vector<Term> all_subterms(const Context& ctx, const Program& blocks) {
  std::vector<Term> roots;
  for (const Program::Edge& edge : blocks.edges)
    std::ranges::copy(relation_of(edge).terms(), std::back_inserter(roots));
  return subterms(ctx, roots);
}

}  // namespace

Templates Templates::of(Context& ctx, const Program& blocks) {
  Templates result;
  const auto count = [&](Sort sort) {
    return std::ranges::count(blocks.variables, sort, [&](const Variable& v) { return ctx.sort(v.term); });
  };
  const Sort numeric = count(Sort::real()) > count(Sort::integer()) ? Sort::real() : Sort::integer();
  for (const Variable& variable : blocks.variables) {
    const Sort sort = ctx.sort(variable.term);
    if (variable.role != Variable::Role::Temporary && !sort.is_array())
      (sort == numeric ? result.numbers : result.others).push_back(variable.term);
  }
  std::ranges::sort(result.numbers);

  std::set<Direction> directions;
  std::set<Number> sizes{0};
  for (const Term term : all_subterms(ctx, blocks)) {
    if (ctx.is_constant(term) && ctx.sort(term) == numeric) sizes.insert(ctx.value(term).number().abs());
    const auto atom = ctx.sort(term).is_bool() ? LinearConstraint::of(ctx, term) : std::nullopt;
    const auto is_state = [&](const auto& summand) {
      return std::ranges::binary_search(result.numbers, summand.first);
    };
    if (atom && directions.size() < kMostSumsFromAtoms &&
        std::ranges::all_of(atom->sum.coefficients, is_state))
      add_both_ways(directions, atom->sum.coefficients);
  }
  add_octagon(directions, result.numbers);
  for (const Direction& direction : directions) result.sums.push_back({direction, 0});

  result.thresholds = thresholds_near(std::move(sizes));
  return result;
}

void Hull::start_from(Evaluator& state) {
  for (const Term variable : templates_->numbers) {
    first_numbers_.push_back(state(variable).number());
    equations_.push_back({{{variable, 1}}, -first_numbers_.back()});
  }
  strides_.resize(first_numbers_.size());
  for (const Term variable : templates_->others) others_.emplace_back(state(variable));
  bounds_.resize(templates_->sums.size());
  empty_ = false;
}

/// One equation that the state breaks is given up, and cancels the error of the others.
void Hull::weaken_equations(Evaluator& state) {
  const auto broken =
      std::ranges::find_if(equations_, [&](const LinearSum& sum) { return value_of(sum, state) != 0; });
  if (broken == equations_.end()) return;
  const LinearSum unit = broken->times(1 / value_of(*broken, state));
  equations_.erase(broken);
  for (LinearSum& equation : equations_) equation.add(unit, -value_of(equation, state));
}

void Hull::add(Evaluator& state) {
  if (empty_) start_from(state);
  weaken_equations(state);
  for (std::size_t i = 0; i < strides_.size(); ++i) {
    const Term variable = templates_->numbers[i];
    if (ctx_->sort(variable).is_int())
      strides_[i] = strides_[i].gcd((state(variable).number() - first_numbers_[i]).abs());
  }
  for (std::size_t i = 0; i < others_.size(); ++i) {
    if (others_[i] != state(templates_->others[i])) others_[i].reset();
  }
  const std::vector<Number>& thresholds = templates_->thresholds;
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    const auto needed = std::ranges::lower_bound(thresholds, value_of(templates_->sums[i], state));
    bounds_[i] = std::max<std::size_t>(bounds_[i], needed - thresholds.begin());
  }
}

bool Hull::has_unwieldy_equation() const { return std::ranges::any_of(equations_, is_unwieldy); }

void Hull::drop_unwieldy_equations() { std::erase_if(equations_, is_unwieldy); }

std::vector<Term> Hull::facts() const {
  if (empty_) return {kFalse};
  Context& ctx = *ctx_;
  const Sort sort = templates_->numbers.empty() ? Sort::integer() : ctx.sort(templates_->numbers[0]);
  std::vector<Term> facts;
  for (const LinearSum& equation : equations_)
    facts.push_back(LinearConstraint{equation, LinearConstraint::Kind::Equal, sort}.to_term(ctx));
  for (std::size_t i = 0; i < others_.size(); ++i) {
    const Term variable = templates_->others[i];
    if (others_[i])
      facts.push_back(simplify(ctx, ctx.eq(variable, ctx.constant(ctx.sort(variable), *others_[i]))));
  }
  std::vector<std::pair<std::size_t, Term>> by_width;
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    if (bounds_[i] == templates_->thresholds.size()) continue;
    const LinearSum excess{templates_->sums[i].coefficients, -templates_->thresholds[bounds_[i]]};
    by_width.emplace_back(excess.coefficients.size(),
                          LinearConstraint{excess, LinearConstraint::Kind::AtMost, sort}.to_term(ctx));
  }
  std::ranges::sort(by_width);
  for (const auto& [width, bound] : by_width) facts.push_back(bound);
  for (std::size_t i = 0; i < strides_.size(); ++i) {
    if (strides_[i] <= 1) continue;
    facts.push_back(ctx.eq(ctx.make(Op::Mod, {templates_->numbers[i], ctx.integer(strides_[i])}),
                           ctx.integer(first_numbers_[i].mod(strides_[i]))));
  }
  return facts;
}

}  // namespace hone::detail
