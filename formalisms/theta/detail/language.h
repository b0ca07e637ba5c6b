#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "hone/formalisms/detail/term_factory.h"
#include "hone/formalisms/text/detail/parser.h"

/// The expressions and types that the text formats of the Theta model checker have in common.
namespace hone::detail::theta {

/// A set of formats.
using Dialects = std::uint8_t;
inline constexpr Dialects kCfa = 1;
inline constexpr Dialects kSts = 2;
inline constexpr Dialects kXsts = 4;

inline constexpr std::string_view kExpression = "expression";
inline constexpr std::string_view kType = "type";

/// A phrase whose parts have been given their meaning.
struct Operation {
  TermFactory* terms;
  const Syntax* syntax;
  std::span<Term> operands;
  std::span<const Sort> types;
};

/// A rule with its meaning.
struct Construct {
  /// What the elaborator must know beyond `build`.
  enum class Shape : std::uint8_t {
    // clang-format off
    Plain, Name, Parentheses, Equality, Conditional, Access, ArrayLiteral, Quantifier, Prime, Function,
    Part,  ///< Of a list. Its children count as those of the phrase that holds the list.
    BoolType, IntType, RatType, BitsType, FloatType, ArrayType, NamedType,
    // clang-format on
  };

  Dialects dialects;
  Rule rule;
  Term (*build)(const Operation& operation) = nullptr;
  Shape shape = Shape::Plain;
};

/// The table of one format.
class Language {
 public:
  /// `fixed` holds the words and symbols of its declarations and statements.
  Language(Dialects dialect, std::span<const std::string_view> fixed);

  const Grammar& grammar() const { return grammar_; }
  const Construct& construct(const Syntax& syntax) const { return *constructs_[syntax.rule]; }
  /// A sort as the format spells it.
  std::string type_name(Sort sort) const;

 private:
  Dialects dialect_;
  std::vector<const Construct*> constructs_;
  Grammar grammar_;
};

}  // namespace hone::detail::theta
