#include "hone/formalisms/task_definition.h"

#include <set>

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include "hone/formalisms/paths.h"

namespace hone::detail {
namespace {

namespace fs = std::filesystem;

std::vector<YAML::Node> items_of(const YAML::Node& node) {
  if (!node || node.IsNull()) return {};
  if (!node.IsSequence()) return {node};
  std::vector<YAML::Node> items;
  for (const YAML::Node& item : node) items.push_back(item);
  return items;
}

void note_unknown_keys(const YAML::Node& map, const std::set<std::string>& known,
                       TaskDefinition& definition) {
  for (const auto& entry : map) {
    const auto key = entry.first.as<std::string>("");
    if (!known.contains(key) && !definition.unknown_key)
      definition.unknown_key = {entry.first.Mark().pos, key};
  }
}

void read_options(const YAML::Node& options, const Source& source, TaskDefinition& definition) {
  if (!options || options.IsNull()) return;
  if (!options.IsMap()) throw source.error(options.Mark().pos, "the options must be keys with values");
  note_unknown_keys(options, {"language", "data_model"}, definition);
  definition.language = options["language"].as<std::string>("");
  const YAML::Node model = options["data_model"];
  if (!model) return;
  definition.data_model = model.as<std::string>();
  if (definition.data_model != "ILP32" && definition.data_model != "LP64")
    throw source.error(model.Mark().pos, "the data model must be ILP32 or LP64");
}

}  // namespace

bool is_task_definition(const Source& source) {
  return source.text().starts_with("input_files") ||
         source.text().find("\ninput_files") != std::string_view::npos;
}

TaskDefinition read_task_definition(const Source& source) try {
  const fs::path folder = fs::path(source.name()).parent_path();
  const YAML::Node root = YAML::Load(std::string(source.text()));
  if (!root.IsMap() || items_of(root["input_files"]).empty())
    throw source.error(0, "a task definition must have `input_files`");
  const auto version = root["format_version"].as<std::string>("2.0");
  if (!version.starts_with("2.") && !version.starts_with("1."))
    throw Unsupported("version " + version + " of the format of task definitions");
  TaskDefinition definition;
  note_unknown_keys(root, {"format_version", "input_files", "required_files", "properties", "options"},
                    definition);
  for (const YAML::Node& item : items_of(root["input_files"])) {
    std::vector<std::string> files = expand_glob(folder, item.as<std::string>());
    // Whoever opens it will say that it is missing.
    if (files.empty()) files.push_back(item.as<std::string>());
    for (const std::string& file : files) definition.files.push_back((folder / file).string());
  }
  read_options(root["options"], source, definition);
  for (const YAML::Node& entry : items_of(root["properties"])) {
    if (!entry.IsMap() || !entry["property_file"])
      throw source.error(entry.Mark().pos, "expected `property_file`");
    note_unknown_keys(entry, {"property_file", "expected_verdict", "subproperty"}, definition);
    const YAML::Node verdict = entry["expected_verdict"];
    definition.properties.push_back(
        {(folder / entry["property_file"].as<std::string>()).string(),
         verdict && !verdict.IsNull() ? std::optional(verdict.as<bool>()) : std::nullopt});
  }
  return definition;
} catch (const YAML::DeepRecursion& error) {
  throw source.error(std::max(error.mark.pos, 0), "this is nested too deeply");
} catch (const YAML::BadConversion& error) {
  throw source.error(std::max(error.mark.pos, 0),
                     "expected a single value: a name, or for a verdict `true` or `false`");
} catch (const YAML::Exception& error) {
  throw source.error(std::max(error.mark.pos, 0), error.msg);
}

}  // namespace hone::detail
