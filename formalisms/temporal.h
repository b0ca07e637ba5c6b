#pragma once

#include <span>

#include "hone/core/context.h"
#include "hone/core/temporal.h"
#include "hone/core/variable.h"
#include "hone/formalisms/source.h"

namespace hone {

/// `State` has no temporal operators, so each of its formulas is an atom.
enum class Logic : std::uint8_t { State, Ltl, Ctl };

/// Reads a formula over the variables, in the syntax of docs/liveness.md. Throws `InputError`.
Temporal read_formula(Context& ctx, const Source& source, std::span<const Variable> variables, Logic logic);

/// The same for the `length` bytes at `offset` in `source.text()`.
Temporal read_formula(Context& ctx, const Source& source, std::size_t offset, std::size_t length,
                      std::span<const Variable> variables, Logic logic);

}  // namespace hone
