#pragma once

#include <cstdint>
#include <vector>

#include "hone/analysis/concepts.h"

namespace hone {

enum class InitialPrecision : std::uint8_t {
  Empty,
  AllVariables,
  AllAssumptions,    ///< The atoms of every condition in the model.
  Property,          ///< The atoms of the conditions on edges into an error location.
  ControlVariables,  ///< The variables with `Variable::Role::Control`.
};

/// Refining a domain's default precision by these gives the initial precision, whatever the domain.
std::vector<Hint> initial_hints(Context& ctx, const Program& program, InitialPrecision kind);

}  // namespace hone
