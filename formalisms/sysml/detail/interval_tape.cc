#include "hone/formalisms/sysml/detail/interval_tape.h"

#include <algorithm>

#include "hone/core/evaluator.h"

namespace hone::sysml::detail {
namespace {

/// Whole numbers that a double can hold need no rounding.
Interval rounded(double lo, double hi, bool is_whole) {
  return is_whole && lo > -0x1p53 && hi < 0x1p53 ? Interval{lo, hi} : Interval::around(lo, hi);
}

Interval combine(Op op, Interval a, Interval b, bool is_whole) {
  switch (op) {
    case Op::And: return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)};
    case Op::Or: return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)};
    case Op::Xor:
      return a.is_point() && b.is_point() ? Interval::truth(a.lo != b.lo, a.lo != b.lo) : Interval{0, 1};
    case Op::Eq:
      return Interval::truth(a.is_point() && b.is_point() && a.lo == b.lo, a.lo <= b.hi && b.lo <= a.hi);
    case Op::Le: return Interval::truth(a.hi <= b.lo, a.lo <= b.hi);
    case Op::Lt: return Interval::truth(a.hi < b.lo, a.lo < b.hi);
    case Op::Add: return rounded(a.lo + b.lo, a.hi + b.hi, is_whole);
    case Op::Sub: return rounded(a.lo - b.hi, a.hi - b.lo, is_whole);
    case Op::Mul:
      return is_whole && a.is_point() && b.is_point() ? rounded(a.lo * b.lo, a.lo * b.lo, true) : a * b;
    case Op::RealDiv: return a / b;
    default: return {};
  }
}

}  // namespace

std::uint32_t IntervalTape::add_slot(std::optional<Number> value) {
  bounds_.push_back(value ? Interval::of(*value) : Interval());
  exact_.push_back(std::move(value));
  return static_cast<std::uint32_t>(bounds_.size() - 1);
}

IntervalTape::IntervalTape(const Context& ctx, const Problem& problem, std::span<const Term> inputs,
                           std::span<const Term> roots)
    : ctx_(ctx) {
  TermMap<std::uint32_t> slots;
  for (const Term input : inputs) slots[input] = add_slot(std::nullopt);
  for (const Term term : subterms(ctx, roots)) {
    if (slots.contains(term) || ctx.sort(term).is_array()) continue;
    if (ctx.arguments(term).empty()) {
      slots[term] = add_slot(ctx.is_constant(term) ? ctx.value(term).number() : 1);
      continue;
    }
    std::vector<Term> arguments(ctx.arguments(term).begin(), ctx.arguments(term).end());
    Function function = {};
    if (ctx.op(term) == Op::Select) {
      function = problem.functions.at(ctx.argument(arguments[0], 0));
      arguments[0] = ctx.argument(arguments[0], 1);
    }
    instructions_.push_back(
        {term, ctx.op(term), ctx.sort(term).is_int(), function, slots[term] = add_slot(std::nullopt),
         static_cast<std::uint32_t>(operands_.size()), static_cast<std::uint32_t>(arguments.size())});
    for (const Term argument : arguments) operands_.push_back(slots.at(argument));
  }
  for (const Term root : roots) roots_.push_back(slots.at(root));
}

Interval IntervalTape::enclose(const Instruction& instruction) const {
  const auto operand = [&](std::uint32_t i) { return bounds_[operands_[instruction.first + i]]; };
  Interval result = operand(0);
  switch (instruction.op) {
    case Op::Not: return {1 - result.hi, 1 - result.lo};
    case Op::Neg: return {-result.hi, -result.lo};
    case Op::ToReal: return result;
    case Op::ToInt: return {std::floor(result.lo), std::floor(result.hi)};
    case Op::Select: return apply(instruction.function, result, operand(1));
    case Op::Ite:
      if (result.is_point()) return operand(result.lo != 0 ? 1 : 2);
      return {std::min(operand(1).lo, operand(2).lo), std::max(operand(1).hi, operand(2).hi)};
    default:
      for (std::uint32_t i = 1; i < instruction.count; ++i)
        result = combine(instruction.op, result, operand(i), instruction.is_whole);
      return result;
  }
}

void IntervalTape::run(std::span<const Number> values) {
  values_ = values;
  is_exact_ = false;
  for (std::size_t i = 0; i < values.size(); ++i) bounds_[i] = Interval::of(values[i]);
  for (const Instruction& instruction : instructions_) bounds_[instruction.result] = enclose(instruction);
}

std::optional<Number> IntervalTape::compute(const Instruction& instruction) const {
  const auto operands = std::span(operands_).subspan(instruction.first, instruction.count);
  if (instruction.op == Op::Ite && exact_[operands[0]])
    return exact_[operands[exact_[operands[0]] != 0 ? 1 : 2]];
  std::vector<Value> values;
  for (const std::uint32_t operand : operands) {
    const std::optional<Number>& known = exact_[operand];
    if (!known) return std::nullopt;
    values.emplace_back(*known);
  }
  if (instruction.op == Op::Select)
    return apply_exactly(instruction.function, values[0].number(), values[1].number());
  return apply_operator(ctx_, instruction.term, values).number();
}

void IntervalTape::run_exactly() {
  if (std::exchange(is_exact_, true)) return;
  std::ranges::copy(values_, exact_.begin());
  for (const Instruction& instruction : instructions_) {
    Interval& bounds = bounds_[instruction.result];
    std::optional<Number>& exact = exact_[instruction.result];
    bounds = enclose(instruction);
    const bool is_settled =
        bounds.is_point() && std::abs(bounds.lo) < 0x1p53 && bounds.lo == std::floor(bounds.lo);
    exact = is_settled ? Number(static_cast<std::int64_t>(bounds.lo)) : compute(instruction);
    if (exact && !is_settled) bounds = Interval::of(*exact);
  }
}

std::optional<Number> IntervalTape::number(std::size_t root) {
  const Interval& bounds = bounds_[roots_[root]];
  if (bounds.is_point() && std::abs(bounds.lo) < 0x1p53 && bounds.lo == std::floor(bounds.lo))
    return static_cast<std::int64_t>(bounds.lo);
  run_exactly();
  return exact_[roots_[root]];
}

}  // namespace hone::sysml::detail
