#pragma once

#include <string>
#include <vector>

#include "hone/checkers/cli/messenger.h"
#include "hone/checkers/options.h"
#include "hone/checkers/options/settings.h"

namespace hone::cli {

/// `list_queries`, which also refuses a `--query` that names none of them.
std::vector<std::string> queries_of(const Source& source, const ReadOptions& read);

/// Throws if there are several queries and `--query` chooses none, as leaving some out would change the
/// answer.
void require_one_query(const Source& source, const Options& options);

/// Those of the settings, with which a reader reports the files that it is led to.
ReadOptions observed_options(const Settings& settings, const Messenger& messenger);

/// For the commands that look at a model and ask nothing of it.
Form read_without_property(Session& session, const Messenger& messenger, const Source& source,
                           const Options& options);

/// The error's report, and a note if it is about a file whose content and extension disagree.
std::string with_format_note(const InputError& error);

}  // namespace hone::cli
