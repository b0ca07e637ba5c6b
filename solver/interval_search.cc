#include "hone/solver/interval_search.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "hone/core/diagnostics.h"

namespace hone {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();

bool is_followed(const Context& ctx, Term term) {
  const auto suits = [&](Term part) { return Range::suits(ctx.sort(part)); };
  return !ctx.is_quantifier(term) && suits(term) && std::ranges::all_of(ctx.arguments(term), suits);
}

Range first_range(const Context& ctx, Term term) {
  const Sort sort = ctx.sort(term);
  return ctx.is_constant(term) && Range::suits(sort) ? Range::of(sort, ctx.value(term)) : Range::all(sort);
}

/// To `smaller < greater`, or `<=`, with neither a NaN.
void narrow_to_order(Sort sort, Range& smaller, Range& greater, bool is_strict) {
  const double ceiling = is_strict ? next_in(sort, greater.high, false) : greater.high;
  const double floor = is_strict ? next_in(sort, smaller.low, true) : smaller.low;
  smaller = smaller.meet({-kEndless, ceiling});
  greater = greater.meet({floor, kEndless});
}

void narrow_to_comparison(Sort sort, Range& left, Range& right, bool is_strict, bool holds) {
  if (holds) {
    narrow_to_order(sort, left, right, is_strict);
    return;
  }
  // A NaN on one side leaves the other free.
  Range left_number = left;
  Range right_number = right;
  narrow_to_order(sort, right_number, left_number, !is_strict);
  const bool left_nan = left.nan;
  const bool right_nan = right.nan;
  if (!right_nan) left = left_number.join({.nan = left_nan});
  if (!left_nan) right = right_number.join({.nan = right_nan});
}

void narrow_to_equation(Sort sort, Range& left, Range& right, bool equates_nans, bool holds) {
  if (holds) {
    left = right = left.meet(right).meet({-kEndless, kEndless, equates_nans});
    return;
  }
  const auto shave = [](Range& range, Range other) {
    if (other.is_point())
      range = range.meet(
          {range.low + (range.low == other.low ? 1 : 0), range.high - (range.high == other.low ? 1 : 0)});
  };
  if (sort.is_float()) return;
  shave(left, right);
  shave(right, left);
}

/// To all `parts` having the truth value `usual`, or to one not having it.
void narrow_to_junction(std::span<const std::uint32_t> parts, std::span<Range> ranges, double usual,
                        bool all_have_it) {
  const auto can_differ = [&](std::uint32_t part) { return ranges[part] != Range::point(usual); };
  if (all_have_it) {
    for (const std::uint32_t part : parts) ranges[part] = ranges[part].meet(Range::point(usual));
  } else if (std::ranges::count_if(parts, can_differ) == 1) {
    Range& only = ranges[*std::ranges::find_if(parts, can_differ)];
    only = only.meet(Range::point(1 - usual));
  }
}

/// The end of the lower half. A range of many magnitudes is halved by their number.
double middle_of(Sort sort, const Range& range) {
  constexpr double many_magnitudes = 1e6;
  const double largest = !sort.is_float() ? 0x1p51 : sort.width() == 64 ? DBL_MAX : FLT_MAX;
  const double low = std::clamp(range.low, -largest, largest);
  const double high = std::clamp(range.high, -largest, largest);
  const double near = std::max(1.0, std::min(std::abs(low), std::abs(high)));
  const double far = std::max(std::abs(low), std::abs(high));
  double middle = (low / 2) + (high / 2);
  if (far > near * many_magnitudes) middle = std::copysign(std::sqrt(near) * std::sqrt(far), middle);
  if (low < 0 && high > 0) middle = 0;
  middle = rounded_to(sort, middle);
  return range.contains(middle) && middle < range.high ? middle : range.low;
}

bool can_be_split(Sort sort, const Range& range) {
  if (range.nan) return range.has_numbers();
  return range.low < range.high && (sort.is_float() || std::isfinite(middle_of(sort, range)));
}

}  // namespace

bool has_float_arithmetic(const Context& ctx, std::span<const Term> terms) {
  return std::ranges::any_of(subterms(ctx, terms), [&](Term term) {
    const Op op = ctx.op(term);
    return op == Op::FpAdd || op == Op::FpSub || op == Op::FpMul || op == Op::FpDiv || op == Op::FpSqrt;
  });
}

IntervalSearch::IntervalSearch(const Context& ctx, Term formula, std::span<const Term> watched,
                               std::span<const Term> separated)
    : ctx_(ctx) {
  if (!machine_rounds_as_usual()) throw Unsupported("interval arithmetic, in this thread's mode for floats");
  const auto add = [&](Term term, std::span<const Term> arguments) {
    Node& node = nodes_.emplace_back(term);
    for (const Term argument : arguments) node.arguments.push_back(places_.at(argument));
    places_[term] = nodes_.size() - 1;
    if (ctx.is_variable(term)) variables_.push_back(nodes_.size() - 1);
    if (!arguments.empty()) operations_.push_back(nodes_.size() - 1);
    whole_.ranges.push_back(first_range(ctx, term));
  };
  const auto done = [&](Term term) {
    if (!places_.contains(term) && !is_followed(ctx, term)) add(term, {});
    return places_.contains(term);
  };
  const auto place_of = [&](Term root) {
    post_order(ctx, root, done, [&](Term term) { add(term, ctx.arguments(term)); });
    return places_.at(root);
  };
  root_ = place_of(formula);
  for (const Term term : watched) watched_.push_back(place_of(term));
  for (const Term term : separated) separated_.push_back(place_of(term));
  plain_ = whole_.ranges;
}

Range IntervalSearch::forward(std::uint32_t node, std::span<const Range> ranges) {
  if (nodes_[node].arguments.empty()) return ranges[node];
  scratch_.clear();
  for (const std::uint32_t argument : nodes_[node].arguments) scratch_.push_back(ranges[argument]);
  return range_of(ctx_, nodes_[node].term, scratch_);
}

/// Takes from the ranges of the arguments what cannot give a result in the node's own.
void IntervalSearch::backward(std::uint32_t node, std::span<Range> ranges) const {
  const auto& [term, arguments] = nodes_[node];
  const Range result = ranges[node];
  const Op op = ctx_.op(term);
  if (arguments.empty() || (ctx_.sort(term).is_bool() && op != Op::Ite && !result.is_point())) return;
  const auto keep = [&](std::size_t i, const Range& range) {
    ranges[arguments[i]] = ranges[arguments[i]].meet(range);
  };
  const Sort sort = ctx_.sort(ctx_.argument(term, 0));
  const bool holds = result.low == 1;
  switch (op) {
    case Op::Not: keep(0, Range::point(1 - result.low)); break;
    case Op::And: narrow_to_junction(arguments, ranges, 1, holds); break;
    case Op::Or: narrow_to_junction(arguments, ranges, 0, !holds); break;
    case Op::Ite:
      if (result.meet(ranges[arguments[1]]).is_empty()) keep(0, Range::point(0));
      if (result.meet(ranges[arguments[2]]).is_empty()) keep(0, Range::point(1));
      if (ranges[arguments[0]].is_point()) keep(ranges[arguments[0]].low == 1 ? 1 : 2, result);
      break;
    case Op::Eq:
    case Op::FpEq:
      narrow_to_equation(sort, ranges[arguments[0]], ranges[arguments[1]], op == Op::Eq, holds);
      break;
    case Op::Le:
    case Op::Lt:
    case Op::FpLe:
    case Op::FpLt:
    case Op::BvSle:
    case Op::BvSlt:
      narrow_to_comparison(sort, ranges[arguments[0]], ranges[arguments[1]],
                           op == Op::Lt || op == Op::FpLt || op == Op::BvSlt, holds);
      break;
    case Op::FpIsNan: keep(0, holds ? Range{.nan = true} : Range{-kEndless, kEndless}); break;
    case Op::FpNeg: keep(0, {-result.high, -result.low, result.nan}); break;
    case Op::FpAbs: keep(0, {-result.high, result.high, result.nan}); break;
    case Op::FpToFp:
      // Only widening is exact. The bounds may not be values of the narrower sort, but none lies between.
      if (sort.width() <= ctx_.sort(term).width())
        keep(0, {rounded_to(sort, result.low), rounded_to(sort, result.high), result.nan});
      break;
    default: break;
  }
}

/// False if the box has no solution.
bool IntervalSearch::narrow(Box& box) {
  constexpr int most_rounds = 4;
  std::vector<Range>& ranges = box.ranges;
  ranges[root_] = ranges[root_].meet(Range::point(1));
  for (int round = 0;; ++round) {
    bool changed = false;
    for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
      const Range narrower = ranges[node].meet(forward(node, ranges));
      if (narrower.is_empty()) return false;
      changed = std::exchange(ranges[node], narrower) != narrower || changed;
    }
    if (round == most_rounds || (round > 0 && !changed)) return true;
    for (std::uint32_t node = nodes_.size(); node-- > 0;) {
      if (ranges[node].is_empty()) return false;
      backward(node, ranges);
    }
  }
}

void IntervalSearch::evaluate_plainly() {
  for (const std::uint32_t node : operations_) plain_[node] = forward(node, plain_);
}

void IntervalSearch::evaluate_plainly_in(const Box& box) {
  for (const std::uint32_t node : variables_) plain_[node] = box.ranges[node];
  evaluate_plainly();
}

void IntervalSearch::evaluate_plainly_for(Ranges given) {
  for (const std::uint32_t node : variables_) plain_[node] = whole_.ranges[node];
  for (std::size_t i = 0; i < given.size(); ++i) plain_[watched_[i]] = given[i];
  evaluate_plainly();
}

/// The arguments on which it turns whether the node keeps to its range. A condition that is open goes to
/// `splits`.
std::span<const std::uint32_t> IntervalSearch::deciding_arguments(std::uint32_t node, const Box& box,
                                                                  Splits& splits) const {
  const auto& [term, arguments] = nodes_[node];
  const Op op = ctx_.op(term);
  const auto is_open = [&](std::uint32_t part) { return !box.ranges[part].is_point(); };
  if (ctx_.sort(term).is_bool() && is_open(node)) {
    splits.condition = splits.condition.value_or(node);
    return {};
  }
  if (ctx_.is_variable(term) && can_be_split(ctx_.sort(term), box.ranges[node]))
    splits.variables.push_back(node);
  if (arguments.empty() || (op != Op::And && op != Op::Or) || box.ranges[node].low == (op == Op::And ? 1 : 0))
    return arguments;
  auto reason = std::ranges::find_if(
      arguments, [&](std::uint32_t part) { return box.ranges[part] == box.ranges[node]; });
  if (reason == arguments.end()) reason = std::ranges::find_if(arguments, is_open);
  return {reason, reason == arguments.end() ? reason : reason + 1};
}

IntervalSearch::Splits IntervalSearch::splits_of(const Box& box) const {
  Splits splits;
  std::vector<bool> matters(nodes_.size());
  matters[root_] = true;
  for (const std::uint32_t node : separated_) matters[node] = true;
  for (std::uint32_t node = nodes_.size(); node-- > 0 && !splits.condition;) {
    if (!matters[node] || plain_[node].is_point()) continue;
    const auto arguments = deciding_arguments(node, box, splits);
    const bool chooses = ctx_.op(nodes_[node].term) == Op::Ite && !arguments.empty();
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (!chooses || i == 0 || box.ranges[arguments[0]] == Range::point(i == 1 ? 1 : 0))
        matters[arguments[i]] = true;
    }
  }
  return splits;
}

void IntervalSearch::split(Box box, std::uint32_t node, std::vector<Box>& open) const {
  const Sort sort = ctx_.sort(nodes_[node].term);
  const Range range = box.ranges[node];
  ++box.depth;
  open.push_back(box);
  if (range.nan) {
    open.back().ranges[node].nan = false;
    box.ranges[node] = {.nan = true};
  } else {
    const double middle = middle_of(sort, range);
    open.back().ranges[node].high = middle;
    box.ranges[node].low = next_in(sort, middle, true);
  }
  open.push_back(std::move(box));
}

Answer IntervalSearch::check(std::size_t effort, const Budget& budget) {
  constexpr std::size_t most_ranges = 4'000'000;
  std::vector<Box> open{whole_};
  for (std::size_t spent = 0; !open.empty(); spent += nodes_.size()) {
    budget.poll();
    if (spent > effort || open.size() * nodes_.size() > most_ranges) return Answer::Unknown;
    Box box = std::move(open.back());
    open.pop_back();
    if (!narrow(box)) continue;
    evaluate_plainly_in(box);
    if (plain_[root_] == Range::point(1)) {
      solutions_ = std::move(box);
      return Answer::Sat;
    }
    const auto [condition, variables] = splits_of(box);
    if (!condition && variables.empty()) return Answer::Unknown;
    const std::uint32_t node = condition ? *condition : variables[box.depth % variables.size()];
    split(std::move(box), node, open);
  }
  return Answer::Unsat;
}

Value IntervalSearch::value(Term variable) const {
  const Sort sort = ctx_.sort(variable);
  if (!places_.contains(variable) || !Range::suits(sort)) return Value::zero(sort);
  const Range& range = solutions_.ranges[places_.at(variable)];
  if (!range.has_numbers()) return Float::nan(sort).bits();
  return value_of_number(sort, std::clamp(0.0, range.low, range.high));
}

void IntervalSearch::cover(Ranges given, std::size_t effort, absl::FunctionRef<void(Ranges)> out) {
  const auto emit = [&](Ranges ranges) {
    scratch_.clear();
    for (const std::uint32_t node : watched_) scratch_.push_back(ranges[node]);
    out(scratch_);
  };
  evaluate_plainly_for(given);
  if (plain_[root_] == Range::point(0)) return;
  const auto is_settled = [&](std::uint32_t node) { return plain_[node].is_point(); };
  if (is_settled(root_) && std::ranges::all_of(separated_, is_settled)) {
    emit(plain_);
    return;
  }
  std::vector<Box> open{{plain_}};
  for (std::size_t spent = 0; !open.empty(); spent += nodes_.size()) {
    Box box = std::move(open.back());
    open.pop_back();
    if (!narrow(box)) continue;
    evaluate_plainly_in(box);
    if (const auto condition = splits_of(box).condition; condition && spent < effort) {
      split(std::move(box), *condition, open);
    } else {
      emit(box.ranges);
    }
  }
}

std::optional<std::vector<Range>> IntervalSearch::hull(std::size_t effort) {
  std::optional<std::vector<Range>> hull;
  cover({}, effort, [&](Ranges ranges) {
    if (!hull) hull.emplace(ranges.size());
    for (std::size_t i = 0; i < ranges.size(); ++i) (*hull)[i] = (*hull)[i].join(ranges[i]);
  });
  return hull;
}

bool IntervalSearch::holds_throughout(Ranges given) {
  evaluate_plainly_for(given);
  return plain_[root_] == Range::point(1);
}

}  // namespace hone
