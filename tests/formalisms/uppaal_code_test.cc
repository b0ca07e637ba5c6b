#include <functional>

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/tests/formalisms/uppaal_support.h"

namespace hone::test {
namespace {

using testing::HasSubstr;

/// The value of `r` after the updates, or the error that they meet.
std::string after(const std::string& declarations, const std::string& updates) {
  Uppaal model(with_edge("int32_t r; " + declarations, "assign " + updates + ";"));
  const std::string outcome = model.outcome(kFirstEdge);
  return outcome == "bad" ? std::to_string(model.value("r")) : outcome;
}

/// A constant, and variables whose ranges let the reader fold much, little and nothing.
std::vector<std::string> declarations_of(const std::string& name, int value) {
  const std::string rest = absl::StrCat(" ", name, " = ", value, "; ");
  return {"const int" + rest, absl::StrCat("int[", value, ",", value + 2, "]", rest), "int32_t" + rest};
}

void expect_operator(const std::string& sign, int a, int b, int expected) {
  for (const std::string& left : declarations_of("u", a)) {
    for (const std::string& right : declarations_of("v", b))
      EXPECT_EQ(after(left + right, "r = u " + sign + " v"), std::to_string(expected))
          << left << right << sign;
  }
}

TEST(UppaalCode, OperatorsAgreeWithCpp) {
  const std::map<std::string, std::function<int(int, int)>> operators{
      {"+", std::plus()},
      {"-", std::minus()},
      {"*", std::multiplies()},
      {"/", std::divides()},
      {"%", std::modulus()},
      {"&", std::bit_and()},
      {"|", std::bit_or()},
      {"^", std::bit_xor()},
      {"<", std::less()},
      {"<=", std::less_equal()},
      {">", std::greater()},
      {">=", std::greater_equal()},
      {"==", std::equal_to()},
      {"!=", std::not_equal_to()},
      {"&&", std::logical_and()},
      {"||", std::logical_or()},
      {"<?", [](int a, int b) { return std::min(a, b); }},
      {">?", [](int a, int b) { return std::max(a, b); }}};
  for (const int a : {-7, -1, 0, 3, 13}) {
    for (const auto& [sign, apply] : operators) {
      for (const int b : {-4, -1, 1, 3}) expect_operator(sign, a, b, apply(a, b));
    }
    for (const int b : {0, 2, 29, 31}) {
      expect_operator("<<", a, b, a << b);
      expect_operator(">>", a, b, a >> b);
    }
  }
}

TEST(UppaalCode, Precedence) {
  EXPECT_EQ(after("", "r = 20 - 4 - 3 + 2 * 3 % 4 << 1"), std::to_string((20 - 4 - 3 + 2 * 3 % 4) << 1));
  EXPECT_EQ(after("", "r = 1 | 2 ^ 6 & 4 == 4"), "3");
  EXPECT_EQ(after("", "r = 1 + 4 <? 3 < 4"), "1");
  EXPECT_EQ(after("", "r = not 1 && 0"), "0");
  EXPECT_EQ(after("", "r = 1 or 0 imply 0"), "0");
  EXPECT_EQ(after("", "r = 0 ? 1 : 0 ? 2 : -2147483648"), "-2147483648");
  EXPECT_EQ(after("", "r = sum (i : int[1,3]) i * i + 1"), "17");
  EXPECT_EQ(after("int sum = -2;", "r = abs(sum) + ~sum + (2 xor sum)"), "3");
}

TEST(UppaalCode, SideEffectsGoFromLeftToRight) {
  const std::string given = "int i = 1, v[3] = {0, 5, 6}; bool f; int next() { return ++i; }";
  EXPECT_EQ(after(given, "r = i + next() * 10 + next() * 100"), "321");
  EXPECT_EQ(after(given, "v[i] = next(), r = v[1] * 10 + v[2]"), "26");
  EXPECT_EQ(after(given, "v[i++] += 2, r = v[1] * 10 + i"), "72");
  EXPECT_EQ(after(given, "r = v[v[0]] = 2"), "2");
  EXPECT_EQ(after(given, "r = i == 1 && next() == 2, r += i > 1 || next(), r = r * 10 + i"), "22");
  EXPECT_EQ(after(given, "r = i == 1 ? next() : next() + 5, r = r * 10 + i"), "22");
  EXPECT_EQ(after(given + "int g(int p, int q) { return p * 10 + q; }", "r = g(i, next())"), "12");
  EXPECT_EQ(after(given + "int g(int p) { i = 9; return p; }", "r = g(i)"), "1");
  EXPECT_EQ(after(given + "void g(int &p) { i = 2; p = 0; }", "g(v[i]), r = v[1] + v[2]"), "6");
  EXPECT_EQ(after(given, "f = v[1], r = f"), "1");
}

TEST(UppaalCode, Functions) {
  const std::string gcd =
      "int gcd(int a, int b) { while (b != 0) { int t = a % b; a = b; b = t; } return a; }";
  EXPECT_EQ(after(gcd + "int n = 84; const int k = gcd(12, 18);", "r = gcd(n, 35) * 10 + k"), "76");
  const std::string find =
      "int v[4] = {3, 1, 4, 1}; int find(int x) { for (i : int[0,3]) if (v[i] == x) return i; return -1; }";
  EXPECT_EQ(after(find, "r = find(1) * 100 + find(4) * 10 + find(9)"), "119");
  EXPECT_EQ(after("void f() { int i; for (;; i++) { if (i == 3) return; r += 2; } }", "f(), f()"), "12");
  EXPECT_EQ(after("void f() { do { int k; k++; r += k; } while (r < 0); }", "f(), r = -3, f()"), "0");
  EXPECT_EQ(after("void inc(int &p) { p++; } int f(int q) { int k = 1; inc(k); inc(q); return k + q; }",
                  "r = f(5)"),
            "8");
  EXPECT_EQ(after("int k = 1; int f() { return k; } int g() { int k = 2; return f() + k; }", "r = g()"), "3");
}

TEST(UppaalCode, ArraysAndStructs) {
  const std::string given =
      "typedef int[1,2] id; typedef struct { int n; bool on[id]; } S; int i = 2;"
      "const S table[id] = {{4, {true, false}}, {7, {false, true}}}; S s[2][id];"
      "S changed(S copy) { copy.n++; return copy; }";
  EXPECT_EQ(after(given, "r = table[i].n * 10 + table[i].on[i]"), "71");
  EXPECT_EQ(after(given, "s[1] = table, r = (s[i - 1] == table) * 10 + (s[0] == table)"), "10");
  EXPECT_EQ(after(given, "s[0][i] = changed(table[1]), r = changed(s[0][2]).n * 10 + s[0][2].n"), "65");
  EXPECT_EQ(after(given, "s[1][1] = i > 1 ? table[2] : s[0][1], r = s[1][1].n"), "7");
  EXPECT_EQ(after("struct { int k, n; } q[2], t = {1, 9};", "q[q[0].k] = t, r = q[0].n"), "9");
}

TEST(UppaalCode, ErrorsAtRunTimeNameTheirCause) {
  const std::string given = "int[0,3] n = 3; int z, v[3]; clock x; struct { int w[2]; } s[2];";
  EXPECT_EQ(after(given, "n++"), "the value assigned to 'n' is outside its range [0,3]");
  EXPECT_THAT(after(given, "z = 32767, z += 1"), HasSubstr("'z' is outside"));
  EXPECT_EQ(after(given, "r = v[n]"), "the index of 'v' is outside its range [0,2]");
  EXPECT_THAT(after(given, "s[z].w[2] = 1"), HasSubstr("index of 's[].w'"));
  EXPECT_EQ(after(given, "r = 1 % z"), "division by zero, as 'z' is 0");
  EXPECT_THAT(after(given, "x = z - 1"), HasSubstr("clock 'x' is negative"));
  EXPECT_THAT(after(given, "r = 1 << z - 1"), HasSubstr("shift"));
  EXPECT_THAT(after(given, "r = n * 1000000000 / 4"), HasSubstr("result of an operation"));
  EXPECT_THAT(after(given + "void f(int[0,1] p) {}", "f(n)"), HasSubstr("'p' is outside"));
  EXPECT_THAT(after(given + "int[0,1] f() { return n; }", "f()"), HasSubstr("result of 'f'"));
  EXPECT_THAT(after(given + "int f() { if (z) return 1; }", "f()"), HasSubstr("without a value"));
  EXPECT_THAT(after(given + "void f() { while (v[z] == 0) z++; }", "f()"), HasSubstr("index of 'v'"));
}

TEST(UppaalCode, WhatIsNotEvaluatedHasNoError) {
  const std::string given = "int n = 3, z, v[3];";
  EXPECT_EQ(after(given, "r = n < 3 && v[n] == 0"), "0");
  EXPECT_EQ(after(given, "r = z == 0 || 1 / z"), "1");
  EXPECT_EQ(after(given, "r = z != 0 imply 1 / z"), "1");
  EXPECT_EQ(after(given, "r = z ? v[n] : 4"), "4");
  EXPECT_EQ(after(given, "r = forall (i : int[0,3]) i < n imply v[i] == 0"), "1");
  EXPECT_EQ(after(given, "r = exists (i : int[0,3]) v[i] == 0"), "1");
}

}  // namespace
}  // namespace hone::test
