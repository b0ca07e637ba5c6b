#include "hone/analysis/zones/zone_domain.h"

#include "hone/analysis/zones/detail/successors.h"

namespace hone {

void ZoneDomain::post(State zone, const ClockAction& action, const Prec& /*precision*/, Sink<State> out) {
  if (!zone.constrain(action.clock_guard)) return;
  for (const auto& [clock, value] : action.resets) {
    if (value) {
      zone.reset(clock, *value);
    } else {
      zone.free(clock);
    }
  }
  if (!detail::finish_step(zone, {.invariant = action.invariant, .can_wait = action.can_wait})) return;
  if (action.bounds) zone.extrapolate(*action.bounds);
  out(std::move(zone));
}

Term ZoneDomain::formula(const State& zone) const {
  std::vector<Term> parts;
  for (const Term clock : clocks_) parts.push_back(ctx_->le(ctx_->real(0), clock));
  for (const ClockConstraint& constraint : zone.constraints()) {
    LinearSum excess{{}, -constraint.bound};
    if (constraint.left) excess.add(clocks_[static_cast<std::size_t>(*constraint.left)], 1);
    if (constraint.right) excess.add(clocks_[static_cast<std::size_t>(*constraint.right)], -1);
    const auto kind = constraint.strict ? LinearConstraint::Kind::Below : LinearConstraint::Kind::AtMost;
    parts.push_back(LinearConstraint{excess, kind, Sort::real()}.to_term(*ctx_));
  }
  return ctx_->all(parts);
}

}  // namespace hone
