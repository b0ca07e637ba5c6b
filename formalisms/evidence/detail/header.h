#pragma once

#include "hone/core/induction.h"
#include "hone/core/repetition.h"
#include "hone/formalisms/evidence/detail/json.h"

/// The members of an evidence file that can be read without a model. Each throws `InputError`.
namespace hone::detail::evidence {

void require_known_format(const Source& source, const Field& root);
std::vector<Repetition> repetitions_of(const Field& root);
Induction induction_of(const Field& root);
/// Empty if there is no such member.
std::vector<Field> optional_list(const Field& object, const char* key);

}  // namespace hone::detail::evidence
