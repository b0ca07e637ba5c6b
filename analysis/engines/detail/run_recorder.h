#pragma once

#include <cstdint>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "hone/core/run.h"

namespace hone::detail {

/// Collects a run of millions of steps, most of which come up many times.
class RunRecorder {
 public:
  using StepId = std::uint32_t;

  explicit RunRecorder(std::vector<Value> initial) : initial_(std::move(initial)) {}

  StepId id_of(const Run::Step& step);
  void add(StepId step) { path_.push_back(step); }
  void take_back(std::size_t steps) { path_.resize(path_.size() - steps); }

  /// With `repetitions`, rounds that are alike are written once.
  Run finish(bool repetitions) const;

 private:
  /// The repetition that covers the most steps from `first` on. It has one round if none is worth it.
  Repetition longest_from(std::size_t first) const;

  std::vector<Value> initial_;
  absl::flat_hash_map<std::pair<std::uint32_t, std::vector<Value>>, StepId> ids_;
  std::vector<Run::Step> steps_;
  std::vector<StepId> path_;
};

}  // namespace hone::detail
