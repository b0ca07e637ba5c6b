// Every engine on random threads, against an operational machine.

#include <absl/strings/str_join.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/formalisms/cat/cat.h"
#include "hone/tests/checkers/c_programs.h"
#include "hone/tests/checkers/random_options.h"
#include "hone/tests/checkers/stored_verdict.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/random_threads.h"

namespace hone {
namespace {

using test::RandomThreads;

class ThreadsDifferential : public testing::Test {
 public:
  enum class Decides : std::uint8_t { Always, Sometimes };

  RandomThreads next_program(RandomThreads::Shape shape = {}) { return {random(), shape}; }

  void expect_agreement(const RandomThreads& program, const test::Choices& choices, Decides decides,
                        Sort numbers = Sort::bit_vector(2), const std::string& model = "sc") {
    SCOPED_TRACE(absl::StrJoin(choices, " ", absl::PairFormatter("=")) + "\n" + program.in_c(true));
    test::Workbench bench;
    ConcurrentProgram form = program.form(bench.ctx, numbers);
    form.memory_model = memory_model_named(model);
    Options options;
    for (const auto& [name, value] : choices) options.set(name, value);
    const Verdict verdict = test::stored_verdict(bench, form, options);
    ++counts[verdict];
    if (verdict == Verdict::Unknown && decides == Decides::Sometimes) return;
    const bool can_fail = program.can_fail(RandomThreads::Failure::Assertion, model == "tso");
    EXPECT_EQ(verdict, can_fail ? Verdict::Unsafe : Verdict::Safe);
  }

  std::mt19937_64 random{test_seed()};
  std::map<Verdict, int> counts;
};

TEST_F(ThreadsDifferential, OrderingWithAndWithoutLoops) {
  for (int round = 0; round < test_rounds(50) && !HasFailure(); ++round) {
    expect_agreement(next_program({.has_loops = false}), {{"engine", "ordering"}}, Decides::Always);
    expect_agreement(next_program(), {{"engine", "ordering"}, {"max-depth", "2"}}, Decides::Sometimes);
  }
  EXPECT_GT(std::min(counts[Verdict::Safe], counts[Verdict::Unsafe]), 10);
}

TEST_F(ThreadsDifferential, OrderingUnderTsoAgainstStoreBuffers) {
  for (int round = 0; round < test_rounds(150) && !HasFailure(); ++round)
    expect_agreement(next_program({.has_sections = false, .has_loops = false}), {{"engine", "ordering"}},
                     Decides::Always, Sort::bit_vector(2), "tso");
}

// Few random programs can tell the two models apart, so these are made around the pattern that does.
TEST_F(ThreadsDifferential, OrderingUnderTsoWhereBuffersShow) {
  using enum RandomThreads::Instruction::Kind;
  int differences = 0;
  for (int round = 0; round < test_rounds(60) && !HasFailure(); ++round) {
    RandomThreads program = next_program();
    const auto between = [&] {
      constexpr std::array kinds{Load, Load, Load, Store, Store, Fence, Exchange};
      return RandomThreads::Instruction{kinds.at(random() % kinds.size()),
                                        random() % 2 == 0 ? 2 : random() % 2, 0, 1};
    };
    program.threads = {{{Start, 1},
                        {Store, 0, 0, 1},
                        between(),
                        {Load, 1, 1},
                        {Join, 1},
                        {Load, 2, 0},
                        {Branch, 8, 0, 2},
                        {Fail, 0, 1, 0}},
                       {{Store, 1, 0, 1}, between(), {Load, 0, 1}, {Store, 2, 1, 1}}};
    differences += program.can_fail() == program.can_fail(RandomThreads::Failure::Assertion, true) ? 0 : 1;
    expect_agreement(program, {{"engine", "ordering"}}, Decides::Always, Sort::bit_vector(2), "tso");
  }
  EXPECT_GT(differences, 5);
}

TEST_F(ThreadsDifferential, SchedulesFindOnlyRealBugs) {
  for (int round = 0; round < test_rounds(8) && !HasFailure(); ++round) {
    RandomThreads program = next_program({.has_twins = round % 2 == 0});
    while (!program.can_fail()) program = next_program(program.shape);
    expect_agreement(program, {{"engine", "schedules"}}, Decides::Sometimes);
  }
  EXPECT_GT(counts[Verdict::Unsafe], counts[Verdict::Unknown]);
}

TEST_F(ThreadsDifferential, EveryEngineWithAndWithoutReduction) {
  const auto next_small_program = [&] {
    for (;;) {
      RandomThreads program = next_program();
      const auto& threads = program.threads;
      if (threads.size() <= 3 && threads[0].size() * threads[1].size() * threads[2].size() <= 100)
        return program;
    }
  };

  for (const std::string& engine : test::choices_of("engine")) {
    if (std::set<std::string>{"zones", "ordering", "schedules", "walk", "state-equation", "stubborn"}
            .contains(engine))
      continue;
    const bool is_complete = engine == "bit-ic3" || engine == "pdr" || engine == "auto";
    const Decides decides = is_complete ? Decides::Always : Decides::Sometimes;
    const Sort sort = engine.starts_with("bit-") || engine == "symex" || engine == "mdd" ? Sort::bit_vector(2)
                                                                                         : Sort::integer();
    for (int round = 0; round < test_rounds(1) && !HasFailure(); ++round) {
      const RandomThreads program = next_small_program();
      for (const char* threads : {"interleaved", "reduced", "abstracted"})
        expect_agreement(program,
                         {{"engine", engine}, {"threads", threads}, {"max-depth", is_complete ? "0" : "8"}},
                         decides, sort);
    }
  }
}

TEST_F(ThreadsDifferential, ReductionKeepsEveryFailure) {
  for (int round = 0; round < test_rounds(30) && !HasFailure(); ++round)
    expect_agreement(next_program({.has_loops = round % 2 == 0}),
                     {{"engine", "boxes"}, {"threads", round % 3 == 0 ? "abstracted" : "reduced"}},
                     Decides::Sometimes, Sort::integer());
  EXPECT_GT(std::min(counts[Verdict::Safe], counts[Verdict::Unsafe]), 2);
}

TEST_F(ThreadsDifferential, ModularProofsAreOnlyOfSafePrograms) {
  for (int round = 0; round < test_rounds(30) && !HasFailure(); ++round)
    expect_agreement(next_program({.has_twins = round % 2 == 0}), {{"engine", "pdr"}, {"threads", "modular"}},
                     Decides::Sometimes, Sort::integer());
  EXPECT_GT(counts[Verdict::Safe], 3);
}

using CThreadsDifferential = test::CPrograms;

TEST_F(CThreadsDifferential, AssertionsRacesAndDeadlocks) {
  using enum RandomThreads::Failure;
  std::mt19937_64 random(test_seed());
  for (int round = 0; round < test_rounds(25) && !HasFailure(); ++round) {
    const RandomThreads program(random(), {.has_loops = false});
    for (const auto& [failure, checks] :
         {std::pair{Assertion, "none"}, {Race, "race"}, {Deadlock, "deadlock"}}) {
      const std::string text = program.in_c(failure == Assertion);
      EXPECT_EQ(test::answer_for(text, {{"checks", checks}, {"engine", "ordering"}}).verdict,
                program.can_fail(failure) ? "unsafe" : "safe")
          << checks << "\n"
          << text;
    }
  }
}

}  // namespace
}  // namespace hone
