#pragma once

#include <map>

#include <absl/functional/function_ref.h>

#include "hone/formalisms/c/lowered.h"

namespace hone::c::detail {

struct Input {
  const ir::Function::Edge* edge;
  ir::Where where;
  /// As a C constant. A pointer is `0` or empty, since C cannot name another.
  std::string text;
  /// Of an integer, or the bits of a float.
  std::optional<Number> number;
};

/// Visits each input that a run takes, in order. After so many as are `wanted`, it may pass over some.
void for_each_input(const Context& ctx, const Lowered& lowered, const Run& run,
                    absl::FunctionRef<void(const Input&)> visit, std::size_t wanted = SIZE_MAX);

/// Lets each line that chooses nothing but numbers from outside take only the given ones, in order.
void fix_inputs(Context& ctx, Lowered& lowered, const std::map<std::uint32_t, std::vector<Number>>& inputs);

}  // namespace hone::c::detail
