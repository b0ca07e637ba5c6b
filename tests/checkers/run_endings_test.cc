// Runs that end, under LTL, and proofs about models without a run.

#include <absl/strings/str_cat.h>
#include <gtest/gtest.h>

#include "hone/core/encoding.h"
#include "hone/formalisms/temporal/detail/enabling.h"
#include "hone/tests/checkers/stored_verdict.h"
#include "hone/tests/support/process.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

using testing::HasSubstr;

class RunEndings : public testing::Test, public test::Workbench {
 public:
  Verdict decide(const std::string& name, const std::string& model, const std::string& ltl,
                 bool only_infinite = false) {
    return stored_verdict(
        *this, read_model(ctx, Source(name, model), {.ltl = ltl, .only_infinite_runs = only_infinite}));
  }

  /// What `hone check` says of it: `true`, `false` or `null`.
  static std::string vacuity(const std::string& name, const std::string& model,
                             std::vector<std::string> more = {}) {
    const test::Scratch files;
    more.insert(more.begin(), {HONE_BINARY, "check", files.write(name, model), "--json", "--timeout", "60"});
    const test::Outcome outcome = test::Process(more).wait();
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    const std::string key = "\"vacuous\":";
    const std::string rest = outcome.out.substr(outcome.out.find(key) + key.size());
    return rest.substr(0, rest.find(','));
  }

  Term atom(std::span<const Term> variables) {
    const Sort sort = ctx.sort(variables[0]);
    const auto operand = [&] {
      const Term variable = variables[random() % variables.size()];
      const Term constant = ctx.constant(sort, static_cast<std::int64_t>(random() % 3));
      return std::array{variable, constant, ctx.add(variable, constant)}.at(random() % 3);
    };
    const Term left = operand();
    const Term comparison = ctx.make(std::array{Op::Eq, Op::Le, Op::Lt}.at(random() % 3), {left, operand()});
    return random() % 3 == 0 ? ctx.negate(comparison) : comparison;
  }

  Stmt statement(std::span<const Term> variables, int depth) {
    const Term variable = variables[random() % variables.size()];
    const auto parts = [&] {
      return std::vector{statement(variables, depth - 1), statement(variables, depth - 1)};
    };
    switch (random() % 4 + (depth > 0 ? 4 : 0)) {
      case 0: return Stmt::havoc(variable);
      case 1: return Stmt::assign(variable, ctx.add(variables[0], ctx.constant(ctx.sort(variable), 1)));
      case 2: return Stmt::assume(atom(variables));
      case 3: return Stmt::assume(ctx.any({atom(variables), atom(variables)}));
      case 4: return Stmt::choice(parts());
      case 5: {
        const std::vector<Stmt> branches = parts();
        return Stmt::branch(atom(variables), branches[0], branches[1]);
      }
      default: return Stmt::sequence(parts());
    }
  }

  std::mt19937_64 random{test_seed()};
};

TEST_F(RunEndings, EnablingConditionsAgreeWithTheSolver) {
  const auto solver = z3->make_solver();
  for (int round = 0; round < test_rounds(200); ++round) {
    const Sort sort = round % 2 == 0 ? Sort::integer() : Sort::real();
    const std::array variables{ctx.variable("a", sort), ctx.variable("b", sort), ctx.variable("c", sort)};
    const Stmt step = Stmt::sequence({Stmt::havoc(variables[0]), statement(variables, 3)});
    const Term enabled = detail::enabling_condition(ctx, step);
    const Term guard = to_relation(ctx, step, session.budget).guard();
    for (int trial = 0; trial < 6; ++trial) {
      Valuation state;
      std::vector<Term> facts{guard};
      for (const Term variable : variables) {
        state[variable] = Number(static_cast<std::int64_t>(random() % 7) - 2) / (sort.is_real() ? 2 : 1);
        facts.push_back(ctx.eq(variable, ctx.constant(sort, state[variable])));
      }
      ASSERT_EQ(Evaluator(ctx, state).holds(enabled), solver->check(facts) == Answer::Sat) << round;
    }
  }
}

TEST_F(RunEndings, ANetRepeatsItsDeadMarking) {
  const std::string net =
      "<pnml><net id='n'><place id='p'><initialMarking><text>1</text></initialMarking></place>"
      "<transition id='t'/><arc source='p' target='t'/></net></pnml>";
  EXPECT_EQ(decide("n.pnml", net, "G p = 1"), Verdict::Unsafe);
  EXPECT_EQ(decide("n.pnml", net, "p = 1 and X G p = 0"), Verdict::Safe);
  EXPECT_EQ(decide("n.pnml", net, "G p = 1", true), Verdict::Safe);
}

TEST_F(RunEndings, AnEdgeOfAnAutomatonIsTakenWholeOrNotAtAll) {
  const std::string start = "main process p { var x : int var y : int init loc a loc b a -> b { x := 1 } ";
  EXPECT_EQ(decide("m.cfa", start + "}", "F x = 2"), Verdict::Unsafe);
  EXPECT_EQ(decide("m.cfa", start + "b -> b { x := 2 assume x = 3 } }", "G x = 1"), Verdict::Safe);
  EXPECT_EQ(decide("m.cfa", start + "b -> b { havoc x assume x > y and x > 1 } }", "F x > 1"), Verdict::Safe);
  EXPECT_EQ(decide("m.cfa", start + "b -> b { havoc x assume x < y and x > 1 } }", "F x > 1"),
            Verdict::Unsafe);
}

TEST_F(RunEndings, ARelationEndsWhereItHasNoSuccessor) {
  const auto system = [](const std::string& rest) {
    return "specification s { property p : { var x : int initial x = 0 " + rest + " } models G(true) }";
  };
  EXPECT_EQ(decide("m.system", system("invariant x < 2 transition x' = x + 1"), "F G x = 1"), Verdict::Safe);
  EXPECT_EQ(decide("m.system", system("invariant x < 2 transition x' = x + 1"), "F x = 2"), Verdict::Unsafe);
  EXPECT_EQ(decide("m.system", system("transition x' > 0"), "F x > 0"), Verdict::Safe);
}

TEST_F(RunEndings, AnXstsEndsWhereItsTurnBlocks) {
  const std::string variables = "var x : integer = 0 var n : integer = 2 init {} ";
  EXPECT_EQ(decide("m.xsts", variables + "env {} trans { assume x < 1; x := x + 1; }", "F x = 2"),
            Verdict::Unsafe);
  EXPECT_EQ(decide("m.xsts", variables + "env { assume x < 1; } trans { x := 1; }", "F G x = 1"),
            Verdict::Safe);
  EXPECT_EQ(
      decide("m.xsts", variables + "env { assume x < 1; } trans { for i from 0 to n do { x := x + 1; } }",
             "G x = 0"),
      Verdict::Unsafe);
  EXPECT_THROW(
      decide("m.xsts", variables + "env {} trans { for i from 0 to n do { assume i < x; } }", "G x = 0"),
      Unsupported);
}

TEST_F(RunEndings, ALassoFitsWithOrWithoutThem) {
  const Source model(
      "m.cfa",
      "main process p { var x : int init loc a loc b loc c a -> c { x := 0 } a -> b { x := 1 } "
      "b -> b { x := 2 } }");
  const Form endless = read_model(ctx, model, {.ltl = "G F x = 1", .only_infinite_runs = true});
  const Source file("e", write_evidence(ctx, endless, verify(endless).evidence.value()));
  const Form ending = read_model(ctx, model, {.ltl = "G F x = 1"});
  EXPECT_EQ(judge(ending, read_evidence(ctx, ending, file)), "accepted");
}

TEST_F(RunEndings, AProofAboutNoRunIsVacuous) {
  const std::string circuit = "1 sort bitvec 1\n2 input 1\n3 constraint 2\n4 bad -2\n";
  EXPECT_EQ(vacuity("m.btor2", circuit), "false");
  EXPECT_EQ(vacuity("m.btor2", circuit + "5 constraint -2\n"), "true");
  const std::string justice = "1 sort bitvec 1\n2 zero 1\n3 justice 1 2\n";
  EXPECT_EQ(vacuity("m.btor2", justice), "false");
  EXPECT_EQ(vacuity("m.btor2", justice + "4 fair 2\n"), "true");
  const std::string turns = "var x : integer = 0 trans {} env { assume false; } prop { x == 0 }";
  EXPECT_EQ(
      vacuity("m.xsts", "var x : integer = 0 init { assume x > 0; }" + turns.substr(turns.find("trans"))),
      "true");
  const std::string ending = "var x : integer = 0 init {} " + turns.substr(turns.find("trans"));
  EXPECT_EQ(vacuity("m.xsts", ending), "false");
  EXPECT_EQ(vacuity("m.xsts", ending, {"--ltl", "G x = 0"}), "false");
  EXPECT_EQ(vacuity("m.xsts", ending, {"--ltl", "G x = 0", "--infinite-runs"}), "true");
  EXPECT_EQ(
      vacuity(
          "m.system",
          "specification s { property p : { var x : int initial x > 0 invariant x < 0 } models G(x = 1) }"),
      "true");
  EXPECT_EQ(vacuity("m.smt2", "(declare-fun p (Int) Bool) (assert (forall ((x Int)) (not (p x))))"), "true");
  EXPECT_EQ(vacuity("m.tck",
                    "system:s\nclock:1:x\nprocess:P\nlocation:P:a{initial: : invariant:x>1 : labels:bad}\n",
                    {"--property", "bad"}),
            "true");
}

TEST_F(RunEndings, TheHeadersOfAnAutomatonComeInAnyOrder) {
  const test::Scratch files;
  const auto read = [&](const std::string& headers, const std::string& body) {
    return read_model(ctx, Source("m.xsts", "var x : integer = 0 init {} env {} trans {}"),
                      {.hoa = files.write("a.hoa", "HOA: v1 " + headers + " --BODY-- " + body + " --END--")});
  };
  const std::string headers =
      R"(Alias: @a 0 /* a /* nested */ note */ Acceptance: 1 Inf(0) AP: 1 "x == 0" Start: 0)";
  EXPECT_EQ(stored_verdict(*this, read(headers, "State: 0 {0} [@a] 0")), Verdict::Unsafe);
  EXPECT_EQ(stored_verdict(*this, read(headers, "State: 0 {0} [!@a] 0")), Verdict::Safe);
  for (const char* body : {"State: 0 {1} [@a] 0", "State: 0 {0} 0", "State: 0 [t] 0 State: 0"})
    EXPECT_THROW(read(headers, body), InputError) << body;
  EXPECT_THAT([&] { read(headers + " Alias: @a t", ""); },
              testing::ThrowsMessage<InputError>(HasSubstr("twice")));
  EXPECT_THROW(read("Acceptance: 2 (Inf(0) | Inf(1))", ""), Unsupported);
}

}  // namespace
}  // namespace hone
