#include "hone/checkers/property/detail/child.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace hone::property::detail {
namespace {

void prepare_child(pid_t parent) {
  // A group of its own, so that the processes that it starts can be killed with it.
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  // Shrinking a crash would otherwise dump hundreds of cores.
  prctl(PR_SET_DUMPABLE, 0);
  // The caller's crash handlers and exit handlers are about the caller's process.
  for (const int fault : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP}) std::signal(fault, SIG_DFL);
  on_exit([](int status, void* /*unused*/) { _exit(status); }, nullptr);
}

/// The answer follows its length: the end of the pipe cannot tell a whole one from a part.
[[noreturn]] void answer(int pipe, const std::function<std::string()>& work) noexcept {
  const std::string text = work();
  std::fflush(nullptr);
  const std::size_t size = text.size();
  std::string message(sizeof size, '\0');
  std::memcpy(message.data(), &size, sizeof size);
  message += text;
  for (std::size_t sent = 0; sent < message.size();) {
    const ssize_t count = write(pipe, message.data() + sent, message.size() - sent);
    if (count < 0 && errno != EINTR) _exit(EXIT_FAILURE);
    sent += std::max<ssize_t>(count, 0);
  }
  _exit(EXIT_SUCCESS);
}

class Child {
 public:
  explicit Child(const std::function<std::string()>& work) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
    // Or the child would print the caller's pending output again.
    std::fflush(nullptr);
    const pid_t parent = getpid();
    id_ = fork();
    const int error = errno;
    if (id_ == 0) {
      close(ends[0]);
      prepare_child(parent);
      answer(ends[1], work);
    }
    close(ends[1]);
    pipe_ = ends[0];
    if (id_ < 0) {
      close(pipe_);
      throw std::system_error(error, std::generic_category(), "fork");
    }
    // Here too, as the child may not have run yet when its group is killed.
    setpgid(id_, id_);
    fcntl(pipe_, F_SETFL, O_NONBLOCK);
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    // Before the wait, while the id cannot belong to anyone else. The child may have left its group.
    kill(-id_, SIGKILL);
    if (!death()) kill(id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
    close(pipe_);
  }

  /// How it ended, if it has. This leaves it to be waited for.
  std::optional<std::string> death() const {
    siginfo_t info{};
    // It fails if the caller ignores SIGCHLD, or reaps every child.
    if (waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0) return "the process ended";
    if (info.si_pid == 0) return std::nullopt;
    const std::string number = std::to_string(info.si_status);
    if (info.si_code == CLD_EXITED) return "the process exited with status " + number;
    return "the process died of signal " + number + " (" + strsignal(info.si_status) + ")";
  }

  /// The answer, once all of it has come.
  std::optional<std::string> receive() {
    std::array<char, 4096> buffer{};
    ssize_t count = 0;
    while ((count = read(pipe_, buffer.data(), buffer.size())) > 0) received_.append(buffer.data(), count);
    is_closed_ = count == 0;
    std::size_t size = 0;
    if (received_.size() < sizeof size) return std::nullopt;
    std::memcpy(&size, received_.data(), sizeof size);
    if (received_.size() - sizeof size < size) return std::nullopt;
    return received_.substr(sizeof size, size);
  }

  /// Only briefly, since a death does not close a pipe that the child's own children hold.
  void await_news() const {
    pollfd watched{pipe_, POLLIN, 0};
    if (is_closed_) {
      usleep(100);
    } else {
      poll(&watched, 1, 10);
    }
  }

 private:
  pid_t id_ = -1;
  int pipe_ = -1;
  bool is_closed_ = false;
  std::string received_;
};

}  // namespace

ChildEnd run_in_child(const std::function<std::string()>& work, std::chrono::milliseconds time_limit) {
  using Clock = std::chrono::steady_clock;
  Child child(work);
  const Clock::time_point start = Clock::now();
  while (true) {
    // In this order, an answer that came before the death or the limit is always seen.
    const bool is_late = std::chrono::floor<std::chrono::milliseconds>(Clock::now() - start) >= time_limit;
    const std::optional<std::string> death = child.death();
    if (const std::optional<std::string> text = child.receive()) return {ChildEnd::How::Answered, *text};
    if (death) return {ChildEnd::How::Died, *death};
    if (is_late)
      return {ChildEnd::How::TimedOut, "still running after " + std::to_string(time_limit.count()) + " ms"};
    child.await_news();
  }
}

}  // namespace hone::property::detail
