// What C programs mean, from their text to a certified verdict.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/tests/checkers/c_programs.h"

namespace hone {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

using test::answer;

using CVerifier = test::CPrograms;

TEST_F(CVerifier, EachCheckFindsItsOwnFaultAndNoOther) {
  struct Fault {
    std::string check;
    std::string code;
    std::string note;
  };
  for (const auto& [check, code, note] :
       std::vector<Fault>{{"overflow", "n = n + 1;", "signed overflow"},
                          {"overflow", "n = n / -1;", "signed overflow"},
                          {"overflow", "double d = 3e9; n = d;", "float out of"},
                          {"division", "n = 7 % n;", "division by zero"},
                          {"shift", "n = 1u << n;", "bad shift"},
                          {"bounds", "int a[2][3]; if (n == 3) a[0][n] = 0;", "array index out of bounds"},
                          {"bounds", "int* p = malloc(8); if (n == 2) p[n] = 0;", "access outside an object"},
                          {"bounds", "int* p = malloc(4); free(p); *p = 0;", "use after free"},
                          {"bounds", "char* p = malloc(1); realloc(p, 2); *p = 0;", "use after free"},
                          {"null", "void (*f)(void) = 0; f();", "null dereference"},
                          {"null", "int* p = n ? &n : 0; *p = 0;", "null dereference"}}) {
    EXPECT_EQ(answer(code, {{"checks", check}}).verdict, "unsafe") << code;
    std::string others;
    for (const std::string other : {"overflow", "division", "shift", "bounds", "null"}) {
      if (other != check) others += (others.empty() ? "" : ",") + other;
    }
    const test::CAnswer left_out = answer(code, {{"checks", others}});
    EXPECT_EQ(left_out.verdict, "safe") << code;
    EXPECT_THAT(left_out.notes, ElementsAre(HasSubstr(note))) << code;
  }
}

TEST_F(CVerifier, UndefinedExecutionsAreLeftOutOnlyIfAsked) {
  EXPECT_EQ(answer("assert(n + 1 > n);").verdict, "unsafe");
  EXPECT_EQ(answer("assert(n + 1 > n);", {{"checks", "none"}}).verdict, "safe");
  EXPECT_EQ(answer("unsigned u = n; assert(u + 1 > u);").verdict, "unsafe");
  EXPECT_EQ(answer("assert(n != 0 && 6 / n < 7);").verdict, "unsafe");
}

TEST_F(CVerifier, PlainlyValidPointersNeedNoNote) {
  EXPECT_THAT(answer("int* p = &n; struct node* q = malloc(sizeof *q); set(p); set(&q->value);",
                     {{"checks", "none"}}, "void set(int* p) { *p = 1; }")
                  .notes,
              IsEmpty());
}

TEST_F(CVerifier, WhatIsNotInitialisedHoldsAnything) {
  for (const char* code : {"int x; assert(x != 77);", "int a[3]; a[0] = 1; assert(a[1] != 77);",
                           "int* p = malloc(4); assert(*p != 77);",
                           "for (int i = 0; i < 2; i++) { int x; if (i) assert(x == 1); x = 1; }",
                           "goto in; int* p = &n; in: assert(p == &n);"})
    EXPECT_EQ(answer(code).verdict, "unsafe") << code;
  EXPECT_EQ(answer("unsigned char c, a[2]; static int s; assert(c < 256 && a[1] < 256 && !s);").verdict,
            "safe");
}

TEST_F(CVerifier, MallocFailsOnlyIfAsked) {
  EXPECT_EQ(answer("assert(malloc(4) && calloc(1, 4));").verdict, "safe");
  EXPECT_EQ(answer("int* p = malloc(4); assert(p != 0);", {{"malloc-may-fail", "true"}}).verdict, "unsafe");
  EXPECT_EQ(
      answer("int* p = malloc(4); if (p) *p = 1;", {{"malloc-may-fail", "true"}, {"checks", "all"}}).verdict,
      "safe");
}

TEST_F(CVerifier, AFunctionWithoutABodyWritesWhatItCanReach) {
  const std::string heads = "void fill(void*); struct box { int* p; };";
  const test::CAnswer read = answer("int x = 0; fill(&x); assert(x != 5);", {}, heads);
  EXPECT_EQ(read.verdict, "unsafe");
  EXPECT_THAT(read.notes, ElementsAre(EndsWith(": fill")));
  EXPECT_EQ(answer("int x = 0, y = 0; fill(&y); assert(x == 0);", {}, heads).verdict, "safe");
  EXPECT_EQ(answer("int x = 0; struct box b = {&x}; fill(&b); assert(x == 0);", {}, heads).verdict, "unsafe");
  EXPECT_EQ(
      answer("for (int i = 0; i < 2; i++) { int* p = calloc(1, 4); fill(p); assert(*p != 5); }", {}, heads)
          .verdict,
      "unsafe");
}

TEST_F(CVerifier, PointersFromAFunctionWithoutABodyCanBeFollowed) {
  const std::string heads =
      "struct box { int* p; } make(void); void tie(struct box*, int*); char* bytes(const void*); void "
      "show(char*);";
  for (const char* code : {"struct box b = make(); *b.p = 1; assert(0);",
                           "struct box b = {0}; tie(&b, &n); n = 0; *b.p = 1; assert(!n);",
                           "char* p = bytes(&n); n = 0; *p = 1; assert(!n);"})
    EXPECT_EQ(answer(code, {{"checks", "none"}}, heads).verdict, "unsafe") << code;
  EXPECT_EQ(answer(R"(char* s = "a"; show(s); assert(*s == 'a');)", {}, heads).verdict, "safe");
}

TEST_F(CVerifier, AFailureNeverRestsOnWritingWhatCannotBeReached) {
  for (const char* code :
       {"int x = 0, y; struct box b = {&x}; b.p = &y; fill(&b); assert(x == 0);",
        "int* p[2]; for (int i = 0; i < 2; i++) p[i] = calloc(1, 4); fill(p[0]); assert(!*p[1]);"}) {
    EXPECT_THAT(answer(code, {}, "void fill(void*); struct box { int* p; };").verdict,
                HasSubstr("what fill can reach through pointers at t.c:2:"))
        << code;
  }
}

TEST_F(CVerifier, WhatCannotBeModelledIsUnknownWithItsPosition) {
  for (const auto& [code, feature] : std::map<std::string, std::string>{
           {"pthread_cancel(0);", "pthread_cancel"},
           {R"(asm("nop");)", "inline assembly"},
           {"long b[32]; _setjmp(b);", "_setjmp"},
           {"realloc(malloc(1), 0ul);", "realloc"},
           {"double sin(double); sin(n);", "sin"},
           {"__atomic_fetch_nand(&n, 1, 0);", "atomic"},

           {"double z = 0; n = __builtin_signbit(z / z);", "the sign of a NaN"},
           {"*(int*)0x10000 = 1;", "an address that was an integer"},
           {"int m; assert(&n + 1 != &m);", "different objects"}}) {
    EXPECT_THAT(answer(code).verdict,
                AllOf(StartsWith("unsupported: "), HasSubstr(feature), HasSubstr(" at t.c:2:")))
        << code;
  }
  EXPECT_EQ(answer(R"(if (n != n) asm("nop");)").verdict, "safe");
  EXPECT_EQ(answer(R"(if (n != 5) asm("nop"); assert(0);)").verdict, "unsafe");
}

/// Code that is free of undefined behaviour, and what is true after it.
struct Fact {
  const char* name;
  const char* code;
  const char* holds;
  const char* before = "";
};

constexpr std::array kFacts{
    Fact{"Calloc", "struct node* p = calloc(2, sizeof *p);", "!p[1].value && !p->next"},
    Fact{"RepeatedCalloc", "int s = 0; for (int i = 0; i < 2; i++) { int* p = calloc(1, 4); s += (*p)++; }",
         "s == 0"},
    Fact{"Realloc", "int* p = realloc(0, 4); *p = 258; p = realloc(p, 8); p[1] = 3;", "p[0] + p[1] == 261"},
    Fact{"StructCopy", "struct node a = {n, &a}, b = a; a.value = 0;", "b.value == n && b.next == &a"},
    Fact{"StructByValue", "struct node a = {1}; struct node b = f(a);", "a.value == 1 && b.value == 2",
         "struct node f(struct node s) { s.value++; return s; }"},
    Fact{"Union", "union { int i; unsigned char c[4]; } u; u.i = 0x1ff; u.c[2] = 1;",
         "u.c[0] == 255 && u.i == 0x101ff"},
    Fact{"FloatBits", "union { float f; unsigned u; } u = {1.0f};", "u.u == 0x3f800000"},
    Fact{"BitFields", "struct { int a : 3; unsigned b : 7; } s = {0}; s.a = 7; s.b = 130; s.b--;",
         "s.a == -1 && s.b == 1"},
    Fact{"FunctionPointers", "int (*table[])(void) = {one, two}; int r = table[n > 0]();", "r == 1 + (n > 0)",
         "int one(void) { return 1; } int two(void) { return 2; }"},
    Fact{"Aliases", "int x = 0, y = 0, *p = n ? &x : &y, **q = &p; **q = 1;", "x == (n != 0) && y == !n"},
    Fact{"PointerWrittenThroughAnother", "int x = 0, y = 0, *p = &x, **q = &p; *q = &y; *p = 1;", "!x && y"},
    Fact{"OtherSignedness", "int x = 0; void* v = &x; *(unsigned*)v = -1;", "x == -1"},
    Fact{"CopyIntoCharacters", "char b[4] = {0}; int x = 1; memcpy(b, &x, 4);", "b[0] == 1"},
    Fact{"CopyFromCharacters", "char b[4] = {1, 1}; int x; memcpy(&x, b, 4);", "x == 257"},
    Fact{"SetThroughVoid", "char c = 0; void* v = &c; memset(v, 1, 1);", "c == 1"},
    Fact{"CopyThroughVoid", "char* a = malloc(1); *a = 3; void* v = malloc(1); memcpy(v, a, 1);",
         "*(char*)v == 3"},
    Fact{"CopyOfAPointer", "int *p = &n, *q; void* v = &q; memcpy(v, &p, sizeof p); *q = 4;", "n == 4"},
    Fact{"OverlappingMove", "int a[3] = {1, 2, 3}; memmove(a + 1, a, 8);", "a[1] == 1 && a[2] == 2"},
    Fact{"SetOfMixedMembers", "struct { char c; _Bool b; short s; } x; memset(&x, 1, sizeof x);",
         "x.b && x.s == 257"},
    Fact{"SetOfAPart", "int a[2] = {-1, -1}; memset(a, 0, 5);", "a[0] == 0 && a[1] == -256"},
    Fact{"RepeatedAllocation",
         "struct node* l = 0; for (int i = 0; i < 2; i++) { struct node* c = malloc(sizeof *c); c->value = "
         "i; c->next = l; l = c; }",
         "l->value == 1 && l->next->value == 0 && !l->next->next"},
    Fact{"ContainerOf",
         "struct node a = {7}; struct node* p = (void*)((char*)&a.next - __builtin_offsetof(struct node, "
         "next));",
         "p->value == 7"},
    Fact{"AddressInIntegers",
         "int a[2] = {0}; size_t t = (size_t)a, k = 4, u = t + k, v = (size_t)&a[1]; *(int*)u = 3;",
         "a[1] == 3 && u == v && t != v"},
    Fact{"NumberInPointers", "char* p = (char*)8; size_t t = (size_t)p, u = t - 3;", "u * 2 == 10"},
    Fact{"OrderOfNumbersInPointers", "char *high = (char*)-1, *low = (char*)1;", "high > low && low <= high"},
    Fact{"Recursion", "int r = sum(3);", "r == 6", "int sum(int k) { return k ? sum(k - 1) + k : 0; }"},
    Fact{"AddressOfARecursiveLocal", "int r = 0; f(&r, 1);", "r == 2",
         "void f(int* out, int k) { int own = 0; if (k) f(&own, k - 1); *out = own + 1; }"},
    Fact{"VariableLength", "int k = 2; int a[k]; k = 5; a[1] = 3;", "sizeof a == 8 && a[1] == 3"},
    Fact{"Padding", "struct { char c; int i; } a, b; memset(&a, 7, sizeof a); memcpy(&b, &a, sizeof a);",
         "((char*)&b)[2] == 7"},
    Fact{"FlexibleMember",
         "struct m { int k; char d[]; } *a = malloc(6), *b = malloc(6); a->d[1] = 9; memcpy(b, a, 6);",
         "b->d[1] == 9"},
    Fact{"BitsOfANaN", "union { float f; unsigned u; } a = {.u = 0x7fc00005}, b; b.f = a.f;",
         "b.u == 0x7fc00005"},
    Fact{"TaggedPointer", "size_t t = (size_t)&n | 1; *(int*)(t & ~(size_t)3) = 4;", "n == 4 && t % 2 == 1"},
    Fact{"Statics", "next();", "next() == 6", "int next(void) { static int k = 4; return ++k; }"},
};

class CFacts : public CVerifier, public testing::WithParamInterface<Fact> {};

// A proof alone could be vacuous, so the opposite has to fail.
TEST_P(CFacts, HoldWithEitherKindOfIntegers) {
  const Fact& fact = GetParam();
  const std::string code = std::string(fact.code) + " int holds = " + fact.holds + ";";
  for (const char* integers : {"math", "bits"}) {
    const Options options{{"integers", integers}, {"checks", "all"}};
    EXPECT_EQ(answer(code + "assert(holds);", options, fact.before).verdict, "safe") << integers;
    EXPECT_EQ(answer(code + "assert(!holds);", {{"integers", integers}}, fact.before).verdict, "unsafe")
        << integers;
  }
}

INSTANTIATE_TEST_SUITE_P(, CFacts, testing::ValuesIn(kFacts),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace hone
