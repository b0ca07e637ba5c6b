#pragma once

#include <string>
#include <vector>

#include "hone/checkers/options.h"
#include "hone/core/form.h"

namespace hone {

/// One way to search, and its share of the time.
struct Configuration {
  /// Such as `engine=pdr guess-invariants=on`. What the user has set wins over it.
  std::string options;
  double weight = 1;
  /// Where one input has several forms, the place of the one to search.
  std::size_t form = 0;
};

/// The configurations for a model, best first, that agree with all that the user has set. They are chosen by
/// the model's features. Throws `InputError` if the options conflict.
std::vector<Configuration> portfolio(const Context& ctx, const Form& form, const Options& options);

}  // namespace hone
