#include "hone/formalisms/theta/detail/operations.h"

#include <limits>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail::theta {
namespace {

Sort first_sort(const Operation& in) { return in.terms->ctx().sort(in.operands[0]); }
const Token& token(const Operation& in, std::size_t i) { return in.syntax->tokens[i]; }

/// Of an `Integer` token, which holds nothing but digits.
Number number_of(std::string_view digits) { return Number::parse(digits).value_or(0); }

std::uint64_t size_of(std::string_view digits) {
  return static_cast<std::uint64_t>(
      number_of(digits).to_int64().value_or(std::numeric_limits<std::int64_t>::max()));
}

/// The mode that the token at `index` names, if the phrase has that many.
Rounding rounding_at(const Operation& in, std::size_t index) {
  if (index >= in.syntax->tokens.size()) return Rounding::NearestEven;
  if (const auto rounding = parse_rounding(token(in, index).text)) return *rounding;
  throw token(in, index).error("expected a rounding mode: RNE, RNA, RTP, RTN or RTZ");
}

bool is_signed(const Token& signedness) {
  if (signedness.text != "s" && signedness.text != "u")
    throw signedness.error("expected 's' for signed or 'u' for unsigned");
  return signedness.text == "s";
}

Term bits_of(Context& ctx, const Token& literal) {
  const Sort sort = bits_sort(literal);
  const std::string_view tail = literal.text.substr(literal.text.find('\'') + 1);
  const int base = tail[0] == 'b' ? 2 : 10 + (tail[0] == 'x' ? 6 : 0);
  const auto value = Number::parse(tail.substr(tail.starts_with("d+") ? 2 : 1), base);
  if (!value) throw literal.error("malformed bit-vector literal " + in_quotes(literal.text));
  if (*value >= Number::power_of_two(sort.width()) || *value < -Number::power_of_two(sort.width() - 1)) {
    throw literal.error(absl::StrCat("the value does not fit ", sort.width(), " bits"));
  }
  return ctx.bit_vector(sort.width(), *value);
}

Term fold_left(Op op, const Operation& in) {
  Term result = in.operands[0];
  for (const Term operand : in.operands.subspan(1)) result = in.terms->make(op, {result, operand});
  return result;
}

Term arithmetic(const Operation& in, Op on_numbers, Op on_bits, Op on_floats) {
  in.terms->promote_alike(in.operands);
  if (first_sort(in).is_numeric()) return in.terms->make(on_numbers, in.operands);
  const Op op = first_sort(in).is_float() ? on_floats : on_bits;
  return in.operands.size() == 1 ? in.terms->make(op, in.operands) : fold_left(op, in);
}

/// For the operators whose meaning on bit-vectors would depend on a signedness, which these do not have.
Term signed_arithmetic(const Operation& in, Op on_numbers, Op on_floats, const char* advice) {
  if (first_sort(in).is_bit_vector()) {
    throw in.syntax->sign.error(
        absl::StrCat(in_quotes(in.syntax->sign.text), " is ambiguous on bit-vectors; use ", advice));
  }
  in.terms->promote_alike(in.operands);
  return in.terms->make(first_sort(in).is_float() ? on_floats : on_numbers, in.operands);
}

}  // namespace

Sort bits_sort(const Token& width) {
  return located(*width.source, width.offset(),
                 [&] { return Sort::bit_vector(size_of(width.text.substr(0, width.text.find('\'')))); });
}

Sort float_sort(const Token& exponent_bits, const Token& significand_bits) {
  return located(*exponent_bits.source, exponent_bits.offset(),
                 [&] { return Sort::floating(size_of(exponent_bits.text), size_of(significand_bits.text)); });
}

Term integer_literal(const Operation& in) { return in.terms->ctx().integer(number_of(token(in, 0).text)); }

Term rational_literal(const Operation& in) {
  const Number denominator = number_of(token(in, 1).text);
  if (denominator == 0) throw token(in, 1).error("the denominator is zero");
  return in.terms->ctx().real(number_of(token(in, 0).text) / denominator);
}

Term bits_literal(const Operation& in) { return bits_of(in.terms->ctx(), token(in, 0)); }

Term float_literal(const Operation& in) {
  Context& ctx = in.terms->ctx();
  const Term exponent = bits_of(ctx, token(in, 0));
  const Term fraction = bits_of(ctx, token(in, 1));
  return located(*token(in, 0).source, token(in, 0).offset(),
                 [&] { return in.terms->float_of_fields(ctx.bit_vector(1, 0), exponent, fraction); });
}

Term array_literal(const Operation& in) {
  Context& ctx = in.terms->ctx();
  if (in.types.empty() && in.operands.size() == 1) {
    throw in.syntax->sign.error(
        "an array without entries needs its index type, as in [<type>default <- value]");
  }
  const Term fill = in.operands.back();
  const Sort sort = ctx.array_sort(in.types.empty() ? first_sort(in) : in.types[0], ctx.sort(fill));
  Term array = ctx.constant_array(sort, fill);
  for (std::size_t i = 0; i + 1 < in.operands.size(); i += 2) {
    array = ctx.make(Op::Store, {array, in.operands[i], in.operands[i + 1]});
  }
  return array;
}

Term first_operand(const Operation& in) { return in.operands[0]; }

Term conditional(const Operation& in) {
  in.terms->promote_alike(in.operands.subspan(1));
  return in.terms->make(Op::Ite, in.operands);
}

Term equivalence(const Operation& in) {
  if (!first_sort(in).is_bool()) throw SortError("an equivalence is between formulas");
  return in.terms->make(Op::Eq, in.operands);
}

Term implication(const Operation& in) { return in.terms->ctx().implies(in.operands[0], in.operands[1]); }
Term access(const Operation& in) {
  return in.terms->make(in.operands.size() == 2 ? Op::Select : Op::Store, in.operands);
}
Term call(const Operation& in) {
  throw in.syntax->start.error("this is no function, but arguments follow it");
}

Term equal(const Operation& in) {
  in.terms->promote_alike(in.operands);
  return in.terms->make(first_sort(in).is_float() ? Op::FpEq : Op::Eq, in.operands);
}

Term unequal(const Operation& in) { return in.terms->ctx().negate(equal(in)); }
Term less(const Operation& in) {
  return signed_arithmetic(in, Op::Lt, Op::FpLt, "bvult, bvugt, bvslt or bvsgt");
}
Term at_most(const Operation& in) {
  return signed_arithmetic(in, Op::Le, Op::FpLe, "bvule, bvuge, bvsle or bvsge");
}
Term add(const Operation& in) { return arithmetic(in, Op::Add, Op::BvAdd, Op::FpAdd); }
Term subtract(const Operation& in) { return arithmetic(in, Op::Sub, Op::BvSub, Op::FpSub); }
Term multiply(const Operation& in) { return arithmetic(in, Op::Mul, Op::BvMul, Op::FpMul); }
Term minus(const Operation& in) { return arithmetic(in, Op::Neg, Op::BvNeg, Op::FpNeg); }

Term divide(const Operation& in) {
  in.terms->promote_alike(in.operands);
  return signed_arithmetic(in, first_sort(in).is_int() ? Op::IntDiv : Op::RealDiv, Op::FpDiv,
                           "bvudiv or bvsdiv");
}

Term extraction(const Operation& in) {
  const Context& ctx = in.terms->ctx();
  if (!first_sort(in).is_bit_vector()) throw SortError("only a bit-vector has bits to extract");
  const auto bound = [&](Term term) {
    const bool literal = ctx.is_constant(term) && ctx.sort(term).is_int();
    return literal ? ctx.value(term).number().to_int64().value_or(-1) : -1;
  };
  const std::int64_t until = bound(in.operands[1]);
  const std::int64_t from = bound(in.operands[2]);
  if (from < 0 || until <= from || until > first_sort(in).width()) {
    throw in.syntax->sign.error(
        absl::StrCat("[until:from] needs literals with 0 <= from < until <= ", first_sort(in).width()));
  }
  return in.terms->make(Op::Extract, {in.operands[0]},
                        {static_cast<std::uint32_t>(until - 1), static_cast<std::uint32_t>(from)});
}

Term float_to_float(const Operation& in) {
  const Sort format = float_sort(token(in, 0), token(in, 1));
  return in.terms->make(Op::FpToFp, in.operands,
                        {format.exponent_bits(), format.significand_bits(), rounding_at(in, 2)});
}

Term float_to_bits(const Operation& in) {
  const Op op = is_signed(token(in, 1)) ? Op::FpToSigned : Op::FpToUnsigned;
  return in.terms->make(op, in.operands, {bits_sort(token(in, 0)).width(), 0, rounding_at(in, 2)});
}

Term bits_to_float(const Operation& in) {
  const Sort format = float_sort(token(in, 0), token(in, 1));
  const Op op = is_signed(token(in, 2)) ? Op::FpFromSigned : Op::FpFromUnsigned;
  return in.terms->make(op, in.operands,
                        {format.exponent_bits(), format.significand_bits(), rounding_at(in, 3)});
}

Term apply(Op op, const Operation& in) {
  return in.terms->make(op, in.operands, {.rounding = rounding_at(in, 0)});
}

Term extend(Op op, const Operation& in) {
  if (!first_sort(in).is_bit_vector()) throw SortError("only a bit-vector can be extended");
  if (!in.types[0].is_bit_vector() || in.types[0].width() < first_sort(in).width()) {
    throw in.syntax->children[1]->start.error(
        absl::StrCat("expected a bit-vector type of at least ", first_sort(in).width(), " bits"));
  }
  return in.terms->make(op, in.operands, {in.types[0].width() - first_sort(in).width()});
}

}  // namespace hone::detail::theta
