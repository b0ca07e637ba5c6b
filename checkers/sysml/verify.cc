#include "hone/checkers/sysml/verify.h"

#include <numeric>

#include "hone/checkers/portfolio/executors.h"
#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/sysml/detail/questions.h"
#include "hone/checkers/sysml/detail/verification.h"
#include "hone/formalisms/sysml/content.h"

namespace hone::sysml {
namespace {

using namespace detail;

/// The scopes share the time equally. One that ran short starts again if the others have left it clearly
/// more.
class ScopeChecks {
 public:
  ScopeChecks(Session& session, const Model& model, const Options& options, const Observer& observer)
      : session_(session),
        options_(options),
        observer_(observer),
        catalogue_(model),
        questions_(questions_for(catalogue_, options)),
        known_(questions_.size()) {
    for (const Element* root : ModelAccess::own_roots(model)) files_.push_back(root->span.source->name());
    for (Question& question : questions_) {
      if (options.settings().sysml.scope.empty()) question.known_names = &known_[reports_.size()];
      reports_.emplace_back();
      keep(reports_.size() - 1, {.scope = qualified_name(*question.scope),
                                 .seed = options.settings().cegar.seed,
                                 .gaps = {std::string(kUnfinished)}});
    }
  }

  std::vector<Report> run() {
    bool has_lowered_all = true;
    std::size_t started = 0;
    hone::detail::take_turns(session_.budget, questions_.size(), {}, [&](std::size_t scope) {
      const bool needs_time = take_turn(scope);
      has_lowered_all = has_lowered_all && !needs_time;
      started = std::max(started, scope + 1);
      return !needs_time;
    });
    std::set<std::string> known;
    for (std::set<std::string>& names : known_) known.merge(names);
    if (has_lowered_all && started == questions_.size() && options_.settings().sysml.scope.empty())
      require_known(known, options_);
    return std::move(reports_);
  }

 private:
  static constexpr std::string_view kUnfinished =
      "a limit was reached before the check of this scope had ended";

  /// No violation that has been found is given up for a later attempt.
  void keep(std::size_t scope, Report report) {
    if (report.violations.size() < reports_[scope].violations.size()) return;
    report.files = files_;
    report.options = options_for(questions_[scope], known_[scope], options_);
    reports_[scope] = std::move(report);
  }

  void tell(std::size_t scope, Report so_far) {
    so_far.status = Status::Violated;
    so_far.is_conclusive = true;
    so_far.gaps.emplace_back(kUnfinished);
    keep(scope, std::move(so_far));
    observer_(reports_);
  }

  /// Returns whether more time might help.
  bool take_turn(std::size_t scope) {
    const std::optional<Seconds> share = session_.budget.remaining();
    Verification verification(session_, catalogue_, options_, questions_[scope], [&](const Report& so_far) {
      if (observer_) tell(scope, so_far);
    });
    keep(scope, verification.run());
    // A solver gets only a part of what is left, so it gives up well before the share ends.
    const bool was_slow = share && session_.budget.remaining() < 0.6 * *share;
    return verification.was_interrupted() || (was_slow && !reports_[scope].is_conclusive);
  }

  Session& session_;
  const Options& options_;
  const Observer& observer_;
  Catalogue catalogue_;
  std::vector<Question> questions_;
  std::vector<std::set<std::string>> known_;  ///< The names in the options that each scope has.

  std::vector<std::string> files_;
  std::vector<Report> reports_;
};

}  // namespace

std::vector<Report> verify(Session& session, const Model& model, const Options& options,
                           const Observer& observer) {
  const Budget::Narrowed limits(session.budget, options.settings().timeout, options.settings().memory_bytes);
  return ScopeChecks(session, model, options, observer).run();
}

std::vector<Report> verify(Session& session, const Model& model, const Options& options) {
  return verify(session, model, options, nullptr);
}

}  // namespace hone::sysml
