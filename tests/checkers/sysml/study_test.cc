// The pieces of `verify` that a program can call.

#include "hone/checkers/sysml/study.h"

#include "hone/tests/checkers/sysml/support.h"

namespace hone::sysml::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kStudied = R"(enum def Gear { low; high; }
  part def Lift { attribute load : MassValue = 200 [kg]; attribute gear : Gear; attribute n : Natural; attribute share = load / n;
    assert constraint rated { load <= 0.5 [t] or gear == Gear::high } assert constraint fair { share >= 0 } }
  state def Tank { attribute level : Integer := 0; entry; then s; state s; accept add : Natural do assign level := level + add then s;
    accept after 5 do assign level := 0 then s; assert constraint cap { level <= 10 } })";

TEST(SysmlStudy, JudgesBindingsAndFindsDomainsAndBoundaries) {
  Session session;
  Study study(session, model_of(kStudied), {{"scope", "Lift"}, {"free", "load,gear,n"}});
  const Measure one{"n", Number(1)};
  EXPECT_THAT(study.judge({one}).violations, IsEmpty());
  const Judgement heavy = study.judge({{"load", Number(501)}, one});
  EXPECT_THAT(heavy.violations, ElementsAre("rated"));
  EXPECT_THAT(texts_of(heavy.values), Contains("share = 501 [kg]"));
  EXPECT_THAT(study.judge({{"load", Number(501)}, {"gear", std::string("high")}, one}).violations, IsEmpty());
  EXPECT_THAT(study.judge({}).errors, ElementsAre(HasSubstr("division by zero")));
  EXPECT_EQ(study.judge({}).checks.at(1).outcome, Judgement::Check::Outcome::Unknown);
  EXPECT_THAT(study.domains().at(1).literals, ElementsAre("low", "high"));
  EXPECT_THAT(study.boundaries({one}), ElementsAre(Field(&Boundary::value, 500), Field(&Boundary::value, 0)));
  for (const Measure& bad : {Measure{"n", Number(-1)}, Measure{"share", Number(1)}, Measure{"gear", true},
                             Measure{"load", Number(1), "g"}})
    EXPECT_THROW(study.judge({bad}), InputError) << bad.name;
}

TEST(SysmlStudy, NamesTheEventsOfAMachineAndReplaysThem) {
  Session session;
  Study study(session, model_of(kStudied), {{"scope", "Tank"}});
  EXPECT_THAT(study.events(), testing::IsSupersetOf({Event("Natural(add = 1)"), Event(Number(5))}));
  EXPECT_THAT(study.judge({}, {"Natural(add = 7)", "Natural(add = 4)"}).violations, ElementsAre("cap"));
  EXPECT_THAT(study.judge({}, {"Natural(add = 7)", Number(5), "Natural(add = 4)"}).violations, IsEmpty());
  EXPECT_THROW(study.judge({}, {"Natural(add = -1)"}), InputError);
  EXPECT_THROW(Study(session, model_of(kStudied), {}), InputError);
}

TEST(SysmlReports, RepeatFromTheirOwnOptions) {
  const Model model = model_of(kStudied);
  for (const Report& report : verify_all(
           model, {{"max-examples", "7"}, {"fallback", "-2.5:900"}, {"free", "load"}, {"seed", "3"}})) {
    const Report again = verify_all(model, report.options).at(0);
    EXPECT_EQ(again.options, report.options);
    EXPECT_EQ(again.evaluated, report.evaluated);
    EXPECT_EQ(again.individuals, report.individuals);
  }
}

TEST(SysmlReports, AViolationIsToldAtOnceAndOutlastsALimit) {
  Session session;
  Words told;
  const std::vector<Report> reports =
      verify(session, model_of(kStudied), {{"free", "load"}}, [&](std::span<const Report> so_far) {
        told = so_far[0].violations;
        session.budget.cancel();
      });
  ASSERT_EQ(told.size(), 1);
  EXPECT_EQ(reports.at(0).violations, told);
  EXPECT_FALSE(reports.at(1).is_conclusive);
}

TEST(SysmlReports, AnEndlessScopeLeavesTimeForTheNext) {
  const std::vector<Report> reports =
      verify_all(model_of("part def Slow { attribute x : Real; assert constraint { x == x } } part def Quick "
                          "{ assert constraint c { false } }"),
                 {{"max-examples", "1000000000000"}, {"timeout", "1"}});
  EXPECT_THAT(reports.at(0).gaps, Contains("time limit reached"));
  EXPECT_THAT(reports.at(1).violations, ElementsAre("c"));
}

}  // namespace
}  // namespace hone::sysml::test
