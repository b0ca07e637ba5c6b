#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/formalisms/c/c_text.h"
#include "hone/formalisms/c/detail/inputs.h"
#include "hone/formalisms/c/evidence.h"

namespace hone::c {
namespace {

/// Each value, with how often it comes in a row.
using Inputs = std::vector<std::pair<std::string, std::uint64_t>>;

constexpr const char* kPreamble =
    R"(, which then runs into the failure that hone found. */
extern int hone_print(int, const char*, ...) __asm__("dprintf");

/* Stands for all memory that is not the program's own. */
char hone_outside[65536] __attribute__((aligned(16)));
)";

std::string input_function(const ir::External& external, ir::Type type, const Inputs& inputs) {
  if (inputs.empty()) return external.head + " { return 0; }\n";
  std::string text = absl::StrCat(external.head, " {\n  static struct { ", detail::type_name(type),
                                  " value; unsigned long times; } inputs[] = {\n");
  for (const auto& [value, times] : inputs) absl::StrAppend(&text, "    {", value, ", ", times, "},\n");
  return text + R"(  };
  static unsigned long next;
  if (inputs[next].times == 0 && next + 1 < sizeof inputs / sizeof inputs[0]) ++next;
  if (inputs[next].times > 0) --inputs[next].times;
  return inputs[next].value;
}
)";
}

constexpr const char* kNondetMemory = "__VERIFIER_nondet_memory";

std::string memory_function(const Inputs& bytes) {
  return input_function({"", {}, "static unsigned char hone_next_byte(void)"}, {ir::Type::Kind::Unsigned, 8},
                        bytes) +
         "void " + kNondetMemory + R"((void* start, __SIZE_TYPE__ size) {
  for (__SIZE_TYPE__ i = 0; i < size; ++i) ((unsigned char*)start)[i] = hone_next_byte();
}
)";
}

void add_input(Inputs& inputs, const std::string& value) {
  if (inputs.empty() || inputs.back().first != value) inputs.emplace_back(value, 0);
  ++inputs.back().second;
}

std::string definition(const ir::External& external, const Task& task, const Inputs& inputs) {
  if (external.name == kNondetMemory) return memory_function(inputs);
  if (external.name == "__VERIFIER_assume")
    return "void __VERIFIER_assume(int holds) { if (!holds) __builtin_exit(0); }\n";
  const std::string fail = absl::StrCat("{ hone_print(2, \"", external.name, R"(\n"); __builtin_abort(); })");
  if (external.name == "__VERIFIER_assert" || external.name == "assert")
    return absl::StrCat("void ", external.name, "(int holds) { if (!holds) ", fail, " }\n");
  if (std::ranges::count(task.error_functions, external.name) > 0)
    return absl::StrCat(external.head, " ", fail, "\n");
  return external.result ? input_function(external, *external.result, inputs) : external.head + " {}\n";
}

/// Code that is never run still has to link.
std::string placeholders(const ir::Unit& unit, const Task& task) {
  constexpr std::string_view prefix = "__VERIFIER_";
  std::set<std::string> names(task.error_functions.begin(), task.error_functions.end());
  for (const ir::Unit::File& file : unit.files) {
    for (std::size_t at = file.text.find(prefix); at != std::string::npos;
         at = file.text.find(prefix, at + 1)) {
      std::size_t end = at;
      while (end < file.text.size() && (absl::ascii_isalnum(file.text[end]) || file.text[end] == '_')) ++end;
      names.insert(file.text.substr(at, end - at));
    }
  }
  for (const ir::External& external : unit.externals) names.erase(external.name);
  std::string text = "\n";
  for (const std::string& name : names)
    absl::StrAppend(&text, "__attribute__((weak)) void ", name, "(void) {}\n");
  return text;
}

}  // namespace

std::string write_harness(const Context& ctx, const Model& model, const Task& task, const Run& run) {
  std::map<std::string, Inputs> inputs;
  std::vector<std::string> arguments;
  std::vector<std::string> parameters;
  detail::for_each_input(ctx, model.lowered(), run, [&](const detail::Input& input) {
    const ir::Function::Edge& edge = *input.edge;
    const std::string value = input.text.empty() ? "hone_outside" : input.text;
    if (edge.instruction.text.empty()) {
      arguments.push_back(value);
      parameters.push_back(detail::type_name(edge.instruction.type));
      return;
    }
    Inputs& own = inputs[edge.instruction.text];
    if (edge.instruction.text != kNondetMemory) add_input(own, value);
    for (std::uint32_t i = 0; edge.instruction.text == kNondetMemory && i < edge.instruction.type.bytes();
         ++i)
      add_input(own, absl::StrCat("(unsigned char)(", value, " >> ", 8 * i, ")"));
  });
  std::string text = absl::StrCat(kStartOfHarness, kPreamble);
  for (const ir::External& external : model.lowered().unit->externals)
    absl::StrAppend(&text, "\n", definition(external, task, inputs[external.name]));
  text += placeholders(*model.lowered().unit, task);
  if (task.entry == "main") return text;
  return absl::StrCat(text, "\nextern void ", task.entry, "(",
                      parameters.empty() ? "void" : absl::StrJoin(parameters, ", "), ");\n",
                      "__attribute__((constructor)) static void hone_start(void) { ", task.entry, "(",
                      absl::StrJoin(arguments, ", "), "); __builtin_exit(0); }\n",
                      "__attribute__((weak)) int main(void) { return 0; }\n");
}

}  // namespace hone::c
