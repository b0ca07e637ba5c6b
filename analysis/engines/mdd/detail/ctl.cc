#include "hone/analysis/engines/mdd/detail/parts.h"

namespace hone::mdd {
namespace {

using Kind = Temporal::Kind;

class Labelling {
 public:
  Labelling(Space& space, Set reached)
      : space_(space), forest_(space.forest()), reached_(std::move(reached)) {}

  Set of(const Temporal& formula) {
    const std::vector<Temporal>& operands = formula.operands;
    switch (formula.kind) {
      case Kind::Atom: return space_.where(reached_, formula.atom);
      case Kind::Not: return outside(of(operands.at(0)));
      case Kind::And: return forest_.intersect(of(operands.at(0)).node(), of(operands.at(1)).node());
      case Kind::Or: return either(of(operands.at(0)), of(operands.at(1)));
      case Kind::Exists: return on_some_path(operands.at(0), false);
      case Kind::All: return outside(on_some_path(operands.at(0), true));
      default: throw std::invalid_argument("a temporal operator of CTL needs a quantifier");
    }
  }

 private:
  Set outside(const Set& states) { return forest_.subtract(reached_.node(), states.node()); }
  Set either(const Set& a, const Set& b) { return forest_.unite(a.node(), b.node()); }

  Set on_some_path(const Temporal& path, bool is_negated) {
    if (path.kind == Kind::Not) return on_some_path(path.operands.at(0), !is_negated);
    if (path.kind != Kind::Next && path.kind != Kind::Until)
      throw std::invalid_argument("a quantifier of CTL needs a temporal operator");
    const Set first = of(path.operands.at(0));
    if (path.kind == Kind::Next) return leading_into(reached_, is_negated ? outside(first) : first);
    const Set second = of(path.operands.at(1));
    if (!is_negated) return until(first, second);
    return either(until(outside(second), outside(either(first, second))), always(outside(second)));
  }

  Set leading_into(const Set& from, const Set& to) {
    Set found;
    for (Event& event : space_.events()) found = either(found, space_.preimage(event, from, to));
    return found;
  }

  Set until(const Set& through, Set goal) {
    for (Set before; std::exchange(before, goal) != goal;) {
      for (Event& event : space_.events()) goal = either(goal, space_.preimage(event, through, goal));
    }
    return goal;
  }

  Set always(Set states) {
    const Set ends = forest_.subtract(states.node(), leading_into(states, reached_).node());
    for (Set before; std::exchange(before, states) != states;)
      states = either(ends, leading_into(states, states));
    return states;
  }

  Space& space_;
  Forest& forest_;
  Set reached_;
};

}  // namespace

Set satisfying(Space& space, const Set& reached, const Temporal& formula) {
  return Labelling(space, reached).of(formula);
}

}  // namespace hone::mdd
