#pragma once

#include <absl/functional/function_ref.h>

#include "hone/formalisms/c/detail/lowered.h"

namespace hone::c::detail {

/// Visits each input that a run takes, in order, with its value as a C constant. A pointer is `0` or empty,
/// since C cannot name another.
void for_each_input(const Context& ctx, const Lowered& lowered, const Run& run,
                    absl::FunctionRef<void(const ir::Function::Edge& edge, const std::string& value)> visit);

}  // namespace hone::c::detail
