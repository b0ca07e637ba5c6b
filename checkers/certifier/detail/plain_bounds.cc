#include "hone/checkers/certifier/detail/plain_bounds.h"

namespace hone::detail {

BoundTable::BoundTable(const TimedNetwork& network, TimedSemantics& semantics,
                       std::span<const ClockConstraint> diagonals)
    : clocks_(network.clocks.size()), negations_matter_(semantics.negations_matter()), everywhere_(clocks_) {
  count(everywhere_, semantics.query(), false);
  std::int64_t greatest_offset = 0;
  for (std::uint32_t id = 0; id < network.processes.size(); ++id) {
    const TimedNetwork::Process& process = network.processes[id];
    auto& bounds = by_location_.emplace_back(process.locations.size(), PlainBounds(clocks_));
    for (LocationId location = 0; location < bounds.size(); ++location)
      count(bounds[location], semantics.invariant(id, location), false);
    for (EdgeId edge = 0; edge < process.edges.size(); ++edge) {
      count(bounds[process.edges[edge].source], semantics.guard({id, edge}), semantics.is_weak({id, edge}));
      greatest_offset =
          std::max<std::int64_t>(greatest_offset, semantics.effects(process.edges[edge]).greatest_offset);
    }
  }
  // After y := d, whether x - y < c is whether x < c + d.
  for (const ClockConstraint& diagonal : diagonals) {
    const std::int64_t constant = std::abs(diagonal.bound) + greatest_offset;
    everywhere_.raise(PlainZone::index(diagonal.left), constant, constant);
    everywhere_.raise(PlainZone::index(diagonal.right), constant, constant);
  }
  for (std::size_t id = 0; id < network.processes.size(); ++id)
    propagate(network.processes[id], semantics, by_location_[id]);
  for (const std::vector<PlainBounds>& of_process : by_location_) {
    auto& lists = bounded_.emplace_back(of_process.size());
    for (std::size_t location = 0; location < lists.size(); ++location) {
      for (std::size_t i = 1; i <= clocks_; ++i) {
        if (std::max(of_process[location].lower[i], of_process[location].upper[i]) >= 0)
          lists[location].push_back(i);
      }
    }
  }
}

void BoundTable::count(PlainBounds& bounds, const ClockFormula& formula, bool negation_matters) {
  for (const ClockFormula::Atom& atom : formula.atoms()) {
    const bool from_above = atom.shape.left.has_value();
    if (from_above == atom.shape.right.has_value()) continue;
    const std::int64_t constant = from_above ? atom.bounds.high : -atom.bounds.low;
    const std::int64_t opposite = negation_matters || negations_matter_ ? constant : -1;
    bounds.raise(PlainZone::index(from_above ? atom.shape.left : atom.shape.right),
                 from_above ? opposite : constant, from_above ? constant : opposite);
    greatest_ = std::max(greatest_, constant);
  }
}

void BoundTable::propagate(const TimedNetwork::Process& process, TimedSemantics& semantics,
                           std::vector<PlainBounds>& bounds) const {
  std::vector<ClockEffects> effects;
  for (const TimedNetwork::Edge& edge : process.edges) effects.push_back(semantics.effects(edge));
  for (bool rising = true; std::exchange(rising, false);) {
    for (std::size_t id = effects.size(); id-- > 0;) {
      PlainBounds& before = bounds[process.edges[id].source];
      const PlainBounds& after = bounds[process.edges[id].target];
      for (std::size_t i = 1; i <= clocks_; ++i) {
        if (effects[id].copied[i - 1]) rising |= before.raise(i, greatest_, greatest_);
        if (!effects[id].always_set[i - 1]) rising |= before.raise(i, after.lower[i], after.upper[i]);
      }
    }
  }
}

PlainBounds BoundTable::at(Discrete state) const {
  PlainBounds bounds(clocks_);
  find(state, bounds);
  return bounds;
}

void BoundTable::find(Discrete state, PlainBounds& bounds) const {
  bounds = everywhere_;
  for (std::size_t process = 0; process < by_location_.size(); ++process) {
    const PlainBounds& local = by_location_[process][state[process]];
    for (const std::size_t i : bounded_[process][state[process]])
      bounds.raise(i, local.lower[i], local.upper[i]);
  }
}

}  // namespace hone::detail
