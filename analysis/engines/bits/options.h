#pragma once

#include <cstddef>
#include <cstdint>

namespace hone {

/// For the engines that work at the level of bits.
struct BitOptions {
  /// How hard IC3 tries to block the states that stand in the way of a shorter lemma.
  enum class Generalisation : std::uint8_t { Adaptive, Blocking, Plain };

  Generalisation generalisation = Generalisation::Adaptive;
  bool localises = false;
  bool uses_signals = false;
  bool abstracts_products = false;
  bool ic3_uses_cadical = false;
  bool merges_latches = true;
  /// An array of more bits is not turned into latches.
  std::size_t array_bits = 4096;

  bool operator==(const BitOptions&) const = default;
};

}  // namespace hone
