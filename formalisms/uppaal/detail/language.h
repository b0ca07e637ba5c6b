#pragma once

#include <absl/functional/function_ref.h>

#include "hone/formalisms/text/detail/parser.h"

namespace hone::detail::uppaal {

/// Declarations, statements and expressions are walked recursively, so they nest at most this deep.
inline constexpr int kMaxNesting = 400;

/// What a phrase is. Operators of one shape differ in their `Syntax::sign`.
enum class Shape : std::uint8_t {
  // clang-format off
  Name, Number, Fraction, Truth, Deadlock, Parentheses, Index, Member, Call, Rate,
  Prefix, Postfix, Sign, Not, Arithmetic, Comparison, And, Or, Imply, Xor, Conditional, Assignment, Quantifier,
  Braces, Item, NamedItem, List,
  IntType, RangeType, ScalarType, BoolType, ClockType, ChannelType, VoidType,
  // clang-format on
};

/// Its categories are `expression`, `initialiser`, `channel` and `type`, which leaves out structs.
const Grammar& grammar();
/// The same with the token `-->`, which in a function would spoil `i-->0`.
const Grammar& query_grammar();
Shape shape(const Syntax& phrase);

/// The arguments of a call.
std::vector<const Syntax*> items(const Syntax& phrase);
/// Visits a phrase and all within it, without recursion.
void for_each_phrase(const Syntax& root, absl::FunctionRef<void(const Syntax&)> visit);
bool is_update(const Syntax& phrase);

[[noreturn]] void unsupported(const Token& at, std::string_view feature);

/// Counts one level of recursion for as long as it lives.
class Nesting {
 public:
  Nesting(int& depth, const Token& at);
  ~Nesting() { --*depth_; }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;

 private:
  int* depth_;
};

}  // namespace hone::detail::uppaal
