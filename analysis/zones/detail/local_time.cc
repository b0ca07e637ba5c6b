#include "hone/analysis/zones/detail/local_time.h"

#include <numeric>

#include "hone/core/graph.h"
#include "hone/core/timed/footprints.h"

namespace hone::detail {

LocalTime::LocalTime(const TimedNetwork& network)
    : network_(&network),
      of_process_(network.processes.size()),
      of_clock_(network.clocks.size()),
      members_(1) {}

LocalTime::LocalTime(const Context& ctx, const TimedNetwork& network, TimedSemantics& semantics)
    : LocalTime(network) {
  // Each of these ties all processes together.
  if (network.processes.empty() || network.has_priorities() || network.has_hooks() ||
      semantics.has_stopwatches() ||
      std::ranges::any_of(network.synchronisations, &TimedNetwork::Synchronisation::urgent) ||
      !semantics.diagonals().empty())
    return;
  const Footprints footprints(ctx, network);
  Graph sharing(network.processes.size());
  for (const auto& [variable, use] : footprints.uses()) {
    if (!use.is_written && !ctx.sort(variable).is_real()) continue;
    for (const std::uint32_t process : use.processes) {
      sharing[process].push_back(*use.processes.begin());
      sharing[*use.processes.begin()].push_back(process);
    }
  }
  // Each group costs as much as a clock, and those without one gain least.
  const std::vector<std::uint32_t> components = strong_components(sharing);
  const std::size_t most_groups = 2 * (network.clocks.size() + 1);
  std::map<std::uint32_t, std::uint32_t> numbers;
  const auto number = [&](std::uint32_t process) {
    return numbers.try_emplace(components[process], std::min(numbers.size(), most_groups - 1)).first->second;
  };
  for (std::size_t clock = 0; clock < of_clock_.size(); ++clock) {
    const auto use = footprints.uses().find(network.clocks[clock]);
    if (use != footprints.uses().end() && !use->second.processes.empty())
      of_clock_[clock] = number(*use->second.processes.begin());
  }
  for (std::uint32_t process = 0; process < of_process_.size(); ++process)
    of_process_[process] = number(process);
  members_.resize(std::min(numbers.size(), most_groups));
  for (std::uint32_t process = 0; process < of_process_.size(); ++process)
    members_[of_process_[process]].push_back(process);
}

LocalTime::Groups LocalTime::all_groups() const {
  Groups all(group_count());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

LocalTime::Groups LocalTime::groups_of(const TimedStep& step) const {
  if (step.moves.empty() || step.fault || group_count() == 1) return all_groups();
  if (step.synchronisation == nullptr) return {of_process_[step.moves[0].process]};
  // Whether a weak participant stays out depends on its state, so its time counts too.
  Groups groups;
  for (const auto& participant : step.synchronisation->participants) {
    if (std::ranges::count(groups, of_process_[participant.process]) == 0)
      groups.push_back(of_process_[participant.process]);
  }
  return groups;
}

// Steps from committed locations follow each other in a path, and at one time, so they stay together when the
// path is sorted by time. That is why such a location needs to stop only its own group.
bool LocalTime::can_wait(std::uint32_t group, const TimedStep& step) const {
  if (step.can_wait || step.fault || group_count() == 1) return step.can_wait;
  return std::ranges::all_of(members_[group], [&](std::uint32_t process) {
    return network_->processes[process].locations[step.target[process]].kind ==
           TimedNetwork::Location::Kind::Normal;
  });
}

}  // namespace hone::detail
