#include "hone/checkers/property/detail/choices.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace hone::property::detail {
namespace {

/// Pairing edges stops here, so that most of 200 trials are random.
constexpr std::uint64_t kLastPairedTrial = 64;
/// A generator that retries would be offered the same edge for ever.
constexpr std::size_t kMostEdgeDraws = 64;
/// Past either, collections are as short as they may be, so that recursive types end.
constexpr std::size_t kMostChoices = 8192;
constexpr std::size_t kDeepest = 6;

}  // namespace

void Choices::clear() {
  taken_.clear();
  spans_.clear();
  open_spans_.clear();
  recent_ = 0;
}

void Choices::start_trial() {
  clear();
  scripted_ = 0;
  if (trials_++ != 0 && walk_.active) advance_walk();
}

void Choices::start_replay(std::vector<std::uint64_t> script, std::size_t limit) {
  clear();
  walk_.active = false;
  script_ = std::move(script);
  scripted_ = limit;
}

void Choices::advance_walk() {
  walk_.has_pairs |= walk_.draws > 1;
  walk_.draws = 0;
  walk_.emptied = 0;
  if (++walk_.step == walk_.steps) {
    walk_.step = 0;
    ++walk_.round;
  }
  walk_.active =
      walk_.round == 0 || (walk_.has_pairs && walk_.round < walk_.steps && trials_ <= kLastPairedTrial);
}

bool Choices::takes_edges() const { return walk_.active && walk_.draws < kMostEdgeDraws; }

std::uint64_t Choices::choose(std::uint64_t bound, std::uint64_t proposal) {
  const std::size_t place = taken_.size();
  if (place < scripted_) proposal = place < script_.size() ? script_[place] : 0;
  taken_.push_back({std::min(proposal, bound), bound});
  return taken_.back().value;
}

std::uint64_t Choices::random(std::uint64_t bound) {
  if (bound == 0) return 0;
  const std::uint64_t mask = std::numeric_limits<std::uint64_t>::max() >> std::countl_zero(bound);
  while (true) {
    // SplitMix64, by Steele, Lea and Flood.
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    bits = (bits ^ (bits >> 31)) & mask;
    if (bits <= bound) return bits;
  }
}

std::size_t Choices::pick_edge(std::size_t count) {
  if (!takes_edges()) return random(count - 1);
  const std::size_t draw = walk_.draws++;
  if (walk_.round != 0) return (walk_.step + draw * walk_.round) % walk_.steps % count;
  walk_.steps = std::max(walk_.steps, walk_.emptied + count);
  return (walk_.step - walk_.emptied) % count;
}

std::size_t Choices::propose_length(std::size_t min, std::size_t max) {
  const std::size_t depth = open_spans_.size();
  if (min == max || depth >= kDeepest || taken_.size() >= kMostChoices) return min;
  const std::uint64_t room = max - min;
  if (takes_edges()) {
    if (walk_.round != 0) return min + std::min<std::uint64_t>(room, pick_edge(4));
    ++walk_.draws;
    walk_.steps = std::max(walk_.steps, walk_.emptied + 2);
    if (walk_.step == walk_.emptied) return min;
    ++walk_.emptied;
    return min + 1;
  }
  std::uint64_t most = std::max<std::uint64_t>(3, std::min<std::uint64_t>(trials_ / 4, 32) / (1 + 3 * depth));
  if (depth == 0 && one_in(16)) {
    if (room <= 1024) return max;
    most = 300;
  }
  return min + random(std::min(room, most));
}

bool Choices::begin_element(std::size_t size, std::size_t min, std::size_t max, std::size_t proposed_length) {
  // A flag before each element, rather than a length, lets the shrinker drop an element by dropping its span.
  if (size < min || size >= max) {
    fix(size < min ? 1 : 0);
  } else {
    choose(1, size < proposed_length ? 1 : 0);
  }
  if (taken_.back().value == 0) return false;
  open_spans_.push_back(spans_.size());
  spans_.push_back({taken_.size() - 1, taken_.size()});
  return true;
}

void Choices::end_element() {
  spans_[open_spans_.back()].end = taken_.size();
  open_spans_.pop_back();
}

}  // namespace hone::property::detail
