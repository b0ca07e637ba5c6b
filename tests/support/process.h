#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <sys/types.h>

namespace hone::test {

std::string read_file(const std::filesystem::path& path);

/// Those that have ended but are not reaped count too.
std::vector<pid_t> children_of(pid_t parent);
/// As `ps` shows it: `T` if stopped, `Z` if ended. Zero if there is no such process.
char state_of(pid_t process);

/// A folder that goes with its owner.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string path(const std::string& name) const { return folder_ / name; }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& content) const;

 private:
  std::filesystem::path folder_;
};

struct Outcome {
  int status;  ///< Negative for death by a signal.
  std::string out;
  std::string err;
};

/// A running program. Its standard error goes to `terminal`, if that is given.
class Process {
 public:
  explicit Process(std::vector<std::string> words, const std::string& terminal = "");

  pid_t id() const { return id_; }
  std::string errors_so_far() const { return read_file(outputs_.path("err")); }
  Outcome wait() const;

 private:
  Scratch outputs_;
  pid_t id_ = 0;
};

}  // namespace hone::test
