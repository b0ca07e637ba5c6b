#include "hone/checkers/enumerator/terms.h"

#include "hone/core/evaluator.h"
#include "hone/core/linear.h"
#include "hone/core/simplifier.h"

namespace hone::witness {
namespace {

using enum ValueClass;

bool is_signed(const Input& input) { return input.type && input.type->lo < 0; }

Number reading(const Input& input, Sort sort, const Number& bits) {
  const Number size = Number::power_of_two(sort.width());
  return is_signed(input) && bits * 2 >= size ? bits - size : bits;
}

Bounds whole_type(const Context& ctx, const Input& input) {
  const Sort sort = ctx.sort(input.variable);
  if (input.type) return {input.type->lo, input.type->hi};
  return sort.is_bit_vector() ? Bounds{0, Number::power_of_two(sort.width()) - 1} : Bounds();
}

Bounds linear_bounds(const Context& ctx, Term variable, Term literal) {
  const auto constraint = LinearConstraint::of(ctx, literal);
  if (!constraint || constraint->sum.coefficients.size() != 1 || constraint->sum.coefficient(variable) == 0)
    return {};
  const Number factor = constraint->sum.coefficient(variable);
  const Number limit = -constraint->sum.constant / factor;
  const bool whole = ctx.sort(variable).is_int();
  const bool both = constraint->kind == LinearConstraint::Kind::Equal;
  Bounds bounds;
  if (both || factor < 0) bounds.lo = whole ? limit.ceil() : limit;
  if (both || factor > 0) bounds.hi = whole ? limit.floor() : limit;
  return bounds;
}

Bounds bit_bounds(const Context& ctx, const Input& input, Term literal) {
  const bool negated = ctx.op(literal) == Op::Not;
  const Term atom = negated ? ctx.argument(literal, 0) : literal;
  const bool weak = ctx.op(atom) == (is_signed(input) ? Op::BvSle : Op::BvUle);
  const bool strict = ctx.op(atom) == (is_signed(input) ? Op::BvSlt : Op::BvUlt);
  if (!weak && !strict && (negated || ctx.op(atom) != Op::Eq)) return {};
  const bool on_left = ctx.argument(atom, 0) == input.variable;
  const Term other = ctx.argument(atom, on_left ? 1 : 0);
  if (!ctx.is_constant(other) || ctx.argument(atom, on_left ? 0 : 1) != input.variable) return {};
  const Number limit = reading(input, ctx.sort(other), ctx.value(other).number());
  if (!weak && !strict) return {limit, limit};
  const Number gap = strict == negated ? 0 : 1;
  return on_left == negated ? Bounds{limit + gap, std::nullopt} : Bounds{std::nullopt, limit - gap};
}

/// The constants of the terms, and the values at which their linear comparisons of the input turn.
std::vector<Number> constants_in(const Context& ctx, const Input& input, std::span<const Term> terms) {
  const Sort sort = ctx.sort(input.variable);
  std::vector<Number> found;
  for (const Term term : subterms(ctx, terms)) {
    if (ctx.is_constant(term) && ctx.sort(term) == sort) {
      const Number& number = ctx.value(term).number();
      found.push_back(sort.is_bit_vector() ? reading(input, sort, number) : number);
    } else if (ctx.sort(term).is_bool() && sort.is_numeric()) {
      const auto [lo, hi] = linear_bounds(ctx, input.variable, term);
      if (const auto turn = hi ? hi : lo) found.push_back(*turn);
    }
  }
  // Each one costs a try with every value of the other inputs.
  constexpr std::size_t most = 256;
  found.resize(std::min(found.size(), most));
  return found;
}

/// Of an integer, a real or a bit-vector.
Candidates<Number> numbers(Context& ctx, const Input& input, Term assumptions,
                           const std::vector<Number>& constants) {
  const Bounds bounds = range_of(ctx, input, assumptions);
  const auto [lo, hi] = bounds;
  // Reals are counted in small steps, and an open end is one that is far away.
  const Number width = lo && hi && *lo < *hi ? std::min<Number>(*hi - *lo, 1) : 1;
  const Number step = ctx.sort(input.variable).is_real() ? width / 1024 : 1;
  const Number far = Number::power_of_two(64) + lo.value_or(0).abs() + hi.value_or(0).abs();
  const Range<Number> range{lo.value_or(-far) / step, hi.value_or(far) / step};
  Candidates<Number> found;
  const auto add = [&](const Candidates<Number>& more) {
    for (const auto& [value_class, value] : more) {
      const bool is_made_up = ((value_class == Min || value_class == NearMin) && !bounds.lo) ||
                              ((value_class == Max || value_class == NearMax) && !bounds.hi);
      if (!is_made_up && range.contains(value)) detail::add(found, value_class, value * step);
    }
  };
  if (lo && hi && bounds == whole_type(ctx, input)) add(integer_classes(range));
  add(edges(range));
  add({{Zero, 0}, {One, 1 / step}, {MinusOne, -1 / step}});
  for (const Number& constant : constants) add(critical_values({constant / step}, range));
  return found;
}

Candidates<Number> floats(Sort sort, const std::vector<Number>& constants) {
  const Number sign = Number::power_of_two(sort.width() - 1);
  const Number one = Float::round(sort, 1, Rounding::NearestEven).bits();
  const Number infinity = Float::infinity(sort, false).bits();
  Candidates<Number> found{{Zero, 0},
                           {NegativeZero, sign},
                           {One, one},
                           {MinusOne, sign + one},
                           {Subnormal, 1},
                           {NegativeSubnormal, sign + 1},
                           {SmallestNormal, Number::power_of_two(sort.significand_bits() - 1)},
                           {Min, sign + infinity - 1},
                           {Max, infinity - 1},
                           {Infinity, infinity},
                           {NegativeInfinity, sign + infinity},
                           {NaN, Float::nan(sort).bits()}};
  for (const Number& bits : constants) {
    const Float constant(sort, bits);
    if (!constant.is_finite() || constant.is_zero()) continue;
    const Number up = constant.is_negative() ? -1 : 1;
    detail::add(found, Constant, bits);
    detail::add(found, BelowConstant, bits - up);
    detail::add(found, AboveConstant, bits + up);
  }
  return found;
}

Candidates<Value> unfiltered(Context& ctx, const Input& input, Term assumptions,
                             std::span<const Term> obligation) {
  const Sort sort = ctx.sort(input.variable);
  if (sort.is_bool()) return {{False, 0}, {True, 1}};
  if (!sort.is_scalar()) return {{Zero, Value::zero(sort)}};
  Candidates<Value> found;
  if (sort.is_enum()) {
    for (const Value& literal : Value::all(sort)) found.push_back({Literal, literal});
    return found;
  }
  std::vector<Term> terms(obligation.begin(), obligation.end());
  if (sort.is_float()) terms.push_back(assumptions);
  const std::vector<Number> constants = constants_in(ctx, input, terms);
  for (const auto& [value_class, value] :
       sort.is_float() ? floats(sort, constants) : numbers(ctx, input, assumptions, constants))
    found.push_back(
        {value_class, sort.is_bit_vector() ? value.mod(Number::power_of_two(sort.width())) : value});
  return found;
}

}  // namespace

Bounds range_of(Context& ctx, const Input& input, Term constraint) {
  Bounds range = whole_type(ctx, input);
  for (const Term literal : conjuncts(ctx, simplify(ctx, constraint))) {
    const auto [lo, hi] = ctx.sort(input.variable).is_bit_vector()
                              ? bit_bounds(ctx, input, literal)
                              : linear_bounds(ctx, input.variable, literal);
    if (lo) range.lo = std::max(*lo, range.lo.value_or(*lo));
    if (hi) range.hi = std::min(*hi, range.hi.value_or(*hi));
  }
  return range;
}

Candidates<Value> candidates(Context& ctx, const Input& input, Term assumptions,
                             std::span<const Term> obligation) {
  std::vector<Term> own = conjuncts(ctx, assumptions);
  std::erase_if(own, [&](Term part) { return variables_of(ctx, part) != std::vector{input.variable}; });
  const Term constraint = ctx.all(own);
  std::vector<Term> terms(obligation.begin(), obligation.end());
  // A constraint that is no range, such as a list of values, is met only by its own constants.
  terms.push_back(constraint);
  Candidates<Value> found = unfiltered(ctx, input, constraint, terms);
  std::erase_if(found, [&](const Candidate<Value>& candidate) {
    return Evaluator(ctx, [&](Term /*input*/) { return candidate.value; }).try_evaluate(constraint) !=
           Value::boolean(true);
  });
  return found;
}

std::optional<Candidates<Value>> first_witness(Context& ctx, std::span<const Input> inputs, Term assumptions,
                                               Term obligation, std::size_t bound) {
  std::vector<Candidates<Value>> among;
  std::vector<std::size_t> sizes;
  for (const Input& input : inputs)
    sizes.push_back(among.emplace_back(candidates(ctx, input, assumptions, {&obligation, 1})).size());
  const Term violation = ctx.all({assumptions, ctx.negate(obligation)});
  Valuation values;
  const auto places = find_combination(sizes, bound, [&](std::span<const std::size_t> tried) {
    for (std::size_t i = 0; i < inputs.size(); ++i) values[inputs[i].variable] = among[i][tried[i]].value;
    return Evaluator::with_zeros(ctx, values).try_evaluate(violation) == Value::boolean(true);
  });
  if (!places) return std::nullopt;
  Candidates<Value> witness;
  for (std::size_t i = 0; i < inputs.size(); ++i) witness.push_back(among[i][(*places)[i]]);
  return witness;
}

}  // namespace hone::witness
