// Petri nets and decision diagrams, against a search of all markings.

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/analysis/engines/mdd/mdd.h"
#include "hone/checkers/certifier/diagram_checker.h"
#include "hone/formalisms/evidence/evidence.h"
#include "hone/formalisms/temporal.h"
#include "hone/tests/checkers/random_net.h"
#include "hone/tests/support/printers.h"
#include "hone/tests/support/process.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

using test::arc;
using test::place;
using test::pnml;
using test::RandomNet;
using testing::HasSubstr;

class Nets : public testing::Test, public test::Workbench {
 public:
  TransitionSystem net(const std::string& text, const std::string& property = "deadlock-free") {
    return std::get<TransitionSystem>(read_model(ctx, Source("n.PNML", text), {.property = property}));
  }

  std::mt19937_64 random{test_seed()};
};

TEST_F(Nets, CountsAndCtlAgreeWithBruteForce) {
  for (int round = 0; round < test_rounds(300); ++round) {
    const RandomNet model(random);
    SCOPED_TRACE(model.text());
    const TransitionSystem system = net(model.text());
    ReachableStates states(*z3, system,
                           {static_cast<MddOptions::Strategy>(round % 2),
                            static_cast<MddOptions::Order>(round / 2 % 2), round % 3 == 0 ? 1U : 0U});
    const auto checker = detail::DiagramChecker::of(ctx, system, states.invariant(), session.budget);
    ASSERT_EQ(checker->fault(), std::nullopt);
    const auto holds = [&](const char* text) {
      return checker->satisfies(read_formula(ctx, Source("f", text), system.variables, Logic::Ctl));
    };
    ASSERT_EQ(states.count(), std::ssize(model.reached));
    EXPECT_EQ(checker->exact_count(), states.count());
    EXPECT_EQ(holds("AG EF p0 > 0"), model.leading_to_token(false) == model.reached);
    EXPECT_EQ(holds("A[true U p0 > 0]"), model.leading_to_token(true).contains(model.start));
    EXPECT_EQ(holds("EF EG p0 = 0"), model.leading_to_token(true) != model.reached);
    EXPECT_EQ(holds("AG EX true"), !model.violates("deadlock-free"));
  }
}

TEST_F(Nets, VerdictsAgreeWithBruteForce) {
  const std::array<std::string, 3> properties{"deadlock-free", "1-safe", "invariant: p0 + 2 * p1 <= 5"};
  for (int round = 0; round < test_rounds(240); ++round) {
    const RandomNet model(random);
    const std::string& property = properties.at(round % 3);
    const Form form = net(model.text(), property);
    const Report report = verify(form, {{"engine", round % 10 == 0   ? "pdr"
                                                   : round % 10 == 1 ? "auto"
                                                                     : "mdd"},
                                        {"timeout", "60"}});
    ASSERT_EQ(report.verdict, model.violates(property) ? Verdict::Unsafe : Verdict::Safe)
        << report.reason << property << model.text();
    EXPECT_EQ(judge(form, read_evidence(ctx, form, Source("e", write_evidence(ctx, form, *report.evidence)))),
              "accepted");
  }
}

TEST_F(Nets, WalksAndTheStateEquationAreRightWhereTheyAnswer) {
  std::set<std::pair<int, Verdict>> answers;
  for (int round = 0; round < test_rounds(80); ++round) {
    const RandomNet model(random);
    const std::string property = round % 4 < 2 ? "deadlock-free" : "1-safe";
    const Report report =
        verify(net(model.text(), property), {{"engine", round % 2 == 0 ? "walk" : "state-equation"}});
    EXPECT_THAT(report.rejections, testing::IsEmpty());
    EXPECT_NE(report.verdict, model.violates(property) ? Verdict::Safe : Verdict::Unsafe) << model.text();
    answers.emplace(round % 2, report.verdict);
  }
  EXPECT_THAT(answers, testing::IsSupersetOf({std::pair(0, Verdict::Unsafe), std::pair(1, Verdict::Safe)}));
}

TEST_F(Nets, ADiagramOfAnotherNetIsRejected) {
  const std::string ring =
      "<transition id='t'/><transition id='u'/>" + arc("p0", "t") + arc("t", "p1") + arc("p1", "u");
  const Form form = net(pnml(place(0, 1) + place(1, 0) + ring + arc("u", "p0")), "1-safe");
  const Report report = verify(form, {{"engine", "mdd"}});
  EXPECT_EQ(report.certified_by, "the diagram checker");
  const Source file("e", write_evidence(ctx, form, report.evidence.value()));
  const auto against = [&](const Form& other) { return judge(other, read_evidence(ctx, other, file)); };
  EXPECT_THAT(against(net(pnml(place(0, 1) + place(1, 1) + ring + arc("u", "p0")), "1-safe")),
              HasSubstr("at the start"));
  EXPECT_THAT(against(net(pnml(place(0, 1) + place(1, 0) + ring + arc("u", "p0", 2)), "1-safe")),
              HasSubstr("transition 2 breaks"));
  EXPECT_THAT(against(net(pnml(place(0, 1) + place(1, 0) + ring + arc("u", "p0")), "invariant: p1 = 0")),
              HasSubstr("does not imply"));
}

TEST_F(Nets, ADiagramWithAStateTooManyGivesNoCount) {
  const TransitionSystem system = net(pnml(place(0, 2) + "<transition id='t'/>" + arc("p0", "t")));
  const Term tokens = system.variables[0].term;
  TransitionSystem fuller = system;
  fuller.init = ctx.eq(tokens, ctx.integer(3));
  const auto checker =
      detail::DiagramChecker::of(ctx, system, ReachableStates(*z3, fuller).invariant(), session.budget);
  EXPECT_EQ(checker->fault(), std::nullopt);
  EXPECT_EQ(checker->exact_count(), std::nullopt);
}

TEST_F(Nets, PlaceInvariantsDecideAnUnboundedNet) {
  const std::string text =
      pnml(place(0, 1) + place(1, 0) + place(2, 0) + "<transition id='t'/><transition id='u'/>" +
           arc("p0", "t") + arc("t", "p1") + arc("t", "p2") + arc("p1", "u") + arc("u", "p0"));
  EXPECT_EQ(verify(net(text), {{"engine", "kind"}, {"max-depth", "2"}}).verdict, Verdict::Safe);
  EXPECT_EQ(verify(net(text, "invariant: p2 < 20"), {{"timeout", "60"}}).verdict, Verdict::Unsafe);
}

TEST_F(Nets, TheDiagramEngineTakesFiniteStatePrograms) {
  EXPECT_EQ(verify(example("counter.cfa"), {{"engine", "mdd"}, {"timeout", "60"}}).verdict, Verdict::Safe);
  const Program wrong =
      cfa("var x : int init loc a loc b error loc e a -> b { x := 0 } b -> b { assume x < 9 x := x + 1 } b "
          "-> e { assume x = 7 }");
  EXPECT_EQ(verify(wrong, {{"engine", "mdd"}, {"timeout", "60"}}).verdict, Verdict::Unsafe);
}

TEST_F(Nets, BadInputIsNamedAndWhatIsNotModelledIsUnknown) {
  const auto error = [](const char* text) { return testing::ThrowsMessage<InputError>(HasSubstr(text)); };
  EXPECT_THAT([&] { net(pnml(place(0, 1) + place(0, 1))); }, error(":2:2: error: another has the id 'p0'"));
  EXPECT_THAT([&] { net(pnml(place(0, 1) + arc("p0", "t"))); }, error("no place or transition 't'"));
  EXPECT_THAT([&] { net(pnml(place(0, 1) + place(1, 1) + arc("p0", "p1"))); },
              error("joins a place and a transition"));
  EXPECT_THAT([&] { net(pnml(place(0, 1)), "live"); }, error("expected 'deadlock-free'"));
  EXPECT_THROW(net(pnml(place(0, 1) + "<transition id='t'/>" + arc("p0", "t", 1, "<type value='fluid'/>"))),
               Unsupported);
}

TEST_F(Nets, WhatOtherKindsOfNetAddIsNotPassedOver) {
  for (const char* addition :
       {"<place id='q' invariant='&lt; 3'/>",
        "<transition id='t'/><inputArc source='p0' target='t' inscription='[1,2]'/>",
        "<place id='q'><initialMarking><token><value>1</value></token></initialMarking></place>",
        "<transition id='t'><delay><interval><cn>2</cn><cn>3</cn></interval></delay></transition>",
        "<transition id='t'><priority><value>1</value></priority></transition><transition id='u'/>"})
    EXPECT_THROW(net(pnml(place(0, 1) + addition)), Unsupported) << addition;
}

TEST_F(Nets, TheCommandCountsPastSixtyFourBits) {
  std::string switches;
  for (std::size_t i = 0; i < 70; ++i)
    absl::StrAppend(&switches, place(i, 1), "<transition id='t", i, "'/>",
                    arc(absl::StrCat("p", i), absl::StrCat("t", i)));
  const test::Scratch files;
  const std::string file = files.write("n.xml", pnml(switches));
  EXPECT_THAT(test::Process({HONE_BINARY, "states", file, "--json", "--timeout", "60"}).wait().out,
              HasSubstr("\"1180591620717411303424\""));
  EXPECT_THAT(test::Process({HONE_BINARY, "check", file, "--ctl", "AF p3 = 0", "--timeout", "60"}).wait().out,
              testing::AllOf(testing::StartsWith("safe\n"), HasSubstr("checked by")));
}

}  // namespace
}  // namespace hone
