// Invariants that list boxes are checked without a solver. Here a solver says whether that was right.

#include <gtest/gtest.h>

#include "hone/checkers/certifier/detail/boxes.h"
#include "hone/checkers/certifier/detail/decision.h"
#include "hone/solver/range.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

class BoxCertificates : public testing::Test, public Workbench {
 public:
  static constexpr LocationId kHead = 1;

  Term claim_at(LocationId location, Term claim) const {
    return location == kHead ? claim : Term::truth(!program.locations[location].error);
  }

  bool is_closed(Term claim) {
    const Regions regions = Regions::cut_at(program, {false, true, false}).value();
    return detail::is_closed_union_of_boxes(
        ctx, program, regions, [&](LocationId location) { return claim_at(location, claim); },
        session.budget);
  }

  bool is_inductive(Term claim) {
    return std::ranges::all_of(program.edges, [&](const Program::Edge& edge) {
      const Relation step = to_relation(ctx, edge.statement, session.budget);
      return entails(ctx.all({claim_at(edge.source, claim), step.guard()}),
                     step.after(ctx)(claim_at(edge.target, claim)));
    });
  }

  /// Two for each phase. The successors of one lie in two others.
  std::vector<std::pair<Range, Range>> boxes{{{0, 0}, {0, 4}},  {{0, 0}, {5, 9}},  {{1, 1}, {3, 8}},
                                             {{1, 1}, {9, 12}}, {{2, 2}, {6, 7}},  {{2, 2}, {8, 15}},
                                             {{3, 3}, {9, 10}}, {{3, 3}, {11, 18}}};

  Term union_of(const std::vector<std::pair<Range, Range>>& some) {
    std::vector<Term> cases;
    for (const auto& [phase, level] : some)
      cases.push_back(ctx.all({is_within(ctx, term("phase"), phase), is_within(ctx, term("level"), level)}));
    return ctx.any(cases);
  }

  Program program = cfa(R"(var phase : int  var level : int  init loc a  loc l  error loc e
      a -> l { assume level >= 0 and level <= 9  phase := 0 }
      l -> l { assume phase < 3  phase := phase + 1  level := level + 3 }
      l -> l { assume phase = 3  phase := 0  level := level mod 10 }
      l -> e { assume level > 18 })");
};

TEST_F(BoxCertificates, AreAcceptedOnlyIfASolverAgrees) {
  ASSERT_TRUE(is_closed(union_of(boxes)));
  std::mt19937_64 random(test_seed());
  int refused = 0;
  for (int round = 0; round < test_rounds(60); ++round) {
    auto tampered = boxes;
    auto& [phase, level] = tampered[random() % tampered.size()];
    Range& range = random() % 4 == 0 ? phase : level;
    (random() % 2 == 0 ? range.low : range.high) += random() % 2 == 0 ? 1 : -1;
    if (range.is_empty()) continue;
    const Term claim = union_of(tampered);
    EXPECT_EQ(is_closed(claim), is_inductive(claim)) << round;
    refused += is_closed(claim) ? 0 : 1;
  }
  EXPECT_GT(refused, 0);
}

TEST_F(BoxCertificates, ACaseThatIsNoBoxIsNotTakenForItsHull) {
  const Term with_a_gap = ctx.all({union_of({boxes[0]}), formula("(distinct level 2)")});
  const Term rest = union_of({boxes.begin() + 1, boxes.end()});
  std::vector<Term> cases(ctx.arguments(rest).begin(), ctx.arguments(rest).end());
  cases.push_back(with_a_gap);
  EXPECT_FALSE(is_closed(ctx.any(cases)));
}

TEST_F(BoxCertificates, WhatAlgebraLeavesOpenGoesToTheSolver) {
  const auto solver = z3->make_solver();
  const auto can_happen = [&](const std::string& text) {
    return detail::can_happen(*z3, *solver, formula(text));
  };
  EXPECT_EQ(can_happen("(distinct (* phase (+ level 1)) (+ phase (* level phase)))"), Answer::Unsat);
  EXPECT_EQ(can_happen("(< (* level level) 0)"), Answer::Unsat);
  EXPECT_EQ(can_happen("(= (* level phase) 6)"), Answer::Sat);
}

}  // namespace
}  // namespace hone::test
