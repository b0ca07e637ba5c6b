#include "hone/core/passes/detail/word_values.h"

#include <algorithm>

#include "hone/core/diagnostics.h"

namespace hone::detail {
namespace {

Number lowest_word(std::uint32_t width, bool is_signed) {
  return is_signed ? -Number::power_of_two(width - 1) : 0;
}

}  // namespace

WordValues::Word WordValues::any_word(const std::string& name, std::uint32_t width) {
  const Number low = lowest_word(width, is_signed_);
  const Word word{variables_.emplace_back(ctx_.variable(name, Sort::integer())), low,
                  low + Number::power_of_two(width) - 1};
  ranges_.push_back(ctx_.le(ctx_.integer(word.low), word.term));
  ranges_.push_back(ctx_.le(word.term, ctx_.integer(word.high)));
  return word;
}

Term WordValues::declare(Term variable) {
  const Sort sort = ctx_.sort(variable);
  if (sort.is_bit_vector()) return (words_[variable] = any_word(ctx_.name(variable), sort.width())).term;
  return others_[variable] = variables_.emplace_back(other_of(variable));
}

Term WordValues::operator()(Term term) {
  const auto done = [&](Term next) { return words_.contains(next) || others_.contains(next); };
  post_order(ctx_, term, done, [&](Term next) {
    if (ctx_.op(next) == Op::Bound) throw Unsupported("a quantifier, for words as integers");
    if (!ctx_.sort(next).is_bit_vector()) {
      others_.emplace(next, other_of(next));
      return;
    }
    const std::optional<Word> exact = word_of(next);
    words_.emplace(next, exact ? *exact : any_word("word", ctx_.sort(next).width()));
  });
  return ctx_.sort(term).is_bit_vector() ? reading(term, is_signed_).term : others_.at(term);
}

WordValues::Word WordValues::times(const Word& word, const Number& factor) {
  const auto [low, high] = std::minmax({word.low * factor, word.high * factor});
  return {ctx_.mul(ctx_.integer(factor), word.term), low, high};
}

WordValues::Word WordValues::over(const Word& word, const Number& divisor) {
  const Number low = word.low.div(divisor);
  const Number high = word.high.div(divisor);
  if (low == high) return number(low);
  if (low + 1 == high)
    return choice(ctx_.lt(word.term, ctx_.integer(high * divisor)), number(low), number(high));
  return divisor == 1 ? word : Word{ctx_.make(Op::IntDiv, {word.term, ctx_.integer(divisor)}), low, high};
}

WordValues::Word WordValues::choice(Term condition, const Word& a, const Word& b) {
  return {ctx_.ite(condition, a.term, b.term), std::min(a.low, b.low), std::max(a.high, b.high)};
}

/// The congruent number among so many from `low` on. A few cases are easier for a solver than a remainder.
WordValues::Word WordValues::wrapped(const Word& word, const Number& low, const Number& size) {
  constexpr std::int64_t most_cases = 5;
  const Number first = (word.low - low).div(size);
  const Number last = (word.high - low).div(size);
  if (first == last) return first == 0 ? word : sum(word, number(-first * size));
  if (last - first >= most_cases) {
    const Term rest = ctx_.make(Op::Mod, {ctx_.sub(word.term, ctx_.integer(low)), ctx_.integer(size)});
    return {ctx_.add(rest, ctx_.integer(low)), low, low + size - 1};
  }
  Term result = ctx_.sub(word.term, ctx_.integer(last * size));
  for (Number wraps = last - 1; wraps >= first; wraps -= 1)
    result = ctx_.ite(ctx_.lt(word.term, ctx_.integer(low + ((wraps + 1) * size))),
                      ctx_.sub(word.term, ctx_.integer(wraps * size)), result);
  return {result, low, low + size - 1};
}

WordValues::Word WordValues::reading(Term term, bool is_signed) {
  const std::uint32_t width = ctx_.sort(term).width();
  return wrapped(words_.at(term), lowest_word(width, is_signed), Number::power_of_two(width));
}

std::optional<WordValues::Word> WordValues::word_of(Term term) {
  const auto in = ctx_.arguments(term);
  const auto word = [&](std::size_t i) { return words_.at(in[i]); };
  const std::uint32_t width = ctx_.sort(term).width();
  const Number size = Number::power_of_two(width);
  const Op op = ctx_.op(term);
  switch (op) {
    case Op::Constant: return number((ctx_.value(term).number() + size.div(2)).mod(size) - size.div(2));
    case Op::Ite: return choice(others_.at(in[0]), reading(in[1], is_signed_), reading(in[2], is_signed_));
    case Op::BvAdd: return sum(word(0), word(1));
    case Op::BvSub: return sum(word(0), times(word(1), -1));
    case Op::BvNeg: return times(word(0), -1);
    case Op::BvNot: return sum(times(word(0), -1), number(-1));
    case Op::Extract: return over(word(0), Number::power_of_two(ctx_.indices(term).second));
    case Op::ZeroExtend:
    case Op::SignExtend: return reading(in[0], op == Op::SignExtend);
    case Op::Concat:
      return sum(times(word(0), Number::power_of_two(ctx_.sort(in[1]).width())), reading(in[1], false));
    case Op::IntToBv: return Word{ctx_.make(Op::Mod, {others_.at(in[0]), ctx_.integer(size)}), 0, size - 1};
    case Op::BvAnd:
    case Op::BvOr:
    case Op::BvXor: return bitwise(term);
    case Op::BvMul:
      if (ctx_.is_constant(in[0])) return times(word(1), word(0).low);
      break;
    default: break;
  }
  return in.size() == 2 && ctx_.is_constant(in[1]) && words_.contains(in[1])
             ? by_constant(op, in[0], ctx_.value(in[1]).number())
             : std::nullopt;
}

std::optional<WordValues::Word> WordValues::by_constant(Op op, Term operand, const Number& constant) {
  const std::uint32_t width = ctx_.sort(operand).width();
  const Number half = Number::power_of_two(width - 1);
  const Number shift = Number::power_of_two(std::min(constant, Number(width)).to_int64().value());
  if (op == Op::BvMul) return times(words_.at(operand), constant < half ? constant : constant - (2 * half));
  if (op == Op::BvShl) return times(words_.at(operand), shift);
  if (op == Op::BvLshr || op == Op::BvAshr) return over(reading(operand, op == Op::BvAshr), shift);
  if (constant == 0) return std::nullopt;
  if (op == Op::BvUdiv) return over(reading(operand, false), constant);
  if (op == Op::BvUrem) return wrapped(reading(operand, false), 0, constant);
  if (constant >= half) return std::nullopt;
  const Word value = reading(operand, true);
  if (op == Op::BvSmod) return wrapped(value, 0, constant);
  const Term is_negative = ctx_.lt(value.term, ctx_.integer(0));
  if (op == Op::BvSrem)
    return choice(is_negative, wrapped(value, 1 - constant, constant), wrapped(value, 0, constant));
  return choice(is_negative, times(over(times(value, -1), constant), -1), over(value, constant));
}

/// For single bits, and for a constant with few runs of ones.
std::optional<WordValues::Word> WordValues::bitwise(Term term) {
  constexpr int most_runs = 4;
  const auto [a, b] = ctx_.is_constant(ctx_.argument(term, 0))
                          ? std::pair(ctx_.argument(term, 1), ctx_.argument(term, 0))
                          : std::pair(ctx_.argument(term, 0), ctx_.argument(term, 1));
  const std::uint32_t width = ctx_.sort(term).width();
  Word common = number(0);
  if (width == 1) {
    common = choice(ctx_.eq(reading(a, false).term, ctx_.integer(0)), common, reading(b, false));
  } else if (!ctx_.is_constant(b)) {
    return std::nullopt;
  }
  const auto has_bit = [&](std::uint32_t bit) {
    return width > 1 && ctx_.value(b).number().bit_and(Number::power_of_two(bit)) != 0;
  };
  for (std::uint32_t start = 0, runs = 0; start < width; ++start) {
    if (!has_bit(start)) continue;
    std::uint32_t end = start;
    while (has_bit(end)) ++end;
    if (++runs > most_runs) return std::nullopt;
    const Number unit = Number::power_of_two(start);
    common =
        sum(common, times(wrapped(over(words_.at(a), unit), 0, Number::power_of_two(end - start)), unit));
    start = end;
  }
  if (ctx_.op(term) == Op::BvAnd) return common;
  return sum(sum(words_.at(a), words_.at(b)), times(common, ctx_.op(term) == Op::BvOr ? -1 : -2));
}

Term WordValues::other_of(Term term) {
  const Sort sort = ctx_.sort(term);
  if (sort.is_float() || (!sort.is_scalar() && std::ranges::any_of(sort.parts(), &Sort::is_bit_vector)))
    throw Unsupported("the sort " + sort.to_string() + ", for words as integers");
  const Op op = ctx_.op(term);
  const bool is_signed = op == Op::BvSle || op == Op::BvSlt || (op == Op::Eq && is_signed_);
  std::vector<Term> in;
  for (const Term argument : ctx_.arguments(term))
    in.push_back(words_.contains(argument) ? reading(argument, is_signed).term : others_.at(argument));
  switch (op) {
    case Op::BvToNat: return in[0];
    case Op::BvUle:
    case Op::BvSle: return ctx_.le(in[0], in[1]);
    case Op::BvUlt:
    case Op::BvSlt: return ctx_.lt(in[0], in[1]);
    default: return ctx_.with_arguments(term, in);
  }
}

}  // namespace hone::detail
