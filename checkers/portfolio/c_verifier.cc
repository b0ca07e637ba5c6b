#include "hone/checkers/c_verifier.h"

#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/portfolio/searcher.h"
#include "hone/formalisms/c/query.h"

namespace hone {

CReport check_c(Session& session, const c::Task& task, const Options& options, const Extensions& extensions) {
  const auto limits = detail::within_limits(session, options);
  const Problem problem = [&] {
    const Stopwatch stopwatch(session.stats.seconds["reading"], CLOCK_MONOTONIC);
    return c::read_problem(session.ctx, task, options.settings().read);
  }();
  const ProblemReport all =
      Verifier(session, Options(options).set("stop-on-fail"), extensions).check(problem);
  const PropertyReport& found = deciding(all.properties);
  const auto& query = static_cast<const c::ProgramQuery&>(found.evidence ? *found.evidence->query
                                                                         : *problem.queries[0].query);
  const std::size_t form = found.evidence ? found.evidence->form : 0;
  CReport result{found.report, query.model(form), query.form(form), found.vacuous};
  if (found.evidence) result.report.evidence = found.evidence->evidence;
  return result;
}

}  // namespace hone
