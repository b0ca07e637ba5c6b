// Domains, hunt, prove and cover.

#include "hone/tests/checkers/sysml/support.h"

namespace hone::sysml::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

Report with_free_x(const std::string& members, Flags flags = {}, const std::string& after = "") {
  flags.emplace_back("free", "x");
  return check("part def P { " + members + " } " + after, flags);
}

TEST(SysmlDomains, ComeFromTypesConstraintsAssumptionsAndTheFallback) {
  const Report report = check(R"(enum def E { a; b; }
    part def P {
      attribute n : Natural; attribute e : E; attribute x : Real; attribute y : MassValue = 5 [g]; attribute d = 2 * y;
      assert constraint c { x >= -3 and x < 8 and n >= 0 and e == e }
    }
    requirement def R { subject p : P; assume constraint { p.d <= 1 [kg] } require constraint { true } })",
                              {{"free", "n,e,x,y"}, {"fallback", "50"}, {"tier", "hunt"}});
  const auto ends = [&](std::size_t i) {
    return std::tuple(report.domains.at(i).lo, report.domains.at(i).hi, report.domains.at(i).is_fallback);
  };
  EXPECT_EQ(ends(0), std::tuple(0, 50, true));
  EXPECT_THAT(report.domains[1].literals, ElementsAre("a", "b"));
  EXPECT_EQ(ends(2), std::tuple(-3, 8, false));
  EXPECT_EQ(ends(3), std::tuple(-50, 500, true));
  EXPECT_EQ(report.domains[3].unit, "g");
  EXPECT_THAT(report.domains[3].mined_from, Contains(HasSubstr("solver")));
}

TEST(SysmlHunt, ProbesOutsideADomainThatAnAssertGave) {
  const Report report =
      with_free_x("attribute x : Real; assert constraint c { x >= 0 and x <= 10 }", {{"tier", "hunt"}});
  EXPECT_THAT(texts_of(report.counterexamples.at(0).bindings), ElementsAre("x = -1"));
  EXPECT_THAT(report.boundaries,
              ElementsAre(testing::Field(&Boundary::value, 0), testing::Field(&Boundary::value, 10)));
}

TEST(SysmlHunt, ShrinksAndBisects) {
  const Report report = with_free_x(
      "attribute x : Real; assert constraint c { x < 0 or x * x < 2 or x > 1.5 }", {{"tier", "hunt"}});
  EXPECT_THAT(texts_of(report.counterexamples.at(0).bindings), ElementsAre("x = 1.5"));
  EXPECT_EQ(report.boundaries.at(0).value, Number::parse("1.414213562"));
  EXPECT_THAT(texts_of(with_free_x("attribute x : Integer; assert constraint { x * 3 < 1000 }")
                           .counterexamples.at(0)
                           .bindings),
              ElementsAre("x = 334"));
}

TEST(SysmlHunt, IsCleanAndNeverProven) {
  const Report report =
      with_free_x("attribute x : Real; assert constraint { x * x >= 0 }", {{"tier", "hunt"}});
  EXPECT_EQ(report.status, Status::Clean);
  EXPECT_TRUE(report.is_conclusive);
}

TEST(SysmlHunt, VacuousGroundIsNoFailureAndNoPass) {
  const Report report = with_free_x(
      "attribute x : Real;", {},
      "requirement def R { subject p : P; assume constraint { p.x < p.x } require constraint { false } }");
  EXPECT_EQ(report.status, Status::Clean);
  EXPECT_FALSE(report.is_conclusive);
  EXPECT_THAT(report.vacuous, ElementsAre("R"));
}

TEST(SysmlProve, ChecksThatOnlyFailTogetherAreNotProven) {
  const Report report =
      with_free_x("attribute x : Real; assert constraint a { x <= 5 } assert constraint b { 2 * x <= 10 }",
                  {{"tier", "prove"}});
  EXPECT_THAT(proofs_of(report), ElementsAre("a: proven-safe, conditional", "b: proven-safe, conditional"));
  EXPECT_THAT(report.violations, ElementsAre("a", "b"));
  EXPECT_EQ(report.bounds.at(0).value, 5);
  EXPECT_THAT(report.bounds.at(0).binding_constraint, IsEmpty());
}

TEST(SysmlProve, OnlyASelectedRequirementFramesTheAsserts) {
  const std::string members = "attribute x : Real; assert constraint a { x <= 10 }";
  const std::string requirement =
      "requirement def R { subject p : P; assume constraint { p.x <= 5 } require constraint c { p.x < 6 } }";
  EXPECT_EQ(with_free_x(members, {{"requirement", "R"}}, requirement).status, Status::Proven);
  EXPECT_THAT(with_free_x(members, {}, requirement).violations, ElementsAre("a"));
  EXPECT_THAT(with_free_x(members, {{"tier", "hunt"}}, requirement).violations, ElementsAre("a"));
}

TEST(SysmlProve, BoundsAreExact) {
  const auto bound = [](const char* type, const std::string& condition) {
    const Report report = check(std::string("part def P { attribute x : ") + type +
                                    "; attribute y : Real; assert constraint c { " + condition + " } }",
                                {{"free", "x,y"}, {"tier", "prove"}});
    if (report.bounds.empty() || report.bounds[0].attribute != "x") return report.gaps.at(0);
    const Bound& found = report.bounds[0];
    return found.value ? (found.is_attained ? "<= " : "< ") + found.value->to_string() + " by " +
                             found.binding_constraint
                       : "none";
  };
  EXPECT_EQ(bound("Real", "3 * x < 1"), "< 1/3 by c");
  EXPECT_EQ(bound("Real", "x + y <= 2 and y >= 0.5 or x == 7"), "<= 7 by c");
  EXPECT_EQ(bound("Integer", "2 * x < 9 and x % 3 == 0"), "<= 3 by c");
  EXPECT_EQ(bound("Real", "x * x <= 2.25"), "<= 3/2 by c");
  EXPECT_EQ(bound("Real", "x >= y"), "none");
  EXPECT_THAT(bound("Real", "x * x <= 2"), HasSubstr("not found as a fraction"));
}

TEST(SysmlProve, WhatCannotBeEncodedIsAGapForThatQueryAlone) {
  const Report report =
      with_free_x("attribute x : Real; assert constraint a { sin(x) < 2 } assert constraint b { x + 1 > x }");
  EXPECT_THAT(proofs_of(report), ElementsAre("a: unknown", "b: proven-safe"));
  EXPECT_THAT(report.gaps, Contains(HasSubstr("a is not encodable")));
  EXPECT_EQ(report.status, Status::Clean);
}

TEST(SysmlProve, AGapThatCanBeReachedLeavesTheCheckUnknown) {
  for (const char* members : {"attribute x : Real; assert constraint c { if x > 0 ? one > 1 else (if x < -5 "
                              "? other > 1 else true) }",
                              "attribute x : Real; part ws[1..4] { attribute m = 1; } assert constraint c { "
                              "sum(ws.m) < 2 or x < -5 }"}) {
    EXPECT_THAT(proofs_of(with_free_x(members)), ElementsAre("c: unknown")) << members;
    EXPECT_THAT(with_free_x(members).bounds, IsEmpty());
  }
}

constexpr const char* kKit = R"(
part def Cell { attribute volts; }
variation part def Pack :> Cell { variant part low { :>> volts = 1; } variant part mid { :>> volts = 2; } variant part high { :>> volts = 3; } }
part def P {
  part a : Pack[4]; part b : Pack; part c : Pack;
  assert constraint same { a.volts == b.volts }
  assert constraint enough { sum(a.volts) + b.volts + c.volts > 6 }
}
part fixed : P { :>> a = Pack::high; :>> b = Pack::high; })";

TEST(SysmlCover, MeasuresRecallAgainstEveryMix) {
  const Coverage coverage = check(kKit).coverage.value_or(Coverage());
  EXPECT_EQ(coverage.rows.size(), 9);
  EXPECT_EQ(coverage.exhaustive, 27);
  EXPECT_EQ(coverage.feasible, 8);
  EXPECT_THAT(coverage.failures, ElementsAre(testing::Pair("enough", 1), testing::Pair("same", 18)));
  EXPECT_EQ(check(kKit, {{"strength", "3"}}).coverage.value_or(Coverage()).violated_rows, 19);
  EXPECT_EQ(check(kKit, {{"max-mixes", "26"}}).coverage.value_or(coverage).recall, std::nullopt);
  EXPECT_EQ(check(kKit, {{"scope", "fixed"}}).coverage.value_or(coverage).exhaustive, 3);
}

TEST(SysmlCover, ARuleHoldsInEveryRow) {
  const Report report = check(kKit, {{"assume", "same"}});
  const Coverage coverage = report.coverage.value_or(Coverage());
  EXPECT_EQ(coverage.rows.size(), 9);
  for (const std::vector<Measure>& row : coverage.rows) EXPECT_EQ(row[0].value, row[1].value);
  EXPECT_THAT(report.violations, ElementsAre("enough"));
}

TEST(SysmlCover, AVariantsOwnChecksApplyOnlyWhereItIsChosen) {
  const Report report = check(
      "part def P { variation part v { variant part ok; variant part bad { assert constraint c { false } } } "
      "}");
  ASSERT_EQ(report.counterexamples.size(), 1);
  EXPECT_THAT(texts_of(report.counterexamples[0].selection), ElementsAre("v = bad"));
}

TEST(SysmlScopes, WithoutOneEverythingIsCheckedAndValuelessAttributesAreFree) {
  const Model model = model_of(
      R"(package 'A b' { part def Plain; part def Open { attribute x : Real; assert constraint c { x > 0 } }
    part def Sound :> Plain { assert constraint { true } } state def Idle; })");
  Words names;
  for (const Scope& scope : model.scopes()) names.push_back(scope.name);
  EXPECT_THAT(names, ElementsAre("'A b'::Open", "'A b'::Sound", "'A b'::Idle"));
  EXPECT_THAT(verify_all(model), ElementsAre(testing::Field(&Report::status, Status::Violated),
                                             testing::Field(&Report::status, Status::Proven)));
  for (const auto& flag :
       Flags{{"scope", "Nothing"}, {"free", "y"}, {"assume", "d"}, {"requirement", "Open"}, {"input", "x"}})
    EXPECT_THROW(verify_all(model, {flag}), InputError) << flag.first;
}

TEST(SysmlIndividuals, ViolateTheSameChecksWhenTheyAreVerified) {
  const std::string text = std::string(kKit) + R"(enum def Mode { 'in'; out2; }
    part def Wheel { attribute wear : Real; }
    part def 'Q 1' :> P { attribute mode : Mode; part ws : Wheel[2]; part box { attribute m : MassValue; }
      assert constraint odd { mode == Mode::out2 or 3 * box.m != 1 [kg] or ws#(1).wear + 1 != ws#(2).wear } })";
  const Report found = verify_all(model_of(text)).back();
  ASSERT_THAT(found.violations, UnorderedElementsAre("same", "enough", "odd"));
  const Model both({Source("m.sysml", text), Source("catches.sysml", found.individuals)});
  for (std::size_t i = 0; i < found.counterexamples.size(); ++i) {
    const Report again = verify_all(both, {{"scope", "catch" + std::to_string(i + 1)}}).at(0);
    Words violated;
    for (const auto& violation : found.counterexamples[i].violated) violated.push_back(violation.name);
    EXPECT_THAT(again.violations, testing::UnorderedElementsAreArray(violated)) << found.individuals;
  }
}

}  // namespace
}  // namespace hone::sysml::test
