#include "hone/analysis/invariants/guessing.h"

#include <set>

#include "hone/analysis/invariants/detail/hull.h"
#include "hone/analysis/program_lts.h"
#include "hone/core/diagnostics.h"
#include "hone/core/passes/blocks.h"

namespace hone {

/// The least fixed point in the lattice of hulls: a solver finds a step that leaves the hull at its target,
/// which then takes in the new state, until there is none. It resumes after `Interrupted`.
class InvariantSearch {
 public:
  InvariantSearch(Backend& backend, const Program& blocks)
      : ctx_(backend.ctx()),
        budget_(backend.budget()),
        solver_(backend.make_solver()),
        lts_(blocks),
        templates_(detail::Templates::of(ctx_, blocks)),
        hulls_(blocks.locations.size(), detail::Hull(ctx_, templates_)),
        facts_(blocks.locations.size(), {kFalse}),
        open_{blocks.initial} {
    facts_[blocks.initial].clear();
  }

  std::vector<Term> run() {
    while (!open_.empty()) {
      const LocationId source = *open_.begin();
      const std::vector<Term> before = facts_[source];
      lts_.moves(source, [&](const Relation& step, LocationId target) {
        while (!lts_.is_error(target) && weaken(source, step, target)) open_.insert(target);
      });
      if (facts_[source] == before) open_.erase(source);
    }
    while (invariants_.size() < facts_.size()) invariants_.push_back(irredundant(facts_[invariants_.size()]));
    return invariants_;
  }

 private:
  /// Whether the facts at the target had to be weakened.
  bool weaken(LocationId source, const Relation& step, LocationId target) {
    if (facts_[target].empty()) return false;
    Substitution after = step.after(ctx_);
    const Scope scope(*solver_);
    solver_->add(step.guard());
    solver_->add(ctx_.all(facts_[source]));
    solver_->add(ctx_.negate(after(ctx_.all(facts_[target]))));
    constexpr Seconds patience(0.04);
    const bool risky = is_unwieldy(source) || is_unwieldy(target);
    Answer answer = Answer::Unknown;
    if (!budget_.within(risky ? patience : Seconds::max(), [&] { answer = solver_->check(); })) {
      simplify_facts(source);
      simplify_facts(target);
      return true;
    }
    if (answer == Answer::Unsat) return false;
    facts_[target] = answer == Answer::Sat ? facts_with_model(target, after) : std::vector<Term>();
    return true;
  }

  bool is_unwieldy(LocationId location) const {
    return !facts_[location].empty() && hulls_[location].has_unwieldy_equation();
  }

  void simplify_facts(LocationId location) {
    if (!is_unwieldy(location)) return;
    hulls_[location].drop_unwieldy_equations();
    facts_[location] = hulls_[location].facts();
  }

  std::vector<Term> facts_with_model(LocationId location, Substitution& after) {
    try {
      Evaluator state(ctx_, [&](Term variable) { return solver_->value(after(variable)); });
      hulls_[location].add(state);
      return hulls_[location].facts();
    } catch (const Unsupported&) {
      return {};
    }
  }

  /// Every later query carries the facts, so those that the others imply are worth dropping.
  Term irredundant(const std::vector<Term>& facts) {
    const Scope scope(*solver_);
    std::vector<Term> kept;
    for (const Term fact : facts) {
      if (solver_->check({ctx_.negate(fact)}) == Answer::Unsat) continue;
      kept.push_back(fact);
      solver_->add(fact);
    }
    return ctx_.all(kept);
  }

  Context& ctx_;
  Budget& budget_;
  std::unique_ptr<Solver> solver_;
  ProgramLts lts_;
  detail::Templates templates_;
  std::vector<detail::Hull> hulls_;
  std::vector<std::vector<Term>> facts_;
  std::set<LocationId> open_;
  std::vector<Term> invariants_;
};

namespace {

class GuessingEngine final : public Engine<Program> {
 public:
  GuessingEngine(Backend& backend, Program blocks, SharedGuesses search, EngineMaker make)
      : backend_(backend), blocks_(std::move(blocks)), search_(std::move(search)), make_(std::move(make)) {}

  Result<Program> check() override {
    if (!inner_) start();
    Result<Program> result = inner_->check();
    if (auto* safe = std::get_if<Safe<Program::Invariant>>(&result)) {
      for (auto& [location, formula] : safe->proof.at)
        formula = backend_.ctx().all({invariants_[location], formula});
    }
    return result;
  }

  std::string to_dot() override { return inner_ ? inner_->to_dot() : std::string(); }

 private:
  void start() {
    const Stopwatch stopwatch(backend_.stats().seconds["invariants"]);
    invariants_ = search_->run();
    for (Program::Edge& edge : blocks_.edges) {
      const Relation step = relation_of(edge);
      edge.statement = Relation(backend_.ctx().all({invariants_[edge.source], step.guard()}),
                                {step.updates().begin(), step.updates().end()},
                                {step.locals().begin(), step.locals().end()});
    }
    inner_ = make_(blocks_);
  }

  Backend& backend_;
  Program blocks_;
  SharedGuesses search_;
  EngineMaker make_;
  std::vector<Term> invariants_;
  std::unique_ptr<Engine<Program>> inner_;
};

}  // namespace

std::unique_ptr<Engine<Program>> with_guessed_invariants(Backend& backend, Program blocks, EngineMaker make,
                                                         SharedGuesses* shared) {
  SharedGuesses search =
      shared != nullptr && *shared ? *shared : std::make_shared<InvariantSearch>(backend, blocks);
  if (shared != nullptr) *shared = search;
  return std::make_unique<GuessingEngine>(backend, std::move(blocks), std::move(search), std::move(make));
}

}  // namespace hone
