#include "hone/formalisms/evidence/detail/json_offsets.h"

#include "hone/formalisms/evidence/detail/json.h"

namespace hone::detail {
namespace {

constexpr std::string_view kJsonBlanks = " \t\n\r";

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  std::size_t at = opening + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return at;
}

}  // namespace

std::size_t json_root_offset(std::string_view text) { return text.find_first_not_of(kJsonBlanks); }

// An object's keys and values come by turns.
std::vector<std::size_t> json_item_offsets(std::string_view text, std::size_t list) {
  std::vector<std::size_t> offsets;
  if (text[list] != '[' && text[list] != '{') return offsets;
  std::size_t depth = 0;
  for (std::size_t at = list; at < text.size(); ++at) {
    const char sign = text[at];
    if (sign == '"') at = closing_quote(text, at);
    if (sign == '[' || sign == '{') ++depth;
    if ((sign == ']' || sign == '}') && --depth == 0) break;
    if (depth != 1 || (at != list && sign != ',' && sign != ':')) continue;
    const std::size_t next = text.find_first_not_of(kJsonBlanks, at + 1);
    if (text[next] != ']' && text[next] != '}') offsets.push_back(next);
  }
  return offsets;
}

std::size_t json_member_offset(std::string_view text, std::size_t object, std::string_view key) {
  if (text[object] != '{') return object;
  const std::string quoted = json_quote(key);
  const std::vector<std::size_t> parts = json_item_offsets(text, object);
  for (std::size_t i = 0; i + 1 < parts.size(); i += 2) {
    if (text.substr(parts[i]).starts_with(quoted)) return parts[i + 1];
  }
  return object;
}

}  // namespace hone::detail
