#pragma once

#include <deque>

#include "hone/formalisms/tchecker/detail/labels.h"
#include "hone/formalisms/tchecker/detail/variables.h"

namespace hone::detail::tchecker {

/// The attributes of a location or an edge that hold code, each as a parser that stands at its value.
/// They are lowered last, since they may use a variable that is declared further down.
struct Code {
  std::uint32_t process = 0;
  std::uint32_t index = 0;  ///< Of the location or the edge.
  bool of_edge = false;
  std::vector<Parser> conditions = {};
  std::optional<Parser> effect = {};
};

inline bool at_end_of_value(const Parser& parser) { return parser.at(":") || parser.at("}"); }

/// Reads a whole file into `network`, `variables` and `labels`, but for the code, which it returns.
std::deque<Code> read_declarations(Context& ctx, Parser& parser, TimedNetwork& network, Variables& variables,
                                   Labels& labels);

}  // namespace hone::detail::tchecker
