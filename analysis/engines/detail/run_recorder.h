#pragma once

#include <cstdint>
#include <span>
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
  /// The last `length` steps are taken `times` more. They can no longer be taken back.
  void repeat(std::size_t length, std::uint64_t times);

  /// With `repetitions`, rounds that are alike are written once.
  Run finish(bool repetitions) const;

 private:
  void write(std::span<const StepId> steps, bool repetitions, Run& run) const;

  std::vector<Value> initial_;
  absl::flat_hash_map<std::pair<std::uint32_t, std::vector<Value>>, StepId> ids_;
  std::vector<Run::Step> steps_;
  std::vector<StepId> path_;
  std::vector<Repetition> leaps_;  // By their places in the path.
};

}  // namespace hone::detail
