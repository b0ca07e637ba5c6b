// CBMC's dialect. Each program that holds has a neighbour that fails, so neither verdict comes for nothing.

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>

#include "hone/tests/checkers/c_programs.h"

namespace hone {
namespace {

using testing::HasSubstr;
using CbmcDialect = test::CPrograms;

/// `@` stands for `__CPROVER_`. A flag is a name, or a name and a value with `=` between them.
std::string cbmc_verdict(const std::string& text, const std::string& flags = "") {
  Options options{{"function", "main"}};
  for (const std::string_view flag :
       std::vector<std::string>(absl::StrSplit(flags, ' ', absl::SkipEmpty()))) {
    const std::size_t equals = flag.find('=');
    options.set(std::string(flag.substr(0, equals)),
                equals == std::string::npos ? "on" : std::string(flag.substr(equals + 1)));
  }
  return test::answer_for(
             "typedef __SIZE_TYPE__ size_t; void* malloc(size_t); void free(void*); void exit(int); void* "
             "memset(void*, int, size_t);\n" +
                 absl::StrReplaceAll(text, {{"@", "__CPROVER_"}}),
             options)
      .verdict;
}

/// The program holds with `right` in place of `$`, and fails with `wrong`.
struct Twins {
  const char* text;
  const char* right;
  const char* wrong;
};

void expect_twins(const std::string& flags, std::initializer_list<Twins> all) {
  for (const auto& [text, right, wrong] : all) {
    EXPECT_EQ(cbmc_verdict(absl::StrReplaceAll(text, {{"$", right}}), flags), "safe") << text;
    EXPECT_EQ(cbmc_verdict(absl::StrReplaceAll(text, {{"$", wrong}}), flags), "unsafe") << text;
  }
}

TEST_F(CbmcDialect, AssumesAndAsserts) {
  expect_twins(
      "", {
              {"int main() { int x; @assume(x > 3); @assert(x > $, \"large\"); }", "3", "4"},
              {"int main() { int x; @assume(x > 3); @precondition(x > $, \"\"); }", "3", "4"},
              {"int main() { char* p = nondet_int() ? malloc(1) : 0; @assume($); *p = 1; }", "p", "1"},
              {"int nondet_int(void); int g; int main() { int a = nondet_int(); assert(g == 0 && a == $); }",
               "a", "nondet_int()"},
              {"int main() { int x, y; @assume(x > 0 ==> y > 0 ==> x == y); assert(x < 1 || $ x == y); }",
               "y < 1 ||", ""},
              {"int main() { int* p = 0; assert($ ==> *p == 1); }", "p != 0", "p == 0"},
              {"struct s { char c; int i; }; int main() { struct s a, b; b.c = a.c; $; assert(a == b); }",
               "b.i = a.i", ""},
              {"int @uninterpreted_f(int); int main() { int x, y; @assume($); assert(@uninterpreted_f(x) == "
               "@uninterpreted_f(y)); }",
               "x == y", "1"},
          });
}

TEST_F(CbmcDialect, InspectsPointers) {
  expect_twins(
      "", {
              {"int main() { char a[8]; assert(@r_ok(a + 2, $)); }", "6", "7"},
              {"int main() { char* p = malloc(4); $; assert(@w_ok(p, 4)); }", "", "free(p)"},
              {"int main() { int a[4]; assert(@OBJECT_SIZE(a + 1) == 16 && @POINTER_OFFSET(a + 1) == $); }",
               "4", "1"},
              {"int main() { int a[4], b[4]; assert(@same_object(a + 3, $)); }", "a", "b"},
              {"int main() { int x; assert(@DYNAMIC_OBJECT($)); }", "malloc(1)", "&x"},
              {"int main() { char* p = @allocate(4, $); assert(p[3] == 0); }", "1", "0"},
          });
}

TEST_F(CbmcDialect, WritesMemory) {
  expect_twins(
      "",
      {
          {"int main() { int a[4] = {0}, b = 0; @havoc_object(a + 2); assert($ == 0); }", "b", "a[0]"},
          {"int main() { char a[4] = {0}; @havoc_slice(a + 1, 2); assert(a[0] == 0 && a[$] == 0); }", "3",
           "2"},
          {"int main() { int a[4] = {0}; @array_set(a + 1, 7); assert(a[$] == 7); }", "3", "0"},
          {"int main() { int a[3], b[3]; @array_copy(a, b); assert(a[2] == b[$]); }", "2", "1"},
          {"int main() { int a[3] = {0}, b[2]; @array_replace(a, b); assert(a[1] == b[1] && a[$] == 0); }",
           "2", "0"},
          {"int main() { int a[3], b[3]; @array_copy(a, b); $; assert(@array_equal(a, b)); }", "",
           "a[2] ^= 1"},
          {"int main() { int x = 1, old = $; __atomic_compare_exchange_n(&x, &old, 5, 0, 5, 5); "
           "assert(__atomic_fetch_add(&x, 1, 5) == 5 && x == 6); }",
           "1", "2"},
      });
}

TEST_F(CbmcDialect, Quantifies) {
  expect_twins(
      "",
      {
          {"int main() { int a[5]; @assume(@forall { int i; (0 <= i && i < $) ==> a[i] > 0 }); assert(a[4] > "
           "0); }",
           "5", "4"},
          {"int main() { int a[3] = {1, 2, $}; assert(@forall { unsigned i; i < 3 ==> a[i] > 0 }); }", "3",
           "0"},
          {"int main() { int a[3] = {1, 2, $}; assert(@exists { int i; 0 <= i && i < 3 && a[i] == 7 }); }",
           "7", "8"},
          {"int main() { int a[2]; @assume(@exists { int i; 0 <= i && i < 2 && a[i] == 7 }); assert(a[0] == "
           "7 $); }",
           "|| a[1] == 7", ""},
      });
}

TEST_F(CbmcDialect, HasFurtherChecks) {
  expect_twins("unsigned-overflow-check",
               {{"int main() { unsigned x; @assume(x < $); x++; }", "4294967295", "4294967296"}});
  expect_twins("conversion-check", {{"int main() { int x = $; unsigned char c = x; }", "255", "256"}});
  expect_twins("conversion-check",
               {{"enum e { A }; int main() { $ x = 0, y = x ? x : -1; }", "enum e", "unsigned"}});
  expect_twins("pointer-overflow-check",
               {{"int main() { char a[4]; int n = $; char* p = a + n; }", "4", "5"}});
  expect_twins("float-overflow-check", {{"int main() { float x = $; x = x * x; }", "1e19f", "1e20f"}});
  expect_twins("nan-check", {{"int main() { float x = $; x = x / x; }", "1", "0"}});
  expect_twins("memory-leak-check", {{"int main() { void* p = malloc(1); $; }", "free(p)", ""}});
  expect_twins("",
               {{"int main() { int x = $; assert(!@overflow_plus(x, 1)); }", "2147483646", "2147483647"}});
}

TEST_F(CbmcDialect, ARunGoesOnAfterWhatIsNotChecked) {
  expect_twins("no-signed-overflow-check",
               {{"int main() { int x = 2147483647; x++; assert(x $ 0); }", "<", ">"}});
  expect_twins("", {{"int main() { int x = 2147483647;\n#pragma CPROVER check push\n#pragma CPROVER check "
                     "disable \"signed-overflow\"\nx++;\n#pragma CPROVER check pop\n$; }",
                     "x++", "x--"}});
}

TEST_F(CbmcDialect, TakesTheDeclarationsThatCbmcTakes) {
  expect_twins(
      "", {{"int f(void); static int f(void) { return 1; } int main() { assert(f() == $); }", "1", "2"},
           {"int main() { assert(f(1) == $); } long f(long); long f(long x) { return x << 40; }", "1l << 40",
            "0"},
           {"int posix_memalign(void**, size_t, size_t); int main() { void* p; if (!posix_memalign(&p, "
            "64, 8)) assert((size_t)p % $ == 0); }",
            "64", "128"}});
}

TEST_F(CbmcDialect, ReplacesAndRemovesFunctions) {
  expect_twins(
      "replace-calls=f:g",
      {{"int f(void) { return 1; } int g(void) { return 2; } int main() { assert(f() == $); }", "2", "1"}});
  expect_twins(
      "remove-function-body=f",
      {{"int g; int f(void) { return g = 1; } int main() { int r = f(); assert($); }", "g == 0", "r == 1"}});
  expect_twins("nondet-static", {{"int g; const int c = 0; int main() { assert($ == 0); }", "c", "g"}});
}

TEST_F(CbmcDialect, EnforcesAContract) {
  expect_twins(
      "enforce-contract=f",
      {
          {"int f(int x) @requires(x < 9) @ensures(@return_value < $) { return x + 1; } int main() { int x; "
           "f(x); }",
           "10", "9"},
          {"void f(int* p) @requires(@is_fresh(p, $)) @assigns(*p) { *p = 1; } int main() { int* p; f(p); }",
           "4", "3"},
          {"unsigned g; void f(void) @assigns(g) @ensures(g == @old(g) + $) { g++; } int main() { f(); }",
           "1", "2"},
          {"int g; void f(int x) @assigns($) { if (x) { g = 1; exit(0); } } int main() { int x; f(x); }", "g",
           ""},
          {"int g; int f(void) @requires($) @ensures(@return_value == 0) { return g; } int main() { f(); }",
           "g == 0", "1"},
          {"int f(void) @ensures(@return_value == 1) { static int c; return $; } int main() { f(); }",
           "c = 1", "c ^= 1"},
          {"void f(int* p) @requires(@is_fresh(p, 4)) $ { free(p); } int main() { int* p; f(p); }",
           "@frees(p)", "@assigns(*p)"},
          {"int* f(int* p) @requires(@is_fresh(p, 4)) @ensures(@is_fresh(@return_value, 4)) { return $; } "
           "int main() { int* p; f(p); }",
           "malloc(4)", "p"},
          {"int f(int x) @ensures(@return_value > 0) { return $; } int main() { int (*p)(int) = f; p(1); }",
           "1", "0"},
      });
  expect_twins("enforce-contract-rec=f", {{"int f(int n) @requires(n >= 0) @ensures(@return_value == n) { "
                                           "return n ? f(n - $) + 1 : 0; } int main() { int n; f(n); }",
                                           "1", "2"}});
}

TEST_F(CbmcDialect, AnEnforcedContractIsNotAssumedOfAnInnerCall) {
  EXPECT_THAT(cbmc_verdict("void g(int x) @requires(x > 0) { assert(x > 0); } void f(void) @assigns() { "
                           "g(0); } int main() { f(); }",
                           "enforce-contract=f,g"),
              HasSubstr("a second call whose contract is enforced"));
  EXPECT_THAT(
      cbmc_verdict(
          "int f(int n) @ensures(@return_value == 0) { return n > 0 ? f(n - 1) : 1; } int main() { f(1); }",
          "enforce-contract=f"),
      testing::Ne("safe"));
}

TEST_F(CbmcDialect, ReplacesACallByItsContract) {
  expect_twins(
      "replace-call-with-contract=f",
      {
          {"int f(int x) @requires(x > 0); int main() { f($); }", "1", "0"},
          {"int f(void) @ensures(@return_value > 0) { return 5; } int main() { assert(f() > $); }", "0", "1"},
          {"void f(char* p) @assigns(@object_upto(p, 2)); int main() { char b[4] = {0}; f(b); assert(b[$] == "
           "0); }",
           "2", "1"},
          {"void f(char* p) @assigns(@object_upto(p, $)); int main() { char b[4]; f(b); }", "4", "8"},
          {"void f(int c, int* p) @assigns(c: *p); int main() { int x = 0; f($, &x); assert(x == 0); }", "0",
           "1"},
          {"int* f(int* p) @ensures(@return_value == p || @return_value == 0); int main() { int x = 0, *q = "
           "f(&x); if (q) { *q = 1; assert(x == $); } }",
           "1", "0"},
          {"void f(int* p, int* q) @requires(@is_fresh(p, 4) && @is_fresh(q, 4)); int main() { int x, y; "
           "f(&x, $); }",
           "&y", "&x"},
      });
}

TEST_F(CbmcDialect, AppliesTheContractOfALoop) {
  expect_twins(
      "apply-loop-contracts",
      {
          {"int main() { int n, i = 0; @assume(n > 0); while (i < n) @loop_invariant($) i++; assert(i == n); "
           "}",
           "i <= n", "i >= 0"},
          {"int main() { int i = 0; while (i < 9) @loop_invariant(i <= $) i++; }", "9", "8"},
          {"int main() { int i = 0; while (i < 9) @loop_invariant(0 <= i && i <= 9) @decreases($) i++; }",
           "9 - i", "i"},
          {"int main() { int i = 0, g = 0; while (i < 9) @assigns(i $) @loop_invariant(i <= 9) { g = 1; i++; "
           "} }",
           ", g", ""},
          {"int main() { int x = 0; for (int i = 0; i < 9; i++) @assigns(i, x) @loop_invariant(x == 0) { if "
           "(i == 3) { x = $; continue; } } }",
           "0", "1"},
          {"int main() { char b[4]; for (int i = 0; i < 4; i++) @assigns(i, @object_upto(b, $)) "
           "@loop_invariant(i >= 0) b[i] = 1; }",
           "4", "8"},
          {"int main() { int* p = (int[]){0}; for (int i = 0; i < 3; i++) @assigns(i $) @loop_invariant(i <= "
           "3) *p = 1; }",
           ", *p", ""},
          {"int main() { int k = 5; for (int i = 0; i < 9; i++) @assigns(i, k) @loop_invariant(k >= "
           "@loop_entry(k)) k = $; }",
           "6", "4"},
      });
}

TEST_F(CbmcDialect, StaticLocalsBelongToTheContractOfTheirFunction) {
  expect_twins("enforce-contract=f",
               {{"void f(int* p) @assigns($) { *p = 1; } int main() { static int x; f(&x); }", "*p", ""}});
  expect_twins("replace-call-with-contract=f",
               {{"int* cell(void) { static int c; return &c; } void f(void) @assigns() { $; } int main() { "
                 "*cell() = 0; f(); assert(*cell() == 0); }",
                 "", "*cell() = 1"}});
  expect_twins("enforce-contract-rec=f",
               {{"int f(int n) @ensures(@return_value == 0) { $ int c; c = 0; if (n > 0) f(n - 1); int r = "
                 "c; c = 1; return r; } int main() { int n; f(n); }",
                 "", "static"}});
}

TEST_F(CbmcDialect, ALoopIsNotReplacedWhereOneRoundCannotStandForAll) {
  for (const auto& [text, flags, reason] :
       {std::tuple{"int main() { int i = 0; goto in; while (i < 9) @loop_invariant(i <= 9) { in: i++; } "
                   "assert(i != 9); }",
                   "", "a jump into a loop"},
        {"int main() { for (int i = 0; i < 9; i++) @loop_invariant(i <= 9) malloc(1); }",
         " memory-leak-check", "leaks from a loop"},
        {"int main() { for (int k = 0; k < 2; k++) for (int i = 0; i < 9; i++) @loop_invariant(i <= 9) "
         "malloc(1); }",
         "", "within one without"}})
    EXPECT_THAT(cbmc_verdict(text, std::string("apply-loop-contracts") + flags), HasSubstr(reason));
}

TEST_F(CbmcDialect, AClauseNeitherFailsNorDropsARunByItself) {
  expect_twins("replace-call-with-contract=f no-signed-overflow-check",
               {{"void f(int x) @requires(x + 1 > x); int main() { f($); }", "1", "2147483647"},
                {"struct { char a[2], b; } s; void f(char* p) @assigns(@object_from(p)); int main() { "
                 "f(s.a); assert($); }",
                 "1", "s.b == 0"}});
  expect_twins("apply-loop-contracts",
               {{"int main() { char a[4], *p = a; while (p < a + 4) @assigns(p, @object_whole(a)) "
                 "@loop_invariant(@same_object(p, a) && @POINTER_OFFSET(p) <= $) *p++ = 1; }",
                 "4", "3"}});
  expect_twins("enforce-contract=f", {{"int g[4]; void f(int i) @ensures(i >= 0 && i < 4 ==> g[i] $ "
                                       "@old(g[i])) {} int main() { int i; f(i); }",
                                       "==", "!="}});
  expect_twins(
      "", {{"int main() { int x = 0, **s = malloc(sizeof *s); @assume(*s == &x); **s = 1; assert(x == $); }",
            "1", "0"}});
}

TEST_F(CbmcDialect, ConvertsAsCDoes) {
  expect_twins("", {{"int main() { float x = $; assert(@isnormalf(x)); }", "1e-30f", "1e-40f"},
                    {"int main() { int n = $, *p = 0; @assume(@forall { int i; (0 <= i && i < n && i < *p) "
                     "==> i < 5 }); }",
                     "0", "1"}});
  expect_twins("conversion-check",
               {{"int main() { int x = $; x /= 2u; }", "1", "-1"},
                {"int main() { struct { unsigned b : 3; } s; unsigned x = $; s.b = x; }", "7", "8"}});
  // The address 0 was taken for that of the object which `malloc` had not made.
  EXPECT_EQ(
      cbmc_verdict(
          "int main() { size_t n, mask = -1; char* p = malloc(n); assert((char*)((size_t)p & mask) == p); }",
          "malloc-may-fail"),
      "safe");
}

TEST_F(CbmcDialect, ABoundIsNoProof) {
  const std::string text = "int main() { int n, i = 0;\nwhile (i < n) i++; assert(i < 7); }";
  EXPECT_EQ(cbmc_verdict(text, "unwind=4"), "no failure within 4 rounds of the loop at t.c:3");
  EXPECT_EQ(cbmc_verdict(text, "unwindset=main.0:7"), "unsafe");
  EXPECT_EQ(cbmc_verdict(text, "unwind=4 unwinding-assertions"), "unsafe");
  EXPECT_EQ(cbmc_verdict("int main() { for (int i = 0; i < 3; i++) assert(i < 3); }", "unwind=4"), "safe");
}

TEST_F(CbmcDialect, WhatIsNotModelledIsNamed) {
  EXPECT_THAT(cbmc_verdict("int main() { int x;\n#pragma CPROVER check enable \"signed-overflow\"\nx++; }",
                           "no-standard-checks"),
              HasSubstr("a pragma that enables"));
  EXPECT_THAT(cbmc_verdict("int main() { assert(@is_zero_string(\"\")); }"),
              HasSubstr("__CPROVER_is_zero_string at t.c:2"));
}

}  // namespace
}  // namespace hone
