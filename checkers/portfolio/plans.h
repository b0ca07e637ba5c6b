#pragma once

#include <cstdint>
#include <span>

#include "hone/core/form.h"

namespace hone::detail {

/// What the portfolio is chosen by.
enum Feature : std::uint16_t {
  Bits = 1,      ///< It has bit-vectors or floats.
  Discrete = 2,  ///< Most variables are Booleans or enumerations.
  Arrays = 4,
  NonLinear = 8,  ///< Some Horn clause has several applications in its body.
  Clauses = 16,   ///< It is a Horn system.
  Clocks = 32,
  FromC = 64,           ///< It is one of the forms of a C program. `Bits` then says how integers are written.
  BitOperations = 128,  ///< The C program has such that mathematical integers do not suit it.
  Procedures = 256,     ///< The C program has a second form, of clauses.
  Alone = 512,          ///< The user has chosen how integers are written.
  Finite = 1024,        ///< It has only Booleans, enumerations, bit-vectors and arrays of them.
  Circuit = 2048,       ///< It is a finite transition system with one step, which has no guard.
  Live = 4096,          ///< It has accepting edges.
  Counters = 8192,      ///< Its transitions only add constants to integers, as those of a Petri net do.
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
/// For the forms of a C program.
std::span<const Rung> c_rungs();
std::span<const Rung> circuit_rungs();
std::span<const Rung> net_rungs();
std::span<const Rung> liveness_rungs();
/// For a domain that the user has chosen.
std::span<const Rung> refinement_rungs();

}  // namespace hone::detail
