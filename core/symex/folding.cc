// Operators on constants, and on ranges.
#include <algorithm>

#include "hone/core/symex/dag.h"

namespace hone::symex {
namespace {

/// Nothing for the operators that are too rare to be worth a second definition.
std::optional<Word> on_words(Op op, const Dag::Node& first, const Dag::Node& second, std::uint32_t detail) {
  const Word a = first.low;
  const Word b = second.low;
  const Word sign = Word{1} << (first.width - 1);
  switch (op) {
    case Op::BvNot: return ~a;
    case Op::BvAnd: return a & b;
    case Op::BvOr: return a | b;
    case Op::BvXor: return a ^ b;
    case Op::BvAdd: return a + b;
    case Op::BvSub: return a - b;
    case Op::BvMul: return a * b;
    case Op::BvUdiv: return b == 0 ? ~Word{0} : a / b;
    case Op::BvUrem: return b == 0 ? a : a % b;
    case Op::BvShl: return b < first.width ? a << b : 0;
    case Op::BvLshr: return b < first.width ? a >> b : 0;
    case Op::Eq: return a == b ? 1 : 0;
    case Op::BvUlt: return a < b ? 1 : 0;
    case Op::BvSlt: return (a ^ sign) < (b ^ sign) ? 1 : 0;
    case Op::Concat: return (a << second.width) | b;
    case Op::Extract: return a >> detail;
    case Op::SignExtend: return (a ^ sign) - sign;
    default: return std::nullopt;
  }
}

struct Range {
  Word low;
  Word high;
};

/// Two ends that have wrapped around equally often still bound what lies between them.
std::optional<Range> range_of_sum(Op op, const Dag::Node& a, const Dag::Node& b) {
  const Word most = ones(a.width);
  if (op == Op::BvAdd && (a.low > most - b.low) == (a.high > most - b.high))
    return Range{(a.low + b.low) & most, (a.high + b.high) & most};
  if (op == Op::BvSub && (a.low < b.high) == (a.high < b.low))
    return Range{(a.low - b.high) & most, (a.high - b.low) & most};
  return std::nullopt;
}

std::optional<Range> range_of(const Dag::Node& node, const Dag::Node& a, const Dag::Node& b) {
  const Word most = ones(node.width);
  switch (node.op) {
    case Op::BvNot: return Range{most - a.high, most - a.low};
    case Op::BvAnd: return Range{0, std::min(a.high, b.high)};
    case Op::BvOr:
    case Op::BvXor: return Range{0, ones(bit_length(a.high | b.high))};
    case Op::BvAdd:
    case Op::BvSub: return range_of_sum(node.op, a, b);
    case Op::BvMul:
      if (b.high != 0 && a.high > most / b.high) break;
      return Range{a.low * b.low, a.high * b.high};
    case Op::BvUdiv:
      if (b.low == 0) break;
      return Range{a.low / b.high, a.high / b.low};
    case Op::BvUrem: return Range{0, b.low == 0 ? a.high : std::min(a.high, b.high - 1)};
    case Op::BvShl:
      if (b.high >= node.width || a.high > most >> b.high) break;
      return Range{a.low << b.low, a.high << b.high};
    case Op::BvLshr: return Range{0, b.low < node.width ? a.high >> b.low : 0};
    case Op::Concat: return Range{(a.low << b.width) | b.low, (a.high << b.width) | b.high};
    case Op::Extract:
      if (a.high >> node.detail > most) break;
      return Range{a.low >> node.detail, a.high >> node.detail};
    default: break;
  }
  return std::nullopt;
}

}  // namespace

Id Dag::fold(Op op, std::uint32_t width, Id a, Id b, std::uint32_t detail) {
  if (width <= kWordBits && is_word(a)) {
    if (const auto result = on_words(op, nodes_[a], nodes_[b], detail)) return constant(width, *result);
  }
  const Signature sorts =
      is_on_floats(op) ? signatures_[detail]
                       : Signature{Sort::bit_vector(this->width(a)), Sort::bit_vector(width), {0, detail}};
  const std::array<Value, 2> values{number(a), number(b)};
  return big_constant(width,
                      info(op).evaluate({values, sorts.argument, sorts.result, sorts.indices}).number());
}

void Dag::find_range(Node& node) const {
  const Node& a = nodes_[node.arguments[0]];
  const Node& b = nodes_[node.arguments[1]];
  const Node& c = nodes_[node.arguments[2]];
  std::optional<Range> range;
  if (node.width <= kWordBits && a.width <= kWordBits)
    range =
        node.op == Op::Ite ? Range{std::min(b.low, c.low), std::max(b.high, c.high)} : range_of(node, a, b);
  node.low = range ? range->low : 0;
  node.high = range ? range->high : ones(node.width);
}

}  // namespace hone::symex
