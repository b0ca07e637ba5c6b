#include "hone/formalisms/evidence/detail/json.h"

#include <limits>
#include <set>

#include <absl/strings/str_cat.h>
#include <nlohmann/json.hpp>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail {
namespace {

using Json = nlohmann::json;
using Event = Json::parse_event_t;

/// The library's messages read `[id] parse error at line L, column C: reason; last read: ...`.
std::string reason_of(const Json::exception& error) {
  std::string_view reason = error.what();
  reason.remove_prefix(std::min(
      reason.size(), reason.find(reason.find("column") == std::string_view::npos ? "] " : ": ") + 2));
  return "this is not JSON: " +
         std::string(reason.substr(0, std::min<std::size_t>(reason.find("; last read"), 200)));
}

/// Parses the source, but hands the items of `steps` and `zones` to `visit` instead of keeping them.
Json parse(const Source& source, absl::FunctionRef<void(bool is_step, const Json&)> visit) {
  std::set<std::string> keys;
  bool in_steps = false;
  bool in_zones = false;
  const auto filter = [&](int depth, Event event, const Json& parsed) {
    if (depth == 1 && event == Event::key) {
      const auto& key = parsed.get_ref<const std::string&>();
      if (!keys.insert(key).second) throw InputError(source.name(), in_quotes(key) + " is given twice");
      in_steps = key == "steps";
      in_zones = key == "zones";
    }
    if (depth != 2 || (!in_steps && !in_zones)) return true;
    if (event == Event::object_start || event == Event::array_start) return true;
    visit(in_steps, parsed);
    return false;
  };
  try {
    return Json::parse(source.text(), filter);
  } catch (const Json::parse_error& error) {
    throw source.error(std::max<std::size_t>(error.byte, 1) - 1, reason_of(error));
  } catch (const Json::out_of_range& error) {
    throw InputError(source.name(), reason_of(error));
  }
}

}  // namespace

std::string json_quote(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

void JsonWriter::member(const char* key, const std::string& value) {
  absl::StrAppend(&text_, text_.empty() ? "{" : ",", "\n  \"", key, "\": ", value);
}

void JsonWriter::block(const char* key, std::string_view brackets, std::size_t count,
                       absl::FunctionRef<std::string(std::size_t)> item) {
  open_block(key, brackets[0]);
  for (std::size_t i = 0; i < count; ++i) add_item(item(i));
  close_block(brackets[1]);
}

void JsonWriter::open_block(const char* key, char bracket) {
  member(key, {bracket});
  block_is_empty_ = true;
}

void JsonWriter::add_item(std::string_view item) {
  text_ += std::exchange(block_is_empty_, false) ? "\n    " : ",\n    ";
  text_ += item;
}

void JsonWriter::close_block(char bracket) {
  if (!block_is_empty_) text_ += "\n  ";
  text_ += bracket;
}

std::string Field::place() const {
  if (item_.noun == nullptr) return key_.empty() ? "the file" : in_quotes(key_);
  return absl::StrCat(key_.empty() ? "" : in_quotes(key_) + " in ", item_.noun, " ", item_.number);
}

InputError Field::error(std::string_view complaint) const {
  return {source_->name(), place() + " " + std::string(complaint)};
}

std::optional<Field> Field::find(std::string_view key) const {
  if (!value_->is_object()) throw error("must be a JSON object");
  const auto found = value_->find(key);
  return found == value_->end() ? std::nullopt : std::optional(Field(*source_, *found, found.key(), item_));
}

Field Field::at(std::string_view key) const {
  if (const auto found = find(key)) return *found;
  throw error("has no " + in_quotes(key));
}

std::vector<Field> Field::members() const {
  if (!value_->is_object()) throw error("must be a JSON object");
  std::vector<Field> fields;
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>())
    fields.emplace_back(*source_, value, key, item_);
  return fields;
}

bool Field::is_list() const { return value_->is_array(); }

std::vector<Field> Field::items() const {
  if (!is_list()) throw error("must be a list");
  std::vector<Field> fields;
  for (const Json& value : *value_) fields.emplace_back(*source_, value, key_, item_);
  return fields;
}

std::optional<std::int64_t> Field::integer() const {
  const bool too_large =
      value_->is_number_unsigned() && value_->get<std::uint64_t>() > std::numeric_limits<std::int64_t>::max();
  return value_->is_number_integer() && !too_large ? std::optional(value_->get<std::int64_t>())
                                                   : std::nullopt;
}

std::uint32_t Field::index() const {
  const std::int64_t value = integer().value_or(-1);
  if (value < 0 || value > std::numeric_limits<std::uint32_t>::max())
    throw error("must be a whole number from 0 to 2^32 - 1");
  return static_cast<std::uint32_t>(value);
}

Number Field::number() const {
  if (const auto small = integer()) return *small;
  if (const auto parsed = Number::parse(text())) return *parsed;
  throw error("holds " + in_quotes(text()) + ", which is no number");
}

void Field::read_integers(std::vector<std::int64_t>& numbers) const {
  if (!is_list()) throw error("must be a list");
  numbers.clear();
  for (const Json& value : value_->get_ref<const Json::array_t&>()) {
    const auto number = Field(*source_, value, key_).integer();
    if (!number) throw error("must hold only integers");
    numbers.push_back(*number);
  }
}

const std::string& Field::text() const {
  if (!value_->is_string()) throw error("must be a string");
  return value_->get_ref<const std::string&>();
}

JsonFile::JsonFile(const Source& source, ItemReader read_step, ItemReader read_zone) : source_(&source) {
  root_ = std::make_shared<const Json>(parse(source, [&](bool is_step, const Json& item) {
    Stream& stream = is_step ? steps_ : zones_;
    ++stream.last.number;
    try {
      if (!stream.fault) (is_step ? read_step : read_zone)(Field(source, item, "", stream.last));
    } catch (const std::runtime_error&) {
      stream.fault = std::current_exception();
    }
  }));
}

void JsonFile::require_read(const char* key, const Stream& stream) const {
  if (const Field list = root().at(key); !list.is_list()) throw list.error("must be a list");
  if (stream.fault) std::rethrow_exception(stream.fault);
}

}  // namespace hone::detail
