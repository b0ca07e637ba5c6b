#pragma once

#include <string>

#include "hone/core/form.h"

namespace hone::test {

/// The stored evidence file of this kind.
std::string fixture(const std::string& kind);
/// What reading an evidence file throws, or "accepted".
std::string evidence_refusal(Context& ctx, const Form& form, const std::string& text);

}  // namespace hone::test
