#include "hone/formalisms/c/front_end.h"

#include <algorithm>
#include <filesystem>
#include <new>
#include <stdexcept>

#include <absl/strings/str_cat.h>
#include <dlfcn.h>

#include "hone/formalisms/c/detail/front_end_module.h"
#include "hone/formalisms/c/front_end_paths.h"
#include "hone/formalisms/detail/decoding.h"
#include "hone/formalisms/source.h"

namespace hone::c {
namespace {

/// The module is never unloaded: the expressions that it makes are freed by its code.
template <class Function>
Function* load_module(const char* name) {
  if (front::module_paths().empty()) {
    throw Unsupported(
        "C, as hone was built without Clang 19 (on Debian: libclang-19-dev, libclang-cpp19-dev, "
        "llvm-19-dev)");
  }
  std::error_code ignored;
  std::string reason;
  for (const std::filesystem::path path :
       module_files(std::filesystem::read_symlink("/proc/self/exe", ignored))) {
    void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* symbol = library ? dlsym(library, name) : nullptr;
    if (symbol) return reinterpret_cast<Function*>(symbol);
    if (const char* error = dlerror(); error && (path.has_parent_path() || reason.empty())) reason = error;
  }
  throw Unsupported(absl::StrCat("C, as hone's module for Clang does not load (", reason, ")"));
}

[[noreturn]] void report(const front::Failure& failure) {
  const std::string_view before =
      std::string_view(failure.line_text).substr(0, std::max(failure.column, 1U) - 1);
  const auto continuations = std::ranges::count_if(before, hone::detail::continues_character);
  const Position position{failure.line, failure.column - static_cast<std::uint32_t>(continuations)};
  switch (failure.kind) {
    case front::Failure::Kind::Input:
      if (failure.line == 0) throw InputError(failure.file, failure.message);
      throw InputError(failure.file, position, failure.line_text, failure.message);
    case front::Failure::Kind::Unsupported: throw Unsupported(failure.message, position);
    case front::Failure::Kind::Memory: throw std::bad_alloc();
    case front::Failure::Kind::Internal: break;
  }
  throw std::logic_error(failure.message);
}

front::Outcome translate(const Task& task, const ir::ParsePredicate& parser) {
  if (task.files.empty()) throw InputError("hone", "there is no C file to read");
  Task complete = task;
  for (Task::File& file : complete.files) {
    if (!file.text && task.observer) task.observer(file.path);
    const Source source = file.text ? Source(file.path, std::move(*file.text)) : Source::from_file(file.path);
    file.path = source.name();
    file.text = source.text();
  }
  front::Outcome outcome;
  load_module<front::Translate>(front::kTranslateSymbol)(complete, parser, outcome);
  if (outcome.failure) report(*outcome.failure);
  return outcome;
}

}  // namespace

std::vector<std::string> module_files(const std::filesystem::path& program) {
  std::vector<std::string> files;
  for (const std::filesystem::path place : front::module_paths()) {
    const std::filesystem::path path = program.parent_path() / place;
    if (std::error_code ignored; !place.has_parent_path()) {
      files.push_back(place);
    } else if (path.is_absolute() && std::filesystem::exists(path, ignored)) {
      files.push_back(path);
    }
  }
  return files;
}

std::vector<Task::File> read_database(const Task::File& database, const FileObserver& observer) {
  front::Outcome outcome;
  load_module<front::ReadDatabase>(front::kReadDatabaseSymbol)(database, observer, outcome);
  if (outcome.failure) report(*outcome.failure);
  return std::move(outcome.files);
}

ir::Unit parse(const Task& task) { return translate(task, nullptr).unit; }

std::pair<ir::Unit, ir::Contracts> parse_contracts(const Task& task, const ir::ParsePredicate& parser) {
  front::Outcome outcome = translate(task, parser);
  return {std::move(outcome.unit), std::move(outcome.contracts)};
}

}  // namespace hone::c
