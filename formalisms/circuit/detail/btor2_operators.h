#pragma once

#include <span>
#include <string_view>

#include "hone/core/context.h"

/// BTOR2's operators as terms. A value of one bit is a Boolean, except within arrays.
namespace hone::detail::btor2 {

Term as_word(Context& ctx, Term term);
/// A word of one bit becomes a Boolean.
Term as_value(Context& ctx, Term term);
Term inverted(Context& ctx, Term term);

struct Operator {
  std::string_view name;
  std::size_t operands;
  /// Throws `SortError`. The result may be a word of one bit.
  Term (*apply)(Context& ctx, std::span<const Term> operands, Indices numerals);
  std::size_t numerals = 0;
};

const Operator* find_operator(std::string_view name);

}  // namespace hone::detail::btor2
