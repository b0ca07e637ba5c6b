#pragma once

#include <functional>

#include "hone/core/bits/aig.h"
#include "hone/core/budget.h"
#include "hone/core/symex/dag.h"
#include "hone/core/unwinding.h"

namespace hone::symex {

/// Turns nodes into clauses, as far as they are asked for. Each clause is true of every real run, and the
/// same requests give the same clauses.
///
/// Reads of unknown arrays and costly operators are *abstract* at first: their bits are free. `Relate` says
/// that two reads agree if their indices do, and `Expand` gives an operator its circuit.
class Encoder {
 public:
  using Request = UnwindingProof::Request;
  /// Variable 0 is false.
  using AddClause = std::function<void(std::span<const bits::Lit>)>;

  Encoder(const Dag& dag, const Budget& budget, AddClause add_clause)
      : dag_(dag), budget_(budget), add_clause_(std::move(add_clause)) {}

  /// Throws `std::invalid_argument` on one that makes no sense.
  void serve(const Request& request);

  /// For a formula that has been encoded.
  bits::Lit literal_of(Id formula) const { return solver_literal(words_[formula][0]); }

  const bits::Aig& aig() const { return aig_; }
  /// In the and-inverter graph, for a node at or below one that has been requested.
  const bits::Lits& word(Id node) const { return words_[node]; }
  /// `kNoLit` unless the literal of that graph has one.
  bits::Lit solver_literal(bits::Lit lit) const;
  /// The symbols and the abstract nodes, also after they have been expanded.
  std::span<const Id> free_nodes() const { return free_; }
  std::size_t variable_count() const { return variable_count_; }

 private:
  bool has(Id node) const { return !words_[node].empty(); }
  void blast(Id root);
  bool is_costly(const Dag::Node& node) const;
  bits::Lits leaves(std::uint32_t width);
  bits::Lits word_of(Id id);
  bits::Lits circuit_of(Id id);
  bits::Lits of_cases(Id id);
  void relate(Id a, Id b);
  void equate_if(bits::Lit condition, const bits::Lits& a, const bits::Lits& b);

  /// These two take literals of the and-inverter graph.
  void add(std::span<const bits::Lit> clause);
  void define(bits::Lit root);
  /// The condition and the two choices of a gate that is the negation of a multiplexer.
  std::optional<std::array<bits::Lit, 3>> as_multiplexer(bits::Var gate) const;

  const Dag& dag_;
  const Budget& budget_;
  AddClause add_clause_;
  bits::Aig aig_;
  std::vector<bits::Lits> words_;
  std::vector<Id> free_;
  std::vector<bits::Lit> solver_literals_{bits::kZero};
  std::size_t variable_count_ = 1;
};

}  // namespace hone::symex
