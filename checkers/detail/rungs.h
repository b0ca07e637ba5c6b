#pragma once

#include <cstdint>
#include <span>

#include "hone/core/form.h"

namespace hone::detail {

/// What the portfolio is chosen by.
enum Feature : std::uint16_t {
  Bits = 1,        ///< It has bit-vectors or floats.
  Discrete = 2,    ///< Most variables are Booleans or enumerations.
  Arrays = 4,
  NonLinear = 8,   ///< Some Horn clause has several applications in its body.
  Clauses = 16,    ///< It is a Horn system.
  Clocks = 32,
};
unsigned features_of(const Context& ctx, const Form& form);

/// A configuration, and the models that it is for.
struct Rung {
  unsigned with;     ///< They have all of these features,
  unsigned without;  ///< and none of these.
  double weight;     ///< 0 if it runs only when its engine is asked for.
  const char* options;
};

/// Best first.
std::span<const Rung> default_rungs();
/// For a domain that the user has chosen.
std::span<const Rung> refinement_rungs();

}  // namespace hone::detail
