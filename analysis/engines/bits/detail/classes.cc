#include "hone/analysis/engines/bits/detail/classes.h"

#include <numeric>

namespace hone::bits {

Classes::Classes(std::size_t nodes, const Lits& members) : leaders_(nodes), phases_(nodes) {
  std::iota(leaders_.begin(), leaders_.end(), 0);
  for (const Lit member : members) {
    leaders_[members_.emplace_back(var_of(member))] = 0;
    phases_[var_of(member)] = is_negated(member);
  }
}

Equalities Classes::equalities() const {
  Equalities all;
  for (Var var = 0; var < leaders_.size(); ++var) all.push_back(equal_of(var));
  return all;
}

Classes::Copy Classes::speculate(const Aig& aig, Lits leaves, Aig& into) const {
  Copy copy{leaves, std::move(leaves)};
  for (Var var = 1; var < aig.size(); ++var) {
    if (copy.own[var] == kNoLit) continue;
    if (aig.is_gate(var))
      copy.own[var] =
          into.both(mapped(copy.merged, aig.gate(var).left), mapped(copy.merged, aig.gate(var).right));
    copy.merged[var] = is_led(var) ? mapped(copy.merged, equal_of(var)) : copy.own[var];
  }
  return copy;
}

}  // namespace hone::bits
