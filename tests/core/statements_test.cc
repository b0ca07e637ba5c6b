#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/core/encoding.h"
#include "hone/core/interpreter.h"
#include "hone/core/print.h"
#include "hone/core/specialise.h"
#include "hone/tests/support/printers.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

class Statements : public testing::Test, public test::Workbench {
 public:
  Term x = variable("x");
  Term y = variable("y");
  Valuation state{{x, 1}, {y, 2}};
};

TEST_F(Statements, TheInterpreterConsumesChoicesInOrder) {
  const Stmt statement =
      Stmt::sequence({Stmt::havoc(x), Stmt::choice({Stmt::assume(kFalse), Stmt::havoc(y)})});
  EXPECT_EQ(execute(ctx, statement, std::vector<Value>{7, 1, 9}, state), std::nullopt);
  EXPECT_EQ(state, (Valuation{{x, 7}, {y, 9}}));
  const Value half = Number(1) / 2;
  for (const std::vector<Value>& wrong :
       {std::vector<Value>{7, 0}, {7, 2, 9}, {7, -1, 9}, {7, 1}, {7, 1, 9, 9}, {half, 1, 9}})
    EXPECT_NE(execute(ctx, statement, wrong, state), std::nullopt);
}

TEST_F(Statements, ALoopExcludesItsEndAndARelationUpdatesAtOnce) {
  EXPECT_EQ(execute(ctx, Stmt::loop(x, 2, 5, Stmt::assign(y, ctx.add(y, x))), {}, state), std::nullopt);
  EXPECT_EQ(execute(ctx, Relation(kTrue, {{x, y}, {y, x}}), {}, state), std::nullopt);
  EXPECT_EQ(state, (Valuation{{x, 11}, {y, 4}}));
}

TEST_F(Statements, OnesPastTheLimitsAreRefused) {
  EXPECT_THROW(Stmt::loop(x, 0, 100'000, Stmt::loop(y, 0, 100'000, {})), std::length_error);
  const auto nest = [] {
    Stmt deep;
    for (std::uint32_t i = 0; i <= Stmt::kMaxNesting; ++i) deep = Stmt::choice({deep, {}});
  };
  EXPECT_THROW(nest(), std::length_error);
}

TEST_F(Statements, ARelationHasTheSuccessorsOfItsStatement) {
  for (int round = 0; round < test_rounds(60); ++round) {
    const Program program = random_program(round);
    for (const Program::Edge& edge : program.edges) {
      const Relation relation = to_relation(ctx, edge.statement, session.budget);
      if (relation.locals().size() > 4) continue;
      const Relation simplified = specialise(ctx, relation).relation;
      for (const Valuation& values : detail::all_states(ctx, program)) {
        const auto expected =
            testing::UnorderedElementsAreArray(detail::all_successors(ctx, edge.statement, values));
        ASSERT_THAT(detail::all_successors(ctx, relation, values), expected) << to_text(ctx, edge.statement);
        ASSERT_THAT(detail::all_successors(ctx, simplified, values), expected)
            << to_text(ctx, edge.statement);
      }
    }
  }
}

TEST_F(Statements, IllFormedProgramsAreRefused) {
  Program program{.variables = {{x}}};
  const LocationId start = program.add_location("start");
  EXPECT_NO_THROW(require_well_formed(ctx, program));
  for (const Program::Edge& edge : {Program::Edge{start, 1},
                                    {start, start, Stmt::assign(x, y)},
                                    {start, start, Stmt::assign(x, kTrue)},
                                    {start, start, Stmt::assume(x)}}) {
    program.edges = {edge};
    EXPECT_THROW(require_well_formed(ctx, program), std::invalid_argument);
  }
}

}  // namespace
}  // namespace hone
