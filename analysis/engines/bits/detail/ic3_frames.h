#pragma once

#include <array>
#include <memory>
#include <set>

#include "hone/analysis/engines/bits/detail/cone_solver.h"
#include "hone/solver/solver.h"

namespace hone::bits {

/// A set of states, as literals of latches and internal signals.
using Cube = Lits;

/// A step that every state of `cube` can take.
struct Step {
  Cube cube;
  Lits given;  ///< The inputs that it needs, and the hidden latches.
};

/// The frames of IC3, and the queries about them. Frame 0 is the initial states, and frame k excludes the
/// cubes that are kept at k or above.
class Frames {
 public:
  struct Lemma {
    Cube cube;  ///< Sorted.
    std::uint64_t signature = 0;
    std::array<Lit, 4> samples = {};  ///< Some of its literals.

    explicit Lemma(Cube literals);
    bool subsumes(const Lemma& other) const;
  };

  /// Without a `general_solver`, it uses a `ConeSolver`. With `localises`, all latches and constraints start
  /// hidden. Such a latch counts as an input.
  Frames(Session& session, const Cnf& cnf, MakeSatSolver general_solver, bool localises);

  std::size_t top() const { return frames_.size() - 1; }
  void add_frame();
  const std::vector<Lemma>& lemmas(std::size_t frame) const { return frames_[frame].lemmas; }
  void add(std::size_t frame, Cube cube);
  /// The highest frame from `frame` on that has a lemma which excludes the cube.
  std::optional<std::size_t> excluding(std::size_t frame, const Cube& cube) const;
  /// The lowest frame that has got a lemma since the last call.
  std::size_t take_lowest_changed() { return std::exchange(lowest_changed_, top()); }

  bool is_initial(const Cube& cube) const;
  /// A step from the top frame that is bad.
  std::optional<Step> find_bad();
  /// Whether no state of the frame below leads into the cube; with `inductively`, none outside the cube. It
  /// keeps the cones of the earlier queries if `is_related`.
  bool is_blocked(std::size_t frame, const Cube& cube, bool inductively, bool is_related = false);
  /// After `true`: the part of the cube that is blocked too, and is not initial.
  Cube core(const Cube& cube);
  /// After `false`: the state that leads into the cube; and its step, widened.
  bool predecessor_has(Lit lit) { return asked_->holds(lit); }
  Step predecessor(const Cube& cube);

  /// False if it was not hidden.
  bool reveal(Var latch) { return std::exchange(is_hidden_[latch], 0) != 0; }

  /// False if the constraint was not hidden.
  bool assume(Lit constraint);

  /// Literals that have been in many lemmas lately are assumed first, and dropped last.
  void bump(const Cube& cube);
  void sort_by_activity(Lits& lits) const;

 private:
  struct Frame {
    std::vector<Lemma> lemmas;
    std::unique_ptr<SatSolver> solver;
    std::size_t clauses = 0;  ///< That the solver has got, subsumed ones too.
    std::size_t renew_at = 0;
  };

  SatSolver& solver(std::size_t frame);
  bool contradicts_reset(Lit lit) const { return cnf_.latch(lit).reset == is_negated(lit); }
  Step lift(Lits targets);

  const Cnf& cnf_;
  MakeSatSolver general_solver_;
  ConeSolver lifter_;
  ConeSolver blank_;  ///< With the constraints.
  std::vector<Frame> frames_;
  std::size_t lowest_changed_ = 1;
  SatSolver* asked_ = nullptr;
  std::vector<std::uint8_t> is_hidden_;
  std::set<Lit> constraints_;                    ///< Those that are not hidden.
  mutable std::vector<std::uint8_t> is_wanted_;  ///< By literal, within `excluding`.
  std::vector<double> activity_;
  double increment_ = 1;
  Lits assumptions_;
  Lits clause_;
  std::uint64_t& queries_;
};

}  // namespace hone::bits
