#pragma once

#include "hone/checkers/cli/messenger.h"
#include "hone/checkers/registry.h"

namespace hone::cli {

/// What a command does with the model's property.
enum class PropertyUse : std::uint8_t { Needed, Shown, Ignored };

/// The model of the options as one form.
Form read_form(Session& session, const Messenger& messenger, const Options& options, PropertyUse use);

/// The error's report, and a note if it is about a file whose content and extension disagree.
std::string with_format_note(const InputError& error);

}  // namespace hone::cli
