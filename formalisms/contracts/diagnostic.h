#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hone::c {

/// Lines and columns count from 1, the columns in characters. The end is just past the last character.
struct SourcePosition {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t end_line = 0;
  std::uint32_t end_column = 0;
  auto operator<=>(const SourcePosition&) const = default;
};

/// One invocation of an alias.
struct AliasUse {
  std::string invocation;
  std::string expansion;  ///< The definition, with all the arguments put in at once.
  std::string alias;
  std::vector<std::string> parameters;
  std::string definition;
  SourcePosition declaration_position;
};

struct Binding {
  std::string name;
  std::string value;  ///< In C.
};

/// An obligation that is violated, or that could not be decided.
struct Diagnostic {
  struct Note {
    std::string text;  ///< `where Count(k) = k >= 0`.
    SourcePosition position;
  };

  SourcePosition position;
  std::string function;  ///< The one that was being checked.
  bool is_undefined_behaviour = false;
  std::string message = {};
  std::vector<Note> notes = {};
  std::vector<AliasUse> found_aliases = {};
  std::vector<AliasUse> expected_aliases = {};
  std::vector<Binding> counterexample = {};
  std::string reason = {};  ///< Why it is undecided.
};

}  // namespace hone::c
