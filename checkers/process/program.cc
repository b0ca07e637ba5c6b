#include "hone/checkers/process/program.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hone/checkers/process/spawn.h"

namespace hone::process {

namespace fs = std::filesystem;

std::optional<std::string> find_program(const std::string& name) {
  const char* const path = std::getenv("PATH");
  std::vector<std::string> folders{""};
  if (name.find('/') == std::string::npos)
    folders = absl::StrSplit(path == nullptr ? "" : path, ':', absl::SkipEmpty());
  for (const fs::path folder : folders) {
    std::error_code ignored;
    if (fs::is_regular_file(folder / name, ignored) && access((folder / name).c_str(), X_OK) == 0)
      return fs::absolute(folder / name).string();
  }
  return std::nullopt;
}

std::string own_program() { return fs::read_symlink("/proc/self/exe").string(); }

void become(const std::vector<std::string>& words) {
  constexpr int cannot_run = 127;
  for (const int ignored : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(ignored, SIG_DFL));
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  execvp(pointers[0], pointers.data());
  write_all(STDERR_FILENO, "cannot run " + words[0] + ": " + std::strerror(errno) + "\n");
  _exit(cannot_run);
}

ProgramResult run_program(const std::vector<std::string>& words, std::string_view input, int kept) try {
  // Files in memory, so that neither side can block the other.
  const Descriptor in(memfd_create("in", MFD_CLOEXEC));
  const Descriptor out(memfd_create("out", MFD_CLOEXEC));
  const Descriptor err(memfd_create("err", MFD_CLOEXEC));
  if (!err.is_open() || !write_all(in.get(), input) || lseek(in.get(), 0, SEEK_SET) != 0)
    return {false, "", std::strerror(errno)};
  const pid_t child = spawn(Grouping::Shared, [&] {
    dup2(in.get(), STDIN_FILENO);
    dup2(out.get(), STDOUT_FILENO);
    dup2(err.get(), STDERR_FILENO);
    if (kept >= 0) fcntl(kept, F_SETFD, 0);
    become(words);
  });
  return {wait_for(child) == 0, out.read_from(0), err.read_from(0)};
} catch (const std::system_error& error) {
  return {false, "", error.code().message()};
}

}  // namespace hone::process
