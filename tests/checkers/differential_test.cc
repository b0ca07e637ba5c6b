// Every configuration against brute force, on random finite programs. RapidCheck shrinks what it finds.
// HONE_TEST_EFFORT and HONE_TEST_SEED make it a long run.

#include <chrono>
#include <random>

#include <absl/strings/match.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "hone/analysis/domains/explicit.h"
#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/checkers/testing/detail/random_program.h"
#include "hone/checkers/verifier.h"
#include "hone/core/passes/conversions.h"
#include "hone/tests/checkers/random_options.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

using test::Choices;
using test::choices_of;
using Decisions = std::vector<std::uint8_t>;

/// The form in which the verifier gets a program.
enum class As : std::uint8_t { Program, TransitionSystem, HornSystem };

Form converted(Session& session, const Program& program, As form) {
  if (form == As::TransitionSystem) return to_transition_system(session.ctx, program).form;
  if (form == As::HornSystem) return to_horn_system(session.ctx, program, session.budget).form;
  return program;
}

struct Trial {
  /// The program and what is wrong with its answer; empty if nothing is.
  std::string failure(const Decisions& decisions) const {
    Session session;
    const Program program = detail::random_program(session.ctx, decisions);
    const Report report = test::checked(session, converted(session, program, form), choices, extensions);
    const std::string fault = test::fault_in(report, choices, detail::can_reach_error(session.ctx, program));
    return fault.empty() ? "" : detail::listing(session.ctx, program) + fault;
  }

  /// The failure on the simplest program that shrinking finds.
  std::string shrunken_failure(const Decisions& decisions) const {
    if (std::string first = failure(decisions);
        first.empty() || absl::StrContains(first, "time limit reached"))
      return first;
    // An attempt can take the whole time limit, and there can be thousands.
    const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    const auto simpler = [](const Decisions& from) {
      return rc::seq::concat(rc::shrink::removeChunks(from),
                             rc::shrink::eachElement(from, [](std::uint8_t value) {
                               return rc::shrink::towards<std::uint8_t>(value, 0);
                             }));
    };
    const auto fails = [&](const Decisions& candidate) {
      const std::string found = std::chrono::steady_clock::now() < end ? failure(candidate) : "";
      return !found.empty() && !absl::StrContains(found, "time limit reached");
    };
    return failure(
        rc::shrinkable::findLocalMin(rc::shrinkable::shrinkRecur(decisions, simpler), fails).first);
  }

  Choices choices;
  Extensions extensions = {};
  As form = As::Program;
};

class Differential : public testing::Test {
 public:
  void expect_agreement(const Choices& base, int rounds, As form = As::Program) {
    for (int round = 0; round < test_rounds(rounds) && test::is_possible(base) && !HasFailure(); ++round) {
      const Trial trial{test::varied(base, random), {}, form};
      const std::string failure = trial.shrunken_failure(detail::random_decisions(random()));
      EXPECT_TRUE(failure.empty()) << failure;
    }
  }

  std::mt19937_64 random{test_seed()};
};

TEST_F(Differential, EveryEngine) {
  for (const std::string& engine : test::untimed_engines()) expect_agreement({{"engine", engine}}, 10);
}

TEST_F(Differential, EveryEngineOnTransitionSystems) {
  // With the location as a number, cvc5 takes many seconds over guessing and acceleration.
  for (const std::string& engine : test::untimed_engines())
    expect_agreement({{"engine", engine}, {"solver", "z3"}, {"abstraction-solver", "z3"}}, 5,
                     As::TransitionSystem);
}

TEST_F(Differential, EveryEngineOnHornSystems) {
  for (const std::string& engine : test::untimed_engines())
    expect_agreement({{"engine", engine}}, 5, As::HornSystem);
}

TEST_F(Differential, EveryDomainWithEveryRefinement) {
  for (const std::string& refinement : choices_of("refinement")) {
    for (const std::string& domain : choices_of("domain"))
      expect_agreement(
          {{"domain", domain}, {"refinement", refinement}, {"reverse", "off"}, {"array-cells", "off"}}, 3);
    expect_agreement({{"abstractor", "impact"}, {"refinement", refinement}}, 3);
  }
}

struct CoversTooMuch : ExplicitDomain {
  using ExplicitDomain::ExplicitDomain;
  static bool leq(const State& /*state*/, const State& /*other*/) { return true; }
  static std::size_t key(const State& /*state*/, std::size_t /*shape*/) { return 0; }
};

TEST_F(Differential, FindsAndShrinksAnUnsoundDomainThatIsNotCertified) {
  const Trial trial{
      {{"domain", "unit"}, {"no-certify", "true"}, {"initprec", "allvars"}, {"encoding", "sbe"}},
      {.domain = [](Backend& backend) { return AnyDomain(CoversTooMuch(backend)); }}};
  Decisions decisions;
  for (std::uint64_t seed = 0; trial.failure(decisions).empty(); ++seed) {
    ASSERT_LT(seed, 2000);
    decisions = detail::random_decisions(seed);
  }
  const std::string shrunken = trial.shrunken_failure(decisions);
  EXPECT_THAT(shrunken, testing::HasSubstr("answer: safe"));
  EXPECT_LT(shrunken.size(), trial.failure(decisions).size());
}

}  // namespace
}  // namespace hone
