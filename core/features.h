#pragma once

#include "hone/core/form.h"

namespace hone {

/// What a form is like. Engines are chosen by sets of these.
namespace feature {
enum : std::int32_t {
  Bits = 1,      ///< It has bit-vectors or floats.
  Discrete = 2,  ///< Most variables are Booleans or enumerations.
  Arrays = 4,
  NonLinear = 8,  ///< Some Horn clause has several applications in its body.
  Clauses = 16,   ///< It is a Horn system.
  Clocks = 32,
  Software = 64,        ///< It is one of the forms of a C program. `Bits` then says how integers are written.
  BitOperations = 128,  ///< That program has such that mathematical integers do not suit it.
  Procedures = 256,     ///< That program has a second form, of clauses.
  OneEncoding = 512,    ///< Its integers are written in only one way.
  Finite = 1024,        ///< It has only Booleans, enumerations, bit-vectors and arrays of them.
  Circuit = 2048,       ///< It is a finite transition system with one step, which has no guard.
  Live = 4096,          ///< It has accepting edges or clauses.
  Counters = 8192,      ///< Its transitions only add constants to integers, as those of a Petri net do.
  ManyChecks = 16384,   ///< It is a C program with many places that can fail, as one that people write has.
  Threads = 32768,      ///< It is a concurrent program.
  WeakMemory = 65536,   ///< That program has a memory model.
  Datatypes = 131072,
  Recursive = 262144,  ///< Some datatype is.
  Products = 524288,   ///< It is a circuit with several wide multipliers or dividers of one kind.

};
}  // namespace feature

using Features = unsigned;

Features features_of(const Context& ctx, const Form& form);

}  // namespace hone
