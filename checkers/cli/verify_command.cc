#include "hone/checkers/cli/commands.h"
#include "hone/checkers/cli/job.h"
#include "hone/checkers/cli/verify_format.h"
#include "hone/checkers/output/files.h"
#include "hone/checkers/portfolio/scheduler.h"
#include "hone/checkers/sysml/verify.h"

namespace hone::cli {
namespace {

constexpr std::string_view kFirstLine = "// Written by hone verify. Verify it together with the model.\n";

ExitStatus status_of(std::span<const sysml::Report> reports) {
  if (std::ranges::count(reports, sysml::Status::Violated, &sysml::Report::status) > 0) return Violated;
  return !reports.empty() && std::ranges::all_of(reports, &sysml::Report::is_conclusive) ? Holds : Undecided;
}

std::string output_of(const Settings& settings, std::span<const sysml::Report> reports,
                      const std::string& individuals, const Statistics& stats) {
  if (settings.json) return verify_json(settings, reports, stats);
  return verify_text(reports, settings.sysml.shows_details) +
         (settings.sysml.individuals_file == "-" ? "\n" + individuals : "") +
         (settings.stats ? stats_text(stats) : "");
}

}  // namespace

ExitStatus verify(const Options& options, const std::vector<std::string>& paths) {
  const Settings& settings = options.settings();
  const std::string& out = settings.sysml.individuals_file;
  const bool writes = !out.empty() && out != "-";
  if (writes) refuse_to_replace_a_source(out, kFirstLine.substr(0, kFirstLine.size() - 1), "--materialize");
  const auto work = [&](Session& session, const Messenger& messenger) {
    const auto model = [&] {
      const Stopwatch stopwatch(session.stats.seconds["reading"], CLOCK_MONOTONIC);
      return sysml::Model::from_files(paths, settings.sysml.library);
    }();
    for (const std::string& file : model.files()) messenger.input(file);
    if (settings.sysml.only_lists) {
      messenger.answer(Holds, scopes_text(settings, model.scopes()));
      return;
    }
    // What has been found must still be reported when time runs out.
    const Budget::Narrowed share(session.budget, detail::part_of(session.budget, detail::kBeforeReporting));
    Findings findings(messenger);
    const std::vector<sysml::Report> reports =
        sysml::verify(session, model, options, [&](std::span<const sysml::Report> so_far) {
          findings.send([&] { return output_of(settings, so_far, "", session.stats); });
        });
    std::string individuals(kFirstLine);
    Report progress;
    for (const sysml::Report& report : reports) {
      individuals += report.individuals.empty() ? "" : "\n" + report.individuals;
      std::ranges::copy(report.rejections, std::back_inserter(progress.rejections));
    }
    messenger.progress(progress);
    messenger.answer(status_of(reports), output_of(settings, reports, individuals, session.stats));
    if (writes) messenger.file(out, individuals);
  };
  return run_job(settings,
                 {work, [&](const Report& report, const Statistics& stats) {
                    const std::array cut{sysml::Report{
                        .scope = settings.sysml.scope, .seed = settings.cegar.seed, .gaps = {report.reason}}};
                    return settings.json ? verify_json(settings, cut, stats) : verify_text(cut, true);
                  }});
}

}  // namespace hone::cli
