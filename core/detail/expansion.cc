#include "hone/core/detail/expansion.h"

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

  std::span<const Value> next() {
    for (std::size_t i = 0; i < latest_.size(); ++i) {
      std::vector<Number>& table = differences_[i];
      while (table.size() > 1 && table.back().sign() == 0) table.pop_back();
      if (table.size() == 1 || latest_[i].is_array()) continue;
      for (std::size_t order = table.size() - 1; order-- > 0;) table[order] += table[order + 1];
      latest_[i] = table[0];
    }
    return latest_;
  }

 private:
  std::vector<Value> latest_;
  std::vector<std::vector<Number>> differences_;  // For each value: itself, and its backward differences.
};

Fault check_shape(std::size_t count, std::span<const Repetition> repetitions, ValuesOf values_of) {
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
        Number(static_cast<std::int64_t>(std::min(loop.rounds - loop.written, 2 * Repetition::kMaxSteps))) *
        loop.length;
  }
  if (total > static_cast<std::int64_t>(Repetition::kMaxSteps))
    throw Unsupported(absl::StrCat("replaying more than ", Repetition::kMaxSteps, " steps"));
  return {};
}

}  // namespace

Fault expand(std::size_t count, std::span<const Repetition> repetitions, ValuesOf values_of,
             absl::FunctionRef<Fault(const ExpandedStep&)> visit) {
  if (Fault fault = check_shape(count, repetitions, values_of)) return fault;
  ExpandedStep step{};
  const auto take = [&](std::size_t written, std::span<const Value> values) {
    step.before = std::exchange(step.written, written);
    step.values = values;
    const Fault fault = visit(step);
    ++step.index;
    return fault ? Fault(absl::StrCat("step ", step.index, ": ", *fault)) : fault;
  };
  for (std::size_t i = 0; i < count; ++i) {
    if (Fault fault = take(i, values_of(i))) return fault;
    if (repetitions.empty() || end_of(repetitions[0]) != i + 1) continue;
    const Repetition loop = repetitions[0];
    repetitions = repetitions.subspan(1);
    std::vector<Extrapolation> round(loop.length);
    for (std::size_t j = loop.first; j <= i; ++j)
      round[(j - loop.first) % loop.length].add_round(values_of(j));
    for (std::size_t j = 0; j < unwritten(loop); ++j) {
      const std::size_t place = j % loop.length;
      if (Fault fault = take(i + 1 - loop.length + place, round[place].next())) return fault;
    }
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
