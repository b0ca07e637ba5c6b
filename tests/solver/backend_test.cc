#include <stdexcept>
#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/diagnostics.h"
#include "hone/solver/backends/backends.h"
#include "hone/tests/support/printers.h"

namespace hone {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class EveryBackend : public testing::TestWithParam<std::string_view> {
 protected:
  Term at_most(Term term, std::int64_t bound) { return ctx.le(term, ctx.integer(bound)); }
  Term equals(Term term, const Value& value) { return ctx.eq(term, ctx.constant(ctx.sort(term), value)); }
  std::uint64_t calls() { return session.stats.counts.at("solver." + std::string(GetParam()) + ".calls"); }

  /// Unsatisfiable, and far too hard: one pigeon more than there are holes.
  Term pigeons() {
    constexpr std::size_t holes = 20;
    std::vector<std::vector<Term>> sits(holes + 1);
    std::vector<Term> rules;
    for (std::size_t pigeon = 0; pigeon <= holes; ++pigeon) {
      for (std::size_t hole = 0; hole < holes; ++hole) {
        sits[pigeon].push_back(ctx.variable("sits", Sort::boolean()));
        for (std::size_t other = 0; other < pigeon; ++other) {
          rules.push_back(ctx.negate(ctx.all({sits[pigeon][hole], sits[other][hole]})));
        }
      }
      rules.push_back(ctx.any(sits[pigeon]));
    }
    return ctx.all(rules);
  }

  /// Satisfiable, and far too hard: the factors of a product of two large primes.
  Term factoring() {
    const Term a = ctx.make(Op::ZeroExtend, {ctx.variable("a", Sort::bit_vector(64))}, {64});
    const Term b = ctx.make(Op::ZeroExtend, {ctx.variable("b", Sort::bit_vector(64))}, {64});
    return equals(ctx.make(Op::BvMul, {a, b}),
                  (Number::power_of_two(61) - 1) * (Number::power_of_two(64) - 59));
  }

  std::optional<Limit> limit_met_by_check() {
    try {
      solver->check();
    } catch (const Interrupted& interrupted) {
      return interrupted.limit();
    }
    return std::nullopt;
  }

  void expect_read_back(Sort sort, const Value& value) {
    const Scope scope(*solver);
    const Term variable = ctx.variable("v", sort);
    solver->add(equals(variable, value));
    ASSERT_EQ(solver->check(), Answer::Sat) << sort.to_string() << ' ' << value;
    EXPECT_EQ(solver->value(variable), value) << sort.to_string();
  }

  Session session;
  Context& ctx = session.ctx;
  std::unique_ptr<Backend> backend = make_backend(GetParam(), session);
  std::unique_ptr<Solver> solver = backend->make_solver();
  Term x = ctx.variable("x", Sort::integer());
  Term y = ctx.variable("y", Sort::integer());
  Term p = ctx.variable("p", Sort::boolean());
};

INSTANTIATE_TEST_SUITE_P(Backends, EveryBackend,
                         testing::ValuesIn(backend_names().begin(), backend_names().end()),
                         [](const auto& instance) { return std::string(instance.param); });

TEST_P(EveryBackend, PopForgetsOnlyItsScope) {
  solver->add(at_most(x, 5));
  solver->push();
  solver->push();
  solver->add(equals(x, 9));
  EXPECT_EQ(solver->check(), Answer::Unsat);
  solver->pop();
  solver->add(equals(x, 4));
  EXPECT_EQ(solver->check(), Answer::Sat);
  EXPECT_EQ(solver->check({equals(x, 3)}), Answer::Unsat);
  solver->pop();
  EXPECT_EQ(solver->check({equals(x, 3)}), Answer::Sat);
  EXPECT_EQ(solver->check({equals(x, 6)}), Answer::Unsat);
}

TEST_P(EveryBackend, RefusesMisuse) {
  EXPECT_THROW(solver->pop(), std::logic_error);
  EXPECT_THROW(solver->add(x), SortError);
  EXPECT_THROW(solver->check({x}), SortError);
  EXPECT_THROW(solver->value(x), std::logic_error);
  ASSERT_EQ(solver->check(), Answer::Sat);
  EXPECT_THROW(solver->core(), std::logic_error);
  solver->add(p);
  EXPECT_THROW(solver->value(x), std::logic_error);
}

TEST_P(EveryBackend, CoreKeepsTheGivenOrder) {
  solver->add(ctx.implies(p, ctx.lt(x, y)));
  const Term large = ctx.negate(at_most(x, 7));
  const Term small = ctx.any({at_most(y, 2), equals(y, 5)});
  const Term idle = ctx.variable("idle", Sort::boolean());
  ASSERT_EQ(solver->check({small, idle, kTrue, p, large, small}), Answer::Unsat);
  EXPECT_THAT(solver->core(), ElementsAre(small, p, large));
  ASSERT_EQ(solver->check({idle, kFalse}), Answer::Unsat);
  EXPECT_THAT(solver->core(), ElementsAre(kFalse));
  ASSERT_EQ(solver->check({ctx.negate(idle), idle}), Answer::Unsat);
  EXPECT_THAT(solver->core(), ElementsAre(ctx.negate(idle), idle));
  solver->add(kFalse);
  ASSERT_EQ(solver->check({idle}), Answer::Unsat);
  EXPECT_THAT(solver->core(), IsEmpty());
}

TEST_P(EveryBackend, KeepsAssertionsAmongManyAssumptions) {
  for (std::int64_t i = 0; i < 200; ++i) {
    ASSERT_EQ(solver->check({equals(x, i)}), Answer::Sat);
    ASSERT_EQ(solver->value(x), i);
    solver->add(ctx.negate(equals(x, i)));
    ASSERT_EQ(solver->check({equals(x, i / 2)}), Answer::Unsat);
  }
}

TEST_P(EveryBackend, TellsVariablesAndEnumerationsOfOneNameApart) {
  const Term first = ctx.variable("e", ctx.enum_sort("E", {"a", "b"}));
  const Term second = ctx.variable("e", ctx.enum_sort("E", {"a", "b", "c"}));
  const auto neither = [&](Term e) { return ctx.negate(ctx.any({equals(e, 0), equals(e, 1)})); };
  EXPECT_EQ(solver->check({ctx.lt(x, ctx.variable("x", Sort::integer()))}), Answer::Sat);
  EXPECT_EQ(solver->check({neither(first)}), Answer::Unsat);
  EXPECT_EQ(solver->check({neither(second)}), Answer::Sat);
}

TEST_P(EveryBackend, ReadsValuesOfEverySort) {
  const Sort single = Sort::floating(8, 24);
  const Sort row = ctx.array_sort(Sort::integer(), Sort::boolean());
  const Sort table = ctx.array_sort(Sort::bit_vector(8), row);
  const Value sparse = Value::filled(0).store(row, -3, 1).store(row, 8, 1);
  expect_read_back(Sort::boolean(), 1);
  expect_read_back(Sort::integer(), -7);
  expect_read_back(Sort::integer(), -Number::power_of_two(100));
  expect_read_back(Sort::real(), Number(-22) / 7);
  expect_read_back(Sort::bit_vector(64), Number::power_of_two(64) - 1);
  expect_read_back(ctx.enum_sort("Light", {"red", "amber", "green"}), 2);
  for (const Float& value :
       {Float::nan(single), Float::zero(single, true), Float::infinity(single, true), Float(single, 1)}) {
    expect_read_back(single, value.bits());
  }
  expect_read_back(Sort::floating(5, 11), 0x3555);
  expect_read_back(row, sparse);
  expect_read_back(table, Value::zero(table).store(table, 200, sparse));
}

TEST_P(EveryBackend, OneModelCoversVariablesThatWereNeverMentioned) {
  const Term bits = ctx.variable("bits", Sort::floating(8, 24));
  ASSERT_EQ(solver->check({equals(x, 4)}), Answer::Sat);
  EXPECT_EQ(solver->value(ctx.add(x, y)).number(), solver->value(y).number() + 4);
  EXPECT_TRUE(solver->value(bits).has_sort(ctx.sort(bits)));
}

TEST_P(EveryBackend, DividesByZeroAsCoreDoes) {
  solver->add(ctx.all({equals(x, 7), equals(y, 0)}));
  EXPECT_EQ(solver->check({ctx.negate(equals(ctx.make(Op::IntDiv, {x, y}), 0))}), Answer::Unsat);
  EXPECT_EQ(solver->check({ctx.negate(equals(ctx.make(Op::Mod, {x, ctx.integer(0)}), 7))}), Answer::Unsat);
}

TEST_P(EveryBackend, TakesNewTheoriesLater) {
  const Term byte = ctx.variable("byte", Sort::bit_vector(8));
  solver->add(equals(byte, 6));
  ASSERT_EQ(solver->check(), Answer::Sat);
  solver->push();
  solver->add(ctx.eq(x, ctx.make(Op::BvToNat, {byte})));
  ASSERT_EQ(solver->check({equals(ctx.mul(x, y), 42)}), Answer::Sat);
  EXPECT_EQ(solver->value(y), 7);
  solver->pop();
  EXPECT_EQ(solver->check({equals(x, 0)}), Answer::Sat);
  EXPECT_EQ(solver->check({equals(byte, 0)}), Answer::Unsat);
}

TEST_P(EveryBackend, DecidesQuantifiers) {
  const Term even = quantify(ctx, Op::Exists, {&y, 1}, ctx.eq(x, ctx.add(y, y)));
  EXPECT_EQ(solver->check({even, equals(x, 3)}), Answer::Unsat);
  EXPECT_EQ(solver->check({even, equals(x, 4)}), Answer::Sat);
  EXPECT_EQ(solver->check({quantify(ctx, Op::Forall, {&y, 1}, ctx.le(x, y))}), Answer::Unsat);
}

TEST_P(EveryBackend, WhatItLacksIsUnknownAndLeavesItUsable) {
  const Term filled = ctx.constant_array(ctx.array_sort(Sort::integer(), Sort::integer()), x);
  const Term tiny = ctx.variable("tiny", Sort::floating(2, 2));
  solver->add(at_most(x, 0));
  EXPECT_NE(solver->check({equals(ctx.make(Op::Select, {filled, y}), 1)}), Answer::Sat);
  EXPECT_NE(solver->check({ctx.make(Op::FpLt, {tiny, tiny})}), Answer::Sat);
  EXPECT_EQ(solver->check({equals(x, 1)}), Answer::Unsat);
}

TEST_P(EveryBackend, StaysUsableAfterTheTimeRunsOut) {
  solver->add(at_most(x, 0));
  for (const Term hard : {pigeons(), factoring()}) {
    const Scope scope(*solver);
    solver->add(hard);
    EXPECT_FALSE(session.budget.within(Seconds(0.05), [&] { solver->check(); }));
    EXPECT_EQ(solver->check({kFalse}), Answer::Unsat);
  }
  EXPECT_EQ(solver->check({equals(x, 1)}), Answer::Unsat);
  EXPECT_EQ(solver->check({equals(x, 0)}), Answer::Sat);
}

TEST_P(EveryBackend, StopsWhenAnotherThreadCancels) {
  solver->add(pigeons());
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    session.budget.cancel();
  });
  EXPECT_EQ(limit_met_by_check(), Limit::Cancelled);
}

TEST_P(EveryBackend, ObeysTheMemoryLimit) {
  Session cramped(std::nullopt, 1);
  const auto limited = make_backend(GetParam(), cramped);
  EXPECT_THROW(limited->make_solver()->check(), Interrupted);
}

TEST_P(EveryBackend, NoInterruptSpoilsALaterCheck) {
  const Term hard = pigeons();
  solver->add(ctx.negate(at_most(x, 1)));
  for (int round = 0; round < 10; ++round) {
    EXPECT_FALSE(session.budget.within(Seconds(round * 0.001), [&] { solver->check({hard}); }));
    const Scope scope(*solver);
    solver->add(at_most(x, 0));
    ASSERT_EQ(solver->check(), Answer::Unsat);
  }
}

TEST_P(EveryBackend, CountsTheChecksOfAllItsSolvers) {
  EXPECT_EQ(backend->name(), GetParam());
  solver->check();
  solver->check({p});
  backend->make_solver()->check();
  EXPECT_EQ(calls(), 3);
  EXPECT_GT(session.stats.seconds.at("solver." + std::string(GetParam())), 0);
}

TEST_P(EveryBackend, TakesDeepTerms) {
  constexpr int depth = 100'000;
  Term sum = x;
  Term formula = p;
  for (int i = 0; i < depth; ++i) {
    sum = ctx.sub(ctx.integer(1), sum);
    formula = ctx.make(Op::Not, {formula});
  }
  solver->add(formula);
  ASSERT_EQ(solver->check({equals(sum, 5)}), Answer::Sat);
  EXPECT_EQ(solver->value(x), 5);
  EXPECT_TRUE(solver->value(ctx.all({p, formula})).is_true());
}

TEST_P(EveryBackend, SessionsRunOnTwoThreads) {
  const auto count_up = [name = GetParam()] {
    Session own;
    const auto own_backend = make_backend(name, own);
    const auto counter = own_backend->make_solver();
    const Term n = own.ctx.variable("n", Sort::integer());
    for (std::int64_t i = 0; i < 50; ++i) {
      ASSERT_EQ(counter->check({own.ctx.eq(n, own.ctx.integer(i))}), Answer::Sat);
      ASSERT_EQ(counter->value(n), i);
    }
  };
  const std::jthread other(count_up);
  count_up();
}

TEST(Backends, AnUnknownNameIsBadInput) {
  Session session;
  EXPECT_EQ(backend_names().front(), "z3");
  EXPECT_THROW(make_backend("oracle", session), InputError);
}

}  // namespace
}  // namespace hone
