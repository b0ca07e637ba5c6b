#pragma once

#include <cstdint>

#include "hone/core/diagnostics.h"
#include "hone/core/term.h"

namespace hone {

/// A variable of a model. Evidence refers to it by name, so names are unique within the model.
struct Variable {
  /// Roles guide heuristics and printing. They never change what a model means.
  enum class Role : std::uint8_t {
    Data,
    Control,    ///< Takes few values and steers the model: worth tracking exactly.
    Temporary,  ///< Introduced by lowering, and left out of printed traces.
  };

  Term term;
  Position origin = {};
  Role role = Role::Data;
};

}  // namespace hone
