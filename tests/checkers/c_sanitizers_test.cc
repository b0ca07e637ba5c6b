// Verdicts on C against native runs under AddressSanitizer and UndefinedBehaviorSanitizer.

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/tests/checkers/c_programs.h"
#include "hone/tests/checkers/random_memory_program.h"
#include "hone/tests/support/process.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

using CSanitizers = test::CPrograms;

/// One binary has them all, and runs the one that its argument names.
std::string compile_all(const test::Scratch& files, const std::vector<std::string>& bodies) {
  std::string text = test::kMemoryPrelude;
  std::string cases;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    absl::StrAppend(&text, "static unsigned program", i, "(void) {\n", bodies[i], "}\n");
    absl::StrAppend(&cases, "program", i, ", ");
  }
  absl::StrAppend(
      &text, "static unsigned (*programs[])(void) = {", cases, "};\n",
      R"(const char *__asan_default_options(void) { return "detect_leaks=0:detect_stack_use_after_return=1:symbolize=0"; })",
      "\n", R"(int main(int count, char **words) { printf("%u", programs[atoi(words[1])]()); })");
  const test::Outcome compiled =
      test::Process({"/usr/bin/cc", "-w", "-fno-builtin", "-fsanitize=address,undefined",
                     "-fno-sanitize-recover=all", "-o", files.path("programs"),
                     files.write("programs.c", text)})
          .wait();
  EXPECT_EQ(compiled.status, 0) << compiled.err;
  return files.path("programs");
}

TEST_F(CSanitizers, AgreeOnRandomProgramsWithAndWithoutAPlantedError) {
  std::vector<std::string> bodies(test_rounds(20));
  for (std::size_t i = 0; i < bodies.size(); ++i)
    bodies[i] = test::random_memory_program((test_seed() * 100'000) + i, i % 2 == 1);
  const test::Scratch files;
  const std::string binary = compile_all(files, bodies);
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const test::Outcome native = test::Process({binary, absl::StrCat(i)}).wait();
    EXPECT_EQ(native.status != 0, i % 2 == 1) << "the generator is at fault:\n" << bodies[i] << native.err;
    // Where the native run fails there is no assertion, so hone has to find the error itself.
    const std::string text = absl::StrCat(
        test::kMemoryPrelude, "static unsigned program(void) {\n", bodies[i], "}\nint main(void) { ",
        native.status == 0 ? "assert(program() == " + native.out + "u);" : "program();", " }\n");
    const test::CAnswer found = test::answer_for(text);
    EXPECT_EQ(found.verdict, native.status == 0 ? "safe" : "unsafe") << "program " << i << "\n"
                                                                     << bodies[i] << found.explanation;
    EXPECT_NE(found.vacuous, true) << bodies[i];
  }
}

}  // namespace
}  // namespace hone
