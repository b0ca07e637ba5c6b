#include "hone/analysis/detail/predicate_transfer.h"

#include <algorithm>

namespace hone::detail {

PredicateTransfer::PredicateTransfer(Backend& backend, Relation action)
    : backend_(backend),
      ctx_(backend.ctx()),
      action_(std::move(action)),
      after_(action_.after(ctx_)),
      simplify_(ctx_) {}

Solver& PredicateTransfer::solver() {
  if (!solver_) {
    solver_ = backend_.make_solver();
    solver_->add(action_.guard());
  }
  return *solver_;
}

Term PredicateTransfer::before(Term literal) { return simplify_(after_(literal)); }

std::optional<Term> PredicateTransfer::obvious_literal(Term predicate, const TermSet& premises) {
  for (const Term literal : {predicate, ctx_.negate(predicate)}) {
    if (const Term needed = before(literal); needed.is_true() || premises.contains(needed)) return literal;
  }
  return std::nullopt;
}

/// Right after `Sat`: one model rules out every candidate that is false in it.
void PredicateTransfer::drop_refuted(std::vector<Term>& candidates) {
  Evaluator model = model_of(ctx_, solver());
  std::erase_if(candidates,
                [&](Term literal) { return model.try_evaluate(before(literal)) == Value::boolean(false); });
}

void PredicateTransfer::decide(const Cube& premises, const std::vector<Term>& predicates, Known& known) {
  const Scope scope(solver());
  for (const Term premise : premises) solver().add(premise);
  const Answer answer = solver().check();
  std::vector<Term> candidates;
  if (answer == Answer::Sat) {
    for (const Term predicate : predicates)
      candidates.insert(candidates.end(), {predicate, ctx_.negate(predicate)});
    drop_refuted(candidates);
  }
  const auto can_fail = [&](std::span<const Term> literals, auto on_model) {
    std::vector<Term> needs;
    for (const Term literal : literals) needs.push_back(before(literal));
    const Scope inner(solver());
    solver().add(ctx_.negate(ctx_.all(needs)));
    const Answer failure = solver().check();
    if (failure == Answer::Sat) on_model();
    return failure != Answer::Unsat;
  };
  for (std::size_t count = candidates.size();
       count > 0 && can_fail(candidates, [&] { drop_refuted(candidates); }); count = candidates.size()) {
    if (candidates.size() < count) continue;
    // The model does not show which one fails, as with quantified predicates: ask for each.
    std::erase_if(candidates, [&](Term literal) { return can_fail({&literal, 1}, [] {}); });
    break;
  }
  known.checked = true;
  known.blocked = answer == Answer::Unsat;
  for (const Term predicate : predicates) known.implied[predicate] = kTrue;
  for (const Term literal : candidates)
    known.implied[ctx_.op(literal) == Op::Not ? ctx_.negate(literal) : literal] = literal;
}

std::optional<PredicateTransfer::Cube> PredicateTransfer::implied_literals(const Cube& premises,
                                                                           const SortedTerms& predicates) {
  Known& known = known_[premises];
  if (known.blocked) return std::nullopt;
  const TermSet given(premises.begin(), premises.end());
  std::vector<Term> open;
  for (const Term predicate : predicates) {
    if (known.implied.contains(predicate)) continue;
    if (const auto literal = obvious_literal(predicate, given)) {
      known.implied[predicate] = *literal;
    } else {
      open.push_back(predicate);
    }
  }
  if (!open.empty() || (!known.checked && !action_.guard().is_true())) decide(premises, open, known);
  if (known.blocked) return std::nullopt;
  Cube cube;
  for (const Term predicate : predicates) {
    if (const Term literal = known.implied.at(predicate); !literal.is_true()) cube.push_back(literal);
  }
  std::ranges::sort(cube);
  return cube;
}

std::vector<PredicateTransfer::Cube> PredicateTransfer::possible_cubes(const Cube& premises,
                                                                       const SortedTerms& predicates) {
  const TermSet given(premises.begin(), premises.end());
  const Scope scope(solver());
  for (const Term premise : premises) solver().add(premise);
  Cube obvious;
  std::vector<Update> open;
  for (const Term predicate : predicates) {
    if (const auto literal = obvious_literal(predicate, given)) {
      obvious.push_back(*literal);
    } else {
      open.push_back({indicator(predicate), predicate});
      solver().add(ctx_.eq(open.back().variable, before(predicate)));
    }
  }
  std::ranges::sort(obvious);
  std::vector<Cube> cubes;
  for (Answer answer = solver().check(); answer != Answer::Unsat; answer = solver().check()) {
    if (answer == Answer::Unknown) return {obvious};
    Cube& cube = cubes.emplace_back(obvious);
    std::vector<Term> differences;
    for (const auto& [flag, predicate] : open) {
      const bool holds = solver().value(flag).is_true();
      cube.push_back(holds ? predicate : ctx_.negate(predicate));
      differences.push_back(holds ? ctx_.negate(flag) : flag);
    }
    std::ranges::sort(cube);
    if (open.empty()) break;
    solver().add(ctx_.any(differences));
  }
  std::ranges::sort(cubes);
  return cubes;
}

Term PredicateTransfer::indicator(Term predicate) {
  const auto [place, added] = indicators_.try_emplace(predicate);
  if (added) place->second = ctx_.variable("holds", Sort::boolean());
  return place->second;
}

}  // namespace hone::detail
