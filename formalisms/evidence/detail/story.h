#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hone/core/form.h"
#include "hone/core/interpreter.h"

namespace hone::detail::evidence {

/// A counterexample in the user's terms, for text and for pictures.
struct Story {
  /// Of a longer counterexample, only this many steps at each end are told.
  static constexpr std::size_t kStepsAtEachEnd = 100;
  static bool is_told(std::size_t number, std::size_t total) {
    return number <= kStepsAtEachEnd || number + kStepsAtEachEnd > total;
  }

  struct Step {
    std::size_t number;  ///< From 1.
    std::uint32_t line;  ///< 0 if it has none.
    std::string action;  ///< What a run does, or the fact that a derivation gains.
    std::string location = {};
    std::vector<std::string> changes = {};           ///< Such as `x = 1`.
    std::vector<std::size_t> premises = {};          ///< The numbers of earlier steps.
    std::vector<std::uint32_t> lines_of_moves = {};  ///< In a timed run, whose action names them.
  };

  std::string start;                 ///< The first location, if there are locations.
  std::vector<std::string> initial;  ///< The first values, or the values of the constants.
  std::vector<Step> steps;
  Fault fault;             ///< Why the replay ended early, if it did.
  std::string conclusion;  ///< What the last state shows, where the last step does not say so.
};

/// Replays a counterexample that fits the form.
Story tell(const Context& ctx, const Form& form, const Evidence& counterexample);

}  // namespace hone::detail::evidence
