#pragma once

#include "hone/formalisms/c/detail/ir_contracts.h"
#include "hone/formalisms/contracts/diagnostic.h"

namespace hone::c::detail {

/// Of the name or the sign that stands there.
SourcePosition position_of(const ir::Unit& unit, ir::Where where);
/// Of the statement, the expression or the alias that starts there.
SourcePosition position_of(const ir::Unit& unit, const ir::Contracts& contracts, ir::Where where);

/// Sets the message, the notes and the aliases.
void word(const ir::Unit& unit, const ir::Contracts& contracts, const ir::Obligation& obligation,
          Diagnostic& diagnostic);

}  // namespace hone::c::detail
