// Where the tasks of a suite come from.

#include "hone/tests/checkers/suite/fixture.h"

namespace hone::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST_F(Suite, ChecksTheModelsOfAFolderWithEachConfiguration) {
  const Outcome outcome =
      shell(R"(mkdir -p m/sub; cp "$MODELS"/counter.cfa m; cp "$MODELS"/overflow.cfa m/sub/O.CFA
      echo text > m/README.md; "$HONE" suite m --config 'a=--engine pdr' --config 'b=--engine bmc' -- --max-depth 1)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(sorted({"configuration", "task", "outcome", "verdict"}),
              ElementsAre("a m/counter.cfa unjudged safe", "a m/sub/O.CFA unjudged unsafe",
                          "b m/counter.cfa unknown unknown", "b m/sub/O.CFA unjudged unsafe"));
  EXPECT_THAT(read(records()[0]["output"]), testing::AllOf(StartsWith("$ "), HasSubstr("\"verdict\"")));
}

TEST_F(Suite, ReadsTablesAsSpreadsheetsSaveThem) {
  write("t/a b.sh", "echo yes");
  write("t/ü,;.sh", "echo no");
  const std::string utf8 = "task\texpected\na b.sh\tsafe\nü,;.sh\tunsafe";
  write("t/plain.tsv", utf8);
  write("t/comma.CSV",
        "\xEF\xBB\xBFNote,Task,Expected\r\n\"two\r\nlines\",a "
        "b.sh,TRUE\r\n,,\r\n\"\"\"\",\"ü,;.sh\",FALSE\r\n");
  write("t/semicolon.csv", "sep=;\ntask;expected;time\na b.sh; safe ;1,5\n\"ü,;.sh\";unsafe\n");
  ASSERT_EQ(shell("iconv -f UTF-8 -t UTF-16 t/plain.tsv > t/unicode.txt").status, 0);
  for (const std::string table : {"plain.tsv", "comma.CSV", "semicolon.csv", "unicode.txt"}) {
    std::filesystem::remove(files.path("hone-results.jsonl"));
    EXPECT_EQ(scripts("t/" + table).status, 0) << table;
    EXPECT_THAT(sorted({"task", "outcome"}), ElementsAre("t/a b.sh correct", "t/ü,;.sh correct")) << table;
  }
}

TEST_F(Suite, PointsAtTheFaultOfATableAndWritesNothing) {
  write("a.sh", "echo yes");
  for (const auto& [table, message] :
       {std::pair("name,expected\na.sh,safe", "t.csv:1:1: error: the first row must name"),
        std::pair("task,expected\na.sh,sure", "t.csv:2:6: error: the expected verdict"),
        std::pair("task,expected\na.sh,safe\nb.sh,safe", "t.csv:3:1: error: there is no file"),
        std::pair("task,expected\n\"a.sh,safe", "t.csv:2:1: error: this quote")}) {
    write("t.csv", table);
    const Outcome outcome = scripts("t.csv");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(files.path("hone-results.jsonl")));
}

TEST_F(Suite, ReadsSetsOfTaskDefinitions) {
  write("sv/reach.prp", "reach");
  write("sv/ends.prp", "ends");
  write("sv/loops/a.c", "echo yes");
  write("sv/loops/a.yml", R"(format_version: '2.0'
input_files: 'a.c'
properties:
  - {property_file: ../reach.prp, expected_verdict: true}
  - {property_file: ../ends.prp, expected_verdict: false}
  - {property_file: ../coverage.prp}
options: {language: C, data_model: ILP32}
)");
  write("sv/All.set", "# a comment\r\n\r\nloops/*.yml\r\n");
  EXPECT_EQ(scripts("sv/All.set --property sv/reach.prp").status, 0);
  EXPECT_THAT(sorted({"task", "property", "data_model", "outcome"}),
              ElementsAre("sv/loops/a.yml reach.prp ILP32 correct"));
  EXPECT_EQ(scripts("sv").status, 1);
  EXPECT_THAT(sorted({"property", "outcome"}), ElementsAre("ends.prp wrong", "reach.prp correct"));
  write("sv/All.set", "loops/*.yml\nlops/*.yml");
  EXPECT_THAT(scripts("sv/All.set").err, HasSubstr("sv/All.set:2:1: error: no file matches"));
}

TEST_F(Suite, ExpandsGlobsAndTakesEachTaskOnce) {
  for (const char* name : {"g/a.sh", "g/deep/er/b.sh", "g/.hidden/c.sh", "g/skip.sh"})
    write(name, "echo yes");
  EXPECT_EQ(scripts("'g/**/*.sh' ./g/a.sh --only '/.\\.sh$'").status, 0);
  EXPECT_THAT(sorted({"task"}), ElementsAre("g/a.sh", "g/deep/er/b.sh"));
  EXPECT_THAT(scripts("'h/*.sh'").err, HasSubstr("no file matches"));
}

TEST_F(Suite, KeepsATasksNameOutOfAQuotedCommand) {
  write("odd/a; touch hacked $(touch hacked) '.sh", "echo yes");
  EXPECT_EQ(suite(R"('odd/*.sh' --tool 'inner=sh -c "true; sh {task}"' --safe inner=yes)").status, 0);
  EXPECT_THAT(sorted({"verdict"}), ElementsAre("safe"));
  EXPECT_FALSE(std::filesystem::exists(files.path("hacked")));
}

TEST_F(Suite, RefusesFaultyConfigurationsBeforeAnyRun) {
  write("a.cfa", "");
  for (const auto& [arguments, message] :
       {std::pair("--config 'x=--engine none'", "engine"),
        std::pair("--config x --config x", "two configurations"),
        std::pair("--tool 'x=sh {task}'", "needs --safe"), std::pair("--tool x=sh", "{task}"),
        std::pair("--tool 'x=no-such-tool {task}'", "no program"), std::pair("--safe x=yes", "no --tool"),
        std::pair("--tool 'x=sh {task}' --safe 'x=('", "no regular expression"),
        std::pair("--partition p", "--slurm"), std::pair("--csv hone-results.jsonl", "would destroy"),
        std::pair("--html a.cfa", "would destroy")}) {
    const Outcome outcome = suite(std::string("a.cfa ") + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(files.path("hone-results.jsonl")));
}

}  // namespace
}  // namespace hone::test
