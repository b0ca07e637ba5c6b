#pragma once

#include <string>
#include <string_view>

#include "hone/checkers/report.h"
#include "hone/solver/solver.h"

/// Reports as bytes, for a parent process. Both ends are the same program, so nothing is versioned.
namespace hone::detail {

/// A report without its evidence and its record.
std::string pack_progress(const Report& report);
Report unpack_progress(std::string_view bytes);

std::string pack_result(const Session& session, const Query& query, const Report& report);
/// Adds the sender's statistics to the session's. The verdict is unknown if its evidence cannot be read.
Report unpack_result(Session& session, const Query& query, std::string_view bytes);

std::string pack_record(const SearchRecord& record);
SearchRecord unpack_record(std::string_view bytes);

}  // namespace hone::detail
