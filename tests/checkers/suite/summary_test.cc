// The summary of a suite in each of its forms: text, JSON, CSV, LaTeX and SVG.

#include <regex>

#include <sys/utsname.h>

#include "hone/tests/checkers/suite/fixture.h"

namespace hone::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string stored_run(const std::string& configuration, const std::string& task, const char* outcome,
                       const char* verdict, double cpu, const json& more = json::object()) {
  json run{{"version", 1},       {"key", "k"},         {"configuration", configuration},
           {"task", task},       {"outcome", outcome}, {"verdict", verdict},
           {"cpu", cpu},         {"cpu_limit", 10},    {"wall_limit", 10},
           {"memory_limit", 100}};
  run.update(more);
  return run.dump() + "\n";
}

/// Each configuration alone solves one task. One task has a wrong verdict, and one a conflict.
std::string two_configurations() {
  const auto with = [](const char* expected, int iterations) {
    return json{{"expected", expected}, {"stats", {{"cegar.iterations", iterations}}}};
  };
  return stored_run("a", "both", "correct", "safe", 1, with("safe", 2)) +
         stored_run("b", "both", "correct", "safe", 0.5, with("safe", 7)) +
         stored_run("a", "only a", "correct", "unsafe", 2, with("unsafe", 3)) +
         stored_run("b", "only a", "wrong", "safe", 0.1, with("unsafe", 100)) +
         stored_run("a", "only b", "timeout", "unknown", 10, with("safe", 1000)) +
         stored_run("b", "only b", "correct", "safe", 4, {{"expected", "safe"}}) +
         stored_run("a", "neither", "unknown", "unknown", 1) +
         stored_run("b", "neither", "crash", "unknown", 1) +
         stored_run("a", "conflict", "unjudged", "safe", 1, with("unknown", 10)) +
         stored_run("b", "conflict", "unjudged", "unsafe", 1);
}

std::string with_single_spaces(const std::string& text) {
  return std::regex_replace(text, std::regex(" +"), " ");
}

std::ptrdiff_t occurrences(const std::string& text, const std::string& pattern) {
  const std::regex compiled(pattern);
  return std::distance(std::sregex_iterator(text.begin(), text.end(), compiled), std::sregex_iterator());
}

TEST_F(Suite, SplitsByVerdictAndFindsUniqueSolvesAndTheVirtualBest) {
  write("r", two_configurations());
  const std::string command = "--report r --column cegar.iterations,median:cegar.iterations ";
  const json summary = json::parse(suite(command + "--json").out);
  EXPECT_EQ(summary["tasks"], json::parse(R"({"total": 5, "safe": 2, "unsafe": 1})"));
  EXPECT_EQ(summary["virtual_best"],
            json::parse(R"({"solved": 3, "safe": 2, "unsafe": 1, "cpu": 6.5, "par2": 46.5,
      "score": 5, "columns": {"cegar.iterations": 10, "median:cegar.iterations": 5}})"));
  for (const json& each : summary["configurations"]) {
    EXPECT_EQ(each["unique"], 1);
    EXPECT_EQ(each["safe"], 2);
    EXPECT_EQ(each["unsafe"], 1);
  }
  EXPECT_THAT(
      with_single_spaces(suite(command + "--latex t.tex --csv r.csv").out),
      HasSubstr(
          "configuration solved safe unsafe unique CPU s PAR-2 score cegar.iterations "
          "median:cegar.iterations\n"
          "a 3 2 1 1 4.0 44.0 3 15 3\nb 3 2 1 1 5.5 45.5 -28 7 7\nvirtual best 3 2 1 - 6.5 46.5 5 10 5\n"));
  EXPECT_THAT(with_single_spaces(read("t.tex")),
              HasSubstr(" b & 3 & 2 & 1 & 1 & 5.5 & 45.5 & -28 & 7 & 7 \\\\\n \\midrule\n"
                        " virtual best & 3 & 2 & 1 & - & 6.5 & 46.5 & 5 & 10 & 5 \\\\\n"));
  EXPECT_THAT(read("r.csv"), AllOf(HasSubstr(",detail,cegar.iterations\r\n"),
                                   HasSubstr(",a,timeout,unknown,no,10.000,0.000,0.0,,1000\r\n"),
                                   HasSubstr(",b,crash,unknown,no,1.000,0.000,0.0,,\r\n")));
}

TEST_F(Suite, AggregatesAColumnAndWarnsOfAnEmptyOne) {
  write("r", two_configurations());
  const Outcome outcome =
      suite("--report r --json --column mean:cegar.iterations,max:cegar.iterations,cegar.rounds");
  EXPECT_EQ(json::parse(outcome.out)["configurations"][0]["columns"],
            json::parse(R"({"mean:cegar.iterations": 5, "max:cegar.iterations": 10, "cegar.rounds": null})"));
  EXPECT_THAT(outcome.err,
              HasSubstr("no run has the statistic 'cegar.rounds'; the results hold cegar.iterations\n"));
}

TEST_F(Suite, RecordsTheSetupAndTheStatisticsWithEachRun) {
  ASSERT_EQ(suite(R"("$MODELS"/counter.cfa --config 'c=--engine cegar' --tool 't=echo {task}' --safe t=cfa )"
                  "--tool-version 't=echo 9.1' --timeout 50 --memory 900")
                .status,
            0);
  const json own = json::parse(shell(R"("$HONE" check "$MODELS"/counter.cfa --engine cegar --json)").out);
  const json summary = json::parse(suite("--report hone-results.jsonl --json --column cegar.iterations").out);
  std::map<std::string, json> by_name;
  for (const json& each : summary["configurations"]) by_name[each["name"]] = each;
  EXPECT_EQ(by_name["c"]["columns"]["cegar.iterations"], own["stats"]["counts"].at("cegar.iterations"));
  EXPECT_EQ(by_name["c"]["options"], "--engine cegar");
  EXPECT_EQ(by_name["c"]["program_digest"], shell("sha256sum \"$HONE\"").out.substr(0, 24));
  EXPECT_EQ(by_name["t"]["program_version"], "echo 9.1");
  utsname system{};
  uname(&system);
  const std::string version = shell("\"$HONE\" --version").out;
  EXPECT_THAT(suite("--report hone-results.jsonl").out,
              AllOf(HasSubstr("--engine cegar; " + version.substr(0, version.find('\n')) + "; solvers: "),
                    HasSubstr("{task}; echo 9.1; "), HasSubstr(system.release),
                    HasSubstr("50 s of wall time, 50 s of CPU time, 900 MB, 1 core\n")));
}

TEST_F(Suite, TheHeaderHasTheHostsAndLimitsOfTheRuns) {
  std::string runs;
  for (const char* node : {"n1", "n2", "n3", "n4"}) {
    runs += stored_run("a", node, "unjudged", "safe", 1,
                       {{"host", node},
                        {"host_cpu", "Z80"},
                        {"host_cores", 64},
                        {"host_memory", 2048},
                        {"host_kernel", "Linux 1"}});
  }
  write("r", runs + stored_run("b", "n1", "unjudged", "safe", 1, {{"cpu_limit", 900}}));
  EXPECT_THAT(with_single_spaces(suite("--report r").out),
              AllOf(HasSubstr("\nhost n1 and 3 more: Z80, 64 cores, 2.0 GB, Linux 1\n"),
                    HasSubstr("\nlimits of a 10 s of wall time, 10 s of CPU time, 100 MB\n"),
                    HasSubstr("\nlimits of b 10 s of wall time, 900 s of CPU time, 100 MB\n")));
}

TEST_F(Suite, PlotsStoredResults) {
  write("r", two_configurations());
  suite("--report r --cactus c.svg --scatter s.svg --scatter-x b");
  const std::string cactus = read("c.svg");
  EXPECT_EQ(occurrences(cactus, "class=\"curve\""), 3);
  // The time axis has 0.1 s at 312, and 10 s at 12. The virtual best takes 0.5, 2 and 4 s.
  EXPECT_THAT(cactus,
              AllOf(HasSubstr(">virtual best (3)<"), HasSubstr("\"M206.7 207.2L353.3 116.8L500.0 71.7h0\"")));
  const std::string scatter = read("s.svg");
  EXPECT_THAT(scatter, AllOf(HasSubstr("rotate(-90)\" text-anchor=\"middle\">a, CPU seconds<"),
                             HasSubstr(">safe (2)<"), HasSubstr(">wrong or conflicting (2)<")));
  EXPECT_EQ(occurrences(scatter, "class=\"task\""), 5);
  EXPECT_EQ(occurrences(scatter, "\"M273.6 12.0m.*<title>only b<"), 1);
  EXPECT_EQ(occurrences(scatter, "\"M360.0 12.0m.*<title>neither<"), 1);
}

TEST_F(Suite, NamesStayTextInLatexAndSvg) {
  const std::string name = "[\\input{x}$&#^_%~--\n</text><script>\x01";
  write("r", stored_run(name, name, "wrong", "safe", 1, {{"expected", "unsafe"}}) +
                 stored_run("b", name, "correct", "unsafe", 0));
  suite("--report r --latex t.tex --cactus c.svg --scatter s.svg");
  EXPECT_THAT(
      read("t.tex"),
      AllOf(
          HasSubstr(
              R"(    {[}\textbackslash{}input\{x\}\$\&\#\textasciicircum{}\_\%\textasciitilde{}-{}- \textless{}/text)"),
          Not(HasSubstr("\\input"))));
  for (const char* file : {"c.svg", "s.svg"}) {
    EXPECT_THAT(read(file), AllOf(HasSubstr("$&amp;#^_%~-- &lt;/text&gt;&lt;script&gt; "),
                                  Not(HasSubstr("<script")), Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
  }
}

TEST_F(Suite, RefusesFaultyReportsBeforeAnyRun) {
  write("a.sh", "echo yes");
  for (const auto& [arguments, message] :
       {std::pair("--scatter s.svg", "two configurations"),
        std::pair("--scatter-x script", "needs --scatter"),
        std::pair("--scatter s.svg --scatter-x other", "no configuration 'other' among script"),
        std::pair("--column least:x", "must be a statistic"),
        std::pair("--latex out --cactus ./out", "two reports"), std::pair("--latex a.sh", "would destroy"),
        std::pair("--cactus hone-results.jsonl", "would destroy"),
        std::pair("--config c --scatter a.sh", "would destroy"),
        std::pair("--latex missing/t.tex", "cannot write")}) {
    const Outcome outcome = scripts(std::string("a.sh ") + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(files.path("hone-results.jsonl")));
}

TEST_F(Suite, AReportReplacesItsOwnFilesButNotThePaper) {
  write("r", stored_run("a", "t", "unjudged", "safe", 1));
  for (int time = 0; time < 2; ++time) EXPECT_EQ(suite("--report r --latex t.tex --cactus c.svg").status, 0);
  write("paper.tex", "\\documentclass{article}");
  EXPECT_EQ(suite("--report r --latex paper.tex").status, 2);
  EXPECT_EQ(read("paper.tex"), "\\documentclass{article}");
}

}  // namespace
}  // namespace hone::test
