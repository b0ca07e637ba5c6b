// The undefined behaviour of C's memory, the world outside a program, and SV-COMP's properties.

#include <gmock/gmock.h>

#include "hone/tests/checkers/c_programs.h"

namespace hone {
namespace {

using test::answer;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using CMemory = test::CPrograms;

TEST_F(CMemory, EachFaultFailsByDefaultAndItsNeighbourDoesNot) {
  struct Pair {
    const char* check;
    const char* wrong;
    const char* right;
    const char* before = "";
  };
  const char* const pair = "struct pair { char a[4]; int b; };";
  for (const auto& [check, wrong, right, before] : std::vector<Pair>{
           {"free", "int* p = malloc(4); free(p); free(p);", "int* p = malloc(4); free(p); free(0);"},
           {"free", "char* p = malloc(4); free(p + (n & 1));", "char* p = malloc(4); free(p + 1 - 1);"},
           {"free", "free(n ? &n : 0);", "free(n ? malloc(1) : 0);"},
           {"scope", "int* p; { int x = 1; p = &x; } n = *p;", "int* p; { static int x; p = &x; } n = *p;"},
           {"scope", "n = *f();", "f();", "char* f(void) { return __builtin_alloca(1); }"},
           {"scope", "n = *f(1);", "f(1);", "int* f(int x) { int* p = &x; return p; }"},
           {"scope", "int* p = 0; for (int i = 0; i < 2; i++) { int x = 0; if (p) *p = 1; p = &x; }",
            "int* p = 0; for (int i = 0; i < 2; i++) { int x = 0; p = &x; *p = 1; }"},
           {"member", "struct pair s; memset(s.a, 0, 5);", "struct pair s; memset(&s, 0, 5);", pair},
           {"member", "struct pair s; char* p = s.a; p[n & 7] = 0;",
            "struct pair s; char* p = s.a; p[n & 3] = 0;", pair},
           {"const", R"(char* s = "a"; *s = 0;)", R"(char s[] = "a"; *s = 0;)"},
           {"const", "const int c = 1; *(int*)&c = 2;", "int c = 1; *(int*)(const int*)&c = 2;"},
           {"alignment", "char* p = malloc(8); *(int*)(p + 1) = 0;",
            "char* p = malloc(8); *(int*)(p + 4) = 0;"},
           {"alignment", "char b[4]; *(int*)b = 0;", "_Alignas(int) char b[4]; *(int*)b = 0;"},
           {"overlap", "char b[4] = {0}; memcpy(b, b + 1, 2);", "char b[4] = {0}; memcpy(b, b + 2, 2);"},
           {"vla", "int a[n & 1];", "int a[1 + (n & 1)];"},
           {"unreachable", "if (n == 3) __builtin_unreachable();", "if (n != n) __builtin_unreachable();"},
           {"library", "isalpha(n & 256);", "isalpha(n & 255);", "int isalpha(int);"}}) {
    EXPECT_EQ(answer(wrong, {}, before).verdict, "unsafe") << wrong;
    EXPECT_EQ(answer(wrong, {{"checks", check}}, before).verdict, "unsafe") << wrong;
    EXPECT_EQ(answer(wrong, {{"checks", "none"}}, before).verdict, "safe") << wrong;
    EXPECT_EQ(answer(right, {}, before).verdict, "safe") << right;
  }
}

TEST_F(CMemory, LivesAndReadsAreThoseOfTheStandard) {
  const char* const heads =
      "struct row { int a[2]; }; struct row make(void) { struct row r = {{1}}; return r; } void take(struct "
      "row);";
  for (const char* code :
       {"int* p = make().a; n = *p;", "struct row* p = malloc(8); free(p); take(*p);",
        "struct row r = *(struct row*)0;", "int* p; if (!(p = &(int){1})) return 0; n = *p;",
        "int* p = 0; { again: if (p) goto out; int x = 1; p = &x; goto again; } out: n = *p;",
        "int* p = 0; for (;;) { again: if (p) break; int x = 1; p = &x; goto again; } n = *p;",
        "int k = 2, *p = 0; again: if (p) return *p; int a[k]; p = a; goto again;",
        "int k = 2, a[k][k]; a[0][k] = 1;", "int m[2][3], *p = &m[0][4];",
        "int* p; if ((p = make().a)) n = *p;",
        "static const struct { int k; char d[]; } s = {1, {2}}; *(char*)s.d = 0;",
        "struct { char rx[6]; int k; } c; struct pkt { char h, d[]; }; ((struct pkt*)c.rx)->d[5] = 0;",
        "struct big { char gap[4096]; volatile int r; } *p = n ? 0 : (struct big*)0x10000; p->r = 1;",
        "*(volatile int*)0x40000001 = 1;", "int a[3] = {0}; *(struct row*)a = *(struct row*)(a + 1);",
        "union { char c; int i; } u = {.c = 1}; assert(u.i == 1);",
        "int k = 0; for (int* p = &(int){0}; k++ < 3; p = &(int){*p + 1}) assert(*p < 2);",
        "union { int* p; size_t u; } v = {&n}; v.u &= n - n; assert(v.p);"})
    EXPECT_EQ(answer(code, {}, heads).verdict, "unsafe") << code;
}

TEST_F(CMemory, WhatMayBeRightIsNoFailure) {
  const char* const heads =
      "struct node* get(void); struct __attribute__((packed)) odd { int tag; int* p; int end; };";
  for (const char* code :
       {"struct node* p = get(); if (p && p->next) n = p->next->value;",
        "int m = 3; size_t d = (size_t)&m - (size_t)&n; assert(*(int*)((size_t)&n + d) == 3);",
        ("for (int i = 0; i < 2; i++) { void *a = malloc(1), *b = malloc(1); free((void*)((size_t)a ^ "
         "(size_t)b ^ (size_t)a)); }"),
        ("struct odd a = {1, &n}, b; long long w[2]; memcpy(w, &a, sizeof w); memcpy(&b, w, sizeof w); *b.p "
         "= "
         "0;"),
        "struct { struct { char c; int i; } key; } e = {0}; assert(((char*)&e)[1] == 0);",
        "static struct { volatile int v; int k; } s, t; t = s; assert(t.k == 0);",
        "*(volatile char*)0x25 = 1;",
        "struct node a; char* p = (char*)&a.next; p -= __builtin_offsetof(struct node, next); *p = 0;",
        "struct node a = {0}; void* v = (char*)&a.next - 8; memset(v, 0, sizeof a);",
        "struct node a = {0}, *p; void* first = &a.value; memcpy(&p, &first, sizeof p); p->next = 0;",
        "n = 0; top: if (n) goto use; int x = 5; n = 1; goto top; use: assert(x == 5);"})
    EXPECT_NE(answer(code, {}, heads).verdict, "unsafe") << code;
  EXPECT_THAT(
      answer("static union { void* p; int i; } v; v.p = malloc(1); v.i = 1;", {{"checks", "leak"}}).verdict,
      HasSubstr("part of a pointer"));
  EXPECT_EQ(
      answer("log_it(1, malloc(1)); for (;;) {}", {{"checks", "leak"}}, "void log_it(int k, ...) {}").verdict,
      "unsafe");
  EXPECT_THAT(answer("static int h; h = (size_t)malloc(1) % 16;", {{"checks", "leak"}}).verdict,
              HasSubstr("from leaking"));
}

TEST_F(CMemory, ALeakFailsOnlyIfAsked) {
  for (const char* code : {"void* p = malloc(1); p = 0;", "malloc(1);",
                           "struct node* p = calloc(1, sizeof *p); p->next = malloc(sizeof *p); free(p);"}) {
    EXPECT_EQ(answer(code).verdict, "safe") << code;
    EXPECT_EQ(answer(code, {{"checks", "leak"}}).verdict, "unsafe") << code;
  }
  EXPECT_EQ(answer("static void* kept; kept = malloc(1); free(malloc(1));", {{"checks", "leak"}}).verdict,
            "safe");
}

TEST_F(CMemory, AFailureNamesTheObjectTheOffsetAndTheSize) {
  const std::string trace =
      answer("static const int table[3] = {771, 772, 773}; char b[6];\nset(b, table[0] - 765);", {},
             "void set(char* p, int i) { p[i] = 0; }")
          .explanation;
  EXPECT_THAT(trace, AllOf(HasSubstr("offset 6"), HasSubstr(" b"), HasSubstr("6 bytes"),
                           HasSubstr("call set"), Not(HasSubstr("= 772"))));
}

TEST_F(CMemory, AProofAssumesOfAddressesOnlyWhatCGuarantees) {
  for (const char* holds : {"(size_t)&n % 4 == 0", "(size_t)&n != (size_t)&m", "(size_t)&n != 0",
                            "*(int*)((size_t)&n ^ 1 ^ 1) == n", "(size_t)(&n + 1) - (size_t)&n == 4"})
    EXPECT_EQ(answer(std::string("int m; assert(") + holds + ");").verdict, "safe") << holds;
  for (const char* open : {"(size_t)&n % 8 == 0", "(size_t)&n < (size_t)&m", "(size_t)&n > (size_t)&m"})
    EXPECT_EQ(answer(std::string("int m; assert(") + open + ");").verdict, "unsafe") << open;
}

TEST_F(CMemory, APointerCanBeCopiedByteByByte) {
  const std::string copy =
      "int *p = &n, *q; for (int i = 0; i < sizeof p; i++) ((char*)&q)[i] = ((char*)&p)[i]; *q = 4;";
  EXPECT_EQ(answer(copy + "assert(n == 4);").verdict, "safe");
  EXPECT_EQ(answer(copy + "assert(n != 4);").verdict, "unsafe");
}

TEST_F(CMemory, VolatileStorageThatTheOutsideCanReachHoldsAnything) {
  EXPECT_EQ(answer("while (!flag) {} assert(0);", {}, "static volatile int flag;").verdict, "unsafe");
  EXPECT_EQ(answer("volatile int* r = (int*)0x40000000; *r = 1; assert(*r == 1);").verdict, "unsafe");
  EXPECT_THAT(answer("assert(!*(volatile int*)&plain);", {}, "static int plain;").verdict,
              HasSubstr("changes by itself"));
  EXPECT_EQ(answer("volatile int own = 1; assert(own == 1);").verdict, "safe");
}

TEST_F(CMemory, AFunctionWithoutABodyWritesWhatItSeesAndWhatItKept) {
  const std::string heads =
      "int seen; static int hidden; void poke(void); void keep(int*); void on(void (*)(void));";
  EXPECT_EQ(answer("poke(); assert(!seen);", {}, heads).verdict, "unsafe");
  EXPECT_EQ(answer("poke(); assert(!hidden);", {}, heads).verdict, "safe");
  EXPECT_EQ(answer("keep(&n); n = 0; poke(); assert(!n);", {}, heads).verdict, "unsafe");
  EXPECT_THAT(
      answer("on(set); assert(!hidden);", {}, heads + "static void set(void) { hidden = 1; }").verdict,
      HasSubstr("on calling back set"));
  EXPECT_THAT(answer("__CPROVER_assert(0);").verdict,
              HasSubstr("unsupported: the function __CPROVER_assert"));
}

TEST_F(CMemory, AnOpenOrderOfEvaluationThatMattersIsUnknown) {
  const std::string heads = "static int g; int next(void) { return ++g; } int one(void) { return 1; }";
  EXPECT_THAT(answer("assert(next() - next() == -1);", {}, heads).verdict, HasSubstr("order"));
  EXPECT_EQ(answer("assert(next() + one() == 2);", {}, heads).verdict, "safe");
  EXPECT_EQ(answer("n = wait(n) + 1 / n;", {}, "int wait(int x) { while (!x) {} return 0; }").verdict,
            "unsafe");
  EXPECT_THAT(answer("struct node s = {0}; s.value = s.value++;").verdict, HasSubstr("sequence point"));
}

TEST_F(CMemory, WhatDependsOnAnOpenOrderIsUnknown) {
  for (const char* code :
       {"int i = 0, *p = &i; *p = i++;", "int k = 1; int a[k++][k++]; a[0][0] = 0;",
        "int x[2] = {x[1], 1}; assert(x[0] == 0);", "int k = 1, a[k][k], i = 0; __typeof__(a[i++]) b;"})
    EXPECT_THAT(answer(code).verdict, testing::HasSubstr("unsupported")) << code;
  EXPECT_EQ(answer("int i = 0, j, *p = &j, *q = &i; *p = i++; assert(j + 1 == *q);").verdict, "safe");
  EXPECT_EQ(answer("int k = 2; int (*(*f)(void))[k++]; assert(k == 3);").verdict, "safe");
  EXPECT_EQ(answer("struct node x = {.next = &x}; assert(x.next->next == &x);").verdict, "safe");
}

TEST_F(CMemory, WhatRepeatsItselfGivesNoFalseAlarm) {
  const std::string declared = "void srand(unsigned); int rand(void); int same(int) __attribute__((const));";
  for (const char* code : {"srand(7); n = rand(); srand(7); assert(n == rand());",
                           "n = rand(); srand(1); assert(n == rand());", "assert(same(1) == same(1));"})
    EXPECT_THAT(answer(code, {}, declared).verdict, testing::Not(testing::AnyOf("safe", "unsafe"))) << code;
  EXPECT_EQ(answer("srand(7); assert(rand() != 3);", {}, declared).verdict, "unsafe");
}

TEST_F(CMemory, ArgumentsOfTheWrongKindAndShortInnerArraysFail) {
  for (const char* code :
       {"int word = 0; printf(\"%s\", &word);", "FILE* f = tmpfile(); free(f);",
        "struct { struct { int a[1]; } in[2]; } s = {0}; int i = 1; s.in[0].a[i] = 1;",
        "struct { struct { int a[1]; } in; int after; } s = {0}, *p = &s; int i = 1; p->in.a[i] = 1;"}) {
    const std::string start = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { ";
    EXPECT_EQ(test::answer_for(start + code + " }").verdict, "unsafe") << code;
  }
  EXPECT_EQ(
      test::answer_for("#include <stdio.h>\nint main(void) { int word = 0; printf(\"%s\", (char*)&word); }")
          .verdict,
      "safe");
}

TEST_F(CMemory, AProofIsVacuousIfNoRunTestsAnAssertion) {
  const std::string assume = "void __VERIFIER_assume(int);";
  EXPECT_EQ(answer("__VERIFIER_assume(n > 1 && n < 1); assert(0);", {}, assume).vacuous, true);
  EXPECT_EQ(answer("__VERIFIER_assume(n == 12345); assert(n > 0);", {}, assume).vacuous, false);
  EXPECT_EQ(test::answer_for("#define NDEBUG\n#include <assert.h>\nint main(void) { assert(0); }").vacuous,
            true);
  EXPECT_EQ(answer("n /= 2;").vacuous, false);
  EXPECT_EQ(answer("assert(f(2) == 2);", {}, "int f(int k) { return k ? f(k - 1) + 1 : 0; }").vacuous, false);
  EXPECT_EQ(answer("n /= 2;", {{"checks", "none"}}).vacuous, true);
}

std::string verdict_under(const std::vector<std::string>& formulas, const std::string& code) {
  std::string property;
  for (const std::string& formula : formulas) property += "CHECK( init(main()), LTL(G " + formula + ") )\n";
  return answer(code, {{"property", property}}, "static void* kept; static volatile int flag;").verdict;
}

TEST_F(CMemory, EachPropertyOfTheCompetitionHasItsOwnFailures) {
  const std::array<std::vector<std::string>, 4> properties{{{"valid-free", "valid-deref", "valid-memtrack"},
                                                            {"valid-memcleanup"},
                                                            {"! overflow"},
                                                            {"! call(reach_error())"}}};
  for (const auto& [code, failing] : std::vector<std::pair<std::string, std::set<std::size_t>>>{
           {"kept = malloc(1);", {1}},
           {"malloc(1);", {0, 1}},
           {"free(&n);", {0}},
           {"static const int k = 1; *(int*)&k = 2;", {0}},
           {"char* p = malloc(1); p[1] = 0;", {0, 1}},
           {"n++;", {2}},
           {"if (flag) reach_error();", {}},
           {"__VERIFIER_nondet_memory(&kept, sizeof kept); if (kept) reach_error();", {3}},
           {"assert(0);", {}}}) {
    for (std::size_t i = 0; i < properties.size(); ++i)
      EXPECT_EQ(verdict_under(properties.at(i), code), failing.contains(i) ? "unsafe" : "safe")
          << code << " " << properties.at(i)[0];
  }
}

}  // namespace
}  // namespace hone
