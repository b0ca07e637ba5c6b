#include "hone/checkers/sysml/detail/queries.h"
#include "hone/core/simplifier.h"
#include "hone/solver/optimiser.h"

namespace hone::sysml::detail {

Queries::Extreme Queries::extreme(Term formula, Term variable, int sign) {
  const Term goal = simplify(ctx_, encoded(formula));
  const Sort sort = ctx_.sort(variable);
  const Term far =
      ctx_.le(ctx_.constant(sort, Number::power_of_two(256)), ctx_.mul(ctx_.constant(sort, sign), variable));
  solver();  // It starts the back end.
  Optimiser optimiser(*backend_);
  Optimum found;
  session_.budget.within(slice(0.25), [&] {
    found = sign > 0 ? optimiser.maximise(goal, variable) : optimiser.minimise(goal, variable);
    // Non-linear growth often has no proof. An attribute that can be this large has no bound worth reporting.
    if (found.kind == Optimum::Kind::Unknown && check(ctx_.all({goal, far})) == Answer::Sat)
      found.kind = Optimum::Kind::Unbounded;
  });
  switch (found.kind) {
    case Optimum::Kind::Infeasible: return {Extreme::Kind::Empty};
    case Optimum::Kind::Unbounded: return {Extreme::Kind::Unbounded};
    case Optimum::Kind::Attained: return {Extreme::Kind::Exact, found.value, true};
    case Optimum::Kind::Approached: return {Extreme::Kind::Exact, found.value, false};
    case Optimum::Kind::Bounded:
    case Optimum::Kind::Unknown: break;
  }
  return {};
}

}  // namespace hone::sysml::detail
