// Limits, outcomes and resuming.

#include <csignal>
#include <random>
#include <set>
#include <thread>

#include "hone/tests/checkers/suite/fixture.h"
#include "hone/tests/support/random_terms.h"

namespace hone::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

bool comes_true(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 3000 && !condition(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return condition();
}

/// Whether all the processes that are listed have ended.
bool are_gone(const std::string& ids) {
  std::istringstream list(ids);
  for (pid_t id = 0; list >> id;) {
    if (state_of(id) != 0 && state_of(id) != 'Z') return false;
  }
  return true;
}

TEST_F(Suite, TellsTheOutcomesApart) {
  std::string table = "task,expected\n";
  for (const auto& [name, script] :
       {std::pair("correct", "echo yes; exit 10"), std::pair("wrong", "echo no"),
        std::pair("unknown", "echo maybe"), std::pair("crash", "kill -SEGV $$"),
        std::pair("timeout", "sleep 100"), std::pair("out-of-memory", "tail /dev/zero & wait")}) {
    write(name, script);
    table += std::string(name) + ",safe\n";
  }
  write("t.csv", table);
  const Outcome outcome = scripts("t.csv --timeout 2 --memory 40 --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("WRONG: script on "));
  ASSERT_THAT(records(), SizeIs(6));
  for (const auto& record : records())
    EXPECT_THAT(record["task"].get<std::string>(),
                testing::EndsWith("/" + record["outcome"].get<std::string>()));
  const auto tally = nlohmann::json::parse(outcome.out)["configurations"][0];
  EXPECT_EQ(tally["score"], 2 - 16);
  EXPECT_NEAR(tally["par2"].get<double>() - tally["cpu"].get<double>(), 5 * 2 * 2, 1e-5);
}

TEST_F(Suite, TellsHonesOwnOutcomesApart) {
  write("m/bad.cfa", "this is no model");
  write("m/endless.smt2",
        "(set-logic HORN)(declare-fun p (Int) Bool)(assert (forall ((x Int)) (p (* 2 x))))"
        "(assert (forall ((x Int)) (=> (p x) (p (+ x 2)))))(assert (=> (p 1) false))");
  EXPECT_EQ(suite("m --timeout 0.5 -- --engine bmc --simplify none").status, 0);
  EXPECT_THAT(sorted({"task", "outcome"}), ElementsAre("m/bad.cfa rejected", "m/endless.smt2 timeout"));
}

TEST_F(Suite, AToolThatGivesUpHasNotCrashed) {
  write("a.sh", "echo unknown; exit 3");
  write("b.sh", "echo 'Verification result: UNKNOWN, incomplete analysis.' >&2; exit 1");
  write("c.sh", "echo timeout; exit 101");
  write("d.sh", "echo 'error: unknown option -x'; exit 1");
  write("e.sh", "echo unknown; kill -SEGV $$");
  write("f.sh", "echo enough; kill -ABRT $$");
  write("g.sh", "echo unknown; echo enough; echo yes");
  scripts("*.sh");
  EXPECT_THAT(sorted({"task", "outcome"}),
              ElementsAre("a.sh unknown", "b.sh unknown", "c.sh unknown", "d.sh crash", "e.sh crash",
                          "f.sh crash", "g.sh unjudged"));
  write("hone-results.jsonl", "");
  scripts("f.sh g.sh --unknown 'script=^enough$'");
  EXPECT_THAT(sorted({"task", "outcome", "detail"}), ElementsAre("f.sh unknown enough", "g.sh unjudged "));
}

TEST_F(Suite, TheExitStatusOfHoneFollowsHoldsOrElseTheVerdict) {
  write("build", "#!/bin/sh\n[ $1 = check ] && . \"$2\"");
  std::filesystem::permissions(files.path("build"), std::filesystem::perms::owner_all);
  std::string table = "task,expected\n";
  for (const auto& [name, verdict, holds, status] :
       {std::tuple("satisfied", "unsafe", R"("holds":true,)", 0),
        std::tuple("refuted", "safe", R"("holds":false,)", 1),
        std::tuple("partial", "unsafe", R"("holds":null,)", 3), std::tuple("older", "unsafe", "", 1),
        std::tuple("unfit", "unsafe", R"("holds":true,)", 1), std::tuple("unfit-older", "unsafe", "", 3)}) {
    write(name, std::string(R"(echo '{"properties":[{"verdict":"unknown","holds":false,"notes":[]}],)") +
                    holds + R"("verdict":")" + verdict + "\"}'; exit " + std::to_string(status));
    table += std::string(name) + "," + verdict + "\n";
  }
  write("t.csv", table);
  EXPECT_EQ(suite("t.csv --config other=./build").status, 0);
  using testing::EndsWith;
  EXPECT_THAT(
      sorted({"task", "outcome"}),
      ElementsAre(EndsWith("/older correct"), EndsWith("/partial correct"), EndsWith("/refuted correct"),
                  EndsWith("/satisfied correct"), EndsWith("/unfit crash"), EndsWith("/unfit-older crash")));
}

TEST_F(Suite, CountsAndEndsProcessesThatLeaveTheGroup) {
  write("spin.sh", "setsid sh -c 'echo $$ >> ids; while :; do :; done' & sleep 100");
  write("leave.sh", "setsid sleep 100 & echo $! >> ids; echo yes");
  EXPECT_EQ(scripts("spin.sh leave.sh --cpu-time 0.3 --timeout 60 --jobs 1").status, 0);
  EXPECT_THAT(sorted({"task", "outcome"}), ElementsAre("leave.sh unjudged", "spin.sh timeout"));
  EXPECT_GE(records()[0]["cpu"], 0.3);
  EXPECT_TRUE(are_gone(read("ids")));
}

TEST_F(Suite, KeepsBothEndsOfALongOutput) {
  write("long.sh", "echo first; yes filler | head -c 20000000; echo; echo no");
  EXPECT_EQ(scripts("long.sh").status, 0);
  EXPECT_THAT(sorted({"verdict"}), ElementsAre("unsafe"));
  EXPECT_LT(read(records()[0]["output"]).size(), 2'000'000);
}

TEST_F(Suite, ReportsToolsThatContradictEachOther) {
  write("a.sh", "echo yes");
  const Outcome outcome = scripts("a.sh --tool 'other=sh {task}' --unsafe other=yes");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("CONFLICT: on a.sh, script said safe and other said unsafe"));
}

TEST_F(Suite, RunsAgainOnlyWhatHasChanged) {
  const auto runs_made = [&](const std::string& options = "") {
    write("ran", "");
    EXPECT_EQ(suite("a b --tool 't=./tool {task}' --safe t=yes " + options).status, 0);
    return read("ran").size();
  };
  write("a", "yes");
  write("b", "yes");
  write("tool", "#!/bin/sh\necho >> ran; cat $1");
  std::filesystem::permissions(files.path("tool"), std::filesystem::perms::owner_all);
  EXPECT_EQ(runs_made(), 2);
  EXPECT_EQ(runs_made("--jobs 1"), 0);
  write("a", "yes");
  EXPECT_EQ(runs_made(), 0);
  write("a", "yep");
  EXPECT_EQ(runs_made(), 1);
  EXPECT_EQ(runs_made("--timeout 7"), 2);
  EXPECT_EQ(runs_made("--unsafe t=yep"), 2);
  EXPECT_EQ(runs_made(), 0);
  EXPECT_EQ(
      nlohmann::json::parse(suite("--report hone-results.jsonl --json").out)["configurations"][0]["unknown"],
      1);
  write("tool", "#!/bin/sh\necho >> ran; cat $1 ");
  EXPECT_EQ(runs_made(), 2);
}

TEST_F(Suite, StopsIfATaskChangesMeanwhile) {
  write("a.sh", "echo yes; echo '#' >> a.sh");
  const Outcome outcome = scripts("a.sh");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("changed while the suite ran"));
  EXPECT_THAT(records(), SizeIs(0));
}

TEST_F(Suite, ResumesFromATornLineWhereverItIsCut) {
  write("a.sh", "echo yes");
  write("b.sh", "echo no");
  scripts("a.sh b.sh");
  const std::string whole = read("hone-results.jsonl");
  const std::size_t second = whole.find('\n') + 1;
  for (const std::size_t length :
       {std::size_t{3}, second - 1, second, second + 1, second + 60, whole.size() - 2}) {
    write("hone-results.jsonl", whole.substr(0, length));
    EXPECT_EQ(scripts("a.sh b.sh").status, 0);
    EXPECT_THAT(sorted({"task"}), ElementsAre("a.sh", "b.sh")) << length;
  }
}

TEST_F(Suite, LeavesAloneAFileThatHoldsNoResults) {
  write("a.sh", "echo yes");
  for (const char* content : {"my notes", "{\"version\":2,\"key\":\"a\"}\n"}) {
    write("other", content);
    const Outcome outcome = scripts("a.sh --results other");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("other:1:1: error"));
    EXPECT_EQ(read("other"), content);
  }
}

TEST_F(Suite, AnInterruptLeavesTheRunOpenAndASecondSuiteMustWait) {
  write("a.sh", "echo $$ > ids; sleep 100");
  const Process first(shell_words(std::string("exec \"$HONE\" suite a.sh") + kScript));
  ASSERT_TRUE(comes_true([&] { return !read("ids").empty(); }));
  EXPECT_THAT(scripts("a.sh").err, HasSubstr("another hone suite"));
  kill(first.id(), SIGTERM);
  EXPECT_EQ(first.wait().status, 3);
  EXPECT_THAT(records(), SizeIs(0));
  EXPECT_TRUE(are_gone(read("ids")));
}

TEST_F(Suite, TwentyKillsLoseAndRepeatNothing) {
  constexpr int tasks = 150;
  for (int i = 0; i < tasks; ++i)
    write("k/" + std::to_string(i) + ".sh", "sleep 100 & echo $$ $! $PPID >> ids; sleep 0.02; echo yes");
  std::mt19937_64 random(test_seed());
  for (int round = 0; round < 20; ++round) {
    const std::string before = read("hone-results.jsonl");
    const Process suite(shell_words(std::string("exec \"$HONE\" suite 'k/*.sh' --jobs 2") + kScript));
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % 200));
    if (const std::vector<pid_t> workers = children_of(suite.id()); round % 4 == 0 && !workers.empty()) {
      kill(workers[0], SIGKILL);
      EXPECT_TRUE(comes_true([&] { return state_of(workers[0]) == 0; }));
    }
    kill(suite.id(), SIGKILL);
    suite.wait();
    EXPECT_TRUE(read("hone-results.jsonl").starts_with(before.substr(0, before.rfind('\n') + 1)));
  }
  EXPECT_EQ(scripts("'k/*.sh'").status, 0);
  const std::vector<std::string> rows = sorted({"task"});
  EXPECT_THAT(rows, SizeIs(tasks));
  EXPECT_THAT(std::set(rows.begin(), rows.end()), SizeIs(tasks));
  EXPECT_THAT(sorted({"verdict"}), testing::Each("safe"));
  EXPECT_TRUE(comes_true([&] { return are_gone(read("ids")); }));
}

}  // namespace
}  // namespace hone::test
