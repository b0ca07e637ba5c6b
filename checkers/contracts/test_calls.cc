#include "hone/checkers/contracts/test_calls.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "hone/formalisms/c/arithmetic.h"
#include "hone/formalisms/c/c_text.h"

namespace hone::detail {
namespace {

using c::detail::Arithmetic;

std::string as_comment(const std::string& text) {
  return "/* " + absl::StrReplaceAll(text, {{"*/", "* /"}, {"/*", "/ *"}, {"\n", " "}, {"??", "? ?"}}) +
         " */";
}

}  // namespace

std::vector<witness::Input> inputs_of(const c::detail::Goal& goal) {
  std::vector<witness::Input> inputs;
  for (const auto& [name, type, variable] : goal.inputs()) {
    inputs.push_back({variable});
    if (type.kind != c::ir::Type::Kind::Float)
      inputs.back().type = {Arithmetic::least(type), Arithmetic::greatest(type)};
  }
  return inputs;
}

void TestCalls::add_ranges(Context& ctx, const c::detail::Goal& goal) {
  const std::vector<c::detail::Goal::Input> parameters = goal.inputs();
  const std::vector<witness::Input> inputs = inputs_of(goal);
  std::vector<Term> conditions = conjuncts(ctx, goal.assumptions());
  // What is said of memory cannot be arranged by a call.
  std::erase_if(conditions, [&](Term condition) {
    return std::ranges::any_of(variables_of(ctx, condition), [&](Term variable) {
      return std::ranges::count(inputs, variable, &witness::Input::variable) == 0;
    });
  });
  const Term assumptions = ctx.all(conditions);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!ctx.sort(inputs[i].variable).is_int()) continue;
    const witness::Bounds bounds = witness::range_of(ctx, inputs[i], assumptions);
    const witness::Range<Number> range{bounds.lo.value_or(0), bounds.hi.value_or(0)};
    if (range == inputs[i].type) continue;
    for (const auto& [value_class, value] : witness::test_values(range)) {
      const Term is_it = ctx.eq(inputs[i].variable, ctx.integer(value));
      const auto found =
          witness::first_witness(ctx, inputs, ctx.all({assumptions, is_it}), ctx.negate(is_it));
      if (!found) continue;
      std::map<std::string, std::string> values;
      for (std::size_t j = 0; j < inputs.size(); ++j)
        values[parameters[j].name] =
            c::detail::literal(parameters[j].type, ctx.sort(inputs[j].variable), (*found)[j].value);
      add(goal.subject(), values, parameters[i].name + ": " + std::string(name(value_class)));
    }
  }
}

void TestCalls::add_witness(const c::detail::Goal& goal, const c::Model& model, const Run& run,
                            const c::Diagnostic& diagnostic) {
  std::map<std::string, std::string> values;
  for (const auto& [name, value] : goal.counterexample(model, run, c::detail::literal))
    values.emplace(name, value == "NULL" ? "0" : value);
  add(goal.subject(), values,
      absl::StrCat("witness, line ", diagnostic.position.line, ": ", diagnostic.message));
}

void TestCalls::add(const c::ir::Subject& subject, const std::map<std::string, std::string>& values,
                    const std::string& comment) {
  if (subject.head.empty() || subject.name == "main") return;
  const auto argument = [&](std::string* out, const c::ir::Subject::Parameter& parameter) {
    out->append(values.contains(parameter.name) ? values.at(parameter.name) : "hone_zeros()");
  };
  absl::StrAppend(subject.is_static ? &calls_of_statics_ : &calls_, "  (void)", subject.name, "(",
                  absl::StrJoin(subject.parameters, ", ", argument), "); ", as_comment(comment), "\n");
  if (!subject.is_static && std::ranges::count(heads_, subject.head) == 0) heads_.push_back(subject.head);
}

std::string TestCalls::text(bool with_main) const {
  std::string text(kFirstLine);
  text += R"(
   Compile this beside the checked files. To reach static functions, define HONE_TESTS_INCLUDED and include it at
   the end of the file that has them. A witness may also need globals and memory that are not set up here. */

#ifndef HONE_TESTS_INCLUDED
)";
  for (const std::string& head : heads_) text += head + ";\n";
  text += R"(#endif

void *hone_zeros(void) {
  static long double space[1 << 16];
  for (unsigned i = 0; i < sizeof space; ++i) ((unsigned char *)space)[i] = 0;
  return space;
}

void hone_run_tests(void) {
)" + calls_;
  if (!calls_of_statics_.empty()) text += "#ifdef HONE_TESTS_INCLUDED\n" + calls_of_statics_ + "#endif\n";
  return text + "}\n" + (with_main ? "\nint main(void) {\n  hone_run_tests();\n  return 0;\n}\n" : "");
}

}  // namespace hone::detail
