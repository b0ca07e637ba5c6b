#include "hone/checkers/cli/report_format.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "hone/checkers/cli/sarif.h"
#include "hone/formalisms/horn_writer.h"

namespace hone::cli {
namespace {

using Reports = std::span<const PropertyReport>;

std::string bound_text(const Problem& problem, const PropertyReport& found) {
  const auto [value, is_least, is_attained] = problem.queries[found.query].query->extreme_at(found.level);
  return is_attained ? absl::StrCat("the ", is_least ? "least" : "greatest", " value is ", value.to_string())
                     : absl::StrCat("the ", is_least ? "infimum" : "supremum", " is ", value.to_string(),
                                    ", which no state attains");
}

/// Zones tell a reader nothing that the verdict does not.
bool is_told_by_its_line(const Problem& problem, const PropertyReport& found) {
  return found.evidence && std::holds_alternative<TimedNetwork::Invariant>(found.evidence->evidence) &&
         notes_on(problem, found).empty();
}

/// The evidence of one search, and who found and checked it; or why there is none.
std::string search_text(const Problem& problem, const PropertyReport& found, bool names_part) {
  const Report& report = found.report;
  std::string text = found.bound ? bound_text(problem, found) + "\n" : "";
  for (const auto& shown : {found.evidence, found.proof_of_bound}) {
    if (shown) text += shown->query->explain(shown->form, shown->evidence).text();
  }
  if (const std::string part = violated_part(found); names_part && !part.empty())
    text += "violated: " + part + "\n";
  text += notes_text(notes_on(problem, found));
  if (report.verdict == Verdict::Unknown) return text + report.reason + "\n";
  return absl::StrCat(text, "found by ", report.engine, ", ",
                      report.certified ? "checked by " + report.certified_by : "not checked", "\n");
}

std::string query_text(const Problem& problem, Reports reports) {
  const auto searches = searches_of(reports);
  if (searches.size() == 1) return search_text(problem, reports[0], true);
  std::string text;
  for (const auto& [first, title] : searches)
    absl::StrAppend(&text, text.empty() ? "" : "\n", "property: ", title, "\n",
                    search_text(problem, *first, true));
  return text;
}

std::string plain_text(const Problem& problem, const ProblemReport& report) {
  std::string text = verdict_word(report.properties) + "\n";
  if (report.properties.size() == 1) return text + query_text(problem, report.properties);
  std::size_t column = 0;
  for (const PropertyReport& each : report.properties)
    column = std::max(column, verdict_word({&each, 1}).size() + 2);
  for (const PropertyReport& each : report.properties) {
    const std::string word = verdict_word({&each, 1});
    absl::StrAppend(&text, "  ", word, std::string(column - word.size(), ' '), each.property.name,
                    each.bound ? ": " + bound_text(problem, each) : "", "\n");
  }
  if (problem.queries.size() == 1) return text + "\n" + query_text(problem, report.properties);
  for (std::size_t i = 0; i < problem.queries.size(); ++i) {
    if (is_told_by_its_line(problem, report.of_query(i)[0])) continue;
    absl::StrAppend(&text, "\nquery: ", problem.queries[i].text, "\n", verdict_word(report.of_query(i)), "\n",
                    query_text(problem, report.of_query(i)));
  }
  return text;
}

/// Each file once, with its lines.
std::string lines_text(const char* title, const std::set<SourceLine>& lines) {
  std::string text = absl::StrCat("\n", title, lines.empty() ? " none" : "");
  const std::string* file = nullptr;
  for (const SourceLine& each : lines) {
    absl::StrAppend(&text, file != nullptr && *file == each.file ? ", " : "\n  " + each.file + ": ",
                    each.line);
    file = &each.file;
  }
  return text + "\n";
}

std::string sv_comp_text(const Problem& problem, const PropertyReport& found) {
  const std::string part = violated_part(found);
  std::string word = part.empty() ? "false" : "false(" + part + ")";
  if (found.report.verdict != Verdict::Unsafe)
    word = found.report.verdict == Verdict::Safe ? "true" : "unknown";
  return word + "\n" + search_text(problem, found, false);
}

/// A name is one word, so that it cannot pass for an answer or for another line.
std::string contest_text(Reports reports) {
  std::string text;
  for (const PropertyReport& each : reports) {
    std::string name = each.property.name;
    std::ranges::replace_if(name, [](unsigned char byte) { return byte <= ' '; }, '_');
    if (!name.empty()) absl::StrAppend(&text, "FORMULA ", name, " ");
    if (!each.holds()) {
      text += "CANNOT_COMPUTE\n";
      if (each.is_ill_formed)
        absl::StrAppend(&text, "  ", absl::StrReplaceAll(each.report.reason, {{"\n", "\n  "}}), "\n");
      continue;
    }
    const std::string answer = each.bound ? each.bound->to_string() : each.holds() == true ? "TRUE" : "FALSE";
    absl::StrAppend(&text, answer, " TECHNIQUES ",
                    absl::AsciiStrToUpper(absl::StrReplaceAll(each.report.engine, {{"-", "_"}})), "\n");
  }
  return text;
}

std::string horn_model(Context& ctx, const QueryEvidence& found) {
  const auto* model = std::get_if<HornSystem::Invariant>(&found.evidence);
  return model == nullptr
             ? ""
             : write_horn_model(ctx, std::get<HornSystem>(found.query->form(found.form)), *model);
}

std::string competition_trace(const Problem& problem, const QueryEvidence& found) {
  const auto writer = problem.writers.find(Problem::Output::CompetitionTrace);
  return writer == problem.writers.end() ? "" : writer->second({&found, 1}, "", Budget()).value_or("");
}

/// All but the answer and the model is a comment, so that the output stays SMT-LIB.
std::string satisfiability_text(const Report& report, Verdict sat, const std::string& model,
                                std::string remarks) {
  std::string text = report.verdict == sat ? "sat\n" + model : "unsat\n";
  if (report.verdict == Verdict::Unknown) {
    text = "unknown\n";
    remarks = report.reason + "\n" + remarks;
  }
  for (const auto line : absl::StrSplit(remarks, '\n', absl::SkipEmpty()))
    absl::StrAppend(&text, "; ", line, "\n");
  return text;
}

}  // namespace

std::string violated_part(const PropertyReport& found) {
  const QueryEvidence* trace = found.report.verdict == Verdict::Unsafe ? found.evidence.get() : nullptr;
  return trace == nullptr ? "" : trace->query->violated(trace->form, trace->evidence);
}

std::string verdict_word(Reports reports) {
  const std::optional<bool> all_hold = holds(reports);
  if (!all_hold) return "unknown";
  const PropertyReport& first = deciding(reports);
  if (!*all_hold)
    return first.report.verdict == Verdict::Unsafe && first.holds() == false ? "unsafe" : "not satisfied";
  return first.report.verdict == Verdict::Unsafe ? "satisfied" : "safe";
}

std::vector<std::pair<const PropertyReport*, std::string>> searches_of(Reports reports) {
  std::vector<std::pair<const PropertyReport*, std::string>> searches;
  std::map<std::pair<const QueryEvidence*, std::string_view>, std::size_t> counts;
  const auto count_of = [&](const PropertyReport& each) -> std::size_t& {
    return counts[{each.evidence.get(), each.report.reason}];
  };
  for (const PropertyReport& each : reports) {
    if (count_of(each)++ == 0) searches.emplace_back(&each, each.property.name);
  }
  for (auto& [first, title] : searches) {
    if (count_of(*first) > 1) absl::StrAppend(&title, ", and ", count_of(*first) - 1, " more");
  }
  std::ranges::stable_partition(
      searches, [](const auto& search) { return search.first->report.verdict == Verdict::Unsafe; });
  return searches;
}

std::string notes_text(std::span<const std::string> notes) {
  std::string text;
  for (const std::string& note : notes) absl::StrAppend(&text, "note: ", note, "\n");
  return text;
}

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

ExitStatus exit_status(Reports properties) {
  if (const std::optional<bool> all_hold = holds(properties)) return *all_hold ? Holds : Violated;
  return std::ranges::any_of(properties, &PropertyReport::is_ill_formed) ? BadInput : Undecided;
}

std::vector<std::string> notes_on(const Problem& problem, const PropertyReport& found) {
  std::vector<std::string> notes;
  if (found.evidence) notes = found.evidence->query->notes(found.evidence->evidence);
  if (found.vacuous.value_or(false))
    notes.insert(notes.begin(), "vacuous: " + problem.queries[found.query].query->why_vacuous());
  return notes;
}

std::string format_report(Context& ctx, const Settings& settings, const Problem& problem,
                          const ProblemReport& report, const Statistics& stats) {
  if (settings.sarif_file == "-") return sarif::of_check(report, settings.model);
  if (settings.json) return report_json(problem, report, stats);
  const std::string counted = settings.stats ? stats_text(stats) : "";
  const PropertyReport& found = deciding(report.properties);
  switch (settings.style) {
    case Settings::Style::ChcComp:
      return satisfiability_text(found.report, Verdict::Safe,
                                 found.evidence ? horn_model(ctx, *found.evidence) : "", counted);
    case Settings::Style::Hwmcc:
      return satisfiability_text(found.report, Verdict::Unsafe,
                                 found.evidence ? competition_trace(problem, *found.evidence) : "", counted);
    case Settings::Style::Aiger:
      if (found.report.verdict == Verdict::Unsafe)
        return "1\n" + std::string(absl::StripPrefix(competition_trace(problem, *found.evidence), "1\n"));
      return absl::StrCat(found.report.verdict == Verdict::Safe && !settings.read.circuit.depth ? "0" : "2",
                          "\nb0\n.\n");
    case Settings::Style::SvComp: return sv_comp_text(problem, found) + counted;
    case Settings::Style::Mcc: return contest_text(report.properties) + counted;
    case Settings::Style::Text: break;
  }
  const std::string lines =
      report.lines ? lines_text("lines that no run reaches:", report.lines->unreached) +
                         (report.lines->undecided.empty()
                              ? ""
                              : lines_text("lines that no run was found to reach:", report.lines->undecided))
                   : "";
  return plain_text(problem, report) + lines + counted;
}

std::string format_unanswered(const Settings& settings, const Report& report, const Statistics& stats) {
  Context unused;
  return format_report(unused, settings, {}, {{{.report = report}}}, stats);
}

}  // namespace hone::cli
