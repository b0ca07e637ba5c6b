// Priorities, stopwatches, extremes and the other parts of UPPAAL beyond plain timed automata.

#include <absl/strings/str_cat.h>
#include <gtest/gtest.h>

#include "hone/tests/checkers/stored_verdict.h"
#include "hone/tests/support/process.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class UppaalFeatures : public testing::Test, public test::Workbench {
 public:
  Form read(const std::string& model, const std::string& query) {
    return read_model(ctx, Source("m.xta", model), {.property = query});
  }
  bool reaches(const std::string& model, const std::string& goal) {
    const Verdict verdict = stored_verdict(*this, read(model, "E<> " + goal));
    EXPECT_NE(verdict, Verdict::Unknown) << model << goal;
    return verdict == Verdict::Unsafe;
  }
  std::string output(const std::string& model, const std::string& queries) const {
    const std::string file = files.write("m.xta", model);
    const std::string asked = files.write("m.q", queries);
    const std::string evidence = files.write("evidence.json", "");
    const auto done = test::Process({HONE_BINARY, "check", file, "--property", asked, "--timeout", "60",
                                     "--evidence", evidence})
                          .wait();
    return done.out +
           test::Process({HONE_BINARY, "validate", file, evidence, "--property", asked}).wait().out;
  }

  static std::string one_step(const std::string& declarations, const std::string& update) {
    return declarations + " process P() { state a, b; init a; trans a -> b { assign " + update +
           "; }; } system P;";
  }

  test::Scratch files;
};

// The same model has a guard for each priority, which says that no higher edge is enabled.
TEST_F(UppaalFeatures, PrioritiesAgreeWithGuardsThatSpellThemOut) {
  std::mt19937_64 random(test_seed());
  const std::array<std::string, 4> signs{" < ", " <= ", " > ", " >= "};
  int reached = 0;
  const int rounds = test_rounds(150);
  for (int round = 0; round < rounds; ++round) {
    std::array<std::string, 2> edges;
    for (int source = 0; source < 3; ++source) {
      std::string is_free = "true";
      for (const char* channel : {"high", "middle", "low"}) {
        const std::string guard = absl::StrCat("x", signs.at(random() % 4), random() % 4, " && y",
                                               signs.at(random() % 4), random() % 4);
        const std::string start = absl::StrCat(edges[0].empty() ? "" : ", ", "s", source, " -> s",
                                               random() % 4, " { guard ", guard);
        const std::string end = absl::StrCat("; assign ", random() % 2 == 0 ? "x" : "y", " = 0; }");
        edges[0] += absl::StrCat(start, "; sync ", channel, "!", end);
        absl::StrAppend(&edges[1], start, " && ", is_free, end);
        absl::StrAppend(&is_free, " && !(", guard, ")");
      }
    }
    const auto model = [](const std::string& own) {
      return "clock x, y; broadcast chan high, middle, low; chan priority low < middle < high; process P() { "
             "state s0, s1, s2, s3; init s0; trans " +
             own + "; } system P;";
    };

    const bool expected = reaches(model(edges[1]), "P.s3");
    ASSERT_EQ(reaches(model(edges[0]), "P.s3"), expected) << edges[0];
    reached += expected ? 1 : 0;
  }
  EXPECT_GT(reached, 0);
  EXPECT_LT(reached, rounds);
}

TEST_F(UppaalFeatures, AStepGivesWayOnlyToOneThatIsPossible) {
  const auto model = [](const std::string& invariant, const std::string& rest) {
    return "clock x; chan c; process Low() { state a, b; init a; trans a -> b { guard x <= 4; }; } "
           "process High() { state a, b {" +
           invariant + "}; init a; trans a -> b {}; } " + rest;
  };
  EXPECT_FALSE(reaches(model("x <= 4", "system Low < High;"), "Low.b && High.a"));
  EXPECT_TRUE(reaches(model("x < 4", "system Low < High;"), "Low.b && High.a"));
  EXPECT_TRUE(reaches(model("x <= 4", "system Low, High;"), "Low.b && High.a"));
  // Channels come before processes.
  const std::string pair =
      "process S() { state a, b; init a; trans a -> b { sync c!; }; } "
      "process R() { state a, b; init a; trans a -> b { sync c?; }; } ";
  EXPECT_TRUE(reaches(model("true", pair + "system Low, S, R < High;"), "High.b && S.a"));
  EXPECT_FALSE(
      reaches(model("true", pair + "chan priority default < c; system Low, S, R < High;"), "High.b && S.a"));
  EXPECT_FALSE(reaches(model("true", pair + "system Low, S < High < R;"), "High.b && S.a"));
  EXPECT_THAT(judge(read(model("true", "system Low < High;"), "E<> Low.b"),
                    TimedNetwork::Counterexample{{0, 0}, {{0, {{0, 0}}}}, 0}),
              HasSubstr("higher priority"));
  EXPECT_THROW(read("chan c; chan priority c < c;" + one_step("int n;", "n = 1"), "E<> true"), InputError);
}

TEST_F(UppaalFeatures, ABranchPointIsAChoiceWithinOneStep) {
  const std::string model =
      "int n; process P() { state a, b, c; branchpoint p; init a; trans a -> p { assign n = 1; }, "
      "p -> b { select k : int[1,1]; assign n += k; probability 3; }, p -> c { assign n *= 5; probability "
      "0.5; }; } system P;";
  EXPECT_TRUE(reaches(model, "P.b && n == 2"));
  EXPECT_TRUE(reaches(model, "P.c && n == 5"));
  EXPECT_FALSE(reaches(model, "n == 1"));
}

TEST_F(UppaalFeatures, BreakAndContinueLeaveTheInnermostLoop) {
  const std::string code =
      "int n; int f() { int s, i, j; for (i = 0; i < 6; i++) { if (i == 1) continue; if (i == 4) break; "
      "for (k : int[0,3]) { if (k == 0) continue; if (k > i) break; s += k; } "
      "j = 0; do { j++; if (j == 1) continue; s += 100; } while (j < 2); while (true) { if (i == 5) return "
      "-1; break; } "
      "s += 1000; } return s; }";
  EXPECT_TRUE(reaches(one_step(code, "n = f()"), "n == 3309"));
  EXPECT_TRUE(reaches(one_step("int n; void f() { assert(n > 0); }", "f()"), "false"));
  EXPECT_THROW(read(one_step("void f() { break; }", "f()"), "E<> true"), InputError);
}

TEST_F(UppaalFeatures, HooksRunOnceAroundEachStep) {
  const std::string model =
      "int n; chan c; before_update { n = n + 1 } after_update { n = n * 10 } "
      "process S() { state a, b; init a; trans a -> b { sync c!; assign n += 2; }; } "
      "process R() { state a, b; init a; trans a -> b { sync c?; assign n *= 2; }; } system S, R;";
  EXPECT_TRUE(reaches(model, "S.b && n == 60"));
  EXPECT_FALSE(reaches(model, "S.a && n != 0"));
}

TEST_F(UppaalFeatures, DoublesMatterOnlyIfSomethingDependsOnThem) {
  const std::string data =
      "double d = 0.5, e[2] = {1.0, -1e-5 * M_PI}; int n; hybrid clock h; "
      "double clip(double v) { if (v > 1.0 && v < 3) return 1.0; else return v; } "
      "void tick() { n++; if (d > 2) d = 0; } ";
  EXPECT_TRUE(reaches(one_step(data, "d = clip(d * 2) + sin(e[n]), tick(), h = d > 0 ? d : -d"), "n == 1"));
  for (const char* update : {"n = fint(d)", "n = d > 0", "n = d > 0 ? 1 : 2", "d > 0 ? n++ : n--", "n = h"})
    EXPECT_THROW(read(one_step(data, update), "E<> true"), Unsupported) << update;
  for (const char* function :
       {"void f() { if (d > 0) n++; }", "int f() { if (d > 0) return 1; return 0; }",
        "void g(int &r) { if (d > 0) r++; } void f() { int k; g(k); n = k; }",
        "void f() { while (d > 0) {} }", "void f() { if (d > 0) { while (true) {} } }",
        "void f() { assert(n == 1); if (d < 1) return; }", "void f() { if (e[n + 5] > 0) d = 1; }",
        "double f() { if (d > 0) return d; }", "void f() { d = d > 0 ? e[n] : 0; }",
        "void f() { if (exists (d : int[0,1]) d == 1) assert(false); }"})
    EXPECT_THROW(read(one_step(data + function, "f()"), "E<> true"), Unsupported) << function;
  EXPECT_THROW(read(one_step(data, "d = 1"), "E<> d > 0"), Unsupported);
}

const char* const kPreempted =
    "clock t, work, cost; process P() { state run { work <= 5 && cost' == 3 }, held { work' == 0 && t <= 4 "
    "}, "
    "again { work <= 5 }, done; urgent done; init run; trans run -> held { guard t == 2; }, "
    "held -> again { guard t >= 3; }, again -> done { guard work == 5; }; } system P;";

TEST_F(UppaalFeatures, AStopwatchStandsStill) {
  EXPECT_TRUE(reaches(kPreempted, "P.done && t == 7"));
  EXPECT_TRUE(reaches(kPreempted, "P.done && t > 6 && t < 7"));
  EXPECT_FALSE(reaches(kPreempted, "P.done && (t > 7 || t < 6)"));
  EXPECT_THAT(verify(read(kPreempted, "E<> cost > 2")).reason, HasSubstr("a rate other than 0 and 1"));
  EXPECT_THAT(verify(read(kPreempted, "A[] not deadlock")).reason, HasSubstr("stopwatch"));
}

// The zones forget that `a + b = t`.
TEST_F(UppaalFeatures, APathOfStopwatchesWithoutARunIsNoTrace) {
  const std::string model =
      "clock a, b, t; process P() { state one { b' == 0 }, two { a' == 0 }, bad; init one; "
      "trans one -> two {}, two -> bad { guard a >= 2 && b >= 2 && t <= 3; }; } system P;";
  const Report report = verify(read(model, "E<> P.bad"));
  EXPECT_EQ(report.verdict, Verdict::Unknown);
  EXPECT_THAT(report.rejections, testing::IsEmpty());
}

TEST_F(UppaalFeatures, ExtremesAreFoundAndValidated) {
  const std::string model =
      "clock x; int n = -3; process P() { state a { x <= 7 }, b { x < 12 }; init a; "
      "trans a -> b { guard x > 3; assign n = 4; }; } system P;";
  const std::string said = output(model, "sup{P.a}: x, n\ninf{P.b}: x\nbounds: 2 * n\nsup: x\nA[] x < 12\n");
  for (const char* line :
       {"sup{P.a}: x: the greatest value is 7\n", "sup{P.a}: n: the greatest value is -3\n",
        "inf{P.b}: x: the infimum is 3, which no state attains\n", "inf: 2 * n: the least value is -6\n",
        "sup: 2 * n: the greatest value is 8\n", "sup: x: the supremum is 12, which no state attains\n",
        "the bound is -6"})
    EXPECT_THAT(said, HasSubstr(line));
  EXPECT_THAT(said, AllOf(Not(HasSubstr("rejected")), Not(HasSubstr("\nquery: A[] x < 12\nsafe"))));
  EXPECT_THAT(output(model, "sup{n == 0}: x"), HasSubstr("no reachable state has a value"));
  EXPECT_THAT(output(one_step("clock x;", "x = 0"), "sup: x"), testing::StartsWith("unknown"));
  EXPECT_THAT(output(one_step("int[0,1] n;", "n = 2"), "sup: n"), HasSubstr("ends in an error"));
}

}  // namespace
}  // namespace hone
