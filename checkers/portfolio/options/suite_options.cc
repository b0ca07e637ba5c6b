#include "hone/checkers/portfolio/options/option_rows.h"

namespace hone::detail::rows {

std::vector<OptionInfo> suite_rows() {
  return {
      repeated(Group::Suite, "config", "NAME=OPTIONS",
               "Run hone with these options, which may start with the path of another build; may be repeated",
               HONE_FIELD(suite.configurations)),
      repeated(
          Group::Suite, "tool", "NAME=COMMAND",
          "Run another tool, with {task} in its command; z3, golem, abc and tchecker need only their name",
          HONE_FIELD(suite.tools)),
      repeated(Group::Suite, "safe", "NAME=PATTERN", "What that tool prints if the property holds",
               HONE_FIELD(suite.safe_patterns)),
      repeated(Group::Suite, "unsafe", "NAME=PATTERN", "What it prints if the property is violated",
               HONE_FIELD(suite.unsafe_patterns)),
      repeated(Group::Suite, "unknown", "NAME=PATTERN", "What it prints if it gives up, however it then ends",
               HONE_FIELD(suite.unknown_patterns)),
      repeated(Group::Suite, "tool-version", "NAME=TEXT",
               "The version of that tool, to be stored with its runs", HONE_FIELD(suite.tool_versions)),
      row(Group::Suite, "only", "PATTERN", "Take only the tasks whose name matches", HONE_FIELD(suite.only),
          text),
      row(Group::Suite, "cpu-time", "SECONDS",
          "Limit the CPU time of a run (default: --timeout for each core)", HONE_FIELD(suite.cpu_time),
          seconds),
      row(Group::Suite, "cores", "N", "How many cores a run may use (default: 1)", HONE_FIELD(suite.cores),
          positive),
      row(Group::Suite, "results", "FILE",
          "Append to this file, and resume from it (default: hone-results.jsonl)",
          HONE_FIELD(suite.results_file), text),
      row(Group::Suite, "csv", "OUT", "Write the runs as a table", HONE_FIELD(suite.csv_file), text),
      repeated(
          Group::Suite, "column", "STATISTIC",
          "Report a statistic of --stats; summed, unless mean:, median: or max: precedes it; may be repeated",
          HONE_FIELD(suite.columns), true),
      row(Group::Suite, "latex", "OUT", "Write the summary as LaTeX tables", HONE_FIELD(suite.latex_file),
          text),
      row(Group::Suite, "cactus", "OUT", "Write a cactus (quantile) plot as SVG",
          HONE_FIELD(suite.cactus_file), text),
      row(Group::Suite, "scatter", "OUT", "Write a scatter plot of two configurations as SVG",
          HONE_FIELD(suite.scatter_file), text),
      row(Group::Suite, "scatter-x", "NAME", "The configuration on its horizontal axis (default: the first)",
          HONE_FIELD(suite.scatter_x), text),
      row(Group::Suite, "scatter-y", "NAME", "The one on its vertical axis (default: the first other)",
          HONE_FIELD(suite.scatter_y), text),
      row(Group::Suite, "report", "", "Run nothing: the arguments are results files",
          HONE_FIELD(suite.only_reports), truth),
      row(Group::Suite, "compare", "", "List what was gained, lost and slowed between two results files",
          HONE_FIELD(suite.compares), truth),

      row(Group::Slurm, "slurm", "", "Run the suite as job arrays", HONE_FIELD(suite.on_slurm), truth),
      row(Group::Slurm, "partition", "NAME", "The partition", HONE_FIELD(suite.partition), text),
      row(Group::Slurm, "account", "NAME", "The account", HONE_FIELD(suite.account), text),
      row(Group::Slurm, "chunk", "N", "How many runs make one job (default: at most half an hour's worth)",
          HONE_FIELD(suite.chunk),
          [](std::string_view value) { return number(value, 1U, 1'000'000U, "1 to 1000000"); }),
      repeated(Group::Slurm, "sbatch-option", "OPTION",
               "Pass it on, as in --sbatch-option=--exclusive; may be repeated",
               HONE_FIELD(suite.sbatch_options)),
  };
}

}  // namespace hone::detail::rows
