#include "hone/checkers/cli/arguments.h"

#include <algorithm>

#include <CLI/CLI.hpp>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>

#include "hone/checkers/portfolio/options/option_table.h"

namespace hone::cli {
namespace {

/// An option that may stand alone takes the next word only if that is a value of it.
void fill_in_bare(const OptionInfo& option, std::vector<std::string>& words) {
  for (std::size_t i = 0; !option.if_bare.empty() && i < words.size(); ++i) {
    if (words[i] != "--" + option.names[0]) continue;
    try {
      Settings scratch;
      option.apply(scratch, i + 1 < words.size() ? words[i + 1] : "");
    } catch (const std::invalid_argument&) {
      words[i] += "=" + option.if_bare;
    }
  }
}

/// CLI11 compares each new flag with all before it, which for all of them would take longer than a small
/// check.
bool may_be_given(const OptionInfo& option, std::span<const std::string> words) {
  return std::ranges::any_of(flags_of(option), [&](const std::string& flag) {
    return std::ranges::any_of(
        words, [&](const std::string& word) { return absl::StartsWithIgnoreCase(word, flag); });
  });
}

}  // namespace

std::vector<std::string> parse_options(const Command& command, std::vector<std::string> words,
                                       Options& options) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  app.option_defaults()->ignore_case()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  for (const OptionInfo& option : options.table()) {
    if (!command.takes(option) || !may_be_given(option, words)) continue;
    const std::string flags = absl::StrJoin(flags_of(option), ",");
    const std::string& name = option.names[0];
    if (option.value_name.empty()) {
      app.add_flag_callback(flags, [&] { options.set(name); });
      continue;
    }
    fill_in_bare(option, words);
    const auto set = [&](const std::string& value) { options.set(name, value); };
    CLI::Option* added = app.add_option_function<std::string>(flags, set);
    if (option.adds_up) added->trigger_on_parse();
  }
  std::vector<std::string> files;
  app.add_option("files", files)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    throw InputError("hone", error.what());
  }
  for (const std::string& word : app.remaining()) {
    if (word != "--")
      throw InputError(word, "there is no such option; see 'hone " + command.name + " --help'");
  }
  return files;
}

}  // namespace hone::cli
