// Every engine against the least model, on random finite Horn systems.

#include <algorithm>
#include <array>

#include <absl/strings/match.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/passes/horn_passes.h"
#include "hone/formalisms/formats.h"
#include "hone/formalisms/horn_writer.h"
#include "hone/tests/checkers/random_options.h"
#include "hone/tests/support/random_horn.h"
#include "hone/tests/support/random_terms.h"

namespace hone::test {
namespace {

class HornDifferential : public testing::Test {
 public:
  void expect_agreement(const Choices& base, HornShape shape, int rounds) {
    for (int round = 0; round < test_rounds(rounds) && is_possible(base) && !HasFailure(); ++round) {
      Session session;
      const HornSystem system = random_horn(session.ctx, random(), shape);
      Choices choices = varied(base, random);
      const Report report = checked(session, system, choices);
      // Array cells make a clause non-linear that reads two of them.
      const bool branches = !is_linear(system) || (shape.arrays && choices["array-cells"] == "on");
      if (branches && follows_paths(choices) && absl::StrContains(report.reason, "non-linear Horn clause"))
        continue;
      // cvc5 refuses a chain of stores that joins two different constant arrays.
      if (shape.arrays && searches_with_cvc5(choices) && report.rejections.empty() &&
          absl::StrContains(report.reason, "the solver cannot decide"))
        continue;
      const std::string fault = fault_in(report, choices, derives_false(session.ctx, system));
      EXPECT_TRUE(fault.empty()) << fault << "\n" << write_horn(session.ctx, system, session.budget);
    }
  }

  static bool searches_with_cvc5(const Choices& choices) {
    return std::ranges::any_of(choices, [](const auto& choice) { return choice.second == "cvc5"; });
  }

  static bool follows_paths(Choices choices) {
    const std::set<std::string> unrolling{"bmc", "kind", "imc", "accel", "simulate"};
    return unrolling.contains(choices["engine"]) || choices["reverse"] == "on";
  }

  std::mt19937_64 random{test_seed()};
};

TEST_F(HornDifferential, EveryEngineOnLinearClauses) {
  for (const std::string& engine : untimed_engines())
    expect_agreement({{"engine", engine}}, {.linear = true}, 8);
}

TEST_F(HornDifferential, EveryEngineOnNonLinearClauses) {
  for (const std::string& engine : untimed_engines())
    expect_agreement({{"engine", engine}, {"reverse", "off"}}, {}, 8);
}

TEST_F(HornDifferential, EveryEngineOnArrays) {
  for (const std::string& engine : untimed_engines()) {
    for (const bool linear : {true, false}) expect_agreement({{"engine", engine}}, {linear, true}, 2);
  }
}

TEST_F(HornDifferential, EveryDomainOnDerivationTrees) {
  for (const std::string& domain : choices_of("domain"))
    expect_agreement({{"domain", domain}, {"simplify", "none"}, {"reverse", "off"}, {"array-cells", "off"}},
                     {}, 4);
}

TEST_F(HornDifferential, EveryRefinementOnDerivationTrees) {
  for (const std::string& refinement : choices_of("refinement")) {
    for (const char* engine : {"cegar", "ic3ia"})
      expect_agreement({{"engine", engine},
                        {"refinement", refinement},
                        {"simplify", "none"},
                        {"guess-invariants", "off"},
                        {"reverse", "off"},
                        {"array-cells", "off"}},
                       {}, 1);
  }
}

/// Safe only because of its second premise.
Form two_premises(Context& ctx) {
  return read_model(ctx, Source("m.smt2", R"((declare-fun p (Int) Bool) (declare-fun q (Int) Bool)
    (assert (p 0)) (assert (q 0))
    (assert (forall ((x Int) (y Int)) (=> (and (p x) (q y) (= y 1)) false))))"));
}

TEST(DerivationTrees, VariablesAloneRefineAPremiseBesideThePath) {
  Session session;
  const Report report = checked(
      session, two_premises(session.ctx),
      {{"domain", "expl"}, {"refinement", "unsat-core"}, {"simplify", "none"}, {"guess-invariants", "off"}});
  EXPECT_EQ(report.verdict, Verdict::Safe) << report.reason;
}

TEST(DerivationTrees, APortfolioThatGivesUpNamesEachReason) {
  Session session;
  const Options options{{"simplify", "none"},
                        {"guess-invariants", "off"},
                        {"portfolio", "engine=bmc; engine=cegar domain=unit"}};
  const Report report = Verifier(session, options).check(two_premises(session.ctx));
  EXPECT_THAT(report.reason, testing::ContainsRegex("non-linear Horn clause.*; no progress"));
}

TEST_F(HornDifferential, TheRandomSystemsHaveBothVerdicts) {
  constexpr int rounds = 100;
  Context ctx;
  int unsafe = 0;
  for (int seed = 0; seed < rounds; ++seed) unsafe += derives_false(ctx, random_horn(ctx, seed, {})) ? 1 : 0;
  EXPECT_NEAR(unsafe, 50, 25);
}

}  // namespace
}  // namespace hone::test
