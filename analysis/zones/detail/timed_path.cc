#include "hone/analysis/zones/detail/timed_path.h"

#include <map>

#include "hone/analysis/zones/detail/successors.h"
#include "hone/core/timed/regions.h"
#include "hone/core/timed/replay.h"

namespace hone::detail {
namespace {

/// The times of a run's events, under constraints on their differences.
class Schedule {
 public:
  Schedule(std::size_t clocks, const LocalTime& time)
      : time_(time), now_(time.group_count()), origins_(clocks) {}

  /// Moves a group on to a new event.
  void advance(std::uint32_t group, bool can_wait) {
    const std::size_t earlier = std::exchange(now_[group], ++last_event_);
    gaps_.push_back({earlier, last_event_, 0, false});
    if (!can_wait) gaps_.push_back({last_event_, earlier, 0, false});
  }

  /// Makes their times agree, and returns an event at that time.
  std::size_t meet(const LocalTime::Groups& groups) {
    const std::size_t event = now_[groups[0]];
    for (const std::uint32_t other : groups) {
      if (now_[other] != event)
        gaps_.insert(gaps_.end(), {{event, now_[other], 0, false}, {now_[other], event, 0, false}});
    }
    return event;
  }

  void require(std::span<const ClockConstraint> constraints) {
    for (const ClockConstraint& constraint : constraints) {
      const Origin left = origin(constraint.left, constraint.right);
      const Origin right = origin(constraint.right, constraint.left);
      gaps_.push_back(
          {right.event, left.event, constraint.bound - left.offset + right.offset, constraint.strict});
    }
  }

  void apply(const ClockUpdate& update) {
    const Origin source = origin(update.source, update.clock);
    origins_[static_cast<std::size_t>(update.clock)] = {source.event, source.offset + update.offset};
  }

  /// The time of each event. Times are whole numbers plus so many instants, raised as by
  /// Bellman and Ford until all gaps fit; then an instant is made short enough to matter nowhere else.
  std::vector<Number> solve(const Budget& budget) const {
    std::vector<std::pair<std::int64_t, std::int64_t>> times(last_event_ + 1);
    for (std::size_t round = 0, raised = 1; raised > 0; ++round) {
      if (round > times.size()) throw std::logic_error("a path of zones has no run");
      budget.poll();
      raised = 0;
      for (std::size_t i = 0; i < gaps_.size(); ++i) {
        const Gap& gap = gaps_[round % 2 == 0 ? i : gaps_.size() - 1 - i];
        const std::pair least(times[gap.event].first - gap.most,
                              times[gap.event].second + (gap.strict ? 1 : 0));
        raised += least > times[gap.since] ? 1 : 0;
        times[gap.since] = std::max(times[gap.since], least);
      }
    }
    const Number instant =
        1 / Number(std::ranges::max(times, {}, [](const auto& time) { return time.second; }).second + 1);
    std::vector<Number> result;
    result.reserve(times.size());
    for (const auto& [whole, instants] : times) result.push_back(whole + (instant * instants));
    return result;
  }

 private:
  /// A clock showed `offset` at the event.
  struct Origin {
    std::size_t event = 0;
    std::int64_t offset = 0;
  };
  /// time(event) - time(since) is at most `most`.
  struct Gap {
    std::size_t event;
    std::size_t since;
    std::int64_t most;
    bool strict;
  };

  /// Zero stands for the present time of the other clock's group.
  Origin origin(std::optional<Clock> clock, std::optional<Clock> other) const {
    return clock ? origins_[static_cast<std::size_t>(*clock)] : Origin{now_[time_.group_of(other)]};
  }

  const LocalTime& time_;
  std::vector<std::size_t> now_;  ///< By group.
  std::size_t last_event_ = 0;
  std::vector<Origin> origins_;
  std::vector<Gap> gaps_;
};

/// A convex part of the bad states that the steps really reach.
Conjunction bad_end(std::size_t clocks, TimedSemantics& semantics, const LocalTime& time,
                    const std::vector<KeptStep>& steps) {
  const std::vector<Region> regions = semantics.bad_regions(steps.back().target);
  // Without a zone, a long run cannot outgrow one.
  if (regions.size() == 1 && regions[0].outside.empty()) return regions[0].within;
  Zone local = Zone::zero(time.zone_clocks());
  const auto takes = [&](const KeptStep& step) {
    const LocalTime::Groups groups = time.groups_of(step.view());
    return time.meet_guard(local, step.view(), groups) && time.finish(local, step.view(), groups);
  };
  Zone zone = Zone::zero(clocks);
  const auto part = std::ranges::all_of(steps, takes) && ZoneRewriting<std::int32_t>::synchronise(local, zone)
                        ? part_within(zone, regions)
                        : std::nullopt;
  if (!part) throw std::logic_error("a path of zones has no run to a bad state");
  return part->constraints();
}

}  // namespace

std::vector<KeptStep> steps_along(TimedSemantics& semantics, std::span<const std::uint32_t> path,
                                  std::size_t watched_from) {
  std::vector<KeptStep> steps;
  for (std::uint32_t place : path) {
    const std::size_t at = steps.size();
    const auto keep = [&](const TimedStep& step) {
      if (place-- == 0) steps.emplace_back(step);
    };
    if (at == 0) {
      semantics.initial_steps(keep);
    } else {
      semantics.steps(steps.back().target, keep);
    }
    KeptStep& step = steps.at(at);
    if (at == watched_from && at > 0)
      std::ranges::copy(semantics.stays(steps[at - 1].target).value(), std::back_inserter(step.guard));
    if (at >= watched_from) semantics.keep_within(step);
  }
  return steps;
}

TimedNetwork::Counterexample run_of(const TimedNetwork& network, std::span<const KeptStep> steps,
                                    std::span<const Number> delays) {
  TimedNetwork::Counterexample run{
      {steps[0].target.begin(), steps[0].target.begin() + std::ssize(network.processes)}, {}, delays.back()};
  for (std::size_t i = 1; i < steps.size(); ++i) run.steps.push_back({delays[i - 1], steps[i].moves});
  return run;
}

TimedNetwork::Counterexample timed_run(const TimedNetwork& network, TimedSemantics& semantics,
                                       std::span<const std::uint32_t> path, const Budget& budget,
                                       const std::optional<Conjunction>& end, std::size_t watched_from) {
  return timed_run(network, semantics, steps_along(semantics, path, watched_from), LocalTime(network), budget,
                   end);
}

TimedNetwork::Counterexample timed_run(const TimedNetwork& network, TimedSemantics& semantics,
                                       std::vector<KeptStep> steps, const LocalTime& time,
                                       const Budget& budget, const std::optional<Conjunction>& end) {
  Schedule schedule(network.clocks.size(), time);
  std::vector<std::size_t> events;
  for (const KeptStep& step : steps) {
    const Conjunction invariant = step.fault ? Conjunction() : step.invariant;
    const LocalTime::Groups groups = time.groups_of(step.view());
    events.push_back(schedule.meet(groups));
    schedule.require(step.guard);
    for (const ClockUpdate& update : step.updates) schedule.apply(update);
    schedule.require(invariant);
    for (const std::uint32_t group : groups) schedule.advance(group, time.can_wait(group, step.view()));
    schedule.require(invariant);
  }
  const std::size_t last_event = schedule.meet(time.all_groups());
  if (!steps.back().fault)
    schedule.require(end ? *end : bad_end(network.clocks.size(), semantics, time, steps));
  const std::vector<Number> times = schedule.solve(budget);
  std::multimap<Number, KeptStep> by_time;
  for (std::size_t i = 0; i < steps.size(); ++i) by_time.emplace(times[events[i]], std::move(steps[i]));
  steps.clear();
  std::vector<Number> delays;
  for (auto at = by_time.begin(); at != by_time.end(); ++at) {
    steps.push_back(std::move(at->second));
    delays.push_back((std::next(at) == by_time.end() ? times[last_event] : std::next(at)->first) - at->first);
  }
  return run_of(network, steps, delays);
}

// Regions are finitely many, so enough rounds pass one twice.
TimedNetwork::Counterexample timed_lasso(const Context& ctx, const TimedNetwork& network,
                                         TimedSemantics& semantics, std::vector<std::uint32_t> path,
                                         std::size_t stem, std::size_t watched_from, const Budget& budget) {
  constexpr std::size_t longest = 1'000'000;
  const std::int32_t greatest = semantics.greatest_constant();
  while (path.size() < longest) {
    TimedNetwork::Counterexample run =
        timed_run(network, semantics, path, budget, Conjunction(), watched_from);
    std::map<std::vector<Number>, std::size_t> seen;
    std::size_t length = 0;
    replay(ctx, network, run, [&](std::size_t done, const Valuation& state) {
      budget.poll();
      if (done + 1 < stem || done > run.steps.size() || length > 0) return;
      const auto [earlier, is_new] = seen.try_emplace(region_of(network, state, greatest), done);
      if (is_new) return;
      run.loop_from = earlier->second;
      length = done;
    });
    if (length > 0)
      return {run.start,
              {run.steps.begin(), run.steps.begin() + static_cast<std::ptrdiff_t>(length)},
              0,
              run.loop_from};
    for (std::size_t i = stem, end = path.size(); i < end; ++i) path.push_back(path[i]);
  }
  throw Unsupported("a lasso of more than " + std::to_string(longest) + " steps");
}

}  // namespace hone::detail
