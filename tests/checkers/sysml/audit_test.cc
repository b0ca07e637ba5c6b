// Nothing that may bear on a scope is passed over in silence.

#include "hone/tests/checkers/sysml/support.h"

namespace hone::sysml::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

Report beside_a_true_check(const std::string& members, const std::string& after = "") {
  return check_open("part P { attribute x : Integer default 1; assert constraint fine { x == 1 } " + members +
                    " } " + after);
}

void expect_gap(const Report& report, const std::string& words) {
  EXPECT_EQ(report.status, Status::Clean);
  EXPECT_FALSE(report.is_conclusive);
  EXPECT_THAT(report.gaps, Contains(AllOf(HasSubstr(":1:"), HasSubstr(words))));
}

TEST(SysmlAudit, ACheckThatIsNeverEvaluatedIsAGap) {
  const Flags cases{
      {"assert constraint c = false;", "never evaluated"},
      {"require constraint { false }", "never evaluated"},
      {"assert constraint { require constraint { false } true }", "never evaluated"},
      {"exhibit state m { entry action { assert constraint { false } } }", "never evaluated"},
      {"exhibit state m { entry; then a; state a; accept go do action { assert constraint { false } } then "
       "a; }",
       "never evaluated"},
      {"part e : Missing;", "'Missing' is unresolved"},
      {"attribute y : Missing = 1;", "'Missing' is unresolved"},
      {"requirement r { assume constraint a = false; require constraint { false } }", "this assumption"}};
  for (const auto& [members, words] : cases) {
    SCOPED_TRACE(members);
    expect_gap(beside_a_true_check(members), words);
  }
}

TEST(SysmlAudit, WhatMayChangeAValueKeepsItsChecksFromBeingProven) {
  const Flags cases{
      {"part inner { attribute y = 5; bind y = x; }", "may give 'x' a value"},
      {"part inner { :>> x = 5; assert constraint { true } }", "does not inherit"},
      {"attribute x = 5;", "declared twice"},
      {"state def B { entry; then a; state a; transition t first a accept go do assign x := 1 then a; } "
       "exhibit state m : B { transition t first a accept other then a; }",
       "redefines another"},
      {"#special part e;", "the metadata 'special'"},
      {"metadata def M { :>> baseType = x; } @M;", "the metadata 'M'"},
      {R"(action a { language "Java" /* x = 5; */ })", "another language"},
      {"action a { for i in (1, 2) { assign x := 5; } }", "loops"},
      {"action a { assign x := 5; } action b; first b then a;", "an order among the actions"},
      {"exhibit state m { entry; then a; state a; accept go then a { assign x := 5; } }", "never run"},
      {"state def B { entry assign x := 5; } exhibit state m : B { entry; }", "never run"},
      {"exhibit state m { entry; then a; state a; accept go do assign x := 5 then nowhere; }",
       "'nowhere' is unresolved"},
      {"exhibit state m { do action { assign x := 5; then assign x := 1; } }", "between the assignments"},
      {"exhibit state m { entry; then a; state a; accept go do action[2] { assign x := 1; } then a; }",
       "multiplicity"}};
  for (const auto& [members, words] : cases) {
    SCOPED_TRACE(members);
    const Report report = beside_a_true_check(members);
    expect_gap(report, words);
    EXPECT_THAT(proofs_of(report), Not(Contains("fine: proven-safe")));
  }
}

TEST(SysmlAudit, ALinkFromElsewhereCounts) {
  expect_gap(beside_a_true_check("", "attribute five = 5; bind P.x = five;"), "this binding");
  expect_gap(
      check_open(
          R"(port def Q { attribute v default 1; } interface def I { end a : Q; end b : Q; flow a.v to b.v; } )"
          R"(part P { port p : Q { :>> v = 5; } port q : Q; interface : I connect p to q; assert constraint { q.v == 1 } })"),
      "may give 'v' a value");
  expect_gap(check_open("part other { attribute n := 0; perform action { assign n := 1; } } part P { assert "
                        "constraint { other.n == 0 } }"),
             "never run");
  EXPECT_EQ(beside_a_true_check("attribute five = 5; private succession flow five to x;").status,
            Status::Violated);
}

TEST(SysmlAudit, AValueThatTheModelGivesTwiceIsAGap) {
  expect_gap(
      check("part def A { attribute x default 1; } part def P { part a : A; part b : A = a { :>> x = 2; } "
            "assert constraint { b.x == 1 } }"),
      "as a whole");
  expect_gap(check("part def A { attribute x = 1; } part def B { attribute x = 2; } part def P :> A, B { "
                   "assert constraint { x > 0 } }"),
             "two values");
  expect_gap(check("part def A { attribute x default 1; attribute y default 1; } part def P :> A { attribute "
                   ":>> x, y = 2; assert constraint { A::y > 0 } }"),
             "further redefinition");
  expect_gap(check("part def P { assert constraint { (1 [m] + 1 [mm]).num < 2 } }"), "which unit");
  expect_gap(check("part def P { assert constraint { floor(1500 [mm]) == 1 [m] } }"), "depends on the unit");
  expect_gap(check("package L { attribute k = 1; } part def P { private import L::*[@Rationale]; assert "
                   "constraint { k == 1 } }"),
             "'k' is unresolved");
}

TEST(SysmlAudit, AWordThatHasNoFieldInTheTreeIsFound) {
  const auto in_kerml = [](const std::string& text) {
    return verify_all(Model({Source("m.kerml", text)}), {{"scope", "P"}}).at(0);
  };
  for (const std::string word : {"unions", "intersects", "differences", "chains", "conjugates"})
    expect_gap(in_kerml("class P { feature a = 1; feature b " + word + " a default 2; inv { b == 2 } }"),
               "'" + word + "' has no meaning");
  expect_gap(in_kerml("class Q { inv { false } } class P { inv { true } } subclassifier P specializes Q;"),
             "stands alone");
}

TEST(SysmlAudit, WhatIsHarmlessLeavesTheProof) {
  const Report report = beside_a_true_check(
      R"(doc /* Words. */ @Rationale { text = "Why."; } metadata def Note; #Note part a : Part { port p : ~Q; }
    port def Q { in attribute v : Real; } part b { port p : Q; } connect a.p to b.p; flow a.p.v to b.p.v; allocate a to b;
    protected derived attribute ys : Real[*] ordered nonunique; attribute z :> ISQ::luminance; dependency a to b; calc f { 1 }
    event occurrence e; message of Q from a to b; action c; then action d; view v { render r; } rendering r; alias y for x;)");
  EXPECT_THAT(report.gaps, IsEmpty());
  EXPECT_EQ(report.status, Status::Proven);
}

TEST(SysmlAudit, RulesThatAdmitNothingProveNothing) {
  const Report report =
      check_open("part def P { attribute x : Real; constraint none { x < x } assert constraint c { x > 0 } }",
                 {{"assume", "none"}});
  EXPECT_FALSE(report.is_conclusive);
  EXPECT_THAT(report.vacuous, Contains("none"));
}

}  // namespace
}  // namespace hone::sysml::test
