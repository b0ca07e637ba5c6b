#include <filesystem>
#include <set>

#include <absl/strings/ascii.h>

#include "hone/checkers/cli/check_page.h"
#include "hone/checkers/cli/commands.h"
#include "hone/checkers/cli/job.h"
#include "hone/checkers/cli/sarif.h"
#include "hone/checkers/output/graphviz.h"
#include "hone/formalisms/drawing.h"

namespace hone::cli {
namespace {

struct WrittenOutput {
  Problem::Output output;
  const char* flag;
  std::string Settings::* path;
  const char* takers;
};

constexpr std::array kWrittenOutputs{
    WrittenOutput{Problem::Output::Waveform, "--vcd", &Settings::waveform_file, "a circuit"},
    WrittenOutput{Problem::Output::Witness, "--witness", &Settings::witness_file, "a C program or a circuit"},
    WrittenOutput{Problem::Output::Harness, "--harness", &Settings::harness_file, "a C program"}};

void require_writers(const Settings& settings, const Problem& problem) {
  if (!settings.traces_folder.empty() && !problem.writers.contains(Problem::Output::Waveform))
    throw InputError("--traces", "it applies only to a circuit");
  for (const auto& [output, flag, path, takers] : kWrittenOutputs) {
    if (!(settings.*path).empty() && !problem.writers.contains(output))
      throw InputError(flag, absl::StrCat("it applies only to ", takers));
  }
}

/// The verdict stands also if a format cannot hold its evidence.
void send_output(Session& session, const Messenger& messenger, const Problem::Writer& write,
                 std::span<const QueryEvidence> found, const std::string& path) {
  const auto excuse = [&](const std::exception& reason) {
    messenger.log(absl::StrCat("note: ", path, " is not written (", reason.what(), ")"));
  };
  try {
    if (const auto text = write(found, path, session.budget)) messenger.file(path, *text);
  } catch (const Unsupported& unsupported) {
    excuse(unsupported);
  } catch (const Interrupted& interrupted) {
    excuse(interrupted);
  }
}

void send_witnesses(Session& session, const Messenger& messenger, const Settings& settings,
                    const Problem& problem, const ProblemReport& report) {
  std::vector<QueryEvidence> found;
  for (const auto& [output, flag, member, takers] : kWrittenOutputs) {
    const std::string& path = settings.*member;
    if (path.empty()) continue;
    if (found.empty()) {
      const bool has_trace = report.verdict() == Verdict::Unsafe;
      for (const auto& each :
           has_trace ? std::vector{deciding(report.properties).evidence} : evidence_of(report.properties))
        found.push_back(*each);
    }
    if (!found.empty()) send_output(session, messenger, problem.writers.at(output), found, path);
  }
}

/// The last word of a property is its own name.
std::string file_stem(const std::string& property) {
  std::string stem = property.substr(property.rfind(' ') + 1);
  std::ranges::replace_if(
      stem, [](char c) { return absl::ascii_isascii(c) && !absl::ascii_isalnum(c) && c != '.'; }, '_');
  constexpr std::size_t longest = 200;
  return stem.substr(0, longest);
}

void send_traces(Session& session, const Messenger& messenger, const std::string& folder,
                 const Problem& problem, const ProblemReport& report) {
  std::set<std::string> stems;
  for (const PropertyReport& each : report.properties) {
    std::string stem = file_stem(each.property.name);
    for (int copy = 2; !stems.insert(stem).second; ++copy)
      stem = absl::StrCat(file_stem(each.property.name), "-", copy);
    if (each.report.verdict != Verdict::Unsafe) continue;
    for (const auto& [output, extension] :
         {std::pair(Problem::Output::Waveform, ".vcd"), std::pair(Problem::Output::Witness, ".wit")})
      send_output(session, messenger, problem.writers.at(output), {each.evidence.get(), 1},
                  std::filesystem::path(folder) / (stem + extension));
  }
}

void send_files(Session& session, const Messenger& messenger, const Settings& settings,
                const Problem& problem, const ProblemReport& report) {
  const auto send_drawing = [&](const std::string& path, const std::string& dot) {
    if (!dot.empty()) messenger.file(path, is_svg(path) ? to_svg(dot) : dot);
  };
  if (const auto text = settings.evidence_file.empty() ? std::nullopt : write_evidence(problem, report))
    messenger.file(settings.evidence_file, *text);
  const PropertyReport& first = deciding(report.properties);
  if (first.evidence) {
    const auto& [query, form, evidence] = *first.evidence;
    if (!settings.counterexample_file.empty() && !is_invariant(evidence))
      messenger.file(settings.counterexample_file, query->explain(form, evidence).text());
    if (!settings.evidence_drawing.empty())
      send_drawing(settings.evidence_drawing, to_dot(session.ctx, query->form(form), evidence));
  }
  send_witnesses(session, messenger, settings, problem, report);
  if (!settings.traces_folder.empty())
    send_traces(session, messenger, settings.traces_folder, problem, report);
  if (const auto& record = first.report.record) {
    send_drawing(settings.search_drawing, record->drawing);
    if (!record->precision.empty()) messenger.file(settings.precision_file, record->precision);
  }
}

}  // namespace

ExitStatus check(Options options) {
  // Most competitions take one answer.
  if (options.settings().style != Settings::Style::Text && options.settings().style != Settings::Style::Mcc &&
      !options.settings().json)
    options.set("stop-on-fail");
  const Settings& settings = options.settings();
  if (settings.sarif_file == "-" && settings.json)
    throw InputError("hone", "only one of --json and --sarif can go to standard output; name a file");
  if (is_svg(settings.evidence_drawing) || is_svg(settings.search_drawing)) require_graphviz();
  // These outlive the work, because the worker exits without freeing them.
  Problem problem;
  std::optional<Verifier> verifier;
  ProblemReport report;
  const auto work = [&](Session& session, const Messenger& messenger) {
    const Source source = Source::from_file(settings.model);
    problem = read_problem(session, source, options, messenger.observer());
    require_writers(settings, problem);
    const auto output = [&](const ProblemReport& of) {
      return format_report(session.ctx, settings, problem, of, session.stats);
    };
    Findings findings(messenger);
    verifier.emplace(
        session, options,
        Extensions{.on_progress = [&](const Report& so_far) { messenger.progress(so_far); },
                   .on_violation =
                       [&](const ProblemReport& so_far) { findings.send([&] { return output(so_far); }); },
                   .on_log = [&](std::string_view line) { messenger.log(line); },
                   .on_status = [&](std::string_view line) { messenger.status(line); },
                   .executor = Executor::Forked});
    report = verifier->check(problem);
    for (const PropertyReport& each : report.properties) {
      if (!each.report.rejections.empty()) messenger.progress(each.report);
    }
    messenger.answer(exit_status(report.properties), output(report));
    send_files(session, messenger, settings, problem, report);
    if (!settings.sarif_file.empty() && settings.sarif_file != "-")
      messenger.file(settings.sarif_file, sarif::of_check(report, settings.model));
    if (!settings.page_file.empty())
      messenger.file(settings.page_file, check_page(source, problem, report, session.stats));
  };
  return run_job(settings, {.work = work,
                            .unanswered = std::bind_front(format_unanswered, std::cref(settings)),
                            .unanswered_page = std::bind_front(unanswered_page, settings.model),
                            .lists_inputs = true});
}

}  // namespace hone::cli
