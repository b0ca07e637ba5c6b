#pragma once

#include <cstdint>
#include <vector>

#include "hone/formalisms/theta/detail/elaborator.h"

namespace hone::detail::cfa {

struct Statement {
  enum class Kind : std::uint8_t { Assign, Assume, Havoc, Return };
  Kind kind;
  Token token;  ///< The variable, or else the keyword.
  const Syntax* expression = nullptr;
};

struct Edge {
  Token source;
  Token target;
  std::vector<Statement> statements = {};
};

struct Location {
  Token first;  ///< `init`, `final`, `error` or `loc`.
  Token name;
};

struct Process {
  Token name;
  std::vector<theta::Declaration> variables = {};
  std::vector<Location> locations = {};
  std::vector<Edge> edges = {};
};

/// What matters of a file: processes other than the main one are parsed and dropped.
struct Specification {
  std::vector<theta::Declaration> globals;
  Process main;
};

theta::Language language();
Specification parse(Parser& parser);

}  // namespace hone::detail::cfa
