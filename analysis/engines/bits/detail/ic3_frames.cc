#include "hone/analysis/engines/bits/detail/ic3_frames.h"

#include <algorithm>

namespace hone::bits {
namespace {

Lits negations(Lits lits) {
  for (Lit& lit : lits) lit = negation(lit);
  return lits;
}

}  // namespace

Frames::Lemma::Lemma(Cube literals) : cube(std::move(literals)) {
  std::ranges::sort(cube);
  for (const Lit lit : cube) signature |= std::uint64_t{1} << (lit * 0x9e3779b1U >> 26U);
  for (std::size_t i = 0; i < samples.size() && !cube.empty(); ++i)
    samples[i] = cube[(cube.size() - 1) * i / (samples.size() - 1)];
}

bool Frames::Lemma::subsumes(const Lemma& other) const {
  return (signature & ~other.signature) == 0 && std::ranges::includes(other.cube, cube);
}

Frames::Frames(Session& session, const Cnf& cnf, MakeSatSolver general_solver, bool localises)
    : cnf_(cnf),
      general_solver_(std::move(general_solver)),
      lifter_(cnf, session.budget),
      blank_(lifter_),
      frames_(1),
      is_hidden_(cnf.states.size()),
      is_wanted_(2 * cnf.states.size()),
      activity_(cnf.states.size()),
      queries_(session.stats.counts["bits.queries"]) {
  is_wanted_[kZero] = 1;
  std::fill_n(is_hidden_.begin(), cnf.latches.size() + 1, localises ? 1 : 0);
  for (const Lit constraint : localises ? Lits() : cnf.constraints) assume(constraint);
}

bool Frames::assume(Lit constraint) {
  if (!constraints_.insert(constraint).second) return false;
  blank_.add({constraint});
  for (const Frame& frame : frames_) {
    if (frame.solver) frame.solver->add({constraint});
  }
  return true;
}

void Frames::add_frame() { frames_.emplace_back(); }

/// A solver is made anew once most of its lemmas have been subsumed.
SatSolver& Frames::solver(std::size_t frame) {
  Frame& own = frames_[frame];
  if (own.solver && own.clauses < own.renew_at) return *own.solver;
  std::size_t live = 0;
  for (const Frame& above : std::span(frames_).subspan(frame)) live += above.lemmas.size();
  own.renew_at = own.clauses + live / 2 + 200;
  if (own.solver && own.clauses < 2 * live + 200) return *own.solver;

  own.solver = general_solver_ ? general_solver_() : std::make_unique<ConeSolver>(blank_);
  for (std::size_t i = 0; general_solver_ && i < cnf_.clauses.size(); ++i)
    own.solver->add_clause(cnf_.clauses[i]);
  for (const Lit constraint : constraints_) own.solver->add({constraint});
  for (const Latch& latch : cnf_.latches) {
    if (frame == 0 && latch.reset) own.solver->add({negated_if(latch.lit, !*latch.reset)});
  }
  for (std::size_t above = frame; frame > 0 && above <= top(); ++above) {
    for (const Lemma& lemma : lemmas(above)) own.solver->add_clause(negations(lemma.cube));
  }
  own.clauses = live;
  own.renew_at = 2 * live + 200;
  return *own.solver;
}

void Frames::add(std::size_t frame, Cube cube) {
  if (excluding(frame, cube)) return;
  Lemma lemma(std::move(cube));
  std::size_t known_up_to = 0;
  for (std::size_t below = 1; below <= frame; ++below) {
    std::erase_if(frames_[below].lemmas, [&](const Lemma& other) {
      if (!lemma.subsumes(other)) return false;
      if (other.cube.size() == lemma.cube.size()) known_up_to = below;
      return true;
    });
  }
  const Lits clause = negations(lemma.cube);
  for (std::size_t below = known_up_to + 1; below <= frame; ++below) {
    if (frames_[below].solver) frames_[below].solver->add_clause(clause);
    ++frames_[below].clauses;
  }
  lowest_changed_ = std::min(lowest_changed_, known_up_to + 1);
  frames_[frame].lemmas.push_back(std::move(lemma));
}

std::optional<std::size_t> Frames::excluding(std::size_t frame, const Cube& cube) const {
  for (const Lit lit : cube) is_wanted_[lit] = 1;
  const auto is_wanted = [&](Lit lit) { return is_wanted_[lit] != 0; };
  const auto excludes = [&](const Lemma& lemma) {
    // Most lemmas are ruled out without a look at their cubes.
    return (is_wanted_[lemma.samples[0]] & is_wanted_[lemma.samples[1]] & is_wanted_[lemma.samples[2]] &
            is_wanted_[lemma.samples[3]]) != 0 &&
           std::ranges::all_of(lemma.cube, is_wanted);
  };
  std::size_t above = top() + 1;
  while (above > frame && std::ranges::none_of(lemmas(above - 1), excludes)) --above;
  for (const Lit lit : cube) is_wanted_[lit] = 0;
  return above > frame ? std::optional(above - 1) : std::nullopt;
}

bool Frames::is_initial(const Cube& cube) const {
  return std::ranges::none_of(cube, [&](Lit lit) { return contradicts_reset(lit); });
}

std::optional<Step> Frames::find_bad() {
  asked_ = &solver(top());
  asked_->change_subject();
  return asked_->solve({&cnf_.bad, 1}, {}) ? std::optional(lift({cnf_.bad})) : std::nullopt;
}

bool Frames::is_blocked(std::size_t frame, const Cube& cube, bool inductively, bool is_related) {
  ++queries_;
  asked_ = &solver(frame - 1);
  if (!is_related) asked_->change_subject();
  assumptions_ = cube;
  sort_by_activity(assumptions_);
  clause_.clear();
  for (Lit& lit : assumptions_) {
    if (inductively) clause_.push_back(negation(lit));
    lit = cnf_.next(lit);
  }
  return !asked_->solve(assumptions_, clause_);
}

Cube Frames::core(const Cube& cube) {
  Cube kept = cube;
  std::erase_if(kept, [&](Lit lit) { return !asked_->is_in_core(cnf_.next(lit)); });
  if (!is_initial(kept)) return kept;
  const Lit excuse = std::ranges::max(
      cube, {}, [&](Lit lit) { return std::pair(contradicts_reset(lit), activity_[var_of(lit)]); });
  kept = cube;
  std::erase_if(kept, [&](Lit lit) { return lit != excuse && !asked_->is_in_core(cnf_.next(lit)); });
  return kept;
}

Step Frames::predecessor(const Cube& cube) {
  Lits targets;
  for (const Lit lit : cube) targets.push_back(cnf_.next(lit));
  return lift(std::move(targets));
}

/// Keeps the values that force the targets. Each order of the latches drops others.
Step Frames::lift(Lits targets) {
  targets.insert(targets.end(), constraints_.begin(), constraints_.end());
  lifter_.change_subject();
  lifter_.include(targets);
  Lits inputs;
  Lits hidden;
  Step step;
  for (const Var var : lifter_.domain()) {
    if (!cnf_.is_input(var) && !cnf_.is_state(var)) continue;
    (cnf_.is_input(var)     ? inputs
     : is_hidden_[var] != 0 ? hidden
                            : step.cube)
        .push_back(negated_if(lit_of(var), !asked_->holds(lit_of(var))));
  }
  sort_by_activity(step.cube);
  // The core takes what is assumed first, and a signal says more than what it is made of.
  const auto latches =
      std::ranges::stable_partition(step.cube, [&](Lit lit) { return !cnf_.is_latch(var_of(lit)); });
  std::sort(step.cube.begin(), latches.begin(), std::greater());
  const Lits missed = targets.empty() ? Lits{kZero} : negations(std::move(targets));
  const auto is_spare = [&](Lit lit) { return !lifter_.is_in_core(lit); };
  for (int round = 0; round < 2; ++round) {
    assumptions_ = inputs;
    for (const Lits* part : {&step.cube, &hidden})
      assumptions_.insert(assumptions_.end(), part->begin(), part->end());
    if (lifter_.solve(assumptions_, missed))
      throw std::logic_error("a state and its inputs do not decide a step");
    std::erase_if(step.cube, is_spare);
    std::erase_if(hidden, is_spare);
    std::ranges::reverse(step.cube);
  }
  std::erase_if(inputs, is_spare);
  step.given = std::move(inputs);
  step.given.insert(step.given.end(), hidden.begin(), hidden.end());
  return step;
}

void Frames::bump(const Cube& cube) {
  constexpr double limit = 1e100;
  for (const Lit lit : cube) activity_[var_of(lit)] += increment_;
  increment_ /= 0.99;
  if (increment_ < limit) return;
  for (double& activity : activity_) activity /= limit;
  increment_ /= limit;
}

void Frames::sort_by_activity(Lits& lits) const {
  std::ranges::sort(lits, std::greater(), [&](Lit lit) { return std::pair(activity_[var_of(lit)], lit); });
}

}  // namespace hone::bits
