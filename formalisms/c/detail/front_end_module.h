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
  std::optional<Failure> failure;
};

/// The task has a data model, and each of its files has its text. With a parser, it translates every function
/// with its contracts, instead of the program from its entry.
using Translate = void(const Task& task, const ir::ParsePredicate& parse, Outcome& outcome);
/// The number changes with the layout of `Task`, `Outcome` or `ir::Unit`, so that a stale module is refused.
inline constexpr const char* kTranslateSymbol = "hone_translate_c_2";

}  // namespace hone::c::front
