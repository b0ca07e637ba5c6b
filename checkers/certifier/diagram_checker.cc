#include "hone/checkers/certifier/diagram_checker.h"

#include "hone/core/ctl.h"
#include "hone/core/mdd/diagram_formula.h"

namespace hone::detail {

std::unique_ptr<DiagramChecker> DiagramChecker::of(Context& ctx, const TransitionSystem& system, Term formula,
                                                   const Budget& budget, mdd::AllSolutions solve) {
  std::optional<std::vector<Term>> order = mdd::diagram_order(ctx, formula, system.variables);
  // The diagram of no state has no levels.
  if (formula.is_false() && !system.variables.empty()) {
    order.emplace();
    for (const Variable& variable : system.variables) order->push_back(variable.term);
  }
  return order ? std::make_unique<DiagramChecker>(ctx, system, formula, std::move(*order), budget,
                                                  std::move(solve))
               : nullptr;
}

DiagramChecker::DiagramChecker(Context& ctx, const TransitionSystem& system, Term formula,
                               std::vector<Term> order, const Budget& budget, mdd::AllSolutions solve)
    : space_(ctx, system, std::move(order), budget, std::move(solve)),
      initial_(space_.initial()),
      inside_(space_.where(mdd::set_of(ctx, space_, formula), system.constraint)) {}

Fault DiagramChecker::fault() {
  const auto is_inside = [&](const mdd::Set& states) {
    return space_.forest().subtract(states.node(), inside_.node()).is_empty();
  };
  if (!is_inside(initial_)) return "the invariant does not hold at the start";
  if (is_inside(space_.successors(inside_))) return {};
  const auto breaking = std::ranges::find_if(
      space_.events(), [&](mdd::Event& event) { return !is_inside(space_.image(event, inside_)); });
  return "transition " + std::to_string(breaking - space_.events().begin() + 1) + " breaks the invariant";
}

std::optional<Number> DiagramChecker::exact_count() {
  if (space_.reached_from(initial_) != inside_) return std::nullopt;
  return space_.forest().count(inside_.node());
}

/// Those from which some path never leaves them.
mdd::Set DiagramChecker::staying_in(mdd::Set states) {
  mdd::Forest& forest = space_.forest();
  if (states == inside_) return states;
  const mdd::Set ends = forest.subtract(states.node(), space_.predecessors(inside_, inside_).node());
  for (mdd::Set before; std::exchange(before, states) != states;)
    states = forest.unite(ends.node(), space_.predecessors(states, states).node());
  return states;
}

bool DiagramChecker::satisfies(const Temporal& ctl) {
  mdd::Forest& forest = space_.forest();
  std::vector<mdd::Set> labels;
  const auto label = [&](const CtlPart& part) {
    if (part.kind == CtlPart::Kind::Atom) return space_.where(inside_, part.atom);
    const mdd::Set& left = labels[part.left];
    const mdd::Set& right = labels[part.right];
    switch (part.kind) {
      case CtlPart::Kind::Not: return forest.subtract(inside_.node(), left.node());
      case CtlPart::Kind::And: return forest.intersect(left.node(), right.node());
      case CtlPart::Kind::Or: return forest.unite(left.node(), right.node());
      case CtlPart::Kind::Next: return space_.predecessors(inside_, left);
      case CtlPart::Kind::Until: return space_.leading_to(left, right);
      default: break;
    }
    const mdd::Set until = space_.leading_to(left, right);
    return forest.unite(until.node(), staying_in(forest.subtract(left.node(), until.node())).node());
  };
  for (const CtlPart& part : existential_form(ctl)) labels.push_back(label(part));
  return forest.subtract(initial_.node(), labels.back().node()).is_empty();
}

}  // namespace hone::detail
