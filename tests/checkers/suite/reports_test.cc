// What is made of results, and the other outputs for competitions and shells. tests/system opens the pages.

#include "hone/formalisms/c/front_end_paths.h"
#include "hone/tests/checkers/suite/fixture.h"

namespace hone::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kStored = HONE_SOURCE_DIR "/tests/checkers/fixtures/results-v1.jsonl";

TEST_F(Suite, OpensStoredResultsOfVersionOne) {
  const Outcome outcome = suite(std::string("--report --json --csv out.csv '") + kStored + "'");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(nlohmann::json::parse(outcome.out)["configurations"], nlohmann::json::parse(R"([{"name": "hone",
      "correct": 1, "wrong": 1, "unjudged": 1, "unknown": 1, "timeout": 1, "out-of-memory": 1, "crash": 1, "rejected": 1,
      "cpu": 3.0, "par2": 123.0, "score": -30, "solved": 2, "safe": 1, "unsafe": 1, "unique": 2, "columns": {},
      "program_version": null, "program_digest": null, "options": null,
      "limits": {"wall": 10, "cpu": 10, "memory": 4000, "cores": null}}])"));
  EXPECT_THAT(
      suite(std::string("--report '") + kStored + "'").out,
      AllOf(HasSubstr("node1: hardware not recorded\n"), HasSubstr("version and options not recorded\n")));
  EXPECT_THAT(read("out.csv"),
              HasSubstr("s/0.c,reach.prp,ILP32,safe,hone,correct,safe,yes,1.500,1.600,50.5,pdr\r\n"));
}

TEST_F(Suite, WritesNoFormulaIntoTheCsv) {
  write("=cmd(\"x\",1).sh", "echo yes");
  EXPECT_EQ(suite("'=*.sh' --tool '@t=sh {task}' --safe @t=yes --csv out.csv").status, 0);
  EXPECT_THAT(read("out.csv"), AllOf(StartsWith("\xEF\xBB\xBFtask,"),
                                     HasSubstr("\r\n\"'=cmd(\"\"x\"\",1).sh\",,,unknown,'@t,unjudged,")));
}

TEST_F(Suite, ComparesTwoResultsFiles) {
  const auto line = [](const char* task, const char* outcome, double cpu) {
    return nlohmann::json{{"version", 1}, {"key", task},        {"configuration", "c"},
                          {"task", task}, {"outcome", outcome}, {"verdict", "safe"},
                          {"cpu", cpu}}
               .dump() +
           "\n";
  };
  write("old", line("same", "correct", 1) + line("won", "timeout", 9) + line("gone", "correct", 1) +
                   line("slow", "correct", 1) + line("noise", "correct", 0.01) +
                   line("dropped", "correct", 1));
  write("new", line("same", "correct", 1.2) + line("won", "correct", 2) + line("gone", "crash", 1) +
                   line("slow", "correct", 3) + line("noise", "correct", 0.05));
  const Outcome outcome = suite("--compare old new");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, R"(5 runs in both, 1 only before, 0 only after
wrong: 0
flipped: 0
lost: 1
  c on gone: safe in 1.00 s -> crash
gained: 1
  c on won: timeout -> safe in 2.00 s
slowed: 1
  c on slow: safe in 1.00 s -> safe in 3.00 s
faster: 0
)");
  EXPECT_EQ(suite("--compare new new").status, 0);
  EXPECT_THAT(suite("--report old new").out, AllOf(HasSubstr("\nold:c "), HasSubstr("\nnew:c ")));
}

TEST_F(Suite, CheckAnswersInTheWordsOfSvComp) {
  EXPECT_THAT(shell(R"("$HONE" check "$MODELS"/counter.cfa --output sv-comp)").out,
              StartsWith("true\ninvariant"));
  EXPECT_THAT(shell(R"("$HONE" check "$MODELS"/overflow.cfa --output sv-comp)").out, StartsWith("false\n"));
  if (c::front::module_paths().empty()) return;
  write("p.c", "void reach_error(void);\nint main(void) { reach_error(); }");
  write("p.prp", "CHECK( init(main()), LTL(G ! call(reach_error())) )");
  EXPECT_THAT(shell(R"("$HONE" check p.c --property p.prp --output sv-comp)").out,
              StartsWith("false(unreach-call)\n"));
}

TEST_F(Suite, TheCompletionOffersWhatACommandTakes) {
  write("complete", R"sh(eval "$("$1" --completion)"; shift
      COMP_WORDS=(hone "$@"); COMP_CWORD=$#; _hone; echo "${COMPREPLY[*]}")sh");
  const auto offered = [&](const std::string& words) {
    return shell("bash complete \"$HONE\" " + words).out;
  };
  EXPECT_EQ(offered("su"), "suite\n");
  EXPECT_EQ(offered("suite --sl"), "--slurm\n");
  EXPECT_EQ(offered("check --sl"), "\n");
  EXPECT_EQ(offered("check --output s"), "sv-comp\n");
  EXPECT_EQ(offered("check --output = s"), "sv-comp\n");
}

}  // namespace
}  // namespace hone::test
