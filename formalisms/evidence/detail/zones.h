#pragma once

#include <deque>

#include "hone/core/timed/network.h"
#include "hone/formalisms/evidence/detail/json.h"

/// Evidence of the kind `zones`. A zone is one row of integers: its state, then three for each constraint.
namespace hone::detail::evidence {

void write_zones(const Context& ctx, const TimedNetwork& network, const TimedNetwork::Invariant& zones,
                 JsonWriter& file);

class ZonesReader {
 public:
  explicit ZonesReader(const TimedNetwork& network);

  void add(const Field& row);
  /// Checks the header. The result owns the rows.
  TimedNetwork::Invariant finish(const Context& ctx, const JsonFile& file);

 private:
  struct Range {
    std::int32_t low;
    std::int32_t high;
  };
  struct Constraint {
    std::uint16_t left;
    std::uint16_t right;
    std::int32_t bound_code;
  };
  /// Deques, since a vector needs twice its size to grow.
  struct Rows {
    std::deque<std::int32_t> states;
    std::deque<Constraint> constraints;
    std::deque<std::size_t> constraint_counts;
  };

  const TimedNetwork* network_;
  std::vector<Range> ranges_;
  std::vector<std::int64_t> numbers_;
  Rows rows_;
};

}  // namespace hone::detail::evidence
