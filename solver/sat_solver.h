#pragma once

#include <functional>
#include <memory>
#include <span>

#include "hone/core/bits/aig.h"

namespace hone::bits {

/// An incremental SAT solver, in which variable 0 is false.
class SatSolver {
 public:
  virtual ~SatSolver() = default;

  virtual void add_clause(std::span<const Lit> clause) = 0;
  void add(std::initializer_list<Lit> clause) { add_clause({clause.begin(), clause.size()}); }

  /// Unless it is empty, `clause` holds for this call only. When the budget runs out this throws
  /// `Interrupted`, and the solver stays usable.
  virtual bool solve(std::span<const Lit> assumptions, std::span<const Lit> clause) = 0;
  /// Right after `true`.
  virtual bool holds(Lit lit) = 0;
  /// Right after `false`, of an assumption.
  virtual bool is_in_core(Lit lit) = 0;

  /// A hint that the coming calls are about other variables than the earlier ones.
  virtual void change_subject() {}
  /// Of a solver that keeps one: what it has learnt and forgotten so far, as the lemmas of a
  /// `UnwindingProof`.
  virtual std::vector<std::uint32_t> take_proof() { return {}; }
};

using MakeSatSolver = std::function<std::unique_ptr<SatSolver>()>;

}  // namespace hone::bits
