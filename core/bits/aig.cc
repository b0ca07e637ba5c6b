#include "hone/core/bits/aig.h"

#include "hone/core/diagnostics.h"

namespace hone::bits {

Lit Aig::append(Gate gate) {
  if (nodes_.size() == kMaxSize)
    throw Unsupported("a circuit of more than " + std::to_string(kMaxSize) + " gates");
  nodes_.push_back(gate);
  return lit_of(static_cast<Var>(nodes_.size() - 1));
}

/// What the conjunction comes to if `a` or its negation is an operand of the gate `b`.
Lit Aig::absorbed(Lit a, Lit b) {
  if (!is_gate(var_of(b))) return kNoLit;
  const auto [left, right] = gate(var_of(b));
  if (a == negation(left) || a == negation(right)) return is_negated(b) ? a : kZero;
  if (a != left && a != right) return kNoLit;
  return is_negated(b) ? both(a, negation(a == left ? right : left)) : b;
}

Lit Aig::both(Lit a, Lit b) {
  if (a > b) std::swap(a, b);
  if (a == kZero || a == negation(b)) return kZero;
  if (a == kOne || a == b) return b;
  if (const Lit simpler = absorbed(a, b); simpler != kNoLit) return simpler;
  const auto [place, is_new] = known_.try_emplace({a, b});
  if (is_new) place->second = append({a, b});
  return place->second;
}

Lit Aig::differ(Lit a, Lit b) {
  // One shape for all four signs.
  const bool flips = is_negated(a) != is_negated(b);
  const Lit x = lit_of(var_of(a));
  const Lit y = lit_of(var_of(b));
  const Lit ones = both(x, y);
  return negated_if(both(negation(ones), either(x, y)), flips);
}

Lit Aig::choose(Lit condition, Lit then, Lit otherwise) {
  if (then == otherwise) return then;
  if (then == negation(otherwise)) return differ(condition, otherwise);
  const Lit taken = both(condition, then);
  return either(taken, both(negation(condition), otherwise));
}

Lit Aig::all(Lits lits) {
  if (lits.empty()) return kOne;
  for (std::size_t next = 0; next + 1 < lits.size(); next += 2)
    lits.push_back(both(lits[next], lits[next + 1]));
  return lits.back();
}

}  // namespace hone::bits
