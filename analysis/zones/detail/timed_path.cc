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
  explicit Schedule(std::size_t clocks) : origins_(clocks) {}

  /// Moves on to a new event.
  void advance(bool can_wait) {
    ++now_;
    gaps_.push_back({now_ - 1, now_, 0, false});
    if (!can_wait) gaps_.push_back({now_, now_ - 1, 0, false});
  }

  void require(std::span<const ClockConstraint> constraints) {
    for (const ClockConstraint& constraint : constraints) {
      const Origin left = origin(constraint.left);
      const Origin right = origin(constraint.right);
      gaps_.push_back(
          {right.event, left.event, constraint.bound - left.offset + right.offset, constraint.strict});
    }
  }

  void apply(const ClockUpdate& update) {
    const Origin source = origin(update.source);
    origins_[static_cast<std::size_t>(update.clock)] = {source.event, source.offset + update.offset};
  }

  /// The time from each event to the next. Times are whole numbers plus so many instants, raised as by
  /// Bellman and Ford until all gaps fit; then an instant is made short enough to matter nowhere else.
  std::vector<Number> delays(const Budget& budget) const {
    std::vector<std::pair<std::int64_t, std::int64_t>> times(now_ + 1);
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
    for (std::size_t i = 0; i < now_; ++i)
      result.push_back(times[i + 1].first - times[i].first +
                       (instant * (times[i + 1].second - times[i].second)));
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

  Origin origin(std::optional<Clock> clock) const {
    return clock ? origins_[static_cast<std::size_t>(*clock)] : Origin{now_};
  }

  std::size_t now_ = 0;
  std::vector<Origin> origins_;
  std::vector<Gap> gaps_;
};

/// A convex part of the bad states that the steps really reach.
Conjunction bad_end(std::size_t clocks, TimedSemantics& semantics, const std::vector<KeptStep>& steps) {
  const std::vector<Region> regions = semantics.bad_regions(steps.back().target);
  // Without a zone, a long run cannot outgrow one.
  if (regions.size() == 1 && regions[0].outside.empty()) return regions[0].within;
  Zone zone = Zone::zero(clocks);
  const auto takes = [&](const KeptStep& step) {
    return zone.constrain(step.guard) && finish_step(zone, step.view());
  };
  const auto part = std::ranges::all_of(steps, takes) ? part_within(zone, regions) : std::nullopt;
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
  const std::vector<KeptStep> steps = steps_along(semantics, path, watched_from);
  Schedule schedule(network.clocks.size());
  for (const KeptStep& step : steps) {
    const Conjunction invariant = step.fault ? Conjunction() : step.invariant;
    schedule.require(step.guard);
    for (const ClockUpdate& update : step.updates) schedule.apply(update);
    schedule.require(invariant);
    schedule.advance(step.can_wait);
    schedule.require(invariant);
  }
  if (!steps.back().fault) schedule.require(end ? *end : bad_end(network.clocks.size(), semantics, steps));
  return run_of(network, steps, schedule.delays(budget));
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
