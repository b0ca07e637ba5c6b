#include "hone/analysis/engines/detail/run_recorder.h"

#include <algorithm>

namespace hone::detail {

RunRecorder::StepId RunRecorder::id_of(const Run::Step& step) {
  const auto [place, added] = ids_.try_emplace({step.edge, step.choices}, static_cast<StepId>(steps_.size()));
  if (added) steps_.push_back(step);
  return place->second;
}

Repetition RunRecorder::longest_from(std::size_t first) const {
  constexpr std::uint32_t longest_round = 512;
  constexpr std::uint64_t fewest_steps = 256;
  const std::span<const StepId> rest = std::span(path_).subspan(first);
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

Run RunRecorder::finish(bool repetitions) const {
  Run run{initial_, {}};
  for (std::size_t at = 0; at < path_.size();) {
    Repetition loop = repetitions ? longest_from(at) : Repetition();
    loop.first = static_cast<std::uint32_t>(run.steps.size());
    if (loop.rounds > 1) run.repetitions.push_back(loop);
    for (std::size_t i = 0; i < loop.length; ++i) run.steps.push_back(steps_[path_[at + i]]);
    at += loop.length * loop.rounds;
  }
  return run;
}

}  // namespace hone::detail
