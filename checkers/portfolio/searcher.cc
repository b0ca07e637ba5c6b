#include "hone/checkers/portfolio/searcher.h"

#include "hone/checkers/portfolio/race.h"
#include "hone/checkers/process/machine.h"

namespace hone::detail {

Searcher::Searcher(Session& session, Options options, Extensions extensions)
    : session_(session),
      options_(std::move(options)),
      extensions_(std::move(extensions)),
      solvers_(session) {}

Searcher::~Searcher() = default;

Report Searcher::search(const SharedQuery& query, const Options& options) {
  last_.reset();
  std::vector<Features> features;
  try {
    for (std::size_t i = 0; i < query->form_count(); ++i) {
      require_well_formed(session_.ctx, query->form(i, session_.budget));
      features.push_back(query->features(i));
    }
  } catch (const Interrupted& interrupted) {
    return {.reason = interrupted.what()};
  } catch (const Unsupported& unsupported) {
    return {.reason = unsupported.what()};
  }
  std::vector<Configuration> members = select_portfolio(features, options);
  bool forks =
      extensions_.executor == Executor::Forked && (members.size() > 1 || uses_spacer(members[0].options));
  if (forks) {
    // A child would have a solver's locks, but not the threads that hold them.
    solvers_.clear();
    forks = !process::has_other_threads();
  }
  last_ = std::make_unique<Race>(*this, query, options.settings(), std::move(members), forks);
  return last_->run();
}

}  // namespace hone::detail
