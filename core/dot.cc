#include "hone/core/dot.h"

namespace hone {

std::string dot_quote(std::string_view text) {
  // Graphviz cannot scan a quoted string of 16 KB, but joins pieces with `+`.
  constexpr std::size_t longest_piece = 8000;
  std::string quoted = "\"";
  std::size_t piece_start = 0;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (quoted.size() - piece_start > longest_piece && (code & 0xc0U) != 0x80) {
      quoted += "\" + \"";
      piece_start = quoted.size();
    }
    switch (c) {
      case '"': quoted += "\\\""; break;
      case '\\': quoted += "\\\\"; break;
      case '\n': quoted += "\\n"; break;
      case '&': quoted += "&amp;"; break;
      default: quoted += code < 0x20 ? ' ' : c;
    }
  }
  return quoted + '"';
}

}  // namespace hone
