#pragma once

#include "hone/formalisms/sysml/catalogue.h"
#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {

/// What the question has left out on purpose.
struct Exemptions {
  bool behaviour = false;     ///< States and actions, which another problem covers.
  bool requirements = false;  ///< Some were selected, so the others do not count.
};

/// Goes through all that may bear on a scope once it has been elaborated, and notes a gap for whatever has no
/// meaning in the problem and is not known to be harmless. Returns the features whose values cannot be
/// trusted for that reason; the scope must be elaborated again without them.
Unknowns audit(Elaborator& elaborator, Catalogue& catalogue, const Element& scope, Exemptions exemptions);

}  // namespace hone::sysml::detail
