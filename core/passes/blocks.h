#pragma once

#include <cstdint>

#include "hone/core/budget.h"
#include "hone/core/passes/pass.h"
#include "hone/core/program.h"

namespace hone {

enum class Encoding : std::uint8_t {
  SingleBlock,  ///< One edge for each edge.
  LargeBlock,   ///< One edge for all loop-free paths between two loop heads: chains and branches merge.
};

/// Makes every statement a simplified `Relation`, and drops the edges that cannot lead to an error.
/// Variables and locations stay as they are.
Transformed<Program, Program> to_blocks(Context& ctx, const Program& program, Encoding encoding,
                                        const Budget& budget);

/// The statement of an edge that `to_blocks` made. Throws `std::invalid_argument` on any other.
const Relation& relation_of(const Program::Edge& edge);

/// Adds to each edge of a result of `to_blocks` what `known`, an inductive invariant that is given at every
/// location, says about its source.
Transformed<Program, Program> assume_invariant(Context& ctx, const Program& blocks,
                                               const Program::Invariant& known);

}  // namespace hone
