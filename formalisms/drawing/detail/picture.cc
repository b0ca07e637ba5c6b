#include "hone/formalisms/drawing/detail/picture.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/dot.h"
#include "hone/formalisms/detail/decoding.h"

namespace hone::detail {
namespace {

/// Graphviz gives up on a label that is too wide or too long.
std::string fitted(std::string_view text) {
  constexpr std::size_t wrap_after = 60;
  constexpr std::size_t cut_after = 2000;
  std::string result;
  std::size_t column = 0;
  for (const char byte : text) {
    if (result.size() >= cut_after && !continues_character(byte)) return result + " ...";
    result += byte == ' ' && column >= wrap_after ? '\n' : byte;
    column = result.back() == '\n' ? 0 : column + 1;
  }
  return result;
}

}  // namespace

std::string stacked(std::vector<std::string> lines) {
  std::erase(lines, "");
  return absl::StrJoin(lines, "\n");
}

void Picture::node(std::size_t id, std::string_view label, const char* style) {
  absl::StrAppend(&body_, "  n", id, " [label=", dot_quote(fitted(label)), style, "];\n");
}

void Picture::edge(std::size_t from, std::size_t to, std::string_view label, const char* style) {
  absl::StrAppend(&body_, "  n", from, " -> n", to, " [label=", dot_quote(fitted(label)), style, "];\n");
}

void Picture::caption(std::string_view text) {
  if (!text.empty()) absl::StrAppend(&body_, "  label=", dot_quote(fitted(text)), ";\n");
}

void Picture::cluster(std::size_t id, const Picture& content) {
  absl::StrAppend(&body_, "  subgraph cluster_", id, " {\n", content.body_, "  }\n");
}

}  // namespace hone::detail
