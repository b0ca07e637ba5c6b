#include "hone/checkers/portfolio/unreached.h"

#include "hone/checkers/portfolio/scheduler.h"

namespace hone::detail {

ProblemReport::Lines find_unreached(Searcher& searcher, const Query& query) {
  Budget& budget = searcher.session().budget;
  std::set<SourceLine> open = query.lines();
  // A whole run shows many lines at once. Those are left which only runs without an end come to.
  for (bool goes_on = true; !open.empty();) {
    constexpr Seconds longest_for_whole_run(10);
    const Budget::Narrowed limit(
        budget, goes_on ? std::min(longest_for_whole_run, part_of(budget, 0.5).value_or(Seconds::max()))
                        : std::optional<Seconds>());
    const SharedQuery reaching = query.reaching_lines(open, goes_on);
    const Report report = searcher.search(reaching);
    std::size_t found = 0;
    if (report.verdict == Verdict::Unsafe &&
        !reaching->unsupported_in(report.form, report.evidence.value())) {
      for (const SourceLine& line : reaching->lines_on(report.form, report.evidence.value()))
        found += open.erase(line);
    }
    if (found > 0 || std::exchange(goes_on, false)) continue;
    return report.verdict == Verdict::Safe ? ProblemReport::Lines{open, {}} : ProblemReport::Lines{{}, open};
  }
  return {};
}

}  // namespace hone::detail
