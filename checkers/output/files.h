#pragma once

#include <string>
#include <string_view>

#include "hone/checkers/process/program.h"

namespace hone::cli {

/// To standard output. Throws `InputError` if that fails, unless its reader has gone.
void print(std::string_view text);

/// Throws `InputError` now if `path` could not be written later.
void require_writable(const std::string& path);

/// Writes a file whole, or leaves it as it was and throws `InputError`. One that the user names is written
/// through `PlannedOutputs`.
void write_file(const std::string& path, std::string_view content);

/// `--emit-tests *.c` would otherwise destroy the first of the files. Throws `InputError` if `path` holds
/// code that does not start with `first_line`, as what the option writes does.
void refuse_to_replace_a_source(const std::string& path, std::string_view first_line,
                                const std::string& option);

}  // namespace hone::cli
