#include "hone/checkers/process/child.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hone/checkers/process/spawn.h"

namespace hone::process {
namespace {

constexpr std::size_t kHeaderSize = 1 + sizeof(std::size_t);

}  // namespace

void Channel::send(char kind, std::string_view payload) const {
  std::string header(kHeaderSize, kind);
  const std::size_t length = payload.size();
  std::memcpy(&header[1], &length, sizeof(length));
  if (!write_all(descriptor_, header) || !write_all(descriptor_, payload)) finish();
}

void Channel::finish() { _exit(0); }

Child::Child(const std::function<void(const Channel&)>& work) {
  Pipe pipe = make_pipe();
  pipe_ = std::move(pipe.reader);
  id_ = spawn(Grouping::Shared, [&] {
    pipe_ = Descriptor();
    // If hone was started with a standard stream closed, the pipe may have taken its number.
    int writer = pipe.writer.get();
    if (writer <= STDERR_FILENO) writer = fcntl(writer, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    silence(STDOUT_FILENO);
    work(Channel(writer));
  });
}

Child::~Child() {
  kill();
  reap();
}

bool Child::read(const Receiver& receive) {
  std::array<char, 1 << 16> chunk{};
  const ssize_t count = ::read(pipe_.get(), chunk.data(), chunk.size());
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
  // Once reaped, also by a caller who ignores SIGCHLD, the number may be another process's.
  if (siginfo_t ignored{}; !status_ && waitid(P_PID, id_, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0)
    ::kill(id_, SIGKILL);
}

Ending Child::wait(const Receiver& receive) {
  while (read(receive)) {
  }
  const int status = reap();
  if (WIFSIGNALED(status)) return {WTERMSIG(status) == SIGKILL, strsignal(WTERMSIG(status))};
  return {false, "exit status " + std::to_string(WEXITSTATUS(status))};
}

int Child::reap() {
  if (!status_) status_ = wait_for(id_).value_or(0);
  return *status_;
}

void silence(int descriptor) {
  const int nowhere = open("/dev/null", O_WRONLY);
  if (nowhere < 0 || nowhere == descriptor) return;
  dup2(nowhere, descriptor);
  close(nowhere);
}

}  // namespace hone::process
