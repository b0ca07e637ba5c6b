#pragma once

#include "hone/formalisms/c/detail/ir_contracts.h"

namespace hone::c::detail {

/// Parses an expression in C's syntax, or `Name(int x) { expression }`. It reports a fault in the result.
ir::Predicate parse_predicate(const std::string& text, bool is_alias);

}  // namespace hone::c::detail
