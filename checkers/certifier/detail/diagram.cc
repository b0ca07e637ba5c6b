#include "hone/checkers/certifier/detail/diagram.h"

#include "hone/core/mdd/diagram_formula.h"

namespace hone::detail {

std::optional<Fault> check_diagram(Context& ctx, const TransitionSystem& system,
                                   const TransitionSystem::Invariant& invariant, const Budget& budget) try {
  const auto order = invariant.induction.is_plain()
                         ? mdd::diagram_order(ctx, invariant.formula, system.variables)
                         : std::nullopt;
  if (!order) return std::nullopt;
  mdd::Space space(ctx, system, *order, budget);
  const mdd::Set claimed = mdd::set_of(ctx, space, invariant.formula);
  if (!space.forest().subtract(space.initial().node(), claimed.node()).is_empty())
    return "the invariant does not hold at the start";
  const mdd::Set inside = space.where(claimed, system.constraint);
  if (!space.where(inside, system.bad).is_empty()) return "the invariant does not imply the property";
  for (std::size_t i = 0; i < space.events().size(); ++i) {
    if (space.with_image(space.events()[i], inside) != inside)
      return "transition " + std::to_string(i + 1) + " breaks the invariant";
  }
  return std::optional<Fault>(std::in_place);
} catch (const Unsupported&) {
  return std::nullopt;
}

}  // namespace hone::detail
