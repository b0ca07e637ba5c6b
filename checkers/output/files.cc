#include "hone/checkers/output/files.h"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hone/checkers/process/program.h"
#include "hone/core/diagnostics.h"

namespace hone::cli {
namespace {

namespace fs = std::filesystem;

InputError cannot_write(const std::string& path, int error) {
  return {path, "cannot write it: " + std::generic_category().message(error)};
}

/// A device or a pipe is written in place; replacing it would destroy it.
bool is_special(const std::string& path) {
  std::error_code ignored;
  return fs::exists(path, ignored) && !fs::is_regular_file(path, ignored);
}

/// The file that a path names in the end, so that a symbolic link survives being written to.
fs::path destination(const std::string& path) {
  std::error_code error;
  fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? fs::path(path) : resolved;
}

}  // namespace

void print(std::string_view text) {
  if (!process::write_all(STDOUT_FILENO, text) && errno != EPIPE)
    throw InputError("hone", "cannot write to standard output: " + std::generic_category().message(errno));
}

void require_writable(const std::string& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw cannot_write(path, EISDIR);
  if (fs::exists(path, ignored) && access(path.c_str(), W_OK) != 0) throw cannot_write(path, errno);
  if (!is_special(path) && access((destination(path).parent_path() / ".").c_str(), W_OK) != 0)
    throw cannot_write(path, errno);
}

void write_file(const std::string& path, std::string_view content) {
  const bool in_place = is_special(path);
  const fs::path target = destination(path);
  const std::string written =
      in_place ? path : (target.parent_path() / (".hone-" + std::to_string(getpid()))).string();
  constexpr mode_t anyone = 0666;
  const int descriptor =
      open(written.c_str(), O_WRONLY | O_CLOEXEC | (in_place ? 0 : O_CREAT | O_EXCL), anyone);
  if (descriptor < 0) throw cannot_write(path, errno);
  if (struct stat old{}; !in_place && stat(target.c_str(), &old) == 0)
    fchmod(descriptor, old.st_mode & anyone);
  int error = process::write_all(descriptor, content) ? 0 : errno;
  if (close(descriptor) != 0 && error == 0) error = errno;
  if (error == 0 && !in_place && rename(written.c_str(), target.c_str()) != 0) error = errno;
  if (error == 0) return;
  if (!in_place) unlink(written.c_str());
  throw cannot_write(path, error);
}

void refuse_to_replace_a_source(const std::string& path, std::string_view first_line,
                                const std::string& option) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return;
  std::string start(4096, ' ');
  std::ifstream(path).read(start.data(), std::ssize(start));
  if (!start.starts_with(first_line) && start.find_first_of("#/;({") != std::string::npos)
    throw InputError(path, option + " would replace this file, which hone did not write");
}

}  // namespace hone::cli
