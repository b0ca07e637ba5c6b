#include "hone/checkers/suite/host.h"

#include <fstream>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace hone::cli::suite {
namespace {

/// Linux does not name it on every architecture.
std::string cpu_model(const char* architecture) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with("model name")) continue;
    line.erase(0, line.find(':') + 1);
    absl::RemoveExtraAsciiWhitespace(&line);
    return line;
  }
  return architecture;
}

}  // namespace

Host this_host() {
  utsname system{};
  uname(&system);
  return {system.nodename, cpu_model(system.machine), static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_ONLN)),
          static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) >> 20,
          absl::StrCat(system.sysname, " ", system.release, " ", system.machine)};
}

}  // namespace hone::cli::suite
