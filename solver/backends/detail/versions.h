#pragma once

#include <string>

namespace hone::detail {

/// Each is defined in its back end's library.
std::string z3_version();
std::string cvc5_version();

}  // namespace hone::detail
