#pragma once

#include "hone/checkers/cli/messenger.h"
#include "hone/checkers/registry.h"

namespace hone::cli {

/// The model of the options as one form. Without `needs_property`, it may come without one.
Form read_form(Session& session, const Messenger& messenger, const Options& options, bool needs_property);

/// The error's report, and a note if it is about a file whose content and extension disagree.
std::string with_format_note(const InputError& error);

}  // namespace hone::cli
