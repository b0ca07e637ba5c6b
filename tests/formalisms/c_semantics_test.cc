// The front end and both lowerings against the system's compiler, on random programs.

#include <gtest/gtest.h>

#include "hone/core/interpreter.h"
#include "hone/core/passes/blocks.h"
#include "hone/formalisms/c/model.h"
#include "hone/tests/formalisms/random_c.h"
#include "hone/tests/support/process.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

constexpr const char* kPrinter = R"(#include <stdio.h>
#include <stdlib.h>
extern unsigned long long result;
void reach_error(void) { printf("%llu", result); exit(0); }
)";

std::string run_natively(const std::string& program, c::DataModel data_model) {
  const test::Scratch files;
  std::vector<std::string> command{"/usr/bin/cc",
                                   "-w",
                                   "-o",
                                   files.path("program"),
                                   files.write("program.c", program),
                                   files.write("printer.c", kPrinter)};
  if (data_model == c::DataModel::Ilp32) command.insert(command.end(), {"-m32", "-msse2", "-mfpmath=sse"});
  const test::Outcome compiled = test::Process(command).wait();
  return compiled.status == 0 ? test::Process({files.path("program")}).wait().out : compiled.err;
}

/// Follows the one edge that is enabled, choosing zero wherever there is a choice.
std::string interpret(const Context& ctx, const c::Model& model) {
  const Program& program = model.program();
  Valuation state;
  for (const Variable& variable : program.variables)
    state[variable.term] = Value::zero(ctx.sort(variable.term));
  const auto outgoing = program.outgoing();
  Run run;
  for (LocationId at = program.initial; !program.locations[at].error;
       at = program.edges[run.steps.back().edge].target) {
    const auto is_taken = [&](EdgeId edge) {
      std::vector<Value> zeros;
      for (const Term local : relation_of(program.edges[edge]).locals())
        zeros.push_back(Value::zero(ctx.sort(local)));
      return !execute(ctx, program.edges[edge].statement, zeros, state);
    };
    const auto taken = std::ranges::find_if(outgoing[at], is_taken);
    if (taken == outgoing[at].end())
      return "blocked at line " + std::to_string(program.locations[at].origin.line);
    run.steps.push_back({*taken, {}});
  }
  if (const auto construct = model.unsupported_at(run)) return *construct;
  const auto result = std::ranges::find(program.variables, "result",
                                        [&](const Variable& variable) { return ctx.name(variable.term); });
  return state.at(result->term).number().to_string();
}

TEST(CSemantics, RandomProgramsComputeWhatTheCompilerDoes) {
  for (int round = 0; round < test_rounds(12); ++round) {
    const std::string program = test::random_c_program((test_seed() * 100'000) + round);
    const auto data_model = round % 2 == 0 ? c::DataModel::Lp64 : c::DataModel::Ilp32;
    const std::string expected = run_natively(program, data_model);
    Context ctx;
    for (const c::Model& model :
         c::Model::read(ctx, {{{"random.c", program}}, data_model}, {},
                        std::array{c::Integers::Mathematical, c::Integers::BitVectors})) {
      ASSERT_EQ(interpret(ctx, model), expected)
          << "round " << round << ", integers " << static_cast<int>(model.integers()) << "\n"
          << program;
    }
  }
}

}  // namespace
}  // namespace hone
