// What `hone contracts` writes.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "hone/formalisms/c/front_end_paths.h"
#include "hone/tests/support/process.h"

namespace hone {
namespace {

using nlohmann::json;
using test::Outcome;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kSubtype = R"c(HONE_ALIAS("Some(int k) { k >= 1 }");
HONE_ALIAS("Count(int k) { k >= 0 }");
void take(HONE_REFINE("Some(_)") int slots);
void give(HONE_REFINE("Count(_)") int n) { take(n); }
)c";

class ContractsCommand : public testing::Test {
 public:
  void SetUp() override {
    if (c::front::module_paths().empty()) GTEST_SKIP() << "built without Clang";
  }

  Outcome shell(const std::string& command) const {
    return test::Process({"/bin/sh", "-c",
                          R"(cd "$1"; INCLUDE=$2; hone() { "$0" "$@" --timeout 60; }; )" + command,
                          HONE_BINARY, files.path(""), std::string(HONE_SOURCE_DIR) + "/include"})
        .wait();
  }
  /// The text starts on line 2.
  Outcome check(const std::string& text, const std::string& options = "") const {
    files.write("p.c", "#include <hone/contracts.h>\n" + text);
    return shell("hone contracts p.c " + options);
  }
  json first_diagnostic(const std::string& text) const {
    return json::parse(check(text, "--json").out)["diagnostics"].at(0);
  }
  static std::vector<std::string> column(const json& list, const char* field) {
    std::vector<std::string> values;
    for (const json& each : list) values.push_back(each[field]);
    return values;
  }

  test::Scratch files;
};

TEST_F(ContractsCommand, KeepsAliasNamesAndExplainsThem) {
  const Outcome outcome = check(kSubtype);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("p.c:5:49: refinement error: Count(n) is not a subtype of Some(n)\n"
                                     "  where Count(k) = k >= 0\n"
                                     "  where Some(k) = k >= 1\n"
                                     " --> Counterexample: n == 0\n"));
}

TEST_F(ContractsCommand, WordsKnownAndUnknownValues) {
  const std::string out = check(R"c(HONE_ALIAS("Mode(int m) { m == 0 || m == 1 }");
void set(HONE_REFINE("Mode(_)") int mode);
void known(void) { set(4); }
void unknown(int n) { set(n); })c")
                              .out;
  EXPECT_THAT(out, HasSubstr("mode == 4 is not a subtype of Mode(mode)\n"));
  EXPECT_THAT(out, HasSubstr("expected Mode(n) but could not prove it\n"));
}

TEST_F(ContractsCommand, ExplainsEachAliasOnceAndRightAfterWhatReliesOnIt) {
  const json diagnostic = first_diagnostic(R"c(enum { TEN = 10 };
HONE_ALIAS("Nat(int x) { x >= 0 }");
HONE_ALIAS("Digit(int d) {\n Nat(d)   &&\td < TEN }");
HONE_ALIAS("Visible(int c) { c  !=  ' ' && c != \"a  b\"[0] }");
HONE_ALIAS("Small(int s) { Digit(s) && Nat(s) }");
void show(HONE_REFINE("Small(_) && Visible(_)") int digit);
void f(HONE_REFINE("Visible(_)") int n) { show(n); })c");
  EXPECT_THAT(
      diagnostic["notes"].get<std::vector<std::string>>(),
      ElementsAre("where Visible(c) = c != ' ' && c != \"a  b\"[0]", "where Small(s) = Digit(s) && Nat(s)",
                  "where Digit(d) = Nat(d) && d < TEN", "where Nat(x) = x >= 0"));
  EXPECT_THAT(column(diagnostic["expected_aliases"], "invocation"),
              ElementsAre("Small(n)", "Visible(n)", "Digit(n)", "Nat(n)"));
}

TEST_F(ContractsCommand, SubstitutesAllArgumentsAtOnce) {
  const json diagnostic = first_diagnostic(R"c(HONE_ALIAS("Below(int a, int b) { 2 * a < b }");
void order(int a, HONE_REFINE("Below(_ + 1, a)") int b);
void f(int a, int b) { order(a, b); })c");
  const json& use = diagnostic["expected_aliases"].at(0);
  EXPECT_EQ(use["invocation"], "Below(b + 1, a)");
  EXPECT_EQ(use["expansion"], "2 * (b + 1) < a");
  EXPECT_EQ(use["alias"], "Below");
  EXPECT_EQ(use["parameters"], json::array({"a", "b"}));
  EXPECT_EQ(use["definition"], "2 * a < b");
  EXPECT_EQ(use["declaration_position"]["line"], 2);
}

TEST_F(ContractsCommand, KeepsInvocationsApartThatOnlyPrintAlike) {
  const json diagnostic = first_diagnostic(R"c(HONE_ALIAS("Nat(int x) { x >= 0 }");
int next(void);
void both(int a, HONE_REFINE("Nat(a) && Nat(_) && Nat(a)") int b);
void f(void) { both(next(), next()); })c");
  EXPECT_THAT(column(diagnostic["expected_aliases"], "invocation"),
              ElementsAre("Nat(next())", "Nat(next())"));
}

TEST_F(ContractsCommand, PointsInsideAFaultyPredicate) {
  const auto fault = [&](const std::string& text) {
    const Outcome outcome = check("HONE_ALIAS(\"Nat(int x) { x >= 0 }\");\n" + text);
    EXPECT_EQ(outcome.status, 2) << text;
    return outcome.err;
  };
  EXPECT_THAT(fault(R"c(void f(HONE_REFINE("_ > > 1") int n);)c"), StartsWith("p.c:3:25: error: expected"));
  EXPECT_THAT(fault(R"c(void f(HONE_REFINE("_ > limit") int n);)c"),
              StartsWith("p.c:3:25: error: unknown name 'limit'"));
  EXPECT_THAT(fault(R"c(void f(HONE_REFINE("_ > 0 " "&& Nat(_, 1)") int n);)c"),
              StartsWith("p.c:3:33: error: 'Nat' takes 1 argument, not 2"));
  EXPECT_THAT(fault(R"c(void f(void) { HONE_REFINE("Odd(_)") int n; })c"),
              StartsWith("p.c:3:29: error: unknown alias 'Odd'"));
  EXPECT_THAT(fault(R"c(HONE_ALIAS("Loop(int x) { Loop(x, x) }");)c"),
              HasSubstr("'Loop' takes 1 argument, not 2"));
}

TEST_F(ContractsCommand, ExplainsARecursiveAliasWithoutExpandingItAgain) {
  const json report = json::parse(check(R"c(HONE_ALIAS("Even(int x) { x == 0 || (x > 0 && Odd(x - 1)) }");
HONE_ALIAS("Odd(int x) { x > 0 && Even(x - 1) }");
void pair(HONE_REFINE("Even(_)") int n);
void below(void) { pair(-2); }
void above(void) { pair(2); })c",
                                        "--json")
                                      .out);
  const json& violation = report["diagnostics"].at(0);
  EXPECT_THAT(column(violation["expected_aliases"], "invocation"), ElementsAre("Even(n)", "Odd(n - 1)"));
  EXPECT_EQ(violation["notes"].size(), 2);
  EXPECT_THAT(column(report["undecided"], "reason"), ElementsAre(HasSubstr("recursion of the alias Even")));
}

TEST_F(ContractsCommand, PositionsGiveTheirEndInCharacters) {
  const json report = json::parse(check(R"c(HONE_ALIAS(
  "Some(int k) { k >= 1 }");
#define LESS(x) ((x) - 1)
void take(HONE_REFINE("Some(_)") int slots);
void f(short n) { /* é */ take(n +
   /* ü */ LESS(n)); }
int g(HONE_REFINE("_ >= 0") int n) { return 7 / n; }
void never(HONE_REFINE("_ != _") int n) {})c",
                                        "--json --sarif out.sarif")
                                      .out);
  const auto range = [](const json& at) {
    return std::vector<int>{at["line"], at["column"], at["end_line"], at["end_column"]};
  };
  const json& call = report["diagnostics"].at(0);
  EXPECT_THAT(range(call), ElementsAre(6, 32, 7, 19));
  EXPECT_THAT(range(call["expected_aliases"].at(0)["declaration_position"]), ElementsAre(2, 1, 3, 28));
  EXPECT_THAT(range(report["diagnostics"].at(1)), ElementsAre(8, 38, 8, 50));
  EXPECT_THAT(range(report["vacuous"].at(0)), ElementsAre(9, 6, 9, 11));
  const json log = json::parse(test::read_file(files.path("out.sarif")));
  EXPECT_EQ(log["runs"][0]["results"].at(0)["locations"][0]["physicalLocation"]["region"],
            json::parse(R"({"startLine": 6, "startColumn": 32, "endLine": 7, "endColumn": 19})"));
}

TEST_F(ContractsCommand, WritesSarifWithTheDefinitionsAsRelatedLocations) {
  EXPECT_EQ(check(kSubtype, "--sarif out.sarif").status, 1);
  const json log = json::parse(test::read_file(files.path("out.sarif")));
  EXPECT_EQ(log, json::parse(shell("hone contracts --sarif p.c").out));
  EXPECT_EQ(log["version"], "2.1.0");
  const json& result = log["runs"][0]["results"].at(0);
  EXPECT_EQ(result["locations"][0]["physicalLocation"]["region"]["startLine"], 5);
  EXPECT_EQ(result["relatedLocations"].at(0)["physicalLocation"]["region"]["startLine"], 3);
  EXPECT_EQ(result["relatedLocations"].at(1)["message"]["text"], "where Some(k) = k >= 1");
}

TEST_F(ContractsCommand, EmitsTestsThatAnOrdinaryCompilerBuilds) {
  check(R"c(#include <stdio.h>
HONE_ALIAS("Level(int x) { 10 <= x && x <= 200 }");
HONE_REFINE("_ <= 300") int twice(HONE_REFINE("Level(_)") int level) { printf("%d ", level); return level * 2; }
)c",
        "--emit-tests t.c");
  const Outcome run = shell("cc -std=c99 -Wall -Wextra -pedantic -Werror -I$INCLUDE p.c t.c && ./a.out");
  EXPECT_EQ(run.out, "10 11 199 200 105 199 ") << run.err;
}

TEST_F(ContractsCommand, NeverWritesTestsOverASource) {
  files.write("q.c", "int precious;\n");
  EXPECT_EQ(check(kSubtype, "--emit-tests q.c").status, 2);
  EXPECT_EQ(test::read_file(files.path("q.c")), "int precious;\n");
}

TEST_F(ContractsCommand, JoinsTheContractsOfSeveralFiles) {
  files.write(
      "lib.h",
      "#include <hone/contracts.h>\nHONE_REFINE(\"_ < n\") int less(HONE_REFINE(\"_ > N\") int n);\n");
  files.write("lib.c", "#include \"lib.h\"\nint less(int m) { return m - 1; }\n");
  files.write("use.c", "#include \"lib.h\"\nint f(void) { return less(1); }\n");
  EXPECT_EQ(shell("hone contracts lib.c use.c -DN=0").status, 0);
  EXPECT_THAT(shell("hone contracts lib.c use.c -DN=1").out,
              AllOf(HasSubstr("use.c:2:"), Not(HasSubstr("lib.c"))));
}

}  // namespace
}  // namespace hone
