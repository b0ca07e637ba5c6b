#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "hone/solver/solver.h"

namespace hone {

/// The back ends in this build, the default first: `z3`, and `cvc5` if it was found.
std::span<const std::string_view> backend_names();

/// That of the solver's library, such as `4.8.12`. Empty if this build has no such back end.
std::string backend_version(std::string_view name);

/// Throws `InputError` if this build has no such back end.
std::unique_ptr<Backend> make_backend(std::string_view name, Session& session);

}  // namespace hone
