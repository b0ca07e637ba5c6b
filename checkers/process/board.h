#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hone/checkers/process/program.h"

namespace hone::process {

/// Messages by topic, for a process and all that it forks later. Nobody ever waits, so a stopped process
/// holds up no other. A message that cannot be posted is lost.
class Board {
 public:
  Board();

  void post(std::string_view topic, std::string_view text) const;
  /// The messages on the topic from `offset` on, which it moves past them.
  std::vector<std::string> read(std::string_view topic, std::size_t& offset) const;

 private:
  Descriptor file_;
};

}  // namespace hone::process
