#pragma once

#include <memory>

#include "hone/analysis/engine.h"
#include "hone/analysis/observer.h"
#include "hone/core/timed/network.h"
#include "hone/solver/solver.h"

namespace hone {

struct ZoneOptions {
  enum class Abstraction : std::uint8_t {
    Bounds,        ///< By the LU bounds of each location.
    Interpolants,  ///< Lazily, by what the disabled steps and the query need.
  };
  enum class Order : std::uint8_t {
    /// Locations in topological order, so that zones meet before they are expanded; one that subsumes an
    /// expanded zone goes to the front.
    LargerFirst,
    BreadthFirst,
    DepthFirst,
  };

  /// For the abstraction by bounds, and queries that are not about liveness.
  enum class Reduction : std::uint8_t {
    Automatic,  ///< Partial orders, and local time or symmetry once the search shows that they could pay.
    None,
    LocalTime,  ///< With partial orders.
    Symmetry,
  };

  Abstraction abstraction = Abstraction::Bounds;
  Order order = Order::LargerFirst;  ///< Abstraction by interpolants is always breadth first.
  Observer* observer =
      nullptr;  ///< Told of each expansion, with a number for its discrete state as the location.
  /// It proves symmetries, and finds the delays of a run with stopwatches. Without one, there is no symmetry,
  /// and such a run gives `Unknown`.
  Backend* backend = nullptr;
  Reduction reduction = Reduction::Automatic;
};

/// Explores the zones of a network, with its data explicit and no solver. The network must outlive it.
std::unique_ptr<Engine<TimedNetwork>> make_zone_engine(Session& session, const TimedNetwork& network,
                                                       const ZoneOptions& options = {});

}  // namespace hone
