#pragma once

#include <cstdint>
#include <string>

#include "hone/core/diagnostics.h"
#include "hone/core/temporal.h"

namespace hone {

/// One thing that is asked of a model. Each gets a verdict of its own.
struct Property {
  enum class Kind : std::uint8_t {
    Safety,        ///< No run comes to a bad state.
    Reachability,  ///< Some run comes to a goal, as in `E<> p`.
    Liveness,      ///< No infinite run is bad.
    Persistence,   ///< Some run stays within a goal, as in `E[] p`.
    Ctl,           ///< `formula` holds in each initial state.
    Bound,         ///< The integer `term` has a greatest value among the reachable states.
  };

  /// Whether a trace is good news: it shows that the property holds.
  bool holds_by_trace() const {
    return kind == Kind::Reachability || kind == Kind::Persistence || kind == Kind::Bound;
  }

  std::string name;  ///< Unique within its query.
  Kind kind = Kind::Safety;
  std::string file = {};  ///< Where `position` is.
  Position position = {};
  Temporal formula = {};
  Term term = {};
  /// It gets a verdict, but that counts for the whole check only if there is no other kind.
  bool is_advisory = false;
};

}  // namespace hone
