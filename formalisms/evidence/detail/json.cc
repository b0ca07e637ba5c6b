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

/// Parses the source, but hands the items of `steps` to `visit` instead of keeping them.
Json parse(const Source& source, absl::FunctionRef<void(const Json&)> visit) {
  std::set<std::string> keys;
  bool in_steps = false;
  const auto filter = [&](int depth, Event event, const Json& parsed) {
    if (depth == 1 && event == Event::key) {
      const auto& key = parsed.get_ref<const std::string&>();
      if (!keys.insert(key).second) throw InputError(source.name(), in_quotes(key) + " is given twice");
      in_steps = key == "steps";
    }
    if (depth != 2 || !in_steps) return true;
    if (event == Event::object_start || event == Event::array_start) return true;
    visit(parsed);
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

std::string Field::place() const {
  if (key_.empty()) return step_ == 0 ? "the file" : absl::StrCat("step ", step_);
  return step_ == 0 ? in_quotes(key_) : absl::StrCat(in_quotes(key_), " in step ", step_);
}

InputError Field::error(std::string_view complaint) const {
  return {source_->name(), place() + " " + std::string(complaint)};
}

std::optional<Field> Field::find(std::string_view key) const {
  if (!value_->is_object()) throw error("must be a JSON object");
  const auto found = value_->find(key);
  return found == value_->end() ? std::nullopt : std::optional(Field(*source_, *found, found.key(), step_));
}

Field Field::at(std::string_view key) const {
  if (const auto found = find(key)) return *found;
  throw error("has no " + in_quotes(key));
}

std::vector<Field> Field::members() const {
  if (!value_->is_object()) throw error("must be a JSON object");
  std::vector<Field> fields;
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>())
    fields.emplace_back(*source_, value, key, step_);
  return fields;
}

bool Field::is_list() const { return value_->is_array(); }

std::vector<Field> Field::items() const {
  if (!is_list()) throw error("must be a list");
  std::vector<Field> fields;
  for (const Json& value : *value_) fields.emplace_back(*source_, value, key_, step_);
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

const std::string& Field::text() const {
  if (!value_->is_string()) throw error("must be a string");
  return value_->get_ref<const std::string&>();
}

JsonFile::JsonFile(const Source& source, absl::FunctionRef<void(const Field&)> read_step) : source_(&source) {
  std::size_t count = 0;
  root_ = std::make_shared<const Json>(parse(source, [&](const Json& step) {
    try {
      if (!step_fault_) read_step(Field(source, step, "", ++count));
    } catch (const std::runtime_error&) {
      step_fault_ = std::current_exception();
    }
  }));
}

void JsonFile::require_steps_read() const {
  if (const Field steps = root().at("steps"); !steps.is_list()) throw steps.error("must be a list");
  if (step_fault_) std::rethrow_exception(step_fault_);
}

}  // namespace hone::detail
