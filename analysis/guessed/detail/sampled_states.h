#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "hone/core/budget.h"
#include "hone/core/program.h"

namespace hone::detail {

/// Stands in a sampled state for a value that could be any.
inline constexpr std::int64_t kGarbage = 1'000'000'007;

struct SamplingLimits {
  std::size_t walks;
  std::size_t steps_of_a_walk;
  std::size_t states_at_a_location;
  std::int64_t bits;  ///< A walk ends when it computes a longer integer.
  /// Memory starts as `kGarbage`, and half of the inputs are that.
  bool has_garbage = false;
};

/// States that random runs on small inputs reach.
struct SampledStates {
  using State = std::vector<Value>;  ///< For the live variables of its location.

  std::vector<std::vector<State>> at;  ///< For each location.
  std::optional<Run> failure;          ///< A run that came to an error, which ended the sampling.
};

SampledStates sample_states(const Context& ctx, const Program& blocks,
                            std::span<const std::vector<Term>> live, const SamplingLimits& limits,
                            std::uint64_t seed, const Budget& budget);

}  // namespace hone::detail
