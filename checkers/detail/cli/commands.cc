#include "hone/checkers/detail/cli/commands.h"

#include "hone/checkers/detail/cli/graphviz.h"
#include "hone/checkers/detail/cli/job.h"
#include "hone/checkers/detail/cli/output.h"
#include "hone/checkers/detail/cli/progress_log.h"
#include "hone/formalisms/drawing.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone::cli {
namespace {

Form read(Session& session, const Settings& settings) {
  const Stopwatch stopwatch(session.stats.seconds["reading"]);
  return read_model(session.ctx, Source::from_file(settings.model), settings.read);
}

/// A long search must not end in finding that its result cannot be saved.
void prepare_output(const Settings& settings, const std::string& path) {
  if (path.empty()) return;
  require_writable(path, settings.model);
  if (settings.read.property) require_writable(path, *settings.read.property);
}

void send_drawing(const Messenger& messenger, const std::string& path, const std::string& dot) {
  if (!dot.empty()) messenger.file(path, is_svg(path) ? to_svg(dot) : dot);
}

void send_results(Session& session, const Messenger& messenger, const Settings& settings, const Form& form,
                  const Report& report) {
  if (!report.evidence) {
    messenger.answer(Undecided, format_report(settings, report, "", session.stats));
    return;
  }
  const Context& ctx = session.ctx;
  const Evidence& evidence = *report.evidence;
  const bool saves_text = !settings.counterexample_file.empty() && !is_invariant(evidence);
  const std::string stored =
      settings.json || !settings.evidence_file.empty() ? write_evidence(ctx, form, evidence) : "";
  const std::string text = !settings.json || saves_text ? explain(ctx, form, evidence) : "";
  messenger.answer(exit_status(report.verdict),
                   format_report(settings, report, settings.json ? stored : text, session.stats));
  if (!settings.evidence_file.empty()) messenger.file(settings.evidence_file, stored);
  if (saves_text) messenger.file(settings.counterexample_file, text);
  if (!settings.evidence_drawing.empty())
    send_drawing(messenger, settings.evidence_drawing, to_dot(ctx, form, evidence));
}

}  // namespace

ExitStatus check(const Options& options) {
  const Settings& settings = options.settings();
  for (const std::string& path : {settings.evidence_file, settings.counterexample_file,
                                  settings.evidence_drawing, settings.search_drawing}) {
    prepare_output(settings, path);
  }
  if (is_svg(settings.evidence_drawing) || is_svg(settings.search_drawing)) require_graphviz();
  // These outlive the work, because the worker exits without freeing them.
  std::optional<ProgressLog> log;
  std::optional<Verifier> verifier;
  const auto work = [&](Session& session, const Messenger& messenger) {
    const Form form = read(session, settings);
    log.emplace(session, messenger, settings.log_level);
    verifier.emplace(session, options,
                     Extensions{.observer = &*log,
                                .on_progress = [&](const Report& report) { log->on_progress(report); }});
    send_results(session, messenger, settings, form, verifier->check(form));
    if (!settings.search_drawing.empty())
      send_drawing(messenger, settings.search_drawing, verifier->search_to_dot());
  };
  return run_job(settings, {work, [&](const Report& report, const Statistics& stats) {
                              return format_report(settings, report, "", stats);
                            }});
}

ExitStatus validate(const Options& options, const std::string& evidence_file) {
  using Status = Certification::Status;
  const Settings& settings = options.settings();
  const auto work = [&](Session& session, const Messenger& messenger) {
    const Form form = read(session, settings);
    Certification outcome{Status::Rejected, ""};
    Verdict claimed = Verdict::Unknown;
    try {
      const Evidence evidence = read_evidence(session.ctx, form, Source::from_file(evidence_file));
      claimed = is_invariant(evidence) ? Verdict::Safe : Verdict::Unsafe;
      outcome = Verifier(session, options).validate(form, evidence);
    } catch (const EvidenceMismatch& mismatch) {
      outcome.detail = mismatch.what();
    }
    const ExitStatus unless_accepted = outcome.status == Status::Rejected ? Violated : Undecided;
    messenger.answer(outcome.status == Status::Accepted ? Holds : unless_accepted,
                     format_validation(settings, outcome, claimed, session.stats));
  };
  const auto unanswered = [&](const Report& report, const Statistics& stats) {
    return format_validation(settings, {Status::Undecided, report.reason}, Verdict::Unknown, stats);
  };
  return run_job(settings, {work, unanswered});
}

ExitStatus export_model(const Options& options) {
  const Settings& settings = options.settings();
  const bool picture = options.is_set("to") ? settings.export_format == "svg" : is_svg(settings.export_file);
  prepare_output(settings, settings.export_file);
  const auto work = [&](Session& session, const Messenger& messenger) {
    const std::string dot = to_dot(session.ctx, read(session, settings));
    const std::string drawing = picture ? to_svg(dot) : dot;
    if (!settings.export_file.empty()) messenger.file(settings.export_file, drawing);
    messenger.answer(Holds, settings.export_file.empty() ? drawing : "");
  };
  return run_job(settings, {work, [&](const Report& report, const Statistics& stats) {
                              return format_report(settings, report, "", stats);
                            }});
}

}  // namespace hone::cli
