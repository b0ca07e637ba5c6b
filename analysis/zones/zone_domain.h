#pragma once

#include "hone/analysis/concepts.h"
#include "hone/analysis/zones/zone.h"

namespace hone {

/// What a step does to clocks. An action of your own derives from it, and from `Relation` too if it is to run
/// in a product with a domain of data.
struct ClockAction {
  struct Reset {
    Clock clock;
    std::optional<std::int32_t> value;  ///< Any, if absent.
  };

  std::vector<ClockConstraint> clock_guard = {};
  std::vector<Reset> resets = {};
  std::vector<ClockConstraint> invariant = {};  ///< Of the target.
  bool can_wait = true;                         ///< Whether time passes at the target.
  /// The target's. Without them, nothing is extrapolated and a search may not end.
  std::optional<LuBounds> bounds = {};
};

/// Zones, ordered by inclusion. The first step should reset every clock, as they start with any values.
class ZoneDomain {
 public:
  using State = Zone;
  using Prec = NoPrec;

  /// `clocks` are the real variables by which `formula` speaks of them.
  ZoneDomain(Context& ctx, std::vector<Term> clocks) : ctx_(&ctx), clocks_(std::move(clocks)) {}

  void init(const Prec& /*precision*/, Sink<State> out) const { out(Zone::universe(clocks_.size())); }
  static void post(State zone, const ClockAction& action, const Prec& precision, Sink<State> out);
  static bool leq(const State& zone, const State& other) { return zone.is_included_in(other); }
  /// That no clock is negative is part of it.
  Term formula(const State& zone) const;
  static Prec refine(const Prec& precision, const Hint& /*hint*/) { return precision; }

 private:
  Context* ctx_;
  std::vector<Term> clocks_;
};

}  // namespace hone
