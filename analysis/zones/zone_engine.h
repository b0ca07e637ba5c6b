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

  Abstraction abstraction = Abstraction::Bounds;
  Order order = Order::LargerFirst;  ///< Abstraction by interpolants is always breadth first.
  Observer* observer =
      nullptr;  ///< Told of each expansion, with a number for its discrete state as the location.
  /// It finds the delays of a run with stopwatches. Without one, such a run gives `Unknown`.
  Backend* backend = nullptr;
};

/// Explores the zones of a network, with its data explicit and no solver. The network must outlive it.
std::unique_ptr<Engine<TimedNetwork>> make_zone_engine(Session& session, const TimedNetwork& network,
                                                       const ZoneOptions& options = {});

}  // namespace hone
