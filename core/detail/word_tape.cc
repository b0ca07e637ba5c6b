#include "hone/core/detail/word_tape.h"

#include <algorithm>
#include <array>

namespace hone::detail {
namespace {

constexpr std::array kWordOperators{Op::Not, Op::And, Op::Or,  Op::Ite, Op::Eq,     Op::Le,  Op::Lt,
                                    Op::Add, Op::Sub, Op::Neg, Op::Mul, Op::IntDiv, Op::Mod, Op::Select};

bool load(const Value& value, std::int64_t& word) {
  const std::optional<std::int64_t> small = value.number().to_int64();
  word = small.value_or(0);
  return small.has_value();
}

/// Only by a positive divisor.
bool divide(Op op, std::int64_t dividend, std::int64_t divisor, std::int64_t& result) {
  if (divisor <= 0) return false;
  const std::int64_t rest = dividend % divisor;
  if (op == Op::Mod) {
    result = rest < 0 ? rest + divisor : rest;
  } else {
    result = (dividend / divisor) - (rest < 0 ? 1 : 0);
  }
  return true;
}

}  // namespace

std::optional<WordTape> WordTape::of(const Context& ctx, std::span<const Term> terms,
                                     const TermMap<std::uint32_t>& places, std::size_t input_count) {
  WordTape tape;
  tape.input_count_ = input_count;
  std::size_t size = input_count;
  for (const auto& [term, place] : places) size = std::max<std::size_t>(size, place + 1);
  tape.words_.resize(size);
  tape.is_result_.resize(size);
  for (const auto& [term, place] : places) {
    if (ctx.is_constant(term) && !load(ctx.value(term), tape.words_[place])) return std::nullopt;
  }
  const bool fits = std::ranges::all_of(terms, [&](Term term) { return tape.add(ctx, term, places); });
  return fits ? std::optional(std::move(tape)) : std::nullopt;
}

bool WordTape::add(const Context& ctx, Term term, const TermMap<std::uint32_t>& places) {
  const Op op = ctx.op(term);
  const auto in = ctx.arguments(term);
  if (std::ranges::count(kWordOperators, op) == 0 || !ctx.sort(term).is_scalar() ||
      !ctx.sort(in.back()).is_scalar())
    return false;
  const std::uint32_t result = places.at(term);
  is_result_[result] = true;
  const auto operand = [&](std::size_t i) { return places.at(in[std::min(i, in.size() - 1)]); };
  code_.push_back({op, result, operand(0), operand(1), operand(2)});
  for (std::size_t i = 2; op != Op::Ite && i < in.size(); ++i)
    code_.push_back({op, result, result, operand(i), 0});
  return true;
}

inline bool WordTape::execute(const Instruction& step, std::span<const Value> slots) {
  const std::int64_t a = words_[step.a];
  const std::int64_t b = words_[step.b];
  std::int64_t& result = words_[step.result];
  switch (step.op) {
    case Op::Not: result = 1 - a; return true;
    case Op::And: result = std::min(a, b); return true;
    case Op::Or: result = std::max(a, b); return true;
    case Op::Ite: result = a != 0 ? b : words_[step.c]; return true;
    case Op::Eq: result = static_cast<std::int64_t>(a == b); return true;
    case Op::Le: result = static_cast<std::int64_t>(a <= b); return true;
    case Op::Lt: result = static_cast<std::int64_t>(a < b); return true;
    case Op::Add: return !__builtin_add_overflow(a, b, &result);
    case Op::Sub: return !__builtin_sub_overflow(a, b, &result);
    case Op::Neg: return !__builtin_sub_overflow(0, a, &result);
    case Op::Mul: return !__builtin_mul_overflow(a, b, &result);
    case Op::Select: return load(slots[step.a].select(b), result);
    default: return divide(step.op, a, b, result);
  }
}

bool WordTape::run(std::span<Value> slots, std::span<const std::uint32_t> outputs) {
  for (std::size_t i = 0; i < input_count_; ++i) {
    if (!load(slots[i], words_[i])) return false;
  }
  for (const Instruction& step : code_) {
    if (!execute(step, slots)) return false;
  }
  for (const std::uint32_t output : outputs) {
    if (is_result_[output]) slots[output] = words_[output];
  }
  return true;
}

}  // namespace hone::detail
