#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "hone/solver/solver.h"

namespace hone {

/// The back ends in this build, the default first: `z3`, and `cvc5` if it was found.
std::span<const std::string_view> backend_names();

/// Throws `InputError` if this build has no such back end.
std::unique_ptr<Backend> make_backend(std::string_view name, Session& session);

}  // namespace hone
