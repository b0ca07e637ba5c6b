#include "hone/checkers/suite/record.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "hone/checkers/output/json.h"
#include "hone/checkers/suite/flat_json.h"

namespace hone::cli::suite {
namespace {

constexpr int kResultsVersion = 1;

/// The one list of the fields, for writing and reading.
void for_each_field(auto& record, const auto& visit) {
  visit("key", record.key);
  visit("setup", record.setup);
  visit("configuration", record.configuration);
  visit("task", record.task);
  visit("property", record.property);
  visit("data_model", record.data_model);
  visit("expected", record.expected);
  visit("outcome", record.outcome);
  visit("verdict", record.verdict);
  visit("certified", record.certified);
  visit("detail", record.detail);
  visit("cpu", record.cpu);
  visit("wall", record.wall);
  visit("memory", record.memory);
  visit("cpu_limit", record.limits.cpu);
  visit("wall_limit", record.limits.wall);
  visit("memory_limit", record.limits.memory);
  visit("host", record.host);
  visit("output", record.output);
  visit("inputs_key", record.inputs_key);
  visit("inputs", record.inputs);
}

template <class T>
bool assign(T& field, Scalar& value) {
  T* given = std::get_if<T>(&value);
  if (given != nullptr) field = std::move(*given);
  return given != nullptr;
}

bool assign(Verdict& field, Scalar& value) {
  std::string name;
  const std::optional<Verdict> verdict = assign(name, value) ? verdict_named(name) : std::nullopt;
  field = verdict.value_or(field);
  return verdict.has_value();
}

bool assign(Outcome& field, Scalar& value) {
  std::string name;
  const auto* found = assign(name, value) ? std::ranges::find(kOutcomeNames, name) : kOutcomeNames.end();
  field = static_cast<Outcome>(found - kOutcomeNames.begin());
  return found != kOutcomeNames.end();
}

/// Adds a path. These need not be UTF-8, and so are escaped.
bool assign(std::vector<std::string>& field, Scalar& value) {
  std::string escaped;
  return assign(escaped, value) && absl::CUnescape(escaped, &field.emplace_back());
}

}  // namespace

std::optional<Verdict> verdict_named(std::string_view name) {
  for (const Verdict verdict : {Verdict::Safe, Verdict::Unsafe, Verdict::Unknown}) {
    if (to_string(verdict) == name) return verdict;
  }
  return std::nullopt;
}

std::string to_line(const Record& record) {
  Json json{{"version", kResultsVersion}};
  for_each_field(record, [&]<class T>(const char* name, const T& field) {
    if constexpr (std::is_enum_v<T>) {
      json[name] = to_string(field);
    } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
      Json& list = json[name] = Json::array();
      for (const std::string& path : field) list.push_back(absl::CEscape(path));
    } else {
      json[name] = field;
    }
  });
  return dump(json) + "\n";
}

std::optional<Record> read_record(std::string_view line) {
  Record record;
  double version = 0;
  bool fits = true;
  bool has_outcome = false;
  const bool is_object = read_members(line, [&](std::string_view name, Scalar value) {
    if (name == "version") fits &= assign(version, value);
    has_outcome |= name == "outcome";
    for_each_field(record, [&](std::string_view known, auto& field) {
      if (name == known) fits &= assign(field, value);
    });
  });
  if (is_object && version > kResultsVersion) throw std::out_of_range("a later release of hone wrote this");
  if (!is_object || !fits || version != kResultsVersion || !has_outcome || record.key.empty()) return {};
  return record;
}

// Paths need not be UTF-8, so JSON cannot carry them.
std::string to_line(const Order& order) {
  std::vector<std::string> parts{to_line(order.record),
                                 order.folder,
                                 order.links_folder,
                                 order.output_path,
                                 order.safe,
                                 order.unsafe,
                                 std::to_string(order.watched.size())};
  for (const auto& [path, stamp] : order.watched) parts.insert(parts.end(), {path, stamp});
  parts.push_back(std::to_string(order.task_files.size()));
  parts.insert(parts.end(), order.task_files.begin(), order.task_files.end());
  parts.insert(parts.end(), order.command.begin(), order.command.end());
  const auto append = [](std::string* out, const std::string& part) { *out += absl::CEscape(part); };
  return absl::StrJoin(parts, "\t", append) + "\n";
}

Order read_order(std::string_view line) {
  std::vector<std::string> parts = absl::StrSplit(std::string(line), '\t');
  for (std::string& part : parts) absl::CUnescape(std::string(part), &part);
  std::size_t taken = 0;
  const auto next = [&] { return parts.at(taken++); };
  Order order{.record = read_record(next()).value(),
              .folder = next(),
              .links_folder = next(),
              .output_path = next(),
              .safe = next(),
              .unsafe = next()};
  for (std::size_t left = std::stoul(next()); left > 0; --left) order.watched.push_back({next(), next()});
  // A job may have been left in the queue by an earlier release, whose command starts here.
  std::size_t files = 0;
  if (absl::SimpleAtoi(parts.at(taken), &files)) ++taken;
  while (order.task_files.size() < files) order.task_files.push_back(next());
  order.command.assign(parts.begin() + static_cast<std::ptrdiff_t>(taken), parts.end());
  return order;
}

}  // namespace hone::cli::suite
