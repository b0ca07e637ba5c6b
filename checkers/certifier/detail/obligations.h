#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "hone/core/budget.h"
#include "hone/core/form.h"

namespace hone::detail {

/// An invariant is right if the `violation` of each of its obligations is unsatisfiable.
struct Obligation {
  Term violation;
  std::string failure;  ///< What it means if the violation can happen.
};

/// An invariant that is wrong before any solver sees it.
class MalformedInvariant : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::vector<Obligation> obligations(Context& ctx, const Program& program, const Program::Invariant& invariant,
                                    const Budget& budget);
std::vector<Obligation> obligations(Context& ctx, const TransitionSystem& system,
                                    const TransitionSystem::Invariant& invariant, const Budget& budget);
std::vector<Obligation> obligations(Context& ctx, const HornSystem& system,
                                    const HornSystem::Invariant& invariant, const Budget& budget);

}  // namespace hone::detail
