#include "hone/formalisms/c/evidence_file.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <nlohmann/json.hpp>

#include "hone/core/expansion.h"
#include "hone/formalisms/c/c_text.h"
#include "hone/formalisms/c/detail/commentary.h"
#include "hone/formalisms/c/detail/inputs.h"
#include "hone/formalisms/c/faults.h"
#include "hone/formalisms/evidence/detail/formulas.h"
#include "hone/formalisms/evidence/detail/header.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone::c {
namespace {

using hone::detail::Field;
using hone::detail::JsonFile;
using Json = nlohmann::ordered_json;

/// Raise it whenever the edges or variables of a lowered program change.
constexpr std::uint32_t kLowering = 4;
/// A run with more is stored, and carried over, without them.
constexpr std::size_t kMostInputs = 100'000;

constexpr auto kPropertyNames = std::to_array<std::string_view>(
    {"unreach-call", "valid-memsafety", "valid-memcleanup", "no-overflow", "no-data-race", "termination"});
constexpr auto kDataModelNames = std::to_array<std::string_view>({"ilp32", "lp64"});
constexpr auto kIntegerNames = std::to_array<std::string_view>({"math", "bits"});

template <class Enum>
Enum named(const Field& field, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, field.text());
  if (found == names.end()) throw field.error("is the unknown '" + field.text() + "'");
  return static_cast<Enum>(found - names.begin());
}

std::string name_of(auto value, std::span<const std::string_view> names) {
  return std::string(names[static_cast<std::size_t>(value)]);
}

std::vector<std::string> names_of_checks(const Task& task, const Semantics& semantics) {
  std::vector<std::string> names;
  for (const Check check :
       semantics.checks.value_or(task.property ? std::set<Check>() : detail::default_checks()))
    names.push_back(name_of(check, detail::check_names()));
  return names;
}

bool is_macro_or_folder(const std::string& argument) {
  return argument.starts_with("-D") || argument.starts_with("-I");
}

/// Those of a compilation database stay there.
std::vector<std::string> common_arguments(const Task& task) {
  const auto is_plain = [&](const Task::File& file) {
    return file.arguments == task.files[0].arguments &&
           std::ranges::all_of(file.arguments, is_macro_or_folder);
  };
  return !task.files.empty() && std::ranges::all_of(task.files, is_plain) ? task.files[0].arguments
                                                                          : std::vector<std::string>();
}

Json proof_json(const Proof& proof) {
  Json json{{"removed_bodies", proof.removed_bodies},
            {"replaced_calls", proof.replaced_calls},
            {"enforced", proof.enforced},
            {"replaced", proof.replaced}};
  if (proof.is_for_cbmc) json["linking"] = "cbmc";
  if (proof.applies_loop_contracts) json["loops"] = "by-contract";
  if (proof.has_unknown_statics) json["statics"] = "unknown";
  if (proof.object_bits) json["object_bits"] = *proof.object_bits;
  return json;
}

Proof read_proof(const Field& json) {
  Proof proof{.is_for_cbmc = json.find("linking").has_value(),
              .applies_loop_contracts = json.find("loops").has_value(),
              .has_unknown_statics = json.find("statics").has_value()};
  for (const auto& [key, names] : {std::pair{"removed_bodies", &proof.removed_bodies},
                                   {"enforced", &proof.enforced},
                                   {"replaced", &proof.replaced}}) {
    for (const Field& name : json.at(key).items()) names->insert(name.text());
  }
  for (const Field& call : json.at("replaced_calls").members())
    proof.replaced_calls.emplace(call.key(), call.text());
  if (const auto bits = json.find("object_bits"))
    proof.object_bits = std::clamp<std::uint32_t>(bits->index(), 1, 30);
  return proof;
}

/// The flags that change the program.
void add_words(const Proof& proof, std::vector<std::string>& words) {
  for (const auto& [flag, names] : {std::pair{"--remove-function-body ", &proof.removed_bodies},
                                    {"--enforce-contract ", &proof.enforced},
                                    {"--replace-call-with-contract ", &proof.replaced}}) {
    if (!names->empty()) words.push_back(flag + absl::StrJoin(*names, ","));
  }
  for (const auto& [name, replacement] : proof.replaced_calls)
    words.push_back(absl::StrCat("--replace-calls ", name, ":", replacement));
  if (proof.applies_loop_contracts) words.emplace_back("--apply-loop-contracts");
  if (proof.has_unknown_statics) words.emplace_back("--nondet-static");
  if (proof.object_bits) words.push_back(absl::StrCat("--object-bits ", *proof.object_bits));
}

Json options_json(const Task& task, const Semantics& semantics) {
  Json options{{"checks", names_of_checks(task, semantics)},
               {"entry", task.entry},
               {"arguments", common_arguments(task)}};
  if (semantics.malloc_may_fail) options["malloc"] = "may-fail";
  if (task.marks_lines) options["lines"] = "marked";
  if (!semantics.memory_model_name.empty()) options["memory_model"] = semantics.memory_model_name;
  if (task.proof != Proof()) options["proof"] = proof_json(task.proof);
  if (task.data_model) options["data_model"] = name_of(*task.data_model, kDataModelNames);
  if (task.property) {
    options["property"] = name_of(*task.property, kPropertyNames);
    options["error_functions"] = task.error_functions;
  }
  return options;
}

void read_options(const Field& options, EvidenceOrigin& origin) {
  origin.semantics.checks.emplace();
  for (const Field& check : options.at("checks").items())
    origin.semantics.checks->insert(named<Check>(check, detail::check_names()));
  origin.semantics.malloc_may_fail = options.find("malloc").has_value();
  if (const auto model = options.find("memory_model")) origin.semantics.memory_model_name = model->text();
  origin.task.entry = options.at("entry").text();
  origin.task.marks_lines = options.find("lines").has_value();
  if (const auto proof = options.find("proof")) origin.task.proof = read_proof(*proof);
  for (const Field& argument : options.at("arguments").items()) {
    if (!is_macro_or_folder(argument.text()) || argument.text().size() < 3)
      throw argument.error("has more than -D and -I");
    origin.arguments.push_back(argument.text());
  }
  if (const auto model = options.find("data_model"))
    origin.task.data_model = named<DataModel>(*model, kDataModelNames);
  if (const auto property = options.find("property")) {
    origin.task.property = named<Property>(*property, kPropertyNames);
    origin.task.assertions = false;
    origin.task.error_functions.clear();
    for (const Field& function : options.at("error_functions").items())
      origin.task.error_functions.push_back(function.text());
  }
}

/// Whether more steps than are stored take an input, with all rounds of the repetitions.
bool has_too_many(std::span<const Run::Step> steps, std::span<const Repetition> repetitions, auto is_input) {
  auto count = static_cast<double>(std::ranges::count_if(steps, is_input));
  for (const Repetition& loop : repetitions) {
    const auto rest = steps.subspan(std::min<std::size_t>(loop.first, steps.size()));
    count += static_cast<double>(loop.rounds) *
             static_cast<double>(std::ranges::count_if(
                 rest.first(std::min<std::size_t>(loop.length, rest.size())), is_input));
  }
  return count > kMostInputs;
}

Json run_in_source(const Context& ctx, const detail::Lowered& lowered, const Run& run) {
  const detail::Lowered::Step& last = lowered.steps.at(run.steps.back().edge);
  Json source{{"failure", {{"at", detail::line_name(*lowered.unit, last.where)}, {"text", last.text}}}};
  const auto is_input = [&](const Run::Step& step) {
    return lowered.steps.at(step.edge).kind == detail::Lowered::Step::Kind::Input;
  };
  if (has_too_many(run.steps, run.repetitions, is_input)) return source;
  Json& inputs = source["inputs"] = Json::array();
  detail::for_each_input(ctx, lowered, run, [&](const detail::Input& input) {
    if (input.number)
      inputs.push_back({{"line", input.where.line},
                        {"function", input.edge->instruction.text},
                        {"value", input.number->to_string()}});
  });
  return source;
}

Json proof_in_source(Context& ctx, const Model& model, const Form& form, const Evidence& proof) {
  Json claims = Json::array();
  for (const auto& remark : detail::comment_on(ctx, model, form, proof).remarks)
    claims.push_back(remark.text);
  return {{"claims", claims}};
}

void skip_item(const Field& /*item*/) {}

/// The first lowering has no list of inputs, but the steps of its runs have lines and choices.
class InputsInSteps {
 public:
  void add(const Field& step) {
    const auto line = step.find("line");
    const auto choices = step.find("choices");
    const std::vector<Field> items = choices ? choices->items() : std::vector<Field>();
    const bool is_input = !items.empty() && !items[0].is_list();
    steps_.push_back(
        {line ? line->index() : 0, is_input ? std::vector<Value>{items[0].number()} : std::vector<Value>()});
  }

  std::optional<std::map<std::uint32_t, std::vector<Number>>> finish(const Field& root) const {
    const std::vector<Repetition> repetitions = hone::detail::evidence::repetitions_of(root);
    const auto chooses = [](const Run::Step& step) { return !step.choices.empty(); };
    const bool has_lines = std::ranges::any_of(steps_, [](const Run::Step& step) { return step.edge != 0; });
    if (!has_lines || has_too_many(steps_, repetitions, chooses)) return std::nullopt;
    std::map<std::uint32_t, std::vector<Number>> inputs;
    const Fault fault = hone::detail::expand(
        steps_.size(), repetitions, [&](std::size_t written) { return std::span(steps_[written].choices); },
        [&](const hone::detail::ExpandedStep& taken) {
          if (!taken.values.empty()) inputs[steps_[taken.written].edge].push_back(taken.values[0].number());
          return Fault();
        },
        [&](std::size_t first, auto round, std::uint64_t most) {
          return std::ranges::none_of(std::span(steps_).subspan(first, round.size()), chooses) ? most : 0;
        });
    if (fault) throw EvidenceMismatch(*fault);
    return inputs;
  }

 private:
  std::vector<Run::Step> steps_;  // Each has its line in place of its edge.
};

void read_invariants(Context& ctx, const Model& model, const Field& root, SourceEvidence& proof) {
  proof.induction = hone::detail::evidence::induction_of(root);
  std::vector<Field> fields = root.at("invariants").members();
  std::ranges::sort(fields, {},
                    [](const Field& field) { return std::pair(field.key().size(), field.key()); });
  const Form form = model.program();
  std::optional<hone::detail::evidence::FormulaReader> formulas(std::in_place, ctx, form);
  for (const Field& field : fields) {
    try {
      proof.invariants.push_back(formulas->formula(field));
    } catch (const EvidenceMismatch&) {
      formulas.emplace(ctx, form);
    }
  }
  proof.has_all_invariants = proof.invariants.size() == fields.size();
}

}  // namespace

std::string write_evidence(Context& ctx, const Model& model, const Task& task, const Form& form,
                           const Evidence& evidence) {
  const auto* run = std::get_if<Run>(&evidence);
  const Json about{{"lowering", kLowering},
                   {"integers", name_of(model.integers(), kIntegerNames)},
                   {"options", options_json(task, model.lowered().semantics)},
                   {"source", run != nullptr ? run_in_source(ctx, model.lowered(), *run)
                                             : proof_in_source(ctx, model, form, evidence)}};
  return hone::write_evidence(ctx, form, evidence)
      .insert(1,
              absl::StrCat("\n  \"c\": ", about.dump(-1, ' ', false, Json::error_handler_t::replace), ","));
}

EvidenceOrigin read_origin(const Source& file) {
  const JsonFile json(file, skip_item, skip_item);
  hone::detail::evidence::require_known_format(file, json.root());
  const auto about = json.root().find("c");
  if (!about) throw EvidenceMismatch("the evidence is not for a C program");
  const std::uint32_t lowering = about->at("lowering").index();
  if (lowering == 0 || lowering > kLowering)
    throw about->at("lowering").error("is unknown; use a newer hone");
  EvidenceOrigin origin{lowering == kLowering,
                        json.root().at("kind").text() == "definitions",
                        named<Integers>(about->at("integers"), kIntegerNames),
                        {std::set<Check>()}};
  if (const auto options = about->find("options")) read_options(*options, origin);
  return origin;
}

std::string as_options(const Task& task, const Semantics& semantics) {
  std::vector<std::string> words;
  if (task.property) words.push_back("the property " + name_of(*task.property, kPropertyNames));
  if (task.property == Property::UnreachCall)
    words.push_back("of " + absl::StrJoin(task.error_functions, ","));
  if (const auto checks = names_of_checks(task, semantics); checks != names_of_checks(task, {}))
    words.push_back("--checks " + (checks.empty() ? "none" : absl::StrJoin(checks, ",")));
  if (semantics.malloc_may_fail) words.emplace_back("--malloc-may-fail");
  if (task.entry != Task().entry || task.proof.is_for_cbmc)
    words.push_back((task.proof.is_for_cbmc ? "--function " : "--entry ") + task.entry);
  add_words(task.proof, words);
  if (task.data_model) words.push_back("--data-model " + name_of(*task.data_model, kDataModelNames));
  std::ranges::copy(common_arguments(task), std::back_inserter(words));
  return absl::StrJoin(words, " ");
}

std::string name_of(Property property) { return name_of(property, kPropertyNames); }

SourceEvidence read_source_evidence(Context& ctx, const Model& model, const Source& file) {
  InputsInSteps steps;
  const JsonFile json(file, [&](const Field& step) { steps.add(step); }, skip_item);
  const Field root = json.root();
  const std::string& kind = root.at("kind").text();
  SourceEvidence result{kind == "location-invariants" || kind == "definitions"};
  if (!result.is_proof && kind != "run")
    throw EvidenceMismatch("evidence of kind '" + kind + "' is for another kind of model");
  if (root.at("verdict").text() != (result.is_proof ? "safe" : "unsafe"))
    throw EvidenceMismatch("the verdict does not agree with the kind of the evidence");
  if (kind == "location-invariants" && !root.find("bounds")) read_invariants(ctx, model, root, result);
  if (result.is_proof) return result;
  const auto source = root.at("c").find("source");
  if (!source) {
    json.require_steps_read();
    result.inputs = steps.finish(root);
  } else if (const auto inputs = source->find("inputs")) {
    result.inputs.emplace();
    for (const Field& input : inputs->items())
      (*result.inputs)[input.at("line").index()].push_back(input.at("value").number());
  }
  return result;
}

}  // namespace hone::c
