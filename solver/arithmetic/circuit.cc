// How formulas enter a `Search`.

#include <algorithm>

#include "hone/solver/arithmetic/search.h"

namespace hone::arithmetic {

using bits::kOne;
using bits::kZero;
using bits::negation;

Search::Search(const Budget& budget) : budget_(&budget) {
  assign(negation(add_node(Node::Kind::Input)), kNoClause);
}

Lit Search::add_node(Node::Kind kind, std::span<const Lit> operands) {
  nodes_.push_back(
      {kind, static_cast<std::uint32_t>(operands_.size()), static_cast<std::uint32_t>(operands.size())});
  operands_.insert(operands_.end(), operands.begin(), operands.end());
  watches_.resize(2 * nodes_.size());
  truths_.resize(2 * nodes_.size());
  depths_.push_back(0);
  reasons_.push_back(kNoClause);
  phases_.push_back(1);
  is_needed_.push_back(0);
  bumped_in_.push_back(0);
  seen_.push_back(0);
  heap_.add_variable();
  return bits::lit_of(static_cast<Var>(nodes_.size() - 1));
}

Lit Search::add_input() {
  backtrack(0);
  return add_node(Node::Kind::Input);
}

Quantity Search::add_variable(bool is_integer) {
  backtrack(0);
  definitions_.emplace_back();
  return atoms_.add_variable(is_integer);
}

void Search::add_clause(Lits clause) {
  std::ranges::sort(clause);
  clause.erase(std::ranges::unique(clause).begin(), clause.end());
  const auto are_opposite = [](Lit a, Lit b) { return a == negation(b); };
  if (std::ranges::any_of(clause, [&](Lit lit) { return holds(lit); }) ||
      std::ranges::adjacent_find(clause, are_opposite) != clause.end())
    return;
  std::erase_if(clause, [&](Lit lit) { return truths_[lit] == kFails; });
  if (clause.size() > 1) store(clause, false);
  if (clause.size() == 1) assign(clause[0], kNoClause);
  is_contradictory_ = is_contradictory_ || clause.empty();
}

Lit Search::add_conjunction(Lits operands) {
  backtrack(0);
  std::erase(operands, kOne);
  if (std::ranges::count(operands, kZero) > 0) return kZero;
  if (operands.size() < 2) return operands.empty() ? kOne : operands[0];
  const Lit gate = add_node(Node::Kind::And, operands);
  for (Lit& operand : operands) {
    add_clause({negation(gate), operand});
    operand = negation(operand);
  }
  operands.push_back(gate);
  add_clause(std::move(operands));
  return gate;
}

Lit Search::add_choice(Lit condition, Lit then, Lit otherwise) {
  backtrack(0);
  if (then == otherwise) return then;
  const Lit gate = add_node(Node::Kind::Choice, std::array{condition, then, otherwise});
  for (const Lit flip : {0, 1}) {
    add_clause({negation(condition), negation(then ^ flip), gate ^ flip});
    add_clause({condition, negation(otherwise ^ flip), gate ^ flip});
    add_clause({negation(then ^ flip), negation(otherwise ^ flip), gate ^ flip});
  }
  return gate;
}

Lit Search::add_atom(Sum sum, const Rational& limit, bool is_strict) {
  backtrack(0);
  if (sum.empty()) return limit.sign() > 0 || (limit.is_zero() && !is_strict) ? kOne : kZero;
  return atom(atoms_.normalise(std::move(sum), limit, is_strict));
}

/// During a query, only for one that the assigned atoms leave open.
Lit Search::atom(const Atoms::Normal& normal) {
  if (normal.quantity == definitions_.size()) {
    Lits inherited;
    for (const Summand& summand : atoms_.simplex.definition(normal.quantity))
      std::ranges::copy(definitions_[summand.quantity], std::back_inserter(inherited));
    definitions_.push_back(std::move(inherited));
  }
  const std::span<const Var> others = atoms_.of(normal.quantity);
  const std::size_t rank = atoms_.rank(normal.quantity, normal.limit);
  const Lit stronger = rank > 0 ? bits::lit_of(others[rank - 1]) : kZero;
  const Lit weaker = rank < others.size() ? bits::lit_of(others[rank]) : kOne;
  if (weaker != kOne && atoms_.bound(weaker)->limit == normal.limit)
    return bits::negated_if(weaker, normal.is_negated);
  const Lit lit = add_node(Node::Kind::Atom);
  atoms_.add(bits::var_of(lit), normal);
  for (const Lits& clause : {Lits{lit, negation(stronger)}, Lits{negation(lit), weaker}}) {
    if (level() == 0)
      add_clause(clause);
    else if (clause[1] != kOne)
      store(clause, false);
  }
  return bits::negated_if(lit, normal.is_negated);
}

Lit Search::required(Lits options) {
  backtrack(0);
  std::erase(options, kZero);
  add_clause(options);
  if (options.size() == 1) return options[0];
  // A gate that is false for good needs no clauses of its own.
  for (Lit& option : options) option = negation(option);
  const Lit root = negation(add_node(Node::Kind::And, options));
  assign(root, kNoClause);
  return root;
}

Lit Search::holding(Node::Kind kind, std::span<const Lit> operands) {
  backtrack(0);
  const Lit marker = add_node(kind, operands);
  assign(marker, kNoClause);
  return marker;
}

Lit Search::add_marker(const Lits& markers) { return holding(Node::Kind::And, markers); }
Lit Search::add_marker(Lit condition, Lit then, Lit otherwise) {
  return holding(Node::Kind::Choice, std::array{condition, then, otherwise});
}

Lit Search::add_marker(const Sum& variables) {
  std::vector<Quantity> quantities;
  std::ranges::transform(variables, std::back_inserter(quantities), &Summand::quantity);
  return variables.empty() ? kOne : holding(Node::Kind::Variables, quantities);
}

void Search::attach(Lit input, Lit marker, Lits options) {
  const Lit root = required(std::move(options));
  nodes_[bits::var_of(input)] = {Node::Kind::Input, static_cast<std::uint32_t>(operands_.size()), 2};
  operands_.insert(operands_.end(), {marker, root});
}

void Search::require_any(Lits options) { roots_.push_back(required(std::move(options))); }

void Search::define(Quantity variable, Lits options) {
  const Lit root = required(std::move(options));
  definitions_[variable].push_back(root);
  for (const Quantity sum : atoms_.simplex.uses(variable)) definitions_[sum].push_back(root);
}

Rational Search::value(Quantity variable) {
  const Amount amount = atoms_.simplex.value(variable);
  // One that the model does not rest on can have any value.
  if (atoms_.is_integer(variable)) return amount.floor();
  if (!tiny_size_ && !amount.tiny.is_zero()) tiny_size_ = atoms_.simplex.tiny_size();
  return amount.whole + (amount.tiny * tiny_size_.value_or(0));
}

}  // namespace hone::arithmetic
