#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <nlohmann/json.hpp>

#include "hone/formalisms/c/detail/front_end.h"
#include "hone/formalisms/detail/paths.h"
#include "hone/formalisms/detail/property.h"
#include "hone/formalisms/detail/shell_words.h"
#include "hone/formalisms/detail/task_definition.h"
#include "hone/formalisms/source.h"

namespace hone::c {
namespace {

namespace fs = std::filesystem;

using hone::detail::extension_of;
using hone::detail::split_command;

Source source_of(const Task::File& file) {
  return file.text ? Source(file.path, *file.text) : Source::from_file(file.path);
}

std::string resolved(const fs::path& folder, const std::string& path) { return (folder / path).string(); }

struct Reachability {
  std::string entry;
  std::vector<std::string> error_functions;
};

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string take_name(std::string_view& text) {
  const auto* end = std::ranges::find_if(text, [](char c) { return !absl::ascii_isalnum(c) && c != '_'; });
  std::string name(text.begin(), end);
  text.remove_prefix(name.size());
  return name;
}

/// Nothing for a property of another kind.
std::optional<Reachability> read_property(const Source& source) {
  std::string compact(source.text());
  std::erase_if(compact, absl::ascii_isspace);
  std::string_view rest = compact;
  if (rest.starts_with("COVER(")) return std::nullopt;
  Reachability property;
  const auto malformed = [&] {
    return source.error(0, "expected a property such as CHECK( init(main()), LTL(G ! call(reach_error())) )");
  };
  while (!rest.empty()) {
    if (!take(rest, "CHECK(init(")) throw malformed();
    const std::string entry = take_name(rest);
    if (entry.empty() || !take(rest, "()),LTL(")) throw malformed();
    if (!take(rest, "G!call(")) return std::nullopt;
    if (!property.entry.empty() && property.entry != entry) return std::nullopt;
    property.entry = entry;
    property.error_functions.push_back(take_name(rest));
    if (property.error_functions.back().empty() || !take(rest, "())))")) throw malformed();
  }
  return property;
}

void apply(const Reachability& property, Task& task) {
  task.entry = property.entry;
  task.error_functions = property.error_functions;
  task.assertions = false;
}

void read_definition(const Source& source, bool wants_property, Task& task) {
  const hone::detail::TaskDefinition definition = hone::detail::read_task_definition(source);
  if (!definition.language.empty() && definition.language != "C")
    throw Unsupported("a task in the language " + definition.language);
  for (const std::string& file : definition.files) task.files.push_back({file});
  if (!definition.data_model.empty())
    task.data_model = definition.data_model == "ILP32" ? DataModel::Ilp32 : DataModel::Lp64;

  if (!wants_property || definition.properties.empty()) return;
  std::optional<std::string> missing;
  for (const auto& [path, holds] : definition.properties) {
    std::error_code ignored;
    if (!fs::exists(path, ignored)) {
      missing = path;
    } else if (const auto property = read_property(Source::from_file(path))) {
      apply(*property, task);
      return;
    }
  }
  if (missing) throw InputError(source.name(), absl::StrCat("the property file ", *missing, " is missing"));
  throw Unsupported("a task without the property unreach-call");
}

/// Those of a compiler's arguments that bear on the meaning of the program.
std::vector<std::string> kept_arguments(const std::vector<std::string>& words, const fs::path& folder) {
  static constexpr std::array<std::string_view, 8> with_value = {
      "-D", "-U", "-I", "-include", "-isystem", "-iquote", "-idirafter", "-imacros"};
  static constexpr std::array<std::string_view, 10> alone = {
      "-m32",  "-m64",          "-fsigned-char", "-funsigned-char", "-fno-signed-char", "-fno-unsigned-char",
      "-ansi", "-fshort-enums", "-fshort-wchar", "-fgnu89-inline"};
  std::vector<std::string> kept;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (absl::StartsWith(word, "-std=") || std::ranges::count(alone, word) > 0) kept.push_back(word);
    const auto* flag =
        std::ranges::find_if(with_value, [&](std::string_view f) { return word.starts_with(f); });
    if (flag == with_value.end() || word == "-include-pch") continue;
    std::string value = word.substr(flag->size());
    if (value.empty() && i + 1 < words.size()) value = words[++i];
    // A forced include that is not in the folder is looked for on the include path.
    std::error_code ignored;
    const bool searched =
        (*flag == "-include" || *flag == "-imacros") && !fs::exists(folder / value, ignored);
    kept.emplace_back(*flag);
    kept.push_back(*flag == "-D" || *flag == "-U" || searched ? value : resolved(folder, value));
  }
  return kept;
}

void read_database(const Source& source, Task& task) try {
  const auto entries = nlohmann::json::parse(source.text());
  if (!entries.is_array()) throw source.error(0, "a compilation database must be an array");
  std::set<fs::path> seen;
  for (const nlohmann::json& entry : entries) {
    const fs::path folder = fs::path(source.name()).parent_path() / entry.value("directory", "");
    const std::string path = resolved(folder, entry.at("file").get<std::string>());
    const std::string extension = extension_of(path);
    if ((extension != ".c" && extension != ".i") || !seen.insert(fs::path(path).lexically_normal()).second)
      continue;
    const auto words = entry.contains("arguments") ? entry.at("arguments").get<std::vector<std::string>>()
                                                   : split_command(entry.at("command").get<std::string>());
    task.files.push_back({.path = path, .arguments = kept_arguments(words, folder)});
  }
  if (task.files.empty()) throw InputError(source.name(), "the compilation database names no C file");
} catch (const nlohmann::json::parse_error& error) {
  throw source.error(std::max<std::size_t>(error.byte, 1) - 1, "this is not valid JSON");
} catch (const nlohmann::json::exception&) {
  throw InputError(source.name(), "each entry must have `file`, and `command` or `arguments`");
}

/// The data model is the whole task's, so `-m32` and `-m64` move there.
void take_data_model(Task& task) {
  std::optional<DataModel> common;
  for (Task::File& file : task.files) {
    std::optional<DataModel> model;
    for (const std::string& argument : file.arguments) {
      if (argument == "-m32") model = DataModel::Ilp32;
      if (argument == "-m64") model = DataModel::Lp64;
    }
    std::erase_if(file.arguments, [](const std::string& a) { return a == "-m32" || a == "-m64"; });
    if (model && common && model != common) throw InputError(file.path, "the files mix -m32 and -m64");
    if (model) common = model;
  }
  if (common) task.data_model = common;
}

}  // namespace

Task make_task(const TaskSources& sources) {
  Task task;
  for (const Task::File& file : sources.files) {
    const std::string extension = extension_of(file.path);
    if (extension != ".json" && extension != ".yml" && extension != ".yaml") {
      task.files.push_back(file);
    } else if (sources.files.size() > 1) {
      throw InputError(file.path, "this file describes a whole task, so it must be the only one");
    } else if (extension == ".json") {
      read_database(source_of(file), task);
    } else {
      read_definition(source_of(file), !sources.property, task);
    }
  }
  if (sources.property) {
    const auto property = read_property(hone::detail::property_source(*sources.property));
    if (!property) throw Unsupported("a property other than unreach-call");
    apply(*property, task);
  }
  for (Task::File& file : task.files)
    file.arguments.insert(file.arguments.end(), sources.arguments.begin(), sources.arguments.end());
  take_data_model(task);
  if (sources.data_model) task.data_model = sources.data_model;
  if (sources.entry) task.entry = *sources.entry;
  return task;
}

}  // namespace hone::c
