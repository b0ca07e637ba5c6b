#pragma once

#include "hone/core/context.h"
#include "hone/formalisms/smtlib/detail/sexpr.h"

namespace hone::detail::smtlib {

/// `12`, `1.5`, `#b101` or `#xff`.
Term read_literal(Context& ctx, const Source& source, const SExpr& literal);
/// `(_ bv5 8)`, or a special float such as `(_ +oo 8 24)`.
Term read_indexed_literal(Context& ctx, const Source& source, const SExpr& literal);

}  // namespace hone::detail::smtlib
