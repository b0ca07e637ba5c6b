#include "hone/checkers/process/child.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hone/checkers/process/program.h"

namespace hone::process {
namespace {

constexpr std::size_t kHeaderSize = 1 + sizeof(std::size_t);

[[noreturn]] void become_child(pid_t parent, int pipe, const std::function<void(const Channel&)>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) Channel::finish();
  // If hone was started with a standard stream closed, the pipe may have taken its number.
  if (pipe <= STDERR_FILENO) pipe = fcntl(pipe, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  silence(STDOUT_FILENO);
  [&]() noexcept { work(Channel(pipe)); }();
  Channel::finish();
}

}  // namespace

void Channel::send(char kind, std::string_view payload) const {
  std::string header(kHeaderSize, kind);
  const std::size_t length = payload.size();
  std::memcpy(&header[1], &length, sizeof(length));
  if (!write_all(descriptor_, header) || !write_all(descriptor_, payload)) finish();
}

void Channel::finish() { _exit(0); }

Child::Child(const std::function<void(const Channel&)>& work) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  const pid_t parent = getpid();
  id_ = fork();
  const int error = errno;
  if (id_ <= 0) close(ends[0]);
  if (id_ == 0) become_child(parent, ends[1], work);
  close(ends[1]);
  if (id_ < 0) throw std::system_error(error, std::generic_category(), "cannot start a worker");
  pipe_ = ends[0];
}

Child::~Child() {
  kill();
  reap();
  close(pipe_);
}

bool Child::read(const Receiver& receive) {
  std::array<char, 1 << 16> chunk{};
  const ssize_t count = ::read(pipe_, chunk.data(), chunk.size());
  if (count <= 0) return count < 0 && errno == EINTR;
  buffer_.append(chunk.data(), static_cast<std::size_t>(count));
  std::string_view rest = buffer_;
  while (rest.size() >= kHeaderSize) {
    std::size_t length = 0;
    std::memcpy(&length, &rest[1], sizeof(length));
    if (rest.size() - kHeaderSize < length) break;
    receive(rest[0], rest.substr(kHeaderSize, length));
    rest.remove_prefix(kHeaderSize + length);
  }
  buffer_.erase(0, buffer_.size() - rest.size());
  return true;
}

// A paused child waits in a process group of its own. In ours, `fg` would wake it; and were the shell to
// exit, the kernel would hang up on the whole group for holding a stopped process.
void Child::set_paused(bool paused) {
  if (status_ || paused == paused_) return;
  paused_ = paused;
  setpgid(id_, paused ? id_ : getpgrp());
  ::kill(id_, paused ? SIGSTOP : SIGCONT);
}

void Child::kill() const {
  // Once reaped, the number may be another process's.
  if (!status_) ::kill(id_, SIGKILL);
}

Ending Child::wait(const Receiver& receive) {
  while (read(receive)) {
  }
  const int status = reap();
  if (WIFSIGNALED(status)) return {WTERMSIG(status) == SIGKILL, strsignal(WTERMSIG(status))};
  return {false, "exit status " + std::to_string(WEXITSTATUS(status))};
}

int Child::reap() {
  if (status_) return *status_;
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  status_ = status;
  return status;
}

void silence(int descriptor) {
  const int nowhere = open("/dev/null", O_WRONLY);
  if (nowhere < 0 || nowhere == descriptor) return;
  dup2(nowhere, descriptor);
  close(nowhere);
}

}  // namespace hone::process
