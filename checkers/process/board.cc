#include "hone/checkers/process/board.h"

#include <array>
#include <cstring>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace hone::process {
namespace {

/// The sizes of the topic and of the text, which follow.
using PostHeader = std::array<std::size_t, 2>;

}  // namespace

Board::Board() : file_(memfd_create("board", MFD_CLOEXEC)) { fcntl(file_.get(), F_SETFL, O_APPEND); }

// One write, which the kernel does not mix with another's.
void Board::post(std::string_view topic, std::string_view text) const {
  const PostHeader sizes{topic.size(), text.size()};
  std::string bytes(sizeof sizes, '\0');
  std::memcpy(bytes.data(), sizes.data(), sizeof sizes);
  write_all(file_.get(), bytes.append(topic).append(text));
}

std::vector<std::string> Board::read(std::string_view topic, std::size_t& offset) const {
  std::vector<std::string> texts;
  const std::string bytes = file_.read_from(offset);
  std::string_view rest = bytes;
  for (PostHeader sizes{}; rest.size() >= sizeof sizes;) {
    std::memcpy(sizes.data(), rest.data(), sizeof sizes);
    const std::string_view message = rest.substr(sizeof sizes);
    if (sizes[0] > message.size() || sizes[1] > message.size() - sizes[0]) break;
    if (message.substr(0, sizes[0]) == topic) texts.emplace_back(message.substr(sizes[0], sizes[1]));
    rest = message.substr(sizes[0] + sizes[1]);
  }
  offset += bytes.size() - rest.size();
  return texts;
}

}  // namespace hone::process
