#include "hone/tests/support/process.h"

#include <fstream>
#include <sstream>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace hone::test {
namespace {

/// The state of a process and its parent.
std::pair<char, pid_t> status_of(pid_t process) {
  const std::string text = read_file("/proc/" + std::to_string(process) + "/stat");
  std::pair<char, pid_t> status;
  // They follow the name, which may hold any character.
  std::istringstream(text.substr(text.rfind(')') + 1)) >> status.first >> status.second;
  return status;
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    pid_t process = 0;
    std::istringstream(entry.path().filename().string()) >> process;
    if (process > 0 && status_of(process).second == parent) children.push_back(process);
  }
  return children;
}

char state_of(pid_t process) { return status_of(process).first; }

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "hone-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a scratch folder");
  folder_ = pattern;
}

Scratch::~Scratch() { std::filesystem::remove_all(folder_); }

std::string Scratch::write(const std::string& name, const std::string& content) const {
  std::ofstream(path(name)) << content;
  return path(name);
}

Process::Process(std::vector<std::string> words, const std::string& terminal) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  const auto send = [&](int descriptor, const std::string& path) {
    posix_spawn_file_actions_addopen(&files, descriptor, path.c_str(), O_WRONLY | O_CREAT | O_NOCTTY, 0600);
  };
  send(STDOUT_FILENO, outputs_.path("out"));
  send(STDERR_FILENO, terminal.empty() ? outputs_.path("err") : terminal);
  const int error = posix_spawn(&id_, arguments[0], &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::runtime_error("cannot start " + words[0]);
}

Outcome Process::wait() const {
  int status = 0;
  waitpid(id_, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(outputs_.path("out")),
          errors_so_far()};
}

}  // namespace hone::test
