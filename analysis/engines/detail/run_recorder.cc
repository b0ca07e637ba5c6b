#include "hone/analysis/engines/detail/run_recorder.h"

#include <algorithm>

namespace hone::detail {
namespace {

/// The repetition that covers the most steps. It has one round if none is worth it.
Repetition longest_at_start(std::span<const RunRecorder::StepId> rest) {
  constexpr std::uint32_t longest_round = 512;
  constexpr std::uint64_t fewest_steps = 256;
  Repetition best;
  std::uint64_t covered = fewest_steps;
  for (std::uint32_t length = 1; length <= longest_round && length < rest.size(); ++length) {
    if (rest[length] != rest[0] || (best.rounds > 1 && length % best.length == 0 && 2 * length <= covered))
      continue;
    const std::uint64_t rounds =
        1 + ((std::ranges::mismatch(rest, rest.subspan(length)).in1 - rest.begin()) / length);
    if (rounds < 2 || rounds * length <= covered) continue;
    best = {0, length, 1, rounds};
    covered = rounds * length;
  }
  return best;
}

}  // namespace

RunRecorder::StepId RunRecorder::id_of(const Run::Step& step) {
  const auto [place, added] = ids_.try_emplace({step.edge, step.choices}, static_cast<StepId>(steps_.size()));
  if (added) steps_.push_back(step);
  return place->second;
}

void RunRecorder::repeat(std::size_t length, std::uint64_t times) {
  leaps_.push_back(
      {static_cast<std::uint32_t>(path_.size() - length), static_cast<std::uint32_t>(length), 1, times + 1});
}

void RunRecorder::write(std::span<const StepId> steps, bool repetitions, Run& run) const {
  // In a long stretch without repetitions, looking for one at each step would take longer than the walk did.
  constexpr std::size_t stride = 64;
  for (std::size_t plain = 0; !steps.empty();) {
    const bool looks = repetitions && (plain < 16 * stride || plain % stride == 0);
    Repetition loop = looks ? longest_at_start(steps) : Repetition();
    plain = loop.rounds > 1 ? 0 : plain + 1;
    loop.first = static_cast<std::uint32_t>(run.steps.size());
    if (loop.rounds > 1) run.repetitions.push_back(loop);
    for (const StepId step : steps.first(loop.length)) run.steps.push_back(steps_[step]);
    steps = steps.subspan(loop.length * loop.rounds);
  }
}

Run RunRecorder::finish(bool repetitions) const {
  Run run{initial_, {}};
  const std::span path(path_);
  std::size_t done = 0;
  for (const Repetition& leap : leaps_) {
    write(path.subspan(done, leap.first - done), repetitions, run);
    run.repetitions.push_back({static_cast<std::uint32_t>(run.steps.size()), leap.length, 1, leap.rounds});
    write(path.subspan(leap.first, leap.length), false, run);
    done = leap.first + leap.length;
  }
  write(path.subspan(done), repetitions, run);
  return run;
}

}  // namespace hone::detail
