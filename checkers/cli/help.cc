#include "hone/checkers/cli/help.h"

#include <algorithm>
#include <array>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

namespace hone::cli {
namespace {

using Group = OptionInfo::Group;

constexpr std::array kGroups{OptionGroup{Group::Input, "Input"},
                             OptionGroup{Group::Limits, "Limits"},
                             OptionGroup{Group::Search, "Search"},
                             OptionGroup{Group::Bits, "Bit-level engines"},
                             OptionGroup{Group::Liveness, "Temporal properties"},
                             OptionGroup{Group::Diagrams, "Decision diagrams"},
                             OptionGroup{Group::Traces, "Traces"},
                             OptionGroup{Group::Report, "Report"},
                             OptionGroup{Group::Output, "Output"},
                             OptionGroup{Group::Export, "Export"},
                             OptionGroup{Group::C, "C programs"},
                             OptionGroup{Group::Cbmc, "CBMC's flags"},
                             OptionGroup{Group::Sarif, "SARIF"},
                             OptionGroup{Group::COutput, "Evidence for C"},
                             OptionGroup{Group::Compiler, "Compiling C"},
                             OptionGroup{Group::Contracts, "Contracts"},
                             OptionGroup{Group::Sysml, "SysML"},
                             OptionGroup{Group::Seed, "Randomness"},
                             OptionGroup{Group::Suite, "Suites"},
                             OptionGroup{Group::Slurm, "Slurm"}};

std::string as_code(const std::vector<std::string>& names) {
  return "`" + absl::StrJoin(names, "`, `") + "`";
}

std::string exit_statuses() { return absl::StrCat("\nExit status: ", kExitStatuses, ".\n"); }

std::string two_columns(const std::string& left, const std::string& right) {
  constexpr std::size_t column = 30;
  return left +
         (left.size() < column ? std::string(column - left.size(), ' ') : "\n" + std::string(column, ' ')) +
         right + "\n";
}

std::string reference_section(const OptionGroup& group, OptionTable table) {
  std::string text = absl::StrCat("\n## ", group.title, "\n\nFor ", as_code(takers_of(group.group, table)),
                                  ".\n\n| Option | Value | Meaning |\n|---|---|---|\n");
  for (const OptionInfo& option : table) {
    if (option.group != group.group) continue;
    absl::StrAppend(&text, "| ", as_code(flags_of(option)), " | ",
                    option.choices.empty() ? option.value_name : "", " | ", option.help, " |\n");
    for (const OptionInfo::Choice& choice : option.choices)
      absl::StrAppend(&text, "| | ", as_code(choice.names), " | ", choice.help, " |\n");
  }
  return text;
}

}  // namespace

bool Command::takes(const OptionInfo& option) const {
  return std::ranges::count(groups, option.group) + std::ranges::count(borrowed, option.names[0]) > 0;
}

std::span<const OptionGroup> option_groups() { return kGroups; }

std::vector<std::string> flags_of(const OptionInfo& option) {
  std::vector<std::string> flags;
  for (const std::string& name : option.names) flags.push_back((name.size() == 1 ? "-" : "--") + name);
  return flags;
}

std::vector<std::string> takers_of(Group group, OptionTable table) {
  std::vector<std::string> takers;
  for (const Command& command : commands()) {
    std::string some;
    for (const OptionInfo& option : table) {
      if (option.group == group && command.takes(option)) some += " " + flags_of(option)[0];
    }
    if (!some.empty())
      takers.push_back(command.name + (std::ranges::count(command.groups, group) > 0 ? "" : some));
  }
  return takers;
}

std::vector<Command> commands() {
  return {
      {"check",
       "FILE",
       "Decide each property of a model",
       {Group::Input, Group::Limits, Group::Search, Group::Bits, Group::Liveness, Group::Diagrams,
        Group::Report, Group::Output, Group::Compiler, Group::C, Group::Cbmc, Group::Sarif, Group::COutput,
        Group::Seed}},
      {"validate",
       "FILE EVIDENCE",
       "Check what --evidence wrote; exit 0 accepts, 1 rejects",
       {Group::Input, Group::Limits, Group::Report, Group::Compiler, Group::C, Group::Cbmc}},
      {"contracts",
       "FILE...",
       "Check the refinement contracts of C functions",
       {Group::Limits, Group::Report, Group::Compiler, Group::Contracts, Group::Sarif}},
      {"verify",
       "FILE...",
       "Find what breaks the requirements of a SysML v2 model, or prove that nothing does",
       {Group::Sysml, Group::Seed, Group::Limits, Group::Report}},
      {"states",
       "FILE",
       "Count the reachable states of a finite-state model",
       {Group::Limits, Group::Diagrams, Group::Report},
       {"format", "no-certify"}},
      {"traces",
       "FILE",
       "List runs that cover a model, and what no run reaches",
       {Group::Traces, Group::Limits, Group::Report},
       {"format", "property", "solver", "domain", "refinement", "initial-precision", "search", "max-nodes"}},
      {"export",
       "FILE",
       "Draw a model, or write it as Horn clauses or a circuit",
       {Group::Input, Group::Limits, Group::Export}},
      {"suite",
       "TASKS...",
       "Run hone and other tools on a benchmark suite, and report",
       {Group::Suite, Group::Slurm, Group::Limits},
       {"property", "json", "html"}}};
}

std::string general_help() {
  std::string text = "hone: a model checker whose verdicts come with checked evidence\n\nUsage:\n";
  for (const Command& command : commands())
    text += two_columns("  hone " + command.name + " " + command.arguments, command.summary);
  text += two_columns("  hone COMMAND --help", "List a command's options");
  for (const auto& [flag, summary] : kLoneFlags) text += two_columns(std::string("  hone ") + flag, summary);
  return text + exit_statuses();
}

namespace {

std::string usage_line(const OptionInfo& option) {
  return two_columns("  " + absl::StrJoin(flags_of(option), ", ") + " " + option.value_name, option.help);
}

}  // namespace

std::string command_help(const Command& command, OptionTable table) {
  std::string text = absl::StrCat(
      "Usage: hone ", command.name, " ", command.arguments, " [OPTIONS]\n", command.summary, "\n",
      command.name == "suite"
          ? "TASKS are folders, globs, tables, .yml or .set files. A run has 60 s and 4000 MB by default.\n"
            "What follows -- goes to each run of hone.\n"
          : "If FILE is -, the model is read from standard input. A C program or a SysML model may be "
            "several files.\n");
  if (command.name == "check") {
    text += "\nWhat most runs need:\n";
    for (const std::string_view name : {"property", "timeout", "jobs", "json", "evidence", "html"}) {
      const OptionInfo& option = *std::ranges::find(
          table, name, [](const OptionInfo& each) -> std::string_view { return each.names[0]; });
      text += usage_line(option);
    }
  }
  for (const auto& [group, title] : kGroups) {
    std::string section;
    for (const OptionInfo& option : table) {
      if (option.group != group || !command.takes(option)) continue;
      section += usage_line(option);
      for (const OptionInfo::Choice& choice : option.choices)
        section += two_columns("      " + choice.names[0], "  " + choice.help);
    }
    if (!section.empty()) absl::StrAppend(&text, "\n", title, ":\n", section);
  }
  return text + exit_statuses();
}

std::string reference_page(OptionTable table) {
  std::string text =
      "# Options\n\n"
      "This page is the output of `hone --reference`. Each option is also a name for `hone::Options::set`.\n"
      "Names and choices match in any letter case, and `_` matches `-`, so Theta's `--domain PRED_CART` "
      "works.\n"
      "The first choice is the default, except where hone picks for itself: see [Engines](engines.md).\n";
  for (const OptionGroup& group : kGroups) text += reference_section(group, table);
  return text;
}

}  // namespace hone::cli
