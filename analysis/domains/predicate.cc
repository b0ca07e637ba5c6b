#include "hone/analysis/domains/predicate.h"

#include <algorithm>

#include "hone/analysis/detail/predicate_transfer.h"

namespace hone {

using detail::PredicateTransfer;

PredicateDomain::PredicateDomain(Backend& backend, PredicateAbstraction abstraction, PredicateSplit split)
    : backend_(&backend), abstraction_(abstraction), split_(split) {}

PredicateDomain::~PredicateDomain() = default;
PredicateDomain::PredicateDomain(PredicateDomain&& other) noexcept = default;

PredicateTransfer& PredicateDomain::transfer_for(const Relation& action) {
  // A solver takes about a megabyte.
  constexpr std::size_t most_solvers = 512;
  if (transfers_.size() >= most_solvers && !transfers_.contains(action.identity())) transfers_.clear();
  std::unique_ptr<PredicateTransfer>& transfer = transfers_[action.identity()];
  if (!transfer) transfer = std::make_unique<PredicateTransfer>(*backend_, action);
  return *transfer;
}

void PredicateDomain::post(const State& state, const Relation& action, const Prec& precision,
                           Sink<State> out) {
  Cube premises = state.size() == 1 ? state[0] : Cube{formula(state)};
  for (const Term fact : conjuncts(backend_->ctx(), action.given())) premises.push_back(fact);
  PredicateTransfer& transfer = transfer_for(action);
  if (abstraction_ == PredicateAbstraction::Cartesian) {
    if (auto cube = transfer.implied_literals(premises, precision)) out({std::move(*cube)});
    return;
  }
  State cubes = transfer.possible_cubes(premises, precision);
  if (abstraction_ == PredicateAbstraction::BooleanSplit) {
    for (Cube& cube : cubes) out({std::move(cube)});
  } else if (!cubes.empty()) {
    out(std::move(cubes));
  }
}

bool PredicateDomain::leq(const State& state, const State& other) {
  return std::ranges::all_of(state, [&](const Cube& cube) {
    return std::ranges::any_of(other, [&](const Cube& wider) { return std::ranges::includes(cube, wider); });
  });
}

Term PredicateDomain::formula(const State& state) const {
  std::vector<Term> cases;
  cases.reserve(state.size());
  for (const Cube& cube : state) cases.push_back(backend_->ctx().all(cube));
  return backend_->ctx().any(cases);
}

PredicateDomain::Prec PredicateDomain::refine(Prec precision, const Hint& hint) const {
  Context& ctx = backend_->ctx();
  std::vector<Term> parts{hint.formula};
  if (split_ == PredicateSplit::Conjuncts) parts = conjuncts(ctx, hint.formula);
  if (split_ == PredicateSplit::Atoms) parts = atoms(ctx, hint.formula);
  for (const Term part : parts) {
    if (!ctx.is_constant(part)) precision.insert(ctx.op(part) == Op::Not ? ctx.negate(part) : part);
  }
  return precision;
}

}  // namespace hone
