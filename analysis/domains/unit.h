#pragma once

#include <variant>

#include "hone/analysis/concepts.h"

namespace hone {

/// Tracks no data at all, so only the control structure is explored.
struct UnitDomain {
  using State = std::monostate;
  using Prec = NoPrec;

  static void init(const Prec& /*precision*/, Sink<State> out) { out({}); }
  static void post(const State& /*state*/, const auto& /*action*/, const Prec& /*precision*/,
                   Sink<State> out) {
    out({});
  }
  static bool leq(const State& /*state*/, const State& /*other*/) { return true; }
  static Term formula(const State& /*state*/) { return kTrue; }
  static Prec refine(const Prec& precision, const Hint& /*hint*/) { return precision; }
};

}  // namespace hone
