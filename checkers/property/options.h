#pragma once

#include <cstdint>

namespace hone::property {

struct Options {
  std::uint64_t trials = 200;
  std::uint64_t seed = 0;  ///< One seed gives one sequence of inputs, whatever `trials` is.
  std::uint64_t shrink_steps =
      20'000;  ///< The most candidates to try for a violation. 0 turns shrinking off.
};

}  // namespace hone::property
