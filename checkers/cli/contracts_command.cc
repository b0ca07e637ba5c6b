#include "hone/checkers/cli/commands.h"
#include "hone/checkers/cli/contract_format.h"
#include "hone/checkers/cli/job.h"
#include "hone/checkers/contracts/test_calls.h"
#include "hone/checkers/output/files.h"
#include "hone/checkers/process/machine.h"
#include "hone/formalisms/c/query.h"

namespace hone::cli {

ExitStatus contracts(const Options& options) {
  const Settings& settings = options.settings();
  const bool prints_sarif = settings.sarif_file == "-";
  const bool prints_tests = settings.tests_file == "-";
  if (std::ranges::count(std::array{prints_sarif, prints_tests, settings.json}, true) > 1)
    throw InputError("hone",
                     "only one of --json, --sarif and --emit-tests can go to standard output; name a file");
  if (!prints_tests)
    refuse_to_replace_a_source(settings.tests_file, detail::TestCalls::kFirstLine, "--emit-tests");
  const auto output = [&](const ContractReport& report, const Statistics& stats, const std::string& reason) {
    if (prints_sarif) return contracts_sarif(report, reason);
    if (settings.json) return contracts_json(report, stats, reason);
    if (!reason.empty()) return "unknown\n" + reason + "\n";
    return prints_tests ? report.tests : contracts_text(report) + (settings.stats ? stats_text(stats) : "");
  };
  Options with_jobs = options;
  if (settings.jobs == 0) with_jobs.set("jobs", std::to_string(process::available_cores()));
  const auto work = [&](Session& session, const Messenger& messenger) {
    ReadOptions read = settings.read;
    read.observer = messenger.observer();
    const ContractReport report =
        check_contracts(session, c::task_of(Source::from_file(settings.model), read), with_jobs);
    messenger.progress({.rejections = report.rejections});
    messenger.answer(exit_status(report.verdict()), output(report, session.stats, ""));
    if (!prints_sarif && !settings.sarif_file.empty())
      messenger.file(settings.sarif_file, contracts_sarif(report));
    if (!prints_tests && !settings.tests_file.empty()) messenger.file(settings.tests_file, report.tests);
  };
  return run_job(settings, {work, [&](const Report& report, const Statistics& stats) {
                              return output({}, stats, report.reason);
                            }});
}

}  // namespace hone::cli
