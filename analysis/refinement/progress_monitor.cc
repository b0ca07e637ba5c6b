#include "hone/analysis/refinement/progress_monitor.h"

namespace hone {

std::size_t ProgressMonitor::count_repeats(const Path& path, bool precision_changed) {
  if (precision_changed) {
    seen_.clear();
    return 0;
  }
  std::vector<Term> fingerprint{path.first};
  for (const auto& [action, state] : path.steps) {
    const std::vector<Term> terms = action.terms();
    fingerprint.insert(fingerprint.end(), terms.begin(), terms.end());
    fingerprint.push_back(state);
  }
  return seen_[fingerprint]++;
}

}  // namespace hone
