#include "hone/formalisms/precision_file.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/print.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

class PrecisionFile : public testing::Test {
 public:
  void declare(const std::string& name, Sort sort) { variables.push_back({ctx.variable(name, sort)}); }

  std::vector<std::string> stored_locations() {
    std::vector<std::string> locations;
    for (const LocatedHint& hint : read_precision(ctx, stored, variables)) locations.push_back(hint.location);
    return locations;
  }

  std::string error_in(const std::string& text) {
    try {
      read_precision(ctx, Source("p.json", text), variables);
    } catch (const InputError& error) {
      const std::string report = error.what();
      return report.substr(0, report.find('\n'));
    }
    return "accepted";
  }

  /// The hint is on line 3, after a good one whose text could mislead a search for it.
  std::string error_in_hint(const std::string& hint) {
    return error_in(R"({"format": "hone-precision", "version": 1, "hints": [
{"location": "\"],{:", "formula": "true", "variables": {}},
)" + hint + "]}");
  }

  Context ctx;
  std::vector<Variable> variables;
  Source stored = Source::from_file(HONE_SOURCE_DIR "/tests/formalisms/fixtures/precision-v1.json");
};

TEST_F(PrecisionFile, TheFirstVersionOpensAndIsWrittenAsItWas) {
  declare("x", Sort::integer());
  declare("y", Sort::integer());
  declare("w", Sort::bit_vector(8));
  declare("light", ctx.enum_sort("Light", {"Red", "Green"}));
  const std::vector<LocatedHint> hints = read_precision(ctx, stored, variables);
  ASSERT_EQ(hints.size(), 3);
  EXPECT_EQ(hints[0].hint.formula, ctx.le(variables[0].term, variables[1].term));
  EXPECT_EQ(hints[1].hint.variables, std::vector{variables[2].term});
  EXPECT_EQ(write_precision(ctx, hints), stored.text());
  EXPECT_TRUE(read_precision(ctx, Source("none", write_precision(ctx, {})), variables).empty());
}

TEST_F(PrecisionFile, RandomFormulasKeepTheirMeaning) {
  RandomTerms random(ctx, test_seed(), {RandomTerms::varied_sorts(ctx), false, [](Op op) {
                                          return op != Op::Forall && op != Op::Exists;
                                        }});
  std::vector<LocatedHint> hints;
  for (int i = 0; i < test_rounds(100); ++i) {
    const Term formula = random.term(Sort::boolean(), 3);
    hints.push_back({"place \"" + std::to_string(i), {formula, variables_of(ctx, formula)}});
  }
  const Valuation values = random.valuation();
  for (const auto& [variable, value] : values) variables.push_back({variable});
  const std::vector<LocatedHint> read =
      read_precision(ctx, Source("p", write_precision(ctx, hints)), variables);
  ASSERT_EQ(read.size(), hints.size());
  Evaluator evaluate(ctx, values);
  for (std::size_t i = 0; i < hints.size(); ++i) {
    EXPECT_EQ(read[i].location, hints[i].location);
    EXPECT_EQ(read[i].hint.variables, hints[i].hint.variables);
    EXPECT_EQ(evaluate(read[i].hint.formula), evaluate(hints[i].hint.formula))
        << to_smtlib(ctx, hints[i].hint.formula);
  }
}

TEST_F(PrecisionFile, HintsAboutWhatHasChangedArePassedOver) {
  declare("x", Sort::integer());
  declare("w", Sort::bit_vector(16));
  declare("light", ctx.enum_sort("Light", {"Amber", "Green"}));
  EXPECT_THAT(stored_locations(), testing::IsEmpty());
  declare("y", Sort::integer());
  EXPECT_THAT(stored_locations(), testing::ElementsAre("head"));
}

TEST_F(PrecisionFile, AHintAboutNamesakesIsNotWritten) {
  declare("x", Sort::integer());
  const Term other = ctx.variable("x", Sort::boolean());
  const std::vector<LocatedHint> hints{{"both", {other, {variables[0].term, other}}},
                                       {"one", {kTrue, {variables[0].term}}}};
  const auto read = read_precision(ctx, Source("p", write_precision(ctx, hints)), variables);
  ASSERT_EQ(read.size(), 1);
  EXPECT_EQ(read[0].location, "one");
}

TEST_F(PrecisionFile, ErrorsHaveALineAndAColumn) {
  using testing::StartsWith;
  declare("x", Sort::integer());
  EXPECT_THAT(error_in("{\n  \"format\" 1}"), StartsWith("p.json:2:12: error: this is not JSON"));
  EXPECT_EQ(error_in(" []"), "p.json:1:2: error: the file must be a JSON object");
  EXPECT_THAT(error_in(R"({"format": "hone-evidence"})"), StartsWith("p.json:1:12: error: 'format' is not"));
  EXPECT_EQ(error_in(R"({"format": "hone-precision", "version": 2})"),
            "p.json:1:41: error: 'version' is 2, but this hone reads version 1; use a newer hone");
  EXPECT_EQ(error_in(R"({"format": "hone-precision", "version": 1})"),
            "p.json:1:1: error: the file has no 'hints'");
  EXPECT_THAT(error_in_hint("7"), StartsWith("p.json:3:1: error: "));
  EXPECT_EQ(error_in_hint(R"({"location": 1})"), "p.json:3:14: error: 'location' must be a string");
  EXPECT_EQ(error_in_hint(R"({"location": "a", "variables": {"gone": "Int"}})"),
            "p.json:3:1: error: 'hints' has no 'formula'");
  const auto with_formula = [&](const std::string& formula) {
    return error_in_hint(R"({"formula": ")" + formula + R"(", "location": "a", "variables": {}})");
  };
  EXPECT_THAT(with_formula("(< 1"), StartsWith("p.json:3:13: error: 'formula' is not SMT-LIB"));
  EXPECT_THAT(with_formula("(+ 1 2)"), StartsWith("p.json:3:13: error: 'formula'"));
  EXPECT_EQ(with_formula("(< x 2)"), "p.json:3:13: error: 'formula' mentions 'x', which 'variables' lacks");
}

}  // namespace
}  // namespace hone
