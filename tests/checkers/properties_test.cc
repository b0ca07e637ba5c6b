// Each property of a model gets a verdict and evidence of its own.

#include <random>

#include <absl/strings/str_join.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "hone/analysis/engines/bits/goal_search.h"
#include "hone/solver/backends/cadical.h"
#include "hone/tests/support/process.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

class Properties : public testing::Test, public Scratch {
 public:
  static Outcome hone(std::vector<std::string> words) {
    words.insert(words.begin(), HONE_BINARY);
    return Process(words).wait();
  }

  static std::vector<std::pair<std::string, std::string>> verdicts_in(const Outcome& outcome) {
    std::vector<std::pair<std::string, std::string>> verdicts;
    const nlohmann::json report = nlohmann::json::parse(outcome.out);
    for (const auto& each : report["properties"]) verdicts.emplace_back(each["name"], each["verdict"]);
    return verdicts;
  }

  std::string three_checks() const {
    return write("t.c",
                 "#include <assert.h>\nint input(void);\nint main(void) {\n  int x = input();\n"
                 "  assert(x != 7);\n  if (x > 0) assert(x >= 1);\n  return x + 1 > 0;\n}\n");
  }
  std::string two_locations() const {
    return write(
        "m.xta",
        "int[0,3] n; process P() { state a, b, c; init a; trans a -> b { assign n = 2; }; } system P;");
  }
};

/// Four latches, two inputs and five bad signals.
struct RandomCircuit {
  static constexpr unsigned kInputs = 2;
  static constexpr unsigned kLatches = 4;
  static constexpr unsigned kGates = 12;

  explicit RandomCircuit(unsigned seed) {
    std::mt19937 random(seed);
    const auto literal_below = [&](unsigned node) {
      return static_cast<unsigned>(2 + random() % (2 * node - 2));
    };
    constexpr unsigned first_gate = 1 + kInputs + kLatches;
    for (unsigned i = 0; i < kGates; ++i)
      gates.emplace_back(literal_below(first_gate + i), literal_below(first_gate + i));
    for (unsigned i = 0; i < kLatches; ++i) nexts.push_back(literal_below(first_gate + kGates));
    for (unsigned i = 0; i < 5; ++i) bads.push_back(2 * (first_gate + random() % kGates));
  }

  std::string text() const {
    std::string text = absl::StrCat("aag ", kInputs + kLatches + kGates, " 2 4 0 ", kGates, " 5\n2\n4\n");
    unsigned node = kInputs;
    for (const unsigned next : nexts) absl::StrAppend(&text, 2 * ++node, " ", next, "\n");
    absl::StrAppend(&text, absl::StrJoin(bads, "\n"), "\n");
    for (const auto& [left, right] : gates) absl::StrAppend(&text, 2 * ++node, " ", left, " ", right, "\n");
    return text;
  }

  /// By a search of all states.
  std::vector<bool> can_be_set() const {
    std::vector<bool> is_set(bads.size());
    std::vector<unsigned> states{0};
    for (std::size_t done = 0; done < states.size(); ++done) {
      for (unsigned inputs = 0; inputs < 1U << kInputs; ++inputs) {
        unsigned values = (states[done] << kInputs | inputs) << 1U;
        const auto value = [&](unsigned literal) { return (values >> (literal / 2) ^ literal) & 1U; };
        for (unsigned i = 0; i < kGates; ++i)
          values |= (value(gates[i].first) & value(gates[i].second)) << (1 + kInputs + kLatches + i);
        for (std::size_t i = 0; i < bads.size(); ++i) is_set[i] = is_set[i] || value(bads[i]) != 0;
        unsigned next = 0;
        for (unsigned i = 0; i < kLatches; ++i) next |= value(nexts[i]) << i;
        if (std::ranges::count(states, next) == 0) states.push_back(next);
      }
    }
    return is_set;
  }

  std::vector<std::pair<unsigned, unsigned>> gates;
  std::vector<unsigned> nexts;
  std::vector<unsigned> bads;
};

TEST_F(Properties, EachBadSignalHasTheVerdictOfASearchOfAllStatesAndItsEvidenceValidates) {
  int mixed = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    const RandomCircuit circuit(seed);
    const Source source("c.aag", circuit.text());
    Session session;
    const Problem problem = read_problem(session, source);
    const ProblemReport report = Verifier(session).check(problem);
    std::vector<bool> violated;
    for (const PropertyReport& each : report.properties) {
      EXPECT_TRUE(each.report.certified && each.evidence) << each.report.reason;
      EXPECT_THAT(each.report.rejections, testing::IsEmpty());
      violated.push_back(each.holds() == false);
    }
    EXPECT_EQ(violated, circuit.can_be_set()) << circuit.text();
    mixed += std::ranges::count(violated, true) % 5 != 0 ? 1 : 0;
    const Validation stored =
        validate(session, source, Source("e", write_evidence(problem, report).value_or("none"))).at(0);
    EXPECT_EQ(stored.outcome.status, Certification::Status::Accepted) << stored.outcome.detail;
    EXPECT_EQ(stored.verdict, report.verdict());
  }
  EXPECT_GT(mixed, 10);
}

TEST_F(Properties, OneSearchGoesOnFromOneViolatedSignalToTheNext) {
  // Random runs reach the small values of the counter, and only a solver the secrets of the input.
  std::string circuit =
      "1 sort bitvec 32\n2 sort bitvec 1\n3 zero 1\n4 state 1\n5 init 1 4 3\n6 inc 1 4\n7 next 1 4 6\n8 "
      "input 1\n"
      "9 state 1\n10 init 1 9 3\n11 next 1 9 8\n";
  for (int i = 1; i <= 8; ++i) {
    const int node = 10 * (i + 1);
    absl::StrAppend(&circuit, node, " constd 1 ", i % 2 == 0 ? i : i * 123'456'789, "\n", node + 1, " eq 2 ",
                    i % 2 == 0 ? 4 : 9, " ", node, "\n", node + 2, " bad ", node + 1, "\n");
  }
  Session session;
  const Problem problem = read_problem(session, Source("c.btor2", circuit));
  const Query& query = *problem.queries[0].query;
  bits::GoalSearch search(session, std::get<TransitionSystem>(query.form(0)), query.bad_states(), 0, 0,
                          [&] { return bits::make_cadical(session); });
  search.close(7);
  std::map<std::size_t, bool> is_random;
  while (const auto found = search.next()) {
    EXPECT_EQ(Verifier(session).validate(query.only({&found->goal, 1})->form(0), found->run).status,
              Certification::Status::Accepted);
    is_random[found->goal] = found->is_random;
  }
  EXPECT_THAT(is_random, ElementsAre(Pair(0, false), Pair(1, true), Pair(2, false), Pair(3, true),
                                     Pair(4, false), Pair(5, true), Pair(6, false)));
}

TEST_F(Properties, EachCheckOfAProgramHasALineAndAnEntry) {
  const Outcome json = hone({"check", three_checks(), "--json"});
  EXPECT_EQ(json.status, 1);
  EXPECT_THAT(verdicts_in(json),
              ElementsAre(Pair(StartsWith("t.c:5:"), "unsafe"), Pair(StartsWith("t.c:6:"), "safe"),
                          Pair("t.c:7:3: signed overflow", "unsafe")));
  const nlohmann::json report = nlohmann::json::parse(json.out);
  EXPECT_EQ(report["holds"], false);
  EXPECT_EQ(report["properties"][1]["holds"], true);
  EXPECT_EQ(report["properties"][0]["evidence"]["c"]["source"]["inputs"][0]["value"], "7");
  EXPECT_EQ(report["properties"][2]["evidence"]["c"]["source"]["inputs"][0]["value"], "2147483647");
  EXPECT_THAT(hone({"check", three_checks()}).out,
              testing::ContainsRegex("^unsafe\n  unsafe  t.c:5:.*\n  safe    t.c:6:"));
}

TEST_F(Properties, StoppingAtTheFirstViolationLeavesTheOthersOpen) {
  const Outcome outcome = hone({"check", three_checks(), "--json", "--stop-on-fail"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(verdicts_in(outcome), testing::Contains(Pair(testing::_, "unknown")).Times(2));
}

TEST_F(Properties, ACheckBehindWhatCannotBeModelledIsNotProved) {
  const std::string program =
      write("u.c",
            "#include <assert.h>\nint input(void);\nint g;\nint main(void) {\n  assert(input() != 1);\n"
            "  __asm__(\"movl $1, g\");\n  assert(g == 0);\n}\n");
  EXPECT_THAT(verdicts_in(hone({"check", program, "--json"})),
              testing::Not(testing::Contains(Pair(testing::_, "safe"))));
}

TEST_F(Properties, AFailureInOneOperandHidesNoneInAnother) {
  const std::string start =
      "#include <assert.h>\nint f(int x) { assert(x != 1); return 0; }\nint g(int x) { assert(x != 1); "
      "return 0; }\nint h(int a, int b) { return 0; }\n";
  EXPECT_THAT(verdicts_in(hone(
                  {"check", write("a.c", start + "int main(void) { return h(f(1), g(1)); }"), "--json"})),
              testing::UnorderedElementsAre(Pair(testing::_, "unsafe"), Pair(testing::_, "unknown")));
  for (const char* call : {"h(g(1), 1 / z)", "h(1 / z, g(1))"}) {
    const std::string program =
        write("b.c", absl::StrCat(start, "int main(void) { int z = 0; return ", call, "; }"));
    EXPECT_NE(hone({"check", program, "--checks", "none"}).status, 0) << call;
  }
  EXPECT_EQ(hone({"check", write("c.c", start + "int main(void) { int z = 1; return h(g(2), 1 / z); }"),
                  "--checks", "none"})
                .status,
            0);
}

TEST_F(Properties, ALeakCountsAlsoIfTheRunFailsOrIsLeftOutLater) {
  const std::string start =
      "#include <assert.h>\n#include <stdlib.h>\nint main(void) { char* p = malloc(1); p = 0; int big = "
      "2147483647; ";
  for (const auto& [rest, checks] :
       {std::pair("assert(p); }", "all,leak"), {"return *p; }", "all,leak"}, {"return big + 1; }", "leak"}}) {
    EXPECT_THAT(verdicts_in(hone({"check", write("l.c", start + rest), "--json", "--checks", checks})),
                testing::Contains(Pair("memory leak", "unsafe")));
  }
}

TEST_F(Properties, FilesOfOneNameKeepTheirChecksApart) {
  for (const char* folder : {"a", "b"}) {
    std::filesystem::create_directory(path(folder));
    write(absl::StrCat(folder, "/util.c"),
          absl::StrCat("#include <assert.h>\nvoid ", folder, "(int x) { assert(x); }\n"));
  }
  const std::string main = write("main.c", "void a(int), b(int); int main(void) { a(1); b(0); }");
  EXPECT_THAT(
      verdicts_in(hone({"check", main, path("a/util.c"), path("b/util.c"), "--json"})),
      ElementsAre(Pair(StartsWith("a/util.c:2:"), "safe"), Pair(StartsWith("b/util.c:2:"), "unsafe")));
}

TEST_F(Properties, ThePropertyOfAnXstsAddsNoStateToIt) {
  const std::string model = "var x : integer = 0\ntrans { x := (x + 1) % 3; }\ninit {}\nenv {}\n";
  const std::string with_property = write("p.xsts", model + "prop { x != 1 }\n");
  EXPECT_EQ(hone({"check", with_property, "--ctl", "AG EX true"}).status, 0);
  EXPECT_EQ(hone({"check", with_property, "--ctl", "EF AG x = 1"}).status, 1);
  EXPECT_EQ(hone({"states", with_property}).out, hone({"states", write("q.xsts", model)}).out);
}

TEST_F(Properties, CtlStartsInTheStatesThatTheModelStartsIn) {
  const std::string declared =
      write("d.xsts", "var x : integer = 5\ntrans { assume x < 7; x := x + 1; }\ninit {}\nenv {}\n");
  for (const auto& [formula, status] : {std::pair("x = 5", 0), {"AG x >= 5", 0}, {"EF x = 0", 1}})
    EXPECT_EQ(hone({"check", declared, "--ctl", formula}).status, status) << formula;
  const std::string arbitrary = write(
      "a.cfa", "main process m { var x : bool  init loc a  loc b  error loc e  a -> b { x := false } }");
  for (const auto& [formula, status] : {std::pair("not x", 1), {"AG not x", 1}, {"AX AG not x", 0}})
    EXPECT_EQ(hone({"check", arbitrary, "--ctl", formula}).status, status) << formula;
}

TEST_F(Properties, NoOrderOfEvaluationIsTakenForGranted) {
  const std::string start =
      "#include <assert.h>\n#include <stdlib.h>\nint input(void); void __VERIFIER_assume(int); int a[4];\n"
      "int h(int u, int v) { return 0; }\nint leave(int x) { if (x < 0 || x > 3) exit(0); return x; }\n"
      "int assumes(int x) { __VERIFIER_assume(x); return 0; }\nint asserts(int x) { assert(x); return 0; }\n"
      "int traps(int x) { if (x == 9) __asm__(\"ud2\"); return 0; }\n"
      "int loses(int x) { if (x == 9) { void* lost = malloc(4); lost = 0; } return 0; }\n"
      "int main(void) { int x = input(); int* p = x ? a : 0; ";
  const auto status = [&](const char* statement, const char* checks) {
    return hone({"check", write("o.c", absl::StrCat(start, statement, " }")), "--checks", checks}).status;
  };
  for (const auto& [statement, checks] : {std::pair("return (x + 1) ^ (10 / (x != 2147483647));", "division"),
                                          {"return (10 / x) ^ *p;", "null"},
                                          {"return h(10 / x, *p);", "null"},
                                          {"return h(*p, 10 / x);", "null"},
                                          {"a[x] = leave(x);", "all"},
                                          {"return h(10 / x, assumes(x));", "all"},
                                          {"return h(traps(x), leave(x));", "all"},
                                          {"return h(loses(x), leave(x));", "leak"},
                                          {"return h(asserts(x), assumes(x));", "all"},
                                          {"return h(assumes(x), asserts(x));", "all"}})
    EXPECT_THAT(status(statement, checks), testing::AnyOf(1, 3)) << statement;
  EXPECT_EQ(status("if (p) *p = x + 1;", "null"), 0);
  EXPECT_EQ(status("a[x & 3] = leave(x);", "all"), 0);
}

TEST_F(Properties, ThePlaceOfASignalWinsOverAnotherSymbol) {
  EXPECT_EQ(hone({"check", write("c.aag", "aag 0 0 0 0 0 2\n0\n1\nb1 b0\n"), "--property", "b0"}).status, 0);
}

TEST_F(Properties, EvidenceForOnePropertyIsNoneForAnother) {
  const std::string program = three_checks();
  ASSERT_EQ(hone({"check", program, "--evidence", path("e.json")}).status, 1);
  EXPECT_THAT(hone({"validate", program, path("e.json")}).out,
              testing::AllOf(StartsWith("accepted\n"), HasSubstr("proves 1 of the 3")));
  const nlohmann::json stored = nlohmann::json::parse(read_file(path("e.json")));
  for (const auto& [to, from] : {std::pair(0, 2), {1, 0}, {2, 1}}) {
    nlohmann::json swapped = stored;
    swapped["parts"][to]["properties"] = stored["parts"][from]["properties"];
    EXPECT_EQ(hone({"validate", program, write("swapped.json", swapped.dump())}).status, 1) << to;
  }
  nlohmann::json partial{
      {"format", "hone-evidence"}, {"version", 1}, {"kind", "parts"}, {"parts", {stored["parts"][1]}}};
  EXPECT_EQ(nlohmann::json::parse(
                hone({"validate", program, write("one.json", partial.dump()), "--json"}).out)["verdict"],
            "unknown");
  partial["parts"][0].erase("evidence");
  EXPECT_EQ(hone({"validate", program, write("none.json", partial.dump())}).status, 2);
}

TEST_F(Properties, AnEasyOneIsDecidedBesideOneThatIsNot) {
  // The first signal is never set, and the second only after more steps than the engine may take.
  const std::string circuit =
      write("c.btor2",
            "1 sort bitvec 8\n2 sort bitvec 1\n3 zero 1\n4 state 1\n5 init 1 4 3\n6 inc 1 4\n7 next 1 4 6\n"
            "8 ult 2 4 3\n9 bad 8 never\n10 redand 2 4\n11 bad 10 late\n");
  const Outcome outcome = hone({"check", circuit, "--json", "--engine", "bit-kind", "--max-depth", "5"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(verdicts_in(outcome), ElementsAre(Pair("b0 never", "safe"), Pair("b1 late", "unknown")));
}

TEST_F(Properties, ATraceIsGoodNewsForAnExistentialQuery) {
  const auto answer = [&](const std::string& queries) {
    const Outcome text = hone({"check", two_locations(), "--property", write("m.q", queries)});
    const nlohmann::json json =
        nlohmann::json::parse(hone({"check", two_locations(), "--property", path("m.q"), "--json"}).out);
    return absl::StrCat(text.out.substr(0, text.out.find('\n')), " ", text.status, " ",
                        json["verdict"].get<std::string>(), " ", json["holds"].dump());
  };
  EXPECT_EQ(answer("E<> P.b"), "satisfied 0 unsafe true");
  EXPECT_EQ(answer("E<> P.c"), "not satisfied 1 safe false");
  EXPECT_EQ(answer("E[] n < 3"), "satisfied 0 unsafe true");
  EXPECT_EQ(answer("A[] n < 3\nE<> P.b"), "satisfied 0 unsafe true");
  EXPECT_EQ(answer("E<> P.b\nE<> P.c"), "not satisfied 1 unsafe false");
  EXPECT_EQ(answer("E<> P.b\nA[] n < 2"), "unsafe 1 unsafe false");
  EXPECT_EQ(answer("E<> P.b\nPr[<=1](<> P.b)"), "unknown 3 unsafe null");
}

TEST_F(Properties, ARunTimeErrorSatisfiesNoQuery) {
  const std::string model = write(
      "e.xta", "int[0,3] n; process P() { state a, b; init a; trans a -> a { assign n++; }; } system P;");
  const Outcome outcome = hone({"check", model, "--property", "E<> P.b"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, StartsWith("unsafe\n"));
  hone({"check", model, "--property", "E<> P.b", "--evidence", path("e.json")});
  EXPECT_THAT(hone({"validate", model, path("e.json"), "--property", "E<> P.b"}).out,
              HasSubstr("does not satisfy the query"));
}

TEST_F(Properties, ABoundIsReachedAndNotPassed) {
  const std::string model =
      write("b.xsts", "var x : integer = 0\ntrans { assume x < 20; x := x + 3; }\ninit {}\nenv {}\n");
  for (const auto& [term, most] : {std::pair("x", "21"), {"-x - 5", "-5"}, {"x mod 6", "3"}}) {
    const Outcome outcome =
        hone({"check", model, absl::StrCat("--bound=", term), "--json", "--evidence", path("e.json")});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(nlohmann::json::parse(outcome.out)["bound"], most);
    EXPECT_THAT(hone({"validate", model, path("e.json"), absl::StrCat("--bound=", term)}).out,
                HasSubstr(absl::StrCat("the bound is ", most)));
  }
  nlohmann::json stored = nlohmann::json::parse(read_file(path("e.json")));
  stored["parts"][0]["at_least"] = "2";
  EXPECT_EQ(hone({"validate", model, write("gap.json", stored.dump()), "--bound", "x mod 6"}).status, 1);
  stored["parts"][0]["at_least"] = "3/2";
  EXPECT_EQ(hone({"validate", model, write("half.json", stored.dump()), "--bound", "x mod 6"}).status, 2);
  EXPECT_EQ(hone({"check", model, "--bound", "x > 1"}).status, 2);
}

}  // namespace
}  // namespace hone::test
