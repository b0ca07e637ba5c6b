#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "hone/formalisms/c/detail/ir_contracts.h"
#include "hone/formalisms/c/task.h"

namespace hone::c {

/// The modules for Clang that a program would try, in order. A bare name is for the dynamic linker to find.
std::vector<std::string> module_files(const std::filesystem::path& program);

/// Parses and links the files with Clang, which it loads on first use. Throws `InputError` with Clang's
/// diagnostics, and `Unsupported` if this build has no Clang.
ir::Unit parse(const Task& task);

/// The same for all functions, each by itself, with their contracts.
std::pair<ir::Unit, ir::Contracts> parse_contracts(const Task& task, const ir::ParsePredicate& parser);

/// The C files of a `compile_commands.json`. Throws `InputError`, and `Unsupported` on a flag that hone does
/// not know the meaning of.
std::vector<Task::File> read_database(const Task::File& database, const FileObserver& observer);

/// Where a task comes from.
struct TaskSources {
  /// C files; or one `compile_commands.json`; or one of SV-COMP's `.yml` task definitions.
  std::vector<Task::File> files;
  std::optional<std::string> property = {};  ///< One of SV-COMP's `.prp` files, or its text.
  std::vector<std::string> arguments = {};   ///< For the compiler, on every file.
  std::optional<DataModel> data_model = {};  ///< These two win over what the files say.
  std::optional<std::string> entry = {};
  FileObserver observer = {};
  std::vector<std::string> flags =
      {};  ///< For the compiler too, but only those that a compilation database may have.
};

/// Throws `InputError`, and `Unsupported` on a property that is no `Property`.
Task make_task(const TaskSources& sources);

}  // namespace hone::c
