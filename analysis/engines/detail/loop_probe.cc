#include "hone/analysis/engines/detail/loop_probe.h"

#include <limits>

namespace hone::detail {
namespace {

constexpr std::uint64_t kFirstPause = 4096;
constexpr std::uint64_t kPauseAfterLeap = 64;
constexpr std::size_t kLongestRound = 256;
/// An inner loop comes round several times within one round of the outer.
constexpr int kMostAttempts = 24;
constexpr std::uint64_t kFewestRounds = 64;
constexpr std::uint64_t kMostRounds = std::uint64_t{1} << 36U;

}  // namespace

void LoopProbe::reset(bool is_on) { wait(is_on ? kFirstPause : std::numeric_limits<std::uint64_t>::max()); }

void LoopProbe::wait(std::uint64_t pause) {
  pause_ = pause;
  since_ = 0;
  attempts_ = 0;
  round_.clear();
}

std::uint64_t LoopProbe::try_leap(std::vector<Value>& values) const {
  Valuation state;
  for (std::size_t i = 0; i < values.size(); ++i) state.emplace(program_.variables[i].term, values[i]);
  const std::uint64_t rounds = leap(ctx_, round_, state, kMostRounds);
  // A loop without an end leads nowhere.
  if (rounds < kFewestRounds || rounds == kMostRounds) return 0;
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = state.at(program_.variables[i].term);
  return rounds;
}

LoopProbe::Leap LoopProbe::watch(const Run::Step& step, std::vector<Value>& values) {
  const Program::Edge& edge = program_.edges[step.edge];
  if (round_.empty()) start_ = edge.source;
  RoundStep& added = round_.emplace_back(&edge.statement);
  for (const Value& choice : step.choices) added.choices.push_back({choice});
  Leap taken{round_.size()};
  if (edge.target == start_) {
    taken.rounds = try_leap(values);
    ++attempts_;
  }
  if (taken.rounds > 0) {
    wait(kPauseAfterLeap);
  } else if (attempts_ == kMostAttempts || since_ - pause_ >= kLongestRound) {
    wait(3 * pause_);
  }
  return taken;
}

}  // namespace hone::detail
