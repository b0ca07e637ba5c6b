#pragma once

#include <cstdint>
#include <vector>

#include "hone/core/leap.h"
#include "hone/core/program.h"
#include "hone/core/run.h"

namespace hone::detail {

/// Now and then watches a long walk come round to a location, and tries to take many such rounds at once.
class LoopProbe {
 public:
  struct Leap {
    std::size_t length = 0;    ///< The round is so many of the last steps.
    std::uint64_t rounds = 0;  ///< Zero if it took none.
  };

  /// The program must outlive it.
  LoopProbe(const Context& ctx, const Program& program) : ctx_(ctx), program_(program) {}

  /// For a new walk.
  void reset(bool is_on);
  /// Call it for each step. If it holds, pass the step to `watch` once it is taken.
  bool wants_step() { return ++since_ > pause_; }
  /// Changes the `values` of the variables if it leaps.
  Leap watch(const Run::Step& step, std::vector<Value>& values);
  /// The steps that it has seen may have been taken back.
  void forget() { round_.clear(); }

 private:
  void wait(std::uint64_t pause);
  std::uint64_t try_leap(std::vector<Value>& values) const;

  const Context& ctx_;
  const Program& program_;
  std::vector<RoundStep> round_;
  LocationId start_ = 0;
  int attempts_ = 0;
  std::uint64_t since_ = 0;
  std::uint64_t pause_ = 0;
};

}  // namespace hone::detail
