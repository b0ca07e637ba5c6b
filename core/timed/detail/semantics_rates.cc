// The part of `TimedSemantics` that tells which clocks stand still.

#include <algorithm>
#include <map>
#include <set>

#include "hone/core/timed/semantics.h"

namespace hone::detail {

namespace {

void add_copied_clocks(const TimedNetwork& network, TimedSemantics& semantics,
                       std::set<std::optional<Clock>>& clocks) {
  for (const TimedNetwork::Process& process : network.processes) {
    for (const TimedNetwork::Edge& edge : process.edges) {
      const std::vector<bool> copied = semantics.effects(edge).copied;
      for (std::size_t clock = 0; clock < copied.size(); ++clock) {
        if (copied[clock]) clocks.insert(Clock(clock));
      }
    }
  }
}

}  // namespace

void TimedSemantics::compile_rates() {
  const auto has_rates = [](const TimedNetwork::Process& process) {
    return std::ranges::any_of(process.locations, [](const auto& at) { return !at.rates.empty(); });
  };
  if (std::ranges::none_of(network_.processes, has_rates)) return;
  std::set<std::optional<Clock>> read;
  bool has_diagonals = false;
  for (const auto& [shape, bounds] : atoms()) {
    read.insert({shape.left, shape.right});
    has_diagonals = has_diagonals || (shape.left && shape.right);
  }
  add_copied_clocks(network_, *this, read);
  for (std::size_t process = 0; process < processes_.size(); ++process) {
    for (LocationId id = 0; id < processes_[process].locations.size(); ++id) {
      for (const auto& [term, value, applies] : network_.processes[process].locations[id].rates) {
        const Clock clock = machine_.as_clock(term).value();
        if (!read.contains(clock)) continue;
        processes_[process].locations[id].rates.push_back(
            {clock, machine_.compile(value), machine_.compile(applies)});
        has_stopwatches_ = has_stopwatches_ || !ctx_.is_constant(value) || ctx_.value(value) != Value(1);
      }
    }
  }
  if (has_stopwatches_ && (asks_for_deadlock_ || has_diagonals))
    throw Unsupported("a stopwatch beside a deadlock query, a liveness query or a constraint on two clocks");
}

void TimedSemantics::find_stopped() {
  std::map<Clock, std::int64_t> rates;
  for (std::uint32_t process = 0; process < processes_.size(); ++process) {
    for (const Rate& rate : location(process).rates) {
      if (machine_.value(rate.applies) == 0) continue;
      const std::int64_t value = machine_.value(rate.value);
      const bool is_agreed = rates.try_emplace(rate.clock, value).first->second == value;
      if (!is_agreed || (value != 0 && value != 1))
        throw Unsupported(is_agreed ? "a rate other than 0 and 1, for a clock that is compared"
                                    : "two different rates for one clock",
                          network_.processes[process].locations[machine_.state()[process]].origin);
    }
  }
  stopped_.clear();
  for (const auto& [clock, rate] : rates) {
    if (rate == 0) stopped_.push_back(clock);
  }
}

}  // namespace hone::detail
