#pragma once

#include <cstdint>

#include "hone/core/context.h"
#include "hone/core/horn_system.h"

namespace hone::test {

struct HornShape {
  bool linear = false;
  bool arrays = false;
};

/// A small system with finitely many facts. It has repeated and compound arguments, constants, nullary and
/// undefined predicates, and several queries.
HornSystem random_horn(Context& ctx, std::uint64_t seed, HornShape shape);

/// Computes the least model of such a system by brute force, with nothing but the evaluator.
bool derives_false(const Context& ctx, const HornSystem& system);

}  // namespace hone::test
