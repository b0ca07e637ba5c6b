#include "hone/core/detail/rewrite.h"

#include <algorithm>
#include <array>

#include <absl/container/inlined_vector.h>

#include "hone/core/datatypes.h"
#include "hone/core/evaluator.h"
#include "hone/core/linear.h"

namespace hone::detail {
namespace {

/// Larger sums and junctions are not merged into their parents, which keeps deep chains linear.
constexpr std::size_t kWidestFlattened = 64;

class Rewriter {
 public:
  explicit Rewriter(Context& ctx) : ctx_(ctx) {}

  Term rewrite(Term term, std::span<const Term> in) {
    const Op op = ctx_.op(term);
    if (ctx_.is_quantifier(term))
      return ctx_.is_constant(in.back()) ? in.back() : ctx_.with_arguments(term, in);
    if (std::ranges::all_of(in, [&](Term argument) { return ctx_.is_constant(argument); }))
      return fold(term, in);
    switch (op) {
      case Op::Not: return ctx_.negate(in[0]);
      case Op::And:
      case Op::Or: return junction(op, in);
      case Op::Xor: return ctx_.negate(equivalence(in[0], in[1]));
      case Op::Ite: return conditional(in[0], in[1], in[2]);
      case Op::Eq: return equality(in[0], in[1]);
      case Op::Le:
      case Op::Lt: return comparison(ctx_.make(op, in));
      case Op::Add:
      case Op::Sub:
      case Op::Neg:
      case Op::Mul: return sum(ctx_.make(op, in));
      case Op::IntDiv:
      case Op::Mod:
      case Op::RealDiv: return division(op, in[0], in[1]);
      case Op::BvAdd: return bit_sum(in[0], in[1]);
      case Op::BvSub:
        return ctx_.is_constant(in[1]) ? bit_sum(in[0], bits_like(in[1], -number(in[1]))) : ctx_.make(op, in);
      case Op::Select: return select(in[0], in[1]);
      case Op::Store: return store(in[0], in[1], in[2]);
      case Op::Field:
      case Op::Is: return inspection(term, in[0]);
      default: return ctx_.with_arguments(term, in);
    }
  }

 private:
  const Number& number(Term constant) const { return ctx_.value(constant).number(); }
  Term bits_like(Term other, const Number& value) { return ctx_.bit_vector(ctx_.sort(other).width(), value); }

  Term fold(Term term, std::span<const Term> in) {
    absl::InlinedVector<Value, 3> values;
    for (const Term argument : in) values.push_back(ctx_.value(argument));
    const Value result = apply_operator(ctx_, term, values);
    return ctx_.sort(term).is_bool() ? Term::truth(result.is_true()) : ctx_.constant(ctx_.sort(term), result);
  }

  Term junction(Op op, std::span<const Term> in) {
    absl::InlinedVector<Term, 8> parts;
    for (const Term part : in) {
      if (const auto inner = ctx_.arguments(part); ctx_.op(part) == op && inner.size() <= kWidestFlattened) {
        parts.insert(parts.end(), inner.begin(), inner.end());
      } else {
        parts.push_back(part);
      }
    }
    std::ranges::sort(parts);
    parts.erase(std::ranges::unique(parts).begin(), parts.end());
    for (const Term part : parts) {
      if (ctx_.op(part) == Op::Not && std::ranges::binary_search(parts, ctx_.argument(part, 0)))
        return Term::truth(op == Op::Or);
    }
    return op == Op::And ? ctx_.all(parts) : ctx_.any(parts);
  }

  Term both(Op op, Term a, Term b) { return junction(op, std::array{a, b}); }

  Term equivalence(Term a, Term b) {
    if (ctx_.op(a) == Op::Not) return ctx_.negate(equivalence(ctx_.argument(a, 0), b));
    if (ctx_.op(b) == Op::Not) return ctx_.negate(equivalence(a, ctx_.argument(b, 0)));
    if (b < a) std::swap(a, b);
    if (a == b) return kTrue;
    if (ctx_.is_constant(a)) return a.is_true() ? b : ctx_.negate(b);
    return ctx_.eq(a, b);
  }

  Term conditional(Term condition, Term then, Term otherwise) {
    if (ctx_.op(condition) == Op::Not) return conditional(ctx_.argument(condition, 0), otherwise, then);
    const auto branch_of = [&](Term term, std::size_t side) {
      if (term == condition) return Term::truth(side == 1);
      return ctx_.op(term) == Op::Ite && ctx_.argument(term, 0) == condition ? ctx_.argument(term, side)
                                                                             : term;
    };
    then = branch_of(then, 1);
    otherwise = branch_of(otherwise, 2);
    if (then.is_true()) return both(Op::Or, condition, otherwise);
    if (then.is_false()) return both(Op::And, ctx_.negate(condition), otherwise);
    if (otherwise.is_true()) return both(Op::Or, ctx_.negate(condition), then);
    if (otherwise.is_false()) return both(Op::And, condition, then);
    return ctx_.ite(condition, then, otherwise);
  }

  Term equality(Term a, Term b) {
    if (a == b || (ctx_.is_constant(a) && ctx_.is_constant(b))) return Term::truth(a == b);
    if (ctx_.sort(a).is_bool()) return equivalence(a, b);
    if (ctx_.sort(a).is_numeric()) return comparison(ctx_.eq(a, b));
    if (ctx_.op(a) == Op::Construct || ctx_.op(b) == Op::Construct) {
      if (const auto left = as_construction(ctx_, a), right = as_construction(ctx_, b); left && right)
        return equality(*left, *right);
    }
    if (ctx_.is_constant(a) || (b < a && !ctx_.is_constant(b))) std::swap(a, b);
    if (ctx_.is_constant(b) && has_offset(a)) {
      return ctx_.eq(ctx_.argument(a, 0), bits_like(b, number(b) - number(ctx_.argument(a, 1))));
    }
    return split_constant_choice(ctx_.eq(a, b));
  }

  /// Only one level deep, since terms may be of any depth.
  Term equality(const Construction& a, const Construction& b) {
    if (a.constructor != b.constructor) return kFalse;
    std::vector<Term> equations;
    std::ranges::transform(a.fields, b.fields, std::back_inserter(equations), [&](Term x, Term y) {
      return ctx_.op(x) == Op::Construct && ctx_.op(y) == Op::Construct && x != y
                 ? ctx_.eq(std::min(x, y), std::max(x, y))
                 : equality(x, y);
    });
    return junction(Op::And, equations);
  }

  Term inspection(Term term, Term whole) {
    const Indices place = ctx_.indices(term);
    const bool is_test = ctx_.op(term) == Op::Is;
    if (ctx_.op(whole) != Op::Construct)
      return is_test ? test_of(ctx_, whole, place.first) : ctx_.make(Op::Field, {whole}, place);
    const bool fits = ctx_.indices(whole).first == place.first;
    return is_test ? Term::truth(fits)
           : fits  ? ctx_.argument(whole, place.second)
                   : ctx_.constant(ctx_.sort(term), Value::zero(ctx_.sort(term)));
  }

  /// Whether `LinearSum::to_term` would give this term again, for variables with factors of 1 or -1. Most
  /// sums are such, and looking is much cheaper than making them anew.
  bool is_plain_sum(Term term) const {
    Term last = kTrue;
    return std::ranges::all_of(
        ctx_.op(term) == Op::Add ? ctx_.arguments(term) : std::span<const Term>(&term, 1), [&](Term part) {
          const Term variable = ctx_.op(part) == Op::Neg ? ctx_.argument(part, 0) : part;
          return ctx_.is_variable(variable) && std::exchange(last, variable) < variable;
        });
  }

  bool is_plain_comparison(Term atom) const {
    const Term side = ctx_.argument(atom, 0);
    return ctx_.is_constant(ctx_.argument(atom, 1)) &&
           (ctx_.op(atom) != Op::Lt || ctx_.sort(side).is_real()) &&
           ctx_.is_variable(ctx_.op(side) == Op::Add ? ctx_.argument(side, 0) : side) && is_plain_sum(side);
  }

  Term comparison(Term atom) {
    if (is_plain_comparison(atom)) return atom;
    const auto constraint = LinearConstraint::of(ctx_, atom);
    const Term literal = constraint ? constraint->to_term(ctx_) : atom;
    if (ctx_.is_constant(literal)) return literal;
    return ctx_.op(literal) == Op::Not ? ctx_.negate(split_constant_choice(ctx_.argument(literal, 0)))
                                       : split_constant_choice(literal);
  }

  /// Comparing a choice between constants with a constant only tests the choice's condition.
  Term split_constant_choice(Term atom) {
    const Term choice = ctx_.argument(atom, 0);
    const Term other = ctx_.argument(atom, 1);
    if (ctx_.op(choice) != Op::Ite) return atom;
    const auto in = ctx_.arguments(choice);
    if (!ctx_.is_constant(in[1]) || !ctx_.is_constant(in[2]) || !ctx_.is_constant(other)) return atom;
    return conditional(in[0], fold(atom, std::array{in[1], other}), fold(atom, std::array{in[2], other}));
  }

  Term sum(Term term) {
    if (is_plain_sum(term)) return term;
    const auto linear = LinearSum::of_at_most(ctx_, term, 4 * kWidestFlattened);
    return linear ? linear->to_term(ctx_, ctx_.sort(term)) : term;
  }

  Term division(Op op, Term dividend, Term divisor) {
    if (!ctx_.is_constant(divisor)) return ctx_.make(op, {dividend, divisor});
    const Sort sort = ctx_.sort(dividend);
    const Number by = number(divisor);
    if (by == 0) return op == Op::Mod ? dividend : divisor;
    const LinearSum whole = LinearSum::of(ctx_, dividend);
    if (op == Op::RealDiv || (op == Op::IntDiv && by.abs() == 1))
      return whole.times(1 / by).to_term(ctx_, sort);
    if (op == Op::IntDiv) return ctx_.make(op, {dividend, divisor});
    LinearSum rest{{}, whole.constant.mod(by)};
    for (const auto& [term, coefficient] : whole.coefficients) rest.add(term, coefficient.mod(by));
    const Term reduced = rest.to_term(ctx_, sort);
    return ctx_.is_constant(reduced) ? reduced : ctx_.make(op, {reduced, ctx_.integer(by.abs())});
  }

  bool has_offset(Term term) const {
    return ctx_.op(term) == Op::BvAdd && ctx_.is_constant(ctx_.argument(term, 1));
  }

  Term bit_sum(Term a, Term b) {
    if (ctx_.is_constant(a)) std::swap(a, b);
    if (!ctx_.is_constant(b)) return ctx_.make(Op::BvAdd, {a, b});
    if (has_offset(a)) {
      b = bits_like(b, number(b) + number(ctx_.argument(a, 1)));
      a = ctx_.argument(a, 0);
    }
    return number(b) == 0 ? a : ctx_.make(Op::BvAdd, {a, b});
  }

  Term select(Term array, Term index) {
    while (ctx_.op(array) == Op::Store) {
      const Term same = equality(ctx_.argument(array, 1), index);
      if (same.is_true()) return ctx_.argument(array, 2);
      if (!same.is_false()) break;
      array = ctx_.argument(array, 0);
    }
    if (ctx_.op(array) == Op::ConstArray) return ctx_.argument(array, 0);
    if (ctx_.is_constant(array) && (ctx_.is_constant(index) || ctx_.value(array).entries().empty())) {
      const Value& value = ctx_.value(array);
      return ctx_.constant(ctx_.sort(array).element(),
                           ctx_.is_constant(index) ? value.select(ctx_.value(index)) : value.fill());
    }
    return ctx_.make(Op::Select, {array, index});
  }

  Term store(Term array, Term index, Term element) {
    const bool overwrites = ctx_.op(array) == Op::Store && ctx_.argument(array, 1) == index;
    return ctx_.make(Op::Store, {overwrites ? ctx_.argument(array, 0) : array, index, element});
  }

  Context& ctx_;
};

}  // namespace

Term rewrite(Context& ctx, Term term, std::span<const Term> arguments) {
  return Rewriter(ctx).rewrite(term, arguments);
}

}  // namespace hone::detail
