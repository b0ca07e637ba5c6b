// What a model leaves open: optional features, references, snapshots, strings, and unmeasured values.

#include "hone/tests/checkers/sysml/support.h"

namespace hone::sysml::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Report asserting(const std::string& before, const std::string& members, const std::string& condition) {
  return check_open(before + " part def P { " + members + " assert constraint c { " + condition + " } }");
}

Words bindings_of(const Report& report) { return texts_of(report.counterexamples.at(0).bindings); }

TEST(SysmlOptional, AnAttributeMayHaveNoValue) {
  const std::string seat = "attribute seat : Natural[0..1];";
  EXPECT_THAT(bindings_of(asserting("", seat, "notEmpty(seat)")), Contains("size(seat) = 0"));
  EXPECT_EQ(asserting("", seat, "isEmpty(seat) or seat >= 0").status, Status::Proven);
  EXPECT_EQ(asserting("", seat, "(seat ?? 1) >= 0").status, Status::Proven);
  EXPECT_EQ(asserting("", seat, "seat != null").status, Status::Violated);
  const Report unguarded = asserting("", seat, "seat >= 0");
  EXPECT_FALSE(unguarded.is_conclusive);
  EXPECT_THAT(unguarded.errors, ElementsAre(HasSubstr("'seat' has no value")));
}

TEST(SysmlOptional, EveryNumberOfPartsThatIsAllowedIsChecked) {
  const std::string wheel = "part def W { attribute m = 2; }";
  EXPECT_THAT(bindings_of(asserting(wheel, "part ws : W[1..4];", "sum(ws.m) < 6")),
              ElementsAre("size(ws) = 3"));
  EXPECT_EQ(asserting(wheel, "part ws : W[1..4];", "sum(ws.m) >= 2 and sum(ws.m) <= 8").status,
            Status::Proven);
  EXPECT_THAT(proofs_of(asserting(wheel, "part ws : W[*];", "isEmpty(ws.m ?? ())")),
              ElementsAre("c: unknown"));
  EXPECT_THAT(bindings_of(asserting("", "part spare[0..1] { assert constraint inner { false } }", "true")),
              ElementsAre("size(spare) = 1"));
  EXPECT_THAT(asserting("", "part next : P[0..1];", "true").gaps,
              Contains(HasSubstr("may have more members")));
}

TEST(SysmlOptional, CatchesKeepTheirCountsAndStrings) {
  const std::string text = R"(part def W { attribute m : Natural; }
    part def P { attribute seat : Integer[0..1]; attribute tag : String; part ws : W[0..3];
      assert constraint c { notEmpty(seat) or size(ws) != 2 or sum(ws.m) != 5 or tag != "a\"b" } })";
  const Model both({Source("m.sysml", text), Source("catches.sysml", check_open(text).individuals)});
  EXPECT_THAT(verify_all(both, {{"scope", "catch1"}}).at(0).violations, ElementsAre("c"));
}

constexpr const char* kEngine = "part def E { attribute v : Real default 1; attribute fixed = 2; }";

TEST(SysmlReferences, ADefaultDoesNotHoldBehindOne) {
  for (const char* member : {"ref part e : E;", "in part e : E;", "e : E;", "abstract part e : E;"}) {
    EXPECT_THAT(bindings_of(asserting(kEngine, member, "e.v > 0")), ElementsAre("e.v = 0")) << member;
    EXPECT_EQ(asserting(kEngine, member, "e.fixed == 2").status, Status::Proven) << member;
  }
  EXPECT_EQ(
      asserting(std::string(kEngine) + " part odd : E { :>> fixed = 3; }", "ref part e : E;", "e.fixed == 2")
          .status,
      Status::Violated);
  EXPECT_THAT(proofs_of(check(std::string(kEngine) +
                              " part def P { ref part e : E; assert constraint c { e.v > 0 } }")),
              ElementsAre("c: unknown"));
}

TEST(SysmlReferences, WhatComesInThroughAPortMayHaveAnyValue) {
  const std::string port = "port def Q { out attribute v : Real default 1; }";
  EXPECT_EQ(asserting(port, "port p : Q;", "p.v > 0").status, Status::Proven);
  EXPECT_EQ(asserting(port, "port p : ~Q;", "p.v > 0").status, Status::Violated);
  EXPECT_EQ(asserting(port, "port p : ~Q; port q : Q; flow q.v to p.v;", "p.v > 0").status, Status::Proven);
}

TEST(SysmlReferences, ADefaultReachesAnEndThatHasNoValue) {
  for (const char* condition : {"x == 1 and y == 1", "y == 1 and x == 1"})
    EXPECT_EQ(asserting("", "attribute x default 1; attribute y; bind x = y;", condition).status,
              Status::Proven);
}

TEST(SysmlReferences, OneThatIsBoundIsWhatItIsBoundTo) {
  for (const char* member : {"ref part e : E = own;", "ref part e ::> own;", "ref part e : E; bind e = own;"})
    EXPECT_EQ(
        asserting(kEngine, std::string("part own : E { :>> v = 7; } ") + member, "e.v == 7 and e == own")
            .status,
        Status::Proven)
        << member;
}

TEST(SysmlReferences, TwoMayBeTheSameIndividual) {
  for (const char* condition : {"a != b", "a hastype E"})
    EXPECT_THAT(proofs_of(asserting(kEngine, "ref part a : E; part b : E;", condition)),
                ElementsAre("c: unknown"));
}

TEST(SysmlReferences, TheEndsOfAConnectionAreWhatItJoins) {
  const auto joining = [](const std::string& ends) {
    return check_open(std::string(kEngine) +
                      " connection def Feeds { end a : E; end b : E; assert constraint c { a.v > b.v } }"
                      " part def P { part a : E; part big : E { :>> v = 5; } connection : Feeds connect " +
                      ends + "; }")
        .status;
  };
  EXPECT_EQ(joining("big to a"), Status::Proven);
  EXPECT_EQ(joining("a to big"), Status::Violated);
  EXPECT_EQ(joining("b ::> a to a ::> big"), Status::Proven);
}

TEST(SysmlPortions, WhatHoldsOfAWholeMustHoldInEachSnapshot) {
  const std::string tank =
      "part def T { attribute level default 1; attribute cap default 5; assert constraint c { level <= cap } "
      "} ";
  EXPECT_EQ(check(tank + "part P : T { timeslice day { snapshot noon { :>> level = 6; } } }").status,
            Status::Violated);
  EXPECT_EQ(check(tank + "part P : T { :>> cap = 9; snapshot noon { :>> level = 6; } }").status,
            Status::Proven);
  EXPECT_EQ(
      check(tank + "part def U :> T { snapshot noon { :>> level = 4; } } part P : U { :>> cap = 3; }").status,
      Status::Violated);
  EXPECT_EQ(check(tank + "part P : T { snapshot noon { :>> level = 4; } }", {{"input", "cap=3"}}).status,
            Status::Violated);
  EXPECT_EQ(check(tank + "part P : T { snapshot a { :>> level = 2; } snapshot b { :>> cap = 4; assert "
                         "constraint { a.cap == 5 and a.level > level } } }")
                .status,
            Status::Proven);
}

TEST(SysmlPortions, ARequirementHoldsOfEachSnapshotOfItsSubject) {
  const std::string text =
      R"(part def T { attribute level default 1; } requirement r { subject t : T; require constraint c { t.level < 5 } }
    part tank : T { snapshot noon { :>> level = 6; } } )";
  EXPECT_EQ(check(text + "satisfy r by tank;", {{"scope", "tank"}}).status, Status::Violated);
  EXPECT_EQ(check(text + "part P { part own :> tank; satisfy r by own; }").status, Status::Violated);
}

TEST(SysmlStrings, AFreeOneMayBeAnyString) {
  const std::string two = "attribute s : String; attribute t : String;";
  EXPECT_THAT(bindings_of(asserting("", two, R"(s != "a" + "b")")), ElementsAre(R"(s = "ab")"));
  EXPECT_EQ(asserting("", two, R"(s == "a" or t == "a" or s == t)").status, Status::Violated);
  EXPECT_EQ(asserting("", two, R"(s == t and t == "a" implies s != "b")").status, Status::Proven);
  EXPECT_FALSE(asserting("", two, R"(s + "b" != "ab")").is_conclusive);
}

TEST(SysmlUnmeasured, AValueThatARequirementWaitsForIsNoViolation) {
  const auto requiring = [](const std::string& condition) {
    return check_open(
        "part def P { attribute mass : Real; } requirement def R { subject p : P; attribute actual : Real; "
        "require constraint c { " +
        condition + " } }");
  };
  for (const char* condition : {"actual <= 5", "actual <= p.mass", "actual <= 5 and missing"}) {
    const Report report = requiring(condition);
    EXPECT_EQ(report.status, Status::Clean) << condition;
    EXPECT_FALSE(report.is_conclusive);
    ASSERT_EQ(report.unmeasured.size(), 1);
    EXPECT_THAT(report.unmeasured[0].attributes, ElementsAre("R.actual"));
  }
  EXPECT_EQ(requiring("actual + 1 > actual").status, Status::Proven);
  const Report broken = requiring("actual <= 5 and p.mass < 9");
  EXPECT_THAT(broken.violations, ElementsAre("R::c"));
  EXPECT_THAT(broken.unmeasured, IsEmpty());
  EXPECT_THAT(requiring("p.mass < 9").counterexamples.at(0).unmeasured, ElementsAre("mass"));
  EXPECT_EQ(check("part def P { attribute x : Real; assert constraint c { x > 0 } }").unmeasured.at(0).check,
            "c");
}

}  // namespace
}  // namespace hone::sysml::test
