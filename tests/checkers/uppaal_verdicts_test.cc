#include <gtest/gtest.h>

#include "hone/tests/checkers/stored_verdict.h"
#include "hone/tests/support/process.h"

namespace hone {
namespace {

using testing::HasSubstr;

class UppaalVerdicts : public testing::Test, public test::Workbench {
 public:
  /// The verdict, and then the trace or the reason.
  std::string answer(const std::string& model, const std::string& query, Options options = {}) {
    const Form form = read_model(ctx, Source("m.xta", model), {.property = query});
    const Report report = verify(form, options.set("timeout", "60"));
    EXPECT_THAT(report.rejections, testing::IsEmpty());
    std::string verdict(to_string(report.verdict));
    if (report.verdict == Verdict::Safe) return verdict;
    return verdict + " " + (report.evidence ? explain(ctx, form, *report.evidence) : report.reason);
  }

  static std::string idle(const std::string& declarations, const std::string& own = "") {
    return declarations + " process P() { " + own + " state a; init a; } system P;";
  }
};

TEST_F(UppaalVerdicts, SpecialFunctionsRunFirst) {
  const std::string hooks = "int n; void __ON_BEGIN__() { n = 2 * n; } void __ON_CONSTRUCT__() { n = 3; }";
  EXPECT_EQ(answer(idle(hooks + "void __ON_END__() { n = 0; }"), "A[] n == 6"), "safe");
  EXPECT_EQ(answer(idle("", "int m[2]; void __ON_BEGIN__() { m[1] = 4; }"), "A[] P.m[1] == 4"), "safe");
  EXPECT_THROW(answer(idle(hooks, "void __ON_BEGIN__() { n++; }"), "A[] true"), Unsupported);
  EXPECT_THROW(answer(idle("int[0,1] n; void __ON_BEGIN__() { n = 2; }"), "A[] true"), InputError);
  EXPECT_THROW(answer(idle("void __before_update() {}"), "A[] true"), Unsupported);
}

TEST_F(UppaalVerdicts, TheInitialStateMustKeepItsInvariants) {
  const std::string process = " process P() { state\na { n == 1 }; init a; } system P;";
  EXPECT_THAT([&] { answer("int n;" + process, "A[] false"); },
              testing::ThrowsMessage<InputError>(HasSubstr("2:1: error: the invariant")));
  EXPECT_EQ(answer("int n; void __ON_BEGIN__() { n = 1; }" + process, "A[] n == 1"), "safe");
}

TEST_F(UppaalVerdicts, RarerSpellingsAreRead) {
  EXPECT_EQ(answer(idle("int a$b = 1, c#d = \\\n2;"), "A[] a$b < c#d and a$b =< 1 and c#d => 2"), "safe");
  const std::string record = "struct { int a; int b; int c; } s = ";
  EXPECT_EQ(answer(idle(record + "{ b: 2, 3, a: 1 };"), "A[] s.a == 1 && s.b == 2 && s.c == 3"), "safe");
  for (const char* bad : {"{ b: 2, 3, b: 1 };", "{ c: 2, 3, 1 };", "{ d: 1, 2, 3 };", "{ a: 1, b: 2 };"})
    EXPECT_THROW(answer(idle(record + bad), "A[] true"), InputError) << bad;
}

TEST_F(UppaalVerdicts, ACompoundAssignmentReadsItsTargetFirst) {
  EXPECT_EQ(answer(idle("int x = 1; int f() { x = 10; return 1; } void __ON_BEGIN__() { x += f(); }"),
                   "A[] x == 2"),
            "safe");
}

TEST_F(UppaalVerdicts, AReferenceKeepsToItsOwnRangeToo) {
  const std::string model =
      "int n; void set(int[0,3] &r) { r = 9; } process P() { state a; init a; trans a -> a { assign set(n); "
      "}; } system P;";
  EXPECT_THAT(answer(model, "A[] true"), HasSubstr("outside its range [0,3]"));
}

TEST_F(UppaalVerdicts, AWordThatTheOldSyntaxBindsOtherwiseIsUnknown) {
  for (const char* mixed : {"bool b = not 2 == 1;", "bool b = 0 and 0 || 1;"}) {
    EXPECT_EQ(answer(idle(mixed), "A[] true"), "safe");
    EXPECT_THROW(answer(idle(std::string("const N 2;") + mixed), "A[] true"), Unsupported) << mixed;
  }
  EXPECT_EQ(answer(idle("const N 2; bool b = not (2 == 1) and 1 && not 0;"), "A[] b"), "safe");
}

TEST_F(UppaalVerdicts, APowerIsARepeatedProduct) {
  const std::string model =
      "int[-3,3] b; int[0,19] e; int32_t slow() { int32_t r = 1; int i; for (i = 0; i < e; i++) r *= b; "
      "return r; }"
      "process P() { state a; init a; trans a -> a { select i : int[-3,3], k : int[0,19]; assign b = i, e = "
      "k; }; }"
      "system P;";
  EXPECT_EQ(answer(model, "A[] b ** e == slow()"), "safe");
  EXPECT_EQ(answer(idle("int m = -1, e = 101; int a[2 ** 2 ** 3];"), "A[] m ** e == -1 && a[63] == 0"),
            "safe");
  EXPECT_THAT(answer(idle("int b = -2, e = 33;"), "A[] b ** e != 0"), HasSubstr("outside its range"));
  EXPECT_THAT(answer(idle("int e = -1;"), "A[] 2 ** e == 7"),
              HasSubstr("unknown unsupported: a negative exponent"));
}

TEST_F(UppaalVerdicts, AFirstValueThatIsLeftOpenDecidesNothing) {
  const std::string model =
      "int[1,2] owner[2]; process P() { state a, b; init a; trans a -> b { assign owner[0] = 2; }; } system "
      "P;";
  EXPECT_EQ(answer(model, "A[] P.b imply owner[0] == 2"), "safe");
  EXPECT_THAT(answer(model, "A[] P.b imply owner[0] == 1"), testing::StartsWith("unsafe"));
  for (const Options& options : {Options(), Options{{"no-certify", "true"}}})
    EXPECT_THAT(answer(model, "A[] owner[1] == 1", options),
                HasSubstr("unknown unsupported: reading 'owner[1]'"));
  EXPECT_THAT(answer(idle("int f() { int[1,2] k; return k; }"), "A[] f() == 1"), HasSubstr("reading 'k'"));
}

TEST_F(UppaalVerdicts, AnEmptyRangeHasNoValueToGoThrough) {
  const std::string types = "typedef int[1,0] none; int f(none n) { return n; }";
  EXPECT_EQ(answer(types + "process Q(none n) { state a; init a; } process P() { state a, b; init a; trans "
                           "a -> b { select i : none; }; } system P, Q;",
                   "A[] P.a && forall (i : none) false"),
            "safe");
  for (const char* use : {"none n;", "int a[none];", "const none n = 1;"})
    EXPECT_THROW(answer(idle(types + use), "A[] true"), InputError) << use;
}

TEST_F(UppaalVerdicts, AClockConstraintShieldsAnErrorInAnInvariant) {
  const auto model = [](const std::string& guard, const std::string& invariant) {
    return "clock x; int i; int a[2]; process P() { state s, t { " + invariant +
           " }; init s; trans s -> t { guard " + guard + "; assign i = 2; }; } system P;";
  };
  for (const char* invariant :
       {"x <= 3 && a[i] == 1", "(x <= 3 && a[i] == 1) && i == 0", "i == 2 imply (x <= 3 && a[i] == 1)",
        "forall (k : int[0,1]) x <= 3 && x <= a[i]"}) {
    EXPECT_EQ(answer(model("x > 3", invariant), "A[] P.s"), "safe") << invariant;
    EXPECT_THAT(answer(model("x > 2", invariant), "A[] true"), HasSubstr("the index of 'a'")) << invariant;
  }
  EXPECT_EQ(answer(model("true", "x <= 3 && (x <= 3 || a[i] == 0)"), "A[] true"), "safe");
  EXPECT_THAT(answer(model("x < 1", "x <= 3 || a[i] == 0"), "A[] true"), HasSubstr("the index of 'a'"));
}

TEST_F(UppaalVerdicts, ALivenessQueryDoesNotPassOverAShieldedError) {
  const auto model = [](const std::string& index) {
    return "clock x; int i; int a[2]; process P() { state s { x <= 1 }, m { x <= 1 }, t { x <= 3 && a[i] == "
           "0 }; "
           "init s; trans s -> m {}, m -> t { assign i = " +
           index + "; }; } system P;";
  };
  for (const char* query : {"A<> P.m", "P.s --> P.m"}) {
    EXPECT_EQ(answer(model("1"), query), "safe");
    EXPECT_THAT(answer(model("2"), query), HasSubstr("unknown unsupported: a liveness query")) << query;
  }
}

TEST_F(UppaalVerdicts, AnErrorBehindAClockConstraintDoesNotSatisfyAQuery) {
  EXPECT_THAT(answer(idle("clock x; int i = 2; int a[2];"), "E<> x > 3 && a[i] == 1"),
              testing::AllOf(HasSubstr("the index of 'a'"), testing::Not(HasSubstr("satisfied"))));
}

TEST_F(UppaalVerdicts, ABadQueryDoesNotStopTheOthers) {
  const test::Scratch files;
  const auto run = [&](const std::string& declarations, const std::string& queries) {
    return test::Process({HONE_BINARY, "check", files.write("m.xta", idle(declarations)), "--property",
                          files.write("m.q", queries), "--timeout", "60"})
        .wait();
  };
  const test::Outcome mixed = run("int n;", "A[] n ==\nA[] n == 0\n");
  EXPECT_EQ(mixed.status, 2);
  EXPECT_THAT(mixed.out, testing::AllOf(HasSubstr("m.q:1:9: error"), HasSubstr("safe     A[] n == 0\n")));
  EXPECT_EQ(run("int n;", "A[] m == 0\nA[] n == 1\n").status, 1);
  const test::Outcome broken = run("int n = m;", "A[] true\nA[] true\nA[] true\n");
  EXPECT_EQ(broken.out, "");
  EXPECT_THAT(broken.err, HasSubstr("unknown name 'm'"));
}

}  // namespace
}  // namespace hone
