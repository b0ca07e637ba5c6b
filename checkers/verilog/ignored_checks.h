#pragma once

#include "hone/formalisms/source.h"

namespace hone::detail {

/// Throws `Unsupported` on a check that Yosys would read and then leave out or cut off from its signals.
void refuse_ignored_checks(const Source& source);

}  // namespace hone::detail
