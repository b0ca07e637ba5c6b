#pragma once

#include <set>

#include "hone/analysis/engines/symex/model.h"
#include "hone/core/bits/netlist.h"
#include "hone/core/symex/encoder.h"
#include "hone/solver/sat_solver.h"

namespace hone::symex {

/// Decides formulas of one execution, as one incremental SAT problem. It refines what the encoder leaves
/// abstract only where a solution turns out to be none.
class FormulaSolver {
 public:
  FormulaSolver(const Dag& dag, const Budget& budget, std::unique_ptr<bits::SatSolver> solver);

  /// Sets of conditions that cannot all have these values.
  using Conflicts = std::vector<std::vector<std::pair<Id, bool>>>;
  /// Gives those of an assignment. They become clauses only if it `learns`.
  using Theory = std::function<Conflicts(const std::function<bool(Id)>& holds, bool learns)>;

  void require(Id formula);
  /// From now on, the theory has to accept what a solution makes of these conditions.
  void watch(std::span<const Id> conditions, Theory theory);

  /// If so, `model` satisfies them.
  bool is_possible(std::span<const Id> formulas);
  Model& model() { return model_; }

  /// For a formula that is impossible: it brings the proof to its end.
  void refute(Id formula);
  /// After that. The actions are left to the caller.
  UnwindingProof take_proof();
  std::size_t variable_count() const { return encoder_.variable_count(); }

 private:
  bits::Lit encode(Id formula);
  void serve(std::span<const UnwindingProof::Request> requests);
  bool learns_from_theory();
  void simulate();
  Id guess(Id node, Dag& constants) const;
  bool refine();
  bool is_wrong(Id node, Dag& constants) const;
  void find_disagreements(std::span<const Id> reads, Dag& constants,
                          std::vector<UnwindingProof::Request>& requests) const;

  const Dag& dag_;
  std::unique_ptr<bits::SatSolver> solver_;
  Encoder encoder_;
  Model model_;
  bits::Bits gates_;  // Their values in the last solution.

  std::vector<UnwindingProof::Request> requests_;
  std::size_t served_ = 0;
  std::set<std::pair<Id, Id>> refined_;
  std::vector<Id> required_;
  Theory theory_;
};

}  // namespace hone::symex
