#include "hone/checkers/suite/configurations.h"

#include <filesystem>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "hone/checkers/output/planned_outputs.h"
#include "hone/checkers/output/version.h"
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

void locate_program(Configuration& configuration, const std::string& option) {
  const std::optional<std::string> program = process::find_program(configuration.words[0]);
  if (!program) throw InputError(option, "there is no program '" + configuration.words[0] + "' to run");
  configuration.words[0] = *program;
}

/// Only known programs are asked, as another might take the question for a task. Those go by their name.
std::string version_of_tool(const std::string& program) {
  const std::string name = fs::path(program).filename().string();
  process::ProgramResult answer;
  if (name == "z3" || name == "golem") answer = process::run_program({program, "--version"});
  if (name == "berkeley-abc") answer = process::run_program({program, "-q", "version"});
  return answer.succeeded && !answer.out.empty() ? answer.out : name;
}

Configuration hone_configuration(const std::string& text, std::span<const std::string> common,
                                 const OptionParser& parse) {
  const auto [name, options] = name_and_value("--config", text);
  Configuration configuration{name, detail::split_command(options)};
  const bool is_this_build = configuration.words.empty() || configuration.words[0].starts_with('-');
  configuration.words.insert(configuration.words.end(), common.begin(), common.end());
  if (!is_this_build) {
    locate_program(configuration, "--config");
    configuration.version = process::run_program({configuration.words[0], "--version"}).out;
    return configuration;
  }
  // A misspelt option should not fail once for each task.
  const Settings settings = parse(configuration.words);
  configuration.words.insert(configuration.words.begin(), process::own_program());
  configuration.version = version_text();
  configuration.inputs = inputs_named_by(settings);
  configuration.outputs = outputs_named_by(settings);
  return configuration;
}

Configuration tool_configuration(const std::string& text) {
  const auto [name, command] = name_and_value("--tool", text);
  Configuration configuration{name, detail::split_command(command)};
  if (const auto* known = std::ranges::find(kKnownTools, name, &KnownTool::name);
      known != kKnownTools.end()) {
    configuration.patterns = {known->safe, known->unsafe};
    if (command.empty()) configuration.words = detail::split_command(known->command);
  }
  const auto names_the_task = [](const std::string& word) { return absl::StrContains(word, "{task}"); };
  if (!std::ranges::any_of(configuration.words, names_the_task))
    throw InputError("--tool",
                     "'" + name + "' needs a command with {task} in it, as in NAME='program {task}'");
  locate_program(configuration, "--tool");
  configuration.version = version_of_tool(configuration.words[0]);
  return configuration;
}

/// For an option of the form `NAME=VALUE`.
std::pair<Configuration&, std::string> tool_and_value(std::span<Configuration> tools,
                                                      const std::string& option, const std::string& text) {
  const auto [name, value] = name_and_value(option, text);
  const auto found = std::ranges::find(tools, name, &Configuration::name);
  if (found == tools.end()) throw InputError(option, "there is no --tool named '" + name + "'");
  return {*found, value};
}

void set_patterns(std::span<Configuration> tools, const std::string& option,
                  std::span<const std::string> given, std::string VerdictPatterns::* field) {
  for (const std::string& text : given) {
    const auto [tool, pattern] = tool_and_value(tools, option, text);
    const Pattern checked(option, pattern);
    tool.patterns.*field = pattern;
  }
}

std::vector<std::string> hone_command(const Configuration& configuration, const Task& task,
                                      const Limits& limits) {
  // hone gives up its largest worker at its own limit, and must get there first.
  constexpr double own_share_of_memory = 0.9;
  std::vector<std::string> words{configuration.words[0], "check"};
  words.insert(words.end(), task.files.begin(), task.files.end());
  // A task definition gives Horn clauses and circuits a property file too, which says nothing.
  const bool is_ignored = task.has_own_property && task.property_is_file && !task.property_is_ltl;
  if (!task.property.empty() && !is_ignored)
    words.push_back((task.property_is_ltl ? "--ltl=" : "--property=") + task.property);
  if (!task.data_model.empty()) words.push_back("--data-model=" + task.data_model);
  words.insert(words.end(),
               {"--json", absl::StrCat("--jobs=", limits.cores), absl::StrCat("--timeout=", limits.wall),
                absl::StrCat("--memory=",
                             static_cast<std::uint64_t>(std::ceil(limits.memory * own_share_of_memory)))});
  words.insert(words.end(), configuration.words.begin() + 1, configuration.words.end());
  return words;
}

/// A word with spaces is a command of its own, as for `sh -c`. Only plain text may go there, so a file with
/// another name is reached through a link.
std::string for_inner_command(const std::string& text, bool is_file, Request& request,
                              const std::string& folder) {
  if (text.empty() || detail::quote_word(text) == text) return text;
  if (!is_file) throw InputError(request.record.task, "'" + text + "' cannot be put into a quoted command");
  const std::string extension = fs::path(text).extension().string();
  const std::string name =
      digest_of({&text, 1}) + (detail::quote_word(extension) == extension ? extension : "");
  fs::create_directories(folder);
  if (!fs::is_symlink(fs::path(folder) / name)) fs::create_symlink(text, fs::path(folder) / name);
  request.links_folder = folder;
  return absl::StrCat("/dev/fd/", kLinksDescriptor, "/", name);
}

}  // namespace

std::vector<Configuration> configurations_of(const Settings::ForSuite& settings,
                                             std::span<const std::string> common, const OptionParser& parse) {
  std::vector<Configuration> configurations;
  if (settings.configurations.empty() && settings.tools.empty())
    configurations.push_back(hone_configuration("hone", common, parse));
  for (const std::string& text : settings.configurations)
    configurations.push_back(hone_configuration(text, common, parse));
  for (const std::string& text : settings.tools) configurations.push_back(tool_configuration(text));
  const std::span<Configuration> tools = std::span(configurations).last(settings.tools.size());
  set_patterns(tools, "--safe", settings.safe_patterns, &VerdictPatterns::safe);
  set_patterns(tools, "--unsafe", settings.unsafe_patterns, &VerdictPatterns::unsafe);
  set_patterns(tools, "--unknown", settings.unknown_patterns, &VerdictPatterns::unknown);
  for (const std::string& text : settings.tool_versions) {
    const auto [tool, version] = tool_and_value(tools, "--tool-version", text);
    tool.version = version;
  }
  for (const Configuration& configuration : tools) {
    if (configuration.is_hone())
      throw InputError("--tool", "'" + configuration.name + "' needs --safe or --unsafe");
  }
  for (const Configuration& configuration : configurations) {
    if (std::ranges::count(configurations, configuration.name, &Configuration::name) > 1)
      throw InputError("hone", "two configurations are named '" + configuration.name + "'");
  }
  return configurations;
}

Provenance provenance_of(const Configuration& configuration, const std::string& digest) {
  const auto append = [](std::string* out, const std::string& word) {
    // The braces of a placeholder need no quotes.
    const std::string bare = absl::StrReplaceAll(word, {{"{", "_"}, {"}", "_"}});
    *out += detail::quote_word(bare) == bare ? word : detail::quote_word(word);
  };
  return {absl::StrJoin(absl::StrSplit(configuration.version, '\n', absl::SkipWhitespace()), "; "), digest,
          absl::StrJoin(std::span(configuration.words).subspan(1), " ", append)};
}

std::vector<std::string> files_of(const Configuration& configuration) {
  std::vector<std::string> files{configuration.words[0]};
  // hone's options name files that it writes.
  const std::vector<std::string> others =
      configuration.is_hone() ? c::module_files(fs::canonical(configuration.words[0]))
                              : std::vector(configuration.words.begin() + 1, configuration.words.end());
  for (const std::string& word : others) {
    if (std::error_code ignored; fs::is_regular_file(word, ignored))
      files.push_back(fs::absolute(word).string());
    if (configuration.is_hone() && files.size() > 1) break;
  }
  return files;
}

void set_command(Request& request, const Configuration& configuration, const Task& task,
                 const std::string& links_folder) {
  const Limits& limits = request.record.limits;
  if (configuration.is_hone()) {
    request.command = hone_command(configuration, task, limits);
    return;
  }
  request.command = {configuration.words[0]};
  for (const std::string& word : std::span(configuration.words).subspan(1)) {
    if (word == "{task}") {
      request.command.insert(request.command.end(), task.files.begin(), task.files.end());
      continue;
    }
    const auto value = [&](const char* placeholder, const std::string& text, bool is_file) {
      const bool is_inner =
          word.find_first_of(" \t\n;") != std::string::npos && absl::StrContains(word, placeholder);
      return std::pair(placeholder,
                       is_inner ? for_inner_command(text, is_file, request, links_folder) : text);
    };
    request.command.push_back(
        absl::StrReplaceAll(word, std::array{value("{task}", task.files[0], true),
                                             value("{property}", task.property, task.property_is_file),
                                             value("{data_model}", task.data_model, false),
                                             value("{timeout}", absl::StrCat(std::ceil(limits.wall)), false),
                                             value("{memory}", absl::StrCat(limits.memory), false),
                                             value("{cores}", absl::StrCat(limits.cores), false)}));
  }
}

}  // namespace hone::cli::suite
