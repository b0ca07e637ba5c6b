#include "hone/solver/linearisation.h"

#include <algorithm>
#include <set>

namespace hone {
namespace {

using detail::Monomial;
using detail::Polynomial;

bool is_nonlinear(const Context& ctx, Term term) {
  const auto varies = [&](Term part) { return !ctx.is_constant(part); };
  if (ctx.op(term) == Op::IntDiv || ctx.op(term) == Op::Mod) return varies(ctx.argument(term, 1));
  return ctx.op(term) == Op::Mul && ctx.sort(term).is_int() &&
         std::ranges::count_if(ctx.arguments(term), varies) > 1;
}

/// How far the left side of a comparison is above the right one when it only just has its truth value.
Number tight_distance(Op comparison, bool truth) {
  if (comparison == Op::Le && !truth) return 1;
  return comparison == Op::Lt && truth ? -1 : 0;
}

}  // namespace

bool has_integer_products(const Context& ctx, std::span<const Term> terms) {
  return std::ranges::any_of(subterms(ctx, terms), [&](Term term) { return is_nonlinear(ctx, term); });
}

Term Linearisation::linear(Term term) {
  const auto done = [&](Term part) {
    if (ctx_.is_quantifier(part) || ctx_.arguments(part).empty()) linear_.try_emplace(part, part);
    return linear_.contains(part);
  };
  post_order(ctx_, term, done, [&](Term part) {
    std::vector<Term> arguments;
    for (const Term argument : ctx_.arguments(part)) arguments.push_back(linear_.at(argument));
    if (!is_nonlinear(ctx_, part)) {
      linear_[part] = ctx_.with_arguments(part, arguments);
    } else if (ctx_.op(part) == Op::Mul) {
      linear_[part] = product_of(std::move(arguments));
    } else {
      linear_[part] = division_of(ctx_.op(part), arguments[0], arguments[1]);
    }
  });
  return linear_.at(term);
}

Term Linearisation::product_of(std::vector<Term> factors) {
  if (factors.size() == 1) return factors[0];
  std::ranges::sort(factors);
  const auto [place, is_new] = products_.try_emplace(factors);
  if (is_new) {
    place->second = ctx_.variable("product", Sort::integer());
    factors_[place->second] = std::move(factors);
  }
  return place->second;
}

Term Linearisation::division_of(Op op, Term dividend, Term divisor) {
  const auto [place, is_new] = divisions_.try_emplace({dividend, divisor});
  auto& [quotient, remainder] = place->second;
  if (is_new) {
    quotient = ctx_.variable("quotient", Sort::integer());
    remainder = ctx_.variable("remainder", Sort::integer());
    const Term zero = ctx_.integer(0);
    definitions_.push_back(
        ctx_.all({ctx_.eq(dividend, ctx_.add(product_of({quotient, divisor}), remainder)),
                  ctx_.implies(ctx_.lt(zero, divisor),
                               ctx_.all({ctx_.le(zero, remainder), ctx_.lt(remainder, divisor)}))}));
    learn(definitions_.back());
  }
  return op == Op::IntDiv ? quotient : remainder;
}

std::span<const Term> Linearisation::operands_of(Term term) const {
  return factors_.contains(term) ? std::span<const Term>(factors_.at(term)) : ctx_.arguments(term);
}

Term Linearisation::sum_of(const Polynomial& polynomial) {
  return polynomial.to_term(ctx_, [&](const Monomial& monomial) { return product_of(monomial); });
}

Linearisation::Expansion Linearisation::multiply_out(Term product, std::span<const Term> factors) {
  constexpr std::size_t most_monomials = 2000;
  constexpr std::size_t highest_degree = 12;
  Expansion result{Polynomial::of({})};
  for (const Term factor : factors) {
    const auto& [polynomial, condition] = expansions_.at(factor);
    if (polynomial.coefficients.size() * result.polynomial.coefficients.size() > most_monomials ||
        polynomial.degree() + result.polynomial.degree() > highest_degree)
      return {Polynomial::of({product})};
    result = {result.polynomial.times(polynomial), ctx_.all({result.condition, condition})};
  }
  return result;
}

/// Its arguments, or the factors that it stands for, have been expanded.
Linearisation::Expansion Linearisation::expand(Term term) {
  const auto arguments = ctx_.arguments(term);
  const Op op = ctx_.op(term);
  if (op == Op::Constant) return {Polynomial::of({}, ctx_.value(term).number())};
  if (op == Op::Mul) return multiply_out(term, arguments);
  if (factors_.contains(term)) return multiply_out(term, factors_.at(term));
  if (op == Op::Ite) {
    const bool holds = model_->holds(arguments[0]);
    const auto& [polynomial, condition] = expansions_.at(arguments[holds ? 1 : 2]);
    return {polynomial, ctx_.all({holds ? arguments[0] : ctx_.negate(arguments[0]), condition})};
  }
  if (op == Op::Mod) {
    Expansion result = expansions_.at(arguments[0]);
    result.polynomial.add(Polynomial::of({ctx_.make(Op::IntDiv, arguments)}),
                          -ctx_.value(arguments[1]).number());
    return result;
  }
  if (op != Op::Add && op != Op::Sub && op != Op::Neg) return {Polynomial::of({term})};
  Expansion sum;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto& [polynomial, condition] = expansions_.at(arguments[i]);
    sum.polynomial.add(polynomial, op == Op::Neg || (op == Op::Sub && i > 0) ? -1 : 1);
    sum.condition = ctx_.all({sum.condition, condition});
  }
  return sum;
}

Linearisation::Expansion Linearisation::expansion_of(Term term) {
  // A walk over arguments would stop at a product, which is a variable.
  std::vector<Term> open{term};
  while (!open.empty()) {
    const Term next = open.back();
    const std::size_t waiting = open.size();
    for (const Term part : operands_of(next)) {
      if (ctx_.sort(part).is_int() && !expansions_.contains(part)) open.push_back(part);
    }
    if (open.size() > waiting) continue;
    open.pop_back();
    if (!expansions_.contains(next)) expansions_.emplace(next, expand(next));
  }
  return expansions_.at(term);
}

/// The polynomials that are zero in the model by an equation, by a bound that is met, or by a division.
std::vector<Polynomial> Linearisation::zeros_among(std::span<const Term> terms) {
  constexpr std::int64_t most_bits = 16;
  std::vector<Polynomial> zeros;
  for (const Term term : terms) {
    const Op op = ctx_.op(term);
    if (op == Op::IntDiv && ctx_.value(ctx_.argument(term, 1)).number().bit_length() <= most_bits) {
      const Term remainder = ctx_.make(Op::Mod, ctx_.arguments(term));
      zeros.push_back(expansion_of(remainder).polynomial);
      zeros.back().add(Polynomial::of({}, -(*model_)(remainder).number()));
    }
    if ((op != Op::Eq && op != Op::Le && op != Op::Lt) || !ctx_.sort(ctx_.argument(term, 0)).is_int())
      continue;
    const Term difference = ctx_.sub(ctx_.argument(term, 0), ctx_.argument(term, 1));
    const Number distance = tight_distance(op, model_->holds(term));
    if ((*model_)(difference).number() != distance) continue;
    Polynomial zero = expansion_of(difference).polynomial;
    zero.add(Polynomial::of({}, -distance));
    // A solver likes to meet the limits of a type, which no proof turns on.
    const auto constant = zero.coefficients.find({});
    if (op == Op::Eq || constant == zero.coefficients.end() || constant->second.bit_length() <= most_bits)
      zeros.push_back(std::move(zero));
  }
  return zeros;
}

/// Takes each multiple of a zero that has one of the monomials, or of those that come in that way, among its
/// highest ones.
void Linearisation::add_multiples(std::span<const Polynomial> zeros, std::vector<Monomial> monomials) {
  constexpr std::size_t most_lemmas = 300;
  std::set<Monomial> seen(monomials.begin(), monomials.end());
  std::vector<std::pair<const Polynomial*, Monomial>> leaders;
  for (const Polynomial& zero : zeros) {
    for (const auto& [monomial, factor] : zero.coefficients) {
      if (!monomial.empty() && monomial.size() == zero.degree()) leaders.emplace_back(&zero, monomial);
    }
  }
  for (std::size_t i = 0; i < monomials.size() && unsent_.size() < most_lemmas; ++i) {
    for (const auto& [zero, leader] : leaders) {
      const auto factor = detail::quotient_of(monomials[i], leader);
      if (!factor || factor->empty()) continue;
      const Polynomial multiple = zero->times(Polynomial::of(*factor));
      learn(
          ctx_.implies(ctx_.eq(sum_of(*zero), ctx_.integer(0)), ctx_.eq(sum_of(multiple), ctx_.integer(0))));
      for (const auto& [monomial, coefficient] : multiple.coefficients) {
        if (seen.insert(monomial).second) monomials.push_back(monomial);
      }
    }
  }
}

/// With those of the factors of its products, and of the definitions.
std::vector<Term> Linearisation::parts_of(Term formula) const {
  std::vector<Term> parts = definitions_;
  parts.push_back(formula);
  TermSet seen(parts.begin(), parts.end());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (ctx_.is_quantifier(parts[i])) continue;
    for (const Term operand : operands_of(parts[i])) {
      if (seen.insert(operand).second) parts.push_back(operand);
    }
  }
  return parts;
}

void Linearisation::find_lemmas(Term formula) {
  expansions_.clear();
  const std::vector<Term> terms = parts_of(formula);
  std::set<Monomial> monomials;
  bool is_exact = true;
  for (const Term term : terms) {
    if (!factors_.contains(term)) continue;
    const auto [polynomial, condition] = expansion_of(term);
    for (const auto& [monomial, factor] : polynomial.coefficients) monomials.insert(monomial);
    learn(ctx_.implies(condition, ctx_.eq(term, sum_of(polynomial))));
    is_exact = is_exact && (*model_)(term) == (*model_)(ctx_.make(Op::Mul, factors_.at(term)));
  }
  if (!is_exact) add_multiples(zeros_among(terms), {monomials.begin(), monomials.end()});
}

void Linearisation::learn(Term lemma) {
  if (lemmas_.insert(lemma).second) unsent_.push_back(lemma);
}

Answer Linearisation::check(Term formula, int most_rounds) {
  const Term goal = linear(formula);
  for (int round = 0;; ++round) {
    for (; !unsent_.empty(); unsent_.pop_back()) solver_->add(unsent_.back());
    if (const Answer answer = solver_->check({goal}); answer != Answer::Sat) return answer;
    model_ = model_of(ctx_, *solver_);
    if (round < most_rounds) find_lemmas(goal);
    if (unsent_.empty()) return Answer::Sat;
  }
}

}  // namespace hone
