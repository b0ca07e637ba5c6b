#pragma once

#include "hone/formalisms/evidence/detail/json.h"
#include "hone/formalisms/evidence/schema.h"

namespace hone::detail::evidence {

/// For each edge or clause, the members of a step that name and describe it, without braces.
std::vector<std::string> step_members(std::span<const StepInfo> infos, const char* index_key);

/// Reads those members. Throws `EvidenceMismatch` unless they agree with `infos`.
std::uint32_t step_index(const Field& step, const char* key, std::span<const StepInfo> infos);

}  // namespace hone::detail::evidence
