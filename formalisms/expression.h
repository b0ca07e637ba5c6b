#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "hone/core/context.h"
#include "hone/core/variable.h"
#include "hone/formalisms/source.h"

namespace hone {

/// Reads an expression of any sort, in the syntax of docs/liveness.md without the temporal operators. It may
/// name the variables that are not temporary. Throws `InputError`.
///
/// If `sort` is given, the expression must have it: a literal such as `3` or `Red` takes that sort, and an
/// integer is promoted to a real. Give `Sort::boolean()` for a guard, and the variable's for a right-hand
/// side.
Term read_expression(Context& ctx, const Source& source, std::span<const Variable> variables,
                     std::optional<Sort> sort = std::nullopt);

/// The same for the `length` bytes at `offset` in `source.text()`. Errors have their place in the whole
/// source. Throws `std::out_of_range` if the bytes are not all in the text.
Term read_expression(Context& ctx, const Source& source, std::size_t offset, std::size_t length,
                     std::span<const Variable> variables, std::optional<Sort> sort = std::nullopt);

}  // namespace hone
