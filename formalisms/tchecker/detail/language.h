#pragma once

#include <cstdint>
#include <string_view>

#include "hone/formalisms/text/detail/parser.h"

namespace hone::detail::tchecker {

inline constexpr std::string_view kExpression = "expression";

/// The rules for expressions, in the order of the grammar's table.
enum class Shape : std::uint8_t {
  // clang-format off
  Literal, Name, Element, Parentheses, Conditional, And, Not,
  Below, AtMost, Above, AtLeast, Equal, Unequal,
  Plus, Minus, Times, Quotient, Remainder, Negative,
  // clang-format on
};

inline Shape shape_of(const Syntax& syntax) { return static_cast<Shape>(syntax.rule); }

Grammar make_grammar();

/// The text for the shared lexer, which knows no `#`. All that is left keeps its line and column.
Source without_comments(const Source& source);

}  // namespace hone::detail::tchecker
