#include "hone/checkers/suite/latex.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/checkers/suite/summary_tables.h"

namespace hone::cli::suite {
namespace {

std::string latex_character(char c) {
  switch (c) {
    case '\\': return R"(\textbackslash{})";
    case '^': return R"(\textasciicircum{})";
    case '~': return R"(\textasciitilde{})";
    case '<': return R"(\textless{})";
    case '>': return R"(\textgreater{})";
    case '|': return R"(\textbar{})";
    case '`': return R"(\textasciigrave{})";
    case '\'': return R"(\textquotesingle{})";
    // The default font encoding has it only in the typewriter face, and babel may make it a command.
    case '"': return R"(\texttt{\char34})";
    // At the start of a row, these would belong to the line break before it.
    case '[': return "{[}";
    case '*': return "{*}";
    default: break;
  }
  if (std::string_view("{}$&#_%").find(c) != std::string_view::npos) return {'\\', c};
  return {absl::ascii_iscntrl(static_cast<unsigned char>(c)) ? ' ' : c};
}

void append_latex(std::string* out, const std::string& text) {
  for (const char c : text) {
    // Two would make a ligature, such as a dash of `--engine`.
    if ((c == '-' || c == ',') && out->ends_with(c)) *out += "{}";
    *out += latex_character(c);
  }
}

std::string latex_row(const std::vector<std::string>& cells) {
  return "    " + absl::StrJoin(cells, " & ", append_latex) + " \\\\\n";
}

std::string latex_table(const SummaryTable& table, std::size_t configurations) {
  const bool has_numbers = !table.headings.empty();
  std::string text =
      absl::StrCat("\n\\begin{table}\n  \\centering\\footnotesize\\setlength{\\tabcolsep}{2pt}\n  \\caption{",
                   table.caption, "}\\label{tab:hone-", table.id, "}\n  \\begin{tabular}{l",
                   has_numbers ? std::string(table.headings.size() - 1, 'r') : R"(p{0.7\linewidth})",
                   "}\n    \\toprule\n");
  if (has_numbers) text += latex_row(table.headings) + "    \\midrule\n";
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    if (has_numbers && i == configurations) text += "    \\midrule\n";
    text += latex_row(table.rows[i]);
  }
  return text + "    \\bottomrule\n  \\end{tabular}\n\\end{table}\n";
}

}  // namespace

std::string to_latex(const Summary& summary) {
  std::string text = "% Written by hone suite. The tables need \\usepackage{booktabs}.\n";
  for (const std::string& alarm : summary.alarms) {
    text += "% ";
    append_latex(&text, alarm);
    text += '\n';
  }
  for (const SummaryTable& table : tables_of(summary))
    text += latex_table(table, summary.configurations.size());
  return text;
}

}  // namespace hone::cli::suite
