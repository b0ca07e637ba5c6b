#pragma once

#include "hone/core/timed/semantics.h"

namespace hone::detail {

/// Partial-order reduction where no time can pass, after Larsen, Mikučionis, Muñiz and Srba (2020). A process
/// that must move before time passes, and whose moves nothing else can notice, goes first.
class UrgentReduction {
 public:
  using Entails = absl::FunctionRef<bool(const ClockConstraint&)>;

  /// Both must outlive it.
  UrgentReduction(const Context& ctx, const TimedNetwork& network, TimedSemantics& semantics);

  /// The process whose steps suffice from a zone, if there is one. It calls the semantics.
  std::optional<std::uint32_t> first_mover(Discrete state, Entails zone_entails) const;

 private:
  struct EagerLocations {
    std::uint32_t process;
    std::vector<bool> at;
  };

  std::vector<bool> candidates(std::uint32_t process) const;
  bool stops_time(std::uint32_t process, LocationId location, Entails zone_entails) const;
  bool can_surely_move(std::uint32_t process, Discrete state, Entails zone_entails) const;

  const TimedNetwork& network_;
  TimedSemantics& semantics_;
  std::vector<EagerLocations> eager_;
};

}  // namespace hone::detail
