#pragma once

#include <memory>

#include "hone/solver/solver.h"

namespace hone {

/// The cvc5 back end, in `hone::cvc5`, which exists only if the build found cvc5. Use and destroy it on one
/// thread. cvc5 cannot be interrupted, so a long check notices a cancellation or the memory limit late.
std::unique_ptr<Backend> make_cvc5(Session& session);

}  // namespace hone
