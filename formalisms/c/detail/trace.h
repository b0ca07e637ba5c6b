#pragma once

#include "hone/formalisms/c/lowered.h"
#include "hone/formalisms/evidence/commentary.h"

namespace hone::c::detail {

/// A counterexample with a remark for each pass over a source line, each call and each return, and one for
/// the failure. The library's steps count as those of the line that calls it.
Commentary tell_run(const Context& ctx, const Lowered& lowered, const Form& form, const Run& run);

}  // namespace hone::c::detail
