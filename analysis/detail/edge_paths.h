#pragma once

#include <optional>
#include <vector>

#include <absl/functional/function_ref.h>

#include "hone/core/program.h"

/// The parts of `UnfoldedLts` that do not depend on the type of its actions. Each edge holds one relation.
namespace hone::detail {

/// `declared`, and then the other variables that the edges read or write, in order of creation.
std::vector<Variable> with_variables_of_edges(const Context& ctx, const Program& program,
                                              std::vector<Variable> declared);

bool have_same_terms(const Relation& relation, const Relation& other);

/// A path of `length` edges from the initial location, each of which `fits` its step. It ends at an error or,
/// with `loop_from`, where it was before that step, having taken an accepting edge since.
std::optional<std::vector<EdgeId>> violating_path(const Program& program, std::size_t length,
                                                  std::optional<std::size_t> loop_from,
                                                  absl::FunctionRef<bool(std::size_t step, EdgeId)> fits);

/// The steps of a run with every round of its repetitions.
std::vector<Run::Step> written_out(const Run& run);

}  // namespace hone::detail
