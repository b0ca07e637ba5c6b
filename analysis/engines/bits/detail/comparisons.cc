#include "hone/analysis/engines/bits/detail/comparisons.h"

#include <array>

namespace hone::bits {

Comparisons::Comparisons(const Pins& pins, const Aig& aig, const Classes& classes, const Classes::Copy& copy,
                         const Budget& budget)
    : gates_(aig.size()), cnf_(with_pairs(pins, classes, copy), aig, false, budget), solver_(cnf_, budget) {
  for (const Lit assumed : std::span(cnf_.constraints).first(pins.constraints.size())) solver_.add({assumed});
}

Pins Comparisons::with_pairs(Pins pins, const Classes& classes, const Classes::Copy& copy) {
  for (const Var member : classes.members()) {
    if (copy.own[member] == copy.merged[member]) continue;
    pairs_.emplace(member, pins.constraints.size());
    pins.constraints.insert(pins.constraints.end(), {copy.own[member], copy.merged[member]});
  }
  return pins;
}

std::optional<bool> Comparisons::differs(Var member) {
  constexpr std::uint64_t most_conflicts = 300;
  const auto pair = pairs_.find(member);
  if (pair == pairs_.end()) return false;
  const Lit own = cnf_.constraints[pair->second];
  const Lit other = cnf_.constraints[pair->second + 1];
  solver_.change_subject();
  const std::optional<bool> is_alone_set =
      solver_.solve_within(std::array{negation(other), own}, {}, most_conflicts);
  return is_alone_set != false ? is_alone_set
                               : solver_.solve_within(std::array{other, negation(own)}, {}, most_conflicts);
}

Simulator::Lanes Comparisons::lanes_of(Lit lit) {
  return solver_.holds(lit) ? Simulator::kAllLanes : solver_.holds(negation(lit)) ? 0 : random_();
}

}  // namespace hone::bits
