#pragma once

#include <set>

#include "hone/analysis/engines/bits/detail/cnf.h"
#include "hone/analysis/engines/bits/detail/simulator.h"
#include "hone/solver/sat_solver.h"
#include "hone/solver/solver.h"

namespace hone::bits {

/// The runs of a netlist, in a SAT solver. A gate is copied to a step only when something needs it there,
/// and the axioms of a memory only for the reads that a model gets wrong.
class Unrolling {
 public:
  /// Without `resets`, runs start anywhere.
  Unrolling(Session& session, const Netlist& netlist, const Cnf& cnf, bool resets,
            std::unique_ptr<SatSolver> solver);

  /// A run that is first bad at `time`, if there is one. The calls go through the times in order; each rules
  /// out `bad` at its time for the later ones, unless it throws.
  std::optional<Netlist::Counterexample> bad_at(std::size_t time);
  /// Whether the constraints plainly rule out a state at `time`.
  bool has_ended_at(std::size_t time);

  /// For a netlist without memories: a run in which one of the literals of the CNF holds at `time`, and its
  /// place. The times of the calls must not fall.
  std::optional<std::pair<std::size_t, Netlist::Counterexample>> any_at(std::size_t time, const Lits& goals);

 private:
  struct Source {
    Lits index;
    Lits value;  ///< What the memory had there at the start.
  };

  Lit fresh() { return lit_of(++last_); }
  void constrain(std::size_t last);
  Lit& slot(std::size_t time, Var var);
  Lit at(std::size_t time, Lit lit);
  Lits at(std::size_t time, const Lits& lits);
  Lit copy_gate(std::size_t time, Var var);
  Lit same_index(const Lits& a, const Lits& b, Lit enable);
  void tie(Lits unless, const Lits& a, const Lits& b);
  void add_axioms(Access access);
  Lits first_contents(std::size_t memory, const Lits& index);
  Netlist::Counterexample model(std::size_t last);

  Session& session_;
  const Netlist& netlist_;
  const Cnf& cnf_;
  bool resets_;
  std::unique_ptr<SatSolver> solver_;
  Var last_ = 0;
  std::vector<Lits> steps_;  ///< For each, the copy of each variable or `kNoLit`.
  std::size_t constrained_ = 0;
  std::set<Access> exact_;
  std::vector<std::vector<Source>> sources_;  ///< For each memory.
};

}  // namespace hone::bits
