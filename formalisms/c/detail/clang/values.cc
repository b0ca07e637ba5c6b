#include "hone/formalisms/c/detail/clang/values.h"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>

namespace hone::c::front {
namespace {

using llvm::APInt;
using llvm::APSInt;

/// Wide enough that no operation on two constants overflows.
constexpr unsigned kExactBits = 320;

APSInt exact(const APSInt& number) { return APSInt(number.extOrTrunc(kExactBits), false); }

APSInt wrapped(const APSInt& number, Type type) {
  return APSInt(number.extOrTrunc(type.bits), type.kind != Type::Kind::Signed);
}

bool fits(const APSInt& number, Type type) { return APSInt::isSameValue(number, wrapped(number, type)); }

Value constant(std::string digits, Type type) {
  return std::make_shared<const ir::Expression>(ir::Expression{Op::Constant, type, {}, 0, std::move(digits)});
}

std::optional<APSInt> fold(Op op, const APSInt& a, const APSInt& b, Type type) {
  switch (op) {
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::BitAnd: return a & b;
    case Op::BitOr: return a | b;
    case Op::BitXor: return a ^ b;
    case Op::Divide:
    case Op::Remainder:
      if (b.isZero() || !fits(a / b, type)) return std::nullopt;
      return op == Op::Divide ? a / b : a % b;
    case Op::ShiftLeft:
    case Op::ShiftRight:
      if (b < 0 || b >= type.bits || (op == Op::ShiftLeft && a < 0)) return std::nullopt;
      return op == Op::ShiftLeft ? a << b.getZExtValue() : a >> b.getZExtValue();
    default: return std::nullopt;
  }
}

/// The number of a pointer that is computed from null, as in `&((T*)0)->member`.
std::optional<APSInt> absolute_address(const Value& pointer) {
  if (is_zero(pointer)) return exact(APSInt::get(0));
  if (pointer->op == Op::Convert) return known(pointer->operands[0]);
  if (!pointer->is_derived_pointer()) return std::nullopt;
  auto base = absolute_address(pointer->operands[0]);
  if (base && pointer->op == Op::Field) return *base + exact(APSInt::get(pointer->number));
  if (pointer->op != Op::Offset) return base;
  const auto index = known(pointer->operands[1]);
  if (!base || !index) return std::nullopt;
  return *base + *index * exact(APSInt::get(pointer->number));
}

bool is_widened_condition(const Value& value) {
  return value->op == Op::Convert && value->operands[0]->type == kBool && is_integer(value->type);
}

Value mask(unsigned width, Type type) { return integer(APSInt(APInt::getAllOnes(width)), type); }

Value shifted(const Value& value, int left) {
  if (left == 0) return value;
  return binary(left > 0 ? Op::ShiftLeft : Op::ShiftRight, value, integer(std::abs(left), value->type));
}

Type word_for(Type type) { return {Type::Kind::Unsigned, std::max(type.bits, 32U)}; }

}  // namespace

Value make(Op op, Type type, std::vector<Value> operands, std::int64_t number) {
  return std::make_shared<const ir::Expression>(ir::Expression{op, type, std::move(operands), number});
}

Value integer(const APSInt& number, Type type) {
  return constant(llvm::toString(wrapped(number, type), 10, type.kind == Type::Kind::Signed), type);
}

Value integer(std::int64_t number, Type type) { return integer(APSInt::get(number), type); }

Value floating(const llvm::APFloat& number, Type type) {
  APInt bits = number.bitcastToAPInt();
  if (bits.getBitWidth() == 80) bits = bits.extractBits(16, 64).concat(bits.trunc(63));
  return constant(llvm::toString(bits, 10, false), type);
}

std::optional<APSInt> known(const Value& value) {
  if (value->op != Op::Constant || !is_integer(value->type)) return std::nullopt;
  return APSInt(APInt(kExactBits, value->digits, 10), false);
}

bool is_zero(const Value& value) { return value->op == Op::Constant && value->digits == "0"; }

Value convert(const Value& value, Type type) {
  if (value->type == type) return value;
  if (type == kBool) return truth(value);
  if (is_zero(value)) return integer(0, type);
  if (is_integer(type)) {
    if (const auto number = known(value)) return integer(*number, type);
    if (is_widened_condition(value)) return convert(value->operands[0], type);
    const auto address = is_pointer(value->type) ? absolute_address(value) : std::nullopt;
    if (address && *address >= 0 && address->getActiveBits() < value->type.bits)
      return integer(*address, type);
  }
  return make(Op::Convert, type, {value});
}

Value truth(const Value& value) {
  if (value->type == kBool) return value;
  if (is_zero(value)) return integer(0, kBool);
  if (known(value)) return integer(1, kBool);
  if (is_widened_condition(value)) return value->operands[0];
  if (is_pointer(value->type)) return make(Op::Convert, kBool, {value});
  if (value->op == Op::Choose)
    return choose(value->operands[0], truth(value->operands[1]), truth(value->operands[2]));
  return negation(make(Op::Equal, kBool, {value, integer(0, value->type)}));
}

Value negation(const Value& condition) {
  if (known(condition)) return integer(is_zero(condition) ? 1 : 0, kBool);
  return condition->op == Op::Not ? condition->operands[0] : make(Op::Not, kBool, {condition});
}

Value unary(Op op, const Value& operand) {
  const Type type = operand->type;
  if (const auto number = known(operand)) {
    if (op == Op::Complement) return integer(~*number, type);
    if (op == Op::Negate && (type.kind == Type::Kind::Unsigned || fits(-*number, type)))
      return integer(-*number, type);
  }
  return make(op, type, {operand});
}

Value binary(Op op, const Value& left, const Value& right) {
  const Type type = left->type;
  const auto a = known(left);
  const auto b = known(right);
  const auto result = a && b ? fold(op, *a, *b, type) : std::nullopt;
  if (result && (type.kind == Type::Kind::Unsigned || fits(*result, type))) return integer(*result, type);
  return make(op, type, {left, right});
}

Value compare(Op op, const Value& left, const Value& right) {
  const auto a = known(left);
  const auto b = known(right);
  if (a && b) {
    const bool holds = op == Op::Equal ? *a == *b : op == Op::Less ? *a < *b : *a <= *b;
    return integer(holds ? 1 : 0, kBool);
  }
  if (op == Op::Equal && a) return compare(op, right, left);
  if (op == Op::Equal && b && is_widened_condition(left)) {
    if (*b == 0) return negation(left->operands[0]);
    if (*b == 1) return left->operands[0];
  }
  return make(op, kBool, {left, right});
}

Value both(const Value& left, const Value& right) {
  if (known(left)) return is_zero(left) ? left : right;
  return known(right) && !is_zero(right) ? left : make(Op::And, kBool, {left, right});
}

Value either(const Value& left, const Value& right) {
  if (known(left)) return is_zero(left) ? right : left;
  return is_zero(right) ? left : make(Op::Or, kBool, {left, right});
}

Value choose(const Value& condition, const Value& then, const Value& otherwise) {
  if (known(condition)) return is_zero(condition) ? otherwise : then;
  if (then->type == kBool && known(then) && known(otherwise) && is_zero(then) != is_zero(otherwise))
    return is_zero(then) ? negation(condition) : condition;
  return make(Op::Choose, then->type, {condition, then, otherwise});
}

Value load(const Value& pointer, Type type) { return make(Op::Load, type, {pointer}); }

Value offset(const Value& pointer, const Value& index, std::int64_t scale) {
  return is_zero(index) ? pointer : make(Op::Offset, pointer->type, {pointer, index}, scale);
}

Value offset(const Value& pointer, std::uint64_t bytes) {
  return bytes == 0 ? pointer : make(Op::Field, pointer->type, {pointer}, static_cast<std::int64_t>(bytes));
}

Value bounded(const Value& index, std::uint64_t length) {
  const auto limit = static_cast<std::int64_t>(length);
  const auto number = known(index);
  return number && *number >= 0 && *number < limit ? index : make(Op::Bounded, index->type, {index}, limit);
}

Value marked(Op op, const Value& pointer, std::int64_t number) {
  return is_zero(pointer) || !is_pointer(pointer->type) ? pointer
                                                        : make(op, pointer->type, {pointer}, number);
}

Value load_bits(ByteAt byte_at, unsigned shift, unsigned width, Type type) {
  const Type word = word_for(type);
  Value bits;
  for (unsigned i = 0; 8 * i < shift + width; ++i) {
    const Value byte = convert(byte_at(i), word);
    const Value part = shifted(byte, static_cast<int>(8 * i) - static_cast<int>(shift));
    bits = bits ? binary(Op::BitOr, bits, part) : part;
  }
  bits = binary(Op::BitAnd, bits, mask(width, word));
  if (type.kind == Type::Kind::Signed) {
    const Value sign = shifted(integer(1, word), static_cast<int>(width) - 1);
    bits = binary(Op::Subtract, binary(Op::BitXor, bits, sign), sign);
  }
  return convert(bits, type);
}

Value byte_with_bits(ByteAt byte_at, unsigned shift, unsigned width, unsigned index, const Value& value) {
  const Type word = word_for(value->type);
  const int distance = static_cast<int>(shift) - static_cast<int>(8 * index);
  const Value covered = binary(Op::BitAnd, shifted(mask(width, word), distance), mask(8, word));
  const Value part = binary(Op::BitAnd, shifted(convert(value, word), distance), covered);
  if (*known(covered) == 255) return convert(part, kByte);
  const Value old = convert(byte_at(index), word);
  const Value kept = binary(Op::BitAnd, old, binary(Op::BitXor, covered, mask(8, word)));
  return convert(binary(Op::BitOr, kept, part), kByte);
}

}  // namespace hone::c::front
