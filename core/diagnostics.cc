#include "hone/core/diagnostics.h"

#include <algorithm>
#include <vector>

namespace hone {
namespace {

/// The line and a caret under `column`. A long line is cut to a window around the caret.
std::string excerpt(std::string_view line, std::size_t column) {
  constexpr std::size_t reach = 60;
  std::vector<std::string> characters;
  for (const char byte : line) {
    const auto code = static_cast<unsigned char>(byte);
    if ((code & 0xc0U) == 0x80 && !characters.empty()) {
      characters.back() += byte;
    } else {
      characters.emplace_back(1, code < 0x20 || code == 0x7f ? ' ' : byte);
    }
  }
  const std::size_t caret = std::min(std::max<std::size_t>(column, 1) - 1, characters.size());
  const std::size_t begin = caret > reach ? caret - reach : 0;
  const std::size_t end = std::min(characters.size(), begin + (2 * reach));
  std::string shown = begin > 0 ? "  ..." : "  ";
  const std::string indent(shown.size() + caret - begin, ' ');
  for (std::size_t i = begin; i < end; ++i) shown += characters[i];
  return shown + (end < characters.size() ? "...\n" : "\n") + indent + "^";
}

std::string spell(Position position) {
  return std::to_string(position.line) + ":" + std::to_string(position.column);
}

}  // namespace

InputError::InputError(std::string_view file, Position position, std::string_view line_text,
                       std::string_view message)
    : std::runtime_error(std::string(file) + ":" + spell(position) + ": error: " + std::string(message) +
                         "\n" + excerpt(line_text, position.column)),
      position_(position) {}

InputError::InputError(std::string_view subject, std::string_view message)
    : std::runtime_error(std::string(subject) + ": error: " + std::string(message)) {}

Unsupported::Unsupported(std::string_view feature, Position position)
    : std::runtime_error("unsupported: " + std::string(feature) +
                         (position.line > 0 ? " at " + spell(position) : "")),
      position_(position),
      feature_(std::make_shared<const std::string>(feature)) {}

}  // namespace hone
