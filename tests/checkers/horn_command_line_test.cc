#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/tests/support/process.h"

namespace hone {
namespace {

using test::Outcome;
using testing::HasSubstr;
using testing::StartsWith;

class HornCommandLine : public testing::Test {
 public:
  /// Runs a shell command among the examples, where `$OUT` is a scratch folder.
  Outcome shell(const std::string& command) const {
    const std::string examples = HONE_SOURCE_DIR "/examples/models";
    return test::Process({"/bin/sh", "-c",
                          R"(OUT=$2; cd "$1"; hone() { "$0" "$@" --timeout 60; }; )" + command, HONE_BINARY,
                          examples, files.path("")})
        .wait();
  }

  test::Scratch files;
};

TEST_F(HornCommandLine, ReadsStandardInput) {
  EXPECT_THAT(shell("cat sum.smt2 | hone check -").out, StartsWith("safe\n"));
  EXPECT_THAT(shell("hone check --format horn < sum.smt2").out, StartsWith("safe\n"));
  EXPECT_THAT(shell("hone export - < counter.cfa").out, StartsWith("digraph"));
  EXPECT_EQ(
      shell("hone check - --evidence $OUT/e < overflow.cfa; hone validate - $OUT/e < overflow.cfa").status,
      0);
}

TEST_F(HornCommandLine, BadStandardInputIsNamed) {
  for (const auto& [command, message] : std::map<std::string, std::string>{
           {"echo '(assert x)' | hone check -", "<stdin>:1:9: error: unknown name"},
           {"true | hone check --format horn", "<stdin>: error: the input is empty"},
           {"echo what | hone check -", "<stdin>: error: cannot tell the format"},
           {"hone check - <&-", "<stdin>: error: it is closed"},
           {"hone check - < .", "<stdin>: error: cannot read"},
           {"hone validate - - < sum.smt2", "<stdin>: error: only one"},
           {"hone check < sum.smt2", "hone: error: expected"}}) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, StartsWith(message));
  }
}

TEST_F(HornCommandLine, AnswersInTheWordsOfTheCompetition) {
  const Outcome safe = shell("hone check sum.smt2 --output chc-comp");
  EXPECT_EQ(safe.status, 0);
  EXPECT_THAT(safe.out, StartsWith("sat\n(\n  (define-fun "));
  const Outcome unsafe =
      shell("echo '(declare-rel p ()) (rule p) (query p)' | hone check - --output chc-comp");
  EXPECT_EQ(unsafe.status, 1);
  EXPECT_EQ(unsafe.out, "unsat\n");
  const Outcome unknown = shell("echo '(push)' | hone check - --output chc-comp");
  EXPECT_EQ(unknown.status, 3);
  EXPECT_THAT(unknown.out, StartsWith("unknown\n; unsupported"));
  EXPECT_EQ(shell("hone check counter.cfa --output chc-comp").out, "sat\n");
}

TEST_F(HornCommandLine, ExportsClausesForOneProperty) {
  EXPECT_THAT(shell("hone export overflow.cfa --to horn | hone check -").out, StartsWith("unsafe\n"));
  EXPECT_THAT(shell("hone export counter.cfa --out $OUT/m.smt2 && hone check $OUT/m.smt2").out,
              StartsWith("safe\n"));
  EXPECT_THAT(shell("hone export lamp.tck --to horn").err, HasSubstr("--property"));
  EXPECT_THAT(shell("hone export lamp.tck --to horn --property bright | hone check -").out,
              StartsWith("unsafe\n"));
  EXPECT_THAT(shell("hone export gate.xta --to horn --property gate.q").err,
              HasSubstr("choose one with --query"));
  EXPECT_EQ(shell("hone export gate.xta --to horn --property gate.q --query 1").status, 0);
  EXPECT_EQ(shell("hone export gate.xta --to horn --property gate.q --query 99").status, 2);
}

}  // namespace
}  // namespace hone
