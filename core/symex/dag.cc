#include "hone/core/symex/dag.h"

#include <algorithm>
#include <bit>

#include "hone/core/diagnostics.h"

namespace hone::symex {
namespace {

constexpr std::size_t kMostCases = 64;
constexpr std::size_t kMostPairsOfCases = 128;
constexpr std::size_t kMostNodes = 30'000'000;
constexpr int kDeepestRules = 32;

bool is_unary(Op op) { return op == Op::BvNot || info(op).arity == 1; }

bool commutes(Op op) {
  return op == Op::BvAnd || op == Op::BvOr || op == Op::BvXor || op == Op::BvAdd || op == Op::BvMul ||
         op == Op::Eq;
}

}  // namespace

std::uint32_t bit_length(Word word) {
  const auto upper = static_cast<std::uint64_t>(word >> 64U);
  return upper != 0 ? 64 + std::bit_width(upper) : std::bit_width(static_cast<std::uint64_t>(word));
}

Dag::Dag() {
  append({.kind = Kind::Constant, .width = 1});
  append({.kind = Kind::Constant, .width = 1, .low = 1, .high = 1});
}

Id Dag::append(Node node) {
  if (nodes_.size() == kMostNodes)
    throw Unsupported("a symbolic execution that makes over 30 million values");
  nodes_.push_back(node);
  return static_cast<Id>(nodes_.size() - 1);
}

Id Dag::constant(std::uint32_t width, Word value) {
  value &= ones(width);
  if (width == 1) return static_cast<Id>(value);
  if (width > kWordBits) return big_constant(width, number(constant(kWordBits, value)));
  const auto [place, is_new] = constants_.try_emplace(
      {width, static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(value >> 64U)});
  if (is_new) place->second = append({.kind = Kind::Constant, .width = width, .low = value, .high = value});
  return place->second;
}

Id Dag::big_constant(std::uint32_t width, const Number& value) {
  constexpr std::uint32_t digit_bits = 32;
  if (width <= kWordBits) {
    if (const auto small = value.to_int64()) return constant(width, static_cast<Word>(*small));
    Word word = 0;
    const Number base = Number::power_of_two(digit_bits);
    for (std::uint32_t bit = 0; bit < width; bit += digit_bits)
      word |= static_cast<Word>(value.div(Number::power_of_two(bit)).mod(base).to_int64().value_or(0)) << bit;
    return constant(width, word);
  }
  const auto [place, is_new] = big_constants_.try_emplace({width, value});
  if (!is_new) return place->second;
  numbers_.push_back(value);
  const auto detail = static_cast<std::uint32_t>(numbers_.size() - 1);
  return place->second =
             append({.kind = Kind::Constant, .width = width, .detail = detail, .high = ones(width)});
}

Number Dag::number(Id constant) const {
  constexpr std::uint32_t digit_bits = 62;
  const Node& node = nodes_[constant];
  if (node.width > kWordBits) return numbers_[node.detail];
  Number value = static_cast<std::int64_t>(node.low & ones(digit_bits));
  for (std::uint32_t bit = digit_bits; bit < bit_length(node.low); bit += digit_bits)
    value += Number::power_of_two(bit) * static_cast<std::int64_t>((node.low >> bit) & ones(digit_bits));
  return value;
}

Id Dag::symbol(std::uint32_t width) {
  return append({.kind = Kind::Symbol, .width = width, .high = ones(width)});
}

Id Dag::read(std::uint32_t array, Id index, std::uint32_t width) {
  return intern({.kind = Kind::Read, .arity = 1, .width = width, .arguments = {index}, .detail = array});
}

Id Dag::intern(Node node) {
  find_range(node);
  if (node.low == node.high) return constant(node.width, node.low);
  const auto [a, b, c] = node.arguments;
  const auto [place, is_new] =
      known_.try_emplace({static_cast<std::uint32_t>(node.op), node.width, a, b, c, node.detail});
  if (is_new) place->second = append(node);
  return place->second;
}

Id Dag::consequence(Id formula) const {
  const auto found = consequences_.find(formula);
  return found == consequences_.end() ? kYes : found->second;
}

Id Dag::apply(Op op, Id a, Id b) {
  switch (op) {
    case Op::BvUle: return negate(apply(Op::BvUlt, b, a));
    case Op::BvSle: return negate(apply(Op::BvSlt, b, a));
    case Op::BvNeg: return apply(Op::BvSub, constant(width(a), 0), a);
    case Op::Eq:
    case Op::BvUlt:
    case Op::BvSlt: return make(op, 1, a, b, 0);
    case Op::Concat: return make(op, width(a) + width(b), a, b, 0);
    default: return make(op, width(a), a, b, 0);
  }
}

Id Dag::resize(Id a, std::uint32_t width) {
  return width <= this->width(a) ? extract(a, 0, width)
                                 : apply(Op::Concat, constant(width - this->width(a), 0), a);
}

Id Dag::on_floats(Op op, const Signature& signature, Id a, Id b) {
  const auto place =
      static_cast<std::uint32_t>(std::ranges::find(signatures_, signature) - signatures_.begin());
  if (place == signatures_.size()) signatures_.push_back(signature);
  return make(op, signature.result.is_bool() ? 1 : signature.result.width(), a, b, place);
}

Id Dag::apply_like(const Dag& other, Id node, std::span<const Id> arguments) {
  const Node like = other[node];
  if (like.op == Op::Ite) return ite(arguments[0], arguments[1], arguments[2]);
  if (is_on_floats(like.op))
    return on_floats(like.op, Signature(other.signature(node)), arguments[0], arguments.back());
  return make(like.op, like.width, arguments[0], arguments.back(), like.detail);
}

Id Dag::make(Op op, std::uint32_t width, Id a, Id b, std::uint32_t detail) {
  if (is_constant(a) && is_constant(b)) return fold(op, width, a, b, detail);
  if (commutes(op) && std::pair(is_constant(a), a) > std::pair(is_constant(b), b)) std::swap(a, b);
  std::optional<Id> simpler = is_listed(a) && is_listed(b) ? by_cases(op, width, a, b, detail) : std::nullopt;
  if (!simpler && depth_ < kDeepestRules) {
    ++depth_;
    simpler = rewrite(op, width, a, b, detail);
    --depth_;
  }
  if (simpler) return *simpler;
  const std::uint8_t arity = is_unary(op) ? 1 : 2;
  return intern({Kind::Operator, op, arity, width, {a, b}, detail});
}

Id Dag::ite(Id condition, Id then, Id otherwise) {
  if (condition == kYes || then == otherwise) return then;
  if (condition == kNo) return otherwise;
  if (is(condition, Op::BvNot)) return ite(argument(condition, 0), otherwise, then);
  if (is(then, Op::Ite) && argument(then, 0) == condition)
    return ite(condition, argument(then, 1), otherwise);
  if (is(otherwise, Op::Ite) && argument(otherwise, 0) == condition)
    return ite(condition, then, argument(otherwise, 2));
  if (width(then) == 1) {
    if (then == kYes || then == condition) return either(condition, otherwise);
    if (otherwise == kNo || otherwise == condition) return both(condition, then);
    if (then == kNo || are_opposite(then, condition)) return both(negate(condition), otherwise);
    if (otherwise == kYes || are_opposite(otherwise, condition)) return either(negate(condition), then);
  } else if (const auto joined = joined_cases(condition, then, otherwise)) {
    return *joined;
  }
  return intern({Kind::Operator, Op::Ite, 3, width(then), {condition, then, otherwise}});
}

std::vector<Case> Dag::as_cases(Id listed) const {
  return is_constant(listed) ? std::vector<Case>{{listed, kYes}} : case_lists_[nodes_[listed].detail];
}

std::optional<Id> Dag::joined_cases(Id condition, Id then, Id otherwise) {
  if (!is_listed(then) || !is_listed(otherwise)) return std::nullopt;
  const std::vector<Case> first = as_cases(then);
  const std::vector<Case> second = as_cases(otherwise);
  std::vector<std::array<Id, 3>> rows;
  for (auto a = first.begin(), b = second.begin(); a != first.end() || b != second.end();) {
    const Id value =
        std::min(a == first.end() ? UINT32_MAX : a->value, b == second.end() ? UINT32_MAX : b->value);
    const Id in_first = a != first.end() && a->value == value ? (a++)->condition : kNo;
    rows.push_back({value, in_first, b != second.end() && b->value == value ? (b++)->condition : kNo});
  }
  if (rows.size() > kMostCases) return std::nullopt;
  std::vector<Case> joined;
  joined.reserve(rows.size());
  for (const auto& [value, in_first, in_second] : rows)
    joined.push_back({value, ite(condition, in_first, in_second)});
  return one_of(std::move(joined));
}

std::optional<Id> Dag::by_cases(Op op, std::uint32_t width, Id a, Id b, std::uint32_t detail) {
  const std::vector<Case> first = as_cases(a);
  const std::vector<Case> second = a == b ? std::vector<Case>() : as_cases(b);
  if (first.size() * second.size() > kMostPairsOfCases) return std::nullopt;
  std::vector<Case> results;
  for (const Case& x : first) {
    if (a == b) results.push_back({fold(op, width, x.value, x.value, detail), x.condition});
    for (const Case& y : second)
      results.push_back({fold(op, width, x.value, y.value, detail), both(x.condition, y.condition)});
  }
  return one_of(std::move(results));
}

Id Dag::one_of(std::vector<Case> cases) {
  const Id any_value = cases.at(0).value;
  std::erase_if(cases, [](const Case& each) { return each.condition == kNo; });
  std::ranges::sort(cases);
  std::vector<Case> distinct;
  for (const Case& each : cases) {
    if (distinct.empty() || distinct.back().value != each.value) distinct.push_back({each.value, kNo});
    distinct.back().condition = either(distinct.back().condition, each.condition);
  }
  if (distinct.size() < 2) return distinct.empty() ? any_value : distinct[0].value;
  if (!std::ranges::all_of(distinct, [&](const Case& each) { return is_constant(each.value); })) {
    Id result = distinct.back().value;
    for (const Case& each : std::span(distinct).first(distinct.size() - 1))
      result = ite(each.condition, each.value, result);
    return result;
  }
  if (width(any_value) == 1) return formula_of(distinct);
  const auto [place, is_new] = known_cases_.try_emplace(distinct);
  if (!is_new) return place->second;
  Node node{.kind = Kind::Cases,
            .width = width(any_value),
            .detail = static_cast<std::uint32_t>(case_lists_.size()),
            .low = ~Word{0}};
  for (const Case& each : distinct) {
    node.low = std::min(node.low, nodes_[each.value].low);
    node.high = std::max(node.high, nodes_[each.value].high);
  }
  case_lists_.push_back(std::move(distinct));
  return place->second = append(node);
}

/// For the two cases of a bit. A path that learns either answer is to know that the other cases are gone.
Id Dag::formula_of(std::span<const Case> cases) {
  const Id fails = cases[0].condition;
  const Id holds = cases[1].condition;
  const Id chosen = std::min(fails, holds);
  if (!is_constant(chosen) && !are_opposite(fails, holds)) {
    const Id known = both(consequence(chosen), negate(std::max(fails, holds)));
    consequences_[chosen] = known;
  }
  return chosen == holds ? holds : negate(fails);
}

}  // namespace hone::symex
