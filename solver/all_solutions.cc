#include "hone/solver/all_solutions.h"

#include <algorithm>

#include "hone/core/diagnostics.h"

namespace hone {
namespace {

std::vector<std::vector<Value>> all_solutions(Context& ctx, Solver& solver, Term formula,
                                              std::span<const Term> unknowns) {
  constexpr std::size_t most = 2000;
  const std::vector<Term> bound = variables_of(ctx, formula);
  const Scope scope(solver);
  solver.add(formula);
  std::vector<std::vector<Value>> solutions;
  for (Answer answer = solver.check(); answer != Answer::Unsat; answer = solver.check()) {
    const bool is_endless = std::ranges::any_of(unknowns, [&](Term unknown) {
      return ctx.sort(unknown).is_numeric() && !std::ranges::binary_search(bound, unknown);
    });
    if (answer == Answer::Unknown || is_endless || solutions.size() == most)
      throw Unsupported("a start or a step with more than " + std::to_string(most) +
                        " choices, in a decision diagram");
    std::vector<Term> sames;
    std::vector<Value>& values = solutions.emplace_back();
    for (const Term unknown : unknowns)
      sames.push_back(
          ctx.eq(unknown, ctx.constant(ctx.sort(unknown), values.emplace_back(solver.value(unknown)))));
    solver.add(ctx.negate(ctx.all(sames)));
  }
  return solutions;
}

}  // namespace

mdd::AllSolutions all_solutions_by(Backend& backend) {
  return
      [&backend, solver = std::shared_ptr<Solver>()](Term formula, std::span<const Term> unknowns) mutable {
        if (!solver) solver = backend.make_solver();
        return all_solutions(backend.ctx(), *solver, formula, unknowns);
      };
}

}  // namespace hone
