#pragma once

#include "hone/formalisms/text/detail/parser.h"

namespace hone::sysml::detail::parsing {

using hone::detail::Grammar;
using hone::detail::Syntax;
using hone::detail::Token;

/// SysML and KerML reserve different words. One parser reads both, since it knows a word only if it is
/// reserved.
enum class Language : std::uint8_t { SysML, KerML };

/// What a phrase is. Operators of one shape differ in their `Syntax::sign`.
enum class Shape : std::uint8_t {
  // clang-format off
  Operand, Boolean, Number, String, Infinity, Null, Parentheses, Operator, Classify, Metadata,
  Member, Select, Arrow, Call, Index, Quantity,
  Item, NamedItem, Arguments,
  // clang-format on
};

/// Its main category is `expression`. The foreign phrases are `reference` (`a::b`), `chain` (`a::b.c`),
/// `body` (`{ ... }`), `selector` (a reference or a body) and `operand` (a selector, or `new` and a chain).
const Grammar& grammar(Language language);
Shape shape(const Syntax& phrase);

}  // namespace hone::sysml::detail::parsing
