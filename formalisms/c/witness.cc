#include <array>
#include <ctime>
#include <random>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <sha2.h>
#include <yaml-cpp/yaml.h>

#include "hone/formalisms/c/detail/c_text.h"
#include "hone/formalisms/c/detail/inputs.h"
#include "hone/formalisms/c/evidence.h"

namespace hone::c {
namespace {

using detail::Lowered;

/// The tag makes the emitter quote it, so that no reader takes it for a number, a date or a Boolean.
YAML::Node quoted(const std::string& text) {
  YAML::Node node(text);
  node.SetTag("!");
  return node;
}

void emit(YAML::Emitter& out, const YAML::Node& node) {
  if (node.IsScalar()) {
    if (node.Tag() == "!") out << YAML::DoubleQuoted;
    out << node.Scalar();
    return;
  }
  out << (node.IsMap() ? YAML::BeginMap : YAML::BeginSeq);
  for (const auto& item : node) {
    if (node.IsMap()) emit(out, item.first);
    emit(out, node.IsMap() ? item.second : YAML::Node(item));
  }
  out << (node.IsMap() ? YAML::EndMap : YAML::EndSeq);
}

/// Of the file as it is saved, or of the text if that is all there is.
std::string hash_of(const ir::Unit::File& file) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digest{};
  if (SHA256File(file.path.c_str(), digest.data()) == nullptr) {
    const std::vector<std::uint8_t> bytes(file.text.begin(), file.text.end());
    SHA256Data(bytes.data(), bytes.size(), digest.data());
  }
  return digest.data();
}

/// The property that a run violates, or without one the task's.
std::string formula_of(const Lowered& lowered, const Task& task, const Run* run) {
  const std::string failure = run != nullptr ? lowered.steps.at(run->steps.back().edge).text : "";
  if (failure.starts_with("assert(") || (failure.empty() && task.error_functions.empty()))
    return "G ! call(__assert_fail())";
  if (failure.ends_with("()")) return "G ! call(" + failure + ")";
  if (failure.empty()) return "G ! call(" + task.error_functions[0] + "())";
  if (failure == "signed overflow") return "G ! overflow";
  const bool of_memory = failure == "null dereference" || failure == "access outside an object" ||
                         failure == "array index out of bounds";
  return of_memory ? "G valid-deref" : "G def-behavior";
}

std::string random_uuid() {
  constexpr std::string_view digits = "0123456789abcdef";
  std::random_device random;
  std::string text = "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx";
  for (char& each : text) {
    if (each == 'x') each = digits[random() % digits.size()];
  }
  return text;
}

std::string time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &utc))};
}

YAML::Node metadata(const Lowered& lowered, const Task& task, const Run* run) {
  YAML::Node node;
  node["format_version"] = quoted("2.0");
  node["uuid"] = quoted(random_uuid());
  node["creation_time"] = quoted(time_now());
  node["producer"]["name"] = "hone";
  node["producer"]["version"] = quoted(HONE_VERSION);
  YAML::Node about = node["task"];
  for (const ir::Unit::File& file :
       std::span(lowered.unit->files).first(std::min(task.files.size(), lowered.unit->files.size()))) {
    about["input_files"].push_back(quoted(file.path));
    about["input_file_hashes"][quoted(file.path)] = quoted(hash_of(file));
  }
  about["specification"] =
      quoted(absl::StrCat("CHECK( init(", task.entry, "()), LTL(", formula_of(lowered, task, run), ") )"));
  about["data_model"] = lowered.unit->pointer_bits == 32 ? "ILP32" : "LP64";
  about["language"] = "C";
  return node;
}

YAML::Node location(const ir::Unit& unit, ir::Where where) {
  YAML::Node node;
  node["file_name"] = quoted(unit.files.at(where.file).path);
  node["line"] = where.line;
  if (where.column > 0) node["column"] = where.column;
  return node;
}

/// A return is placed at the parenthesis that closes the call. Without a column it is the first call of the
/// line.
ir::Where end_of_call(const ir::Unit& unit, ir::Where where) {
  const std::string_view line = detail::source_line(unit, where, false);
  int open = 0;
  for (std::size_t i = std::max(where.column, 1U) - 1; i < line.size(); ++i) {
    if (line[i] == '(') ++open;
    if (line[i] == ')' && --open == 0) return {where.file, where.line, static_cast<std::uint32_t>(i + 1)};
  }
  return {where.file, where.line, 0};
}

YAML::Node violation(const Context& ctx, const Lowered& lowered, const Run& run) {
  YAML::Node content;
  const auto add = [&](const char* type, ir::Where where, const std::string& constraint) {
    YAML::Node waypoint;
    waypoint["type"] = type;
    waypoint["action"] = "follow";
    if (!constraint.empty()) {
      waypoint["constraint"]["value"] = quoted(constraint);
      waypoint["constraint"]["format"] = "acsl_expression";
    }
    waypoint["location"] = location(*lowered.unit, where);
    YAML::Node element;
    element["waypoint"] = waypoint;
    YAML::Node segment;
    segment["segment"].push_back(element);
    content.push_back(segment);
  };
  detail::for_each_input(ctx, lowered, run, [&](const ir::Function::Edge& edge, const std::string& value) {
    if (!edge.instruction.text.starts_with("__VERIFIER_nondet")) return;
    const char* const test = value.empty() || value == "(0.0 / 0.0)" ? "\\result != 0" : "\\result == ";
    add("function_return", end_of_call(*lowered.unit, edge.where),
        test + (std::string_view(test).ends_with(" ") ? value : ""));
  });
  const auto* last = lowered.steps.at(run.steps.back().edge).edge;
  add("target", last != nullptr ? last->where : ir::Where(), "");
  return content;
}

/// A loop has a copy for each call of its function, and its invariant has to hold in all of them.
YAML::Node invariants(Context& ctx, const Lowered& lowered, const std::map<LocationId, Term>& claims) {
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, std::set<std::string>> cases;
  for (const Lowered::Loop& copy : lowered.loops) {
    const std::vector<ir::ObjectId>& visible = copy.loop->visible;
    const auto in_scope = [&](const Lowered::Object& object) {
      if (object.instance)
        return object.instance == copy.instance && std::ranges::count(visible, object.declared) > 0;
      const auto has_its_name = [&](const ir::Object& other) { return other.name == object.name; };
      const ir::Where declared = lowered.unit->objects[object.declared.value_or(0)].where;
      return lowered.unit->objects[object.declared.value_or(0)].file_scope &&
             declared.file == copy.loop->where.file && declared.line < copy.loop->where.line &&
             std::ranges::none_of(
                 visible, [&](ir::ObjectId id) { return has_its_name(lowered.unit->objects[id]); });
    };
    const auto& [file, line, column] = copy.loop->where;
    cases[{file, line, column}].insert(
        claims.contains(copy.head) ? detail::to_c(ctx, lowered, claims.at(copy.head), in_scope).text : "1");
  }
  YAML::Node content(YAML::NodeType::Sequence);
  for (const auto& [where, texts] : cases) {
    if (texts.contains("1")) continue;
    YAML::Node entry;
    YAML::Node invariant = entry["invariant"];
    invariant["type"] = "loop_invariant";
    invariant["location"] = location(*lowered.unit, std::make_from_tuple<ir::Where>(where));
    invariant["value"] =
        quoted(texts.size() == 1 ? *texts.begin() : "(" + absl::StrJoin(texts, ") || (") + ")");
    invariant["format"] = "c_expression";
    content.push_back(entry);
  }
  return content;
}

}  // namespace

std::string write_witness(Context& ctx, const Model& model, const Task& task, const Form& form,
                          const Evidence& evidence) {
  const Lowered& lowered = model.lowered();
  const auto* run = std::get_if<Run>(&evidence);
  YAML::Node entry;
  entry["entry_type"] = run != nullptr ? "violation_sequence" : "invariant_set";
  entry["metadata"] = metadata(lowered, task, run);
  entry["content"] = run != nullptr ? violation(ctx, lowered, *run)
                                    : invariants(ctx, lowered, detail::claims_of(lowered, form, evidence));
  YAML::Node document;
  document.push_back(entry);
  YAML::Emitter out;
  emit(out, document);
  return std::string(out.c_str()) + "\n";
}

}  // namespace hone::c
