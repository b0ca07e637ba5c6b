// Take a run to a bad state, from a zone in which the process P stops time at an eager location. If P moves
// in the run, its first move comes before any delay and commutes with the steps before it, so it can be taken
// now. If P does not move, it can surely take some edge now, and the same run follows. The second case cannot
// go on for ever, since eager locations lie on no cycle of eager locations.

#include "hone/core/timed/urgent_reduction.h"

#include <algorithm>

#include "hone/core/graph.h"
#include "hone/core/timed/footprints.h"

namespace hone::detail {
namespace {

using LocationKind = TimedNetwork::Location::Kind;

bool is_bounded_above(const ClockConstraint& constraint) {
  return constraint.left && !constraint.right && !constraint.strict;
}

bool will_hold(const ClockConstraint& later, std::span<const ClockUpdate> updates,
               UrgentReduction::Entails zone_entails) {
  std::optional<ClockConstraint> now;
  try {
    now = before(updates, later);
  } catch (const Unsupported&) {
    return false;
  }
  return zone_entails(*now);
}

void drop_cycles(const TimedNetwork::Process& process, std::vector<bool>& eager) {
  Graph graph(eager.size());
  for (const TimedNetwork::Edge& edge : process.edges) {
    if (eager[edge.source]) graph[edge.source].push_back(edge.target);
  }
  const std::vector<std::uint32_t> components = strong_components(graph);
  for (const TimedNetwork::Edge& edge : process.edges) {
    if (components[edge.source] == components[edge.target]) eager[edge.source] = false;
  }
}

}  // namespace

UrgentReduction::UrgentReduction(const Context& ctx, const TimedNetwork& network, TimedSemantics& semantics)
    : network_(network), semantics_(semantics) {
  if (semantics.negations_matter() || semantics.has_stopwatches() || network.has_hooks()) return;
  std::optional<Footprints> footprints;
  for (std::uint32_t id = 0; id < network.processes.size(); ++id) {
    const TimedNetwork::Process& process = network.processes[id];
    std::vector<bool> eager = candidates(id);
    for (const TimedNetwork::Edge& edge : process.edges) {
      if (!eager[edge.source]) continue;
      if (!footprints) footprints.emplace(ctx, network);
      eager[edge.source] = !footprints->touches_shared(process, edge);
    }
    drop_cycles(process, eager);
    if (std::ranges::count(eager, true) > 0) eager_.push_back({id, std::move(eager)});
  }
}

/// The locations that can stop time, and whose edges neither synchronise nor lead to where the process could
/// hold others back or be drawn into their steps.
std::vector<bool> UrgentReduction::candidates(std::uint32_t process) const {
  const TimedNetwork::Process& own = network_.processes[process];
  std::vector<bool> is_plain;
  std::vector<bool> result;
  for (LocationId id = 0; id < own.locations.size(); ++id) {
    const std::optional<Conjunction>& invariant = semantics_.invariant(process, id).fixed();
    const LocationKind kind = own.locations[id].kind;
    is_plain.push_back(invariant && kind != LocationKind::Committed);
    result.push_back(invariant && is_plain.back() &&
                     (kind == LocationKind::Urgent || std::ranges::any_of(*invariant, is_bounded_above)));
  }
  for (EdgeId id = 0; id < own.edges.size(); ++id) {
    if (semantics_.is_weak({process, id})) is_plain[own.edges[id].source] = false;
  }
  for (const TimedNetwork::Edge& edge : own.edges) {
    if (edge.event || !is_plain[edge.target]) result[edge.source] = false;
  }
  return result;
}

bool UrgentReduction::stops_time(std::uint32_t process, LocationId location, Entails zone_entails) const {
  return network_.processes[process].locations[location].kind == LocationKind::Urgent ||
         std::ranges::any_of(semantics_.invariant(process, location).fixed().value(),
                             [&](const ClockConstraint& limit) {
                               return is_bounded_above(limit) && zone_entails({{}, limit.left, -limit.bound});
                             });
}

bool UrgentReduction::can_surely_move(std::uint32_t process, Discrete state, Entails zone_entails) const {
  bool can = false;
  semantics_.steps(state, [&](const TimedStep& step) {
    if (can || step.moves[0].process != process || step.fault) return;
    can = std::ranges::all_of(step.guard, zone_entails) &&
          std::ranges::all_of(
              semantics_.invariant(process, step.target[process]).fixed().value(),
              [&](const ClockConstraint& later) { return will_hold(later, step.updates, zone_entails); });
  });
  return can;
}

// While another process is committed, this one has no step.
std::optional<std::uint32_t> UrgentReduction::first_mover(Discrete state, Entails zone_entails) const {
  for (const auto& [process, at] : eager_) {
    if (at[state[process]] && stops_time(process, state[process], zone_entails) &&
        can_surely_move(process, state, zone_entails))
      return process;
  }
  return std::nullopt;
}

}  // namespace hone::detail
