#include "hone/checkers/contracts.h"

#include <list>

#include "hone/checkers/detail/subject_check.h"
#include "hone/checkers/detail/test_calls.h"
#include "hone/formalisms/c/detail/front_end.h"
#include "hone/formalisms/contracts/detail/predicate.h"
#include "hone/formalisms/contracts/detail/slicer.h"

namespace hone {
namespace {

using detail::SubjectCheck;

/// A function in a header is checked once for each file that includes it.
void tidy(std::vector<c::Diagnostic>& diagnostics) {
  const auto key = [](const c::Diagnostic& each) { return std::tie(each.position, each.message); };
  std::ranges::stable_sort(diagnostics, {}, key);
  diagnostics.erase(std::ranges::unique(diagnostics, {}, key).begin(), diagnostics.end());
}

/// Each round gives a question more time, so that a hard function keeps no easy one waiting.
void persevere(Session& session, std::list<SubjectCheck>& hard, ContractReport& report) {
  constexpr Seconds longest_by_default(10);
  for (Seconds turn(1.25); !hard.empty() && !session.budget.exhausted(); turn *= 2) {
    if (!session.budget.remaining() && turn > longest_by_default) break;
    hard.remove_if(
        [&](SubjectCheck& check) { return check.search(turn, SubjectCheck::Effort::Full, report); });
  }
  for (const SubjectCheck& check : hard) check.give_up(report);
}

}  // namespace

Verdict ContractReport::verdict() const {
  if (!violations.empty()) return Verdict::Unsafe;
  return undecided.empty() ? Verdict::Safe : Verdict::Unknown;
}

ContractReport check_contracts(Session& session, const c::Task& task, const Options& options) {
  const Settings& settings = options.settings();
  const Budget::Narrowed limits(session.budget, settings.timeout, settings.memory_bytes);
  c::Task modular = task;
  modular.error_functions.clear();
  modular.assertions = false;
  const auto [unit, contracts] = [&] {
    const Stopwatch stopwatch(session.stats.seconds["reading"]);
    return c::parse_contracts(modular, c::detail::parse_predicate);
  }();
  // What has been found must still be reported when time runs out.
  const auto remaining = session.budget.remaining();
  const Budget::Narrowed share(session.budget, remaining ? std::optional(*remaining * 0.9) : std::nullopt);

  const c::detail::Slicer slicer(unit, contracts);
  Verifier verifier(session, Options(options).set("no-certify", "false"));
  ContractReport report;
  detail::TestCalls tests;
  std::list<SubjectCheck> hard;
  for (const c::ir::Subject& subject : contracts.subjects) {
    auto slice = slicer.slice(subject);
    if (!slice) continue;
    c::detail::Goal goal = [&] {
      const Stopwatch stopwatch(session.stats.seconds["lowering"]);
      return c::detail::Goal(session.ctx, unit, contracts, subject, std::move(*slice));
    }();
    if (!settings.tests_file.empty()) tests.add_ranges(session.ctx, goal);
    SubjectCheck& check = hard.emplace_back(session, verifier, options, std::move(goal), tests);
    constexpr Seconds first_turn(0.4);
    if (check.search(first_turn, SubjectCheck::Effort::Quick, report)) hard.pop_back();
  }
  persevere(session, hard, report);
  for (auto* diagnostics : {&report.violations, &report.undecided, &report.vacuous}) tidy(*diagnostics);
  if (!settings.tests_file.empty())
    report.tests = tests.text(std::ranges::count(contracts.subjects, "main", &c::ir::Subject::name) == 0);
  return report;
}

}  // namespace hone
