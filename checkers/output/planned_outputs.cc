#include "hone/checkers/output/planned_outputs.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include <sys/stat.h>
#include <unistd.h>

#include "hone/checkers/output/files.h"
#include "hone/formalisms/c/evidence.h"
#include "hone/formalisms/formats.h"
#include "hone/formalisms/paths.h"

namespace hone::cli {

PlannedOutputs::PlannedOutputs(std::vector<std::string> paths) : paths_(std::move(paths)) {
  std::erase(paths_, "");
  for (const std::string& path : paths_) {
    if (!path.ends_with('/')) {
      require_writable(path);
      add_foreign(path);
      continue;
    }
    std::error_code error;
    std::filesystem::create_directories(path, error);
    if (error) throw InputError(path, "cannot make this folder: " + error.message());
    require_writable(path + "trace.vcd");
    for (const auto& entry : std::filesystem::directory_iterator(path, error)) {
      if (entry.path().extension() == ".vcd" || entry.path().extension() == ".wit") add_foreign(entry.path());
    }
  }
}

void PlannedOutputs::add_foreign(const std::string& path) {
  // A terminal or a pipe can be both read and written.
  if (struct stat file{}; stat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode))
    existing_.push_back({path, file.st_dev, file.st_ino});
}

void PlannedOutputs::protect(const std::string& input) const {
  struct stat file{};
  if (existing_.empty() || (input == "-" ? fstat(STDIN_FILENO, &file) : stat(input.c_str(), &file)) != 0)
    return;
  for (const auto& [path, device, inode] : existing_) {
    if (device == file.st_dev && inode == file.st_ino)
      throw InputError(path, "this is an input, and writing to it would destroy it");
  }
}

void PlannedOutputs::write(const std::string& path, std::string_view content) const {
  const auto has_it = [&](const std::string& planned) {
    return planned.ends_with('/') ? path.starts_with(planned) : path == planned;
  };
  if (std::ranges::none_of(paths_, has_it))
    throw std::logic_error(path + " is not among the planned outputs");
  write_file(path, content);
}

std::vector<std::string> outputs_named_by(const Settings& settings) {
  std::vector<std::string> paths{settings.sarif_file, settings.tests_file, settings.sysml.individuals_file};
  // These three can go to standard output.
  std::erase(paths, "-");
  paths.insert(paths.end(),
               {settings.evidence_file, settings.counterexample_file, settings.evidence_drawing,
                settings.search_drawing, settings.page_file, settings.waveform_file, settings.witness_file,
                settings.harness_file, settings.precision_file, settings.export_file});
  if (!settings.traces_folder.empty()) paths.push_back(std::filesystem::path(settings.traces_folder) / "");
  return paths;
}

void refuse_to_replace_models(const Settings& settings) {
  refuse_to_replace_a_source(settings.harness_file, c::kStartOfHarness, "--harness");
  std::set<std::string> extensions{".h", ".q", ".sysml"};
  for (const Format& format : builtin_formats())
    extensions.insert(format.extensions.begin(), format.extensions.end());
  // A compilation database has it, but so has evidence.
  extensions.erase(".json");
  for (const std::string& path :
       {settings.evidence_file, settings.counterexample_file, settings.evidence_drawing,
        settings.search_drawing, settings.page_file, settings.waveform_file, settings.precision_file}) {
    std::error_code ignored;
    if (extensions.contains(detail::extension_of(path)) && std::filesystem::is_regular_file(path, ignored) &&
        !std::filesystem::is_empty(path, ignored))
      throw InputError(
          path, "this is named like a model, so no output replaces it; choose another name, or remove it");
  }
}

std::vector<std::string> inputs_named_by(const Settings& settings) {
  const ReadOptions& read = settings.read;
  std::vector<std::string> paths{settings.model, read.hoa.value_or(""), settings.known_precision_file};
  paths.insert(paths.end(), read.c.more_files.begin(), read.c.more_files.end());
  paths.insert(paths.end(), read.c.stubs.begin(), read.c.stubs.end());
  // Each of these is a file or a formula. A missing file matters, as the run would go otherwise with it.
  for (const std::string& text : {read.property.value_or(""), read.ltl.value_or(""), read.ctl.value_or("")}) {
    std::error_code ignored;
    if (text.find_first_of(" ()<>=") == std::string::npos || std::filesystem::exists(text, ignored))
      paths.push_back(text);
  }
  std::erase(paths, "");
  return paths;
}

}  // namespace hone::cli
