#pragma once

#include <deque>

#include "hone/analysis/trace.h"
#include "hone/analysis/zones/detail/location_bounds.h"
#include "hone/analysis/zones/zone_domain.h"
#include "hone/core/timed/symbolic_network.h"

namespace hone::detail {

/// As a relation it is exact. As a clock action it is what holds whatever the data.
struct NetworkAction : Relation, ClockAction {
  const SymbolicNetwork::Step* step = nullptr;  ///< Null for reaching a state that the query calls bad.
};

/// A network whose locations, one for each process, are explicit. Its data and clocks are left to domains.
class NetworkLts {
 public:
  using Action = NetworkAction;

  NetworkLts(Context& ctx, const TimedNetwork& network, const Budget& budget);

  static LocationId initial() { return kStart; }
  static bool is_error(LocationId location) { return location == kError; }
  void moves(LocationId location, MoveSink<Action> out);

  /// That the processes are there, without a fault.
  Term formula(LocationId location) const;
  static TimedNetwork::Counterexample to_run(const Execution<Action>& execution);

 private:
  static constexpr LocationId kStart = 0;
  static constexpr LocationId kError = UINT32_MAX;

  using Places = std::vector<std::int32_t>;
  struct Location {
    Places places;
    std::optional<std::vector<std::pair<Action, LocationId>>> moves = {};
  };

  LocationId id(const Places& places);
  TermMap<Term> values(const Places& places) const;
  std::vector<std::pair<Action, LocationId>> find_moves(const Places& source);
  std::optional<Places> target_of(const SymbolicNetwork::Step& step, Places places) const;
  ClockAction clock_action(const Relation& relation, const Places& target) const;
  std::optional<Clock> as_clock(Term term) const;
  Conjunction constant_constraints(Term formula) const;

  Context& ctx_;
  const TimedNetwork& network_;
  SymbolicNetwork symbolic_;
  TimedSemantics semantics_;
  LocationBounds bounds_;
  std::deque<Location> locations_;
  std::map<Places, LocationId> ids_;
};

}  // namespace hone::detail
