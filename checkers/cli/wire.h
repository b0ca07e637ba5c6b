#pragma once

#include <string>
#include <string_view>

#include "hone/checkers/verifier.h"

/// Reports as bytes, for a parent process. Both ends are the same program, so nothing is versioned.
namespace hone::cli {

/// A report without its evidence.
std::string pack_progress(const Report& report);
Report unpack_progress(std::string_view bytes);

/// `unpack_progress` reads these bytes too.
std::string pack_result(const Session& session, std::span<const Form> forms, const Report& report);
/// Adds the sender's statistics to the session's. The verdict is unknown if its evidence cannot be read.
Report unpack_result(Session& session, std::span<const Form> forms, std::string_view bytes);

}  // namespace hone::cli
