#pragma once

#include <cstdint>

namespace hone::sysml {

/// The ways in which a scope is checked; see docs/sysml.md.
enum class Tier : std::uint8_t { Hunt, Sequences, Cover, Prove };

}  // namespace hone::sysml
