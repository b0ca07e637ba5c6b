#include "hone/checkers/suite/tasks.h"

#include <filesystem>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include "hone/checkers/portfolio/options/spelling.h"
#include "hone/checkers/suite/table.h"
#include "hone/formalisms/paths.h"
#include "hone/formalisms/task_definition.h"

namespace hone::cli::suite {
namespace {

namespace fs = std::filesystem;
using detail::extension_of;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_definition(const std::string& extension) { return extension == ".yml" || extension == ".yaml"; }
bool is_table(const std::string& extension) {
  return extension == ".tsv" || extension == ".csv" || extension == ".tab" || extension == ".txt";
}

/// A file, and what its tasks are called.
struct Entry {
  fs::path path;
  std::string name;
};

/// Names start with that of the folder in which their list lies.
class Folder {
 public:
  explicit Folder(const fs::path& path) : path_(fs::weakly_canonical(fs::absolute(path))) {}
  static Folder around(const fs::path& file) { return Folder(fs::absolute(file).parent_path()); }

  const fs::path& path() const { return path_; }
  Entry entry(const fs::path& relative) const {
    return {path_ / relative, (name_ / relative).lexically_normal().string()};
  }

 private:
  fs::path path_;
  fs::path name_ = path_.filename();
};

/// The cells of a table's rows, by the names in its first.
class Columns {
 public:
  explicit Columns(const Row& header) {
    for (std::size_t i = 0; i < header.size(); ++i) places_.emplace(absl::AsciiStrToLower(header[i].text), i);
  }

  bool has(const char* name) const { return places_.contains(name); }
  /// A dash stands for nothing.
  Cell of(const Row& row, const char* name) const {
    const auto found = places_.find(name);
    const bool is_given =
        found != places_.end() && found->second < row.size() && row[found->second].text != "-";
    return is_given ? row[found->second] : Cell{"", row[0].offset};
  }

 private:
  absl::flat_hash_map<std::string, std::size_t> places_;
};

Verdict expectation(const Source& table, const Cell& cell) {
  if (detail::is_spelled({"safe", "true"}, cell.text)) return Verdict::Safe;
  if (detail::is_spelled({"unsafe", "false"}, cell.text)) return Verdict::Unsafe;
  if (detail::is_spelled({"", "unknown", "?"}, cell.text)) return Verdict::Unknown;
  throw table.error(cell.offset, "the expected verdict must be safe, unsafe, true, false, unknown or empty");
}

class Gatherer {
 public:
  Gatherer(const std::optional<std::string>& property, const Extensions& extensions,
           const PlannedOutputs& outputs)
      : property_(property), extensions_(extensions), outputs_(outputs) {}

  void add_source(const std::string& source) {
    std::error_code ignored;
    if (fs::is_directory(source, ignored)) {
      add_folder(Folder(source));
    } else if (fs::exists(source, ignored)) {
      add_file({fs::absolute(source), fs::path(source).lexically_normal().string()});
    } else {
      const std::vector<std::string> matches = detail::expand_glob("", source);
      if (matches.empty()) throw InputError(source, "there is no such file, and no file matches it");
      for (const std::string& match : matches) add_source(match);
    }
  }

  std::vector<Task> finish() { return std::move(tasks_); }

 private:
  Source read(const fs::path& path) const {
    outputs_.protect(path);
    return Source::from_file(path);
  }

  void add_file(const Entry& entry) {
    const std::string extension = extension_of(entry.path);
    if (is_table(extension)) {
      add_table(entry.path);
    } else if (extension == ".set") {
      add_set(entry.path);
    } else if (is_definition(extension)) {
      add_definition(entry, detail::read_task_definition(read(entry.path)));
    } else if (extension == ".jsonl") {
      throw InputError(entry.name, "this holds results, not tasks; see --report and --compare");
    } else {
      add({entry.name, {entry.path}});
    }
  }

  void add_folder(const Folder& folder) {
    for (const char* name : {"tasks.tsv", "tasks.csv"}) {
      if (!is_file(folder.path() / name)) continue;
      add_table(folder.path() / name);
      return;
    }
    const std::vector<std::string> files = detail::expand_glob(folder.path(), "**/*");
    std::vector<Entry> models;
    bool has_definitions = false;
    for (const std::string& file : files) {
      const Entry entry = folder.entry(file);
      const std::string extension = extension_of(file);
      if (!extensions_.of_models.contains(extension) || !is_file(entry.path)) continue;
      if (!is_definition(extension)) {
        models.push_back(entry);
      } else if (const Source source = read(entry.path); detail::is_task_definition(source)) {
        add_definition(entry, detail::read_task_definition(source));
        has_definitions = true;
      }
    }
    // Beside task definitions, the other files are their inputs and the sources of those.
    if (has_definitions) return;
    for (const Entry& model : models) add({model.name, {model.path}});
  }

  void add_table(const fs::path& path) {
    const Source table = read(path);
    const Folder folder = Folder::around(path);
    const std::vector<Row> rows = read_table(table);
    const Columns columns(rows.empty() ? Row() : rows[0]);
    if (!columns.has("task"))
      throw table.error(0, "the first row must name the columns, and one must be 'task'");
    for (const Row& row : std::span(rows).subspan(1)) {
      const Cell file = columns.of(row, "task");
      const Entry entry = folder.entry(file.text);
      if (!is_file(entry.path)) throw table.error(file.offset, "there is no file " + entry.path.string());
      Task task{entry.name, {entry.path}};
      const std::string formula = columns.of(row, "ltl").text;
      set_property(task, folder.path(), formula.empty() ? columns.of(row, "property").text : formula);
      task.property_is_ltl = !formula.empty() || columns.has("pattern");
      task.data_model = columns.of(row, "data_model").text;
      task.expected = expectation(table, columns.of(row, "expected"));
      add(std::move(task));
    }
  }

  void add_set(const fs::path& path) {
    const Source set = read(path);
    const Folder folder = Folder::around(path);
    const std::string_view text = set.text();
    for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
      end = std::min(text.find('\n', at), text.size());
      std::string pattern(text.substr(at, end - at));
      absl::StripAsciiWhitespace(&pattern);
      if (pattern.empty() || pattern.starts_with('#') || pattern.starts_with("//")) continue;
      const std::vector<std::string> matches = detail::expand_glob(folder.path(), pattern);
      if (matches.empty()) throw set.error(at, "no file matches this");
      for (const std::string& match : matches) {
        if (extension_of(match) == ".set") throw set.error(at, "a set cannot name another set");
        if (is_file(folder.path() / match)) add_file(folder.entry(match));
      }
    }
  }

  void add_definition(const Entry& entry, const detail::TaskDefinition& definition) {
    const Task plain{.name = entry.name, .files = definition.files, .data_model = definition.data_model};
    if (definition.properties.empty()) add(plain);
    const bool has_verdicts = std::ranges::any_of(
        definition.properties, [](const auto& property) { return property.holds.has_value(); });
    for (const auto& [file, holds] : definition.properties) {
      outputs_.protect(file);
      const bool is_wanted =
          property_ ? fs::path(file).stem() == fs::path(*property_).stem() : holds || !has_verdicts;
      if (!is_wanted) continue;
      if (!is_file(file)) throw InputError(entry.name, "the property file " + file + " is missing");
      Task task = plain;
      set_property(task, "", file);
      task.property_name = fs::path(file).filename().string();
      if (holds) task.expected = *holds ? Verdict::Safe : Verdict::Unsafe;
      add(std::move(task));
    }
  }

  static void set_property(Task& task, const fs::path& folder, const std::string& text) {
    task.property_is_file = !text.empty() && is_file(folder / text);
    task.property = task.property_is_file ? fs::absolute(folder / text).string() : text;
    task.property_name = text;
  }

  void add(Task task) {
    if (task.property.empty() && property_) set_property(task, "", *property_);
    task.has_own_property = extensions_.with_own_property.contains(extension_of(task.files[0]));
    for (const std::string& file : task.files) outputs_.protect(file);
    if (task.property_is_file) outputs_.protect(task.property);
    const auto [known, is_new] = owners_.try_emplace(task.name, task.files[0]);
    std::error_code ignored;
    if (!is_new && known->second != task.files[0] && !fs::equivalent(known->second, task.files[0], ignored))
      task.name = task.files[0];
    if (seen_.insert(absl::StrCat(task.name, "\n", task.property_name, "\n", task.data_model)).second)
      tasks_.push_back(std::move(task));
  }

  const std::optional<std::string>& property_;
  const Extensions& extensions_;
  const PlannedOutputs& outputs_;
  std::vector<Task> tasks_;
  absl::flat_hash_map<std::string, std::string> owners_;  ///< The file that has each name.
  absl::flat_hash_set<std::string> seen_;
};

}  // namespace

std::vector<Task> gather_tasks(std::span<const std::string> sources,
                               const std::optional<std::string>& property, const Extensions& extensions,
                               const PlannedOutputs& outputs) {
  Gatherer gatherer(property, extensions, outputs);
  for (const std::string& source : sources) gatherer.add_source(source);
  return gatherer.finish();
}

}  // namespace hone::cli::suite
