#include "hone/checkers/suite/record.h"

#include <absl/strings/escaping.h>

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
  visit("cores", record.limits.cores);
  visit("program_version", record.program.version);
  visit("program_digest", record.program.digest);
  visit("options", record.program.options);
  visit("host", record.host.name);
  visit("host_cpu", record.host.cpu);
  visit("host_cores", record.host.cores);
  visit("host_memory", record.host.memory);
  visit("host_kernel", record.host.kernel);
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

bool assign(std::size_t& field, Scalar& value) {
  double number = 0;
  const bool fits = assign(number, value) && number >= 0 && number < 1e15;
  if (fits) field = static_cast<std::size_t>(number);
  return fits;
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

std::string fault_text(const Record& record) {
  const auto run = [&] { return record.configuration + " on " + record.title() + ": "; };
  if (record.outcome == Outcome::Wrong)
    return "WRONG: " + run() + "said " + word_for(record.verdict) + ", but " + word_for(record.expected) +
           " is expected";
  if (record.outcome != Outcome::Crash && record.outcome != Outcome::Rejected) return "";
  return to_string(record.outcome) + ": " + run() + record.detail;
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
  for (const auto& [name, value] : record.stats) json["stats"][name] = number_json(value);
  return dump(json) + "\n";
}

std::optional<Record> read_record(std::string_view line) {
  Record record;
  double version = 0;
  bool fits = true;
  bool has_outcome = false;
  const bool is_object = read_members(line, [&](std::string_view name, Scalar value) {
    if (std::holds_alternative<std::monostate>(value)) return;
    if (constexpr std::string_view prefix = "stats."; name.starts_with(prefix)) {
      fits &= assign(record.stats[std::string(name.substr(prefix.size()))], value);
      return;
    }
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

}  // namespace hone::cli::suite
