#include "hone/checkers/cli/c_commands.h"

#include "hone/checkers/c_verifier.h"
#include "hone/checkers/options/option_table.h"
#include "hone/checkers/output/graphviz.h"
#include "hone/formalisms/c/commentary.h"
#include "hone/formalisms/c/evidence.h"
#include "hone/formalisms/c/evidence_file.h"
#include "hone/formalisms/c/front_end.h"
#include "hone/formalisms/c/lowered.h"
#include "hone/formalisms/drawing.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone::cli {
namespace {

std::string shown(Context& ctx, const Settings& settings, const c::Task& task, const CReport& result) {
  const std::optional<Evidence>& evidence = result.report.evidence;
  if (!evidence) return "";
  if (settings.json)
    return is_too_large_to_print(*evidence)
               ? evidence_text(ctx, settings, result.form, *evidence)
               : c::write_evidence(ctx, result.model, task, result.form, *evidence);
  return settings.style == Settings::Style::Text || settings.style == Settings::Style::SvComp
             ? c::explain(ctx, result.model, result.form, *evidence)
             : "";
}

void send_files(Context& ctx, const Messenger& messenger, const Settings& settings, const c::Task& task,
                const CReport& result, const Evidence& evidence) {
  const auto send = [&](const std::string& path, auto text) {
    if (!path.empty()) messenger.file(path, text());
  };
  send(settings.evidence_file,
       [&] { return c::write_evidence(ctx, result.model, task, result.form, evidence); });
  send(settings.witness_file,
       [&] { return c::write_witness(ctx, result.model, task, result.form, evidence); });
  send(settings.evidence_drawing, [&] {
    const std::string dot = to_dot(ctx, result.form, evidence);
    return is_svg(settings.evidence_drawing) ? to_svg(dot) : dot;
  });
  if (const auto* run = std::get_if<Run>(&evidence)) {
    send(settings.counterexample_file, [&] { return c::explain(ctx, result.model, result.form, evidence); });
    send(settings.c.harness_file, [&] { return c::write_harness(ctx, result.model, task, *run); });
  }
}

void fill(CheckPage& page, Context& ctx, const CReport& result, const Racer& racer,
          std::span<const std::string> notes) {
  const std::optional<Evidence>& evidence = result.report.evidence;
  const detail::Commentary commentary =
      evidence ? c::detail::comment_on(ctx, result.model, result.form, *evidence) : detail::Commentary();
  const auto& files = result.model.lowered().unit->files;
  for (std::size_t i = 0; i < files.size(); ++i) {
    // Most of the files are headers, which would only make the page large.
    const bool matters =
        i == 0 || std::ranges::count(commentary.remarks, i, &detail::Commentary::Remark::file) > 0;
    page.add_file(files[i].path, matters ? std::string_view(files[i].text) : "");
  }
  page.add_answer("", result.report, commentary, racer.history(), notes);
}

}  // namespace

c::Task task_of(const Messenger& messenger, const Options& options, const Source& first) {
  const Settings& settings = options.settings();
  for (const char* name : {"query", "error-location", "vcd"}) {
    if (options.is_set(name)) throw InputError(std::string("--") + name, "it does not apply to a C program");
  }
  c::TaskSources sources{{{first.name(), std::string(first.text())}},
                         settings.read.property,
                         settings.c.arguments,
                         settings.c.data_model,
                         settings.c.entry,
                         messenger.observer()};
  for (const std::string& path : settings.c.more_files) {
    const Source source = Source::from_file(path);
    sources.files.push_back({source.name(), std::string(source.text())});
  }
  return c::make_task(sources);
}

void check_c(Session& session, const Messenger& messenger, const Options& options, Racer& racer,
             const Source& first, CheckPage& page) {
  const Settings& settings = options.settings();
  const c::Task task = task_of(messenger, options, first);
  const CReport result = hone::check_c(session, task, options, [&](auto forms, auto configurations) {
    return racer.race(forms, configurations, options, Sequel::MayFork);
  });
  const Report& report = result.report;
  const Run* run = report.evidence ? std::get_if<Run>(&*report.evidence) : nullptr;
  Remarks remarks{report.verdict == Verdict::Unknown ? std::vector<std::string>() : result.model.notes(),
                  run != nullptr ? result.model.violated_property(*run) : "", result.vacuous};
  if (result.vacuous.value_or(false)) {
    remarks.notes.insert(remarks.notes.begin(),
                         result.model.has_assertions()
                             ? "vacuous: no run comes to test an assertion"
                             : "vacuous: there is no assertion, and nothing else is checked");
  }
  messenger.answer(
      exit_status(report.verdict),
      format_report(settings, report, shown(session.ctx, settings, task, result), session.stats, remarks));
  if (!settings.page_file.empty()) fill(page, session.ctx, result, racer, remarks.notes);
  if (report.evidence) send_files(session.ctx, messenger, settings, task, result, *report.evidence);
}

QueryOutcome validate_c(Session& session, const Messenger& messenger, const Options& options,
                        const Source& first, const Source& evidence_file) {
  const auto [outcome, claimed, used] =
      hone::validate_c(session, task_of(messenger, options, first), options, evidence_file);
  std::vector<std::string> notes;
  if (!used.empty()) notes.push_back("as it was made, the evidence is judged with " + used);
  return {"", exit_status(outcome),
          format_validation(options.settings(), outcome, claimed, session.stats, notes)};
}

void refuse_c_options(const Options& options) {
  const Settings& settings = options.settings();
  if (!settings.c.more_files.empty())
    throw InputError(settings.c.more_files[0], "only a C program can have several files");
  for (const OptionInfo& option : option_table()) {
    const bool only_for_c = option.group == OptionInfo::Group::C ||
                            option.group == OptionInfo::Group::Compiler ||
                            option.group == OptionInfo::Group::COutput;
    if (only_for_c && options.is_set(option.names[0]))
      throw InputError("--" + option.names[0], "it applies only to a C program");
  }
}

}  // namespace hone::cli
