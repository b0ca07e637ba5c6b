// Parts that are registered from outside, and what the members of a portfolio share.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "hone/analysis/domains/predicate.h"
#include "hone/analysis/engines/pdr.h"
#include "hone/checkers/c_verifier.h"
#include "hone/tests/support/process.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

template <class Model>
class Scripted final : public Engine<Model> {
 public:
  explicit Scripted(std::function<Result<Model>()> script) : script_(std::move(script)) {}
  Result<Model> check() override { return script_(); }

 private:
  std::function<Result<Model>()> script_;
};

template <class Model>
MakeEngine<Model> scripted(const std::function<Result<Model>(const Model&, const EngineContext&)>& script) {
  return [script](const Model& model, const EngineContext& context) {
    return std::make_unique<Scripted<Model>>([&, script] { return script(model, context); });
  };
}

class Registered : public testing::Test, public Workbench {
 public:
  Registry registry = builtin_registry();
  Form counter = example("counter.cfa");
};

TEST_F(Registered, AnEngineGetsItsFormAndItsOptionsAndIsNamedInTheReport) {
  std::string seen;
  registry.engines.push_back({.name = "mine",
                              .on_clauses =
                                  [&](const HornSystem& system, const EngineContext& context) {
                                    seen = context.options.value("effort");
                                    return make_pdr_engine(context.backend, system);
                                  },
                              .options = {{"effort", "N", "How hard it tries", "3"}}});
  Report report = verify(counter, Options(registry).set("engine", "MINE"));
  EXPECT_TRUE(report.verdict == Verdict::Safe && report.certified) << report.reason;
  EXPECT_EQ(report.engine + " " + seen, "mine 3");
  report = verify(counter, Options(registry).set("portfolio", "engine=mine effort=9"));
  EXPECT_EQ(report.configuration + " " + seen, "engine=mine effort=9 9");
  EXPECT_THAT(verify(read_model(ctx, Source::from_file(HONE_SOURCE_DIR "/examples/models/lamp.tck"),
                                {.property = "bright,away"}),
                     Options(registry).set("engine", "mine"))
                  .reason,
              HasSubstr("clocks, for the engine mine"));
}

TEST_F(Registered, AnEngineRacesTheOthersAndItsFalseProofIsRejected) {
  std::erase_if(registry.engines, [](const EngineRow& row) { return row.name != "simulate"; });
  registry.engines.push_back(
      {.name = "liar",
       .on_program = scripted<Program>([](const Program& /*model*/, const EngineContext& /*context*/) {
         return Safe<Program::Invariant>{};
       })});
  const Report report = verify(example("overflow.cfa"), Options(registry));
  EXPECT_EQ(report.verdict, Verdict::Unknown);
  EXPECT_THAT(report.rejections, testing::ElementsAre(HasSubstr("liar")));
}

TEST_F(Registered, ARowThatCannotBeUsedIsRefused) {
  const auto with = [&](const DomainRow& row) {
    return [this, row] {
      Registry copy = registry;
      copy.domains.push_back(row);
      const Options options(copy);
    };
  };
  const auto make = registry.domains[0].make;
  EXPECT_THAT(with({"expl", "", make}), ThrowsMessage<std::invalid_argument>(HasSubstr("two rows")));
  EXPECT_THAT(with({"My Domain", "", make}), ThrowsMessage<std::invalid_argument>(HasSubstr("lower-case")));
  EXPECT_THAT(with({"mine", "", nullptr}), ThrowsMessage<std::invalid_argument>(HasSubstr("no factory")));
  EXPECT_THAT(with({"mine", "", make, {{"timeout", "N", "Mine"}}}),
              ThrowsMessage<std::invalid_argument>(HasSubstr("already")));
}

TEST_F(Registered, AnExtensionRunsOnCAndIsNeverDropped) {
  int made = 0;
  const Extensions own{.domain = [&](Backend& backend) {
    ++made;
    return AnyDomain(PredicateDomain(backend));
  }};
  const c::Task task{.files = {{"t.c",
                                "void reach_error(void); int main(void) { int x = 0; while (x < 3) x++; if "
                                "(x > 3) reach_error(); }"}}};
  const Report report = check_c(session, task, {}, own).report;
  EXPECT_EQ(report.verdict, Verdict::Safe) << report.reason;
  EXPECT_THAT(report.configuration, HasSubstr("domain=custom"));
  EXPECT_GT(made, 0);
  EXPECT_THAT([&] { verify(counter, {{"abstractor", "impact"}}, own); },
              ThrowsMessage<InputError>(HasSubstr("Impact has no domain")));
  EXPECT_THAT([&] { verify(counter, {{"engine", "pdr"}}, own); },
              ThrowsMessage<InputError>(HasSubstr("would use the domain")));
}

TEST_F(Registered, AFormatGetsItsOwnOptionsWhichNoOtherTakes) {
  registry.formats.push_back(
      {.name = "limit",
       .extensions = {".limit"},
       .read =
           [](Context& in, const Source& /*source*/, const ReadOptions& options) {
             return Problem(in,
                            TransitionSystem{.bad = options.values.at("fails") == "true" ? kTrue : kFalse});
           },
       .options = {{"fails", "", "Make every state bad"}}});
  const auto verdict = [&](const Source& source, const Options& options) {
    return Verifier(session, options).check(read_problem(session, source, options)).verdict();
  };
  EXPECT_EQ(verdict(Source("a.LIMIT", "text"), Options(registry)), Verdict::Safe);
  EXPECT_EQ(verdict(Source("a.limit", "text"), Options(registry).set("fails")), Verdict::Unsafe);
  EXPECT_THAT([&] { verdict(Source("a.cfa", "text"), Options(registry).set("fails")); },
              ThrowsMessage<InputError>(HasSubstr("only to the format limit")));
}

TEST_F(Registered, PdrTakesATrueLemmaFromAnotherMemberAndNoFalseOne) {
  // Without a conjecture, PDR would count its way to 1001.
  const auto run = [&](int most, int start) {
    const Form system =
        horn(absl::StrCat("(declare-fun p (Int Int) Bool) (assert (p 0 ", start,
                          "))"
                          "(assert (forall ((x Int) (y Int)) (=> (p x y) (p (+ x 1) (+ y 1)))))"
                          "(assert (forall ((x Int) (y Int)) (=> (and (p x y) (= x ",
                          most, ") (not (= y ", most, "))) false)))"));
    Registry own = registry;
    own.engines.push_back(
        {.name = "oracle",
         .on_clauses = scripted<HornSystem>([&](const HornSystem& model, const EngineContext& context) {
           const auto& parameters = model.predicates[0].parameters;
           context.lemmas.send(HornSystem::Invariant{{ctx.eq(parameters[0], parameters[1])}});
           return Unknown{"it only sends a lemma"};
         })});
    session.stats.counts["pdr.lemmas_taken"] = 0;
    const Report report =
        verify(system, Options(own).set("simplify", "none").set("portfolio", "engine=oracle; engine=pdr"));
    EXPECT_THAT(report.rejections, testing::IsEmpty());
    return std::pair(report.verdict, session.stats.counts["pdr.lemmas_taken"]);
  };
  EXPECT_THAT(run(1001, 0), testing::Pair(Verdict::Safe, 1));
  EXPECT_THAT(run(4, 1), testing::Pair(Verdict::Unsafe, 0));
}

nlohmann::json report_of(std::vector<std::string> words) {
  words.insert(words.begin(), {HONE_BINARY, "check", "--json"});
  return nlohmann::json::parse(Process(words).wait().out);
}

TEST(Sharing, ForkedMembersGuessInvariantsOnce) {
  // None of them can go deep enough, so all three hand in their statistics.
  const Scratch scratch;
  const std::string model =
      scratch.write("m.cfa", R"(main process m { var x : int  init loc a  loc b  error loc e
      a -> b { x := 0 }  b -> b { x := x + 1 }  b -> e { assume x = 900 } })");
  const nlohmann::json report = report_of({model, "--guess-invariants", "on", "--max-depth", "3",
                                           "--portfolio", "engine=bmc; engine=kind; engine=imc"});
  EXPECT_EQ(report["stats"]["counts"]["workers.started"], 3);
  EXPECT_EQ(report["stats"]["counts"]["invariants.received"], 2);
}

TEST(Sharing, ASavedPrecisionSparesTheRefinements) {
  const Scratch scratch;
  const std::string model = HONE_SOURCE_DIR "/examples/models/counter.cfa";
  for (const char* granularity : {"global", "local"}) {
    const auto iterations = [&](const char* option) {
      const nlohmann::json report = report_of({model, "--domain", "pred-cart", "--refinement", "seq-itp",
                                               "--granularity", granularity, option, scratch.path("p.json")});
      EXPECT_EQ(report["verdict"], "safe");
      return report["stats"]["counts"]["cegar.iterations"].get<int>();
    };
    EXPECT_GT(iterations("--save-precision"), 1);
    EXPECT_EQ(iterations("--load-precision"), 1);
  }
}

}  // namespace
}  // namespace hone::test
