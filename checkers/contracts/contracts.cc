#include "hone/checkers/contracts.h"

#include <future>
#include <list>

#include "hone/checkers/contracts/subject_check.h"
#include "hone/checkers/contracts/test_calls.h"
#include "hone/checkers/options/settings.h"
#include "hone/formalisms/c/front_end.h"
#include "hone/formalisms/contracts/predicate.h"
#include "hone/formalisms/contracts/slicer.h"
#include "hone/formalisms/contracts/wording.h"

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

c::Diagnostic unchecked(const c::ir::Unit& unit, const c::ir::Subject& subject, Limit limit) {
  return {.position = c::detail::position_of(unit, unit.functions[subject.function].where),
          .function = subject.name,
          .message = "the obligations of " + subject.name,
          .reason = std::string(describe(limit))};
}

/// Every `stride`th function, from `first` on.
struct Share {
  const c::ir::Unit& unit;
  const c::ir::Contracts& contracts;
  const c::detail::Slicer& slicer;
  std::size_t first;
  std::size_t stride;
};

ContractReport check_share(Session& session, const Share& share, const Options& options) {
  const bool makes_tests = !options.settings().tests_file.empty();
  const std::vector<c::ir::Subject>& subjects = share.contracts.subjects;
  Verifier verifier(session, Options(options).set("no-certify", "false"));
  ContractReport report;
  detail::TestCalls tests;
  std::list<SubjectCheck> hard;
  for (std::size_t i = share.first; i < subjects.size(); i += share.stride) {
    if (const auto limit = session.budget.exhausted()) {
      if (share.slicer.is_needed(subjects[i]))
        report.undecided.push_back(unchecked(share.unit, subjects[i], *limit));
      continue;
    }
    auto slice = share.slicer.slice(subjects[i]);
    if (!slice) continue;
    c::detail::Goal goal = [&] {
      const Stopwatch stopwatch(session.stats.seconds["lowering"]);
      return c::detail::Goal(session.ctx, share.unit, share.contracts, subjects[i], std::move(*slice));
    }();
    if (makes_tests) tests.add_ranges(session.ctx, goal);
    SubjectCheck& check = hard.emplace_back(session, verifier, options, std::move(goal), tests);
    constexpr Seconds first_turn(0.4);
    if (check.search(first_turn, SubjectCheck::Effort::Quick, report)) hard.pop_back();
  }
  persevere(session, hard, report);
  if (makes_tests)
    report.tests = tests.text(std::ranges::count(subjects, "main", &c::ir::Subject::name) == 0);
  return report;
}

/// Checks a share on a thread, in a session of its own.
class Colleague {
 public:
  Colleague(const Budget& budget, const Share& share, const Options& options)
      : session_(budget.remaining(), options.settings().memory_bytes),
        result_(std::async(std::launch::async,
                           [this, share, &options] { return check_share(session_, share, options); })) {}
  ~Colleague() { session_.budget.cancel(); }
  Colleague(const Colleague&) = delete;
  Colleague& operator=(const Colleague&) = delete;

  void add_to(ContractReport& report, Session& session) {
    while (result_.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
      if (session.budget.exhausted() == Limit::Cancelled) session_.budget.cancel();
    }
    const ContractReport own = result_.get();
    for (const auto list :
         {&ContractReport::violations, &ContractReport::undecided, &ContractReport::vacuous})
      std::ranges::copy(own.*list, std::back_inserter(report.*list));
    std::ranges::copy(own.rejections, std::back_inserter(report.rejections));
    report.proved += own.proved;
    for (const auto& [name, count] : session_.stats.counts) session.stats.counts[name] += count;
    for (const auto& [name, seconds] : session_.stats.seconds) session.stats.seconds[name] += seconds;
  }

 private:
  Session session_;
  std::future<ContractReport> result_;
};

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
    const Stopwatch stopwatch(session.stats.seconds["reading"], CLOCK_MONOTONIC);
    return c::parse_contracts(modular, c::detail::parse_predicate);
  }();
  // What has been found must still be reported when time runs out.
  const auto remaining = session.budget.remaining();
  const Budget::Narrowed share(session.budget, remaining ? std::optional(*remaining * 0.9) : std::nullopt);

  const c::detail::Slicer slicer(unit, contracts);
  // A thread has to start its own solvers, and the test calls are one text.
  constexpr std::size_t functions_worth_a_thread = 8;
  const std::size_t useful =
      settings.tests_file.empty() ? contracts.subjects.size() / functions_worth_a_thread : 1;
  const std::size_t threads = std::max<std::size_t>(1, std::min(settings.jobs, useful));
  std::list<Colleague> colleagues;
  for (std::size_t i = 1; i < threads; ++i)
    colleagues.emplace_back(session.budget, Share{unit, contracts, slicer, i, threads}, options);
  ContractReport report = check_share(session, {unit, contracts, slicer, 0, threads}, options);
  for (Colleague& colleague : colleagues) colleague.add_to(report, session);
  for (auto* diagnostics : {&report.violations, &report.undecided, &report.vacuous}) tidy(*diagnostics);
  return report;
}

}  // namespace hone
