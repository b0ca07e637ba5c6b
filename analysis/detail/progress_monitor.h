#pragma once

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "hone/analysis/refinement/trace_checker.h"

namespace hone {

/// Notices when the same abstract counterexample comes back although nothing new is tracked.
class ProgressMonitor {
 public:
  /// How often `path` has been seen before, since the precision last changed. A precision that keeps
  /// changing while the path and all its states stay the same counts as unchanged.
  std::size_t count_repeats(const Path& path, bool precision_changed);

 private:
  std::map<std::vector<Term>, std::size_t> seen_;
  std::map<std::vector<Term>, std::size_t> changes_;
};

}  // namespace hone
