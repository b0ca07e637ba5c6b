#pragma once

#include "hone/checkers/sysml/detail/runner.h"

namespace hone::sysml::detail {

/// What is known of the runs that the machine does have.
struct Explored {
  bool is_safe;       ///< None breaks a check that is not yet violated.
  bool is_exhausted;  ///< The runner has been in every state.
};

/// The model may allow runs that the machine lacks: after a departure, or with an input that changes. Notes
/// a gap for each that cannot be ruled out, and returns the names of the checks that it leaves open.
std::set<std::string> open_to_other_runs(Inquiry& inquiry, Runner& runner, const Machine& machine,
                                         Explored explored);

}  // namespace hone::sysml::detail
