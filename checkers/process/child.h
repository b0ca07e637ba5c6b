#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <poll.h>
#include <sys/types.h>

#include "hone/checkers/process/descriptor.h"

namespace hone::process {

/// A child's way to send messages to its parent. Each arrives whole or not at all.
class Channel {
 public:
  explicit Channel(int descriptor) : descriptor_(descriptor) {}

  void send(char kind, std::string_view payload) const;
  /// Ends the child at once: freeing a large search would only take time.
  [[noreturn]] static void finish();

 private:
  int descriptor_;
};

using Receiver = std::function<void(char kind, std::string_view payload)>;

/// How a child ended.
struct Ending {
  /// The kernel sends SIGKILL when memory runs out. Any other early end is our fault.
  bool killed = false;
  std::string description;  ///< Such as `Aborted` or `exit status 114`.
};

inline constexpr std::string_view kKilled = "the worker was killed, perhaps for lack of memory";

/// A forked process, which is killed when this object goes or this process dies. Its standard output goes
/// nowhere, since a failing solver prints there.
class Child {
 public:
  /// Throws `std::system_error`. This process must have no other thread.
  explicit Child(const std::function<void(const Channel&)>& work);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  pid_t id() const { return id_; }
  /// Ready when `read` would not block.
  pollfd source() const { return {pipe_.get(), POLLIN, 0}; }
  /// Reads once, and hands on the messages that this completes. False when no more can come.
  bool read(const Receiver& receive);

  void set_paused(bool paused);
  void kill() const;
  /// Reads until the child and all that it forked have gone, and reaps it.
  Ending wait(const Receiver& receive);

 private:
  int reap();

  pid_t id_ = 0;
  Descriptor pipe_;
  std::string buffer_;
  bool paused_ = false;
  std::optional<int> status_;
};

/// Sends what this process writes to `descriptor` nowhere.
void silence(int descriptor);

}  // namespace hone::process
