#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "hone/checkers/cli/report_format.h"
#include "hone/checkers/process/child.h"

namespace hone::cli {

enum class Message : char { Log, Status, Progress, Failure, Input, Finding, Answer, File, Done };

/// An exit status with its text: the payload of an `Answer` or a `Failure`.
std::string tagged(ExitStatus status, std::string_view text);

/// What the worker tells the supervisor, which alone prints and writes files.
class Messenger {
 public:
  explicit Messenger(const process::Channel& channel) : channel_(channel) {}

  void send(Message kind, std::string_view payload) const { channel_.send(static_cast<char>(kind), payload); }

  void log(std::string_view line) const { send(Message::Log, line); }
  /// Replaces the live line on a terminal.
  void status(std::string_view line) const { send(Message::Status, line); }
  /// What to build on if the sender has to be stopped.
  void progress(const Report& report) const;
  /// Reports a file that is looked for, unless an option names it. It is then safe from all outputs.
  void input(const std::string& path) const;
  FileObserver observer() const;
  /// From here on the answer stands, even if the worker is stopped while it makes the files.
  void answer(ExitStatus status, const std::string& output) const;
  void file(const std::string& path, const std::string& content) const;

  /// Runs `work`. If it throws, a limit or an unsupported feature goes to `give_up`, and anything else is
  /// sent as a failure.
  void attempt(const std::function<void()>& work, const std::function<void(const Report&)>& give_up) const;

 private:
  const process::Channel& channel_;
};

/// A solver may overrun the limit, and then the worker is killed. So the supervisor gets each violation at
/// once, unless writing them down is taking a large part of the time.
class Findings {
 public:
  explicit Findings(const Messenger& messenger) : messenger_(messenger) {}
  void send(absl::FunctionRef<std::string()> output);

 private:
  using Clock = std::chrono::steady_clock;

  const Messenger& messenger_;
  Clock::time_point start_ = Clock::now();
  Clock::duration spent_{};
};

}  // namespace hone::cli
