#include "hone/solver/detail/linear_projection.h"

#include <algorithm>
#include <ranges>

#include "hone/core/linear.h"
#include "hone/core/simplifier.h"

namespace hone::detail {
namespace {

using Kind = LinearConstraint::Kind;

class LinearProjection {
 public:
  LinearProjection(Context& ctx, std::span<const Term> literals, Evaluator& model)
      : ctx_(ctx), model_(model) {
    for (const Term literal : literals) {
      if (auto constraint = LinearConstraint::of(ctx, literal)) {
        constraints_.push_back(std::move(*constraint));
      } else {
        others_.push_back(literal);
      }
    }
  }

  /// First, since they need no case and no divisibility constraint.
  void apply_definitions(const TermSet& variables) {
    for (LinearConstraint& equation : constraints_) {
      if (equation.kind != Kind::Equal) continue;
      const auto latest_first = equation.sum.coefficients | std::views::reverse;
      const auto defined = std::ranges::find_if(latest_first, [&](const auto& entry) {
        return variables.contains(entry.first) && (equation.sort.is_real() || entry.second.abs() == 1);
      });
      if (defined == latest_first.end()) continue;
      x_ = defined->first;
      const Number scale = -1 / defined->second;
      const LinearSum definition = std::exchange(equation.sum, {});
      for (LinearConstraint& constraint : constraints_) {
        if (const Number weight = factor(constraint); weight != 0)
          constraint.sum.add(definition, weight * scale);
      }
    }
    std::erase_if(constraints_,
                  [](const LinearConstraint& constraint) { return constraint.sum.coefficients.empty(); });
  }

  bool mentions(Term variable) const {
    return std::ranges::any_of(
               constraints_,
               [&](const auto& constraint) { return constraint.sum.coefficients.contains(variable); }) ||
           std::ranges::any_of(multiples_, [&](const Multiple& multiple) {
             return multiple.sum.coefficients.contains(variable);
           });
  }

  void eliminate(Term variable) {
    x_ = variable;
    x_value_ = model_(variable).number();
    const auto split = std::ranges::stable_partition(
        constraints_, [&](const auto& constraint) { return factor(constraint) == 0; });
    std::vector<LinearConstraint> involved(std::make_move_iterator(split.begin()),
                                           std::make_move_iterator(split.end()));
    constraints_.erase(split.begin(), split.end());
    fix_remainder(involved);
    const auto pivot = choose_pivot(involved);
    if (!pivot) return;
    if (const Number size = factor(*pivot).abs(); pivot->sort.is_int() && size != 1) {
      multiples_.push_back({without_x(pivot->sum), size});
    }
    for (const LinearConstraint& constraint : involved) constraints_.push_back(resolve(constraint, *pivot));
  }

  std::vector<Term> literals() {
    std::vector<Term> result = others_;
    for (const LinearConstraint& constraint : constraints_) result.push_back(constraint.to_term(ctx_));
    for (const auto& [sum, divisor] : multiples_) {
      result.push_back(ctx_.eq(
          ctx_.make(Op::Mod, {sum.to_term(ctx_, Sort::integer()), ctx_.integer(divisor)}), ctx_.integer(0)));
    }
    return conjuncts(ctx_, simplify(ctx_, ctx_.all(result)));
  }

 private:
  struct Multiple {
    LinearSum sum;
    Number divisor;
  };

  Number factor(const LinearConstraint& constraint) const { return constraint.sum.coefficient(x_); }

  LinearSum without_x(LinearSum sum) const {
    sum.coefficients.erase(x_);
    return sum;
  }

  Number value(const LinearSum& sum) {
    Number total = sum.constant;
    for (const auto& [term, coefficient] : sum.coefficients)
      total += coefficient * (term == x_ ? x_value_ : model_(term).number());
    return total;
  }

  /// Writes x as `period * x + remainder`, which takes it out of the divisibility constraints.
  void fix_remainder(std::vector<LinearConstraint>& involved) {
    Number period = 1;
    for (const Multiple& multiple : multiples_)
      period = period.lcm(multiple.divisor / multiple.divisor.gcd(multiple.sum.coefficient(x_)));
    const Number remainder = period == 1 ? 0 : x_value_.mod(period);
    for (Multiple& multiple : multiples_) {
      multiple.sum.constant += multiple.sum.coefficient(x_) * remainder;
      multiple.sum.coefficients.erase(x_);
    }
    for (LinearConstraint& constraint : involved) {
      constraint.sum.constant += factor(constraint) * remainder;
      constraint.sum.coefficients[x_] *= period;
    }
    x_value_ = (x_value_ - remainder) / period;
  }

  /// An equation for x, or else its tightest bound on one side. Nothing if x is unbounded on a side.
  std::optional<LinearConstraint> choose_pivot(const std::vector<LinearConstraint>& involved) {
    std::vector<const LinearConstraint*> equations;
    std::vector<const LinearConstraint*> lower;
    std::vector<const LinearConstraint*> upper;
    for (const LinearConstraint& constraint : involved) {
      std::vector<const LinearConstraint*>& side = factor(constraint) < 0 ? lower : upper;
      (constraint.kind == Kind::Equal ? equations : side).push_back(&constraint);
    }
    if (!equations.empty())
      return **std::ranges::min_element(equations, {},
                                        [&](const auto* equation) { return factor(*equation).abs(); });
    if (lower.empty() || upper.empty()) return std::nullopt;

    const auto tightest = [&](const auto& side) {
      return *std::ranges::min_element(side, {}, [&](const auto* bound) {
        return std::pair(-value(bound->sum) / factor(*bound).abs(), bound->kind != Kind::Below);
      });
    };
    // A unit coefficient needs no divisibility constraint, and the smaller side makes fewer cases.
    const auto cost = [&](const auto& side) {
      return std::pair(factor(*tightest(side)).abs() != 1, side.size());
    };
    LinearConstraint pivot = *tightest(cost(upper) < cost(lower) ? upper : lower);
    if (pivot.sort.is_int()) {
      pivot.sum.constant += (-value(pivot.sum)).mod(factor(pivot));
      pivot.kind = Kind::Equal;
    }
    return pivot;
  }

  /// What `constraint` says when x is at the pivot, or just inside it if that is strict.
  LinearConstraint resolve(const LinearConstraint& constraint, const LinearConstraint& pivot) const {
    LinearConstraint result{constraint.sum.times(factor(pivot).abs()), constraint.kind, constraint.sort};
    result.sum.add(pivot.sum, -factor(constraint) * factor(pivot).sign());
    if (pivot.kind == Kind::Below)
      result.kind = factor(constraint).sign() == factor(pivot).sign() ? Kind::AtMost : Kind::Below;
    return result;
  }

  Context& ctx_;
  Evaluator& model_;
  std::vector<LinearConstraint> constraints_;
  std::vector<Multiple> multiples_;
  std::vector<Term> others_;
  Term x_;
  Number x_value_;
};

}  // namespace

std::vector<Term> project_linear(Context& ctx, std::span<const Term> literals,
                                 std::span<const Term> variables, Evaluator& model) {
  LinearProjection projection(ctx, literals, model);
  projection.apply_definitions({variables.begin(), variables.end()});
  for (const Term variable : variables) {
    if (projection.mentions(variable)) projection.eliminate(variable);
  }
  return projection.literals();
}

}  // namespace hone::detail
