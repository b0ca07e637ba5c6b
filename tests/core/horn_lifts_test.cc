// Each pass by itself, on random finite systems: it keeps the verdict of the least model, and the certifier
// accepts on its input what it lifts.

#include <gtest/gtest.h>

#include "hone/analysis/invariants/guessing.h"
#include "hone/core/passes/array_cells.h"
#include "hone/core/passes/conversions.h"
#include "hone/formalisms/horn_writer.h"
#include "hone/solver/interpolation.h"
#include "hone/tests/support/random_horn.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

class HornLifts : public testing::Test, public Workbench {
 public:
  enum class Input : std::uint8_t { AsRead, Normalised, Linear, Arrays };

  void expect_lifts(Input kind, auto pass) {
    std::set<Verdict> seen;
    for (int round = 0; round < test_rounds(20) && !HasFailure(); ++round) {
      const HornShape shape{kind == Input::Linear || round % 3 == 0, kind == Input::Arrays || round % 5 == 4};
      const HornSystem read = random_horn(ctx, random(), shape);
      const HornSystem input = kind == Input::AsRead ? read : normalise(ctx, read, session.budget).form;
      SCOPED_TRACE(write_horn(ctx, input, session.budget));
      const auto made = pass(ctx, input, session.budget);
      require_well_formed(ctx, made.form);
      // Guessing gives strong models, and PDR alone weak ones.
      const Report report = verify(made.form, {{"engine", "pdr"},
                                               {"simplify", "none"},
                                               {"no-certify", "true"},
                                               {"guess-invariants", round % 2 == 0 ? "on" : "off"},
                                               {"timeout", "20"}});
      ASSERT_TRUE(report.evidence) << report.reason;
      seen.insert(report.verdict);
      if (kind == Input::Arrays && report.verdict == Verdict::Unsafe) continue;
      EXPECT_EQ(report.verdict == Verdict::Unsafe, derives_false(ctx, read));
      EXPECT_EQ(judge(input, lifted(made.lift, report.evidence.value(), round % 4 < 3)), "accepted");
    }
    EXPECT_EQ(seen.size(), 2);
  }

  /// A lift must also cope with finding no interpolant.
  template <class To>
  Evidence lifted(const Lift<HornSystem, To>& lift, const Evidence& evidence, bool interpolates) {
    if (const auto* found = std::get_if<typename To::Counterexample>(&evidence))
      return lift.counterexample(*found);
    Interpolator interpolator(*z3, {InterpolationMethod::Projection});
    return lift.invariant(std::get<typename To::Invariant>(evidence), [&](Term first, Term second) {
      return interpolates ? interpolator.binary(first, second) : std::nullopt;
    });
  }

  std::mt19937_64 random{test_seed()};
};

TEST_F(HornLifts, Normalise) { expect_lifts(Input::AsRead, normalise); }
TEST_F(HornLifts, Slice) { expect_lifts(Input::Normalised, slice); }
TEST_F(HornLifts, PropagateConstants) { expect_lifts(Input::Normalised, propagate_constants); }
TEST_F(HornLifts, DropUnusedArguments) { expect_lifts(Input::Normalised, drop_unused_arguments); }
TEST_F(HornLifts, InlinePredicates) { expect_lifts(Input::Normalised, inline_predicates); }
TEST_F(HornLifts, MergeParallelClauses) { expect_lifts(Input::Normalised, merge_parallel_clauses); }
TEST_F(HornLifts, Reverse) { expect_lifts(Input::Linear, reverse); }
TEST_F(HornLifts, AbstractArrays) { expect_lifts(Input::Arrays, abstract_arrays); }

TEST_F(HornLifts, ToProgram) {
  expect_lifts(Input::Linear, [](Context& in, const HornSystem& system, const Budget& budget) {
    return to_program(in, system, budget);
  });
}

TEST_F(HornLifts, AssumeInvariant) {
  expect_lifts(Input::Normalised, [&](Context& in, const HornSystem& system, const Budget& budget) {
    return assume_invariant(in, system, InvariantSearch(*z3, system, Guessing::Cases).run(), budget);
  });
}

TEST_F(HornLifts, AllSimplificationsTogether) {
  expect_lifts(Input::AsRead, [](Context& in, const HornSystem& system, const Budget& budget) {
    return simplify(in, system, Simplification::Inlining, budget);
  });
}

}  // namespace
}  // namespace hone::test
