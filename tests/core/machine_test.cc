#include "hone/core/timed/detail/machine.h"

#include <gtest/gtest.h>

#include "hone/core/print.h"
#include "hone/core/timed/detail/ranges.h"
#include "hone/core/timed/replay.h"
#include "hone/tests/support/printers.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

class MachineTest : public testing::Test {
 public:
  /// Makes the term's integers cells, and its Booleans tests of cells.
  Term over_cells(Term term) {
    return Substitution(ctx, [&](Term variable) {
      const Term cell =
          variable.id() % 2 == 0 ? a : ctx.make(Op::Select, {list, ctx.make(Op::Mod, {b, ctx.integer(3)})});
      return ctx.sort(variable).is_int() ? cell : ctx.lt(cell, b);
    })(term);
  }

  Context ctx;
  TimedNetwork network{ctx};
  Term a = network.add_integer(ctx, {"a", -9, 9, -7});
  Term b = network.add_integer(ctx, {"b", -9, 9, 2});
  Term list = network.add_array(ctx, "list", {{"l0", 0, 9, 3}, {"l1", 0, 9, 0}, {"l2", 0, 9, 8}});
  Valuation state = initial_state(ctx, network, {});
};

TEST_F(MachineTest, TermsHaveTheEvaluatorsValuesWithinTheirRanges) {
  RandomTerms random(ctx, test_seed(), {{Sort::boolean(), Sort::integer()}, false, [](Op op) {
                                          return op != Op::Forall && op != Op::Exists;
                                        }});
  detail::Machine machine(ctx, network);
  detail::Ranges ranges(ctx, network);
  int compared = 0;
  for (int round = 0; round < test_rounds(1500); ++round) {
    const Term term = over_cells(random.term(random.sort(), 3));
    state[a] = machine.state()[0] = (round % 19) - 9;
    state[b] = machine.state()[1] = (round / 19 % 19) - 9;
    try {
      const std::int64_t value = machine.value(machine.compile(term));
      ASSERT_EQ(Value(value), Evaluator(ctx, state)(term)) << to_text(ctx, term);
      ++compared;
      if (!ctx.sort(term).is_int() || Number(value).bit_length() > 27) continue;
      const detail::Range range = ranges.of({{{ctx.make(Op::ToReal, {term}), 1}}, 0});
      ASSERT_TRUE(range.low <= value && value <= range.high) << to_text(ctx, term);
    } catch (const Unsupported&) {
      continue;  // Past 64 bits.
    }
  }
  EXPECT_GT(compared, 500);
}

TEST_F(MachineTest, StatementsDoWhatTheInterpreterDoes) {
  const Term one = ctx.integer(1);
  const Stmt store =
      Stmt::assign(list, ctx.make(Op::Store, {list, b, ctx.add(ctx.make(Op::Select, {list, b}), one)}));
  const Stmt statement = Stmt::sequence(
      {Stmt::loop(b, 0, 3, Stmt::branch(ctx.eq(b, one), Stmt::assign(a, ctx.add(a, one)), store)),
       Stmt::loop_while(ctx.lt(a, b), Stmt::assign(a, ctx.add(a, ctx.integer(5))))});
  detail::Machine machine(ctx, network);
  EXPECT_TRUE(machine.run(machine.compile(statement)));
  EXPECT_EQ(execute(ctx, statement, {}, state), std::nullopt);
  EXPECT_EQ(std::vector<Number>(machine.state().begin(), machine.state().end()),
            discrete_part(network, state));
  EXPECT_EQ(discrete_part(network, state), (std::vector<Number>{4, 2, 4, 0, 9}));
}

TEST_F(MachineTest, OverflowAndEndlessLoopsAreRefused) {
  detail::Machine machine(ctx, network);
  EXPECT_THROW(machine.value(machine.compile(ctx.mul(a, ctx.integer(INT64_MAX / 2)))), Unsupported);
  EXPECT_THROW(machine.run(machine.compile(Stmt::loop_while(kTrue, {}))), Unsupported);
}

}  // namespace
}  // namespace hone
