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

#include "hone/core/number.h"
#include "hone/formalisms/source.h"

namespace hone::detail {

std::string json_quote(std::string_view text);

/// Writes one JSON object, with a member a line.
class JsonWriter {
 public:
  void member(const char* key, const std::string& value);
  /// A list or an object, with one item a line.
  void block(const char* key, std::string_view brackets, std::size_t count,
             absl::FunctionRef<std::string(std::size_t)> item);
  /// The same, a piece at a time.
  void open_block(const char* key, char bracket);
  void add_item(std::string_view item);
  void close_block(char bracket);
  std::string finish() { return std::move(text_) + "\n}\n"; }

 private:
  std::string text_;
  bool block_is_empty_ = true;
};

/// An item of a streamed list.
struct Item {
  const char* noun = nullptr;  ///< `step` or `zone`; none outside those lists.
  std::size_t number = 0;      ///< From 1.
};

/// A part of a JSON file. Asking it for what it is not throws an `InputError` that names it.
class Field {
 public:
  Field(const Source& source, const nlohmann::json& value, std::string_view key, Item item = {})
      : source_(&source), value_(&value), key_(key), item_(item) {}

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
  /// An integer, or a string such as `"-3/4"`.
  Number number() const;
  /// Replaces `numbers` by the items of a list of integers.
  void read_integers(std::vector<std::int64_t>& numbers) const;
  const std::string& text() const;

 private:
  const Source* source_;
  const nlohmann::json* value_;
  std::string_view key_;
  Item item_;
};

/// A JSON object whose lists `steps` and `zones` are streamed, since they can be too long to hold as a tree.
class JsonFile {
 public:
  using ItemReader = absl::FunctionRef<void(const Field&)>;

  /// Hands each item to its reader. A fault in one is kept back, since it may only show that the file is
  /// of another version or kind.
  JsonFile(const Source& source, ItemReader read_step, ItemReader read_zone);

  Field root() const { return {*source_, *root_, ""}; }
  /// These throw the first fault of the list's reader, if there was one.
  void require_steps_read() const { require_read("steps", steps_); }
  void require_zones_read() const { require_read("zones", zones_); }

 private:
  struct Stream {
    Item last;
    std::exception_ptr fault = {};
  };

  void require_read(const char* key, const Stream& stream) const;

  const Source* source_;
  std::shared_ptr<const nlohmann::json> root_;
  Stream steps_{{"step"}};
  Stream zones_{{"zone"}};
};

}  // namespace hone::detail
