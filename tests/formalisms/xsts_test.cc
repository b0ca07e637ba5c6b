#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/tests/formalisms/support.h"

namespace hone::test {
namespace {

using testing::HasSubstr;

/// A model that only runs `statements`, which start line 2, as its `init`.
std::string running(const std::string& statements, const std::string& property = "true") {
  return "type A : { On, Off } type B : { Off, Idle } var x : integer = 0 var a : A = Off var b : B = Idle "
         "var m : [A] -> B = [On <- Idle, default <- Off] var done : boolean = false trans {} env {} init "
         "{\n" +
         statements + "\ndone := true; } prop { " + property + " }";
}

bool can_end_with(const std::string& statements, const std::string& condition) {
  return is_unsafe("m.xsts", running(statements, "!(done && (" + condition + "))"));
}

void expect_ends_with(const std::string& statements, const std::string& condition) {
  EXPECT_TRUE(can_end_with(statements, condition)) << statements;
  EXPECT_FALSE(can_end_with(statements, "!(" + condition + ")")) << statements;
}

std::string refused_transition(const std::string& statements) {
  return refusal("m.xsts", running(statements));
}

TEST(Xsts, ChecksThePropertyBeforeInitAndAfterEveryStep) {
  const std::string model =
      "var x : integer = 1 trans { x := x * 10 + 4; } init { x := 7; x := 12; } env { x := x * 10 + 3; }";
  for (const std::string reached : {"1", "12", "123", "1234", "12343"})
    EXPECT_TRUE(is_unsafe("m.xsts", model, {.property = "x != " + reached})) << reached;
  for (const std::string missed : {"0", "7", "124", "1233"})
    EXPECT_FALSE(is_unsafe("m.xsts", model, {.property = "x != " + missed})) << missed;
}

TEST(Xsts, EachTopLevelBranchIsAnEdge) {
  Context ctx;
  const auto program = std::get<Program>(read(
      ctx, "m.xsts", "ctrl var x : integer\ntrans {} or\n{ choice {} or {} } init {} env {} prop { true }"));
  EXPECT_EQ(std::ranges::count(program.edges, "trans", &Program::Edge::label), 2);
  EXPECT_EQ(program.edges[2].origin.line, 3);
  EXPECT_EQ(program.variables[0].role, Variable::Role::Control);
}

TEST(Xsts, Statements) {
  expect_ends_with("choice { x := 1; assume false; } or { x := 2; }", "x == 2");
  expect_ends_with("if (x == 0) if (x == 1) x := 5; else x := 6;", "x == 6");
  expect_ends_with("havoc x; assume x > 2;", "x > 2");
  expect_ends_with("x := -7 % 2 + 7 / -2;", "!x == 0 && x == -2");
}

TEST(Xsts, ALiteralTakesItsTypeFromItsPlace) {
  expect_ends_with("b := if a == On then Idle else Off;", "Off == b && (Off) == a && b == B.Off");
  expect_ends_with("m[Off] := Idle; m := m[On <- Off];", "m[Off] == Idle && m[On] == Off");
  EXPECT_THAT(refused_transition("assume Off == Off;"),
              HasSubstr("2:8: error: several types have the literal 'Off'"));
  EXPECT_THAT(refused_transition("a := Idle;"),
              HasSubstr("2:6: error: expected an expression of type A, not B"));
}

TEST(Xsts, ALocalVariableHidesAnotherAndKeepsNoValue) {
  expect_ends_with("x := 1; { local var x : integer = x + 1; assume x == 2; }", "x == 1");
  EXPECT_TRUE(can_end_with("for i from 0 to 2 do { local var t : integer; x := t; t := 9; }", "x == 3"));
  EXPECT_THAT(refused_transition("{ local var t : integer; } x := t;"),
              HasSubstr("2:33: error: unknown name 't'"));
}

TEST(Xsts, LoopBoundsAreEvaluatedOnceAndExcludeTheEnd) {
  expect_ends_with("for i from -1 to 2 + 2 do { x := x + i; i := 9; }", "x == 5");
  expect_ends_with("for i from 3 to 3 do x := 1;", "x == 0");
  expect_ends_with("x := 3; for i from 1 to x do x := x + i;", "x == 6");
  expect_ends_with("x := 3; for i from 0 to x do { x := x + i; i := 9; }", "x == 6");
  expect_ends_with("for i from 0 to 3 do if (i > 0) for j from 0 to i do x := x + 1; else x := 10;",
                   "x == 13");
  expect_ends_with("x := 2; choice for i from 0 to x do x := x + 1; or x := x * 10;", "x == 4 || x == 20");
}

TEST(Xsts, ThePropertyIsNotCheckedInsideALoop) {
  EXPECT_FALSE(is_unsafe("m.xsts", running("x := 2; for i from 0 to x do x := x - 1;", "x == 0")));
}

TEST(Xsts, AGivenPropertyWinsAndIsItsOwnSource) {
  const std::string model = running("", "unknown");
  EXPECT_FALSE(is_unsafe("m.xsts", model, {.property = "prop { x == 0 }"}));
  EXPECT_TRUE(
      is_unsafe("m.xsts", model, {.property = HONE_SOURCE_DIR "/tests/formalisms/fixtures/positive.prop"}));
  EXPECT_EQ(refusal("m.xsts", model, {.property = "x == y"}), "--property:1:6: error: unknown name 'y'");
  EXPECT_THAT(refusal("m.xsts", model, {.property = "absent.prop"}),
              HasSubstr("absent.prop: error: cannot open"));
  EXPECT_THAT(refusal("m.xsts", "trans {} init {} env {}"), HasSubstr("1:24: error: expected a property"));
}

TEST(Xsts, BadInputHasAPosition) {
  EXPECT_THAT(refused_transition("x := 1 x := 2;"), HasSubstr("2:8: error: expected ';'"));
  EXPECT_THAT(refused_transition("havoc On;"), HasSubstr("2:7: error: 'On' is a literal"));
  EXPECT_THAT(refused_transition("x[1] := 2;"), HasSubstr("2:2: error: only an array"));
  EXPECT_THAT(refused_transition(" for i from 0 to 100000000 do x := i;"),
              HasSubstr("2:2: error: a statement unrolls to at most"));
  EXPECT_THAT(refused_transition(repeated("if (true) ", 100'000) + "{}"),
              HasSubstr("statements nest at most"));
  EXPECT_THAT(refusal("m.xsts", "trans {} env {} prop { true }"), HasSubstr("1:17: error: expected 'init'"));
  EXPECT_THAT(refusal("m.xsts", "type T : { a, a }"), HasSubstr("1:15: error: 'T.a' is declared already"));
}

}  // namespace
}  // namespace hone::test
