#include "hone/checkers/suite/summary_tables.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

namespace hone::cli::suite {
namespace {

std::string cores_text(std::size_t cores) { return absl::StrCat(cores, cores == 1 ? " core" : " cores"); }

std::string limits_text(const Limits& limits) {
  return absl::StrFormat("%.10g s of wall time, %.10g s of CPU time, %.10g MB%s", limits.wall, limits.cpu,
                         limits.memory, limits.cores > 0 ? ", " + cores_text(limits.cores) : "");
}

std::string program_text(const Provenance& program) {
  constexpr std::size_t digits = 12;
  if (program.digest.empty()) return "version and options not recorded";
  return absl::StrCat(program.options.empty() ? "no options" : program.options, "; ", program.version,
                      "; SHA-256 ", program.digest.substr(0, digits));
}

/// The nodes of a cluster that are alike share a line.
void add_hosts(const std::set<Host>& hosts, SummaryTable& table) {
  constexpr std::size_t most_names = 3;
  std::map<std::string, std::set<std::string>> names;
  for (const Host& host : hosts) {
    const std::string hardware = absl::StrFormat("%s, %s, %.1f GB, %s", host.cpu, cores_text(host.cores),
                                                 static_cast<double>(host.memory) / 1024, host.kernel);
    names[host.cores == 0 ? "hardware not recorded" : hardware].insert(host.name);
  }
  for (const auto& [hardware, alike] : names) {
    const std::string who = alike.size() > most_names
                                ? absl::StrCat(*alike.begin(), " and ", alike.size() - 1, " more")
                                : absl::StrJoin(alike, ", ");
    table.rows.push_back({"host", absl::StrCat(who, ": ", hardware)});
  }
}

SummaryTable setup_table(const Summary& summary) {
  SummaryTable table{"setup", "Experimental setup"};
  table.rows = {
      {"reported by", "hone " HONE_VERSION},
      {"tasks", absl::StrCat(summary.tasks.size(), " (expected: ", summary.tasks_expected(Verdict::Safe),
                             " safe, ", summary.tasks_expected(Verdict::Unsafe), " unsafe)")}};
  add_hosts(summary.hosts, table);
  std::vector<const Record*> runs;
  for (const Totals& totals : summary.configurations) {
    if (totals.last_run != nullptr) runs.push_back(totals.last_run);
  }
  const bool share_limits =
      std::ranges::adjacent_find(runs, std::not_equal_to(), &Record::limits) == runs.end();
  if (share_limits && !runs.empty()) table.rows.push_back({"limits", limits_text(runs[0]->limits)});
  for (const Record* run : runs) {
    table.rows.push_back({"setup of " + run->configuration, program_text(run->program)});
    if (!share_limits) table.rows.push_back({"limits of " + run->configuration, limits_text(run->limits)});
  }
  return table;
}

SummaryTable outcomes_table(const Summary& summary) {
  SummaryTable table{"outcomes", "Outcomes of the runs", {"configuration"}};
  table.headings.insert(table.headings.end(), kOutcomeNames.begin(), kOutcomeNames.end());
  for (const Totals& totals : summary.configurations) {
    std::vector<std::string>& row = table.rows.emplace_back(1, totals.name);
    for (const std::size_t count : totals.counts) row.push_back(std::to_string(count));
  }
  return table;
}

SummaryTable solved_table(const Summary& summary) {
  SummaryTable table{"solved",
                     "Solved tasks",
                     {"configuration", "solved", "safe", "unsafe", "unique", "CPU s", "PAR-2", "score"}};
  for (const Column& column : summary.columns) table.headings.push_back(column.title());
  for (const Totals* totals : summary.rows()) {
    const bool is_virtual = table.rows.size() == summary.configurations.size();
    table.rows.push_back({totals->name, std::to_string(totals->safe + totals->unsafe),
                          std::to_string(totals->safe), std::to_string(totals->unsafe),
                          is_virtual ? "-" : std::to_string(totals->unique),
                          absl::StrFormat("%.1f", totals->cpu), absl::StrFormat("%.1f", totals->par2),
                          std::to_string(totals->score)});
    for (const Column& column : summary.columns) {
      const std::optional<double> value = column.of(totals->runs);
      table.rows.back().push_back(value ? number_text(*value) : "-");
    }
  }
  return table;
}

std::string aligned(SummaryTable table) {
  const bool has_numbers = !table.headings.empty();
  if (has_numbers) table.rows.insert(table.rows.begin(), table.headings);
  std::vector<std::size_t> widths(table.rows[0].size());
  for (const auto& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table.rows) {
    absl::StrAppendFormat(&text, "%-*s", widths[0], row[0]);
    for (std::size_t i = 1; i < row.size(); ++i)
      absl::StrAppendFormat(&text, "  %*s", has_numbers ? widths[i] : 0, row[i]);
    text += '\n';
  }
  return text;
}

}  // namespace

std::vector<SummaryTable> tables_of(const Summary& summary) {
  return {setup_table(summary), outcomes_table(summary), solved_table(summary)};
}

std::string to_text(const Summary& summary) {
  std::string text;
  for (const SummaryTable& table : tables_of(summary)) text += (text.empty() ? "" : "\n") + aligned(table);
  for (const std::string& alarm : summary.alarms) text += alarm + "\n";
  return text;
}

}  // namespace hone::cli::suite
