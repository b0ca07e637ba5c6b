#pragma once

#include <absl/functional/function_ref.h>

#include "hone/core/budget.h"
#include "hone/core/threads/control.h"

namespace hone::threads {

/// The runs of a concurrent program as those of one automaton, whose locations are the controls.
struct Interleaving {
  Program program;
  std::vector<Control> controls;      ///< For each location. An error location has an empty one.
  std::vector<std::uint64_t> moving;  ///< For each location, what the `Chooser` said.
  std::vector<EdgeId> origins;        ///< For each edge.
  LocationId
      too_many_threads;  ///< An error location, where a second instance of a replicated thread would start.
};

/// A bit for each thread that is to move from a location; 0 for all. It is not asked while a thread is in an
/// atomic section.
using Chooser = absl::FunctionRef<std::uint64_t(LocationId, const Control&)>;

inline auto as_listed(std::span<const std::uint64_t> moving) {
  return [moving](LocationId location, const Control& /*control*/) {
    return location < moving.size() ? moving[location] : 0;
  };
}

/// Throws `Unsupported` on a memory model, and on too many controls.
Interleaving interleave(const ConcurrentProgram& program, const Sharing& sharing, Chooser choose,
                        const Budget& budget);

/// The program in which no edge writes these variables, and each use of one finds any value. It has all runs
/// of the given one, on the same edges.
ConcurrentProgram ignoring(Context& ctx, ConcurrentProgram program, std::span<const Term> variables);

/// The program that a proof is about, and the interleaving that its choices give. That they are allowed is
/// not checked.
Interleaving interleave(Context& ctx, const ConcurrentProgram& program,
                        const ConcurrentProgram::Interleavings& proof, const Budget& budget);

}  // namespace hone::threads
