#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "hone/solver/solver.h"

namespace hone {

/// The solver libraries in this build: `z3`, and `cvc5` if it was found.
std::span<const std::string_view> backend_names();

/// That of the solver's library, such as `4.8.12`. Empty if this build has no such back end.
std::string backend_version(std::string_view name);

/// One of those, or `simplex`, which is hone's own and leaves the rest to Z3. Throws `InputError` on any
/// other name.
std::unique_ptr<Backend> make_backend(std::string_view name, Session& session);

}  // namespace hone
