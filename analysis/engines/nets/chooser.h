#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

namespace hone::nets {

/// Picks transitions, in a style that is drawn anew for each run. A fair choice keeps a net near its average
/// marking, while a biased one drives it to extremes, to deadlocks and round short cycles.
class Chooser {
 public:
  Chooser(std::size_t transitions, std::uint64_t seed) : ranks_(transitions), random_(seed) {}

  void redraw();
  /// The style that picks the same transition whenever it has the same ones to pick from.
  void become_strict();
  /// Its place among the candidates, of which there must be one.
  std::size_t pick(std::span<const std::uint32_t> candidates);
  std::size_t below(std::size_t count) { return random_() % count; }

 private:
  enum class Style : std::uint8_t { Fair, Ranked, Repeating, Latest, LeastUsed };

  std::size_t best_of(std::span<const std::uint32_t> candidates);

  Style style_ = Style::Fair;
  std::size_t rivals_ = 1;  ///< So many random candidates are compared by their ranks.
  std::vector<std::uint32_t> ranks_;
  std::uint32_t last_ = 0;
  std::mt19937_64 random_;
};

/// 1, 1, 2, 1, 1, 2, 4 and so on, from 1: the lengths of runs where nothing is known of the right one.
std::size_t luby(std::size_t index);

}  // namespace hone::nets
