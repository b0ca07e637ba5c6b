#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "hone/formalisms/c/detail/ir_contracts.h"
#include "hone/formalisms/c/task.h"

/// What passes between `parse` and the module that links Clang. No exception does.
namespace hone::c::front {

struct Failure {
  enum class Kind : std::uint8_t { Input, Unsupported, Memory, Internal };
  Kind kind = Kind::Input;
  std::string message;
  std::string file = {};
  std::uint32_t line = 0;
  std::uint32_t column = 0;  ///< In bytes.
  std::string line_text = {};
};

struct Outcome {
  ir::Unit unit;
  ir::Contracts contracts;
  std::vector<Task::File> files;  ///< Of a database.
  std::optional<Failure> failure;
};

/// Each file of the task has its text. With a parser, it translates every function
/// with its contracts, instead of the program from its entry.
using Translate = void(const Task& task, const ir::ParsePredicate& parse, Outcome& outcome);
/// Gives the C files of a compilation database, each with those of its arguments that bear on its meaning.
using ReadDatabase = void(const Task::File& database, const FileObserver& observer, Outcome& outcome);
/// The number changes with the layout of `Task`, `Outcome` or `ir::Unit`, so that a stale module is refused.
inline constexpr const char* kTranslateSymbol = "hone_translate_c_6";
inline constexpr const char* kReadDatabaseSymbol = "hone_read_database_6";

}  // namespace hone::c::front
