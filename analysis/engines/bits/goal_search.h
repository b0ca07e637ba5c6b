#pragma once

#include <memory>
#include <optional>

#include "hone/core/transition_system.h"
#include "hone/solver/sat_solver.h"
#include "hone/solver/solver.h"

namespace hone::bits {

/// Finds runs to many sets of states of one finite system, with one netlist and one unrolling for them all.
/// It runs the system at random for as long as that reaches new goals, and then looks one depth after
/// another. It proves nothing.
class GoalSearch {
 public:
  struct Found {
    std::size_t goal;
    Run run;
    bool is_random;
  };

  /// The system has one transition, which is a relation. Throws `Unsupported` unless it is finite and each of
  /// its arrays has at most `array_bits`.
  GoalSearch(Session& session, const TransitionSystem& system, std::span<const Term> goals,
             std::size_t array_bits, std::uint64_t seed, MakeSatSolver make_solver);
  ~GoalSearch();

  /// The goal is of no more interest.
  void close(std::size_t goal);
  /// Closes the goal that it returns. Nothing once all are closed. It resumes after `Interrupted`.
  std::optional<Found> next();

 private:
  class Implementation;
  std::unique_ptr<Implementation> self_;
};

}  // namespace hone::bits
