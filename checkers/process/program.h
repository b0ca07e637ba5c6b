#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hone/checkers/process/descriptor.h"

/// Running other programs. No shell ever sees the words.
namespace hone::process {

/// The absolute path. A name without a slash is looked for on the PATH.
std::optional<std::string> find_program(const std::string& name);
std::string own_program();

/// For a forked child: becomes the program `words[0]`, with every signal as a shell would leave it.
[[noreturn]] void become(const std::vector<std::string>& words);

struct ProgramResult {
  bool succeeded = false;
  std::string out;
  std::string err;
};

/// Waits for it. It inherits `kept` too, and dies with this process.
ProgramResult run_program(const std::vector<std::string>& words, std::string_view input = "", int kept = -1);

}  // namespace hone::process
