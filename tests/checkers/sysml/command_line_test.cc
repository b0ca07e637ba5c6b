// What `hone verify` prints and writes.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "hone/tests/support/process.h"

namespace hone {
namespace {

using nlohmann::json;
using test::Outcome;
using testing::HasSubstr;
using testing::StartsWith;

class VerifyCommand : public testing::Test {
 public:
  /// In the command, `$HOIST` is the example model.
  Outcome verify(const std::string& arguments) const {
    return test::Process({"/bin/sh", "-c",
                          R"(cd "$1"; HOIST=$2; exec "$0" verify --timeout 120 )" + arguments, HONE_BINARY,
                          files.path(""), std::string(HONE_SOURCE_DIR) + "/examples/models/hoist.sysml"})
        .wait();
  }

  test::Scratch files;
};

TEST_F(VerifyCommand, TheReportHasEveryFieldAndRepeats) {
  const std::string arguments = "$HOIST --scope Site::Hoist --free load --seed 7 --json";
  const Outcome outcome = verify(arguments);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, verify(arguments).out);
  const json report = json::parse(outcome.out);
  EXPECT_EQ(report["seed"], 7);
  EXPECT_EQ(report["violations"], json({"rated", "RopeHolds::margin"}));
  EXPECT_EQ(report["counterexamples"][0]["bindings"], json({{"load", 488}}));
  EXPECT_EQ(report["counterexamples"][0]["values"]["lifted"], 500.5);
  EXPECT_EQ(report["proofs"][0]["bound"], "975/2");
  EXPECT_EQ(report["proofs"][1]["binding_constraint"], "rated");
  EXPECT_EQ(report["proofs"][1]["conditional"], true);
  EXPECT_EQ(report["domains"][0]["unit"], "kg");
  EXPECT_EQ(report["boundaries"][1]["value"], 667.078661230);
  EXPECT_TRUE(report["coverage"].is_null());
}

TEST_F(VerifyCommand, WithoutAScopeTheJsonIsAList) {
  const json reports = json::parse(verify("$HOIST --json").out);
  ASSERT_EQ(reports.size(), 4);
  EXPECT_EQ(reports[2]["coverage"]["exhaustive"], 8);
  EXPECT_EQ(reports[3]["counterexamples"][0]["events"], json({"raise", "stop", "raise", "stop", "raise"}));
}

TEST_F(VerifyCommand, TheExitStatusTellsAProofFromNothingChecked) {
  EXPECT_EQ(verify("$HOIST --scope Hoist").status, 0);
  EXPECT_THAT(verify("$HOIST --scope Hoist").out, StartsWith("proven\n"));
  EXPECT_THAT(verify("$HOIST --scope Hoist --tier hunt").out, StartsWith("clean\n"));
  EXPECT_EQ(verify("$HOIST --scope Motor").status, 3);
  for (const char* bad : {"--scope Weight", "--strength 7", "--fallback 5:1", "--tier guess"})
    EXPECT_EQ(verify(std::string("$HOIST ") + bad).status, 2) << bad;
}

TEST_F(VerifyCommand, OneScopeThatIsNotCheckedInFullIsEnoughForUnknown) {
  for (const char* open :
       {"part def B { assert constraint { true } assert constraint { typo > 0 } }",
        "state def B { entry; then a; state a; accept go if typo then a; assert constraint { true } }",
        "requirement def B { attribute actual : Real; require constraint { actual < 5 } }"}) {
    files.write("m.sysml", std::string("part def A { assert constraint { true } } ") + open);
    EXPECT_EQ(verify("m.sysml").status, 3) << open;
  }
}

TEST_F(VerifyCommand, AViolationOutlastsAWorkerThatHangs) {
  files.write("m.sysml",
              "part def Quick { assert constraint c { false } } "
              "part def Slow { attribute x : Real; assert constraint { x == x } }");
  // A worker that is stopped stands for a solver that ignores the limit.
  const char* script = R"("$0" verify "$1" --max-examples 1000000000000 --timeout 3 & hone=$!
    sleep 2; kill -STOP $(cat /proc/$hone/task/$hone/children); wait $hone)";
  const Outcome outcome = test::Process({"/bin/sh", "-c", script, HONE_BINARY, files.path("m.sysml")}).wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("c is violated"));
}

TEST_F(VerifyCommand, TheJsonHasTheOptionsThatRepeatIt) {
  const json options = json::parse(verify("$HOIST --max-examples 9 --fallback 70 --json").out)[0]["options"];
  EXPECT_EQ(options["max-examples"], 9);
  EXPECT_EQ(options["max-steps"], 20);
  EXPECT_EQ(options["fallback"], "-70:70");
  EXPECT_EQ(options["free"], json({"*"}));
}

TEST_F(VerifyCommand, ALargeModelGetsASummary) {
  std::string text = "part def Base { assert constraint low { 2 < 1 } assert constraint { typo } }\n";
  for (int i = 0; i < 59; ++i) text += "part p" + std::to_string(i) + " : Base;\n";
  files.write("m.sysml", text);
  const std::string summary = verify("m.sysml").out;
  EXPECT_THAT(summary, StartsWith("violated\n60 scopes: 60 violated"));
  EXPECT_THAT(summary, HasSubstr("60x m.sysml:1:69: 'typo' is unresolved\n"));
  EXPECT_LT(std::ranges::count(summary, '\n'), 24);
  EXPECT_THAT(verify("m.sysml --details").out, HasSubstr("\np58 (hunt"));
}

TEST_F(VerifyCommand, ReadsFoldersAndLibraries) {
  std::filesystem::create_directories(files.path("lib/deep"));
  files.write("lib/deep/é.SysML",
              "\xef\xbb\xbfpackage L {\r\n\tpart def Base { assert constraint c { 1 > 2 } } }");
  files.write("m.sysml", "part p : L::Base;");
  EXPECT_EQ(verify("m.sysml --library lib --list").out, "p\tpart\n");
  EXPECT_EQ(verify(". --list").out, "L::Base\tpart\np\tpart\n");
  EXPECT_EQ(verify("m.sysml --library lib").status, 1);
  files.write("bad.sysml", "part p {\n  attribute x = ;\n}");
  EXPECT_THAT(verify("bad.sysml --list").err, StartsWith("bad.sysml:2:17: error:"));
}

TEST_F(VerifyCommand, MaterializesCatchesAndSparesOtherFiles) {
  EXPECT_EQ(verify("$HOIST --scope Hoist --free load --materialize out.sysml").status, 1);
  EXPECT_THAT(verify("$HOIST out.sysml --scope catch2").out, HasSubstr("violates rated, RopeHolds::margin"));
  files.write("mine.sysml", "part def Mine;");
  EXPECT_THAT(verify("$HOIST --materialize mine.sysml").err, HasSubstr("which hone did not write"));
}

}  // namespace
}  // namespace hone
