#include "hone/analysis/engines/detail/closure.h"

#include "hone/analysis/engines/detail/decide.h"
#include "hone/core/passes/blocks.h"
#include "hone/solver/projection.h"

namespace hone::detail {

Closure::Closure(Backend& backend, Program blocks, bool forward)
    : ctx_(backend.ctx()),
      solver_(backend.make_solver()),
      blocks_(std::move(blocks)),
      forward_(forward),
      cubes_(blocks_.locations.size()) {
  for (const Variable& variable : blocks_.variables) {
    state_.insert(variable.term);
    earlier_.emplace(variable.term, ctx_.variable(ctx_.name(variable.term), ctx_.sort(variable.term)));
  }
  for (LocationId location = 0; location < cubes_.size(); ++location) {
    if (forward ? location == blocks_.initial : blocks_.locations[location].error) add(location, kTrue);
  }
}

void Closure::add(LocationId location, Term cube) {
  cubes_[location].push_back(cube);
  open_.emplace_back(location, cube);
}

void Closure::follow(const Program::Edge& edge, Term cube) {
  const Relation& step = relation_of(edge);
  Substitution after = step.after(ctx_);
  std::vector<Term> parts{step.guard(), forward_ ? cube : after(cube)};
  if (forward_) {
    Substitution before(ctx_, earlier_);
    for (Term& part : parts) part = before(part);
    for (const Variable& variable : blocks_.variables)
      parts.push_back(ctx_.eq(variable.term, before(after(variable.term))));
  }
  const LocationId next = forward_ ? edge.target : edge.source;
  const Scope scope(*solver_);
  solver_->add(ctx_.all(parts));
  solver_->add(ctx_.negate(ctx_.any(cubes_[next])));
  while (is_satisfiable(*solver_)) {
    Evaluator model = model_of(ctx_, *solver_);
    add(next, ctx_.all(project(ctx_, parts, state_, model)));
    solver_->add(ctx_.negate(cubes_[next].back()));
  }
}

Program::Invariant Closure::invariant() {
  for (; !open_.empty(); open_.pop_front()) {
    const auto [location, cube] = open_.front();
    for (const Program::Edge& edge : blocks_.edges) {
      if ((forward_ ? edge.source : edge.target) == location) follow(edge, cube);
    }
  }
  Program::Invariant result;
  for (LocationId location = 0; location < cubes_.size(); ++location) {
    const Term covered = ctx_.any(cubes_[location]);
    result.at[location] = forward_ ? covered : ctx_.negate(covered);
  }
  return result;
}

}  // namespace hone::detail
