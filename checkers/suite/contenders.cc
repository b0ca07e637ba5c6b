#include "hone/checkers/suite/contenders.h"

#include <filesystem>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "hone/checkers/output/planned_outputs.h"
#include "hone/checkers/process/program.h"
#include "hone/checkers/suite/fingerprints.h"
#include "hone/checkers/suite/pattern.h"
#include "hone/formalisms/c/front_end.h"
#include "hone/formalisms/shell_words.h"

namespace hone::cli::suite {
namespace {

namespace fs = std::filesystem;

struct KnownTool {
  const char* name;
  const char* command;
  const char* safe;
  const char* unsafe;
};

constexpr std::array kKnownTools{
    KnownTool{"z3", "z3 {task}", "^sat$", "^unsat$"}, KnownTool{"golem", "golem {task}", "^sat$", "^unsat$"},
    KnownTool{"abc", "berkeley-abc -c 'read {task}; logic; undc; strash; zero; fold; pdr'", "Property proved",
              "was asserted in frame"},
    KnownTool{"tchecker", "tck-reach -a covreach -l {property} {task}", "^REACHABLE false",
              "^REACHABLE true"}};

std::pair<std::string, std::string> name_and_value(const std::string& option, const std::string& text) {
  std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits('=', 1));
  if (parts.first.empty() || parts.first.starts_with('-'))
    throw InputError(option, "'" + text + "' must start with a name, as in NAME=...");
  return parts;
}

void locate_program(Contender& contender, const std::string& option) {
  const std::optional<std::string> program = process::find_program(contender.words[0]);
  if (!program) throw InputError(option, "there is no program '" + contender.words[0] + "' to run");
  contender.words[0] = *program;
}

Contender configuration(const std::string& text, std::span<const std::string> common,
                        const OptionParser& parse) {
  const auto [name, options] = name_and_value("--config", text);
  Contender contender{name, detail::split_command(options)};
  const bool is_this_build = contender.words.empty() || contender.words[0].starts_with('-');
  contender.words.insert(contender.words.end(), common.begin(), common.end());
  if (!is_this_build) {
    locate_program(contender, "--config");
    return contender;
  }
  // A misspelt option should not fail once for each task.
  const Settings settings = parse(contender.words);
  contender.words.insert(contender.words.begin(), process::own_program());
  contender.inputs = inputs_named_by(settings);
  contender.outputs = outputs_named_by(settings);
  return contender;
}

Contender tool(const std::string& text) {
  const auto [name, command] = name_and_value("--tool", text);
  Contender contender{name, detail::split_command(command)};
  if (const auto* known = std::ranges::find(kKnownTools, name, &KnownTool::name);
      known != kKnownTools.end()) {
    contender.safe = known->safe;
    contender.unsafe = known->unsafe;
    if (command.empty()) contender.words = detail::split_command(known->command);
  }
  const auto names_the_task = [](const std::string& word) { return absl::StrContains(word, "{task}"); };
  if (!std::ranges::any_of(contender.words, names_the_task))
    throw InputError("--tool",
                     "'" + name + "' needs a command with {task} in it, as in NAME='program {task}'");
  locate_program(contender, "--tool");
  return contender;
}

void set_patterns(std::span<Contender> tools, const std::string& option, std::span<const std::string> given,
                  std::string Contender::* field) {
  for (const std::string& text : given) {
    const auto [name, pattern] = name_and_value(option, text);
    const auto found = std::ranges::find(tools, name, &Contender::name);
    if (found == tools.end()) throw InputError(option, "there is no --tool named '" + name + "'");
    const Pattern checked(option, pattern);
    (*found).*field = pattern;
  }
}

std::vector<std::string> hone_command(const Contender& contender, const Task& task, const Limits& limits,
                                      std::size_t cores) {
  // hone gives up its largest worker at its own limit, and must get there first.
  constexpr double own_share_of_memory = 0.9;
  std::vector<std::string> words{contender.words[0], "check"};
  words.insert(words.end(), task.files.begin(), task.files.end());
  // A task definition gives Horn clauses and circuits a property file too, which says nothing.
  const bool is_ignored = task.has_own_property && task.property_is_file && !task.property_is_ltl;
  if (!task.property.empty() && !is_ignored)
    words.push_back((task.property_is_ltl ? "--ltl=" : "--property=") + task.property);
  if (!task.data_model.empty()) words.push_back("--data-model=" + task.data_model);
  words.insert(words.end(),
               {"--json", absl::StrCat("--jobs=", cores), absl::StrCat("--timeout=", limits.wall),
                absl::StrCat("--memory=",
                             static_cast<std::uint64_t>(std::ceil(limits.memory * own_share_of_memory)))});
  words.insert(words.end(), contender.words.begin() + 1, contender.words.end());
  return words;
}

/// A word with spaces is a command of its own, as for `sh -c`. Only plain text may go there, so a file with
/// another name is reached through a link.
std::string for_inner_command(const std::string& text, bool is_file, Order& order,
                              const std::string& folder) {
  if (text.empty() || detail::quote_word(text) == text) return text;
  if (!is_file) throw InputError(order.record.task, "'" + text + "' cannot be put into a quoted command");
  const std::string extension = fs::path(text).extension().string();
  const std::string name =
      digest_of({&text, 1}) + (detail::quote_word(extension) == extension ? extension : "");
  fs::create_directories(folder);
  if (!fs::is_symlink(fs::path(folder) / name)) fs::create_symlink(text, fs::path(folder) / name);
  order.links_folder = folder;
  return absl::StrCat("/dev/fd/", kLinksDescriptor, "/", name);
}

}  // namespace

std::vector<Contender> contenders_of(const Settings::ForSuite& settings, std::span<const std::string> common,
                                     const OptionParser& parse) {
  std::vector<Contender> contenders;
  if (settings.configurations.empty() && settings.tools.empty())
    contenders.push_back(configuration("hone", common, parse));
  for (const std::string& text : settings.configurations)
    contenders.push_back(configuration(text, common, parse));
  for (const std::string& text : settings.tools) contenders.push_back(tool(text));
  const std::span<Contender> tools = std::span(contenders).last(settings.tools.size());
  set_patterns(tools, "--safe", settings.safe_patterns, &Contender::safe);
  set_patterns(tools, "--unsafe", settings.unsafe_patterns, &Contender::unsafe);
  for (const Contender& contender : tools) {
    if (contender.is_hone()) throw InputError("--tool", "'" + contender.name + "' needs --safe or --unsafe");
  }
  for (const Contender& contender : contenders) {
    if (std::ranges::count(contenders, contender.name, &Contender::name) > 1)
      throw InputError("hone", "two configurations are named '" + contender.name + "'");
  }
  return contenders;
}

std::vector<std::string> files_of(const Contender& contender) {
  std::vector<std::string> files{contender.words[0]};
  // hone's options name files that it writes.
  const std::vector<std::string> others =
      contender.is_hone() ? c::module_files(fs::canonical(contender.words[0]))
                          : std::vector(contender.words.begin() + 1, contender.words.end());
  for (const std::string& word : others) {
    if (std::error_code ignored; fs::is_regular_file(word, ignored))
      files.push_back(fs::absolute(word).string());
    if (contender.is_hone() && files.size() > 1) break;
  }
  return files;
}

void set_command(Order& order, const Contender& contender, const Task& task, std::size_t cores,
                 const std::string& links_folder) {
  const Limits& limits = order.record.limits;
  if (contender.is_hone()) {
    order.command = hone_command(contender, task, limits, cores);
    return;
  }
  order.command = {contender.words[0]};
  for (const std::string& word : std::span(contender.words).subspan(1)) {
    if (word == "{task}") {
      order.command.insert(order.command.end(), task.files.begin(), task.files.end());
      continue;
    }
    const auto value = [&](const char* placeholder, const std::string& text, bool is_file) {
      const bool is_inner =
          word.find_first_of(" \t\n;") != std::string::npos && absl::StrContains(word, placeholder);
      return std::pair(placeholder, is_inner ? for_inner_command(text, is_file, order, links_folder) : text);
    };
    order.command.push_back(
        absl::StrReplaceAll(word, std::array{value("{task}", task.files[0], true),
                                             value("{property}", task.property, task.property_is_file),
                                             value("{data_model}", task.data_model, false),
                                             value("{timeout}", absl::StrCat(std::ceil(limits.wall)), false),
                                             value("{memory}", absl::StrCat(limits.memory), false),
                                             value("{cores}", absl::StrCat(cores), false)}));
  }
}

}  // namespace hone::cli::suite
