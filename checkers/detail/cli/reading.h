#pragma once

#include <string>
#include <vector>

#include "hone/checkers/detail/settings.h"

namespace hone::cli {

/// `list_queries`, which also refuses a `--query` that names none of them.
std::vector<std::string> queries_of(const Source& source, const ReadOptions& read);

/// For the commands that look at a model and ask nothing of it.
Form read_without_property(Session& session, const Source& source, const Settings& settings);

/// The error's report, and a note if it is about a file whose content and extension disagree.
std::string with_format_note(const InputError& error);

}  // namespace hone::cli
