#pragma once

#include <string>

#include "hone/formalisms/c/detail/clang/values.h"

/// The arithmetic of predicates: each integer result has a type that is wide enough for it, and no operation
/// is undefined. Floats are the machine's. Bad operands throw `std::invalid_argument`, with a message for the
/// user.
namespace hone::c::front::exact {

/// A number or a character, as C writes them.
Value literal(const std::string& text);
/// The bytes of a string or a character literal, without its quotes.
std::string unquoted(const std::string& text);
Value number(const llvm::APSInt& value);

Value prefix(const std::string& op, const Value& operand);
Value infix(const std::string& op, const Value& left, const Value& right);
Value conditional(const Value& condition, const Value& then, const Value& otherwise);

}  // namespace hone::c::front::exact
