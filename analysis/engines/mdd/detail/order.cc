// FORCE, by Aloul, Markov and Sakallah: each variable moves to the mean centre of its transitions. It starts
// from several orders, and the least sum of spans wins. Sifting then lowers that sum further.

#include <numeric>
#include <random>

#include "hone/analysis/engines/mdd/detail/parts.h"
#include "hone/core/encoding.h"

namespace hone::mdd {
namespace {

using Numbers = std::vector<std::uint32_t>;

/// Lowers the sum of spans by moving one variable at a time to its best place nearby.
class Sifter {
 public:
  Sifter(Numbers& order, const std::vector<Numbers>& supports, const std::vector<Numbers>& users)
      : order_(order), users_(users), extents_(supports.size(), {UINT32_MAX, 0}), marks_(supports.size()) {
    for (std::uint32_t level = 0; level < order.size(); ++level) {
      for (const std::uint32_t event : users[order[level]])
        extents_[event] = {std::min(extents_[event].first, level), level};
    }
  }

  /// Returns the gain.
  std::int64_t sift(std::uint32_t level, std::uint32_t reach) {
    const std::uint32_t lowest = std::min<std::size_t>(level + reach, order_.size() - 1);
    const std::uint32_t highest = level - std::min(level, reach);
    std::int64_t change = 0;
    std::pair best(change, level);
    while (level < lowest) {
      change += swap_below(level++);
      if (change < best.first) best = {change, level};
    }
    while (level > highest) {
      change += swap_below(--level);
      if (change < best.first) best = {change, level};
    }
    while (level < best.second) swap_below(level++);
    return -best.first;
  }

 private:
  /// Returns by how much the spans grow.
  std::int64_t swap_below(std::uint32_t level) {
    std::swap(order_[level], order_[level + 1]);
    for (const std::uint32_t at : {level, level + 1}) {
      for (const std::uint32_t event : users_[order_[at]]) ++marks_[event];
    }
    std::int64_t growth = 0;
    for (const auto& [from, to] : {std::pair(level, level + 1), std::pair(level + 1, level)}) {
      for (const std::uint32_t event : users_[order_[to]]) {
        if (std::exchange(marks_[event], 0) != 1) continue;
        auto& [top, bottom] = extents_[event];
        growth -= bottom - top;
        if (top == from) top = to;
        if (bottom == from) bottom = to;
        growth += bottom - top;
      }
    }
    return growth;
  }

  Numbers& order_;
  const std::vector<Numbers>& users_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> extents_;
  std::vector<std::uint8_t> marks_;
};

class Ordering {
 public:
  Ordering(std::size_t size, std::vector<Numbers> supports) : supports_(std::move(supports)), users_(size) {
    for (std::uint32_t event = 0; event < supports_.size(); ++event) {
      for (const std::uint32_t variable : supports_[event]) users_[variable].push_back(event);
    }
  }

  Numbers best(const Budget& budget) {
    constexpr int restarts = 12;
    Numbers declared(users_.size());
    std::iota(declared.begin(), declared.end(), 0);
    improve(declared, budget);
    std::mt19937 random(1);
    for (int restart = 0; restart < restarts; ++restart)
      improve(breadth_first(static_cast<std::uint32_t>(random() % users_.size())), budget);
    sift(budget);
    // Saturation does best with most transitions near the leaves.
    const Numbers levels = levels_of(best_);
    std::int64_t lean = 0;
    for (const Numbers& support : supports_) {
      const auto [top, bottom] = extent(support, levels);
      lean += top - (std::ssize(levels) - 1 - bottom);
    }
    if (lean < 0) std::ranges::reverse(best_);
    return best_;
  }

 private:
  void sift(const Budget& budget) {
    constexpr std::uint32_t reach = 64;
    constexpr std::size_t most_work = 200'000;
    constexpr std::size_t most_passes = 8;
    std::size_t work = 1;
    for (const Numbers& support : supports_) work += support.size();
    Sifter sifter(best_, supports_, users_);
    std::int64_t gain = 1;
    for (std::size_t pass = 0; pass < std::min(most_passes, most_work / work) && std::exchange(gain, 0) > 0;
         ++pass) {
      for (std::uint32_t level = 0; level < best_.size(); ++level) {
        budget.poll();
        gain += sifter.sift(level, reach);
      }
    }
  }

  static Numbers levels_of(const Numbers& order) {
    Numbers levels(order.size());
    for (std::uint32_t level = 0; level < order.size(); ++level) levels[order[level]] = level;
    return levels;
  }

  static std::pair<std::int64_t, std::int64_t> extent(const Numbers& support, const Numbers& levels) {
    const auto [top, bottom] =
        std::ranges::minmax(support, {}, [&](std::uint32_t variable) { return levels[variable]; });
    return {levels[top], levels[bottom]};
  }

  Numbers breadth_first(std::uint32_t first) const {
    Numbers order;
    std::vector<bool> is_placed(users_.size());
    const auto place = [&](std::uint32_t variable) {
      if (!is_placed[variable]) order.push_back(variable);
      is_placed[variable] = true;
    };
    for (std::size_t next = 0; next < users_.size(); ++next) {
      for (; next == order.size(); first = (first + 1) % users_.size()) place(first);
      for (const std::uint32_t event : users_[order[next]]) std::ranges::for_each(supports_[event], place);
    }
    return order;
  }

  void improve(Numbers order, const Budget& budget) {
    constexpr int patience = 8;
    std::int64_t least = INT64_MAX;
    for (int idle = 0; idle < patience; ++idle) {
      budget.poll();
      const Numbers levels = levels_of(order);
      std::vector<double> pulls(levels.begin(), levels.end());
      std::int64_t spans = 0;
      for (const Numbers& support : supports_) {
        const auto [top, bottom] = extent(support, levels);
        spans += bottom - top;
        double centre = 0;
        for (const std::uint32_t variable : support) centre += levels[variable];
        for (const std::uint32_t variable : support)
          pulls[variable] += centre / static_cast<double>(support.size());
      }
      if (spans < least_spans_) std::tie(best_, least_spans_) = std::pair(order, spans);
      if (spans < least - least / 200) std::tie(least, idle) = std::pair(spans, 0);
      std::ranges::sort(order, {}, [&](std::uint32_t variable) {
        return std::pair(pulls[variable] / static_cast<double>(users_[variable].size() + 1),
                         levels[variable]);
      });
    }
  }

  std::vector<Numbers> supports_;
  std::vector<Numbers> users_;
  Numbers best_;
  std::int64_t least_spans_ = INT64_MAX;
};

}  // namespace

std::vector<Term> structural_order(Context& ctx, const TransitionSystem& system, const Budget& budget) {
  if (system.variables.empty()) return {};
  TermMap<std::uint32_t> places;
  for (const Variable& variable : system.variables) places.emplace(variable.term, places.size());
  std::vector<Numbers> supports;
  for (const auto& transition : system.transitions) {
    const Relation step = to_relation(ctx, transition.statement, budget);
    std::vector<Term> terms = step.terms();
    for (const Update& update : step.updates()) terms.push_back(update.variable);
    Numbers support;
    for (const Term variable : variables_of(ctx, terms)) {
      if (places.contains(variable)) support.push_back(places.at(variable));
    }
    if (!support.empty()) supports.push_back(std::move(support));
  }

  std::vector<Term> order;
  for (const std::uint32_t place : Ordering(places.size(), std::move(supports)).best(budget))
    order.push_back(system.variables[place].term);
  return order;
}

}  // namespace hone::mdd
