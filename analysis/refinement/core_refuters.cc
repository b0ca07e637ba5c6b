#include <algorithm>
#include <memory>

#include "hone/analysis/refinement/refuters.h"
#include "hone/solver/elimination.h"

namespace hone::refuters {
namespace {

using Hints = std::optional<std::vector<Hint>>;

/// One spurious path, and the calculations on it that need no interpolation.
class PathCalculus {
 public:
  PathCalculus(Backend& backend, const UnrolledPath& path)
      : ctx_(backend.ctx()), solver_(backend.make_solver()), path_(path), steps_(path.steps) {
    if (!steps_.empty()) steps_[0] = ctx_.all({path.states[0], steps_[0]});
  }

  /// Weakens the steps to the statements in a minimal core. False if the solver finds none.
  bool keep_relevant() {
    const Scope scope(*solver_);
    if (solver_->check(conjuncts(ctx_, ctx_.all(steps_))) != Answer::Unsat) return false;
    const std::vector<Term> core = minimal_core(*solver_);
    const TermSet relevant(core.begin(), core.end());
    for (Term& step : steps_) {
      std::vector<Term> parts = conjuncts(ctx_, step);
      std::erase_if(parts, [&](Term part) { return !relevant.contains(part); });
      step = ctx_.all(parts);
    }
    return true;
  }

  std::vector<Hint> variable_hints() const {
    const std::vector<Term> used = variables_of(ctx_, steps_);
    std::vector<Hint> hints(steps_.size() + 1);
    for (std::size_t position = 1; position < steps_.size(); ++position) {
      std::vector<Term>& variables = hints[position].variables;
      for (const Term timed : used) {
        if (path_.unroller.is_state_at(timed, position)) variables.push_back(path_.unroller.untimed(timed));
      }
      std::ranges::sort(variables);
    }
    return hints;
  }

  std::vector<Term> postconditions(bool live_only) {
    const auto uses = use_ranges();
    std::vector<Term> reached{kTrue};
    for (std::size_t position = 1; position < steps_.size(); ++position) {
      reached.push_back(
          project(ctx_.all({reached.back(), steps_[position - 1]}), position,
                  [&](Term variable) { return !live_only || uses.at(variable).second >= position; }));
    }
    reached.push_back(kFalse);
    return reached;
  }

  /// At each position, the states from which the rest of the path cannot be taken.
  std::vector<Term> preconditions(bool live_only) {
    const auto uses = use_ranges();
    std::vector<Term> blocked(steps_.size() + 1, kTrue);
    blocked.back() = kFalse;
    for (std::size_t position = steps_.size() - 1; position > 0; --position) {
      const Term rest = ctx_.all({steps_[position], ctx_.negate(blocked[position + 1])});
      blocked[position] = ctx_.negate(project(
          rest, position, [&](Term variable) { return !live_only || uses.at(variable).first < position; }));
    }
    return blocked;
  }

  /// Strengthens each precondition to the part of it that the step before needs.
  bool shrink_by_cores(std::vector<Term>& blocked) {
    for (std::size_t position = 1; position < steps_.size(); ++position) {
      const Scope scope(*solver_);
      solver_->add(ctx_.all({blocked[position - 1], steps_[position - 1]}));
      if (solver_->check(conjuncts(ctx_, ctx_.negate(blocked[position]))) != Answer::Unsat) return false;
      blocked[position] = ctx_.negate(ctx_.all(minimal_core(*solver_)));
    }
    return true;
  }

  std::vector<Hint> hints(const std::vector<Term>& formulas) const {
    std::vector<Hint> result;
    result.reserve(formulas.size());
    for (const Term formula : formulas) result.push_back(path_.hint(ctx_, formula));
    return result;
  }

 private:
  /// For each timed variable, the first and the last step that mentions it.
  TermMap<std::pair<std::size_t, std::size_t>> use_ranges() const {
    TermMap<std::pair<std::size_t, std::size_t>> uses;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      for (const Term variable : variables_of(ctx_, steps_[i]))
        uses.try_emplace(variable, i, i).first->second.second = i;
    }
    return uses;
  }

  Term project(Term formula, std::size_t position, absl::FunctionRef<bool(Term)> is_live) {
    std::vector<Term> doomed = variables_of(ctx_, formula);
    std::erase_if(doomed, [&](Term variable) {
      return path_.unroller.is_state_at(variable, position) && is_live(variable);
    });
    return eliminate(ctx_, *solver_, std::move(doomed), formula);
  }

  Context& ctx_;
  std::unique_ptr<Solver> solver_;
  const UnrolledPath& path_;
  std::vector<Term> steps_;
};

}  // namespace

Refuter unsat_core(Backend& backend) {
  return [&backend](const UnrolledPath& path) -> Hints {
    PathCalculus calculus(backend, path);
    return calculus.keep_relevant() ? Hints(calculus.variable_hints()) : std::nullopt;
  };
}

Refuter core_of_preconditions(Backend& backend) {
  return [&backend](const UnrolledPath& path) -> Hints {
    PathCalculus calculus(backend, path);
    std::vector<Term> blocked = calculus.preconditions(false);
    return calculus.shrink_by_cores(blocked) ? Hints(calculus.hints(blocked)) : std::nullopt;
  };
}

Refuter newton(Backend& backend, NewtonOptions options) {
  return [&backend, options](const UnrolledPath& path) -> Hints {
    PathCalculus calculus(backend, path);
    if (options.relevant_only && !calculus.keep_relevant()) return std::nullopt;
    return calculus.hints(options.forward ? calculus.postconditions(options.live_only)
                                          : calculus.preconditions(options.live_only));
  };
}

}  // namespace hone::refuters
