#pragma once

#include <cstdint>
#include <vector>

#include "hone/core/term.h"

namespace hone {

/// A formula of LTL, or of CTL if each temporal operator stands right under `All` or `Exists`.
struct Temporal {
  enum class Kind : std::uint8_t { Atom, Not, And, Or, Next, Until, All, Exists };

  Kind kind = Kind::Atom;
  std::vector<Temporal> operands = {};
  Term atom = kTrue;  ///< A formula about one state.
};

}  // namespace hone
