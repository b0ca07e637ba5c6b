// Ranks and recurrent sets: on models with known answers, tampered, and against brute force.

#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/checkers/testing/detail/random_program.h"
#include "hone/core/rank_monitor.h"
#include "hone/tests/checkers/stored_verdict.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

using testing::HasSubstr;

/// The reachable states as a graph. A run is endless if an accepting step lies on a cycle of it.
bool accepts_for_ever(const Context& ctx, const Program& program) {
  std::map<std::pair<LocationId, std::map<Term, Value>>, std::size_t> numbers;
  std::vector<std::pair<LocationId, Valuation>> states;
  const auto number_of = [&](LocationId at, const Valuation& values) {
    const auto [place, is_new] = numbers.try_emplace({at, {values.begin(), values.end()}}, states.size());
    if (is_new) states.emplace_back(at, values);
    return place->second;
  };
  for (const Valuation& values : detail::all_states(ctx, program)) number_of(program.initial, values);
  std::vector<std::vector<std::size_t>> successors;
  std::vector<std::pair<std::size_t, std::size_t>> accepting;
  for (std::size_t from = 0; from < states.size(); ++from) {
    successors.emplace_back();
    for (const Program::Edge& edge : program.edges) {
      if (edge.source != states[from].first) continue;
      for (const Valuation& next : detail::all_successors(ctx, edge.statement, states[from].second)) {
        successors[from].push_back(number_of(edge.target, next));
        if (edge.accepting) accepting.emplace_back(from, successors[from].back());
      }
    }
  }
  return std::ranges::any_of(accepting, [&](const auto& step) {
    std::vector<bool> is_met(states.size());
    for (std::vector open{step.second}; !open.empty();) {
      const std::size_t at = open.back();
      open.pop_back();
      if (!is_met[at]) std::ranges::copy(successors[at], std::back_inserter(open));
      is_met[at] = true;
    }
    return static_cast<bool>(is_met[step.first]);
  });
}

class Termination : public testing::Test, public test::Workbench {
 public:
  /// Each of the rounds is an accepting edge from one location to itself.
  Program looping(const std::vector<std::string>& rounds, const std::string& start = "",
                  const std::string& sort = "int") {
    std::string text = "var x : " + sort + " var y : " + sort + " var z : " + sort +
                       " init loc a loc l a -> l {" + start + "}";
    for (const std::string& round : rounds) text += " l -> l { " + round + " }";
    Program program = cfa(text);
    for (Program::Edge& edge : program.edges) edge.accepting = edge.source == edge.target;
    return program;
  }

  Verdict decide(const Form& form) { return stored_verdict(*this, form, ranks); }

  const Options ranks{{"portfolio", "engine=pdr liveness=ranking guess-invariants=on"}};
};

TEST_F(Termination, EachKindOfRankIsFound) {
  EXPECT_EQ(decide(looping({"assume x > 0 x := x - 1"})), Verdict::Safe);
  // With a supporting invariant.
  EXPECT_EQ(decide(looping({"assume x > 0 x := x - y"}, "assume y >= 1")), Verdict::Safe);
  // Lexicographic.
  EXPECT_EQ(decide(looping({"assume x > 0 x := x - 1 havoc y", "assume y > 0 y := y - 1"})), Verdict::Safe);
  // In three phases.
  EXPECT_EQ(decide(looping({"assume x > 0 x := x + y y := y + z z := z - 1"})), Verdict::Safe);
  // The minimum falls.
  EXPECT_EQ(decide(looping({"assume x > 0 and y > 0 assume x < y x := x - 1 havoc y",
                            "assume x > 0 and y > 0 assume x >= y y := y - 1 havoc x"})),
            Verdict::Safe);
  EXPECT_EQ(decide(looping({"assume x bvult y x := x bvadd 32'd1"}, "", "bv[32]")), Verdict::Safe);
}

TEST_F(Termination, ARunThatRepeatsNoStateHasARecurrentSet) {
  EXPECT_EQ(decide(looping({"assume x > 0 x := x + 1"})), Verdict::Unsafe);
  EXPECT_EQ(decide(looping({"assume x > 0 x := x + y y := y + 1"}, "assume y > 3")), Verdict::Unsafe);
  EXPECT_EQ(decide(looping({"assume x > 0 x := x - y"}, "assume y >= 0")), Verdict::Unsafe);
}

TEST_F(Termination, ARealThatFallsByEverLessIsNoRank) {
  const Program halving = looping({"assume x > 0 % 1 x := x / (2 % 1)"}, "", "rat");
  EXPECT_NE(decide(halving), Verdict::Safe);
}

TEST_F(Termination, TamperedRanksAreRejected) {
  const Program program = looping({"assume x < y x := x + 1"});
  const auto proof = std::get<Program::Invariant>(verify(program, ranks).evidence.value());
  EXPECT_THAT(explain(ctx, program, proof), HasSubstr("`y - x` falls and stays at least 0"));
  for (const char* wrong : {"(- x y)", "y", "(- 0 x)", "0"}) {
    Program::Invariant tampered = proof;
    tampered.ranking.value().points.at(0).ranks.at(0).value = term(wrong);
    EXPECT_NE(judge(program, tampered), "accepted") << wrong;
  }
  Program::Invariant tampered = proof;
  Ranking::Point& point = tampered.ranking.value().points.at(0);
  point.ranks.at(0).saved = term("y");
  EXPECT_THAT(judge(program, tampered), HasSubstr("no variable of its own"));
  point.ranks = {{proof.ranking.value().points[0].ranks[0].saved, variable("other")}};
  EXPECT_THAT(judge(program, tampered), HasSubstr("out of its scope"));
  tampered.ranking.value().points.clear();
  EXPECT_THAT(judge(program, tampered), HasSubstr("without ranks"));
}

TEST_F(Termination, TwoRanksThatTakeTurnsProveNothing) {
  const Program swapping =
      looping({"assume x > 0 x := x - 1 y := y + 1", "assume y > 0 y := y - 1 x := x + 1"});
  for (const bool is_disjunctive : {false, true}) {
    const Ranking ranking{{make_point(ctx, 1, std::array{term("x"), term("y")}, is_disjunctive)}};
    EXPECT_EQ(verify(with_ranks(ctx, swapping, ranking)).verdict, Verdict::Unsafe);
  }
}

TEST_F(Termination, TamperedRecurrentSetsAreRejected) {
  const Program program = looping({"assume x > 0 x := x + y"}, "x := 1 y := 2");
  hone::Run lasso = std::get<hone::Run>(verify(program, ranks).evidence.value());
  for (const auto& [set, verdict] : std::map<std::string, std::string>{{"(and (> x 0) (> y 0))", "accepted"},
                                                                       {"true", "cannot be taken"},
                                                                       {"(> x 0)", "leaves"},
                                                                       {"false", "recurrent set"}}) {
    lasso.recurrent_set = formula(set);
    EXPECT_THAT(judge(program, lasso), HasSubstr(verdict)) << set;
  }
  lasso.recurrent_set.reset();
  EXPECT_NE(judge(program, lasso), "accepted");
}

TEST_F(Termination, AgreesWithBruteForceOnFinitePrograms) {
  std::mt19937_64 random(test_seed());
  std::map<Verdict, int> counts;
  const int rounds = test_rounds(60);
  for (int round = 0; round < rounds; ++round) {
    Program program = random_program(round);
    for (Program::Location& location : program.locations) location.error = false;
    for (Program::Edge& edge : program.edges) edge.accepting = round % 2 == 0 || random() % 2 == 0;
    const Verdict found = round % 3 == 0 ? stored_verdict(*this, program) : decide(program);
    ++counts[found];
    ASSERT_NE(found, accepts_for_ever(ctx, program) ? Verdict::Safe : Verdict::Unsafe)
        << detail::listing(ctx, program);
  }
  EXPECT_GT(counts[Verdict::Safe], rounds / 10);
  EXPECT_GT(counts[Verdict::Unsafe], rounds / 10);
  EXPECT_LT(counts[Verdict::Unknown], rounds / 10);
}

constexpr auto kDrain = R"(var n : integer = 0
var busy : boolean = false
trans { assume !busy; havoc n; busy := true; } or { assume busy && n > 0; n := n - 1; }
   or { assume busy && n <= 0; busy := false; } IDLE
init {} env {} )";

std::string drain(const std::string& idle, const std::string& property = "") {
  std::string text = kDrain;
  return text.replace(text.find("IDLE"), 4, idle) + property;
}

TEST_F(Termination, LtlHoldsOfUnboundedData) {
  const Source model("m.xsts", drain(""));
  EXPECT_EQ(stored_verdict(*this, read_model(ctx, model, {.ltl = "G (busy -> F !busy)"})), Verdict::Safe);
  const Source rising("m.xsts", drain("or { assume n > 5; n := n + 1; }"));
  EXPECT_EQ(stored_verdict(*this, read_model(ctx, rising, {.ltl = "G (busy -> F !busy)"})), Verdict::Unsafe);
}

TEST_F(Termination, FairnessLeavesOutTheRunsThatIdle) {
  const Source model("m.xsts", drain("or { }"));
  const auto with = [&](std::vector<std::string> fairness) {
    return stored_verdict(*this,
                          read_model(ctx, model, {.ltl = "G F !busy", .fairness = std::move(fairness)}));
  };
  EXPECT_EQ(with({}), Verdict::Unsafe);
  EXPECT_EQ(with({"n <= 0"}), Verdict::Unsafe);
  EXPECT_EQ(with({"n <= 0", "busy and n <= 0 -> X !busy", "!busy or n > 0 or X !busy"}), Verdict::Safe);
  EXPECT_THROW(read_model(ctx, Source("m.xsts", drain("", "prop { true }")), {.fairness = {"busy"}}),
               InputError);
}

TEST_F(Termination, AnXstsCanStateItsOwnFormula) {
  const auto with = [&](const std::string& block, const ReadOptions& options = {}) {
    return stored_verdict(*this, read_model(ctx, Source("m.xsts", drain("", block)), options));
  };
  EXPECT_EQ(with("ltl { G F !busy }"), Verdict::Safe);
  EXPECT_EQ(with("ltl { F G busy }"), Verdict::Unsafe);
  EXPECT_EQ(with("ltl { F G busy }", {.ltl = "F busy"}), Verdict::Safe);
  EXPECT_EQ(with("ltl { F busy }", {.property = "!busy"}), Verdict::Unsafe);
  EXPECT_THAT([&] { with("\nltl { F idle }"); }, testing::ThrowsMessage<InputError>(HasSubstr("m.xsts:6:9")));
}

}  // namespace
}  // namespace hone
