#include "hone/core/timed/detail/ranges.h"

#include <algorithm>

namespace hone::detail {
namespace {

std::int32_t clamped(const Number& number) {
  constexpr std::int32_t most = ClockConstraint::kMaxBound;
  return static_cast<std::int32_t>(*std::clamp(number, Number(-most), Number(most)).floor().to_int64());
}

}  // namespace

Ranges::Ranges(const Context& ctx, const TimedNetwork& network) : ctx_(ctx) {
  for (const TimedNetwork::Data& variable : network.data) {
    if (variable.cells.empty()) continue;
    known_[variable.term] = {std::ranges::min(variable.cells, {}, &TimedNetwork::Data::Cell::low).low,
                             std::ranges::max(variable.cells, {}, &TimedNetwork::Data::Cell::high).high};
  }
}

/// An array stands for its elements. The machine computes nothing past 64 bits.
Ranges::Interval Ranges::of_operator(Term term) const {
  const Number huge = Number::power_of_two(63);
  const auto in = [&](std::size_t i) { return known_.at(ctx_.argument(term, i)); };
  const auto size = [&](std::size_t i) { return std::max(in(i).low.abs(), in(i).high.abs()); };
  const auto fold = [&](auto combine) {
    Interval result = in(0);
    for (std::size_t i = 1; i < ctx_.arguments(term).size(); ++i) result = combine(result, in(i));
    return Interval{std::max(result.low, -huge), std::min(result.high, huge)};
  };
  switch (ctx_.op(term)) {
    case Op::Constant: {
      const Value& value = ctx_.value(term);
      if (!value.is_array()) return {value.number(), value.number()};
      Interval all{value.fill().number(), value.fill().number()};
      for (const auto& [index, element] : value.entries())
        all = {std::min(all.low, element.number()), std::max(all.high, element.number())};
      return all;
    }
    case Op::Select: return in(0);
    case Op::Ite: return {std::min(in(1).low, in(2).low), std::max(in(1).high, in(2).high)};
    case Op::Neg: return {-in(0).high, -in(0).low};
    case Op::Add:
      return fold(
          [](const Interval& a, const Interval& b) { return Interval{a.low + b.low, a.high + b.high}; });
    case Op::Sub:
      return fold(
          [](const Interval& a, const Interval& b) { return Interval{a.low - b.high, a.high - b.low}; });
    case Op::Mul:
      return fold([](const Interval& a, const Interval& b) {
        const auto [low, high] =
            std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
        return Interval{low, high};
      });
    case Op::IntDiv: return {-size(0), size(0)};
    case Op::Mod:
      return in(1).low > 0 ? Interval{0, size(1) - 1} : Interval{-size(0), std::max(size(0), size(1))};
    default: return {-huge, huge};
  }
}

Ranges::Interval Ranges::of_integer(Term term) {
  post_order(
      ctx_, term, [&](Term next) { return known_.contains(next); },
      [&](Term next) { known_.emplace(next, of_operator(next)); });
  return known_.at(term);
}

Range Ranges::of(const LinearSum& sum) {
  Interval total{sum.constant, sum.constant};
  for (const auto& [term, factor] : sum.coefficients) {
    if (ctx_.op(term) != Op::ToReal) continue;
    const Interval part = of_integer(ctx_.argument(term, 0));
    total.low += factor * (factor > 0 ? part.low : part.high);
    total.high += factor * (factor > 0 ? part.high : part.low);
  }
  return {clamped(total.low), clamped(total.high)};
}

ClockEffects::ClockEffects(const Context& ctx, const TimedNetwork& network, Ranges& ranges,
                           const Stmt& statement)
    : always_set(network.clocks.size()), copied(network.clocks.size()) {
  const auto index = [&](Term clock) {
    return std::ranges::find(network.clocks, clock) - network.clocks.begin();
  };
  const auto assign = [&](const Stmt::Assign& assignment, bool always) {
    if (!ctx.sort(assignment.variable).is_real()) return;
    if (always) always_set.at(index(assignment.variable)) = true;
    const LinearSum value = LinearSum::of(ctx, assignment.value);
    greatest_offset = std::max(greatest_offset, ranges.of(value).high);
    for (const auto& [term, factor] : value.coefficients) {
      if (ctx.is_variable(term)) copied.at(index(term)) = true;
    }
  };
  std::vector<std::pair<Stmt, bool>> open{{statement, true}};
  while (!open.empty()) {
    const Stmt next = open.back().first;
    const bool always = open.back().second;
    open.pop_back();
    next.visit(Overloaded{[&](const Stmt::Assign& assignment) { assign(assignment, always); },
                          [&](const Stmt::Sequence& sequence) {
                            for (const Stmt& part : sequence.parts) open.emplace_back(part, always);
                          },
                          [&](const Stmt::If& branch) {
                            open.insert(open.end(), {{branch.then, false}, {branch.otherwise, false}});
                          },
                          [&](const Stmt::Loop& loop) { open.emplace_back(loop.body, false); },
                          [&](const Stmt::While& loop) { open.emplace_back(loop.body, false); },
                          [](const auto& /*other*/) {}});
  }
}

}  // namespace hone::detail
