#pragma once

#include <absl/functional/function_ref.h>

#include "hone/core/threads/sharing.h"

namespace hone::threads {

/// What an edge evaluates, and what it overwrites.
struct Uses {
  std::vector<Term> terms;
  std::span<const Update> updates;
};

/// For each location, the places of the variables whose values its thread may yet use, or hand to a thread
/// that it starts.
std::vector<std::set<std::uint32_t>> live_variables(const Context& ctx, const ConcurrentProgram& program,
                                                    const Sharing& sharing,
                                                    std::span<const Variable> variables,
                                                    absl::FunctionRef<Uses(EdgeId)> uses_of);

}  // namespace hone::threads
