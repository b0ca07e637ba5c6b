#pragma once

#include "hone/formalisms/uppaal/detail/language.h"

namespace hone::detail::uppaal {

/// One query a line, where a backslash continues a line.
std::vector<Excerpt> split_queries(const Source& source);
/// On one line and without comments. Empty if there is nothing else.
std::string query_text(const Excerpt& query);

struct QuerySyntax {
  const Syntax* formula = nullptr;
  bool asks_for_witness = false;
  bool is_liveness = false;
  const Syntax* trigger = nullptr;  ///< The left side of `-->`.
};

/// Reads `A[] p`, `E<> p`, `A<> p`, `E[] p` or `p --> q`, and throws `Unsupported` on UPPAAL's other queries.
QuerySyntax parse_query(const Excerpt& query, Parser& in);

}  // namespace hone::detail::uppaal
