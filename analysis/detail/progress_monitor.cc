#include "hone/analysis/detail/progress_monitor.h"

namespace hone {

std::size_t ProgressMonitor::count_repeats(const Path& path, bool precision_changed) {
  constexpr std::size_t most_futile_changes = 64;
  std::vector<Term> fingerprint{path.first};
  for (const auto& [action, state] : path.steps) {
    const std::vector<Term> terms = action.terms();
    fingerprint.insert(fingerprint.end(), terms.begin(), terms.end());
    fingerprint.push_back(state);
  }
  if (!precision_changed || ++changes_[fingerprint] > most_futile_changes) return seen_[fingerprint]++;
  seen_.clear();
  return 0;
}

}  // namespace hone
