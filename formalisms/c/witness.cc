#include <array>
#include <ctime>
#include <deque>
#include <random>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <sha2.h>
#include <yaml-cpp/yaml.h>

#include "hone/core/diagnostics.h"
#include "hone/core/graph.h"
#include "hone/formalisms/c/c_text.h"
#include "hone/formalisms/c/detail/endings.h"
#include "hone/formalisms/c/detail/inputs.h"
#include "hone/formalisms/c/detail/preconditions.h"
#include "hone/formalisms/c/detail/threads/schedule_witness.h"
#include "hone/formalisms/c/evidence.h"
#include "hone/formalisms/c/faults.h"

namespace hone::c {
namespace {

using detail::Lowered;

/// Text that no reader may take for a number, a date or a Boolean.
struct Quoted {
  std::string text;
};

YAML::Emitter& operator<<(YAML::Emitter& out, const Quoted& quoted) {
  return out << YAML::DoubleQuoted << quoted.text;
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

/// The property that a run violates, or without one all that the task asks for.
std::vector<std::string> formulas_of(const Lowered& lowered, const Task& task, const Run* run) {
  const auto formula = [](std::string_view part) {
    return part.starts_with("no-") ? "G ! " + std::string(part.substr(3)) : "G " + std::string(part);
  };
  if (lowered.is_for_termination) return {"F end"};
  if (run != nullptr) {
    const Lowered::Step& last = lowered.steps.at(run->steps.back().edge);
    if (last.fault == ir::Fault::Index) return {formula("valid-deref")};
    if (last.fault)
      return {formula(detail::info(*last.fault).property ? detail::info(*last.fault).part : "def-behavior")};
    return {last.text.starts_with("assert(") ? "G ! call(__assert_fail())" : "G ! call(" + last.text + ")"};
  }
  std::vector<std::string> all;
  if (task.property == Property::ValidMemsafety)
    all = {formula("valid-free"), formula("valid-deref"), formula("valid-memtrack")};
  if (task.property == Property::ValidMemcleanup) all = {formula("valid-memcleanup")};
  if (task.property == Property::NoOverflow) all = {formula("no-overflow")};
  if (task.property == Property::NoDataRace) all = {formula("no-data-race")};
  if (!task.error_functions.empty() || all.empty())
    all.push_back("G ! call(" + (task.error_functions.empty() ? "__assert_fail" : task.error_functions[0]) +
                  "())");
  return all;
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

std::string specification_of(const Lowered& lowered, const Task& task, const Run* run) {
  return absl::StrJoin(formulas_of(lowered, task, run), "\n",
                       [&](std::string* text, const std::string& formula) {
                         absl::StrAppend(text, "CHECK( init(", task.entry, "()), LTL(", formula, ") )");
                       });
}

void emit_metadata(YAML::Emitter& out, const Lowered& lowered, const Task& task, const Run* run) {
  out << "metadata" << YAML::BeginMap << "format_version"
      << Quoted{lowered.is_for_termination ? "2.1" : "2.0"} << "uuid" << Quoted{random_uuid()};
  out << "creation_time" << Quoted{time_now()};
  out << "producer" << YAML::BeginMap << "name" << "hone" << "version" << Quoted{HONE_VERSION}
      << YAML::EndMap;
  const auto files =
      std::span(lowered.unit->files).first(std::min(task.files.size(), lowered.unit->files.size()));
  out << "task" << YAML::BeginMap << "input_files" << YAML::BeginSeq;
  for (const ir::Unit::File& file : files) out << Quoted{file.path};
  out << YAML::EndSeq << "input_file_hashes" << YAML::BeginMap;
  for (const ir::Unit::File& file : files) out << Quoted{file.path} << Quoted{hash_of(file)};
  out << YAML::EndMap << "specification" << Quoted{specification_of(lowered, task, run)};
  out << "data_model" << (lowered.unit->pointer_bits == 32 ? "ILP32" : "LP64") << "language" << "C";
  out << YAML::EndMap << YAML::EndMap;
}

void emit_location(YAML::Emitter& out, const ir::Unit& unit, ir::Where where) {
  out << "location" << YAML::BeginMap << "file_name" << Quoted{unit.files.at(where.file).path};
  out << "line" << where.line;
  if (where.column > 0) out << "column" << where.column;
  out << YAML::EndMap;
}

struct Waypoint {
  const char* type;
  ir::Where where;
  std::string constraint = {};
  const char* format = nullptr;
};

void emit_waypoint(YAML::Emitter& out, const ir::Unit& unit, const Waypoint& waypoint, const char* action) {
  out << YAML::BeginMap << "segment" << YAML::BeginSeq << YAML::BeginMap << "waypoint" << YAML::BeginMap;
  out << "type" << waypoint.type << "action" << action;
  if (!waypoint.constraint.empty()) {
    out << "constraint" << YAML::BeginMap << "value" << Quoted{waypoint.constraint};
    if (waypoint.format != nullptr) out << "format" << waypoint.format;
    out << YAML::EndMap;
  }
  emit_location(out, unit, waypoint.where);
  out << YAML::EndMap << YAML::EndMap << YAML::EndSeq << YAML::EndMap;
}

/// A waypoint can only speak of a result, at the parenthesis that closes the call.
std::optional<Waypoint> waypoint_of(const detail::Input& input, const char* format) {
  const ir::Instruction& call = input.edge->instruction;
  if (!call.text.starts_with("__VERIFIER_nondet") || call.call_end.line == 0) return std::nullopt;
  const bool has_no_literal = input.text.empty() || input.text == "(0.0 / 0.0)";
  return Waypoint{"function_return", call.call_end,
                  has_no_literal ? "\\result != 0" : "\\result == " + input.text, format};
}

void emit_violation(YAML::Emitter& out, const Context& ctx, const Lowered& lowered, const Run& run) {
  detail::for_each_input(ctx, lowered, run, [&](const detail::Input& input) {
    if (const auto waypoint = waypoint_of(input, "acsl_expression"))
      emit_waypoint(out, *lowered.unit, *waypoint, "follow");
  });
  emit_waypoint(out, *lowered.unit, {"target", lowered.steps.at(run.steps.back().edge).where}, "follow");
}

/// The branches tell where the stem ends.
void emit_lasso(YAML::Emitter& out, const Context& ctx, const Lowered& lowered, const Run& run) {
  std::deque<detail::Input> inputs;
  detail::for_each_input(ctx, lowered, run, [&](const detail::Input& input) { inputs.push_back(input); });
  ir::Where in_cycle;
  bool has_cycle = false;
  for (std::size_t i = 0; i < run.steps.size(); ++i) {
    const Lowered::Step& step = lowered.steps.at(run.steps[i].edge);
    std::optional<Waypoint> waypoint;
    if (step.kind == Lowered::Step::Kind::Input) {
      waypoint = waypoint_of(inputs.front(), "ext_c_expression");
      inputs.pop_front();
    } else if (step.edge != nullptr && step.edge->decision &&
               lowered.instances[step.instance].called_as.empty()) {
      waypoint = {"branching", step.edge->decision->first, step.edge->decision->second ? "true" : "false"};
    }
    const bool repeats = i >= run.loop_from;
    if (repeats && step.edge != nullptr && step.where.line != 0) in_cycle = step.where;
    has_cycle = has_cycle || (repeats && waypoint);
    if (waypoint) emit_waypoint(out, *lowered.unit, *waypoint, repeats ? "cycle" : "follow");
  }
  if (!has_cycle) emit_waypoint(out, *lowered.unit, {"assumption", in_cycle, "1", "c_expression"}, "cycle");
}

bool is_in_scope(const ir::Unit& unit, const Lowered::Checkpoint& copy, const Lowered::Object& object) {
  const auto& [node, where, visible, is_label] = *copy.original;
  if (object.instance)
    return object.instance == copy.instance && std::ranges::count(visible, object.declared) > 0;
  const ir::Object& global = unit.objects[object.declared.value_or(0)];
  const auto hides_it = [&](ir::ObjectId id) { return unit.objects[id].name == object.name; };
  return global.file_scope && global.where.file == where.file && global.where.line < where.line &&
         std::ranges::none_of(visible, hides_it);
}

void emit_invariant(YAML::Emitter& out, const ir::Unit& unit, const Waypoint& claim) {
  out << YAML::BeginMap << "invariant" << YAML::BeginMap << "type" << claim.type;
  emit_location(out, unit, claim.where);
  out << "value" << Quoted{claim.constraint} << "format" << claim.format << YAML::EndMap << YAML::EndMap;
}

/// A transition invariant speaks of all earlier visits, so it is given only for a loop that no run comes back
/// to.
void emit_endings(YAML::Emitter& out, const Context& ctx, const Lowered& lowered,
                  const std::vector<detail::Ending>& endings) {
  Graph graph(lowered.program.locations.size());
  for (const Program::Edge& edge : lowered.program.edges) graph[edge.source].push_back(edge.target);
  const std::vector<std::uint32_t> components = strong_components(graph);
  std::set<std::uint32_t> entered;
  for (const auto& [round, point] : endings) {
    const LocationId head = lowered.program.edges[round].source;
    const auto copy = std::ranges::find(lowered.checkpoints, head, &Lowered::Checkpoint::location);
    if (!entered.insert(components[head]).second || copy == lowered.checkpoints.end() ||
        copy->original->is_label || lowered.instances[copy->instance].procedure != 0 ||
        std::ranges::count(lowered.checkpoints, copy->original, &Lowered::Checkpoint::original) > 1)
      continue;
    const auto in_scope = [&](const Lowered::Object& object) {
      return object.declared && is_in_scope(*lowered.unit, *copy, object);
    };
    if (const auto text = detail::transition_invariant(ctx, lowered, point, in_scope))
      emit_invariant(out, *lowered.unit,
                     {"loop_transition_invariant", copy->original->where, *text, "ext_c_expression"});
  }
}

/// A loop has a copy for each call of its function, and its invariant has to hold in all of them.
void emit_invariants(YAML::Emitter& out, Context& ctx, const Lowered& lowered,
                     std::map<LocationId, Term> claims) {
  detail::Preconditions facts(ctx, lowered, std::move(claims));
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, bool>, std::set<std::string>> cases;
  for (const Lowered::Checkpoint& copy : lowered.checkpoints) {
    if (!facts.is_reachable(copy.location)) continue;
    const auto& [file, line, column] = copy.original->where;
    std::set<std::string>& texts = cases[{file, line, column, copy.original->is_label}];
    if (texts.contains("1")) continue;
    const auto in_scope = [&](const Lowered::Object& object) {
      return is_in_scope(*lowered.unit, copy, object);
    };
    texts.insert(detail::to_c(ctx, lowered, facts.at(copy.location), in_scope).text);
  }
  for (const auto& [place, texts] : cases) {
    if (texts.contains("1")) continue;
    const auto& [file, line, column, is_label] = place;
    emit_invariant(out, *lowered.unit,
                   {is_label ? "location_invariant" : "loop_invariant",
                    {file, line, column},
                    texts.size() == 1 ? *texts.begin() : "(" + absl::StrJoin(texts, ") || (") + ")",
                    "c_expression"});
  }
}

}  // namespace

std::string write_witness(Context& ctx, const Model& model, const Task& task, const Form& form,
                          const Evidence& evidence) {
  const Lowered& lowered = model.lowered();
  const auto* run = std::get_if<Run>(&evidence);
  const auto* threads = std::get_if<ConcurrentProgram>(&form);
  if (threads != nullptr && threads->memory_model) throw Unsupported("a witness under a memory model");
  if (threads != nullptr && run != nullptr)
    return detail::write_schedule_witness(ctx, lowered, *threads, *run,
                                          {{"witness-type", "violation_witness"},
                                           {"sourcecodelang", "C"},
                                           {"producer", "hone " HONE_VERSION},
                                           {"specification", specification_of(lowered, task, run)},
                                           {"programfile", lowered.unit->files.at(0).path},
                                           {"programhash", hash_of(lowered.unit->files[0])},
                                           {"architecture", absl::StrCat(lowered.unit->pointer_bits, "bit")},
                                           {"creationtime", time_now()}});
  // No tree of nodes is built, as a run may read inputs by the hundred thousand.
  YAML::Emitter out;
  out << YAML::BeginSeq << YAML::BeginMap;
  out << "entry_type" << (run != nullptr ? "violation_sequence" : "invariant_set");
  emit_metadata(out, lowered, task, run);
  out << "content" << YAML::BeginSeq;
  if (run != nullptr) {
    (run->loop_from ? emit_lasso : emit_violation)(out, ctx, lowered, *run);
  } else if (lowered.is_for_termination) {
    emit_endings(out, ctx, lowered, detail::endings_of(lowered, form, evidence));
  } else if (threads == nullptr) {
    emit_invariants(out, ctx, lowered, detail::claims_of(lowered, form, evidence));
  }
  out << YAML::EndSeq << YAML::EndMap << YAML::EndSeq;
  return std::string(out.c_str()) + "\n";
}

}  // namespace hone::c
