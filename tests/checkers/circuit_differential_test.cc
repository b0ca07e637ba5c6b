// The bit-level engines against a search of all states, on random finite systems.

#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/checkers/portfolio/options/settings.h"
#include "hone/core/interpreter.h"
#include "hone/core/products.h"
#include "hone/formalisms/circuit/detail/witnesses.h"
#include "hone/formalisms/horn_writer.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

std::vector<Valuation> valuations(const Context& ctx, std::span<const Term> variables) {
  std::vector<Valuation> all(1);
  for (const Term variable : variables) {
    std::vector<Valuation> longer;
    for (const Valuation& partial : all) {
      for (const Value& value : Value::all(ctx.sort(variable)))
        longer.emplace_back(partial)[variable] = value;
    }
    all = std::move(longer);
  }
  return all;
}

class CircuitDifferential : public testing::Test, public Workbench {
 public:
  /// With `is_circuit` it has one step without a guard.
  TransitionSystem random_system(bool is_circuit) {
    const Sort word = Sort::bit_vector(2);
    const Sort array = ctx.array_sort(word, Sort::boolean());
    state = {ctx.variable("in", word), ctx.variable("x", word), ctx.variable("flag", Sort::boolean()),
             ctx.variable("memory", array)};
    const Term local = ctx.variable("pick", word);
    RandomTerms terms(ctx, random(), {{Sort::boolean(), word}, false, [](Op op) {
                                        return op != Op::Forall && op != Op::Exists;
                                      }});
    const auto some = [&](Sort sort, std::vector<Term> words) {
      const auto any_word = [&] { return words[random() % words.size()]; };
      return Substitution(ctx, [&](Term variable) {
        if (ctx.sort(variable) == word) return any_word();
        return random() % 3 == 0 ? state[2] : ctx.make(Op::Select, {state[3], any_word()});
      })(terms.term(sort, 2));
    };
    const auto truth = [&] { return some(Sort::boolean(), {state[0], state[1]}); };
    const Term zero = ctx.bit_vector(2, 0);
    const Term cleared =
        ctx.make(Op::Store, {ctx.constant_array(array, kFalse), zero, Term::truth(random() % 2 == 0)});
    TransitionSystem system{
        .init = ctx.all({ctx.eq(state[1], zero), random() % 4 == 0 ? truth() : ctx.negate(state[2]),
                         random() % 4 == 0 ? kTrue : ctx.eq(state[3], cleared)}),
        .constraint = random() % 3 == 0 ? truth() : kTrue,
        .bad = ctx.all({truth(), state[2], ctx.eq(state[1], ctx.bit_vector(2, 3))})};
    for (const Term variable : state) system.variables.push_back({variable});
    for (std::size_t left = is_circuit ? 1 : 1 + random() % 3; left > 0; --left) {
      const Term stored = ctx.make(Op::Store, {state[3], some(word, {state[0], state[1]}), truth()});
      const Term counted =
          ctx.ite(truth(), ctx.make(Op::BvAdd, {state[1], ctx.bit_vector(2, 1)}), some(word, {state[1]}));
      system.transitions.push_back({Relation(is_circuit ? kTrue : some(Sort::boolean(), {state[1], local}),
                                             {{state[0], local},
                                              {state[1], counted},
                                              {state[2], truth()},
                                              {state[3], ctx.ite(truth(), stored, state[3])}},
                                             {local})});
    }
    return system;
  }

  bool is_unsafe(const TransitionSystem& system) {
    std::vector<Valuation> open = valuations(ctx, state);
    std::erase_if(open, [&](const Valuation& values) { return !Evaluator(ctx, values).holds(system.init); });
    for (std::set<std::vector<Value>> seen; !open.empty();) {
      const Valuation values = std::move(open.back());
      open.pop_back();
      std::vector<Value> key;
      for (const Term variable : state) key.push_back(values.at(variable));
      if (!seen.insert(key).second || !Evaluator(ctx, values).holds(system.constraint)) continue;
      if (Evaluator(ctx, values).holds(system.bad)) return true;
      for (const auto& transition : system.transitions) {
        for (const Value& choice : Value::all(Sort::bit_vector(2))) {
          if (Valuation next = values; !execute(ctx, transition.statement, {&choice, 1}, next))
            open.push_back(next);
        }
      }
    }
    return false;
  }

  Options varied(const char* engine) {
    const auto one_of = [&](std::vector<const char*> choices) { return choices[random() % choices.size()]; };
    return {{"engine", engine},
            {"max-depth", "40"},
            {"timeout", "20"},
            {"array-bits", one_of({"0", "64"})},
            {"merge-latches", one_of({"on", "off"})},
            {"localise", one_of({"on", "off"})},
            {"internal-signals", one_of({"on", "off"})},
            {"ic3-solver", one_of({"own", "own", "cadical"})},
            {"ic3-generalisation", one_of({"adaptive", "ctg", "plain"})}};
  }

  /// With its property as the invariant, the circuit must pass the certifier.
  void expect_witness_circuit(const TransitionSystem& system, const TransitionSystem::Invariant& invariant) {
    const Source file(
        "w", detail::write_witness_circuit(ctx, system, invariant, random() % 2 == 0, session.budget));
    const Form witness = read_model(ctx, file);
    EXPECT_EQ(
        judge(witness, TransitionSystem::Invariant{ctx.negate(std::get<TransitionSystem>(witness).bad)}),
        "accepted");
  }

  std::mt19937_64 random{test_seed()};
  std::vector<Term> state;
};

TEST_F(CircuitDifferential, EveryEngine) {
  const int rounds = test_rounds(60);
  int unsafe_systems = 0;
  for (int round = 0; round < rounds && !HasFailure(); ++round) {
    const TransitionSystem system = random_system(round % 2 == 0);
    const bool unsafe = is_unsafe(system);
    unsafe_systems += unsafe ? 1 : 0;
    SCOPED_TRACE(write_horn(ctx, system, session.budget));
    for (const char* engine : {"bit-ic3", "bit-ic3", "bit-bmc", "bit-kind", "bit-sim"}) {
      const Options options = varied(engine);
      if (!unsafe && engine == std::string("bit-sim") && round % 8 != 0) continue;
      const Report report = verify(system, options);
      EXPECT_THAT(report.rejections, testing::IsEmpty()) << engine;
      EXPECT_NE(report.verdict, unsafe ? Verdict::Safe : Verdict::Unsafe) << engine;
      const bool is_exact = options.settings().bits.array_bits > 0;
      const bool must_answer = report.engine == "bit-ic3" ? is_exact : unsafe && report.engine != "bit-sim";
      EXPECT_TRUE(!must_answer || report.certified) << engine << ": " << report.reason;
      if (report.verdict == Verdict::Safe)
        expect_witness_circuit(system, std::get<TransitionSystem::Invariant>(*report.evidence));
    }
    const Source exported("e", detail::write_aiger(ctx, system, round % 4 < 2, session.budget));
    EXPECT_EQ(verify(read_model(ctx, exported), {{"engine", "bit-ic3"}}).verdict,
              unsafe ? Verdict::Unsafe : Verdict::Safe);
  }
  // Under any seed, the generator is to give both kinds.
  EXPECT_THAT(unsafe_systems, testing::AllOf(testing::Gt(rounds / 20), testing::Lt(rounds * 19 / 20)));
}

TEST_F(CircuitDifferential, ADepthCountsStatesExactly) {
  const Source counter("m.btor2",
                       "1 sort bitvec 3\n2 sort bitvec 1\n3 zero 1\n4 state 1\n5 init 1 4 3\n6 inc 1 4\n7 "
                       "next 1 4 6\n8 constd 1 5\n9 eq 2 4 8\n10 bad 9\n");
  for (const char* engine : {"bit-bmc", "bit-kind", "bit-ic3"}) {
    for (const std::uint32_t depth : {1, 4, 5, 6, 8}) {
      const Report report =
          verify(read_model(ctx, counter, {.circuit = {.depth = depth}}), {{"engine", engine}});
      EXPECT_EQ(report.verdict, depth > 5 ? Verdict::Unsafe : Verdict::Safe) << engine << " " << depth;
      EXPECT_TRUE(report.certified);
    }
  }
}

const std::string kWordsAndMemory =
    "1 sort bitvec 1\n2 sort bitvec 16\n3 sort array 2 2\n4 zero 2\n5 state 3 memory\n6 input 2 address\n7 "
    "input 2 value\n8 write 3 5 6 7\n";

TEST_F(CircuitDifferential, Ic3KnowsTheCellAtAnAddressThatNeverChanges) {
  const auto decide = [&](const char* shadow_takes) {
    const std::string text =
        kWordsAndMemory +
        "9 next 3 5 8\n10 init 3 5 4\n11 state 2 watched\n12 next 2 11 11\n13 state 2 shadow\n14 init 2 13 "
        "4\n15 eq 1 6 11\n16 ite 2 15 " +
        shadow_takes + " 13\n17 next 2 13 16\n18 read 2 5 6\n19 neq 1 18 13\n20 and 1 15 19\n21 bad 20\n";
    return verify(read_model(ctx, Source("m.btor2", text)), {{"engine", "bit-ic3"}}).verdict;
  };
  EXPECT_EQ(decide("7"), Verdict::Safe);
  EXPECT_EQ(decide("-7"), Verdict::Unsafe);
}

TEST_F(CircuitDifferential, AnArrayThatIsAnInputGivesTracesButNoProofs) {
  const auto check = [&](const char* comparison, const char* bad, const char* engine) {
    const std::string text =
        kWordsAndMemory +
        "9 input 3 next\n10 next 3 5 9\n11 init 3 5 4\n12 state 1 valid\n13 one 1\n14 init 1 12 13\n15 " +
        comparison +
        " 1 9 8\n16 and 1 12 15\n17 next 1 12 16\n18 read 2 5 4\n19 redand 1 18\n20 and 1 12 19\n21 and 1 20 "
        "-19\n22 bad " +
        bad + "\n";
    return verify(read_model(ctx, Source("m.btor2", text)), {{"engine", engine}});
  };
  EXPECT_TRUE(check("eq", "20", "bit-bmc").certified);
  EXPECT_THAT(check("neq", "20", "bit-bmc").reason, testing::HasSubstr("a comparison of large arrays"));
  EXPECT_THAT(check("eq", "21", "bit-ic3").reason, testing::HasSubstr("a proof with a comparison"));
}

TEST_F(CircuitDifferential, AbstractedProductsKeepTheirTrueValues) {
  const Sort word = Sort::bit_vector(8);
  const std::array leaves{ctx.variable("x", word), ctx.variable("y", word), ctx.variable("z", word)};
  std::vector<Term> terms(leaves.begin(), leaves.end());
  while (terms.size() < 24) {
    const Term left = terms[random() % terms.size()];
    const Term right = terms[random() % terms.size()];
    terms.push_back(ctx.make(std::array{Op::BvMul, Op::BvUdiv, Op::BvSrem}[terms.size() % 3], {left, right}));
  }
  const std::vector<Term> products = rival_products(ctx, terms);
  ASSERT_GT(products.size(), 10);
  ProductAbstraction abstracted(ctx, products);
  for (int round = 0; round < 200; ++round) {
    Valuation values;
    for (const Term leaf : leaves) values[leaf] = static_cast<std::int64_t>(random() % 4 * 85);
    for (std::size_t i = 0; i < products.size(); ++i) {
      const Value value = Evaluator(ctx, values)(products[i]);
      values[abstracted.variables()[i]] = value;
    }
    for (const Term term : terms)
      ASSERT_EQ(Evaluator(ctx, values)(abstracted(term)), Evaluator(ctx, values)(term));
  }
}

TEST_F(CircuitDifferential, ProductsAreMadeExactOnlyWhereARunNeedsThem) {
  const auto check = [&](const char* width, const char* bad) {
    const std::string text = std::string("1 sort bitvec 1\n2 sort bitvec ") + width +
                             "\n3 zero 2\n4 input 2\n5 input 2\n6 input 2\n7 mul 2 4 5\n8 mul 2 6 4\n9 eq 1 "
                             "5 6\n10 neq 1 7 8\n11 and 1 9 10\n12 state 1\n13 zero 1\n14 init 1 12 13\n15 "
                             "next 1 12 11\n16 eq 1 4 3\n17 and 1 16 10\n18 bad " +
                             bad + "\n";
    return verify(read_model(ctx, Source("m.btor2", text)),
                  {{"engine", "bit-ic3"}, {"abstract-products", "on"}, {"timeout", "60"}});
  };
  EXPECT_EQ(check("48", "12").verdict, Verdict::Safe);
  EXPECT_EQ(check("8", "10").verdict, Verdict::Unsafe);
  EXPECT_THAT(check("8", "17").reason, testing::HasSubstr("every product"));
}

// One side keeps two operands, and the other keeps their sum.
TEST_F(CircuitDifferential, ALatchThatEqualsAGateIsMergedWithIt) {
  const Source retimed("m.btor2",
                       "1 sort bitvec 1\n2 sort bitvec 12\n3 zero 2\n4 input 2\n5 input 2\n6 state 2\n7 "
                       "state 2\n8 state 2\n9 init 2 6 3\n10 init 2 7 3\n11 init 2 8 3\n12 next 2 6 4\n13 "
                       "next 2 7 5\n14 add 2 4 5\n15 next 2 8 14\n16 add 2 6 7\n17 neq 1 8 16\n18 bad 17\n");
  EXPECT_TRUE(verify(read_model(ctx, retimed), {{"engine", "bit-ic3"}}).certified);
  EXPECT_EQ(session.stats.counts.at("bits.latches"), 0);
}

TEST_F(CircuitDifferential, AProgramOverBitsTakesThisPathToo) {
  for (const auto& [limit, verdict] :
       {std::pair("4'd14", Verdict::Unsafe), std::pair("4'd13", Verdict::Safe)}) {
    const Program program = cfa(std::string("var x : bv[4] init loc a loc b error loc e a -> b { x := 4'd0 } "
                                            "b -> b { x := x bvadd 4'd2 } b -> e { assume x = ") +
                                limit + " }");
    EXPECT_EQ(verify(program, {{"engine", "bit-ic3"}}).verdict, verdict);
  }
  EXPECT_THAT(verify(example("counter.cfa"), {{"engine", "bit-ic3"}}).reason,
              testing::HasSubstr("the sort Int"));
}

}  // namespace
}  // namespace hone::test
