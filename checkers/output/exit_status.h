#pragma once

#include <cstdint>

namespace hone::cli {

enum ExitStatus : std::uint8_t { Holds = 0, Violated = 1, BadInput = 2, Undecided = 3, InternalFault = 70 };

}  // namespace hone::cli
