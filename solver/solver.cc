#include "hone/solver/solver.h"

namespace hone {

Evaluator model_of(const Context& ctx, Solver& solver) {
  return {ctx, [&solver](Term variable) { return solver.value(variable); }};
}

std::vector<Term> minimal_core(Solver& solver) {
  std::vector<Term> core = solver.core();
  for (std::size_t needed = 0; needed < core.size();) {
    std::vector<Term> rest = core;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(needed));
    if (solver.check(rest) == Answer::Unsat) {
      core = solver.core();
    } else {
      ++needed;
    }
  }
  return core;
}

}  // namespace hone
