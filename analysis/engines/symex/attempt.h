#pragma once

#include <map>
#include <set>

#include "hone/analysis/engines/symex/formula_solver.h"
#include "hone/analysis/result.h"
#include "hone/solver/solver.h"

namespace hone::symex {

/// One symbolic execution, and the SAT problem that it gives. While a loop is unwound, the solver says
/// whether any run still goes round.
class Attempt {
 public:
  using Action = Execution::Action;
  /// What to do if some run is there.
  using Plan = absl::FunctionRef<Action(const Execution::Visit&)>;
  /// For each loop, so many rounds are known to be possible. It outlives the attempts, which add to it.
  using PossibleRounds = std::map<LocationId, std::uint32_t>;

  Attempt(Session& session, const LoopNest& nest, std::unique_ptr<bits::SatSolver> solver,
          PossibleRounds& possible, Plan plan);

  /// Nothing if no run fails within what has been unwound, and that proves nothing. After `Interrupted`,
  /// calling it again resumes.
  std::optional<Result<Program>> decide();

  /// The loops that some run would have gone on in, with the fewest rounds after which that was so.
  const std::map<LocationId, std::uint32_t>& exhausted() const { return exhausted_; }
  bool has_visited(LocationId head) const { return visited_.contains(head); }
  bool can_summarise_all() const { return can_summarise_all_; }
  bool is_cut_short() const { return is_cut_short_; }
  std::size_t size() const { return execution_.dag().symbolic_size(); }

 private:
  Action action_for(const Execution::Visit& visit, PossibleRounds& possible, Plan plan);
  Result<Program> proof();

  Session& session_;
  const Program& program_;
  Execution execution_;
  FormulaSolver solver_;
  std::map<std::uint64_t, Action> actions_;
  std::map<LocationId, Unwinding::Bound> bounds_;
  std::map<LocationId, std::uint32_t> exhausted_;
  std::set<LocationId> visited_;
  bool can_summarise_all_ = true;
  bool is_cut_short_ = false;
  std::size_t refuted_ = 0;  // So many failures.
};

}  // namespace hone::symex
