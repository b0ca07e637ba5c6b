#include "hone/solver/arithmetic/encoder.h"

#include <algorithm>
#include <ranges>

namespace hone::arithmetic {

using bits::negation;

void Encoder::Linear::add(const Rational& factor, const Linear& other) {
  if (!other.sum.empty()) sum = plus(std::move(sum), factor, other.sum);
  constant.add_product(factor, other.constant);
}

std::optional<Lit> Encoder::literal(Term formula) {
  if (const auto known = literals_.find(formula); known != literals_.end()) return known->second;
  return take_in(formula) ? std::optional(literals_.at(formula)) : std::nullopt;
}

bool Encoder::take_in(Term root) {
  bool is_foreign = false;
  const auto done = [&](Term term) {
    is_foreign = is_foreign || !(is_supported(ctx_.sort(term)) || is_opaque(ctx_.sort(term))) ||
                 ctx_.is_quantifier(term);
    return is_foreign || is_known(term);
  };
  // What is made along the way may have come first.
  post_order(ctx_, root, done,
             [&](Term term) { is_foreign = is_foreign || (!is_known(term) && !encode(term)); });
  return !is_foreign;
}

bool Encoder::require(Term formula, Lit condition) {
  absl::flat_hash_set<std::pair<Term, bool>> seen;
  for (std::vector<std::pair<Term, bool>> open{{formula, true}}; !open.empty();) {
    const auto [term, holds] = open.back();
    open.pop_back();
    const Op op = ctx_.op(term);
    if (op == Op::Not || op == (holds ? Op::And : Op::Or)) {
      if (!seen.emplace(term, holds).second) continue;
      for (const Term part : std::views::reverse(ctx_.arguments(term)))
        open.emplace_back(part, holds != (op == Op::Not));
      continue;
    }
    Lits options{negation(condition)};
    for (const Term part : op == Op::And || op == Op::Or ? ctx_.arguments(term) : std::span(&term, 1)) {
      const std::optional<Lit> lit = literal(part);
      if (!lit) return false;
      options.push_back(bits::negated_if(*lit, !holds));
    }
    search_.require_any(std::move(options));
  }
  return true;
}

bool Encoder::encode(Term term) {
  const Sort sort = ctx_.sort(term);
  const Sort operand = ctx_.arguments(term).empty() ? sort : ctx_.sort(ctx_.argument(term, 0));
  if (is_opaque(sort) || is_opaque(operand)) {
    if (!ctx_.is_variable(term) && ctx_.op(term) != Op::Ite && ctx_.op(term) != Op::Eq) return false;
  } else if (sort.is_array() || operand.is_array()) {
    return encode_on_arrays(term);
  }
  if (ctx_.sort(term).is_bool()) {
    const std::optional<Lit> lit = encode_formula(term);
    return lit && literals_.emplace(term, *lit).second;
  }
  std::optional<Linear> number = encode_number(term);
  return number && numbers_.emplace(term, *std::move(number)).second;
}

Lit Encoder::at_most_zero(const Linear& number, bool is_strict) {
  return search_.add_atom(number.sum, -number.constant, is_strict);
}
Lit Encoder::at_least_zero(const Linear& number) { return negation(at_most_zero(number, true)); }

Encoder::Linear Encoder::difference(Term a, Term b) const {
  Linear result = numbers_.at(a);
  result.add(-1, numbers_.at(b));
  return result;
}

std::optional<Lit> Encoder::encode_formula(Term formula) {
  const auto in = ctx_.arguments(formula);
  const auto operand = [&](std::size_t i) { return literals_.at(in[i]); };
  const Op op = ctx_.op(formula);
  switch (op) {
    case Op::Constant: return formula.is_true() ? bits::kOne : bits::kZero;
    case Op::Variable: return search_.add_input();
    case Op::Not: return negation(operand(0));
    case Op::And:
    case Op::Or: {
      Lits operands;
      for (std::size_t i = 0; i < in.size(); ++i)
        operands.push_back(bits::negated_if(operand(i), op == Op::Or));
      return bits::negated_if(search_.add_conjunction(std::move(operands)), op == Op::Or);
    }
    case Op::Xor: return search_.add_choice(operand(0), negation(operand(1)), operand(1));
    case Op::Ite: return search_.add_choice(operand(0), operand(1), operand(2));
    case Op::Le:
    case Op::Lt: return at_most_zero(difference(in[0], in[1]), op == Op::Lt);
    case Op::Eq: {
      if (ctx_.sort(in[0]).is_bool()) return search_.add_choice(operand(0), operand(1), negation(operand(1)));
      const Linear gap = difference(in[0], in[1]);
      return search_.add_conjunction({at_most_zero(gap), at_least_zero(gap)});
    }
    default: return std::nullopt;
  }
}

Encoder::Linear Encoder::variable(Sort sort) {
  const Linear result{{{search_.add_variable(!sort.is_real()), 1}}};
  if (!sort.is_enum()) return result;
  search_.define(result.sum[0].quantity, {at_least_zero(result)});
  search_.define(result.sum[0].quantity, {search_.add_atom(result.sum, std::ssize(sort.literals()), true)});
  return result;
}

Encoder::Linear Encoder::choice(Term ite) {
  const auto in = ctx_.arguments(ite);
  const Linear result = variable(ctx_.sort(ite));
  for (const std::size_t branch : {1, 2}) {
    Linear gap = result;
    gap.add(-1, numbers_.at(in[branch]));
    const Lit is_other = bits::negated_if(literals_.at(in[0]), branch == 1);
    search_.define(result.sum[0].quantity,
                   {is_other, search_.add_conjunction({at_most_zero(gap), at_least_zero(gap)})});
  }
  return result;
}

Encoder::Linear Encoder::quotient(Term dividend, const Rational& divisor) {
  const auto [known, is_new] = quotients_.try_emplace({dividend, divisor});
  if (!is_new) return known->second;
  const Linear result = known->second = variable(Sort::integer());
  Linear remainder = numbers_.at(dividend);
  remainder.add(-divisor, result);
  search_.define(result.sum[0].quantity, {at_least_zero(remainder)});
  remainder.constant = remainder.constant - divisor.abs();
  search_.define(result.sum[0].quantity, {at_most_zero(remainder, true)});
  return result;
}

std::optional<Encoder::Linear> Encoder::product(std::span<const Term> factors) const {
  Linear result{{}, 1};
  for (const Term factor : factors) {
    const Linear& next = numbers_.at(factor);
    if (!next.sum.empty() && !result.sum.empty()) return std::nullopt;
    const Linear so_far = std::exchange(result, {});
    next.sum.empty() ? result.add(next.constant, so_far) : result.add(so_far.constant, next);
  }
  return result;
}

std::optional<Encoder::Linear> Encoder::encode_number(Term term) {
  // Each partial sum is kept, so a chain of them would take quadratic space.
  constexpr std::size_t longest_chain = 2000;
  const auto in = ctx_.arguments(term);
  const Op op = ctx_.op(term);
  Linear result;
  switch (op) {
    case Op::Constant: return Linear{{}, Rational(ctx_.value(term).number())};
    case Op::Variable: return variable(ctx_.sort(term));
    case Op::Ite: return choice(term);
    case Op::ToReal: return numbers_.at(in[0]);
    case Op::ToInt: return quotient(in[0], 1);
    case Op::Mul: return product(in);
    case Op::Add:
    case Op::Sub:
    case Op::Neg:
      for (std::size_t i = 0; i < in.size() && result.sum.size() <= longest_chain; ++i)
        result.add(op != Op::Add && i + 1 == in.size() ? -1 : 1, numbers_.at(in[i]));
      return result.sum.size() <= longest_chain ? std::optional(result) : std::nullopt;
    case Op::IntDiv:
    case Op::Mod:
    case Op::RealDiv: break;
    default: return std::nullopt;
  }
  if (!numbers_.at(in[1]).sum.empty()) return std::nullopt;
  const Rational divisor = numbers_.at(in[1]).constant;
  if (op == Op::Mod) result = numbers_.at(in[0]);
  if (divisor.is_zero()) return result;
  if (op == Op::RealDiv) {
    result.add(Rational(1) / divisor, numbers_.at(in[0]));
  } else {
    result.add(op == Op::Mod ? -divisor : 1, quotient(in[0], divisor));
  }
  return result;
}

Value Encoder::value(Term term) {
  if (const auto lit = literals_.find(term); lit != literals_.end())
    return Value::boolean(search_.holds(lit->second));
  const auto number = numbers_.find(term);
  if (number == numbers_.end()) return Value::zero(ctx_.sort(term));
  Rational total = number->second.constant;
  for (const Summand& summand : number->second.sum)
    total.add_product(summand.factor, search_.value(summand.quantity));
  return is_opaque(ctx_.sort(term)) ? Value::filled(total.number()) : total.number();
}

}  // namespace hone::arithmetic
