#pragma once

#include <string>
#include <string_view>

#include "hone/checkers/detail/settings.h"

namespace hone::cli {

/// False if it could not all be written; `errno` says why.
bool write_all(int descriptor, std::string_view bytes);
/// To standard output. Throws `InputError` if that fails, unless its reader has gone.
void print(std::string_view text);

/// Throws `InputError` now if `path` could not be written later, or if it is the file `input`.
void require_writable(const std::string& path, const std::string& input);

/// Writes a file whole, or leaves it as it was and throws `InputError`.
void write_file(const std::string& path, std::string_view content);

/// `--emit-tests *.c` would otherwise destroy the first of the files. Throws `InputError` if `path` holds
/// code that does not start with `first_line`, as what the option writes does.
void refuse_to_replace_a_source(const std::string& path, std::string_view first_line,
                                const std::string& option);

/// A long search must not end in finding that its result cannot be saved. An empty path is no output.
void prepare_output(const Settings& settings, const std::string& path);

}  // namespace hone::cli
