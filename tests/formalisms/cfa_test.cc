#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/interpreter.h"
#include "hone/tests/formalisms/support.h"

namespace hone::test {
namespace {

using testing::HasSubstr;

/// An automaton with one edge to the error. The statements start line 2.
std::string one_edge(const std::string& statements) {
  return "main process p { var x : int var r : rat var b : bv[4] init loc a error loc e a -> e {\n" +
         statements + "\n} }";
}

bool passes(const std::string& statements) { return is_unsafe("m.cfa", one_edge(statements)); }
std::string refused_statements(const std::string& statements) {
  return refusal("m.cfa", one_edge(statements));
}

void expect_true(std::initializer_list<std::string> formulas) {
  for (const std::string& formula : formulas) {
    EXPECT_TRUE(passes("assume " + formula)) << formula;
    EXPECT_FALSE(passes("assume not (" + formula + ")")) << formula;
  }
}

TEST(Cfa, OperatorsBindAsDocumented) {
  expect_true({"1 + 2 * 3 = 7", "10 - 3 - 2 = 5", "1 + 2 - 3 + 4 = 4", "2 * 7 / 2 * 3 = 21", "-2 + +3 = 1",
               "not 1 = 2", "true or true and false", "true xor true and false", "true or true xor true",
               "false imply false imply false", "not (false iff false imply true)", "1 < 2 = true",
               "(if true then 1 else 2 + 3) = 1", "4'd1 bvor 4'd2 bvand 4'd4 = 4'd1",
               "4'd1 bvshl 4'd1 bvadd 4'd1 = 4'd4"});
}

TEST(Cfa, Numbers) {
  expect_true({"-7 / 2 = -4", "7 / -2 = -3", "-7 mod -2 = 1", "-5 rem 3 = 1", "5 rem -3 = -2",
               "-5 rem (0 - 3) = -1", "1 % 2 + 1 % 3 = 5 % 6", "1 / 2 % 1 = 1 % 2", "3 % 2 > 1",
               "2 >= 2 and 2 <= 2 and 1 /= 2", "99999999999999999999 + 1 = 100000000000000000000"});
  EXPECT_TRUE(passes("r := 3 assume r / 2 = 3 % 2"));
}

TEST(Cfa, BitVectors) {
  expect_true({"4'd-1 = 4'xF",
               "4'b11 = 4'd+3",
               "4'd15 + 4'd2 + 4'd1 = 4'd2",
               "4'd3 * 4'd6 - 4'd3 = -4'd1",
               "bvneg bvpos 4'd1 = bvnot 4'd0",
               "4'd-7 bvsdiv 4'd2 = 4'd-3",
               "4'd-7 bvsrem 4'd2 = 4'd-1",
               "4'd-7 bvsmod 4'd2 = 4'd1",
               "4'd9 bvudiv 4'd2 = 4'd4",
               "4'd9 bvurem 4'd2 = 4'd1",
               "4'd3 bvmul 4'd3 bvsub 4'd1 = 4'd8",
               "4'd5 bvxor 4'd3 = 4'd6",
               "4'd8 bvugt 4'd7 and 4'd8 bvslt 4'd7 and 4'd7 bvsgt 4'd8 and 4'd7 bvult 4'd8",
               "4'd8 bvuge 4'd7 and 4'd8 bvsle 4'd7 and 4'd7 bvsge 4'd8 and 4'd7 bvule 4'd8",
               "4'b1000 bvashr 4'd1 = 4'b1100",
               "4'b1000 bvlshr 4'd1 = 4'b0100",
               "3'b110 bvrol 3'd4 = 3'b101",
               "3'b110 bvror 3'd1 = 3'b011",
               "8'b00011000[5:3] = 2'b11",
               "2'b10 ++ 1'b1 = 3'b101",
               "2'b10 bv_sign_extend bv[4] = 4'b1110",
               "2'b10 bv_zero_extend bv[4] = 4'b0010"});
}

TEST(Cfa, Floats) {
  // In fp[3,3], these are 1, 1.25, 1.5, 2, 3, 0 and NaN.
  const std::string one = "3'd3.2'd0";
  const std::string next = "3'd3.2'd1";
  const std::string one_and_half = "3'd3.2'd2";
  const std::string two = "3'd4.2'd0";
  const std::string three = "3'd4.2'd2";
  const std::string zero = "3'd0.2'd0";
  const std::string nan = "3'd7.2'd1";
  expect_true({one + " + " + two + " = " + three, three + " / " + two + " = " + one_and_half,
               nan + " /= " + nan, "-" + zero + " = " + zero, "fpisnan " + nan, "not " + nan + " >= " + one,
               "fpabs fpneg " + one + " > " + zero, "fpsqrt[RTP] " + one_and_half + " = " + next,
               "fpsqrt[RTZ] " + one_and_half + " = " + one,
               two + " fpadd[RTP] " + next + " > " + two + " fpadd " + next,
               three + " fprem " + two + " = -" + one, "fproundtoint " + one_and_half + " = " + two,
               "(" + one + " fpmax " + two + ") = " + two, "fptobv[4's][RTZ] -" + one_and_half + " = 4'd-1",
               "fpfrombv[3,3][s] 2'b11 = -" + one, "fpfrombv[3,3][u][RNE] 2'b11 = " + three,
               "fptofp[5,11] " + one + " = 5'd15.10'd0"});
}

TEST(Cfa, Arrays) {
  expect_true({"[1 <- 5, x + 2 <- 6, default <- 7][2] = 6", "[<int>default <- 7][1 <- 2][1] = 2",
               "[true <- 1, <bool>default <- 0][false] = 0"});
}

TEST(Cfa, DivisionByZeroGivesAnyValue) {
  Context ctx;
  const auto program = std::get<Program>(read(ctx, "m.cfa", one_edge("assume 1 / x = 42")));
  EXPECT_EQ(replay(ctx, program, {{0, 0, 0, Value::filled(42)}, {{0, {}}}}), std::nullopt);
}

TEST(Cfa, AnExistentialAssumptionBecomesAChoice) {
  Context ctx;
  const Form form =
      read(ctx, "m.cfa", one_edge("assume exists (x : int) x = 2 and not (forall (x : int) x < 3)"));
  const auto run = search(ctx, form);
  ASSERT_TRUE(run);
  EXPECT_THAT(run.value_or(hone::Run()).steps[0].choices, testing::UnorderedElementsAre(Value(2), Value(3)));
  EXPECT_EQ(std::get<Program>(form).variables.back().role, Variable::Role::Temporary);
  expect_true({"forall (p : bool) exists (q : bool, c : bv[2]) p = q", "(exists (p : bool) p) = true"});
}

TEST(Cfa, DeclarationsComeInAnyOrderAndMayShadow) {
  const std::string text =
      "process other() { junk -> x }  // größe\nmain process p { a -> e { größe := 1; assume größe = g + 1 } "
      "error loc e init loc a var größe : int } var größe : bool var g : int";
  Context ctx;
  const Form form = read(ctx, "m.cfa", text);
  EXPECT_TRUE(search(ctx, form));
  EXPECT_EQ(ctx.name(std::get<Program>(form).variables[2].term), "größe#2");
  EXPECT_EQ(std::get<Program>(form).edges[0].origin, (Position{2, 18}));
}

TEST(Cfa, TheErrorLocationCanBeMoved) {
  const std::string text = "main process p { init loc a loc b final loc c error loc e a -> b a -> e }";
  EXPECT_TRUE(is_unsafe("m.cfa", text, {.error_location = "b"}));
  EXPECT_FALSE(is_unsafe("m.cfa", text, {.error_location = "c"}));
  EXPECT_THAT(refusal("m.cfa", text, {.error_location = "d"}), HasSubstr("no location 'd'"));
}

TEST(Cfa, BadInputHasAPosition) {
  EXPECT_EQ(refused_statements("x := y"), "m.cfa:2:6: error: unknown name 'y'");
  EXPECT_EQ(refused_statements("x := true"),
            "m.cfa:2:6: error: expected an expression of type int, not bool");
  EXPECT_EQ(refused_statements("x := x + b"), "m.cfa:2:8: error: '+' does not apply to int, bv[4]");
  EXPECT_EQ(refused_statements("x := 1 + 2 + true"), "m.cfa:2:14: error: '+' does not apply to int, bool");
  EXPECT_EQ(refused_statements("x := (1 +"), "m.cfa:3:1: error: expected an expression, found '}'");
  EXPECT_EQ(refused_statements("\x1b[0m"), "m.cfa:2:1: error: expected a statement or '}', found '\\x1b'");
  EXPECT_EQ(refused_statements("x = 1"), "m.cfa:2:3: error: expected ':=', found '='");
  EXPECT_EQ(refused_statements("havoc loc"),
            "m.cfa:2:7: error: expected a name, found the reserved word 'loc'");
  EXPECT_THAT(refused_statements("assume 1 < 2 < 3"), HasSubstr("2:14: error: '<' cannot follow '<'"));
  EXPECT_THAT(refused_statements("assume b < b"), HasSubstr("2:10: error: '<' is ambiguous on bit-vectors"));
  EXPECT_THAT(refused_statements("b := 4'd16"), HasSubstr("2:6: error: the value does not fit"));
  EXPECT_THAT(refused_statements("b := 4'b12"), HasSubstr("2:6: error: malformed"));
  EXPECT_THAT(refused_statements("b := b[5:1]"), HasSubstr("2:7: error: [until:from]"));
  EXPECT_THAT(refused_statements("r := 1 % 0"), HasSubstr("2:10: error: the denominator is zero"));
  EXPECT_THAT(refused_statements(" /* open"), HasSubstr("2:2: error: this comment is never closed"));
  EXPECT_THAT(refused_statements("} a -> z {"), HasSubstr("2:8: error: unknown location 'z'"));
  EXPECT_THAT(refused_statements("} var x : int a -> a {"), HasSubstr("2:7: error: 'x' is declared already"));
  EXPECT_THAT(refusal("m.cfa", "main process p { loc a }"),
              HasSubstr("1:14: error: the process has no 'init loc'"));
  EXPECT_THAT(refusal("m.cfa", "main process p {\n\n"), HasSubstr("1:17: error: expected"));
}

TEST(Cfa, NamesWhatItDoesNotSupport) {
  EXPECT_EQ(refused_statements("return 1"), "unsupported: 'return' at 2:1");
  EXPECT_THAT(refused_statements("x := x'"), HasSubstr("unsupported: a prime"));
  EXPECT_THAT(refused_statements("x := ((y : int) -> y)(1)"),
              HasSubstr("unsupported: a function literal at 2:7"));
  EXPECT_THAT(refused_statements("} var f : (int, int) -> int a -> a {"),
              HasSubstr("unsupported: a function type at 2:11"));
}

TEST(Cfa, ExpressionsMayBeOfAnyDepth) {
  constexpr std::size_t depth = 100'000;
  for (const std::string& formula :
       {repeated("1 + ", depth) + "0 = 100000", "100000" + repeated(" - 1", depth) + " = 0",
        repeated("(", depth) + "true" + repeated(")", depth),
        repeated("if false then false else ", depth) + "true"}) {
    Context ctx;
    const auto program = std::get<Program>(read(ctx, "m.cfa", one_edge("assume " + formula)));
    EXPECT_EQ(replay(ctx, program, {{0, 0, 0}, {{0, {}}}}), std::nullopt);
  }
  EXPECT_THAT(refusal("m.cfa", "var a : " + repeated("[int] -> ", depth) + "int " + one_edge("")),
              HasSubstr("nest at most"));
}

}  // namespace
}  // namespace hone::test
