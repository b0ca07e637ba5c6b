#pragma once

#include <vector>

#include <llvm/ADT/StringRef.h>

#include "hone/formalisms/c/detail/clang/graph.h"

namespace hone::c::front {

/// The result of one of the numeric functions that operators give exactly; null for any other. The name is
/// without `__builtin_`.
Value numeric_model(Graph& graph, llvm::StringRef name, const std::vector<Value>& arguments);

}  // namespace hone::c::front
