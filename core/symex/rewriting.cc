// The rules that simplify a node. Of the arguments of an operator that commutes, a constant comes last.
#include <algorithm>

#include "hone/core/symex/dag.h"

namespace hone::symex {

std::optional<Id> Dag::rewrite(Op op, std::uint32_t width, Id a, Id b, std::uint32_t detail) {
  if (op == Op::Extract) return rewrite_extract(a, detail, width);
  if (op == Op::Concat) return rewrite_concat(a, b);
  if (op == Op::SignExtend && (width == this->width(a) || is_natural(a))) return resize(a, width);
  if (op == Op::SignExtend && is(a, Op::SignExtend)) return sign_extend(argument(a, 0), width);
  if (this->width(a) > kWordBits) return std::nullopt;
  switch (op) {
    case Op::BvNot: return is(a, Op::BvNot) ? std::optional(argument(a, 0)) : std::nullopt;
    case Op::BvAnd:
    case Op::BvOr:
    case Op::BvXor: return rewrite_bitwise(op, a, b);
    case Op::BvAdd: return rewrite_sum(a, b);
    case Op::BvSub: return rewrite_difference(a, b);
    case Op::Eq: return rewrite_equality(a, b);
    case Op::BvUlt:
    case Op::BvSlt: return rewrite_order(op, a, b);
    default: return rewrite_product(op, a, b);
  }
}

bool Dag::are_opposite(Id a, Id b) const {
  return (is(a, Op::BvNot) && argument(a, 0) == b) || (is(b, Op::BvNot) && argument(b, 0) == a);
}

/// Where `a` or its negation is an argument of `b`, or of the negation of that.
std::optional<Id> Dag::rewrite_conjunction(Id a, Id b) {
  const bool is_negated = is(b, Op::BvNot);
  const Id inner = is_negated ? argument(b, 0) : b;
  if (!is(inner, Op::BvAnd)) return std::nullopt;
  for (std::size_t side = 0; side < 2; ++side) {
    if (are_opposite(a, argument(inner, side))) return is_negated ? a : constant(width(a), 0);
    if (a == argument(inner, side)) return is_negated ? both(a, negate(argument(inner, 1 - side))) : b;
  }
  return std::nullopt;
}

std::optional<Id> Dag::rewrite_bitwise(Op op, Id a, Id b) {
  const std::uint32_t bits = width(a);
  if (a == b) return op == Op::BvXor ? constant(bits, 0) : a;
  if (is_word(b, 0)) return op == Op::BvAnd ? b : a;
  if (op == Op::BvXor) return bits == 1 ? std::optional(ite(a, negate(b), b)) : std::nullopt;
  if (op == Op::BvOr) return bits == 1 ? std::optional(either(a, b)) : std::nullopt;
  if (are_opposite(a, b)) return constant(bits, 0);
  if (const Word mask = nodes_[b].low; is_word(b) && (mask & (mask + 1)) == 0 && nodes_[a].high <= mask)
    return a;
  const std::optional<Id> simpler = rewrite_conjunction(a, b);
  return simpler ? simpler : rewrite_conjunction(b, a);
}

Dag::Sum Dag::as_sum(Id id) const {
  if (is(id, Op::BvAdd) && is_word(argument(id, 1))) return {argument(id, 0), nodes_[argument(id, 1)].low};
  return {id, 0};
}

/// Constants move outwards, so that neighbouring addresses have one base.
std::optional<Id> Dag::rewrite_sum(Id a, Id b) {
  if (is_word(b, 0)) return a;
  const Sum x = as_sum(a);
  const Sum y = as_sum(b);
  if (is_word(b) && x.base != a)
    return apply(Op::BvAdd, x.base, constant(width(a), x.offset + nodes_[b].low));
  if (x.base != a || y.base != b) {
    const Id bases = apply(Op::BvAdd, x.base, y.base);
    return apply(Op::BvAdd, bases, constant(width(a), x.offset + y.offset));
  }
  if (is(a, Op::BvSub) && argument(a, 1) == b) return argument(a, 0);
  if (is(b, Op::BvSub) && argument(b, 1) == a) return argument(b, 0);
  return std::nullopt;
}

std::optional<Id> Dag::rewrite_difference(Id a, Id b) {
  const std::uint32_t bits = width(a);
  if (a == b) return constant(bits, 0);
  if (is_word(b)) return apply(Op::BvAdd, a, constant(bits, -nodes_[b].low));
  const Sum x = as_sum(a);
  const Sum y = as_sum(b);
  if (x.base != a || y.base != b) {
    const Id bases = apply(Op::BvSub, x.base, y.base);
    return apply(Op::BvAdd, bases, constant(bits, x.offset - y.offset));
  }
  for (std::size_t side = 0; side < 2 && is(a, Op::BvAdd); ++side) {
    const Id shared = argument(a, side);
    if (shared == b) return argument(a, 1 - side);
    for (std::size_t other = 0; other < 2 && is(b, Op::BvAdd); ++other) {
      if (shared == argument(b, other))
        return apply(Op::BvSub, argument(a, 1 - side), argument(b, 1 - other));
    }
  }
  return std::nullopt;
}

/// Products, quotients and shifts.
std::optional<Id> Dag::rewrite_product(Op op, Id a, Id b) {
  const std::uint32_t bits = width(a);
  if (op == Op::BvAshr && is_natural(a)) return apply(Op::BvLshr, a, b);
  if ((op == Op::BvSdiv || op == Op::BvSrem) && is_natural(a) && is_natural(b))
    return apply(op == Op::BvSdiv ? Op::BvUdiv : Op::BvUrem, a, b);
  if (!is_word(b)) return std::nullopt;
  const Word by = nodes_[b].low;
  const bool is_power = by != 0 && (by & (by - 1)) == 0;
  if (by == 0 && (op == Op::BvShl || op == Op::BvLshr || op == Op::BvAshr)) return a;
  if (op == Op::BvUdiv && is_power) return apply(Op::BvLshr, a, constant(bits, bit_length(by) - 1));
  if (op == Op::BvUrem && is_power) return both(a, constant(bits, by - 1));
  if (op != Op::BvMul) return std::nullopt;
  if (by == 1) return a;
  const Sum x = as_sum(a);
  if (x.base == a) return std::nullopt;
  const Id scaled = apply(Op::BvMul, x.base, b);
  return apply(Op::BvAdd, scaled, constant(bits, x.offset * by));
}

std::optional<Id> Dag::rewrite_equality(Id a, Id b) {
  if (nodes_[a].high < nodes_[b].low || nodes_[b].high < nodes_[a].low) return kNo;
  if (width(a) == 1) return ite(a, b, negate(b));
  if (as_sum(a).base == as_sum(b).base) return a == b || as_sum(a).offset == as_sum(b).offset ? kYes : kNo;
  const bool split_alike =
      is(a, Op::Concat) &&
      (is_word(b) || (is(b, Op::Concat) && width(argument(a, 1)) == width(argument(b, 1))));
  if (split_alike) {
    const std::uint32_t cut = width(argument(a, 1));
    const Id high = equal(argument(a, 0), extract(b, cut, width(a) - cut));
    return both(high, equal(argument(a, 1), extract(b, 0, cut)));
  }
  if (is_word(b)) return rewrite_equality_with_constant(a, b);
  if (is(a, Op::SignExtend) && is(b, Op::SignExtend) && width(argument(a, 0)) == width(argument(b, 0)))
    return equal(argument(a, 0), argument(b, 0));
  return std::nullopt;
}

std::optional<Id> Dag::rewrite_equality_with_constant(Id a, Id b) {
  if (const Sum x = as_sum(a); x.base != a)
    return equal(x.base, constant(width(a), nodes_[b].low - x.offset));
  if (is(a, Op::SignExtend)) {
    const Id cut = resize(b, width(argument(a, 0)));
    return sign_extend(cut, width(a)) == b ? equal(argument(a, 0), cut) : kNo;
  }
  // As for a pointer that is either known or not yet set.
  if (is(a, Op::Ite) && (is_listed(argument(a, 1)) || is_listed(argument(a, 2)))) {
    const Id then = equal(argument(a, 1), b);
    return ite(argument(a, 0), then, equal(argument(a, 2), b));
  }
  return std::nullopt;
}

std::optional<Id> Dag::rewrite_order(Op op, Id a, Id b) {
  if (a == b) return kNo;
  if (op == Op::BvUlt) {
    if (nodes_[a].high < nodes_[b].low) return kYes;
    if (nodes_[a].low >= nodes_[b].high) return kNo;
    return is_word(a, 0) ? std::optional(negate(equal(a, b))) : std::nullopt;
  }
  const auto is_negative = [&](Id id) { return nodes_[id].low > ones(width(id) - 1); };
  if (is_natural(a) && is_natural(b)) return below(a, b);
  if (is_negative(a) && is_natural(b)) return kYes;
  if (is_natural(a) && is_negative(b)) return kNo;
  return std::nullopt;
}

std::optional<Id> Dag::rewrite_extract(Id a, std::uint32_t lowest, std::uint32_t width) {
  if (width == this->width(a)) return a;
  const Id first = argument(a, 0);
  if (is(a, Op::Extract)) return extract(first, lowest + nodes_[a].detail, width);
  if (is(a, Op::SignExtend) && lowest + width <= this->width(first)) return extract(first, lowest, width);
  if (!is(a, Op::Concat)) return std::nullopt;
  const std::uint32_t cut = this->width(argument(a, 1));
  if (lowest >= cut) return extract(first, lowest - cut, width);
  if (lowest + width <= cut) return extract(argument(a, 1), lowest, width);
  const Id high = extract(first, 0, lowest + width - cut);
  return apply(Op::Concat, high, extract(argument(a, 1), lowest, cut - lowest));
}

/// A value that was stored as bytes is one again when they are loaded.
std::optional<Id> Dag::rewrite_concat(Id high, Id low) {
  if (is(high, Op::Extract) && is(low, Op::Extract) && argument(high, 0) == argument(low, 0) &&
      nodes_[high].detail == nodes_[low].detail + width(low))
    return extract(argument(low, 0), nodes_[low].detail, width(high) + width(low));
  if (is_constant(high) && is(low, Op::Concat) && is_constant(argument(low, 0)))
    return apply(Op::Concat, apply(Op::Concat, high, argument(low, 0)), argument(low, 1));
  return std::nullopt;
}

}  // namespace hone::symex
