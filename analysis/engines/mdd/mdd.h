#pragma once

#include <memory>

#include "hone/analysis/engine.h"
#include "hone/core/transition_system.h"
#include "hone/solver/solver.h"

namespace hone {

struct MddOptions {
  enum class Strategy : std::uint8_t { Saturation, BreadthFirst };
  enum class Order : std::uint8_t { Structure, Declared };

  Strategy strategy = Strategy::Saturation;
  Order order = Order::Structure;
  std::size_t memory_bytes = 0;  ///< Garbage is collected more often near it; 0 means no limit.

  bool operator==(const MddOptions&) const = default;
};

/// The reachable states of a finite-state system, as a multi-valued decision diagram. Its functions throw
/// `Unsupported` where the states or the choices are too many to list. The back end lists choices among
/// numbers.
class ReachableStates {
 public:
  ReachableStates(Backend& backend, TransitionSystem system, const MddOptions& options = {});
  ~ReachableStates();

  Number count();
  /// A run needs each statement to be a `Relation`. The invariant is the set itself.
  Result<TransitionSystem> check();
  Term invariant();
  std::optional<Run> run_to(Term goal);
  /// Nothing unless the term is a weighted sum of variables, and there is a state.
  std::optional<Number> greatest(Term term);

 private:
  class Implementation;
  class Contest;
  std::unique_ptr<Contest> contest_;
};

std::unique_ptr<Engine<TransitionSystem>> make_mdd_engine(Backend& backend, TransitionSystem system,
                                                          const MddOptions& options = {});

}  // namespace hone
