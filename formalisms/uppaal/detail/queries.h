#pragma once

#include "hone/formalisms/uppaal/detail/language.h"

namespace hone::detail::uppaal {

/// One query a line, where a backslash continues a line.
std::vector<Excerpt> split_queries(const Source& source);
/// On one line and without comments. Empty if there is nothing else.
std::string query_text(const Excerpt& query);

/// One for each value that a `sup`, an `inf` or a `bounds` asks for. Any other query stays as it is.
std::vector<Excerpt> single_queries(const Excerpt& query);

struct QuerySyntax {
  enum class Extreme : std::uint8_t { None, Greatest, Least };

  const Syntax* formula = nullptr;
  bool asks_for_witness = false;
  bool is_liveness = false;
  const Syntax* trigger = nullptr;  ///< The left side of `-->`, or the states that an extreme is among.
  Extreme extreme = Extreme::None;
};

/// Reads `A[] p`, `E<> p`, `A<> p`, `E[] p`, `p --> q`, `sup{p}: e` or `inf{p}: e`, and throws `Unsupported`
/// on UPPAAL's other queries.
QuerySyntax parse_query(const Excerpt& query, Parser& in);

}  // namespace hone::detail::uppaal
