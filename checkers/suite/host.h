#pragma once

#include <string>

namespace hone::cli::suite {

/// The machine of a run. Older results have only its name.
struct Host {
  std::string name;
  std::string cpu;
  std::size_t cores = 0;   ///< Logical ones.
  std::size_t memory = 0;  ///< In MB.
  std::string kernel;

  auto operator<=>(const Host&) const = default;
};

Host this_host();

}  // namespace hone::cli::suite
