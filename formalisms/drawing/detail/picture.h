#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hone::detail {

/// The texts that are not empty, one below the other.
std::string stacked(std::vector<std::string> lines);

/// A graph in DOT. Labels are any text; a style is a list of attributes that starts with a comma.
class Picture {
 public:
  void node(std::size_t id, std::string_view label, const char* style = "");
  void point(std::size_t id) { node(id, "", ", shape=point"); }
  void edge(std::size_t from, std::size_t to, std::string_view label, const char* style = "");
  void caption(std::string_view text);
  /// Puts a frame around `content`, whose nodes share their numbers with those here.
  void cluster(std::size_t id, const Picture& content);
  std::string dot() const { return "digraph {\n  node [shape=box, style=rounded];\n" + body_ + "}\n"; }

 private:
  std::string body_;
};

}  // namespace hone::detail
