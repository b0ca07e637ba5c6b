#include "hone/checkers/detail/cli/graphviz.h"

#include <array>
#include <csignal>
#include <cstdlib>

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hone/checkers/detail/cli/output.h"
#include "hone/core/diagnostics.h"

namespace hone::cli {
namespace {

std::string find_dot() {
  const char* const path = std::getenv("PATH");
  for (const auto folder : absl::StrSplit(path == nullptr ? "" : path, ':', absl::SkipEmpty())) {
    if (std::string program = std::string(folder) + "/dot"; access(program.c_str(), X_OK) == 0)
      return program;
  }
  throw InputError("hone", "SVG needs Graphviz, whose 'dot' is not on the PATH; install it, or ask for DOT");
}

}  // namespace

bool is_svg(const std::string& path) { return absl::EndsWithIgnoreCase(path, ".svg"); }

void require_graphviz() { find_dot(); }

std::string to_svg(const std::string& dot) {
  const std::string program = find_dot();
  // Files in memory, so that neither side can block the other.
  const int input = memfd_create("graph", MFD_CLOEXEC);
  const int output = memfd_create("picture", MFD_CLOEXEC);
  const pid_t child =
      input >= 0 && output >= 0 && write_all(input, dot) && lseek(input, 0, SEEK_SET) == 0 ? fork() : -1;
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0)
      execl(program.c_str(), "dot", "-Tsvg", nullptr);
    _exit(1);
  }
  int status = -1;
  if (child > 0) waitpid(child, &status, 0);
  std::string svg;
  std::array<char, 1 << 16> chunk{};
  for (ssize_t count = 0; (count = pread(output, chunk.data(), chunk.size(), std::ssize(svg))) > 0;)
    svg.append(chunk.data(), static_cast<std::size_t>(count));
  close(input);
  close(output);
  if (status != 0) throw InputError("hone", "Graphviz could not draw the graph");
  return svg;
}

}  // namespace hone::cli
