// The decisions of a `Search` that its model needs.

#include <algorithm>

#include "hone/solver/arithmetic/search.h"

namespace hone::arithmetic {

using bits::kNoLit;
using bits::negation;
using bits::var_of;

void Search::need(Lit lit) {
  if (std::exchange(is_needed_[var_of(lit)], 1) == 0) needed_.push_back(lit);
}

/// The next decision, if one is needed.
Lit Search::justify_all() {
  for (;;) {
    for (; justified_ < needed_.size(); ++justified_) {
      if (const Lit decision = justify(needed_[justified_]); decision != kNoLit) return decision;
    }
    if (next_root_ == roots_.size()) return kNoLit;
    need(roots_[next_root_++]);
  }
}

Lit Search::justify(Lit lit) {
  const Node& node = nodes_[var_of(lit)];
  const std::span<const Lit> in = operands(node);
  switch (node.kind) {
    case Node::Kind::Input:
      for (const Lit operand : in) need(operand);
      break;
    case Node::Kind::Variables:
      for (const Quantity variable : in) {
        for (const Lit definition : definitions_[variable]) need(definition);
      }
      break;
    case Node::Kind::Atom:
      for (const Lit definition : definitions_[atoms_.bound(lit)->quantity]) need(definition);
      break;
    case Node::Kind::And:
      if (bits::is_negated(lit)) return justify_any(in);
      for (const Lit operand : in) need(operand);
      break;
    case Node::Kind::Choice:
      if (truths_[in[0]] == kOpen) return likelier(in[0]);
      need(bits::negated_if(in[0], !holds(in[0])));
      need(bits::negated_if(in[holds(in[0]) ? 1 : 2], bits::is_negated(lit)));
      break;
  }
  return kNoLit;
}

Lit Search::justify_any(std::span<const Lit> negated_options) {
  Lit settled = kNoLit;
  for (const Lit negated : negated_options) {
    if (truths_[negated] != kFails) continue;
    if (is_needed_[var_of(negated)] != 0) return kNoLit;
    if (settled == kNoLit || nodes_[var_of(negated)].count < nodes_[var_of(settled)].count)
      settled = negation(negated);
  }
  if (settled != kNoLit) {
    need(settled);
    return kNoLit;
  }
  Lit first_open = kNoLit;
  for (const Lit negated : negated_options) {
    if (truths_[negated] != kOpen) continue;
    if (likelier(negated) != negated) return negation(negated);
    first_open = first_open == kNoLit ? negation(negated) : first_open;
  }
  return first_open;
}

/// It or its negation: the one that the numbers make true as they are, or else the one that held last.
Lit Search::likelier(Lit lit) const {
  const Bound* bound = atoms_.bound(lit);
  return bound != nullptr ? bits::negated_if(lit, !atoms_.holds_now(*bound))
                          : bits::lit_of(var_of(lit)) | phases_[var_of(lit)];
}

/// One that the model rests on. They take turns.
std::optional<Quantity> Search::fractional_variable() const {
  const Simplex& simplex = atoms_.simplex;
  const auto is_fractional = [&](Quantity variable) {
    return atoms_.is_integer(variable) && !simplex.value(variable).is_integer();
  };
  if (std::ranges::none_of(atoms_.integers(), is_fractional)) return std::nullopt;
  std::vector<Quantity> found;
  for (const Lit lit : needed_) {
    if (const Node& node = nodes_[var_of(lit)]; node.kind == Node::Kind::Variables)
      std::ranges::copy_if(operands(node), std::back_inserter(found), is_fractional);
    const Bound* bound = atoms_.bound(lit);
    if (bound == nullptr) continue;
    const Sum& sum = simplex.definition(bound->quantity);
    if (sum.empty() && is_fractional(bound->quantity)) found.push_back(bound->quantity);
    for (const Summand& summand : sum) {
      if (is_fractional(summand.quantity)) found.push_back(summand.quantity);
    }
  }
  if (found.empty()) return std::nullopt;
  // A range that is closed has an end to its splits.
  const auto is_closed = [&](Quantity variable) {
    return simplex.bound(variable, false) != nullptr && simplex.bound(variable, true) != nullptr;
  };
  if (const auto closed = std::ranges::find_if(found, is_closed); closed != found.end() && splits_ % 4 != 3)
    return *closed;
  return found[(splits_ * 7919) % found.size()];
}

/// An open atom, of which neither side has the present values.
Lit Search::split(Quantity variable) {
  const std::optional<Sum> cut = splits_ % 3 == 0 ? atoms_.cut_for(variable) : std::nullopt;
  Amount value;
  for (const Summand& summand : cut.value_or(Sum()))
    value.add_product(summand.factor, atoms_.simplex.value(summand.quantity));
  if (!value.is_integer()) return atom(atoms_.normalise(cut.value(), value.floor(), false));
  value = atoms_.simplex.value(variable);
  // Towards zero, so that it does not run away.
  return bits::negated_if(atom(atoms_.normalise({{variable, 1}}, value.floor(), false)),
                          value.whole.sign() < 0);
}

}  // namespace hone::arithmetic
