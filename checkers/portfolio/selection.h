#pragma once

#include <vector>

#include "hone/checkers/options/settings.h"
#include "hone/checkers/portfolio.h"

namespace hone::detail {

/// What a user of the library brings for CEGAR, which settles the engine.
struct OwnParts {
  bool domain = false;
  bool refuter = false;
};

/// `portfolio`, for the forms of one input, given by their features, and for a user who may bring parts.
std::vector<Configuration> schedule(std::span<const unsigned> forms, const Options& options, OwnParts own);

/// The settings of a configuration, with what the user has set. They name one engine. Throws `InputError` on
/// an ill-formed configuration.
Settings settings_of(const Configuration& configuration, const Options& options);

}  // namespace hone::detail
