#pragma once

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {

/// The features that have been evaluated so far, by each of their names.
using Evaluated = std::map<std::string_view, std::vector<Place>>;
Evaluated evaluated_features(Elaborator& elaborator);

/// A feature takes its value from a binding, a flow or a redefinition through a chain only where that leads
/// straight down to it. This finds each one that concerns an evaluated feature and has not been honoured.
/// `links` are those of the scope, whether or not their owners have instances.
Unknowns audit_links(Elaborator& elaborator, const Elements& links);

}  // namespace hone::sysml::detail
