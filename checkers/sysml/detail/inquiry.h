#pragma once

#include <algorithm>
#include <set>

#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/sysml/detail/queries.h"
#include "hone/checkers/sysml/report.h"
#include "hone/formalisms/sysml/catalogue.h"
#include "hone/formalisms/sysml/oracle.h"

namespace hone::sysml::detail {

/// What the tiers of one scope add up.
struct Tally {
  bool is_open = false;                   ///< The model has a gap, or a search has given up.
  std::map<std::string, bool> evaluated;  ///< For each check: whether it has been found true or false.
  std::vector<std::pair<std::string, bool>> applied;  ///< For each requirement.
  std::vector<std::string> individuals;               ///< The body of each.
  std::function<void(const Report&)> on_violation;

  void finish(Report& report, const Element& scope, Catalogue& catalogue) const;
  /// Whether there are checks, and each has been evaluated or proven. Any other becomes a gap of the report.
  bool has_evaluated_all(Report& report) const;
};

/// Where to look for the values of an input.
struct Ground {
  Number lo;
  Number hi;
  /// Wider where a limit came from a check, which may be broken beyond it.
  Number outer_lo;
  Number outer_hi;

  Number simplest() const { return std::clamp(Number(0), outer_lo, outer_hi); }
};

/// A problem under investigation. Every finding of a tier goes through here, and so through the oracle.
class Inquiry {
 public:
  Inquiry(Session& session, const Options& options, const Problem& problem, Report& report, Tally& tally);

  Session& session() const { return session_; }
  Context& ctx() const { return session_.ctx; }
  const Options& options() const { return options_; }
  const Settings::ForSysml& settings() const { return options_.settings().sysml; }
  const Problem& problem() const { return problem_; }
  Report& report() const { return report_; }
  Oracle& oracle() { return oracle_; }
  Queries& queries() { return queries_; }

  /// For each input. The first call puts the domains into the report.
  const std::vector<Ground>& grounds();
  /// The values that the model gives the inputs, or else the simplest.
  Configuration usual();
  /// What is taken for granted about a check: its requirement's assumptions, or the selected requirements'.
  Term frame_of(const Check& check);

  using Events = std::function<std::vector<Event>()>;
  /// Asks the oracle, and notes errors and which requirements have applied.
  const std::vector<Outcome>& judge(const Configuration& configuration, const Events& events = nullptr);
  /// Adds a counterexample, if the oracle finds a violation.
  bool record(const Configuration& configuration, Tier source, std::vector<Event> events = {});
  bool is_violated(const Check& check) const;
  bool has_applied(std::size_t requirement) const { return applied_[requirement]; }
  void error(const std::string& message, const Configuration& configuration, const Events& events = nullptr);
  /// So that the same errors are reported again.
  void forget_errors();
  void gap(const std::string& message);
  /// A gap that leaves a check open.
  void give_up(const std::string& message);
  std::vector<Measure> inputs_of(const Configuration& configuration, bool variants) const;

 private:
  std::vector<std::string> valueless_in(const Check& check) const;

  Session& session_;
  const Options& options_;
  const Problem& problem_;
  Report& report_;
  Tally& tally_;
  Oracle oracle_;
  Queries queries_;
  std::optional<std::vector<Ground>> grounds_;
  std::optional<Term> selected_assumptions_;
  std::vector<bool> applied_;
  std::size_t first_applied_;
  std::vector<bool*> evaluated_;  ///< In the tally.
  std::vector<int> errors_explained_;
  std::set<std::string> error_messages_;
};

std::vector<Ground> find_grounds(Inquiry& inquiry);

}  // namespace hone::sysml::detail
