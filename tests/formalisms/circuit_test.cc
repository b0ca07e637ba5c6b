#include "hone/formalisms/circuit/detail/circuit.h"

#include <bit>
#include <numeric>

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/interpreter.h"
#include "hone/formalisms/circuit/detail/witnesses.h"
#include "hone/tests/formalisms/support.h"

namespace hone::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// The latch is set by the input, and bad if the input comes again.
constexpr const char* kTwice =
    "aag 4 1 1 0 2 1\n2\n4 9\n6\n8 5 3\n6 4 2\ni0 go now\nl0 top.seen\nb0 twice\nc\nü\n";

detail::LoweredCircuit lowered(Context& ctx, const std::string& text) {
  const Source source("c", text);
  const auto circuit = std::make_shared<const detail::Circuit>(
      detail::looks_like_aiger(source) ? detail::read_aiger(ctx, source) : detail::read_btor2(ctx, source));
  detail::LoweredCircuit model{circuit, std::vector<std::size_t>(circuit->bads.size()),
                               detail::lower(ctx, *circuit)};
  std::iota(model.bads.begin(), model.bads.end(), 0);
  model.system.bad = detail::any_bad(ctx, *circuit, model.bads);
  return model;
}

TEST(Aiger, BothFormsAndEveryWayOfSavingGiveOneCircuit) {
  for (const std::string& text :
       {std::string(kTwice),
        "\xEF\xBB\xBF"
        "aag\t4 1 1 0 2 1\r\n2\r\n4 9 0\r\n6\r\n6 4 2\r\n8 5 3"s,
        "aig 4 1 1 0 2 1\n9\n6\n\x02\x02\x03\x02i0 \xfc\n"s, "aag 9 1 1 1 2\n2\n4 19\n6\n18 5 3\n6 4 2\n"s}) {
    Context ctx;
    const auto model = lowered(ctx, text);
    EXPECT_EQ(replay(ctx, model.system, {{1, 0}, {{0, {1}}}}), std::nullopt);
    EXPECT_NE(replay(ctx, model.system, {{0, 0}, {{0, {1}}}}), std::nullopt);
    EXPECT_NE(replay(ctx, model.system, {{1, 1}, {}}), std::nullopt);
  }
}

TEST(Aiger, ResetsAndConstraintsDecideWhatRunsThereAre) {
  const auto starts_bad = [](const std::string& text) {
    Context ctx;
    return !replay(ctx, lowered(ctx, text).system, {{1}, {}});
  };
  EXPECT_FALSE(starts_bad("aag 1 0 1 0 0 1\n2 2\n2\n"));
  EXPECT_TRUE(starts_bad("aag 1 0 1 0 0 1\n2 2 1\n2\n"));
  EXPECT_TRUE(starts_bad("aag 1 0 1 0 0 1\n2 2 2\n2\n"));
  EXPECT_FALSE(starts_bad("aag 1 0 1 0 0 1 1\n2 2 2\n2\n3\n"));
  // With a bad section, outputs are no properties.
  EXPECT_FALSE(starts_bad("aag 1 0 1 1 0 1\n2 2 1\n2\n3\n"));
}

TEST(Aiger, PropertiesAreChosenByPlaceOrSymbol) {
  const std::string text = "aag 1 1 0 0 0 2 0 1 1\n2\n0\n1\n2\n2\n3\n2\nb1 always\nj0 often\n";
  EXPECT_FALSE(is_unsafe("a.AAG", text, {.property = "b0"}));
  EXPECT_TRUE(is_unsafe("a.aag", text, {.property = "always"}));
  EXPECT_TRUE(is_unsafe("a.aag", text, {.query = 0}));
  EXPECT_THAT(refusal("a.aag", text), HasSubstr("there are 2 queries"));
  EXPECT_THAT(refusal("a.aag", text, {.property = "b2"}), HasSubstr("no property 'b2'"));
  EXPECT_THAT(list_queries(Source("a.aag", text)), ElementsAre("the bad signals", "j0 often"));
  Context ctx;
  const detail::Circuit circuit = lowered(ctx, text).circuit;
  EXPECT_EQ(circuit.justice.at(0).conditions.size(), 2);
  EXPECT_THAT(circuit.fairness, ElementsAre(circuit.inputs[0].term));
}

TEST(Circuits, FaultsHaveTheirPosition) {
  const std::string word = "1 sort bitvec 4\n2 state 1\n";
  for (const auto& [name, text, message] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {"a.aag", "aag 2 0 0 1 2\n2\n2 4 1\n4 1 2\n", "a.aag:4:5: error: this gate depends on itself"},
           {"a.aag", "aag 2 1 0 1 0\n2\n4\n", "a.aag:3:1: error: this literal is not defined"},
           {"a.aag", "aag 2 2 0 1 0\n2\n2\n2\n", "a.aag:3:1: error: this is defined twice"},
           {"a.aag", "aag 1 1 0 1 0\n2\n9\n", "a.aag:3:1: error: this is past"},
           {"a.aag", "aag 2 1 0 1 1\n2\n4\n4 2", "a.aag:4:4: error: the file ends before a literal"},
           {"a.aag", "aag 1 1 0 0 0\n2\n", "a.aag: error: the circuit has no property"},
           {"a.aag", "aag 4000000000 0 0 0 0\n", "a.aag:1:5: error: a circuit has at most"},
           {"a.aig", "aig 9000000 9000000 0 1 0\n2\n", "a.aig:1:1: error: a circuit has at most"},
           {"a.aig", "aig 9000000 0 0 1 9000000\n2\n", "a.aig:1:1: error: the header promises more"},
           {"a.aig", "aig 2 1 0 1 1\n4\n\x02", "a.aig: error: gate 1, at byte 17, is cut short"},
           {"a.aig", "aig 2 1 0 1 1\n4\n\0\0"s, "a.aig: error: gate 1, at byte 17, depends on itself"},
           {"a.aig", "aig 2 1 0 1 1\n4\n\x05\x01", "a.aig: error: gate 1, at byte 17, has an operand below"},
           {"b.btor", word + "3 add 1 2 3", "b.btor:3:11: error: this node depends on itself"},
           {"b.btor", word + "3 not 1 4\n4 not 1 3", "b.btor:3:9: error: no earlier line"},
           {"b.btor", word + "3 bad 2", "b.btor:3:3: error: expected (_ BitVec 1), but this is (_ BitVec 4)"},
           {"b.btor", word + "3 eq 1 2 2", "b.btor:3:3: error: expected (_ BitVec 4)"},
           {"b.btor", word + "3 const 1 101", "b.btor:3:11: error: this constant does not have 4 bits"},
           {"b.btor", word + "3 next 1 2 2\n4 next 1 2 2", "b.btor:4:10: error: this state has a 'next'"},
           {"b.btor", word + "3 add 1 2", "b.btor:3:10: error: the file ends before an operand"},
           {"b.btor", "1 sort bitvec 99999999999", "b.btor:1:3: error: "}})
    EXPECT_THAT(refusal(name, text), StartsWith(message));
}

TEST(Btor2, OperatorsAgreeWithMachineArithmetic) {
  struct Row {
    const char* name;
    int width;
    int (*expected)(int a, int b, int signed_a, int signed_b);
  };
#define HONE_ROW(name, width, value)                                                \
  Row {                                                                             \
    name, width,                                                                    \
        []([[maybe_unused]] int a, [[maybe_unused]] int b, [[maybe_unused]] int sa, \
           [[maybe_unused]] int sb) { return static_cast<int>(value); }             \
  }
  for (const Row& row : {HONE_ROW("inc 3 4", 3, a + 1),
                         HONE_ROW("dec 3 4", 3, a - 1),
                         HONE_ROW("neg 3 4", 3, -a),
                         HONE_ROW("not 3 -4", 3, a),
                         HONE_ROW("redand 1 4", 1, a == 7),
                         HONE_ROW("redor 1 4", 1, a != 0),
                         HONE_ROW("redxor 1 4", 1, std::popcount(static_cast<unsigned>(a))),
                         HONE_ROW("slice 1 4 1 1", 1, a >> 1),
                         HONE_ROW("sext 6 4 3", 6, sa),
                         HONE_ROW("uext 6 4 3", 6, a),
                         HONE_ROW("concat 6 4 5", 6, a * 8 + b),
                         HONE_ROW("neq 1 4 5", 1, a != b),
                         HONE_ROW("ugt 1 4 5", 1, a > b),
                         HONE_ROW("ugte 1 4 5", 1, a >= b),
                         HONE_ROW("sgt 1 4 5", 1, sa > sb),
                         HONE_ROW("slte 1 4 5", 1, sa <= sb),
                         HONE_ROW("nand 3 4 5", 3, ~(a & b)),
                         HONE_ROW("nor 3 4 5", 3, ~(a | b)),
                         HONE_ROW("xnor 3 4 5", 3, ~(a ^ b)),
                         HONE_ROW("rol 3 4 5", 3, (a * 9 << b % 3) >> 3),
                         HONE_ROW("ror 3 4 5", 3, a * 9 >> b % 3),
                         HONE_ROW("sll 3 4 5", 3, a << b),
                         HONE_ROW("srl 3 4 5", 3, a >> b),
                         HONE_ROW("sra 3 4 5", 3, sa >> b),
                         HONE_ROW("udiv 3 4 5", 3, b == 0 ? 7 : a / b),
                         HONE_ROW("srem 3 4 5", 3, b == 0 ? a : sa % sb),
                         HONE_ROW("sdiv 3 4 5", 3, b == 0 ? (sa < 0 ? 1 : -1) : sa / sb),
                         HONE_ROW("smod 3 4 5", 3, b == 0 ? a : (sa % sb + sb) % sb),
                         HONE_ROW("uaddo 1 4 5", 1, a + b > 7),
                         HONE_ROW("saddo 1 4 5", 1, sa + sb > 3 || sa + sb < -4),
                         HONE_ROW("usubo 1 4 5", 1, a < b),
                         HONE_ROW("ssubo 1 4 5", 1, sa - sb > 3 || sa - sb < -4),
                         HONE_ROW("umulo 1 4 5", 1, a * b > 7),
                         HONE_ROW("smulo 1 4 5", 1, sa * sb > 3 || sa * sb < -4),
                         HONE_ROW("sdivo 1 4 5", 1, sa == -4 && sb == -1),
                         HONE_ROW("implies 1 7 8", 1, a % 2 <= b % 2),
                         HONE_ROW("iff 1 7 8", 1, a % 2 == b % 2),
                         HONE_ROW("add 1 7 8", 1, a + b),
                         HONE_ROW("slt 1 7 8", 1, a % 2 > b % 2),
                         HONE_ROW("ite 3 7 4 5", 3, a % 2 == 1 ? a : b),
                         HONE_ROW("constd 6 -3", 6, -3),
                         HONE_ROW("consth 6 2A", 6, 42)}) {
    Context ctx;
    const auto circuit =
        lowered(ctx,
                absl::StrCat(
                    "; a comment\n1 sort bitvec 1\n3 sort bitvec 3\n6 sort bitvec 6\n4 input 3\n5 input 3\n"
                    "7 slice 1 4 0 0\n8 slice 1 5 0 0\n9 ",
                    row.name, " result ; why"))
            .circuit;
    for (int pair = 0; pair < 64; ++pair) {
      const int a = pair / 8;
      const int b = pair % 8;
      const Valuation values{{circuit.inputs[0].term, a}, {circuit.inputs[1].term, b}};
      ASSERT_EQ(Evaluator(ctx, values)(circuit.wires.at(0).term),
                Value(row.expected(a, b, a - (a & 4) * 2, b - (b & 4) * 2) & ((1 << row.width) - 1)))
          << row.name << " on " << a << ", " << b;
    }
  }
#undef HONE_ROW
}

TEST(Circuits, WitnessesAndWavesFollowTheirFormats) {
  Context ctx;
  const auto twice = lowered(ctx, kTwice);
  const hone::Run run{{1, 0}, {{0, {1}}}};
  EXPECT_EQ(write_trace_witness(ctx, twice, run), "1\nb0\n0\n1\n1\n.\n");
  EXPECT_THAT(
      write_vcd(ctx, twice, run),
      testing::EndsWith(
          "$var wire 1 b go_now $end\n$scope module top $end\n$var wire 1 c seen $end\n$upscope $end\n"
          "$upscope $end\n$enddefinitions $end\n#0\n0a\n1b\n0c\n#1\n1a\n1c\n#2\n"));

  const auto memory =
      lowered(ctx,
              "1 sort bitvec 1\n2 sort bitvec 2\n3 sort array 2 1\n4 input 2 at\n5 state 3 m\n6 next 3 5 5\n"
              "7 state 1 drift\n8 zero 1\n9 init 1 7 8\n10 read 1 5 4\n11 and 1 7 10\n12 bad 8\n13 bad 11\n");
  const Value cells = Value::filled(0).store(ctx.sort(memory.circuit.states[0].term), 2, 1);
  EXPECT_EQ(write_trace_witness(ctx, memory, {{0, cells, 0}, {{0, {2, 1}}}}),
            "sat\nb1\n#0\n0 [10] 1 m#0\n@0\n0 00 at@0\n#1\n1 1 drift#1\n@1\n0 10 at@1\n.\n");
}

}  // namespace
}  // namespace hone::test
