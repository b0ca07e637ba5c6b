#include "hone/checkers/property/detail/shrink.h"

#include <algorithm>
#include <utility>

namespace hone::property::detail {
namespace {

using Script = std::vector<std::uint64_t>;

/// How far apart two choices may be for the passes that try pairs.
constexpr std::size_t kReach = 12;

/// Fewer choices, or else a smaller one first. No chain of ever simpler inputs is endless.
bool is_simpler(const std::vector<Choices::Choice>& a, const std::vector<Choices::Choice>& b) {
  if (a.size() != b.size()) return a.size() < b.size();
  return std::ranges::lexicographical_compare(a, b, {}, &Choices::Choice::value, &Choices::Choice::value);
}

/// An accepted candidate replaces `best_`, so the passes hold places, and test them again after each attempt.
class Shrinker {
 public:
  Shrinker(Record start, std::uint64_t steps, const std::function<void(Choices&)>& generate,
           const std::function<bool()>& fails)
      : best_(std::move(start)), steps_(steps), generate_(generate), fails_(fails) {}

  void run() {
    do {
      improved_ = false;
      drop_elements();
      for (std::size_t place = 0; has(place); ++place) lower_with_equals(place);
      for (std::size_t place = 0; has(place); ++place) lower({place});
      if (improved_) continue;
      // These try more and gain less.
      swap_elements();
      for (std::size_t place = 0; has(place); ++place) trade(place);
      for (std::size_t place = 0; has(place); ++place) drop_counted(place);
    } while (improved_);
  }

 private:
  bool has(std::size_t place) const { return steps_ != 0 && place < best_.choices.size(); }
  bool has_span(std::size_t index) const { return steps_ != 0 && index < best_.spans.size(); }
  /// Neither fixed nor a flag, and not yet 0.
  bool is_quantity(std::size_t place) const {
    return has(place) && best_.choices[place].bound > 1 && best_.choices[place].value != 0;
  }

  Script script() const {
    Script values;
    for (const Choices::Choice& choice : best_.choices) values.push_back(choice.value);
    return values;
  }

  Script without(std::size_t begin, std::size_t end) const {
    Script values = script();
    values.erase(values.begin() + begin, values.begin() + end);
    return values;
  }

  bool attempt(Script candidate) {
    if (steps_ == 0) return false;
    --steps_;
    choices_.start_replay(std::move(candidate), best_.choices.size());
    try {
      generate_(choices_);
    } catch (...) {
      // The generator has no input for these choices.
      return false;
    }
    if (!is_simpler(choices_.taken(), best_.choices) || !fails_()) return false;
    best_ = {choices_.taken(), choices_.spans()};
    improved_ = true;
    return true;
  }

  /// Where `count` elements end, from span `index` on, or as many as its collection has.
  std::size_t end_of_elements(std::size_t index, std::size_t count) const {
    std::size_t end = best_.spans[index].begin;
    for (; count != 0 && index < best_.spans.size() && best_.spans[index].begin <= end; ++index) {
      if (best_.spans[index].begin < end) continue;
      end = best_.spans[index].end;
      --count;
    }
    return end;
  }

  void drop_elements() {
    for (std::size_t index = 0; has_span(index); ++index) {
      const auto drop = [&](std::size_t count) {
        return has_span(index) && attempt(without(best_.spans[index].begin, end_of_elements(index, count)));
      };
      // Two at once, for a failure that depends on whether the length is even.
      while (drop(1) || drop(2)) {
        std::size_t count = 2;
        while (count <= best_.spans.size() && drop(count)) count *= 2;
      }
    }
  }

  void swap_elements() {
    for (std::size_t index = 0; has_span(index); ++index) {
      const auto [begin, middle] = best_.spans[index];
      Script values = script();
      std::rotate(values.begin() + begin, values.begin() + middle,
                  values.begin() + end_of_elements(index, 2));
      if (values < script()) attempt(std::move(values));
    }
  }

  /// Gives the places, which hold one value, the least that fails. It searches upwards, since a candidate
  /// that fails may cost a time limit, and since a failure need not be monotone.
  void lower(const std::vector<std::size_t>& places) {
    if (best_.choices[places.front()].bound == 0) return;
    const auto set = [&](std::uint64_t value) {
      if (!has(places.back())) return false;
      Script values = script();
      for (const std::size_t place : places) values[place] = value;
      return attempt(std::move(values));
    };
    std::uint64_t low = 0;
    std::uint64_t high = best_.choices[places.front()].value;
    bool is_galloping = true;
    while (low < high) {
      is_galloping = is_galloping && low < high / 2;
      const std::uint64_t probe = !is_galloping ? low + (high - low) / 2 : low < 8 ? low : 2 * low;
      if (set(probe)) {
        high = probe;
      } else {
        low = probe + 1;
      }
    }
  }

  /// For a failure that needs a repeated element.
  void lower_with_equals(std::size_t first) {
    if (!is_quantity(first)) return;
    const Choices::Choice model = best_.choices[first];
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < best_.choices.size(); ++place) {
      if (best_.choices[place].value != model.value || best_.choices[place].bound != model.bound) continue;
      if (place < first) return;
      places.push_back(place);
    }
    if (places.size() > 1) lower(places);
  }

  /// For a failure that depends on two numbers: swaps them, or keeps their difference or their sum.
  void trade(std::size_t first) {
    for (std::size_t second = first + 1; second <= first + kReach && has(second) && is_quantity(first);
         ++second) {
      const std::uint64_t bound = best_.choices[first].bound;
      if (best_.choices[second].bound != bound) continue;
      const std::uint64_t a = best_.choices[first].value;
      const std::uint64_t b = best_.choices[second].value;
      const auto set = [&](std::uint64_t new_a, std::uint64_t new_b) {
        Script values = script();
        values[first] = new_a;
        values[second] = new_b;
        return new_a < a && attempt(std::move(values));
      };
      const std::uint64_t common = std::min(a, b);
      const std::uint64_t moved = std::min(a, bound - b);
      if (!set(b, a) && !set(a - common, b - common)) set(a - moved, b + moved);
    }
  }

  /// For a generator that draws a length and then loops: lowers it by one, and drops some later choices.
  void drop_counted(std::size_t count) {
    constexpr std::uint64_t longest = 256;
    constexpr std::size_t widest = 4;
    if (!is_quantity(count) || best_.choices[count].value > longest) return;
    const auto drop = [&](std::size_t begin, std::size_t width) {
      if (!is_quantity(count) || !has(begin + width - 1)) return false;
      Script values = without(begin, begin + width);
      --values[count];
      return attempt(std::move(values));
    };
    for (std::size_t width = 1; width <= widest; ++width) {
      std::size_t begin = count + 1;
      while (begin <= count + 2 * kReach) begin += drop(begin, width) ? 0 : 1;
    }
  }

  Record best_;
  std::uint64_t steps_;
  const std::function<void(Choices&)>& generate_;
  const std::function<bool()>& fails_;
  Choices choices_{0};
  bool improved_ = false;
};

}  // namespace

void shrink(Record start, std::uint64_t steps, const std::function<void(Choices&)>& generate,
            const std::function<bool()>& fails) {
  Shrinker(std::move(start), steps, generate, fails).run();
}

}  // namespace hone::property::detail
