#include <algorithm>

#include "hone/formalisms/sysml/detail/algebra.h"
#include "hone/formalisms/sysml/spelling.h"

namespace hone::sysml::detail {
namespace {

std::string unit_phrase(const Dimension& dimension) {
  return dimension.empty() ? "a number without a unit" : "[" + coherent_unit(dimension) + "]";
}

Dimension raised(const Dimension& dimension, const Number& exponent, const Span& at) {
  constexpr std::int64_t largest = 1000;
  Dimension result;
  for (const auto& [base, power] : dimension) {
    const std::int64_t scaled = (exponent * power).to_int64().value_or(largest + 1);
    if (scaled > largest || scaled < -largest)
      throw Gap(at, unit_phrase(dimension) + " to the power " + exponent.to_string() + " is no unit");
    if (scaled != 0) result[base] = static_cast<int>(scaled);
  }
  return result;
}

/// For `a` times `b` to the `power`, which is 1 or -1.
void mark_product(Datum& result, const Datum& a, const Datum& b, int power) {
  const Unit unit = product(Unit{a.unit_factor.value_or(1), a.dimension, a.nature},
                            Unit{b.unit_factor.value_or(1), b.dimension, b.nature}, power);
  result.dimension = unit.dimension;
  result.nature = unit.nature;
  result.has_open_dimension = a.has_open_dimension || b.has_open_dimension;
  if (a.unit_factor && b.unit_factor) result.unit_factor = unit.factor;
  result.has_unit = (a.has_unit || b.has_unit) && !result.dimension.empty();
  result.has_bare_factor =
      a.has_bare_factor || b.has_bare_factor || a.dimension.empty() || b.dimension.empty();
}

}  // namespace

void Algebra::align(Datum& a, Datum& b, const Span& at) const {
  const auto adapts = [&](const Datum& bare, const Datum& other) {
    return bare.dimension.empty() && !bare.has_unit &&
           (!other.has_unit || (ctx_.is_constant(bare.term) && ctx_.value(bare.term) == 0));
  };
  if (adapts(a, b)) a.dimension = b.dimension;
  if (adapts(b, a)) b.dimension = a.dimension;
  a.has_open_dimension = b.has_open_dimension = a.has_open_dimension || b.has_open_dimension;
  if (a.dimension != b.dimension) {
    if (a.has_open_dimension)
      throw Gap(at, "the model leaves the dimension of a quantity in '" + text_of(at) + "' open");
    throw at.source->error(at.begin, "the dimensions do not match: " + unit_phrase(a.dimension) +
                                         " against " + unit_phrase(b.dimension));
  }
  if (!a.nature.empty() && !b.nature.empty() && a.nature != b.nature)
    throw Gap(at, "nothing relates a unit of " + a.nature + " to one of " + b.nature);
  (a.nature.empty() ? a : b).nature = a.nature.empty() ? b.nature : a.nature;
  if (a.unit_factor != b.unit_factor) a.unit_factor = b.unit_factor = std::nullopt;
  a.has_bare_factor = b.has_bare_factor = a.has_bare_factor || b.has_bare_factor;
  a.has_unit = b.has_unit = a.has_unit || b.has_unit;
}

Datum Algebra::sum(std::vector<Datum> numbers, const Span& at) {
  Datum total = Datum::number(ctx_.integer(0));
  total.unit_factor = numbers.empty() ? 1 : numbers[0].unit_factor;
  std::vector<Term> terms;
  std::vector<Term> faults;
  for (Datum& number : numbers) {
    align(total, number, at);
    terms.push_back(total.term = ite(number.present, number.term, ctx_.integer(0)));
    faults.push_back(number.fault);
  }
  if (terms.size() > 1) total.term = make(Op::Add, terms);
  total.fault = ctx_.any(faults);
  return total;
}

Datum Algebra::negative(Datum number) {
  number.term = make(Op::Neg, {number.term});
  return number;
}

Datum Algebra::times(const Datum& a, const Datum& b) {
  Datum result = Datum::number(make(Op::Mul, {a.term, b.term}), any({a.fault, b.fault}));
  mark_product(result, a, b, 1);
  return result;
}

Datum Algebra::divide(const Datum& a, const Datum& b, const Span& at) {
  Datum result = Datum::number(make(Op::RealDiv, {a.term, b.term}),
                               any({a.fault, b.fault, hazard(is(b.term, 0), at, "division by zero")}));
  mark_product(result, a, b, -1);
  return result;
}

Datum Algebra::floor(Datum number) {
  if (ctx_.sort(number.term).is_real()) number.term = make(Op::ToInt, {number.term});
  return number;
}

/// It has the sign of the divisor.
Datum Algebra::remainder(Datum a, Datum b, const Span& at) {
  align(a, b, at);
  const Datum quotient = floor(divide(a, b, at));
  a.fault = quotient.fault;
  if (ctx_.sort(a.term).is_int() && ctx_.sort(b.term).is_int()) {
    const Term rest = make(Op::Mod, {a.term, b.term});
    const Term wraps = all({make(Op::Lt, {b.term, constant(0)}), ctx_.negate(is(rest, 0))});
    a.term = ite(wraps, make(Op::Add, {rest, b.term}), rest);
  } else {
    a.term = make(Op::Sub, {a.term, make(Op::Mul, {quotient.term, b.term})});
  }
  return a;
}

Term Algebra::opaque(Function function, Term x, Term y) {
  if (ctx_.is_constant(x) && ctx_.is_constant(y)) {
    if (const auto exact = apply_exactly(function, ctx_.value(x).number(), ctx_.value(y).number()))
      return ctx_.real(*exact);
  }
  auto array = std::ranges::find(problem_.functions, function, [](const auto& at) { return at.second; });
  if (array == problem_.functions.end()) {
    const Sort sort = ctx_.array_sort(Sort::real(), ctx_.array_sort(Sort::real(), Sort::real()));
    array =
        problem_.functions
            .emplace(ctx_.variable("function#" + std::to_string(problem_.functions.size()), sort), function)
            .first;
  }
  return ctx_.make(Op::Select, {ctx_.make(Op::Select, {array->first, real(x)}), real(y)});
}

Datum Algebra::apply(Function function, Datum x, const Span& at) {
  Datum plain = Datum::number(constant(1));
  plain.has_unit = x.has_unit;
  if (function != Function::Sqrt && x.has_unit) align(x, plain, at);
  const auto below = [&](Op op, int limit) { return make(op, {x.term, constant(limit)}); };
  Term fault = kFalse;
  if (function == Function::Sqrt) fault = hazard(below(Op::Lt, 0), at, "the root of a negative number");
  if (function == Function::Ln) fault = hazard(below(Op::Le, 0), at, "the logarithm of a number not above 0");
  if (function == Function::Arcsin)
    fault = hazard(any({below(Op::Lt, -1), ctx_.negate(below(Op::Le, 1))}), at, "no angle has this ratio");
  Datum result = Datum::number(opaque(function, x.term, constant(0)), any({x.fault, fault}));
  if (function == Function::Sqrt) result.dimension = raised(x.dimension, Number(1) / 2, at);
  result.has_unit = x.has_unit && !result.dimension.empty();
  return result;
}

Datum Algebra::power(const Datum& base, const Datum& exponent, const Span& at) {
  constexpr int most_factors = 32;
  const std::optional<Number> fixed = known(exponent);
  if (exponent.has_unit) throw Gap(at, "an exponent with a unit has no meaning here");
  if (fixed && *fixed * 2 == 1) return apply(Function::Sqrt, base, at);
  if (!fixed && !base.dimension.empty()) throw Gap(at, "the unit of this power depends on the exponent");
  const Dimension dimension = raised(base.dimension, fixed.value_or(0), at);
  if (fixed && fixed->is_integer() && fixed->abs() <= most_factors) {
    Datum one = Datum::number(constant(1), base.fault);
    one.unit_factor = 1;
    Datum result = *fixed == 0 ? one : base;
    for (Number i = 1; i < fixed->abs(); i += 1) result = times(result, base);
    return fixed->sign() < 0 ? divide(one, result, at) : result;
  }
  const Term zero = constant(0);
  const Term is_whole = make(Op::Eq, {floor(exponent).term, exponent.term});
  const Term undefined = any({all({make(Op::Lt, {base.term, zero}), ctx_.negate(is_whole)}),
                              all({is(base.term, 0), make(Op::Lt, {exponent.term, zero})})});
  Datum result =
      Datum::number(opaque(Function::Power, base.term, exponent.term),
                    any({base.fault, exponent.fault, hazard(undefined, at, "this power is not real")}));
  result.dimension = dimension;
  result.has_unit = base.has_unit;
  return result;
}

Datum Algebra::compare(Op op, Datum a, Datum b, const Span& at) {
  align(a, b, at);
  return Datum::boolean(make(op, {a.term, b.term}), any({a.fault, b.fault}));
}

}  // namespace hone::sysml::detail
