#include "hone/analysis/entailment.h"

#include <algorithm>

namespace hone {

bool Entailment::operator()(Term premise, Term conclusion) {
  if (conclusion.is_true() || premise.is_false() || premise == conclusion) return true;
  if (const auto known = answers_.find({premise, conclusion}); known != answers_.end()) return known->second;
  Context& ctx = backend_->ctx();
  const std::vector<Term> facts = conjuncts(ctx, premise);
  const TermSet given(facts.begin(), facts.end());
  std::vector<Term> open = conjuncts(ctx, conclusion);
  std::erase_if(open, [&](Term part) { return given.contains(part); });
  bool holds = open.empty();
  if (!holds) {
    if (!solver_) solver_ = backend_->make_solver();
    const Scope scope(*solver_);
    solver_->add(ctx.all({premise, ctx.negate(ctx.all(open))}));
    holds = solver_->check() == Answer::Unsat;
  }
  answers_.emplace(std::pair(premise, conclusion), holds);
  return holds;
}

}  // namespace hone
