#pragma once

#include "hone/formalisms/c/model.h"
#include "hone/formalisms/evidence/commentary.h"

namespace hone::c::detail {

/// What `explain` says. The files are those of the model's unit.
Commentary comment_on(Context& ctx, const Model& model, const Form& form, const Evidence& evidence);

}  // namespace hone::c::detail
