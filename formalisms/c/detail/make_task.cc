#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <nlohmann/json.hpp>

#include "hone/formalisms/c/front_end.h"
#include "hone/formalisms/paths.h"
#include "hone/formalisms/property_source.h"
#include "hone/formalisms/source.h"
#include "hone/formalisms/task_definition.h"

namespace hone::c {
namespace {

namespace fs = std::filesystem;

using hone::detail::extension_of;

Source source_of(const Task::File& file) {
  return file.text ? Source(file.path, *file.text) : Source::from_file(file.path);
}

struct Specification {
  std::string entry;
  std::vector<std::string> error_functions;
  std::set<std::string> formulas;  ///< All but those about calls.
  Property property = Property::UnreachCall;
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
std::optional<Specification> read_property(const Source& source) {
  std::string compact(source.text());
  std::erase_if(compact, absl::ascii_isspace);
  std::string_view rest = compact;
  if (rest.starts_with("COVER(")) return std::nullopt;
  Specification found;
  const auto malformed = [&] {
    return source.error(0, "expected a property such as CHECK( init(main()), LTL(G ! call(reach_error())) )");
  };
  do {
    if (!take(rest, "CHECK(init(")) throw malformed();
    const std::string entry = take_name(rest);
    if (entry.empty() || !take(rest, "()),LTL(")) throw malformed();
    if (!found.entry.empty() && found.entry != entry) return std::nullopt;
    found.entry = entry;
    if (take(rest, "G!call(")) {
      found.error_functions.push_back(take_name(rest));
      if (found.error_functions.back().empty() || !take(rest, "())))")) throw malformed();
    } else {
      const std::string_view formula = rest.substr(0, rest.find(')'));
      found.formulas.emplace(formula);
      if (!take(rest, formula) || !take(rest, "))")) return std::nullopt;
    }
  } while (!rest.empty());
  const std::map<std::set<std::string>, Property> properties{
      {{}, Property::UnreachCall},
      {{"Gvalid-deref", "Gvalid-free", "Gvalid-memtrack"}, Property::ValidMemsafety},
      {{"Gvalid-memcleanup"}, Property::ValidMemcleanup},
      {{"G!overflow"}, Property::NoOverflow},
      {{"G!data-race"}, Property::NoDataRace},
      {{"Fend"}, Property::Termination}};
  if (!properties.contains(found.formulas)) return std::nullopt;
  found.property = properties.at(found.formulas);
  return found;
}

constexpr const char* kProperties =
    "unreach-call, valid-memsafety, valid-memcleanup, no-overflow, no-data-race and termination";

void apply(const Specification& specification, Task& task) {
  task.entry = specification.entry;
  task.error_functions = specification.error_functions;
  task.assertions = false;
  task.property = specification.property;
}

void report_files(const hone::detail::TaskDefinition& definition, const FileObserver& observer) {
  for (const std::string& file : definition.files) observer(file);
  for (const auto& property : definition.properties) observer(property.file);
}

void read_definition(const Source& source, bool wants_property, Task& task) {
  const hone::detail::TaskDefinition definition = hone::detail::read_task_definition(source);
  if (task.observer) report_files(definition, task.observer);
  if (definition.unknown_key)
    throw source.error(definition.unknown_key->first, "unknown key '" + definition.unknown_key->second + "'");
  if (!definition.language.empty() && definition.language != "C")
    throw Unsupported("a task in the language " + definition.language);
  for (const std::string& file : definition.files) task.files.push_back({file});
  if (!definition.data_model.empty())
    task.data_model = definition.data_model == "ILP32" ? DataModel::Ilp32 : DataModel::Lp64;

  if (!wants_property || definition.properties.empty()) return;
  std::optional<std::string> missing;
  std::optional<Specification> chosen;
  for (const auto& [path, holds] : definition.properties) {
    std::error_code ignored;
    if (!fs::exists(path, ignored)) {
      missing = path;
    } else if (const auto property = read_property(Source::from_file(path))) {
      if (!chosen || property->property < chosen->property) chosen = property;
    }
  }
  if (missing && (!chosen || chosen->property != Property::UnreachCall))
    throw InputError(source.name(), absl::StrCat("the property file ", *missing, " is missing"));
  if (!chosen) throw Unsupported(absl::StrCat("a task that has none of the properties ", kProperties));
  apply(*chosen, task);
}

/// Clang reads it, but does not say where its syntax is wrong.
std::vector<Task::File> files_of_database(const Source& source, const FileObserver& observer) try {
  nlohmann::json entries = nlohmann::json::parse(source.text());
  if (!entries.is_array()) throw source.error(0, "a compilation database must be an array");
  for (nlohmann::json& entry : entries) {
    if (entry.is_object()) entry.emplace("directory", ".");
  }
  return read_database({source.name(), entries.dump()}, observer);
} catch (const nlohmann::json::parse_error& error) {
  throw source.error(std::max<std::size_t>(error.byte, 1) - 1, "this is not valid JSON");
} catch (const nlohmann::json::exception&) {
  throw source.error(0, "this is not valid JSON");
}

void add_flags(const std::vector<std::string>& flags, Task& task) {
  std::vector<std::string> command{"cc", "flags.c"};
  command.insert(command.end(), flags.begin(), flags.end());
  const nlohmann::json entry{{"directory", "."}, {"file", "flags.c"}, {"arguments", command}};
  const std::string database =
      nlohmann::json::array({entry}).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  const std::vector<std::string> arguments = read_database({"--cflag", database}, nullptr).at(0).arguments;
  for (Task::File& file : task.files)
    file.arguments.insert(file.arguments.end(), arguments.begin(), arguments.end());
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
  Task task{.observer = sources.observer};
  for (const Task::File& file : sources.files) {
    const std::string extension = extension_of(file.path);
    if (extension != ".json" && extension != ".yml" && extension != ".yaml") {
      task.files.push_back(file);
    } else if (sources.files.size() > 1) {
      throw InputError(file.path, "this file describes a whole task, so it must be the only one");
    } else if (extension == ".json") {
      task.files = files_of_database(source_of(file), sources.observer);
    } else {
      read_definition(source_of(file), !sources.property, task);
    }
  }
  if (!sources.flags.empty()) add_flags(sources.flags, task);
  if (sources.property) {
    const auto property = read_property(hone::detail::property_source(*sources.property));
    if (!property) throw Unsupported(absl::StrCat("a property other than ", kProperties));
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
