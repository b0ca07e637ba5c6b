// What a model means: names, values, units and requirements.

#include "hone/tests/checkers/sysml/support.h"

namespace hone::sysml::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

/// Each must be true within `P`, and its negation false.
void expect_true(const std::string& before, const std::string& members, const Words& conditions) {
  for (const std::string& condition : conditions) {
    std::string text = before;
    text.append(" part def P { ").append(members).append(" assert constraint yes { ").append(condition);
    text.append(" } assert not constraint no { ").append(condition).append(" } }");
    const Report report = check(text);
    EXPECT_THAT(report.violations, ElementsAre("no")) << condition;
    EXPECT_THAT(report.gaps, IsEmpty()) << condition;
    EXPECT_THAT(report.errors, IsEmpty()) << condition;
  }
}

TEST(SysmlMeaning, ArithmeticIsExact) {
  expect_true("", "",
              {"0.1 + 0.2 == 0.3", "7 / 2 == 3.5", "-7 % 3 == 2", "7 % -3 == -2",
               "2 ** 100 - 2 ** 100 + 1 == 1", "2 ** -2 == 0.25", "1e400 > 1e399", "sqrt(2.25) == 1.5",
               "sqrt(2) < 1.4143", "2 ** 0.3 > 1.23", "abs(-2) == 2", "floor(-0.5) == -1", "round(2.5) == 3",
               "max(1, 2.5) == 2.5", "sin(pi / 6) > 0.4999", "(if 1 > 2 ? 5 else 6) == 6",
               "(false implies 1 / 0 > 0) and (true xor false)", R"("a" + "b" == "ab")"});
}

TEST(SysmlMeaning, SequenceFunctions) {
  expect_true("", "attribute xs = (3, 1, 2);",
              {"sum(xs) == 6", "product(xs) == 6", "size(xs) == 3", "xs#(2) == 1", "min(xs) == 1",
               "head(xs) + last(xs) == 5", "tail(xs) == (1, 2)", "xs->forAll { in x; x > 0 }",
               "xs->exists { in x; x == 2 }", "xs->select { in x; x > 1 } == (3, 2)",
               "isEmpty(xs->reject { in x; x > 0 })", "sum(xs->collect { in x; x * x }) == 14",
               "xs->includes(2) and xs->excludes(4)", "sum(1..4) == 10", "(null ?? 2) == 2",
               "xs->reduce { in a; in b; a - b } == 0"});
}

TEST(SysmlMeaning, UnitsConvert) {
  expect_true(
      "attribute <box> crate : MassUnit { :>> unitConversion { :>> referenceUnit = kg; :>> conversionFactor "
      "= 25; } }",
      "attribute m : ISQ::MassValue = 2500 [SI::kg];",
      {"m == 2.5 [t]", "m > 0", "36 [km / h] == 10 ['m/s']", "1 [kW] * 1 [h] == 3.6 [MJ]",
       "12 ['in'] == 1 [ft]", "m * 2 ['m/s²'] == 5 [kN]", "100 [box] == m", "sqrt(4 [m ** 2]) == 200 [cm]",
       "1 [kg] / 500 [g] == 2"});
}

TEST(SysmlMeaning, MixedDimensionsAreAnErrorWithTheirPosition) {
  for (const char* condition : {"1 [kg] < 1 [m]", "1 [kg] + 1 [s] > 0", "1 [kg] < 2"}) {
    EXPECT_THAT([&] { check(std::string("part def P {\nassert constraint { ") + condition + " } }"); },
                ThrowsMessage<InputError>(HasSubstr("m.sysml:2:21: error: the dimensions do not match")));
  }
  EXPECT_THROW(check("part def P { attribute w : MassValue = 1; attribute l : LengthValue = w; assert "
                     "constraint { l > 0 } }"),
               InputError);
  EXPECT_THROW(check("part def P { attribute m : MassValue = 1 [s]; assert constraint { m > 0 } }"),
               InputError);
}

TEST(SysmlMeaning, RedefinitionsWinAndDerivedValuesFollow) {
  expect_true(
      R"(part def A { attribute x default 1; attribute twice = 2 * x; part inner { attribute y default 1; } }
                 part def B :> A { :>> x = 2; part :>> inner { :>> y = 7; } }
                 part def C :> A { attribute x = 3; }
                 part def D :> B { attribute z redefines x = 4; })",
      "part a : A; part b : B; part c : C; part d : D; part e : A { :>> x = 5; } ref same = b;",
      {"a.twice == 2", "b.twice == 4 and b.inner.y == 7", "c.twice == 6", "d.twice == 8 and d.z == 4",
       "e.twice == 10", "same == b and same != a", "b istype A and not (b hastype A)"});
}

TEST(SysmlMeaning, NamesResolveThroughImportsAndAliases) {
  expect_true(
      R"(package L { package Deep { attribute k = 3; } attribute <g0> gravity = 9.81; private import Hidden::*; }
                 package Hidden { attribute k = 4; }
                 package M { public import L::*; public import Deep::*; alias Heavy for L::gravity; })",
      "private import M::*;", {"k == 3", "Heavy == g0", "M::Deep::k == 3"});
}

TEST(SysmlMeaning, CalculationsAndConstraintDefinitions) {
  expect_true(
      R"(calc def Scale { in x; in k default 2; return : Real = x * k; }
                 calc def Factorial { in n; if n <= 1 ? 1 else n * Factorial(n - 1) }
                 constraint def Below { in mass; in limit; mass < limit })",
      "attribute mass = 4; constraint light : Below { in mass = mass; in limit = 5; }",
      {"Scale(3) == 6", "Scale(k = 4, x = 3) == 12", "Factorial(5) == 120", "light", "not Below(2, 1)"});
}

TEST(SysmlMeaning, MultiplicitiesEnumerationsAndBindings) {
  expect_true(
      "part def W { attribute m default 2; } enum def Mode { on; off; } enum def Grade :> Real { a = 4.0; b "
      "= 3.0; }",
      R"(part ws : W[4]; part mixed : W[2]; part heavy :> mixed { :>> m = 9; }
                 attribute mode : Mode = Mode::on; attribute total : Real; bind total = heavy.m;)",
      {"sum(ws.m) == 8", "4 * ws.m == 8", "sum(mixed.m) == 11", "mode != Mode::off", "Grade::a > Grade::b",
       "total == 9"});
  expect_true("", "attribute a = 1; attribute b = 2; attribute both[*]; bind both = a; bind both = b;",
              {"sum(both) == rat(6, 2)"});
}

TEST(SysmlMeaning, ValuesComeThroughChainsAndFlows) {
  expect_true("part def A { attribute q default 1; attribute twice = 2 * q; }",
              "attribute q = 3; part a : A; :>> a.q = 10; part b : A; flow a.twice to b.q;",
              {"q == 3 and a.twice == 20", "b.q == 20", "20 ['°C_abs'] == 293.15 [K]"});
}

TEST(SysmlMeaning, InheritedNamesakesAndInnerAssertsAreAllChecked) {
  const std::string generals =
      "part def A { assert constraint c { false } } part def B { assert constraint c { true } } ";
  EXPECT_EQ(check(generals + "part def P :> A, B;").status, Status::Violated);
  EXPECT_EQ(check(generals + "part def P :> B, A;").status, Status::Violated);
  EXPECT_THAT(check("part def P { assert constraint outer { assert constraint { 1 > 5 } true } }").violations,
              ElementsAre("outer"));
}

TEST(SysmlMeaning, AConstraintHasTheBodiesThatItInherits) {
  expect_true("constraint def Big { in v; v > 5 } constraint def BigAndOdd :> Big { v % 2 == 1 }",
              "constraint small : BigAndOdd { in v = 1; v < 9 } constraint renamed : Big { in other = 6; }",
              {"BigAndOdd(7)", "not BigAndOdd(1)", "not BigAndOdd(8)", "not small", "renamed"});
  EXPECT_EQ(check("part def A { assert not constraint c { in v default 0; v > 5 } } part def P :> A { "
                  "constraint :>> c { in v = 6; } }")
                .status,
            Status::Violated);
}

TEST(SysmlMeaning, TheNumberOfAQuantityIsInItsOwnUnit) {
  expect_true(
      "", "attribute gap : LengthValue = 9 [mm]; attribute load : MassValue { :>> num = 5; :>> mRef = g; }",
      {"gap.num == 9", "(2 * gap + 1 [mm]).num == 19", "(gap / 3 [h]).num == 3", "(50 ['%']).num == 50",
       "load == 0.005 [kg]"});
  EXPECT_EQ(check("part def P { attribute gap : LengthValue = 9 [mm]; assert constraint { gap.num <= 5 or "
                  "gap > 5 [mm] } }",
                  {{"free", "gap"}})
                .status,
            Status::Proven);
}

TEST(SysmlMeaning, UnitsWithoutADimensionAreNotAllTheSame) {
  expect_true("", "",
              {"180 ['°'] > 3 [rad]", "50 ['%'] == 0.5", "2 [m] * 1 [rad] == 2 [m]",
               "50 ['%'] * 2 [rad] == 1 [rad]"});
  for (const char* condition : {"1 [rad] == 1 [sr]", "100 ['%'] == 1 [rad]", "1 [Hz] == 1 [rad / s]",
                                "1 [Hz] == 1 [Bq]", "2 * 1 [bell] == 2 [knock]"}) {
    const Report report = check(std::string("attribute bell : DimensionOneUnit = one; attribute knock : "
                                            "DimensionOneUnit = one; part def P { assert constraint { ") +
                                condition + " } }");
    EXPECT_THAT(report.gaps, ElementsAre(HasSubstr("nothing relates"))) << condition;
  }
}

TEST(SysmlMeaning, StructuredValuesAreEqualIfTheirFeaturesAre) {
  expect_true(
      "attribute def Point { attribute x; attribute y default 0; } attribute def Line { attribute a : Point; "
      "attribute b : Point; }",
      "attribute p : Point { :>> x = 1; } attribute q : Point { :>> x = 1; :>> y = 0; } attribute r : Point "
      "{ :>> x = 1; :>> y = 2; }",
      {"p == q", "p != r", "r == new Point(1, 2)", "new Line(p, r) == new Line(q, r)",
       "new Line(p, r) != new Line(r, p)", "(p, r)->includes(q)"});
}

TEST(SysmlMeaning, WhatATypeAssertsIsCheckedOnTheValueThatIsGiven) {
  const std::string type =
      "attribute def Span { attribute lo default 0; attribute hi default 1; assert constraint c { lo <= hi } "
      "} ";
  EXPECT_EQ(check(type + "part def P { attribute s : Span = new Span(3, 2); }").status, Status::Violated);
  EXPECT_EQ(
      check(type + "attribute bad : Span { :>> lo = 4; } part def P { attribute s : Span = bad; }").status,
      Status::Violated);
}

TEST(SysmlMeaning, SubpartsAreTheCompositeParts) {
  expect_true("part def W { attribute m default 2; }",
              "part ws : W[3]; part heavy :> ws { :>> m = 9; } part spare : W :> subparts; ref part other : "
              "W; item cargo : W; port p;",
              {"size(subparts) == 5", "sum(self.subparts.m) == 17",
               "subparts->forAll { in one : Part; one istype W }"});
}

TEST(SysmlMeaning, AReturnParameterIsTheResult) {
  expect_true("", "calc five { return r : Real; 5 } analysis study { return r : Real; 6 }",
              {"five.r == 5", "study.r == 6"});
  EXPECT_THAT(check("part def E; part def P { part e : E; analysis study { return best : E; } assert "
                    "constraint { e == study.best } }")
                  .gaps,
              ElementsAre(HasSubstr("nothing says what 'best' returns")));
}

TEST(SysmlMeaning, APrivateMemberIsNotImported) {
  expect_true("attribute k = 1; package L { private attribute k = 2; }", "private import L::*;", {"k == 1"});
}

TEST(SysmlMeaning, AnUndefinedValueMayMeetAnIrrationalOne) {
  EXPECT_THAT(check("part def P { assert constraint { sqrt(1 - sqrt(2)) > 0 } }").errors,
              ElementsAre(HasSubstr("the root of a negative number")));
}

TEST(SysmlMeaning, UnnamedAndNestedChecksCount) {
  const Report report = check(R"(part def Q { attribute v default 1; assert constraint big { v > 5 } }
part def P { assert constraint { 1 > 2 } assert constraint { 2 > 3 } part a : Q; part b : Q { :>> v = 6; } part c : Q; })");
  EXPECT_THAT(report.violations, UnorderedElementsAre("assert@2:14", "assert@2:42", "a.big", "c.big"));
}

TEST(SysmlMeaning, WhatHasNoMeaningIsAGapAndBlocksTheProof) {
  for (const char* member :
       {"assert constraint c { missing > 0 }", "assert constraint c : Missing;",
        "attribute x : Real; assert constraint c { x > 0 }",
        "attribute a = b; attribute b = a; assert constraint c { a > 0 }",
        "assert constraint c { 1 [furlong] > 0 }", "satisfy Missing;", ":>> typo = 1;",
        "attribute x = 5; attribute y = 6; bind x = y; assert constraint { x > 0 }", "part again : P;"}) {
    const Report report = check(std::string("part def P { assert constraint fine { true } ") + member + " }");
    EXPECT_EQ(report.status, Status::Clean) << member;
    EXPECT_THAT(report.gaps, Contains(HasSubstr("m.sysml:1:"))) << member;
  }
  EXPECT_FALSE(check("part def P { assert constraint { missing } }").is_conclusive);
}

TEST(SysmlMeaning, WhatCannotBeEvaluatedIsAnErrorAndNoViolation) {
  const Report report =
      check("part def P { attribute m : Real = 4; attribute r = sqrt(m); assert constraint c { r >= 0 } }",
            {{"free", "m"}});
  EXPECT_EQ(report.status, Status::Clean);
  EXPECT_THAT(report.errors, ElementsAre(HasSubstr("the root of a negative number")));
  EXPECT_THAT(check("part def P { assert constraint { sqrt(2) * sqrt(2) != 2 } }").errors,
              ElementsAre(HasSubstr("too close")));
}

constexpr const char* kRequirements = R"(
part def Motor { attribute heat default 90; }
part def P { attribute mass default 10; part motor : Motor; }
requirement def Cool { subject m : Motor; require constraint c { m.heat < 80 } }
requirement def Whole {
  subject p : P;
  require constraint light { p.mass < 5 }
  requirement cool : Cool { subject = p.motor; }
  requirement heavy { assume constraint { p.mass > 100 } require constraint never { false } }
})";

TEST(SysmlMeaning, NestedRequirementsHaveTheirOwnSubjectsAndAssumptions) {
  const Report report = check(kRequirements);
  EXPECT_THAT(report.violations, ElementsAre("Whole::light", "cool::c"));
  EXPECT_THAT(report.vacuous, ElementsAre("heavy"));
  EXPECT_THAT(check(kRequirements, {{"scope", "Whole"}}).violations, ElementsAre("Whole::light", "cool::c"));
  EXPECT_THAT(check(kRequirements, {{"scope", "Motor"}, {"requirement", "Cool"}}).violations,
              ElementsAre("Cool::c"));
}

TEST(SysmlMeaning, SatisfyAndObjectives) {
  const std::string text = R"(part def V { attribute m default 1; }
    requirement r { subject v : V; require constraint c { v.m < 5 } }
    part good : V; part bad : V { :>> m = 9; }
    satisfy r by good; satisfy r by bad;
    part other : V; part denial { not satisfy r by other; }
    verification def Test { subject v : V = bad; objective { verify r; } })";
  EXPECT_EQ(check(text, {{"scope", "good"}}).status, Status::Proven);
  EXPECT_THAT(check(text, {{"scope", "bad"}}).violations, ElementsAre("r::c"));
  EXPECT_THAT(check(text, {{"scope", "denial"}}).violations, ElementsAre("not r"));
  EXPECT_THAT(check(text, {{"scope", "Test"}}).violations, ElementsAre("r::c"));
}

TEST(SysmlMeaning, AViolationExplainsTheDefinitionsThatItUses) {
  const Report report = check(R"(calc def Half { in x; x / 2 }
    constraint def Fits { in a; in b; Half(a)  // rounded nowhere
      <= b }
    part def P { attribute w = 9; assert constraint c { Fits(w, 4) or Fits(w, 3) } })");
  const Counterexample::Violation& violation = report.counterexamples.at(0).violated.at(0);
  EXPECT_EQ(violation.text, "Fits(w, 4) or Fits(w, 3)");
  EXPECT_THAT(violation.notes, ElementsAre("where Fits(a, b) = Half(a) <= b", "where Half(x) = x / 2"));
  EXPECT_THAT(texts_of(violation.values), Contains("w = 9"));
}

TEST(SysmlMeaning, DeepModelsEndInAGapAndNotInACrash) {
  std::string chain = "attribute a0 = 1;";
  for (int i = 1; i <= 5000; ++i)
    chain += " attribute a" + std::to_string(i) + " = a" + std::to_string(i - 1) + " + 1;";
  EXPECT_THAT(check("part def P { " + chain + " assert constraint { a5000 > 0 } }").gaps,
              Contains(HasSubstr("levels deep")));
  EXPECT_THAT(check("calc def F { in x; F(x) } part def P { assert constraint { F(1) > 0 } }").gaps,
              Contains(HasSubstr("levels deep")));
  EXPECT_EQ(check("part def A :> P; part def P :> A { assert constraint { true } }").status, Status::Proven);
}

}  // namespace
}  // namespace hone::sysml::test
