#pragma once

#include "hone/core/linear.h"
#include "hone/core/mdd/space.h"

namespace hone::mdd {

/// A weighted sum of integer variables, over a set of states. It visits partial sums, where an `Event` would
/// visit each combination of values.
class SumOfLevels {
 public:
  static bool suits(const Context& ctx, const LinearSum& sum);
  SumOfLevels(Space& space, const LinearSum& sum);

  /// The set must not be empty. Each object serves one call.
  Number greatest(const Set& states) && { return constant_ + range(states.node(), 0).second; }
  Set at_most_zero(const Set& states) && { return at_most(states.node(), 0, -constant_); }

 private:
  Number part(std::size_t level, Index value) const;
  std::pair<Number, Number> range(NodeId node, std::size_t level);
  Set at_most(NodeId node, std::size_t level, const Number& bound);

  Space& space_;
  Number constant_;
  std::vector<Number> weights_;  ///< Down to the last level that has one.
  absl::flat_hash_map<NodeId, std::pair<Number, Number>> ranges_;
  absl::flat_hash_map<std::pair<NodeId, Number>, Set> results_;
};

}  // namespace hone::mdd
