#pragma once

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {

/// Once the checks are known: gives the machine a departure for each leeway of its steps that can matter, and
/// each event its payload.
void finish_machine(Elaborator& elaborator);

}  // namespace hone::sysml::detail
