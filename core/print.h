#pragma once

#include <string>
#include <string_view>

#include "hone/core/context.h"
#include "hone/core/datatypes.h"
#include "hone/core/statement.h"

namespace hone {

/// `name` as an SMT-LIB symbol, in bars where it needs them. No symbol can hold `|` or `\`, so these
/// two and `%` are written `%7C`, `%5C` and `%25`.
std::string smtlib_symbol(std::string_view name);
/// The very symbol that an SMT-LIB file has declared, which `smtlib_symbol` would change if it holds a `%`.
std::string declared_symbol(const std::string& name);
/// The function that a measure of a datatype is printed as.
std::string measure_symbol(Sort sort, Measure measure);
std::string smtlib_sort(Sort sort);

/// SMT-LIB text, of a size linear in the term's graph: large shared subterms are bound by `let`.
/// An enumeration literal reads `(as literal Sort)`. Operators keep core's total meaning.
std::string to_smtlib(const Context& ctx, Term term);
std::string to_smtlib(Sort sort, const Value& value);

/// Infix text for people, such as `x + 1 <= y and not done`; large shared subterms follow a `where`.
std::string to_text(const Context& ctx, Term term);
std::string to_text(Sort sort, const Value& value);
/// One line.
std::string to_text(const Context& ctx, const Stmt& statement);

}  // namespace hone
