#pragma once

#include <optional>
#include <vector>

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include "hone/formalisms/c/detail/ir.h"

/// Makers of expressions. They fold integer constants, unless the result is undefined.
namespace hone::c::front {

using ir::kBool;
using ir::Type;
using ir::Value;
using Op = ir::Expression::Op;

inline constexpr Type kInt{Type::Kind::Signed, 32};
inline constexpr Type kByte{Type::Kind::Unsigned, 8};

inline bool is_integer(Type type) {
  return type.kind == Type::Kind::Signed || type.kind == Type::Kind::Unsigned;
}
inline bool is_float(Type type) { return type.kind == Type::Kind::Float; }
inline bool is_pointer(Type type) { return type.kind == Type::Kind::Pointer; }

Value make(Op op, Type type, std::vector<Value> operands, std::int64_t number = 0);
/// Wraps around. For a float or a pointer, the number must be 0.
Value integer(const llvm::APSInt& number, Type type);
Value integer(std::int64_t number, Type type);
Value floating(const llvm::APFloat& number, Type type);
/// The value of an integer constant.
std::optional<llvm::APSInt> known(const Value& value);
/// Whether it is the constant 0, +0.0 or null.
bool is_zero(const Value& value);

Value convert(const Value& value, Type type);
Value truth(const Value& value);
Value negation(const Value& condition);
Value unary(Op op, const Value& operand);
Value binary(Op op, const Value& left, const Value& right);
Value compare(Op op, const Value& left, const Value& right);
Value both(const Value& left, const Value& right);
Value either(const Value& left, const Value& right);
Value choose(const Value& condition, const Value& then, const Value& otherwise);

Value load(const Value& pointer, Type type);
Value offset(const Value& pointer, const Value& index, std::int64_t scale);
/// To a part of what it points to.
Value offset(const Value& pointer, std::uint64_t bytes);
Value bounded(const Value& index, std::uint64_t length);
/// One of the operators that leave an address as it is.
Value marked(Op op, const Value& pointer, std::int64_t number = 0);

/// Bit-fields, which start `shift` bits into the first of some bytes.
using ByteAt = llvm::function_ref<Value(unsigned index)>;
Value load_bits(ByteAt byte_at, unsigned shift, unsigned width, Type type);
/// What byte `index` of the field's bytes holds once the field is set to `value`.
Value byte_with_bits(ByteAt byte_at, unsigned shift, unsigned width, unsigned index, const Value& value);

}  // namespace hone::c::front
