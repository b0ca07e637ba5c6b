#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/core/passes/conversions.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

using testing::HasSubstr;
using Step = Induction::Step;

constexpr const char* kBase = "a run of fewer than";
constexpr const char* kStep = "a path of";

/// Each example is judged as a transition system, and as a program with one more step at the start.
class KInduction : public testing::TestWithParam<bool>, public Workbench {
 public:
  static bool as_program() { return GetParam(); }

  Form form_of(const TransitionSystem& system) {
    return as_program() ? Form(to_program(ctx, system, session.budget).form) : system;
  }

  /// Claims the property itself.
  std::string judged(const TransitionSystem& system, Induction induction) {
    const Term good = ctx.negate(system.bad);
    if (!as_program()) return judge(system, TransitionSystem::Invariant{good, induction});
    return judge(form_of(system), Program::Invariant{{{1, good}}, induction});
  }

  /// Three values go round, so `a` is 0 again after three steps.
  TransitionSystem rotation(const std::string& initial) {
    return sts("var a : int  var b : int  var c : int  initial " + initial +
                   "  transition a' = b and b' = c and c' = a",
               "a = 0");
  }

  /// 1 is unreachable, but can stay as it is for any time before it goes on to 2.
  TransitionSystem lingering() {
    return sts("var x : int  initial x = 0  transition x' = x or x = 1 and x' = 2", "x /= 2");
  }

  TransitionSystem counter(const std::string& always) {
    return sts("var x : int  initial x = 0  transition x < 3 and x' = x + 1", always);
  }

  static Induction induction_of(const Report& report) {
    const Evidence& evidence = report.evidence.value();
    return as_program() ? std::get<Program::Invariant>(evidence).induction
                        : std::get<TransitionSystem::Invariant>(evidence).induction;
  }
};

TEST_P(KInduction, KMustBeLargeEnough) {
  const TransitionSystem system = rotation("a = 0 and b = 0 and c = 0");
  EXPECT_EQ(judged(system, {3}), "accepted");
  EXPECT_EQ(judged(system, {7}), "accepted");
  EXPECT_THAT(judged(system, {2}), HasSubstr(kStep));
  EXPECT_THAT(judged(system, {2, Step::SimplePaths}), HasSubstr(kStep));
  for (const Step step : {Step::AllPaths, Step::SimplePaths, Step::NoLongerRun})
    EXPECT_EQ(judged(system, {0, step}), "k is 0");
}

TEST_P(KInduction, EachStateOfTheBaseCaseCounts) {
  for (const char* initial : {"b = 0 and c = 0", "a = 0 and c = 0", "a = 0 and b = 0"}) {
    EXPECT_THAT(judged(rotation(initial), {as_program() ? 4U : 3U}), HasSubstr(kBase)) << initial;
    for (std::uint32_t k = 1; k < 4; ++k) EXPECT_NE(judged(rotation(initial), {k}), "accepted") << initial;
  }
}

TEST_P(KInduction, SimplePathsAreAssumedOnlyIfClaimed) {
  EXPECT_EQ(judged(lingering(), {2, Step::SimplePaths}), "accepted");
  EXPECT_THAT(judged(lingering(), {1, Step::SimplePaths}), HasSubstr(kStep));
  EXPECT_THAT(judged(lingering(), {9}), HasSubstr(kStep));
}

TEST_P(KInduction, NoLongerRunMeansNone) {
  // The program also has to start, and could go on to the error.
  const std::uint32_t too_long = as_program() ? 5 : 4;
  EXPECT_EQ(judged(counter("x /= -1"), {too_long, Step::NoLongerRun}), "accepted");
  EXPECT_THAT(judged(counter("x /= -1"), {too_long - 1, Step::NoLongerRun}), HasSubstr("a run takes"));
  EXPECT_THAT(judged(lingering(), {9, Step::NoLongerRun}), HasSubstr("a run takes"));
  for (std::uint32_t k = 1; k < 8; ++k)
    EXPECT_NE(judged(counter("x /= 3"), {k, Step::NoLongerRun}), "accepted") << k;
}

TEST_P(KInduction, TheClaimMustExcludeTheError) {
  const Form form = form_of(counter("x /= 3"));
  for (const Step step : {Step::AllPaths, Step::SimplePaths, Step::NoLongerRun}) {
    for (const std::uint32_t k : {2, 9}) {
      const Induction induction{k, step};
      EXPECT_NE(judge(form, as_program() ? Evidence(Program::Invariant{{{1, kTrue}}, induction})
                                         : TransitionSystem::Invariant{kTrue, induction}),
                "accepted");
    }
  }
}

TEST_P(KInduction, OnlyStatesWithinTheConstraintExist) {
  TransitionSystem system = counter("x /= 3");
  system.constraint = formula("(distinct x 2)");
  EXPECT_EQ(judged(system, {2}), "accepted");
  EXPECT_EQ(judged(system, {3, Step::NoLongerRun}), "accepted");
}

TEST_P(KInduction, TheEnginesSayWhichInductionTheyNeeded) {
  const Options kind{{"engine", "kind"}, {"guess-invariants", "off"}};
  EXPECT_EQ(induction_of(verify(form_of(rotation("a = 0 and b = 0 and c = 0")), kind)), Induction{3});
  EXPECT_EQ(induction_of(verify(form_of(lingering()), kind)).step, Step::SimplePaths);
  EXPECT_EQ(
      induction_of(verify(form_of(counter("x /= -1")), {{"engine", "bmc"}, {"guess-invariants", "off"}}))
          .step,
      Step::NoLongerRun);
}

INSTANTIATE_TEST_SUITE_P(Forms, KInduction, testing::Bool(),
                         [](const auto& of) { return of.param ? "Program" : "TransitionSystem"; });

TEST(AnyKInduction, IsRejectedOnAnUnsafeProgram) {
  Workbench bench;
  for (int round = 0; round < test_rounds(12); ++round) {
    const Program program = bench.random_program(round);
    if (!detail::can_reach_error(bench.ctx, program)) continue;
    Program::Invariant claim;
    for (LocationId at = 0; at < program.locations.size(); ++at) claim.at[at] = kTrue;
    const TransitionSystem system = to_transition_system(bench.ctx, program).form;
    for (const Step step : {Step::AllPaths, Step::SimplePaths, Step::NoLongerRun}) {
      claim.induction = {static_cast<std::uint32_t>(1 + (round % 5)), step};
      EXPECT_NE(bench.judge(program, claim), "accepted");
      EXPECT_NE(
          bench.judge(system, TransitionSystem::Invariant{bench.ctx.negate(system.bad), claim.induction}),
          "accepted");
    }
  }
}

TEST(AnyKInduction, IsLeftUndecidedPastTheDeepestUnrolling) {
  const TransitionSystem::Invariant claim{kTrue, {Induction::kMaxDepth + 1}};
  EXPECT_EQ(Workbench().validate(TransitionSystem(), claim).status, Certification::Status::Undecided);
}

TEST(AnyKInduction, IsStrengthenedToAPlainModelOfHornClauses) {
  Workbench bench;
  const auto looping = [&](const std::string& guard) {
    const std::string all = "(assert (forall ((a Int) (b Int) (c Int) (n Int)) ";
    return bench.horn("(declare-fun p (Int Int Int Int) Bool) (assert (p 0 0 0 0))" + all +
                      "(=> (and (p a b c n) " + guard + ") (p b c a (+ n 1)))))" + all +
                      "(=> (p a b c n) (= a 0))))");
  };
  for (const auto& [engine, guard] : {std::pair("kind", "true"), {"bmc", "(< n 4)"}}) {
    const Report report =
        bench.verify(looping(guard), {{"engine", engine}, {"simplify", "none"}, {"guess-invariants", "off"}});
    ASSERT_TRUE(report.certified) << report.reason;
    EXPECT_TRUE(bench.entails(std::get<HornSystem::Invariant>(report.evidence.value()).definitions[0],
                              bench.formula("(= x1 x2 x3 0)")));
  }
}

}  // namespace
}  // namespace hone::test
