#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/formalisms/horn_writer.h"
#include "hone/tests/checkers/stored_verdict.h"
#include "hone/tests/support/process.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

using testing::HasSubstr;

/// An infinite word over 0 to 3, and the direct meaning of formulas on it.
class Word {
 public:
  struct Formula {
    std::string text;
    std::vector<bool> holds;  ///< At each place.
  };

  explicit Word(std::mt19937_64& random)
      : random_(random), letters_(1 + random() % 5), loop_from_(random() % letters_.size()) {
    for (std::uint64_t& letter : letters_) letter = random() % 4;
  }

  std::string cfa() const {
    std::string locations = "main process p { var w : int init loc l0 ";
    std::string edges;
    for (std::size_t i = 0; i < letters_.size(); ++i) {
      if (i > 0) locations += "loc l" + std::to_string(i) + " ";
      edges += "l" + std::to_string(i) + " -> l" + std::to_string(next(i)) +
               " { w := " + std::to_string(letters_[i]) + " } ";
    }
    return locations + edges + "}";
  }

  Formula formula(int depth) {
    if (depth == 0) {
      const std::uint64_t letter = random_() % 4;
      return random_() % 2 == 0
                 ? made("w = " + std::to_string(letter), false,
                        [&](std::size_t i, bool) { return letters_[i] == letter; })
                 : made("w >= 2", false, [&](std::size_t i, bool) { return letters_[i] >= 2; });
    }
    const Formula a = formula(depth - 1);
    const Formula b = formula(static_cast<int>(random_() % depth));
    const std::vector<bool>& p = a.holds;
    const std::vector<bool>& q = b.holds;
    switch (random_() % 10) {
      case 0: return made("not " + a.text, false, [&](std::size_t i, bool) { return !p[i]; });
      case 1:
        return made(a.text + " and " + b.text, false, [&](std::size_t i, bool) { return p[i] && q[i]; });
      case 2: return made(a.text + " || " + b.text, false, [&](std::size_t i, bool) { return p[i] || q[i]; });
      case 3:
        return made(a.text + " -> " + b.text, false, [&](std::size_t i, bool) { return !p[i] || q[i]; });
      case 4: return made("X " + a.text, false, [&](std::size_t i, bool) { return p[next(i)]; });
      case 5: return made("F " + a.text, false, [&](std::size_t i, bool later) { return p[i] || later; });
      case 6: return made("G " + a.text, true, [&](std::size_t i, bool later) { return p[i] && later; });
      case 7:
        return made(a.text + " U " + b.text, false,
                    [&](std::size_t i, bool later) { return q[i] || (p[i] && later); });
      case 8:
        return made(a.text + " W " + b.text, true,
                    [&](std::size_t i, bool later) { return q[i] || (p[i] && later); });
      default:
        return made(a.text + " R " + b.text, true,
                    [&](std::size_t i, bool later) { return q[i] && (p[i] || later); });
    }
  }

 private:
  std::size_t next(std::size_t i) const { return i + 1 < letters_.size() ? i + 1 : loop_from_; }

  /// The greatest or the least fixed point of the rule.
  Formula made(const std::string& text, bool is_greatest,
               const std::function<bool(std::size_t, bool)>& rule) const {
    std::vector<bool> holds(letters_.size(), is_greatest);
    for (std::size_t round = 0; round <= holds.size(); ++round) {
      for (std::size_t i = 0; i < holds.size(); ++i) holds[i] = rule(i, holds[next(i)]);
    }
    return {"(" + text + ")", holds};
  }

  std::mt19937_64& random_;
  std::vector<std::uint64_t> letters_;
  std::size_t loop_from_;
};

constexpr auto kLight = R"(type Colour : { Red, Green }
var light : Colour = Red
var waited : integer = 0
trans { assume light == Red && waited < 3; waited := waited + 1; } or { assume waited == 3; light := Green; waited := 0; }
   or { assume light == Green; light := Red; }
init {} env {})";

class Liveness : public testing::Test, public test::Workbench {
 public:
  Form with_ltl(const std::string& name, const std::string& model, const std::string& ltl) {
    return read_model(ctx, Source(name, model), {.ltl = ltl});
  }

  Verdict decide(const Form& form, const Options& options = {}) {
    return stored_verdict(*this, form, options);
  }
};

TEST_F(Liveness, TranslationAgreesWithDirectEvaluation) {
  std::mt19937_64 random(test_seed());
  for (int round = 0; round < test_rounds(240); ++round) {
    Word word(random);
    const Word::Formula formula = word.formula(1 + round % 3);
    Options options{{"domain", "expl"}, {"initprec", "allvars"}, {"refinement", "seq-itp"}};
    if (round % 4 == 1)
      options = {{"domain", "pred-split"}, {"refinement", "seq-itp"}, {"lasso-check", "unrolling"}};
    if (round % 4 == 2)
      options = {{"domain", "pred-cart"}, {"refinement", "seq-itp"}, {"cycle-search", "nested"}};
    if (round % 8 == 3) options = {{"engine", formula.holds[0] ? "pdr" : "bmc"}};
    ASSERT_EQ(decide(with_ltl("w.cfa", word.cfa(), formula.text), options),
              formula.holds[0] ? Verdict::Safe : Verdict::Unsafe)
        << round << ": " << formula.text << " on " << word.cfa();
  }
}

TEST_F(Liveness, TheWordStartsAfterTheFirstStep) {
  const std::string once = "main process p { var x : int init loc a loc b a -> b { x := 1 x := 2 } ";
  EXPECT_EQ(decide(with_ltl("m.cfa", once + "b -> b { } }", "x = 1 and X G x == 2")), Verdict::Safe);
  EXPECT_EQ(decide(with_ltl("m.cfa", once + "b -> b { } }", "G x = 2")), Verdict::Unsafe);
  EXPECT_EQ(decide(with_ltl("m.cfa", once + "}", "x = 1 and X G x == 2")), Verdict::Safe);
  const std::string toggle =
      "specification s { property p : { var b : bool initial b transition b' = not b } models G(true) }";
  EXPECT_EQ(decide(with_ltl("m.system", toggle, "b & G (b <-> X !b)")), Verdict::Safe);
  EXPECT_EQ(decide(with_ltl("m.system", toggle, "F G b")), Verdict::Unsafe);
}

TEST_F(Liveness, EnumerationLiteralsAreBareOrQualified) {
  EXPECT_EQ(decide(with_ltl("m.xsts", kLight, "G F light = Colour.Red")), Verdict::Safe);
  EXPECT_EQ(decide(with_ltl("m.xsts", kLight, "G (waited = 1 -> F Green == light)")), Verdict::Safe);
  EXPECT_EQ(decide(with_ltl("m.xsts", kLight, "F G light = Red")), Verdict::Unsafe);
}

TEST_F(Liveness, AFormulaMeansWhatTheModelWouldMeanByIt) {
  const std::string quarter = "main process p { var r : rat init loc a loc b a -> b { r := 1 % 4 } }";
  EXPECT_EQ(decide(with_ltl("m.cfa", quarter, "G r < 1.0/2.0")), Verdict::Safe);
  for (const char* ltl : {"G r < 1/2", "G 1 % 4 = r"})
    EXPECT_THROW(with_ltl("m.cfa", quarter, ltl), InputError);
  const std::string equal =
      "main process p { var f : fp[5,11] var g : fp[5,11] init loc a loc b a -> b { assume f = g } a -> b { "
      "assume f /= g } }";
  EXPECT_EQ(decide(with_ltl("m.cfa", equal, "G f = f")), Verdict::Unsafe);
  const std::string hidden = "var x : int main process p { var x : int init loc a loc b a -> b { x := 1 } }";
  EXPECT_THROW(with_ltl("m.cfa", hidden, "G x = 1"), InputError);
  EXPECT_EQ(decide(with_ltl("m.cfa", hidden, "G x#2 = 1")), Verdict::Safe);
  const std::string local =
      "type C : { Red, Blue } var c : C = Red trans { local var Red : C = Blue; } init {} env {}";
  EXPECT_EQ(decide(with_ltl("m.xsts", local, "G c = Red")), Verdict::Safe);
  const std::string net = "<pnml><net id='n'><place id='1'/><place id='p'/><place id='p-2'/></net></pnml>";
  for (const char* ltl : {"G 1 <= 2", "G p + 1 = 1", "G p-2 < 1"})
    EXPECT_THROW(with_ltl("m.pnml", net, ltl), InputError);
  EXPECT_EQ(decide(with_ltl("m.pnml", net, "G '1' + 'p-2' + p - 2 + 01 < 1")), Verdict::Safe);
}

TEST_F(Liveness, ThatNoStateRepeatsIsNoProof) {
  const Form rising = with_ltl(
      "m.cfa", "main process p { var x : int init loc a loc b a -> b { x := 0 } b -> b { x := x + 1 } }",
      "F x < 0");
  EXPECT_EQ(decide(rising, {{"portfolio", "engine=pdr liveness=to-safety"}}), Verdict::Unknown);
  EXPECT_EQ(decide(rising, {{"portfolio", "engine=pdr liveness=counting max-depth=3"}}), Verdict::Unknown);
  EXPECT_THROW(write_horn(ctx, rising, session.budget), Unsupported);
}

TEST_F(Liveness, TamperedEvidenceIsRejected) {
  const Form failing = with_ltl("m.xsts", kLight, "F G light = Red");
  hone::Run lasso = std::get<hone::Run>(verify(failing).evidence.value());
  EXPECT_THAT(explain(ctx, failing, lasso), HasSubstr("repeat for ever"));
  for (const std::size_t start : {std::size_t{0}, *lasso.loop_from + 4, lasso.steps.size()}) {
    lasso.loop_from = start;
    EXPECT_THAT(judge(failing, lasso), HasSubstr("the loop"));
  }
  // As a proof of safety this would do, since there is no error location.
  Program::Invariant anything;
  for (LocationId id = 0; id < std::get<Program>(failing).locations.size(); ++id) anything.at[id] = kTrue;
  EXPECT_NE(judge(failing, anything), "accepted");
}

TEST_F(Liveness, AnAutomatonGivesTheViolations) {
  const test::Scratch files;
  const std::string stuck = files.write(
      "a.hoa",
      "HOA: v1\r\nStates: 2\r\nStart: 0\r\nAP: 1 \"p\"\r\nacc-name: Buchi\r\nAcceptance: 1 Inf(0)\r\n"
      "--BODY--\r\nState: 0\r\n[t] 0\r\n[0] 1\r\nState: 1 {0} /* é */\r\n[0] 1\r\n--END--");
  const auto with_atom = [&](const std::string& atom) {
    return read_model(ctx, Source("m.xsts", kLight), {.hoa = stuck, .atoms = {atom}});
  };
  EXPECT_EQ(decide(with_atom("p=light = Red")), Verdict::Safe);
  EXPECT_EQ(decide(with_atom("p=waited < 4")), Verdict::Unsafe);
  EXPECT_THROW(with_atom("q=true"), InputError);
}

TEST_F(Liveness, BadFormulasAreNamedWithTheirPosition) {
  for (const auto& [ltl, message] : std::map<std::string, std::string>{{"G (waited = 1", "--ltl:1:14"},
                                                                       {"F blue", "--ltl:1:3"},
                                                                       {"G waited", "--ltl:1:3"},
                                                                       {"AG true", "no path quantifiers"}}) {
    const std::string& text = ltl;
    EXPECT_THAT([&] { with_ltl("m.xsts", kLight, text); },
                testing::ThrowsMessage<InputError>(HasSubstr(message)));
  }
  EXPECT_THROW(with_ltl("m.smt2", "(set-logic HORN)", "G true"), InputError);
}

TEST_F(Liveness, JusticeHoldsUnderFairness) {
  // The latch is set for good by the input. The property fails if it can stay clear.
  const std::string aiger = "2\n4 7\n1\n5\n";
  EXPECT_EQ(decide(read_model(ctx, Source("m.aag", "aag 3 1 1 0 1 0 0 1 0\n" + aiger + "6 3 5\n"))),
            Verdict::Unsafe);
  EXPECT_EQ(decide(read_model(ctx, Source("m.aag", "aag 3 1 1 0 1 0 0 1 1\n" + aiger + "2\n6 3 5\n"))),
            Verdict::Safe);
  const std::string counter =
      "1 sort bitvec 1\n2 sort bitvec 3\n3 zero 2\n4 state 2\n5 init 2 4 3\n6 inc 2 4\n7 redand 1 4\n";
  EXPECT_EQ(decide(read_model(ctx, Source("m.btor2", counter + "8 next 2 4 6\n9 justice 2 7 -7\n"))),
            Verdict::Unsafe);
  EXPECT_EQ(
      decide(read_model(ctx, Source("m.btor2", counter + "8 ite 2 7 4 6\n9 next 2 4 8\n10 justice 1 -7\n"))),
      Verdict::Safe);
}

TEST_F(Liveness, StoredEvidenceOfVersionOneIsAccepted) {
  const std::string models = HONE_SOURCE_DIR "/examples/models/";
  const std::string fixtures = HONE_SOURCE_DIR "/tests/checkers/fixtures/";
  const auto stored = [&](const std::string& model, const ReadOptions& options, const char* file) {
    const Form form = read_model(ctx, Source::from_file(model), options);
    return judge(form, read_evidence(ctx, form, Source::from_file(fixtures + file)));
  };
  EXPECT_EQ(stored(models + "crossing.xsts", {.ltl = "G F train = Far"}, "lasso-v1.json"), "accepted");
  EXPECT_EQ(stored(models + "crossing.xsts", {.ltl = "G (gate = Closing -> F gate != Closing)"},
                   "acceptances-v1.json"),
            "accepted");
  EXPECT_EQ(stored(models + "mutex.pnml", {}, "diagram-v1.json"), "accepted");
  EXPECT_EQ(stored(fixtures + "ticking.xta", {.property = "P.a --> P.b"}, "watched-v1.json"), "accepted");
  EXPECT_EQ(stored(fixtures + "ticking.xta", {.property = "E[] true"}, "timed-lasso-v1.json"), "accepted");
}

TEST_F(Liveness, AJusticeWitnessEndsBeforeAStateRepeats) {
  const test::Scratch files;
  const std::string toggle = files.write("m.aag", "aag 1 0 1 0 0 0 0 1 0\n2 3\n1\n2\n");
  const test::Outcome outcome =
      test::Process({HONE_BINARY, "check", toggle, "--output", "hwmcc", "--timeout", "60"}).wait();
  EXPECT_THAT(outcome.out, testing::MatchesRegex("sat\n1\nj0\n0\n\n\n+\\.\n"));
}

}  // namespace
}  // namespace hone
