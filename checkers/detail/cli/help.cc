#include "hone/checkers/detail/cli/help.h"

#include <algorithm>
#include <array>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>

namespace hone::cli {
namespace {

using Group = OptionInfo::Group;

constexpr std::array kGroupTitles{"Input",       "Limits",    "Search",     "Report",
                                  "Output",      "Export",    "C programs", "Evidence for C",
                                  "Compiling C", "Contracts", "SysML",      "Randomness"};
constexpr const char* kExitStatuses =
    "Exit status: 0 holds, 1 violated, 2 bad input or usage, 3 unknown, 70 internal fault.\n";

std::string title(Group group) { return kGroupTitles[static_cast<std::size_t>(group)]; }

std::string spellings(const std::vector<std::string>& names, const char* before, const char* after) {
  return absl::StrJoin(names, ", ", [&](std::string* out, const std::string& name) {
    absl::StrAppend(out, name.size() == 1 ? absl::StripSuffix(before, "-") : before, name, after);
  });
}

std::string two_columns(const std::string& left, const std::string& right) {
  constexpr std::size_t column = 30;
  return left +
         (left.size() < column ? std::string(column - left.size(), ' ') : "\n" + std::string(column, ' ')) +
         right + "\n";
}

std::string reference_section(Group group) {
  std::vector<std::string> takers;
  for (const Command& command : commands()) {
    if (std::ranges::count(command.groups, group) > 0) takers.push_back(command.name);
  }
  std::string text = "\n## " + title(group) + "\n\nFor " + spellings(takers, "`", "`") +
                     ".\n\n| Option | Value | Meaning |\n|---|---|---|\n";
  for (const OptionInfo& option : option_table()) {
    if (option.group != group) continue;
    absl::StrAppend(&text, "| ", spellings(option.names, "`--", "`"), " | ",
                    option.choices.empty() ? option.value_name : "", " | ", option.help, " |\n");
    for (const OptionInfo::Choice& choice : option.choices)
      absl::StrAppend(&text, "| | ", spellings(choice.names, "`", "`"), " | ", choice.help, " |\n");
  }
  return text;
}

}  // namespace

bool Command::takes(const OptionInfo& option) const { return std::ranges::count(groups, option.group) > 0; }

std::vector<Command> commands() {
  return {{"check",
           "FILE",
           "Decide whether a model can reach a bad state",
           {Group::Input, Group::Limits, Group::Search, Group::Report, Group::Output, Group::Compiler,
            Group::C, Group::COutput, Group::Seed}},
          {"validate",
           "FILE EVIDENCE",
           "Check what --evidence wrote; exit 0 accepts, 1 rejects",
           {Group::Input, Group::Limits, Group::Report, Group::Compiler, Group::C}},
          {"contracts",
           "FILE...",
           "Check the refinement contracts of C functions",
           {Group::Limits, Group::Report, Group::Compiler, Group::Contracts}},
          {"verify",
           "FILE...",
           "Find what breaks the requirements of a SysML v2 model, or prove that nothing does",
           {Group::Sysml, Group::Seed, Group::Limits, Group::Report}},
          {"export",
           "FILE",
           "Draw a model, or write it as Horn clauses",
           {Group::Input, Group::Limits, Group::Export}}};
}

std::string general_help() {
  std::string text = "hone: a model checker whose verdicts come with checked evidence\n\nUsage:\n";
  for (const Command& command : commands())
    text += two_columns("  hone " + command.name + " " + command.arguments, command.summary);
  return text + two_columns("  hone COMMAND --help", "List a command's options") +
         two_columns("  hone --reference", "Print all options as Markdown") +
         two_columns("  hone --version", "Name this build and its solvers") + "\n" + kExitStatuses;
}

std::string command_help(const Command& command) {
  std::string text = "Usage: hone " + command.name + " " + command.arguments + " [OPTIONS]\n" +
                     command.summary +
                     "\nIf FILE is -, the model is read from standard input. A C program or a SysML model "
                     "may be several files.\n";
  for (const Group group : command.groups) {
    text += "\n" + title(group) + ":\n";
    for (const OptionInfo& option : option_table()) {
      if (option.group != group) continue;
      text += two_columns("  " + spellings(option.names, "--", "") + " " + option.value_name, option.help);
      for (const OptionInfo::Choice& choice : option.choices)
        text += two_columns("      " + choice.names[0], "  " + choice.help);
    }
  }
  return text + "\n" + kExitStatuses;
}

std::string reference_page() {
  std::string text =
      "# Options\n\n"
      "This page is the output of `hone --reference`. Each option is also a name for `hone::Options::set`.\n"
      "Names and choices match in any letter case, and `_` matches `-`, so Theta's `--domain PRED_CART` "
      "works.\n"
      "The first choice is the default, except where hone picks for itself: see [Engines](engines.md).\n";
  for (std::size_t group = 0; group < kGroupTitles.size(); ++group)
    text += reference_section(static_cast<Group>(group));
  return text;
}

}  // namespace hone::cli
