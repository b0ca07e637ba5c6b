#include "hone/analysis/zones/detail/stopwatch_run.h"

#include "hone/analysis/zones/detail/timed_path.h"

namespace hone::detail {

// A stopwatch sums some of the delays, so the constraints are no longer on differences of times.
std::optional<TimedNetwork::Counterexample> stopwatch_run(Backend& backend, const TimedNetwork& network,
                                                          TimedSemantics& semantics,
                                                          std::span<const std::uint32_t> path) {
  Context& ctx = backend.ctx();
  const std::vector<KeptStep> steps = steps_along(semantics, path);
  std::vector<Term> clocks(network.clocks.size(), ctx.real(0));
  const auto value = [&](std::optional<Clock> clock) {
    return clock ? clocks[static_cast<std::size_t>(*clock)] : ctx.real(0);
  };
  const auto formula = [&](const Conjunction& constraints) {
    std::vector<Term> parts;
    for (const auto& [left, right, bound, strict] : constraints)
      parts.push_back(
          ctx.make(strict ? Op::Lt : Op::Le, {ctx.sub(value(left), value(right)), ctx.real(bound)}));
    return ctx.all(parts);
  };
  const std::unique_ptr<Solver> solver = backend.make_solver();
  std::vector<Term> delays;
  for (const KeptStep& step : steps) {
    solver->add(formula(step.guard));
    for (const auto& [clock, source, offset] : step.updates)
      clocks[static_cast<std::size_t>(clock)] = ctx.add(value(source), ctx.real(offset));
    const Term delay = delays.emplace_back(step.can_wait ? ctx.variable("delay", Sort::real()) : ctx.real(0));
    if (step.fault) break;
    solver->add(ctx.all({formula(step.invariant), ctx.le(ctx.real(0), delay)}));
    for (std::size_t i = 0; i < clocks.size() && step.can_wait; ++i) {
      if (std::ranges::count(step.stopped, Clock(i)) == 0) clocks[i] = ctx.add(clocks[i], delay);
    }
    solver->add(formula(step.invariant));
  }
  if (!steps.back().fault) {
    std::vector<Term> ends;
    for (const Region& region : semantics.bad_regions(steps.back().target))
      ends.push_back(formula(region.within));
    solver->add(ctx.any(ends));
  }
  if (solver->check() != Answer::Sat) return std::nullopt;
  std::vector<Number> values;
  values.reserve(delays.size());
  for (const Term delay : delays) values.push_back(solver->value(delay).number());
  return run_of(network, steps, values);
}

}  // namespace hone::detail
