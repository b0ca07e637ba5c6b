#include "hone/checkers/contracts.h"

#include <future>
#include <list>

#include "hone/checkers/contracts/subject_check.h"
#include "hone/checkers/contracts/test_calls.h"
#include "hone/checkers/portfolio/executors.h"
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
  detail::Searcher searcher(session, Options(options).set("no-certify", "false"));
  ContractReport report;
  detail::TestCalls tests;
  const auto subject_at = [&](std::size_t i) -> const c::ir::Subject& {
    return subjects[share.first + i * share.stride];
  };
  std::vector<std::optional<SubjectCheck>> open((subjects.size() + share.stride - 1 - share.first) /
                                                share.stride);
  std::size_t lowered = 0;
  const auto lower = [&](std::size_t i) {
    const Stopwatch stopwatch(session.stats.seconds["lowering"]);
    if (auto slice = share.slicer.slice(subject_at(i))) {
      c::detail::Goal goal(session.ctx, share.unit, share.contracts, subject_at(i), std::move(*slice));
      if (makes_tests) tests.add_ranges(session.ctx, goal);
      open[i].emplace(searcher, std::move(goal), tests);
    }
    lowered = i + 1;
  };
  // The turns grow, so that a hard function keeps no easy one waiting.
  const detail::Pace pace{.first = Seconds(0.4),
                          .growth = 4.5,
                          .patience = session.budget.remaining() ? Seconds::max() : Seconds(40)};
  const auto search = [&](std::size_t i) {
    if (open[i] && open[i]->search(report)) open[i].reset();
    return !open[i];
  };
  detail::take_turns(session.budget, open.size(), pace, search, lower);
  for (std::size_t i = 0; i < open.size(); ++i) {
    if (open[i]) open[i]->give_up(report);
    if (i >= lowered && share.slicer.is_needed(subject_at(i)))
      report.undecided.push_back(
          unchecked(share.unit, subject_at(i), session.budget.exhausted().value_or(Limit::Memory)));
  }
  if (makes_tests)
    report.tests = tests.text(std::ranges::count(subjects, "main", &c::ir::Subject::name) == 0);
  return report;
}

/// Checks a share on a thread, in a session of its own.
class ShareOnThread {
 public:
  ShareOnThread(const Budget& budget, const Share& share, const Options& options)
      : session_(budget.remaining(), options.settings().memory_bytes),
        result_(std::async(std::launch::async,
                           [this, share, &options] { return check_share(session_, share, options); })) {}
  ~ShareOnThread() { session_.budget.cancel(); }
  ShareOnThread(const ShareOnThread&) = delete;
  ShareOnThread& operator=(const ShareOnThread&) = delete;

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
    session.stats.add(session_.stats);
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
  const Budget::Narrowed share(session.budget, detail::part_of(session.budget, detail::kBeforeReporting));
  const c::detail::Slicer slicer(unit, contracts);
  // A thread has to start its own solvers, and the test calls are one text.
  constexpr std::size_t functions_worth_a_thread = 8;
  const std::size_t useful =
      settings.tests_file.empty() ? contracts.subjects.size() / functions_worth_a_thread : 1;
  const std::size_t threads = std::max<std::size_t>(1, std::min(settings.jobs, useful));
  std::list<ShareOnThread> others;
  for (std::size_t i = 1; i < threads; ++i)
    others.emplace_back(session.budget, Share{unit, contracts, slicer, i, threads}, options);
  ContractReport report = check_share(session, {unit, contracts, slicer, 0, threads}, options);
  for (ShareOnThread& other : others) other.add_to(report, session);
  for (auto* diagnostics : {&report.violations, &report.undecided, &report.vacuous}) tidy(*diagnostics);
  return report;
}

}  // namespace hone
