#pragma once

#include "hone/formalisms/c/lowered.h"
#include "hone/formalisms/query.h"

/// Which lines of a program its runs come to.
namespace hone::c::detail {

/// Those on which a statement starts, in the functions that the entry can come to use.
std::set<SourceLine> lines_of_code(const ir::Unit& unit);
std::set<SourceLine> lines_on(const Lowered& lowered, const Run& run);
/// See `Query::reaching_lines`. A run that comes to what cannot be modelled might come to any line.
Lowered reaching(Context& ctx, Lowered lowered, const std::set<SourceLine>& lines, bool goes_on);

}  // namespace hone::c::detail
