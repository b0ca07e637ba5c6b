#include "hone/analysis/domains/octagon.h"

#include <absl/strings/substitute.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/analysis/domains/any_domain.h"
#include "hone/analysis/domains/explicit.h"
#include "hone/analysis/domains/interval.h"
#include "hone/analysis/domains/product.h"
#include "hone/analysis/edge_lts.h"
#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/checkers/testing/domain_laws.h"
#include "hone/tests/analysis/search_support.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

AnyDomain octagons_and_values(Backend& backend) {
  Context& ctx = backend.ctx();
  const auto not_a_number = [&ctx](Term variable) { return !ctx.sort(variable).is_numeric(); };
  return AnyDomain(
      Product(ctx, Joint(ctx), ExplicitDomain(backend, {256, not_a_number}), OctagonDomain(backend)));
}

class Octagons : public testing::Test, public test::Workbench {
 public:
  using State = OctagonDomain::State;

  OctagonDomain::Prec tracking(const std::string& text) {
    const Term hint = formula(text);
    return domain.refine({}, {hint, variables_of(ctx, hint)});
  }

  State hull(Term condition, const OctagonDomain::Prec& precision) {
    std::vector<State> found;
    domain.post({}, Relation(condition), precision, [&](State state) { found.push_back(std::move(state)); });
    EXPECT_EQ(found.size(), 1);
    return found.at(0);
  }

  std::string verdict(const Program& program, AnyDomain chosen) {
    ProgramLts lts(detail::EdgeLts(ctx, program, session.budget).relations());
    return test::search_and_certify(*this, lts, chosen);
  }

  OctagonDomain domain{*z3};
};

TEST(OctagonLaws, HoldAloneAndBesideValues) {
  const auto programs = static_cast<std::size_t>(test_rounds(15));
  EXPECT_EQ(broken_law<OctagonDomain>({LawOptions::Precise::Never, programs, test_seed()}), std::nullopt);
  EXPECT_EQ(broken_law(octagons_and_values, {LawOptions::Precise::OnSingleStates, programs, test_seed()}),
            std::nullopt);
}

TEST_F(Octagons, AStepAndAJoinGiveTheTightestOctagonRoundSomePoints) {
  const Term x = variable("x");
  const Term y = variable("y");
  const OctagonDomain::Prec precision = tracking("(<= x y)");
  ASSERT_EQ(precision.thresholds.size(), 8);
  std::mt19937_64 random(test_seed());
  for (int round = 0; round < test_rounds(20); ++round) {
    State expected;
    std::optional<State> joined;
    std::vector<Term> points;
    for (int i = 0; i <= round % 4; ++i) {
      std::map<Term, Number> at;
      for (const Term coordinate : {x, y}) at[coordinate] = static_cast<std::int64_t>(random() % 21) - 10;
      points.push_back(ctx.all({ctx.eq(x, ctx.integer(at[x])), ctx.eq(y, ctx.integer(at[y]))}));
      for (const auto& [direction, stops] : precision.thresholds) {
        const OctagonDomain::Bound here{at[direction.variable] * direction.sign +
                                        at[direction.other] * direction.other_sign};
        OctagonDomain::Bound& most = expected.try_emplace(direction, here).first->second;
        most = std::max(most, here);
      }
      const State point = hull(points.back(), precision);
      joined = joined ? OctagonDomain::merge(*joined, point, precision) : point;
    }
    EXPECT_TRUE(hull(ctx.any(points), precision) == expected) << round;
    EXPECT_TRUE(joined == expected) << round;
  }
}

TEST_F(Octagons, RealBoundsAreExactAndMayBeStrict) {
  variable("r", Sort::real());
  variable("s", Sort::real());
  const std::string region = "(and (< (* 3 (- r s)) 1) (<= (* 7 s) 2))";
  const State state = hull(formula(region), tracking("(< r s)"));
  EXPECT_TRUE(equivalent(domain.formula(state), region));
  const State closed = hull(formula("(and (<= (* 3 (- r s)) 1) (<= (* 7 s) 2))"), tracking("(< r s)"));
  EXPECT_TRUE(OctagonDomain::leq(state, closed));
  EXPECT_FALSE(OctagonDomain::leq(closed, state));
}

TEST_F(Octagons, WideningStopsAtThresholdsAndThenGivesUp) {
  variable("x");
  variable("y");
  const OctagonDomain::Prec precision = tracking("(<= (- x y) 100)");
  const auto widened = [&](const std::string& high) {
    const State ancestor = hull(formula("(= (- x y) 1)"), precision);
    return domain.formula(
        OctagonDomain::widen(ancestor, hull(formula("(= (- x y) " + high + ")"), precision), precision));
  };
  EXPECT_TRUE(equivalent(widened("2"), "(<= 1 (- x y) 99)"));
  EXPECT_TRUE(equivalent(widened("500"), "(<= 101 (- x y))"));
}

TEST_F(Octagons, ProveWhatIntervalsCannot) {
  for (const auto& [sort, step] : {std::pair("int", "1"), {"rat", "1%2"}}) {
    const Program program = cfa(absl::Substitute(R"(var x : $0  var y : $0  init loc a  loc head  error loc e
        a -> head { y := x }  head -> head { y := y + $1 }  head -> head { assume x + $1 <= y  x := x + $1 }
        head -> e { assume y < x })",
                                                 sort, step));
    EXPECT_EQ(verdict(program, AnyDomain(OctagonDomain(*z3))), "safe") << sort;
    EXPECT_THAT(verdict(program, AnyDomain(IntervalDomain(*z3))), testing::HasSubstr("no progress")) << sort;
  }
}

TEST_F(Octagons, KeepASumThroughALongLoopAndFindAnErrorInAShortOne) {
  const auto transfer = [&](const std::string& total, const std::string& bad) {
    return cfa("var x : int  var y : int  init loc a  loc head  error loc e  a -> head { x := " + total +
               "  y := 0 }  head -> head { assume x > 0  x := x - 1  y := y + 1 }  head -> e { assume " +
               bad + "}");
  };
  EXPECT_EQ(verdict(transfer("1000000", "x + y /= 1000000"), AnyDomain(OctagonDomain(*z3))), "safe");
  EXPECT_EQ(verdict(transfer("9", "y = 2 * x"), AnyDomain(OctagonDomain(*z3))), "unsafe");
}

TEST_F(Octagons, RandomProgramsAgreeWithBruteForce) {
  int undecided = 0;
  const int programs = test_rounds(25);
  for (int index = 0; index < programs; ++index) {
    const Program program = random_program(index);
    const std::string found = verdict(program, octagons_and_values(*z3));
    if (found.starts_with("no progress")) {
      ++undecided;
    } else {
      EXPECT_EQ(found, detail::can_reach_error(ctx, program) ? "unsafe" : "safe") << index;
    }
  }
  EXPECT_LE(undecided, programs / 5);
}

}  // namespace
}  // namespace hone
