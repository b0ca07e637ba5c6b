#include "hone/analysis/engines/nets/chooser.h"

#include <algorithm>
#include <array>
#include <bit>

namespace hone::nets {

void Chooser::redraw() {
  constexpr std::array styles{Style::Fair,      Style::Fair,   Style::Ranked,
                              Style::Ranked,    Style::Ranked, Style::Repeating,
                              Style::Repeating, Style::Latest, Style::LeastUsed};
  constexpr std::array<std::size_t, 4> rivals{2, 4, 16, SIZE_MAX};
  style_ = styles.at(below(styles.size()));
  rivals_ = rivals.at(below(rivals.size()));
  if (style_ == Style::Ranked || style_ == Style::LeastUsed)
    std::ranges::generate(ranks_, [&] { return style_ == Style::Ranked ? random_() : below(2); });
}

void Chooser::become_strict() {
  style_ = Style::Ranked;
  rivals_ = SIZE_MAX;
  std::ranges::generate(ranks_, std::ref(random_));
}

std::size_t Chooser::best_of(std::span<const std::uint32_t> candidates) {
  std::size_t best = below(candidates.size());
  for (std::size_t i = 0; i < (rivals_ == SIZE_MAX ? candidates.size() : rivals_ - 1); ++i) {
    const std::size_t rival = rivals_ == SIZE_MAX ? i : below(candidates.size());
    if (ranks_[candidates[rival]] < ranks_[candidates[best]]) best = rival;
  }
  return best;
}

std::size_t Chooser::pick(std::span<const std::uint32_t> candidates) {
  constexpr std::size_t one_in = 16;
  std::size_t place = candidates.size();
  if (style_ == Style::Ranked || style_ == Style::LeastUsed) place = best_of(candidates);
  if (style_ == Style::Repeating) place = std::ranges::find(candidates, last_) - candidates.begin();
  if (style_ == Style::Latest && below(one_in) != 0) place -= 1 + below(std::min<std::size_t>(place, 2));
  if (place == candidates.size()) place = below(candidates.size());
  last_ = candidates[place];
  if (style_ == Style::LeastUsed) ++ranks_[last_];
  return place;
}

std::size_t luby(std::size_t index) {
  while (!std::has_single_bit(index + 1)) index -= std::bit_floor(index) - 1;
  return (index + 1) / 2;
}

}  // namespace hone::nets
