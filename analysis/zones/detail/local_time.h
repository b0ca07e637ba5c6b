#pragma once

#include <absl/container/inlined_vector.h>

#include "hone/analysis/zones/detail/zone_rewriting.h"
#include "hone/core/timed/semantics.h"

namespace hone::detail {

/// Local-time semantics (Bengtsson, Jonsson, Lilius and Yi, 1998). Processes that share no variable form
/// groups, each with a time of its own, and these times agree only in a common step. Independent steps then
/// lead to one zone in any order.
///
/// A local zone has the clocks as the first group sees them, and then a reference for each other group: how
/// far that lags behind. Its part in which no group lags holds just the states that the orders of its path
/// reach (Govind, Herbreteau, Srivathsan and Walukiewicz, 2019). So those parts are an ordinary proof.
class LocalTime {
 public:
  using Groups = absl::InlinedVector<std::uint32_t, 4>;

  /// One group, which is the ordinary semantics. The network must outlive it.
  explicit LocalTime(const TimedNetwork& network);
  /// As many groups as the network allows.
  LocalTime(const Context& ctx, const TimedNetwork& network, TimedSemantics& semantics);

  std::size_t group_count() const { return members_.size(); }
  std::size_t zone_clocks() const { return of_clock_.size() + group_count() - 1; }
  std::uint32_t group_of(std::optional<Clock> clock) const {
    return clock ? of_clock_[static_cast<std::size_t>(*clock)] : 0;
  }
  Groups all_groups() const;
  /// Those whose times agree at the step. At the start and at a fault, all do.
  Groups groups_of(const TimedStep& step) const;
  bool can_wait(std::uint32_t group, const TimedStep& step) const;

  /// False if nothing is left.
  template <class B>
  bool meet_guard(BasicZone<B>& local, const TimedStep& step, const Groups& groups) const {
    for (const std::uint32_t other : std::span(groups.data() + 1, groups.size() - 1)) {
      const ClockConstraint not_ahead{reference(groups[0]), reference(other)};
      if (!local.constrain(not_ahead) || !local.constrain({not_ahead.right, not_ahead.left})) return false;
    }
    return std::ranges::all_of(step.guard,
                               [&](const ClockConstraint& one) { return local.constrain(localised(one)); });
  }

  /// As `finish_step` does for the ordinary semantics.
  template <class B>
  bool finish(BasicZone<B>& local, const TimedStep& step, const Groups& groups) const {
    for (const ClockUpdate& update : step.updates) {
      if (const auto source = update.source ? update.source : reference(group_of(update.clock))) {
        local.copy(update.clock, *source, update.offset);
      } else {
        local.reset(update.clock, update.offset);
      }
    }
    for (const ClockConstraint& constraint : step.invariant) {
      if (constraint.right && !local.constrain(localised(constraint))) return false;
    }
    for (const std::uint32_t group : groups) {
      if (can_wait(group, step)) ZoneRewriting<B>::let_pass(local, reference(group));
    }
    return std::ranges::all_of(step.invariant,
                               [&](const ClockConstraint& one) { return local.constrain(localised(one)); });
  }

 private:
  std::optional<Clock> reference(std::uint32_t group) const {
    return group == 0 ? std::nullopt : std::optional(Clock(of_clock_.size() + group - 1));
  }
  ClockConstraint localised(ClockConstraint constraint) const {
    if (constraint.left.has_value() != constraint.right.has_value())
      (constraint.left ? constraint.right : constraint.left) =
          reference(group_of(constraint.left ? constraint.left : constraint.right));
    return constraint;
  }

  const TimedNetwork* network_;
  std::vector<std::uint32_t> of_process_;
  std::vector<std::uint32_t> of_clock_;
  std::vector<std::vector<std::uint32_t>> members_;  ///< The processes of each group.
};

}  // namespace hone::detail
