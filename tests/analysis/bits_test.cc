// The parts of the bit-level engines, each against something that knows nothing of it.

#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/analysis/engines/bits/detail/cone_solver.h"
#include "hone/analysis/engines/bits/detail/random_runs.h"
#include "hone/analysis/engines/bits/detail/simulator.h"
#include "hone/analysis/engines/bits/engines.h"
#include "hone/core/bits/term_blaster.h"
#include "hone/core/bits/words.h"
#include "hone/core/print.h"
#include "hone/solver/backends/cadical.h"
#include "hone/tests/support/random_terms.h"

namespace hone::bits {
namespace {

TEST(BitBlasting, EveryOperatorAgreesWithTheEvaluator) {
  Session session;
  Context& ctx = session.ctx;
  std::vector<Sort> sorts{Sort::boolean(), ctx.enum_sort("E", {"a", "b", "c"})};
  for (const int width : {1, 2, 3, 5, 8, 70}) sorts.push_back(Sort::bit_vector(width));
  sorts.push_back(ctx.array_sort(Sort::bit_vector(2), Sort::bit_vector(3)));
  RandomTerms random(ctx, test_seed(),
                     {sorts, false, [](Op op) { return op != Op::Forall && op != Op::Exists; }});
  const Layout layout(100);
  for (const OperatorInfo& row : operators()) {
    for (int round = 0; row.evaluate != nullptr && random.can_apply(row.op) && round < test_rounds(12);
         ++round) {
      const Term term = random.application(row.op, 1);
      Netlist netlist;
      TermBlaster blast(ctx, layout, netlist, session.budget);
      const std::vector<Term> variables = variables_of(ctx, term);
      for (const Term variable : variables) blast.declare(variable);
      const Lits word = blast(term);
      Simulator simulator(netlist);
      for (int tried = 0; tried < 10; ++tried) {
        const Valuation values = random.valuation();
        for (const Term variable : variables) {
          const Lits bits = layout.encode(ctx.sort(variable), values.at(variable));
          for (std::size_t i = 0; const Lit leaf : blast(variable))
            simulator.set_all(leaf, bits[i++] == kOne);
        }
        simulator.evaluate();
        ASSERT_EQ(layout.decode(ctx.sort(term), simulator.word(word)), Evaluator(ctx, values)(term))
            << to_text(ctx, term);
      }
    }
  }
}

class RandomNetlists : public testing::Test {
 public:
  Netlist netlist(int latches, int gates) {
    Netlist made;
    const auto any = [&] { return static_cast<Lit>(2 + random() % (2 * made.aig.size() - 2)); };
    for (int i = 0; i < latches; ++i) {
      made.latches.push_back({made.aig.leaf(), kZero, random() % 2 == 0});
      made.inputs.push_back(made.aig.leaf());
    }
    for (int i = 0; i < gates; ++i) {
      const std::array operands{any(), any(), any()};
      made.bad = i % 3 == 0 ? made.aig.both(operands[0], operands[1])
                            : made.aig.choose(operands[0], operands[1], operands[2]);
    }
    for (Latch& latch : made.latches) latch.next = any();
    return made;
  }

  Lits literals(const Cnf& cnf, std::size_t count) {
    Lits some;
    while (some.size() < count) some.push_back(static_cast<Lit>(random() % (2 * cnf.size())));
    return some;
  }

  Session session;
  std::mt19937_64 random{test_seed()};
};

TEST_F(RandomNetlists, TheClausesComputeTheGates) {
  for (int round = 0; round < test_rounds(40); ++round) {
    const Netlist circuit = netlist(6, 60);
    const Cnf cnf(circuit, circuit.aig, round % 4 != 0, session.budget);
    const auto solver = make_cadical(session);
    for (std::size_t i = 0; i < cnf.clauses.size(); ++i) solver->add_clause(cnf.clauses[i]);
    Simulator simulator(circuit);
    for (int tried = 0; tried < 20; ++tried) {
      Lits leaves;
      for (std::size_t i = 0; i < circuit.inputs.size(); ++i) {
        for (const auto& [own, copy] :
             {std::pair(circuit.inputs[i], cnf.inputs[i]), {circuit.latches[i].lit, cnf.latches[i].lit}})
          simulator.set_all(own, !is_negated(leaves.emplace_back(negated_if(copy, random() % 2 == 0))));
      }
      simulator.evaluate();
      Lits differences{negated_if(cnf.bad, simulator.bit(circuit.bad))};
      for (std::size_t i = 0; i < cnf.latches.size(); ++i)
        differences.push_back(negated_if(cnf.latches[i].next, simulator.bit(circuit.latches[i].next)));
      ASSERT_TRUE(solver->solve(leaves, {}));
      ASSERT_FALSE(solver->solve(leaves, differences));
    }
  }
}

TEST_F(RandomNetlists, TheConeSolverAgreesWithCadical) {
  int satisfiable = 0;
  int queries = 0;
  for (int round = 0; round < test_rounds(30); ++round) {
    const Netlist circuit = netlist(14, 400);
    const Cnf cnf(circuit, circuit.aig, true, session.budget);
    ConeSolver own(cnf, session.budget);
    const auto other = make_cadical(session);
    for (std::size_t i = 0; i < cnf.clauses.size(); ++i) other->add_clause(cnf.clauses[i]);
    for (int query = 0; query < 300; ++query, ++queries) {
      if (query % 20 == 0) {
        const Lits clause = literals(cnf, 1 + random() % 4);
        own.add_clause(clause);
        other->add_clause(clause);
      }
      if (random() % 2 == 0) own.change_subject();
      Lits assumed = literals(cnf, random() % 10);
      const Lits clause = literals(cnf, random() % 4);
      const bool answer = own.solve(assumed, clause);
      satisfiable += answer ? 1 : 0;
      // The model must extend to all gates, and the core must suffice.
      std::erase_if(assumed, [&](Lit lit) { return !answer && !own.is_in_core(lit); });
      for (const Var var : own.domain().first(answer ? own.domain().size() : 0))
        assumed.push_back(negated_if(lit_of(var), !own.holds(lit_of(var))));
      ASSERT_EQ(other->solve(assumed, clause), answer);
    }
  }
  EXPECT_THAT(satisfiable, testing::AllOf(testing::Gt(queries / 10), testing::Lt(queries * 9 / 10)));
}

TEST(BitEqualities, SweepingMergesExactlyTheGatesWithOneFunction) {
  constexpr std::array<Simulator::Lanes, 6> columns{0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                                    0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                                    0xffff0000ffff0000, 0xffffffff00000000};
  std::mt19937_64 random(test_seed());
  Session session;
  for (int round = 0; round < 30; ++round) {
    Netlist netlist;
    for (std::size_t i = 0; i < columns.size(); ++i) netlist.inputs.push_back(netlist.aig.leaf());
    const auto any = [&] { return static_cast<Lit>(random() % (2 * netlist.aig.size())); };
    while (netlist.aig.size() < 200) {
      const Lit left = any();
      netlist.aig.both(left, any());
    }
    Simulator tables(netlist);
    for (std::size_t i = 0; i < columns.size(); ++i) tables.set(netlist.inputs[i], columns[i]);
    tables.evaluate();
    const Equalities found = find_equal_gates(session, netlist);
    std::map<Simulator::Lanes, Lit> first;
    for (Lit lit = 0; lit < 2 * netlist.aig.size(); ++lit)
      ASSERT_EQ(mapped(found, lit), first.try_emplace(tables[lit], lit).first->second);
  }
}

// A counter goes up to 5 and stays there, so 4 is reached and 7 is not.
TEST(BitIc3, ProvesWhatItIsSentBeforeItUsesIt) {
  Session session;
  Netlist netlist;
  Aig& aig = netlist.aig;
  const Lits count{aig.leaf(), aig.leaf(), aig.leaf()};
  const auto is = [&](int value) { return equal(aig, count, constant_word(value, 3)); };
  const Lits next = choose(aig, is(5), count, apply(aig, Op::BvAdd, {}, count, constant_word(1, 3)));
  for (std::size_t i = 0; i < count.size(); ++i) netlist.latches.push_back({count[i], next[i], false});
  Lemmas claims;
  claims.receive_numbers = [] {
    return Lits{lit_of(1), kZero, lit_of(2), kZero, lit_of(3), kZero, lit_of(99), kZero};
  };
  netlist.bad = is(4);
  EXPECT_TRUE(std::holds_alternative<Unsafe<Netlist::Counterexample>>(
      make_ic3(session, netlist, {}, nullptr, claims)->check()));
  netlist.bad = is(7);
  EXPECT_TRUE(std::holds_alternative<Safe<Netlist::Invariant>>(
      make_ic3(session, netlist, {}, nullptr, claims)->check()));
}

TEST(RandomRuns, KeepManyConstraintsAtOnce) {
  Netlist netlist;
  for (int i = 0; i < 60; ++i) netlist.constraints.push_back(netlist.inputs.emplace_back(netlist.aig.leaf()));
  RandomRuns runs(netlist, 1);
  for (int step = 0; step < 20; ++step) runs.evaluate();
  EXPECT_GT(std::popcount(runs.alive()), 32);
}

TEST(BitEqualities, AreFoundOnlyIfInductive) {
  Session session;
  Netlist netlist;
  Aig& aig = netlist.aig;
  for (int i = 0; i < 40; ++i) netlist.inputs.push_back(aig.leaf());
  for (const bool reset : {false, true, false, false}) netlist.latches.push_back({aig.leaf(), kZero, reset});
  auto& latches = netlist.latches;
  const Lit input = netlist.inputs[0];
  latches[0].next = aig.differ(latches[0].lit, input);
  latches[1].next = aig.either(aig.both(latches[1].lit, negation(input)), aig.both(latches[0].lit, input));
  latches[2].next = aig.both(latches[0].lit, latches[1].lit);
  latches[3].next = aig.all(netlist.inputs);
  const Equalities found = find_equalities(session, netlist);
  EXPECT_THAT(Lits(found.begin() + var_of(latches[0].lit), found.begin() + var_of(latches[3].lit) + 1),
              testing::ElementsAre(latches[0].lit, negation(latches[0].lit), kZero, latches[3].lit));
}

}  // namespace
}  // namespace hone::bits
