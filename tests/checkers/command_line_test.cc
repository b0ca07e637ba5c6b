#include <csignal>
#include <thread>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "hone/solver/backends/backends.h"
#include "hone/tests/support/process.h"

namespace hone {
namespace {

using test::Outcome;
using test::Process;
using test::read_file;
using testing::HasSubstr;
using testing::StartsWith;
using Words = std::vector<std::string>;

std::string example(const std::string& name) { return HONE_SOURCE_DIR "/examples/models/" + name; }

Words command(Words words) {
  words.insert(words.begin(), HONE_BINARY);
  return words;
}

Outcome hone(const Words& words) { return Process(command(words)).wait(); }

class CommandLine : public testing::Test {
 public:
  /// Keeps a solver in one call for ever: the factors of a product of two large primes.
  std::string hard_model() const {
    return files.write("hard.cfa", R"(main process p { var a : bv[64]  var b : bv[64]  init loc s  error loc e
        s -> e { assume (a bv_zero_extend bv[128]) bvmul (b bv_zero_extend bv[128]) =
                 128'd42535295865117307778430344311653531707 } })");
  }

  std::string endless_model() const {
    return files.write("endless.cfa", R"(main process p { var x : int  init loc a  loc l  error loc e
        a -> l { x := 0 }  l -> l { x := x + 1 }  l -> e { assume x < 0 } })");
  }

  static void await_iteration(const Process& process) {
    while (process.errors_so_far().find("iteration") == std::string::npos)
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }

  test::Scratch files;
};

TEST_F(CommandLine, EachExampleIsAnsweredAndItsEvidenceValidates) {
  const std::map<std::string, int> statuses{
      {"counter.cfa", 0}, {"overflow.cfa", 1}, {"sum.smt2", 0}, {"mutex.system", 0}, {"crossing.xsts", 1}};
  for (const auto& [name, status] : statuses) {
    SCOPED_TRACE(name);
    const Outcome checked =
        hone({"check", example(name), "--timeout", "60", "--evidence", files.path("é vidence")});
    EXPECT_EQ(checked.status, status);
    EXPECT_THAT(checked.out, StartsWith(status == 0 ? "safe\n" : "unsafe\ninitially"));
    EXPECT_EQ(checked.err, "");
    EXPECT_EQ(hone({"validate", example(name), files.path("é vidence")}).status, 0);
  }
}

TEST_F(CommandLine, AProofIsVacuousIfTheModelHasNothingToCheck) {
  for (const std::string& model : {files.write("m.cfa", "main process p { init loc a }"),
                                   files.write("m.smt2", "(declare-fun p () Bool) (assert p)")})
    EXPECT_THAT(hone({"check", model}).out, HasSubstr("nothing to check")) << model;
}

TEST_F(CommandLine, ValidateRejectsTamperedFilesOfBothKinds) {
  for (const char* name : {"counter.cfa", "crossing.xsts"}) {
    hone({"check", example(name), "--evidence", files.path("evidence")});
    auto tampered = nlohmann::json::parse(read_file(files.path("evidence")));
    if (tampered.contains("steps")) {
      tampered["steps"].erase(3);
    } else {
      tampered["invariants"]["loop"] = "(<= x 11)";
    }
    const Outcome outcome = hone({"validate", example(name), files.write("tampered", tampered.dump())});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, StartsWith("rejected\n"));
  }
  EXPECT_EQ(hone({"validate", example("counter.cfa"), files.write("broken", "{\"format\":")}).status, 2);
}

TEST_F(CommandLine, JsonIsOneObjectWithTheEvidenceAndStatistics) {
  const auto report = nlohmann::json::parse(hone({"check", example("counter.cfa"), "--json"}).out);
  EXPECT_EQ(report["verdict"], "safe");
  EXPECT_EQ(report["certified"], true);
  EXPECT_EQ(report["engine"], "cegar");
  EXPECT_EQ(report["rejected_evidence"], 0);
  EXPECT_GT(report["stats"]["counts"]["solver.simplex.calls"], 0);
  EXPECT_EQ(
      hone({"validate", example("counter.cfa"), files.write("inline", report["evidence"].dump())}).status, 0);
  EXPECT_EQ(nlohmann::json::parse(
                hone({"check", example("counter.cfa"), "--json", "--no-certify"}).out)["certified"],
            false);
}

TEST_F(CommandLine, BadInputHasAPositionAndNoVerdict) {
  const std::string model = files.write("bad.cfa", "main process p {\n  init loc a\n  a -> a { x := 1 }\n}");
  const Outcome outcome = hone({"check", model, "--json"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::AllOf(StartsWith(model + ":3:12: error: "), HasSubstr("^")));
}

TEST_F(CommandLine, BadUsageExitsWithTwo) {
  const std::string model = example("counter.cfa");
  for (const Words& words : {Words{},
                             {"prove"},
                             {"check"},
                             {"check", model, model},
                             {"check", files.path("absent.cfa")},
                             {"check", model, "--frobnicate"},
                             {"check", model, "--timeout"},
                             {"check", model, "--domain", "zone"},
                             {"check", model, "--domain", "pred-cart", "--refinement", "unsat-core"},
                             {"check", model, "--evidence", files.path("absent/evidence")}}) {
    const Outcome outcome = hone(words);
    EXPECT_EQ(outcome.status, 2) << testing::PrintToString(words);
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err, "");
  }
}

TEST_F(CommandLine, NoOutputReplacesTheModelOrAnEarlierResult) {
  const std::string text = read_file(example("counter.cfa"));
  const std::string model = files.write("model.cfa", text);
  EXPECT_EQ(hone({"check", model, "--evidence", model}).status, 2);
  EXPECT_EQ(read_file(model), text);
  const std::string earlier = files.write("earlier.json", text);
  EXPECT_EQ(hone({"check", hard_model(), "--timeout", "0.1", "--evidence", earlier}).status, 3);
  EXPECT_EQ(read_file(earlier), text);
}

TEST_F(CommandLine, TheEvidenceForCtlCanBeValidated) {
  const std::string net = example("mutex.pnml");
  const std::string evidence = files.write("labelling.json", "");
  EXPECT_EQ(hone({"check", net, "--ctl", "AG EF busy = 1", "--evidence", evidence}).status, 0);
  EXPECT_EQ(hone({"validate", net, evidence, "--ctl", "AG EF busy = 1"}).status, 0);
  EXPECT_EQ(hone({"validate", net, evidence, "--ctl", "AG EF busy = 2"}).status, 1);
}

TEST_F(CommandLine, ANonLinearClauseIsUnknownWithItsPositionToASearchAlongPaths) {
  const Outcome outcome =
      hone({"check", "--engine", "bmc", "--simplify", "none",
            files.write("tree.smt2",
                        "(declare-fun p (Int) Bool)\n"
                        "(assert (forall ((a Int) (b Int)) (=> (and (p a) (p b)) (p (+ a b)))))")});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out,
              testing::AllOf(StartsWith("unknown\n"), HasSubstr("non-linear"), HasSubstr(" at 2:")));
}

TEST_F(CommandLine, LimitsEndTheRunWithUnknown) {
  for (const std::string_view solver : backend_names()) {
    const Outcome outcome =
        hone({"check", hard_model(), "--timeout", "0.3", "--solver", std::string(solver)});
    EXPECT_EQ(outcome.status, 3);
    EXPECT_EQ(outcome.out, "unknown\ntime limit reached\n");
  }
  const Outcome outcome = hone({"check", endless_model(), "--domain", "expl", "--memory", "80"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.out, "unknown\nmemory limit reached\n");
}

TEST_F(CommandLine, CtrlCEndsASolverCallWithUnknown) {
  const Process process(command({"check", hard_model(), "--loglevel", "MAINSTEP", "--timeout", "60"}));
  await_iteration(process);
  kill(process.id(), SIGINT);
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.out, "unknown\ninterrupted\n");
}

TEST_F(CommandLine, ATerminalGetsAStatusLine) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  const Process process(command({"check", endless_model(), "--domain", "expl", "--timeout", "60"}),
                        ptsname(terminal));
  std::string shown;
  for (char next = 0; !shown.ends_with("nodes") && read(terminal, &next, 1) == 1;) shown += next;
  kill(process.id(), SIGINT);
  EXPECT_EQ(process.wait().status, 3);
  close(terminal);
  EXPECT_THAT(shown, testing::ContainsRegex("s: cegar, iteration [0-9]+, [0-9]+ nodes"));
}

TEST_F(CommandLine, ThetasCommandLineCarriesOver) {
  const Outcome outcome =
      hone({"--model", example("counter.cfa"), "--Domain", "EXPL", "--refinement", "SEQ_ITP", "--errorloc",
            "loop", "--cex", files.path("cex"), "--loglevel", "SUBSTEP"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(read_file(files.path("cex")), HasSubstr("step 1 (line 7): start -> loop"));
  EXPECT_THAT(outcome.err, HasSubstr("iteration 1"));
}

TEST_F(CommandLine, DrawsModelsTracesAndGraphs) {
  EXPECT_THAT(hone({"export", example("counter.cfa")}).out,
              testing::AllOf(StartsWith("digraph"), HasSubstr("overshot")));
  hone({"check", example("crossing.xsts"), "--draw", files.path("trace.dot"), "--draw-arg",
        files.path("arg.dot")});
  EXPECT_THAT(read_file(files.path("trace.dot")), HasSubstr("Closing"));
  EXPECT_THAT(read_file(files.path("arg.dot")), HasSubstr("color=red"));
  const Outcome picture = hone({"export", example("counter.cfa"), "--out", files.path("model.SVG")});
  if (picture.status == 0) {
    EXPECT_THAT(read_file(files.path("model.SVG")), HasSubstr("<svg"));
  } else {
    EXPECT_THAT(picture.err, HasSubstr("Graphviz"));
  }
}

TEST_F(CommandLine, AModelIsDrawnWithoutAProperty) {
  for (const std::string& model :
       {example("lamp.tck"), example("gate.xta"), files.write("bare.xsts", "trans {} init {} env {}")}) {
    EXPECT_THAT(hone({"export", model}).out, StartsWith("digraph"));
    EXPECT_EQ(hone({"check", model}).status, 2);
  }
}

TEST_F(CommandLine, SeveralQueriesGetAVerdictEachAndShareAnEvidenceFile) {
  const std::string stored = HONE_SOURCE_DIR "/tests/checkers/fixtures/queries";
  const std::string model = stored + ".xta";
  const std::string queries = stored + ".q";
  const Outcome outcome = hone({"check", model, "--property", queries, "--evidence", files.path("all")});
  EXPECT_EQ(outcome.status, 2) << "the second query names no clock of the model";
  EXPECT_THAT(outcome.out,
              testing::AllOf(StartsWith("unknown\n"), HasSubstr("safe       A[] P.a imply P.x <= 2\n"),
                             HasSubstr("sup: x\nunknown\n"), HasSubstr("E<> P.b\nsatisfied\n"),
                             HasSubstr("is satisfied")));
  const auto report = nlohmann::json::parse(hone({"check", model, "--property", queries, "--json"}).out);
  EXPECT_EQ(report["verdict"], "unsafe");
  EXPECT_EQ(report["queries"][0]["verdict"], "safe");
  EXPECT_EQ(hone({"check", model, "--property", queries, "--query", "1"}).status, 0);
  EXPECT_EQ(hone({"check", model, "--property", queries, "--query", "4"}).status, 2);

  const auto validation = [&](const std::string& evidence) {
    return hone({"validate", model, evidence, "--property", queries}).status;
  };
  EXPECT_EQ(validation(files.path("all")), 0);
  EXPECT_EQ(validation(stored + ".json"), 0) << "a file of version 1 must always open";
  auto swapped = nlohmann::ordered_json::parse(read_file(files.path("all")));
  std::swap(swapped["queries"][0], swapped["queries"][2]);
  EXPECT_EQ(validation(files.write("swapped", swapped.dump())), 1);
  EXPECT_EQ(validation(files.write("cut", read_file(files.path("all")).substr(0, 80))), 2);
}

TEST_F(CommandLine, EveryKindOfTimedEvidenceValidates) {
  for (const Words& how : {Words{"--property", "bright"},
                           {"--property", "bright,away"},
                           {"--property", "bright,away", "--engine", "cegar"}}) {
    Words words{"check", example("lamp.tck"), "--timeout", "60", "--evidence", files.path("evidence")};
    words.insert(words.end(), how.begin(), how.end());
    EXPECT_EQ(hone(words).status, how[1] == "bright" ? 1 : 0);
    EXPECT_EQ(hone({"validate", example("lamp.tck"), files.path("evidence"), how[0], how[1]}).status, 0);
  }
}

TEST_F(CommandLine, TheReferencePageIsUpToDate) {
  EXPECT_EQ(hone({"--reference"}).out, read_file(HONE_SOURCE_DIR "/docs/options.md"))
      << "run: build/bin/hone --reference > docs/options.md";
  EXPECT_THAT(hone({"check", "--help"}).out,
              testing::ContainsRegex("most runs need.*--html.*Input:.*--maxenum"));
}

}  // namespace
}  // namespace hone
