#include "hone/checkers/certifier/detail/decision.h"

#include "hone/checkers/certifier/detail/instantiation.h"
#include "hone/checkers/certifier/detail/measures.h"
#include "hone/core/products.h"
#include "hone/solver/interval_search.h"
#include "hone/solver/linearisation.h"

namespace hone::detail {
namespace {

bool is_refuted_by_intervals(Backend& backend, Term formula) {
  constexpr std::size_t effort = 5'000'000;
  return has_float_arithmetic(backend.ctx(), {&formula, 1}) &&
         IntervalSearch(backend.ctx(), formula).check(effort, backend.budget()) == Answer::Unsat;
}

bool is_refuted_by_algebra(Backend& backend, Term formula) {
  constexpr Seconds patience(2);
  Answer answer = Answer::Unknown;
  if (has_integer_products(backend.ctx(), {&formula, 1}))
    backend.budget().within(patience, [&] { answer = Linearisation(backend).check(formula); });
  return answer == Answer::Unsat;
}

}  // namespace

Answer can_happen(Backend& backend, Solver& solver, Term violation) {
  Context& ctx = backend.ctx();
  const Term unfolded = with_measures_unfolded(ctx, instantiated(ctx, violation));
  const Term weaker = ProductAbstraction(ctx, rival_products(ctx, {&unfolded, 1}))(unfolded);
  if (is_refuted_by_intervals(backend, weaker) || is_refuted_by_algebra(backend, weaker))
    return Answer::Unsat;
  {
    const Scope scope(solver);
    solver.add(weaker);
    const Answer answer = solver.check();
    if (answer == Answer::Unsat || weaker == violation) return answer;
    if (answer == Answer::Sat &&
        model_of(backend.ctx(), solver).try_evaluate(violation) == Value::boolean(true))
      return answer;
  }
  const Scope scope(solver);
  solver.add(violation);
  return solver.check();
}

}  // namespace hone::detail
