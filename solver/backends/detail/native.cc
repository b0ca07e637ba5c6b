#include "hone/solver/backends/detail/native.h"

#include <string>

#include "hone/solver/backends/detail/stacked_solver.h"

namespace hone::detail {

std::unique_ptr<Solver> NativeBackend::make_solver() { return std::make_unique<StackedSolver>(*this); }

Term NativeBackend::indicator(Term formula) {
  const auto [place, added] = indicators_.try_emplace(formula);
  if (added) place->second = ctx().variable("assumed", Sort::boolean());
  return place->second;
}

std::uint64_t& NativeBackend::calls() const {
  return stats().counts["solver." + std::string(name()) + ".calls"];
}
double& NativeBackend::seconds() const { return stats().seconds["solver." + std::string(name())]; }

}  // namespace hone::detail
