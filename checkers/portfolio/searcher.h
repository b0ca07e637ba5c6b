#pragma once

#include "hone/checkers/portfolio/solvers.h"
#include "hone/checkers/verifier.h"

namespace hone::detail {

class Race;

/// Decides one query after another, each by a race of its portfolio.
class Searcher {
 public:
  Searcher(Session& session, Options options, Extensions extensions = {});
  ~Searcher();

  /// Whether one of the properties has a trace. A counterexample may rest on what the reader cannot model.
  /// Throws as `Verifier::check` does, and `std::runtime_error` if every worker crashed.
  Report search(const SharedQuery& query) { return search(query, options_); }
  Report search(const SharedQuery& query, const Options& options);

  Session& session() const { return session_; }
  const Options& options() const { return options_; }
  const Extensions& extensions() const { return extensions_; }
  Solvers& solvers() { return solvers_; }
  std::chrono::steady_clock::time_point start() const { return start_; }

 private:
  Session& session_;
  Options options_;
  Extensions extensions_;
  Solvers solvers_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  /// Freeing a large search takes time, which a process that is about to exit can save.
  std::unique_ptr<Race> last_;
};

/// Holds the session to the options' `timeout` and `memory` while it lives.
inline Budget::Narrowed within_limits(Session& session, const Options& options) {
  return {session.budget, options.settings().timeout, options.settings().memory_bytes};
}

}  // namespace hone::detail
