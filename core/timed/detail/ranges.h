#pragma once

#include "hone/core/linear.h"
#include "hone/core/timed/network.h"
#include "hone/core/walk.h"

namespace hone::detail {

/// Holds every value within `ClockConstraint::kMaxBound` that something can take.
struct Range {
  std::int32_t low = 0;
  std::int32_t high = 0;
};

/// Interval arithmetic from the declared ranges of a network's data.
class Ranges {
 public:
  Ranges(const Context& ctx, const TimedNetwork& network);

  /// Of a sum of clocks and of integers made real, without the clocks.
  Range of(const LinearSum& sum);

 private:
  struct Interval {
    Number low;
    Number high;
  };

  Interval of_integer(Term term);
  Interval of_operator(Term term) const;

  const Context& ctx_;
  TermMap<Interval> known_;
};

/// What a statement may do to clocks, as far as can be told without running it.
struct ClockEffects {
  ClockEffects(const Context& ctx, const TimedNetwork& network, Ranges& ranges, const Stmt& statement);

  std::vector<bool> always_set;  ///< By clock.
  std::vector<bool> copied;      ///< By clock: whether another's new value may depend on it.
  std::int32_t greatest_offset = 0;
};

}  // namespace hone::detail
