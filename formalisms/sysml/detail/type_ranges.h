#pragma once

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {

/// A configuration with a `Natural` of -1 is no instance. So where a check is false only together with a
/// derived or assigned value outside its type, that becomes an error instead of a violation. The same goes
/// for an individual behind a reference that breaks an assert of its type.
void fault_values_outside_their_types(Elaborator& elaborator);

}  // namespace hone::sysml::detail
