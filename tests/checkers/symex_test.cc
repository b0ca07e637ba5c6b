// Symbolic execution against the evaluator and against brute force, and the check of its proofs.

#include "hone/analysis/engines/symex/symex.h"

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include "hone/checkers/certifier/detail/clausal_proof.h"
#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/checkers/testing/detail/random_program.h"
#include "hone/core/print.h"
#include "hone/formalisms/evidence/evidence.h"
#include "hone/solver/backends/cadical.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

class Symex : public testing::Test, public Workbench {
 public:
  /// The certified verdict, or else why there is none.
  std::string decide(const Program& program) {
    Result<Program> result =
        make_symex_engine(session, program, {}, [&] { return bits::make_proving_cadical(session); })->check();
    if (const auto* unknown = std::get_if<Unknown>(&result)) return unknown->reason;
    const auto* safe = std::get_if<Safe<Program::Invariant>>(&result);
    evidence = safe != nullptr ? Evidence(safe->proof)
                               : Evidence(std::get<Unsafe<hone::Run>>(result).counterexample);
    const std::string judgement = judge(program, evidence);
    return judgement != "accepted" ? judgement : safe != nullptr ? "safe" : "unsafe";
  }

  /// Gives the variables of `term` their values, and fails if `fails_if` holds. Each variable is a constant,
  /// one of two constants, or known only to the SAT solver.
  Program computing(Term term, const Valuation& values, Term fails_if, RandomTerms& terms) {
    Program program;
    std::vector<Term> guards;
    std::vector<Update> updates;
    const Term choice = program.add_variable(ctx, "choice", Sort::boolean());
    const Term other = program.add_variable(ctx, "other", Sort::boolean());
    for (const Term variable : variables_of(ctx, term)) {
      const Sort sort = ctx.sort(variable);
      program.variables.push_back({variable});
      const Term value = ctx.constant(sort, values.at(variable));
      const std::uint64_t way = random() % (sort.is_array() ? 2 : 4);
      if (way == 0) updates.push_back({variable, value});
      if (way == 1)
        updates.push_back({variable, ctx.ite(choice, value, ctx.constant(sort, terms.value(sort)))});
      if (way > 1) guards.push_back(ctx.implies(choice, ctx.eq(variable, value)));
    }
    guards.insert(guards.end(), {ctx.any({choice, other}), ctx.any({choice, ctx.negate(other)})});
    program.add_location("start");
    program.add_edge(0, program.add_location("given"), Relation(ctx.all(guards), std::move(updates)));
    program.add_edge(1, program.add_error_location("error"), Relation(fails_if));
    return program;
  }

  void expect_agreement(std::vector<Sort> sorts, int rounds) {
    // C makes none of these.
    const auto is_modelled = [](Op op) {
      return !std::set{Op::Forall, Op::Exists, Op::FpFma, Op::FpRem, Op::FpMin, Op::FpMax}.contains(op);
    };
    RandomTerms terms(ctx, test_seed(), {std::move(sorts), false, is_modelled});
    int compared = 0;
    for (int round = 0; round < rounds; ++round) {
      const Sort sort = terms.sort();
      const Term term = terms.term(sort, 1 + (round % 3));
      if (sort.is_array()) continue;
      const Valuation values = terms.valuation();
      const Term is_right = ctx.eq(term, ctx.constant(sort, Evaluator(ctx, values)(term)));
      try {
        ASSERT_EQ(decide(computing(term, values, ctx.negate(is_right), terms)), "safe")
            << round << to_smtlib(ctx, is_right);
        ASSERT_EQ(decide(computing(term, values, is_right, terms)), "unsafe")
            << round << to_smtlib(ctx, is_right);
        ++compared;
      } catch (const Unsupported& refusal) {
        ASSERT_THAT(refusal.what(), testing::HasSubstr("the operator = on (Array"))
            << to_smtlib(ctx, is_right);
      }
    }
    EXPECT_GT(compared, rounds / 3);
  }

  /// Any graph over three small words. With `ends`, each edge that leads back uses up fuel.
  Program looping(bool ends) {
    constexpr LocationId count = 6;
    const Sort word = Sort::bit_vector(3);
    Program program;
    std::vector<Update> start;
    std::vector<Term> operands;
    for (const char* name : {"x", "y", "z"}) {
      operands.push_back(program.add_variable(ctx, name, word));
      if (random() % 4 != 0) start.push_back({operands.back(), ctx.bit_vector(3, random() % 8)});
    }
    const Term fuel = program.add_variable(ctx, "fuel", Sort::bit_vector(2));
    const auto operand = [&] {
      return random() % 3 == 0 ? ctx.bit_vector(3, random() % 8) : operands[random() % 3];
    };
    const auto applied = [&](std::vector<Op> ops) {
      return ctx.make(ops[random() % ops.size()], {operand(), operand()});
    };
    const auto test = [&] { return applied({Op::Eq, Op::BvUlt, Op::BvUle, Op::BvSlt}); };
    for (LocationId i = 0; i <= count; ++i) program.add_location(absl::StrCat("l", i));
    program.add_edge(0, 1, Relation(kTrue, start));
    for (LocationId source = 1; source < count; ++source) {
      const Term condition = test();
      const Term second = random() % 4 == 0 ? test() : ctx.negate(condition);
      for (const auto& [target, guard] :
           {std::pair{source + 1, condition}, {static_cast<LocationId>(1 + (random() % count)), second}}) {
        std::vector<Update> updates{
            {operands[random() % 3], applied({Op::BvAdd, Op::BvAdd, Op::BvSub, Op::BvXor, Op::BvAnd})}};
        const bool uses_fuel = ends && target <= source;
        if (uses_fuel) updates.push_back({fuel, ctx.make(Op::BvSub, {fuel, ctx.bit_vector(2, 1)})});
        program.add_edge(
            source, target,
            Relation(ctx.all({guard, uses_fuel ? ctx.negate(ctx.eq(fuel, ctx.bit_vector(2, 0))) : kTrue}),
                     updates));
      }
    }
    program.add_edge(2 + (random() % (count - 1)), program.add_error_location("error"),
                     Relation(ctx.all({test(), test()})));
    return program;
  }

  /// It counts to 5, and never passes `limit`.
  Program counter(int limit) {
    Program program;
    const Term x = program.add_variable(ctx, "x", Sort::bit_vector(8));
    const Term n = program.add_variable(ctx, "n", Sort::bit_vector(8));
    const auto below = [&](Term a, Term b) { return ctx.make(Op::BvUlt, {a, b}); };
    program.add_location("start");
    program.add_edge(0, program.add_location("head"),
                     Relation(below(n, ctx.bit_vector(8, 6)), {{x, ctx.bit_vector(8, 0)}}));
    program.add_edge(1, 1, Relation(below(x, n), {{x, ctx.make(Op::BvAdd, {x, ctx.bit_vector(8, 1)})}}));
    program.add_edge(1, program.add_error_location("error"), Relation(below(ctx.bit_vector(8, limit), x)));
    return program;
  }

  bool is_accepted(const Program& program, const Unwinding& claim) {
    return validate(program, Program::Invariant{.unwinding = claim}).status ==
           Certification::Status::Accepted;
  }

  std::mt19937_64 random{test_seed()};
  Evidence evidence;
};

TEST_F(Symex, ComputesOnWordsAsTheEvaluatorDoes) {
  expect_agreement(
      {Sort::boolean(), Sort::bit_vector(1), Sort::bit_vector(3), Sort::bit_vector(4), Sort::bit_vector(8)},
      test_rounds(600));
  expect_agreement({Sort::boolean(), Sort::bit_vector(64), Sort::bit_vector(128), Sort::bit_vector(192)},
                   test_rounds(30));
}

TEST_F(Symex, ComputesOnArraysAsTheEvaluatorDoes) {
  const Sort index = Sort::bit_vector(2);
  const Sort row = ctx.array_sort(index, Sort::bit_vector(4));
  expect_agreement({Sort::boolean(), index, Sort::bit_vector(4), row, ctx.array_sort(index, row)},
                   test_rounds(600));
}

TEST_F(Symex, ComputesOnFloatsAsTheEvaluatorDoes) {
  expect_agreement({Sort::boolean(), Sort::bit_vector(8), Sort::floating(3, 5), Sort::floating(4, 7)},
                   test_rounds(600));
  expect_agreement({Sort::boolean(), Sort::bit_vector(32), Sort::floating(8, 24), Sort::floating(11, 53)},
                   test_rounds(40));
}

TEST_F(Symex, DecidesProgramsThatEndAsBruteForceDoes) {
  std::set<std::string> verdicts;
  for (int round = 0; round < test_rounds(100); ++round) {
    const Program program = looping(true);
    const std::string truth = detail::can_reach_error(ctx, program) ? "unsafe" : "safe";
    ASSERT_EQ(decide(program), truth) << detail::listing(ctx, program);
    verdicts.insert(truth);
  }
  EXPECT_EQ(verdicts.size(), 2);
}

TEST_F(Symex, ASummaryOfALoopHidesNoFailure) {
  int accepted = 0;
  for (int round = 0; round < test_rounds(150); ++round) {
    const Program program = looping(false);
    Unwinding claim;
    for (LocationId head = 0; head < program.locations.size(); ++head)
      claim.bounds[head] = {static_cast<std::uint32_t>(random() % 3), true};
    if (!is_accepted(program, claim)) continue;
    ASSERT_FALSE(detail::can_reach_error(ctx, program)) << detail::listing(ctx, program);
    ++accepted;
  }
  EXPECT_GT(accepted, 10);
}

TEST_F(Symex, StoredBoundsAreProvedAgain) {
  const Program program = counter(5);
  ASSERT_EQ(decide(program), "safe");
  const Source file("evidence", write_evidence(ctx, program, evidence));
  EXPECT_EQ(judge(program, read_evidence(ctx, program, file)), "accepted");
  EXPECT_TRUE(is_accepted(program, {{{1, {5}}}}));
  EXPECT_FALSE(is_accepted(program, {{{1, {4}}}}));
  EXPECT_FALSE(is_accepted(counter(4), {{{1, {5}}}}));
}

TEST_F(Symex, AProofServesNoOtherProgramAndNoLowerBound) {
  ASSERT_EQ(decide(counter(5)), "safe");
  Unwinding claim = std::get<Program::Invariant>(evidence).unwinding.value();
  ASSERT_TRUE(is_accepted(counter(5), claim));
  EXPECT_FALSE(is_accepted(counter(4), claim));
  claim.bounds[1] = {2};
  EXPECT_FALSE(is_accepted(counter(5), claim));
}

/// The proof of all the clauses is tried on some of them. If it is accepted, they must have no solution.
TEST_F(Symex, AClausalProofIsAcceptedOnlyOfClausesWithoutASolution) {
  constexpr int variables = 30;
  int refused = 0;
  for (int round = 0; round < test_rounds(100); ++round) {
    const auto prover = bits::make_proving_cadical(session);
    std::vector<bits::Lits> clauses;
    while (prover->solve({}, {})) {
      bits::Lits& clause = clauses.emplace_back();
      for (int i = 0; i < 3; ++i) clause.push_back(2 + (random() % (2UL * variables)));
      prover->add_clause(clause);
    }
    const std::vector<std::uint32_t> lemmas = prover->take_proof();
    const auto is_refuted_without = [&](std::size_t left_out) {
      detail::ClausalProof proof(session.budget);
      const auto judge = bits::make_cadical(session);
      for (std::size_t i = 0; i < clauses.size(); ++i) {
        if (i == left_out) continue;
        proof.add_premise(clauses[i]);
        judge->add_clause(clauses[i]);
      }
      const bool is_refuted = proof.refutes(lemmas);
      EXPECT_FALSE(is_refuted && judge->solve({}, {})) << round;
      return is_refuted;
    };
    EXPECT_TRUE(is_refuted_without(clauses.size())) << round;
    for (int i = 0; i < 10; ++i) refused += is_refuted_without(random() % clauses.size()) ? 0 : 1;
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace hone::test
