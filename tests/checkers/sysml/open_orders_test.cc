// Where a model allows more runs or instances than are checked, nothing is proven; elsewhere proofs stand.

#include "hone/tests/checkers/sysml/support.h"

namespace hone::sysml::test {
namespace {

/// The status, or else the gaps of a scope that could not be checked in full.
std::string verdict_on(const std::string& members) {
  const Report report = check_open(
      "part def Cell { attribute w : Integer default 1; } "
      "part def P { attribute x : Integer := 0; attribute y : Integer := 0; " +
      members + " }");
  return report.is_conclusive ? std::string(to_string(report.status)) : testing::PrintToString(report.gaps);
}

#define EXPECT_VERDICT(members, expected) EXPECT_THAT(verdict_on(members), testing::HasSubstr(expected))

std::string with_y_behind_x(const std::string& members) {
  return members + " assert constraint c { y <= x }";
}

std::string with_states(const std::string& body) {
  return with_y_behind_x("exhibit state m { entry; then a; " + body + " }");
}

TEST(SysmlOrder, SuccessionsOrderSteps) {
  const auto ordered_by = [](const std::string& successions) {
    return with_y_behind_x(
        "perform action job[1] { action late { in item t; assign y := 1; } "
        "action early { out item t; assign x := 1; } " +
        successions + " }");
  };
  EXPECT_EQ(verdict_on(ordered_by("succession flow early.t to late.t;")), "proven");
  EXPECT_EQ(verdict_on(ordered_by("first early; then late;")), "proven");
  EXPECT_EQ(verdict_on(ordered_by("first late then early;")), "violated");
  EXPECT_VERDICT(ordered_by("first late then early; first early then late;"), "loop");
  EXPECT_EQ(verdict_on(with_y_behind_x(
                "action def Up { action up { assign x := 1; } } "
                "perform action job : Up[1] { action own { assign y := 1; } first own then up; }")),
            "violated");
}

TEST(SysmlOrder, StepsWithoutOneAreAGapIfTheyMeet) {
  const std::string steps = "{ assign x := 1; assign y := 1; }";
  EXPECT_VERDICT(with_y_behind_x("perform action job[1] " + steps), "no succession orders");
  EXPECT_VERDICT(with_states("state a; accept go do action " + steps + " then a;"), "no succession orders");
  EXPECT_EQ(verdict_on("perform action job[1] " + steps + " assert constraint c { x <= 1 and y <= 1 }"),
            "proven");
}

TEST(SysmlOrder, TransitionsAreAGapIfTheyCanBeEnabledTogether) {
  const auto with_guard = [](const std::string& guard) {
    return with_states("state a; accept go if x < 50 do assign x := x + 1 then a; accept go if " + guard +
                       " do assign y := 99 then a;");
  };
  EXPECT_VERDICT(with_guard("x == 40"), "enabled together");
  EXPECT_EQ(verdict_on(with_guard("x < 0")), "proven");
  EXPECT_VERDICT(
      with_states("state a; accept after 2 then b; accept after 2 do assign y := 1 then b; state b;"),
      "enabled together");
}

TEST(SysmlOrder, MachinesAreAGapIfTheyRace) {
  const auto pair_of = [](const std::string& first, const std::string& second) {
    return with_y_behind_x("part p { exhibit state m { entry; then a; state a; " + first +
                           " then b; state b; } } part q { exhibit state m { entry; then a; state a; " +
                           second + " then b; state b; } }");
  };
  const std::string leader = "accept after 3 do assign x := 1";
  EXPECT_VERDICT(pair_of(leader, "accept after 3 do assign y := 1"), "in either order");
  EXPECT_EQ(verdict_on(pair_of(leader, "accept after 4 do assign y := 1")), "proven");
  EXPECT_EQ(verdict_on(pair_of(leader, "accept when x > 0 do assign y := x")), "proven");
  EXPECT_EQ(verdict_on(pair_of(leader, "accept after 3")), "proven");
  EXPECT_VERDICT(pair_of("accept after 3 then c; state c; accept when true do assign x := 1",
                         "accept after 3 do assign y := 2 * x"),
                 "in either order");
}

TEST(SysmlOrder, AnInputThatComesInMayChange) {
  const auto guarded_by = [](const std::string& word, const std::string& effect) {
    return word + " attribute level : Integer; " +
           with_states("state a; accept go if level > 3 then b; state b; accept go if level < 3 do assign " +
                       effect + " then a;");
  };
  EXPECT_VERDICT(guarded_by("in", "y := 1"), "'level' comes in");
  EXPECT_EQ(verdict_on(guarded_by("in", "x := 1")), "proven");
  EXPECT_EQ(verdict_on(guarded_by("", "y := 1")), "proven");
}

TEST(SysmlOrder, APartsChecksHoldWithinAStepToo) {
  const auto effect = [](const std::string& first, const std::string& second) {
    return with_states("state a; accept go do action { assign " + first + " := 1; then assign " + second +
                       " := 1; } then a;");
  };
  EXPECT_VERDICT(effect("y", "x"), "between the assignments");
  EXPECT_EQ(verdict_on(effect("x", "y")), "proven");
}

TEST(SysmlOrder, ADoMayBeCutShort) {
  const std::string states = "state a { do assign x := 1; } accept go do assign y := 1 then b; state b;";
  EXPECT_VERDICT(with_states(states), "'do' may assign later");
  EXPECT_EQ(verdict_on("exhibit state m { entry; then a; " + states + " } assert constraint c { x <= 1 }"),
            "proven");
}

TEST(SysmlFirstValues, EachPerformanceHasItsOwn) {
  EXPECT_EQ(verdict_on(with_states("state a { attribute k : Integer := 0; entry assign k := k + 1; "
                                   "assert constraint once { k == 1 } } accept go then a;")),
            "proven");
  EXPECT_EQ(verdict_on(with_states("state a; accept go do assign x := 4 then b; "
                                   "state b { attribute twice : Integer := 2 * seen; attribute seen : "
                                   "Integer := x; entry assign y := twice; }")),
            "violated");
  EXPECT_EQ(verdict_on("perform action job { part cup { attribute k : Integer := 1; } assign x := x + cup.k; "
                       "then assign cup.k := 0; } assert constraint c { x < 2 }"),
            "violated");
  EXPECT_EQ(verdict_on("attribute x0 : Integer := x; perform action job { assign x := 1; } "
                       "assert constraint c { x0 == x }"),
            "violated");
}

TEST(SysmlCounts, SubsetsMayOverlap) {
  const auto weighing = [](const std::string& parts, int total) {
    return parts + " assert constraint c { sum(cells.w) == " + std::to_string(total) + " }";
  };
  const std::string halves = " part a : Cell[2] :> cells; part b : Cell[2] :> cells;";
  EXPECT_EQ(verdict_on(weighing("part cells : Cell[4];" + halves, 4)), "proven");
  EXPECT_VERDICT(weighing("part cells : Cell[3];" + halves, 3), "must share members");
  EXPECT_VERDICT(weighing("part cells : Cell[2..4];" + halves, 4), "may share members");
  EXPECT_EQ(verdict_on(weighing(
                "part cells : Cell[2]; part a :> cells { :>> w = 2; } part b :> cells { :>> w = 3; }", 5)),
            "proven");
  EXPECT_EQ(verdict_on(weighing("part cells : Cell[3]; part spare : Cell[0..2] :> cells;", 3)), "proven");
  EXPECT_THAT(verdict_on(weighing("part cells : Cell; part same :> cells { :>> w = 5; }", 5)),
              testing::HasSubstr("has one value"));
}

TEST(SysmlCounts, MultiplicitiesIntersect) {
  EXPECT_EQ(verdict_on("part def A { part k : Cell[1..3]; } part b : A { part :>> k[2..5]; } "
                       "assert constraint c { size(b.k) >= 2 and size(b.k) <= 3 }"),
            "proven");
  EXPECT_EQ(verdict_on("part cells : Cell[0..1]; part some : Cell[0..3] :> cells; "
                       "assert constraint c { size(some) <= 1 }"),
            "proven");
}

TEST(SysmlCounts, AUsageWithoutOneIsAGapWhereItIsCounted) {
  const std::string parts = "part cells : Cell[3]; part some :> cells; ";
  EXPECT_VERDICT(parts + "assert constraint c { sum(some.w) == 1 }", "'some' has no multiplicity");
  EXPECT_EQ(verdict_on(parts + "assert constraint c { some.w == 1 }"), "proven");
}

TEST(SysmlCounts, CopiesMayHaveDifferentVariants) {
  const std::string packs =
      "part def Pack { variation part v : Cell { variant part a { :>> w = 2; } variant part b { :>> w = 3; } "
      "} "
      "assert constraint own { v.w > 1 } } part packs : Pack[2]; ";
  EXPECT_VERDICT(packs + "assert constraint c { packs#(1).v.w == packs#(2).v.w }", "its own variant");
  EXPECT_EQ(verdict_on(packs), "clean");
}

TEST(SysmlDoubts, WhatHasNoSureMeaningIsAGap) {
  EXPECT_VERDICT("attribute l : List { :>> elements = (4, 5); } assert constraint c { size(l) == 2 }",
                 "functions of collections");
  EXPECT_VERDICT(
      "constraint def Below { in a; in b; a < b } assert constraint c : Below { in b = 2; in a = 1; }",
      "the place of another");
  EXPECT_VERDICT(
      "abstract part def A { attribute k default 1; } part def B :> A { :>> k = 9; } part a : A; "
      "assert constraint c { a.k == 1 }",
      "abstract type");
  EXPECT_VERDICT("attribute q : ScalarQuantityValue; assert constraint c { q <= 3 [m] }",
                 "leaves the dimension");
}

TEST(SysmlDoubts, AValueOutsideItsTypeIsNoCounterexample) {
  const auto asserting = [](const std::string& claim) {
    return check_open(
        "part def P { attribute k : Natural; attribute left : Natural = 5 - k; assert constraint c { " +
        claim + " } }");
  };
  EXPECT_THAT(asserting("left >= 0").errors, testing::Contains(testing::HasSubstr("outside its type")));
  EXPECT_EQ(asserting("left >= 0").status, Status::Clean);
  EXPECT_EQ(asserting("left >= 1").status, Status::Violated);
  EXPECT_EQ(asserting("left <= 5").status, Status::Proven);
}

#undef EXPECT_VERDICT

}  // namespace
}  // namespace hone::sysml::test
