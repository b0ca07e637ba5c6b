#pragma once

#include <span>

#include "hone/core/horn_system.h"
#include "hone/core/program.h"

/// What the evidence about a program's accepting edges means.
namespace hone {

bool has_accepting_edges(const Program& program);
bool has_accepting_clauses(const HornSystem& system);

/// A program without accepting edges that fails where this one does, and on taking more than `most` of
/// them. Location `l` after `n` of them is `n * program.locations.size() + l`; edges are numbered likewise.
/// One that has none stays as it is. Throws `Unsupported` if the result is too large.
Program count_acceptances(const Program& program, std::uint32_t most);

/// The variables that can bear on whether these edges, taken in any order, are possible. If they have the
/// same values after a cycle of the edges as before it, it can be taken for ever.
std::vector<Term> steering_variables(const Context& ctx, const Program& program,
                                     std::span<const EdgeId> edges);

}  // namespace hone
