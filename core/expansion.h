#pragma once

#include <functional>
#include <span>
#include <vector>

#include <absl/functional/function_ref.h>

#include "hone/core/interpreter.h"
#include "hone/core/leap.h"
#include "hone/core/repetition.h"

namespace hone::detail {

/// A step of a counterexample whose repetitions are expanded.
struct ExpandedStep {
  std::size_t index;    ///< Among all steps.
  std::size_t written;  ///< The written step that it is, or that it repeats.
  std::size_t before;   ///< The same for the step before it.
  std::span<const Value> values;
};

/// Is offered the next rounds of a repetition, in place of visiting them, and returns how many of at most
/// `most` it has dealt with. The round is the written steps from `first` on, with these values.
using Leaper = std::function<std::uint64_t(std::size_t first, std::span<const std::vector<Line>> values,
                                           std::uint64_t most)>;

/// Visits every step in order, until one has a fault. `values_of` gives those of each of the `count` written
/// steps. Ill-formed repetitions are a fault too. The steps near either end are never offered to `leap`.
Fault expand(std::size_t count, std::span<const Repetition> repetitions,
             absl::FunctionRef<std::span<const Value>(std::size_t)> values_of,
             absl::FunctionRef<Fault(const ExpandedStep&)> visit, const Leaper& leap = nullptr);

/// How many steps the first `count` written ones stand for.
std::size_t expanded_count(std::size_t count, std::span<const Repetition> repetitions);

/// The written step that the step with this index is, or repeats.
std::size_t written_index(std::size_t index, std::span<const Repetition> repetitions);

}  // namespace hone::detail
