#include "hone/core/bits/words.h"

#include <algorithm>
#include <bit>

#include "hone/core/diagnostics.h"

namespace hone::bits {
namespace {

Lits bitwise(const Lits& a, const Lits& b, auto gate) {
  Lits result;
  for (std::size_t i = 0; i < a.size(); ++i) result.push_back(gate(a[i], b[i]));
  return result;
}

Lits inverted(Lits word) {
  for (Lit& bit : word) bit = negation(bit);
  return word;
}

/// Adds `b`, shifted up by `from`, in place. Returns the carry.
Lit add_to(Aig& aig, Lits& a, const Lits& b, Lit carry, std::size_t from = 0) {
  for (std::size_t i = from; i < a.size(); ++i) {
    const Lit half = aig.differ(a[i], b[i - from]);
    const Lit generated = aig.both(a[i], b[i - from]);
    a[i] = aig.differ(half, carry);
    carry = aig.either(generated, aig.both(half, carry));
  }
  return carry;
}

Lits sum(Aig& aig, Lits a, const Lits& b, Lit carry = kZero) {
  add_to(aig, a, b, carry);
  return a;
}

Lits opposite_if(Aig& aig, Lit condition, const Lits& word) {
  return choose(aig, condition, sum(aig, Lits(word.size(), kZero), inverted(word), kOne), word);
}

Lits product(Aig& aig, const Lits& first, const Lits& second) {
  // One circuit for both orders, with a row for each bit of the more constant factor.
  const auto [a, b] = std::minmax(first, second, [](const Lits& x, const Lits& y) {
    return std::pair(std::ranges::count(x, kZero), x) < std::pair(std::ranges::count(y, kZero), y);
  });
  Lits result(a.size(), kZero);
  for (std::size_t row = 0; row < b.size(); ++row) {
    if (b[row] == kZero) continue;
    Lits partial;
    for (std::size_t i = 0; i + row < a.size(); ++i) partial.push_back(aig.both(a[i], b[row]));
    add_to(aig, result, partial, kZero, row);
  }
  return result;
}

struct Division {
  Lits quotient;
  Lits remainder;
};

/// Long division. By zero it gives all ones and the dividend, as SMT-LIB wants.
Division divide(Aig& aig, const Lits& a, const Lits& b) {
  Division result{Lits(a.size()), Lits(a.size(), kZero)};
  for (std::size_t i = a.size(); i-- > 0;) {
    result.remainder.pop_back();
    result.remainder.insert(result.remainder.begin(), a[i]);
    Lits less = result.remainder;
    result.quotient[i] = add_to(aig, less, inverted(b), kOne);
    result.remainder = choose(aig, result.quotient[i], less, result.remainder);
  }
  return result;
}

Lits divide_signed(Aig& aig, Op op, const Lits& a, const Lits& b) {
  const Lits dividend = opposite_if(aig, a.back(), a);
  const Division plain = divide(aig, dividend, opposite_if(aig, b.back(), b));
  const Lit signs_differ = aig.differ(a.back(), b.back());
  if (op == Op::BvSdiv) return opposite_if(aig, signs_differ, plain.quotient);
  Lits remainder = opposite_if(aig, a.back(), plain.remainder);
  if (op == Op::BvSrem) return remainder;
  const Lit is_exact = aig.all(inverted(remainder));
  return choose(aig, aig.both(signs_differ, negation(is_exact)), sum(aig, remainder, b), remainder);
}

Lits shifted_down(Aig& aig, Lits word, const Lits& amount, Lit fill) {
  const auto stages = static_cast<std::size_t>(std::bit_width(word.size() - 1));
  for (std::size_t stage = 0; stage < stages; ++stage) {
    Lits moved(word.begin() + (std::ptrdiff_t{1} << stage), word.end());
    moved.resize(word.size(), fill);
    word = choose(aig, amount[stage], moved, word);
  }
  const Lit is_small =
      aig.all(inverted({amount.begin() + static_cast<std::ptrdiff_t>(stages), amount.end()}));
  return choose(aig, is_small, word, Lits(word.size(), fill));
}

Lits reversed(Lits word) {
  std::ranges::reverse(word);
  return word;
}

Lits with_sign_flipped(Lits word) {
  word.back() = negation(word.back());
  return word;
}

Lits joined(Lits low, const Lits& high) {
  low.insert(low.end(), high.begin(), high.end());
  return low;
}

}  // namespace

Lits constant_word(const Number& value, std::size_t width) {
  Lits word;
  for (const char digit : value.to_string(2)) word.push_back(digit == '1' ? kOne : kZero);
  std::ranges::reverse(word);
  word.resize(width, kZero);
  return word;
}

Number number_of(const std::vector<bool>& bits) {
  std::string digits = "0";
  for (std::size_t i = bits.size(); i-- > 0;) digits += bits[i] ? '1' : '0';
  return Number::parse(digits, 2).value();
}

Lit equal(Aig& aig, const Lits& a, const Lits& b) {
  return aig.all(bitwise(a, b, [&](Lit x, Lit y) { return negation(aig.differ(x, y)); }));
}

Lit below(Aig& aig, const Lits& a, const Lits& b) {
  Lit is_below = kZero;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Lit wins = aig.both(negation(a[i]), b[i]);
    is_below = aig.either(wins, aig.both(aig.either(negation(a[i]), b[i]), is_below));
  }
  return is_below;
}

Lits choose(Aig& aig, Lit condition, const Lits& then, const Lits& otherwise) {
  return bitwise(then, otherwise, [&](Lit x, Lit y) { return aig.choose(condition, x, y); });
}

Lits apply(Aig& aig, Op op, Indices indices, const Lits& a, const Lits& b) {
  switch (op) {
    case Op::BvNot: return inverted(a);
    case Op::BvNeg: return opposite_if(aig, kOne, a);
    case Op::BvAnd: return bitwise(a, b, [&](Lit x, Lit y) { return aig.both(x, y); });
    case Op::BvOr: return bitwise(a, b, [&](Lit x, Lit y) { return aig.either(x, y); });
    case Op::BvXor: return bitwise(a, b, [&](Lit x, Lit y) { return aig.differ(x, y); });
    case Op::BvAdd: return sum(aig, a, b);
    case Op::BvSub: return sum(aig, a, inverted(b), kOne);
    case Op::BvMul: return product(aig, a, b);
    case Op::BvUdiv: return divide(aig, a, b).quotient;
    case Op::BvUrem: return divide(aig, a, b).remainder;
    case Op::BvSdiv:
    case Op::BvSrem:
    case Op::BvSmod: return divide_signed(aig, op, a, b);
    case Op::BvShl: return reversed(shifted_down(aig, reversed(a), b, kZero));
    case Op::BvLshr: return shifted_down(aig, a, b, kZero);
    case Op::BvAshr: return shifted_down(aig, a, b, a.back());
    case Op::BvUle: return {negation(below(aig, b, a))};
    case Op::BvUlt: return {below(aig, a, b)};
    case Op::BvSle: return {negation(below(aig, with_sign_flipped(b), with_sign_flipped(a)))};
    case Op::BvSlt: return {below(aig, with_sign_flipped(a), with_sign_flipped(b))};
    case Op::Concat: return joined(b, a);
    case Op::Extract: return {a.begin() + indices.second, a.begin() + indices.first + 1};
    case Op::ZeroExtend: return joined(a, Lits(indices.first, kZero));
    case Op::SignExtend: return joined(a, Lits(indices.first, a.back()));
    default: throw Unsupported("the operator " + std::string(info(op).name) + ", at the level of bits");
  }
}

}  // namespace hone::bits
