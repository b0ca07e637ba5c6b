#pragma once

#include <span>
#include <vector>

#include <absl/functional/function_ref.h>

#include "hone/core/interpreter.h"
#include "hone/core/repetition.h"

namespace hone::detail {

/// A step of a counterexample whose repetitions are expanded.
struct ExpandedStep {
  std::size_t index;    ///< Among all steps.
  std::size_t written;  ///< The written step that it is, or that it repeats.
  std::size_t before;   ///< The same for the step before it.
  std::span<const Value> values;
};

/// Visits every step in order, until one has a fault. `values_of` gives those of each of the `count` written
/// steps. Ill-formed repetitions are a fault too.
Fault expand(std::size_t count, std::span<const Repetition> repetitions,
             absl::FunctionRef<std::span<const Value>(std::size_t)> values_of,
             absl::FunctionRef<Fault(const ExpandedStep&)> visit);

/// How many steps the first `count` written ones stand for.
std::size_t expanded_count(std::size_t count, std::span<const Repetition> repetitions);

/// The written step that the step with this index is, or repeats.
std::size_t written_index(std::size_t index, std::span<const Repetition> repetitions);

}  // namespace hone::detail
