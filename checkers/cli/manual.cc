#include "hone/checkers/cli/manual.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

namespace hone::cli {
namespace {

std::string roff(const std::string& text) {
  return "\\&" + absl::StrReplaceAll(text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}});
}

std::string paragraph(const std::string& bold, const std::string& rest, const std::string& text) {
  return absl::StrCat(".TP\n\\fB", roff(bold), "\\fR \\fI", roff(rest), "\\fR\n", roff(text), "\n");
}

std::string man_section(const OptionGroup& group, OptionTable table) {
  std::string text =
      absl::StrCat(".SS ", group.title, "\nFor ", absl::StrJoin(takers_of(group.group, table), ", "), ".\n");
  for (const OptionInfo& option : table) {
    if (option.group != group.group) continue;
    text += paragraph(absl::StrJoin(flags_of(option), ", "), option.value_name, option.help);
    if (option.choices.empty()) continue;
    text += ".RS\n";
    for (const OptionInfo::Choice& choice : option.choices)
      text += paragraph(choice.names[0], "", choice.help);
    text += ".RE\n";
  }
  return text;
}

}  // namespace

std::string man_page(OptionTable table) {
  std::string text = ".TH HONE 1 \"\" \"hone " HONE_VERSION
                     "\"\n.SH NAME\nhone \\- a model checker whose verdicts come with checked evidence\n"
                     ".SH SYNOPSIS\n.B hone\n.I COMMAND FILE...\n.RI [ OPTIONS ]\n.SH COMMANDS\n";
  for (const Command& command : commands())
    text += paragraph("hone " + command.name, command.arguments, command.summary);
  for (const auto& [flag, summary] : kLoneFlags) text += paragraph(std::string("hone ") + flag, "", summary);
  text += ".SH OPTIONS\n";
  for (const OptionGroup& group : option_groups()) text += man_section(group, table);
  return text + ".SH EXIT STATUS\n" + kExitStatuses + ".\n";
}

std::string bash_completion(OptionTable table) {
  std::string first_words;
  std::string flags;
  for (const Command& command : commands()) {
    first_words += command.name + " ";
    absl::StrAppend(&flags, "    ", command.name, ") words='--help");
    for (const OptionInfo& option : table) {
      if (command.takes(option)) flags += " " + flags_of(option)[0];
    }
    flags += "' ;;\n";
  }
  for (const auto& [flag, summary] : kLoneFlags) absl::StrAppend(&first_words, flag, " ");
  std::string choices;
  for (const OptionInfo& option : table) {
    const auto append = [](std::string* out, const OptionInfo::Choice& choice) { *out += choice.names[0]; };
    if (!option.choices.empty())
      absl::StrAppend(&choices, "    ", absl::StrJoin(flags_of(option), " | "), ") words='",
                      absl::StrJoin(option.choices, " ", append), "' ;;\n");
  }
  return absl::StrCat(R"sh(# shellcheck shell=bash
_hone() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=
  # Bash makes a word of the sign in --flag=value.
  [[ $word != = ]] || word=
  [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word != -* ]] || case ${COMP_WORDS[1]} in
)sh",
                      flags, "  esac\n  case $before in\n", choices,
                      "  esac\n  ((COMP_CWORD > 1)) || words='", first_words,
                      R"sh(--help'
  # shellcheck disable=SC2207  # No word has a space, and zsh has no mapfile.
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _hone hone
)sh");
}

}  // namespace hone::cli
