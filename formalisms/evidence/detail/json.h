#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/functional/function_ref.h>
#include <nlohmann/json_fwd.hpp>

#include "hone/formalisms/source.h"

namespace hone::detail {

std::string json_quote(std::string_view text);

/// A part of a JSON file. Asking it for what it is not throws an `InputError` that names it.
class Field {
 public:
  Field(const Source& source, const nlohmann::json& value, std::string_view key, std::size_t step)
      : source_(&source), value_(&value), key_(key), step_(step) {}

  std::string_view key() const { return key_; }
  /// Such as `'edge' in step 3`.
  std::string place() const;
  InputError error(std::string_view complaint) const;

  std::optional<Field> find(std::string_view key) const;
  Field at(std::string_view key) const;
  std::vector<Field> members() const;
  bool is_list() const;
  std::vector<Field> items() const;
  std::optional<std::int64_t> integer() const;
  std::uint32_t index() const;
  const std::string& text() const;

 private:
  const Source* source_;
  const nlohmann::json* value_;
  std::string_view key_;
  std::size_t step_;  // Counted from 1; 0 outside the steps.
};

/// A JSON object whose list `steps` is streamed, since it can be too long to hold as a tree.
class JsonFile {
 public:
  /// Hands each step to `read_step`. A fault in one is kept back, since it may only show that the file is
  /// of another version or kind.
  JsonFile(const Source& source, absl::FunctionRef<void(const Field&)> read_step);

  Field root() const { return {*source_, *root_, "", 0}; }
  /// Throws the first fault of `read_step`, if there was one.
  void require_steps_read() const;

 private:
  const Source* source_;
  std::shared_ptr<const nlohmann::json> root_;
  std::exception_ptr step_fault_;
};

}  // namespace hone::detail
