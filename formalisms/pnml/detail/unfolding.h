#pragma once

#include "hone/formalisms/pnml/detail/colours.h"
#include "hone/formalisms/pnml/detail/graph.h"

namespace hone::detail::pnml {

/// A place for each colour of a place, and a transition for each binding of variables that satisfies a guard.
Net unfold(XmlFile& file, Colours& colours, const Skeleton& skeleton);

}  // namespace hone::detail::pnml
