#include "hone/checkers/cli/report_format.h"

#include <array>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "hone/checkers/output/json.h"
#include "hone/formalisms/evidence/evidence.h"
#include "hone/formalisms/horn_writer.h"

namespace hone::cli {
namespace {

constexpr int kReportVersion = 1;

std::string inline_evidence(const Context& ctx, const Form& form, const Evidence& evidence) {
  if (!is_too_large_to_print(evidence)) return write_evidence(ctx, form, evidence);
  const auto* zones = std::get_if<TimedNetwork::Invariant>(&evidence);
  return absl::StrCat(R"({"kind":")", zones != nullptr ? "zones" : "run",
                      R"(","omitted":"see --evidence","count":)",
                      zones != nullptr ? zones->size : std::get<Run>(evidence).steps.size(), "}");
}

std::string report_json(const Report& report, const std::string& evidence, const Statistics& stats,
                        const Remarks& remarks) {
  Json json{
      {"version", kReportVersion}, {"verdict", to_string(report.verdict)}, {"certified", report.certified}};
  if (report.certified) json["certified_by"] = report.certified_by;
  json["engine"] = report.engine.empty() ? "none" : report.engine;
  json["configuration"] = report.configuration;
  if (report.verdict == Verdict::Unknown) json["reason"] = report.reason;
  json["vacuous"] = remarks.vacuous ? Json(*remarks.vacuous) : Json();
  if (!remarks.violated.empty()) json["violated"] = remarks.violated;
  if (!remarks.notes.empty()) json["notes"] = remarks.notes;
  json["rejected_evidence"] = report.rejections.size();
  json["stats"] = stats_json(stats);
  std::string text = dump(json);
  // The evidence is JSON already, and can be too large to be worth parsing again.
  if (!evidence.empty()) {
    std::string one_line = evidence;
    std::erase(one_line, '\n');
    text.insert(text.size() - 1, ",\"evidence\":" + one_line);
  }
  return text + "\n";
}

/// All but the answer and the model is a comment, so that the output stays SMT-LIB.
std::string report_satisfiability(const Report& report, Verdict sat, const std::string& model,
                                  const std::string& stats) {
  std::string text = report.verdict == sat ? "sat\n" + model : "unsat\n";
  std::string remarks = stats;
  if (report.verdict == Verdict::Unknown) {
    text = "unknown\n";
    remarks = report.reason + "\n" + stats;
  }
  for (const auto line : absl::StrSplit(remarks, '\n', absl::SkipEmpty()))
    absl::StrAppend(&text, "; ", line, "\n");
  return text;
}

std::string notes_text(std::span<const std::string> notes) {
  std::string text;
  for (const std::string& note : notes) absl::StrAppend(&text, "note: ", note, "\n");
  return text;
}

}  // namespace

std::string stats_text(const Statistics& stats) {
  constexpr std::size_t column = 32;
  std::string text = "statistics:\n";
  const auto line = [&](const std::string& name, const std::string& value) {
    absl::StrAppend(&text, "  ", name, std::string(column - std::min(name.size(), column - 1), ' '), value,
                    "\n");
  };
  for (const auto& [name, count] : stats.counts) line(name, std::to_string(count));
  for (const auto& [name, seconds] : stats.seconds) line(name, std::to_string(seconds) + " s");
  return text;
}

ExitStatus exit_status(Verdict verdict) {
  if (verdict == Verdict::Unknown) return Undecided;
  return verdict == Verdict::Safe ? Holds : Violated;
}

ExitStatus exit_status(const Certification& outcome) {
  if (outcome.status == Certification::Status::Undecided) return Undecided;
  return outcome.status == Certification::Status::Accepted ? Holds : Violated;
}

bool is_too_large_to_print(const Evidence& evidence) {
  constexpr std::size_t most_zones = 1000;
  constexpr std::size_t most_steps = 100'000;
  const auto* zones = std::get_if<TimedNetwork::Invariant>(&evidence);
  const auto* run = std::get_if<Run>(&evidence);
  return (zones != nullptr && zones->size > most_zones) || (run != nullptr && run->steps.size() > most_steps);
}

std::string evidence_text(Context& ctx, const Settings& settings, const Form& form,
                          const Evidence& evidence) {
  if (settings.json) return inline_evidence(ctx, form, evidence);
  if (settings.style == Settings::Style::Hwmcc) return "";
  if (settings.style != Settings::Style::ChcComp) return explain(ctx, form, evidence);
  const auto* model = std::get_if<HornSystem::Invariant>(&evidence);
  return model == nullptr ? "" : write_horn_model(ctx, std::get<HornSystem>(form), *model);
}

std::string format_report(const Settings& settings, const Report& report, const std::string& evidence,
                          const Statistics& stats, const Remarks& remarks) {
  const std::string property(remarks.violated);
  if (settings.json) return report_json(report, evidence, stats, remarks);
  if (const bool is_horn = settings.style == Settings::Style::ChcComp;
      is_horn || settings.style == Settings::Style::Hwmcc)
    return report_satisfiability(report, is_horn ? Verdict::Safe : Verdict::Unsafe, evidence,
                                 settings.stats ? stats_text(stats) : "");
  std::string text(to_string(report.verdict));
  if (settings.style == Settings::Style::SvComp && report.verdict != Verdict::Unknown) {
    const std::string refuted = property.empty() ? "false" : "false(" + property + ")";
    text = report.verdict == Verdict::Safe ? "true" : refuted;
  }
  text += "\n" + evidence;
  if (!property.empty() && settings.style != Settings::Style::SvComp) text += "violated: " + property + "\n";
  text += notes_text(remarks.notes);
  if (report.verdict == Verdict::Unknown) {
    text += report.reason + "\n";
  } else {
    absl::StrAppend(&text, "found by ", report.engine, ", ",
                    report.certified ? "checked by " + report.certified_by : "not checked", "\n");
  }
  return settings.stats ? text + stats_text(stats) : text;
}

std::string format_validation(const Settings& settings, const Certification& outcome, Verdict claimed,
                              const Statistics& stats, std::span<const std::string> notes) {
  constexpr std::array words{"accepted", "rejected", "unknown"};
  const std::string word = words[static_cast<std::size_t>(outcome.status)];
  const bool accepted = outcome.status == Certification::Status::Accepted;
  if (settings.json) {
    Json json({{"version", kReportVersion},
               {"result", word},
               {"verdict", to_string(accepted ? claimed : Verdict::Unknown)},
               {"certified", accepted},
               {accepted ? "certified_by" : "reason", outcome.detail},
               {"stats", stats_json(stats)}});
    if (!notes.empty()) json["notes"] = std::vector(notes.begin(), notes.end());
    return dump(json) + "\n";
  }
  const std::string lead =
      accepted ? "the model is " + std::string(to_string(claimed)) + ", checked by " : "";
  return word + "\n" + lead + outcome.detail + "\n" + notes_text(notes) +
         (settings.stats ? stats_text(stats) : "");
}

}  // namespace hone::cli
