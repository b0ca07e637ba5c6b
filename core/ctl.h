#pragma once

#include <optional>

#include "hone/core/temporal.h"

namespace hone {

/// A part of a formula of CTL. Each temporal operator speaks of some path, which is infinite or ends in a
/// deadlock. A weak until also holds if its left operand does all along the path.
struct CtlPart {
  enum class Kind : std::uint8_t { Atom, Not, And, Or, Next, Until, WeakUntil };

  Kind kind = Kind::Atom;
  std::uint32_t left = 0;  ///< The place of the first or only operand.
  std::uint32_t right = 0;
  Term atom = kTrue;

  auto operator<=>(const CtlPart&) const = default;
};

/// Each part once, after its operands. The last is the whole.
std::vector<CtlPart> existential_form(const Temporal& ctl);

/// A formula of CTL that holds only where all runs satisfy the one of LTL, if a run that ends repeats its
/// last state. Nothing if it would be too large.
std::optional<Temporal> ctl_implying(const Temporal& ltl);

}  // namespace hone
