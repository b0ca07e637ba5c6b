#include "hone/core/leap.h"

#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/interpreter.h"
#include "hone/core/print.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

using testing::HasSubstr;
using testing::Optional;

class Leaps : public testing::Test, public Workbench {
 public:
  /// A run of `rounds` times round the loop, and then out of it.
  Fault replay_loop(const std::string& body, const std::string& exit, std::uint64_t rounds) {
    const Program program = cfa("var x : int  var y : int  init loc l  error loc e  l -> l {" + body +
                                "}  l -> e { assume " + exit + "}");
    return replay(ctx, program, {{0, 0}, {{0, {}}, {1, {}}}, {{0, 1, 1, rounds}}});
  }
};

TEST_F(Leaps, AgreeWithExecutionOnRandomRounds) {
  constexpr std::uint64_t most = 60;
  RandomTerms random(ctx, test_seed(), {.sorts = {Sort::boolean(), Sort::integer()}});
  std::mt19937_64 dice(test_seed());
  const auto small = [&](std::int64_t bound) {
    return (static_cast<std::int64_t>(dice() >> 1U) % (2 * bound)) - bound;
  };
  int leaps = 0;
  for (int trial = 0; trial < test_rounds(3000); ++trial) {
    Valuation state = random.valuation();
    std::vector<Stmt> parts{Stmt::assume(random.term(Sort::boolean(), 3))};
    std::set<Term> variables;
    for (const auto& [variable, value] : state) variables.insert(variable);
    for (const Term variable : variables) {
      if (!ctx.sort(variable).is_int()) continue;
      state[variable] = small(40);
      parts.push_back(Stmt::assign(variable, dice() % 4 == 0 ? random.term(Sort::integer(), 2)
                                                             : ctx.add(variable, ctx.integer(small(4)))));
    }
    const Stmt round = Stmt::sequence(parts);
    Valuation leapt = state;
    const std::uint64_t rounds = detail::leap(ctx, std::array{detail::RoundStep{&round, {}}}, leapt, most);
    leaps += rounds > 0 ? 1 : 0;
    for (std::uint64_t i = 0; i < rounds; ++i)
      ASSERT_EQ(execute(ctx, round, {}, state), std::nullopt) << to_text(ctx, round);
    ASSERT_TRUE(leapt == state) << to_text(ctx, round);
  }
  EXPECT_GT(leaps, 100);
}

TEST_F(Leaps, ReplayATrillionRoundsExactly) {
  constexpr std::uint64_t trillion = 1'000'000'000'000;
  const std::string body = "assume x < 2000000000000  x := x + 2  y := (y + 1) mod 4294967296";
  EXPECT_EQ(replay_loop(body, "x = 2000000000000 and y = 3567587328", trillion), std::nullopt);
  EXPECT_THAT(replay_loop(body, "true", trillion + 5000),
              Optional(HasSubstr("step 1000000000001: an assumption")));
  EXPECT_THAT(replay_loop("assume x /= 77777777777  x := x + 1", "true", trillion),
              Optional(HasSubstr("step 77777777778: an assumption")));
}

TEST_F(Leaps, TakeChoicesThatMoveAlongALine) {
  const Program program = cfa(R"(var x : int  var y : int  init loc l  error loc e
      l -> l { havoc y  assume y = 3 * x and y < 3000000000  x := x + 1 }  l -> e { assume y = 2999999997 })");
  const auto with = [&](std::uint64_t rounds) {
    return replay(ctx, program, {{0, 0}, {{0, {0}}, {0, {3}}, {1, {}}}, {{0, 1, 2, rounds}}});
  };
  EXPECT_EQ(with(1'000'000'000), std::nullopt);
  EXPECT_THAT(with(2'000'000'000), Optional(HasSubstr("step 1000000001: ")));
}

TEST_F(Leaps, ACurveThatIsTooLongIsRefused) {
  EXPECT_THROW(replay_loop("x := x + 1  y := y + x", "true", 2 * Repetition::kMaxSteps), Unsupported);
}

}  // namespace
}  // namespace hone::test
