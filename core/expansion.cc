#include "hone/core/expansion.h"

#include <algorithm>
#include <ranges>

#include <absl/strings/str_cat.h>

namespace hone::detail {
namespace {

using ValuesOf = absl::FunctionRef<std::span<const Value>(std::size_t)>;

std::size_t end_of(const Repetition& loop) { return loop.first + (std::size_t{loop.length} * loop.written); }

std::size_t unwritten(const Repetition& loop) { return (loop.rounds - loop.written) * loop.length; }

/// The values of one step of a round, as they go on from round to round.
class Extrapolation {
 public:
  void add_round(std::span<const Value> values) {
    latest_.assign(values.begin(), values.end());
    differences_.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      Number carried = values[i].number();
      for (Number& difference : differences_[i]) carried -= std::exchange(difference, carried);
      differences_[i].push_back(carried);
    }
  }

  /// The values from the next round on, unless some follow a curve.
  std::optional<std::vector<Line>> lines() const {
    std::vector<Line> result;
    for (std::size_t i = 0; i < latest_.size(); ++i) {
      const std::vector<Number>& table = differences_[i];
      if (std::ranges::any_of(table | std::views::drop(2), &Number::sign)) return std::nullopt;
      const bool moves = table.size() > 1 && latest_[i].is_scalar();
      result.push_back(moves ? Line{table[0] + table[1], table[1]} : Line{latest_[i]});
    }
    return result;
  }

  /// Only for values that have `lines`.
  void skip(std::uint64_t rounds) {
    for (std::size_t i = 0; i < latest_.size(); ++i) {
      std::vector<Number>& table = differences_[i];
      if (table.size() > 1 && latest_[i].is_scalar())
        latest_[i] = table[0] += table[1] * static_cast<std::int64_t>(rounds);
    }
  }

  std::span<const Value> next() {
    for (std::size_t i = 0; i < latest_.size(); ++i) {
      std::vector<Number>& table = differences_[i];
      while (table.size() > 1 && table.back().sign() == 0) table.pop_back();
      if (table.size() == 1 || !latest_[i].is_scalar()) continue;
      for (std::size_t order = table.size() - 1; order-- > 0;) table[order] += table[order + 1];
      latest_[i] = table[0];
    }
    return latest_;
  }

 private:
  std::vector<Value> latest_;
  std::vector<std::vector<Number>> differences_;  // For each value: itself, and its backward differences.
};

[[noreturn]] void refuse_length() {
  throw Unsupported(absl::StrCat("replaying more than ", Repetition::kMaxSteps, " steps"));
}

Fault check_shape(std::size_t count, std::span<const Repetition> repetitions, ValuesOf values_of,
                  std::uint64_t most_steps) {
  constexpr std::uint32_t most_written = 16;
  std::size_t free_from = 0;
  Number total = static_cast<std::int64_t>(count);
  for (const Repetition& loop : repetitions) {
    if (loop.first < free_from || loop.length == 0 || loop.written == 0 || loop.written > most_written ||
        loop.rounds < loop.written || end_of(loop) > count)
      return "a repetition does not fit the steps";
    free_from = end_of(loop);
    for (std::size_t i = loop.first + loop.length; i < free_from; ++i) {
      if (values_of(i).size() != values_of(i - loop.length).size())
        return "the rounds of a repetition differ";
    }
    total +=
        Number(static_cast<std::int64_t>(std::min(loop.rounds - loop.written, most_steps + 1))) * loop.length;
  }
  if (total > static_cast<std::int64_t>(most_steps)) refuse_length();
  return {};
}

class Expansion {
 public:
  Expansion(std::size_t total, ValuesOf values_of, absl::FunctionRef<Fault(const ExpandedStep&)> visit,
            const Leaper& leap)
      : total_(total), values_of_(values_of), visit_(visit), leap_(leap) {}

  Fault take(std::size_t written, std::span<const Value> values) {
    if (++visited_ > Repetition::kMaxSteps) refuse_length();
    step_.before = std::exchange(step_.written, written);
    step_.values = values;
    const Fault fault = visit_(step_);
    ++step_.index;
    return fault ? Fault(absl::StrCat("step ", step_.index, ": ", *fault)) : fault;
  }

  /// The rounds that are not written. After each leap that fails, it waits twice as long.
  Fault repeat(const Repetition& loop) {
    constexpr std::uint64_t worthwhile = 16;
    constexpr std::uint64_t hopeless = 8192;
    std::vector<Extrapolation> round(loop.length);
    for (std::size_t i = loop.first; i < end_of(loop); ++i)
      round[(i - loop.first) % loop.length].add_round(values_of_(i));
    const std::size_t first = end_of(loop) - loop.length;
    std::uint64_t pause = 1;
    std::uint64_t waited = 0;
    for (std::uint64_t left = loop.rounds - loop.written; left > 0; --left) {
      if (leap_ && ++waited >= pause && step_.index >= Repetition::kStepsAtEachEnd) {
        const std::uint64_t leapt = leap(first, round, left - 1);
        left -= leapt;
        pause = leapt >= worthwhile ? 1 : 2 * pause;
        waited = 0;
        if (pause >= hopeless && visited_ + (left * loop.length) > Repetition::kMaxSteps) refuse_length();
      }
      for (std::size_t place = 0; place < loop.length; ++place) {
        if (Fault fault = take(first + place, round[place].next())) return fault;
      }
    }
    return {};
  }

 private:
  std::uint64_t leap(std::size_t first, std::span<Extrapolation> round, std::uint64_t most) {
    if (total_ - step_.index <= Repetition::kStepsAtEachEnd) return 0;
    std::vector<std::vector<Line>> values;
    for (const Extrapolation& step : round) {
      auto lines = step.lines();
      if (!lines) return 0;
      values.push_back(std::move(*lines));
    }
    const std::uint64_t before_the_end = (total_ - step_.index - Repetition::kStepsAtEachEnd) / round.size();
    const std::uint64_t rounds = leap_(first, values, std::min(most, before_the_end));
    for (Extrapolation& step : round) step.skip(rounds);
    step_.index += rounds * round.size();
    return rounds;
  }

  std::size_t total_;
  ValuesOf values_of_;
  absl::FunctionRef<Fault(const ExpandedStep&)> visit_;
  const Leaper& leap_;
  ExpandedStep step_{};
  std::uint64_t visited_ = 0;
};

}  // namespace

Fault expand(std::size_t count, std::span<const Repetition> repetitions, ValuesOf values_of,
             absl::FunctionRef<Fault(const ExpandedStep&)> visit, const Leaper& leap) {
  constexpr std::uint64_t countable = std::uint64_t{1} << 62U;
  if (Fault fault = check_shape(count, repetitions, values_of, leap ? countable : Repetition::kMaxSteps))
    return fault;
  Expansion expansion(expanded_count(count, repetitions), values_of, visit, leap);
  for (std::size_t i = 0; i < count; ++i) {
    if (Fault fault = expansion.take(i, values_of(i))) return fault;
    if (repetitions.empty() || end_of(repetitions[0]) != i + 1) continue;
    if (Fault fault = expansion.repeat(repetitions[0])) return fault;
    repetitions = repetitions.subspan(1);
  }
  return {};
}

std::size_t expanded_count(std::size_t count, std::span<const Repetition> repetitions) {
  std::size_t total = count;
  for (const Repetition& loop : repetitions) total += end_of(loop) <= count ? unwritten(loop) : 0;
  return total;
}

std::size_t written_index(std::size_t index, std::span<const Repetition> repetitions) {
  for (const Repetition& loop : repetitions) {
    if (index < end_of(loop)) break;
    if (const std::size_t past = index - end_of(loop); past < unwritten(loop))
      return end_of(loop) - loop.length + (past % loop.length);
    index -= unwritten(loop);
  }
  return index;
}

}  // namespace hone::detail
