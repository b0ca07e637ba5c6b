#include "hone/checkers/process/descriptor.h"

#include <array>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

namespace hone::process {

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

std::string Descriptor::read_from(std::size_t offset) const {
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  for (ssize_t count = 0;
       (count = pread(number_, chunk.data(), chunk.size(), static_cast<off_t>(offset + bytes.size()))) > 0;)
    bytes.append(chunk.data(), static_cast<std::size_t>(count));
  return bytes;
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

bool is_readable(int descriptor, int milliseconds) {
  pollfd source{descriptor, POLLIN, 0};
  return poll(&source, 1, milliseconds) > 0;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

}  // namespace hone::process
