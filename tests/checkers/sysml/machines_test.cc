// The sequences tier, and what state machines mean.

#include "hone/tests/checkers/sysml/support.h"

namespace hone::sysml::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

Report machine(const std::string& body, const Flags& flags = {}) {
  return check("state def P { attribute n : Integer := 0; " + body + " }", flags);
}

std::string counting_to(int limit) {
  return "entry; then a; state a; accept go then b; state b { entry assign n := n + 1; } accept back then a; "
         "assert constraint c { n < " +
         std::to_string(limit) + " }";
}

TEST(SysmlSequences, FindsAShortestOne) {
  EXPECT_THAT(events_of(machine(counting_to(2))), ElementsAre("go", "back", "go"));
}

TEST(SysmlSequences, TheEnginesFindOneBeyondTheSearch) {
  EXPECT_THAT(events_of(machine(counting_to(30))), SizeIs(59));
}

TEST(SysmlSequences, TheEnginesProveAnUnboundedMachine) {
  const Report report = machine(
      "entry; then a; state a; accept go do assign n := n + 2 then a; assert constraint c { n != 7 }");
  EXPECT_EQ(report.status, Status::Proven);
  EXPECT_THAT(proofs_of(report), ElementsAre("c: proven-safe"));
}

TEST(SysmlSequences, ATransitionExitsThenActsThenEnters) {
  const Report report = machine(R"(entry; then a;
    state a { entry; then a1; state a1 { exit assign n := 10 * n + 1; } exit assign n := 10 * n + 2; }
    accept go do assign n := 10 * n + 3 then b.b2;
    state b { entry assign n := 10 * n + 4; then b1; do assign n := 10 * n + 5; state b1; state b2 { entry assign n := 10 * n + 6; } }
    assert constraint c { n == 0 })");
  EXPECT_THAT(texts_of(report.counterexamples.at(0).values), ElementsAre("n = 123456"));
}

TEST(SysmlSequences, TheInnermostStateTakesAnEventFirst) {
  const Report report = machine(R"(entry; then a;
    state a { entry; then a1; state a1; accept go then a2; state a2; }
    accept go then b; state b { assert constraint c { false } })");
  EXPECT_THAT(events_of(report), ElementsAre("go", "go"));
}

TEST(SysmlSequences, EveryRegionGetsTheEventUntilOneLeaves) {
  const auto with_first_target = [](const std::string& target) {
    return machine(
        "entry; then both; state both parallel { state x { entry; then x1; state x1; accept go then " +
        target +
        "; state x2; } state y { entry; then y1; state y1; accept go do assign n := 1 then y1; } } "
        "state away; assert constraint c { n == 0 }");
  };
  EXPECT_THAT(events_of(with_first_target("x2")), ElementsAre("go"));
  EXPECT_THAT(with_first_target("away").violations, IsEmpty());
  EXPECT_THAT(with_first_target("away").gaps, ElementsAre(HasSubstr("in either order")));
}

TEST(SysmlSequences, AStateThatIsPassedThroughIsChecked) {
  const std::string passing =
      "entry; then a; state a; accept go do assign n := 9 then b; state b { assert constraint within { n < 5 "
      "} } "
      "accept when n > 5 do assign n := 0 then a; assert constraint around { n == 0 }";
  for (const char* steps : {"20", "0"}) {
    const Report report = machine(passing, {{"max-steps", steps}});
    EXPECT_THAT(report.violations, testing::UnorderedElementsAre("within", "around"));
    EXPECT_THAT(events_of(report), ElementsAre("go"));
  }
  EXPECT_THAT(machine(R"(entry; then both; state away; state both parallel {
      state x { entry; then x1; state x1; accept go then x2; state x2 { assert constraint c { false } } }
      state y { entry; then y1; state y1; accept go then away; } })")
                  .errors,
              ElementsAre(HasSubstr("within one step")));
  EXPECT_THAT(machine("entry; then a; state a; transition first a then a; assert constraint { true }").errors,
              ElementsAre(HasSubstr("does not come to rest")));
}

TEST(SysmlSequences, AfterCountsFromEntryAndAtFromTheStart) {
  const std::string start =
      "entry; then a; state a; accept after 1 [min] then b; state bad { assert constraint c { false } } "
      "state b; ";
  const auto time_of = [](const Report& report) {
    Number total;
    for (const Event& event : report.counterexamples.at(0).events) total += std::get<Number>(event);
    return total;
  };
  EXPECT_EQ(time_of(machine(start + "accept after 100 then bad;")), 160);
  EXPECT_EQ(time_of(machine(start + "accept at 100 then bad;")), 100);
  EXPECT_EQ(machine(start + "accept after 5 then a; accept after 6 then bad;").status, Status::Proven);
}

TEST(SysmlSequences, TheEnginesTryAdvancesBetweenDeadlines) {
  // The two timers run out one second apart only if `go` comes after half a second.
  const Report report = machine(R"(entry; then all2; state all2 parallel {
      state x { entry; then x1; state x1; accept after 10 do assign n := 1 then x2; state x2; accept after 1 do assign n := 2 then x3; state x3; }
      state y { entry; then y1; state y1; accept go if n == 0 then y2; state y2; accept after 9.5 if n == 1 then bad;
                state bad { assert constraint c { false } } } })");
  EXPECT_THAT(report.violations, ElementsAre("c"));
}

TEST(SysmlSequences, InputsAreSetOrFree) {
  const std::string body =
      "in limit : Integer; entry; then a; state a; accept go if n < limit do assign n := n + 1 then a; "
      "assert constraint c { n <= 3 }";
  EXPECT_EQ(machine(body, {{"input", "limit=3"}}).status, Status::Proven);
  EXPECT_THAT(events_of(machine(body, {{"input", "limit=4"}})), SizeIs(4));
  EXPECT_THAT(texts_of(machine(body, {{"free", "limit"}}).counterexamples.at(0).bindings),
              ElementsAre("limit = 4"));
  const Report unset = machine(body);
  EXPECT_EQ(unset.status, Status::Clean);
  EXPECT_THAT(unset.gaps, Contains(HasSubstr("'limit' has no value")));
  EXPECT_THROW(machine(body, {{"input", "limit=0.5"}}), InputError);
}

TEST(SysmlSequences, APartIsCheckedWithTheMachineThatItExhibits) {
  const Report report = check(R"(enum def Mode { safe; wild; }
    part def P { attribute mode : Mode := Mode::safe; attribute isWild = mode == Mode::wild;
      exhibit state life { entry; then a; state a; accept go do action { if not isWild { assign mode := Mode::wild; } } then a; } }
    requirement def R { subject p : P; require constraint c { not p.isWild } })");
  EXPECT_THAT(report.violations, ElementsAre("R::c"));
  EXPECT_THAT(report.gaps, IsEmpty());
}

TEST(SysmlSequences, AssignmentsGoThroughParametersAndBindings) {
  const std::string rest = " then a; assert constraint c { n < 2 }";
  EXPECT_THAT(
      events_of(machine("action def Inc { inout x; attribute t := 0; assign t := t + 1; assign x := x + t; } "
                        "entry; then a; state a; accept go do action : Inc { inout x = n; }" +
                        rest)),
      SizeIs(2));
  EXPECT_THAT(events_of(machine(
                  "attribute q; bind q = n; entry; then a; state a; accept go do assign q := q + 1" + rest)),
              SizeIs(2));
}

TEST(SysmlSequences, PortsAndPackagesTellEventsApart) {
  const std::string rest = " then b; state b { assert constraint c { false } }";
  EXPECT_THAT(events_of(machine("entry; then a; state a; accept go via p then a; accept go via q" + rest)),
              ElementsAre("go via q"));
  EXPECT_THAT(events_of(machine("package A { item def S; } package B { item def S; } entry; then a; state a; "
                                "accept A::S then a; accept B::S" +
                                rest)),
              ElementsAre("P::B::S"));
}

TEST(SysmlSequences, CoverDoesNotJudgeAMachineThatHasNotStarted) {
  const Report report =
      check(R"(part def P { attribute n : Integer := 0; variation part v { variant part a; variant part b; }
    exhibit state m { entry assign n := 1; } assert constraint c { n >= 1 } })");
  EXPECT_THAT(report.violations, IsEmpty());
  EXPECT_THAT(report.gaps, Contains(HasSubstr("of the first values")));
}

TEST(SysmlSequences, ARequirementThatNeverAppliesIsVacuous) {
  const Report report = check(
      R"(state def P { attribute n := 0; entry; then a; state a; accept go do assign n := n + 1 then a; }
    requirement def Never { subject p : P; assume constraint { p.n < 0 } require constraint { false } }
    requirement def Late { subject p : P; assume constraint { p.n > 25 } require constraint { true } })");
  EXPECT_THAT(report.vacuous, ElementsAre("Never"));
  EXPECT_EQ(report.status, Status::Clean);
}

TEST(SysmlSequences, APayloadMayHaveAnyValueOfItsType) {
  const auto adding = [](const std::string& trigger) {
    return machine("entry; then a; state a; accept " + trigger +
                   " do assign n := add then a; assert constraint c { n >= 0 and n * 7 != 8638 }");
  };
  EXPECT_THAT(events_of(adding("add : Integer")), ElementsAre("Integer(add = -1)"));
  EXPECT_THAT(events_of(adding("add : Natural")), ElementsAre("Natural(add = 1234)"));
  EXPECT_EQ(adding("add : Natural if add < 100").status, Status::Proven);
}

TEST(SysmlSequences, TransitionsThatTakeOneSignalSeeOnePayload) {
  const std::string signal =
      "enum def Gear { low; high; } item def Set { attribute to2 : Integer default 1; attribute gear : Gear; "
      "attribute tag : String; } "
      "entry; then a; state a; state bad { assert constraint c { false } } ";
  EXPECT_EQ(machine(signal + "transition first a accept s : Set if s.to2 > 0 then a; transition first a "
                             "accept t : Set if t.to2 <= 0 do assign n := 1 then a;")
                .status,
            Status::Proven);
  EXPECT_THAT(
      events_of(machine(
          signal +
              R"(transition first a accept s : Set if s.to2 == 40 and s.gear == Gear::high and s.tag == "a, b" then bad;)",
          {{"max-steps", "0"}})),
      ElementsAre(R"(Set(to2 = 40, gear = high, tag = "a, b"))"));
}

TEST(SysmlSequences, AStringKeepsTheValueThatItsPayloadHad) {
  const Report report = machine(R"(attribute last : String := "none"; entry; then a; state a;
    accept word : String if word != "stop" do assign last := word then a;
    assert constraint kept { last != "stop" } assert constraint fresh { last != "go" })");
  EXPECT_THAT(proofs_of(report), ElementsAre("kept: proven-safe", "fresh: violation"));
}

TEST(SysmlSequences, ThePartsOfAScopeNeedNotGetASignalTogether) {
  EXPECT_THAT(
      events_of(check(
          R"(part def C { attribute n : Integer := 0; exhibit state m { entry; then a; state a; accept go do assign n := 1 then a; } }
    part def P { part x : C; part y : C; assert constraint c { x.n == y.n } })")),
      ElementsAre("go to x"));
}

TEST(SysmlSequences, AnExhibitedStateRunsOnceAndItsChecksCount) {
  EXPECT_EQ(
      check(
          R"(part def P { attribute n : Integer := 0; state m { entry; then a; state a; accept go do assign n := n + 1 then b; state b; }
    exhibit m; assert constraint c { n <= 1 } })")
          .status,
      Status::Proven);
  EXPECT_THAT(
      check("part def P { exhibit state m { assert constraint c { false } } assert constraint { true } }")
          .violations,
      ElementsAre("c"));
}

Report performing(const std::string& members) {
  return check("part def P { attribute n : Integer := 0; " + members + " }");
}

TEST(SysmlActions, EachStepOfAPerformedActionIsChecked) {
  EXPECT_THAT(events_of(performing("perform action a { action b { assign n := 5; } then assign n := 0; } "
                                   "assert constraint c { n == 0 }")),
              ElementsAre("perform a", "a: perform b", "a: assign n := 5"));
  EXPECT_EQ(performing("action a { if n < 3 { assign n := n + 1; } } assert constraint c { n <= 3 }").status,
            Status::Proven);
  EXPECT_EQ(
      performing("action a { while n < 30 { assign n := n + 2; } } assert constraint c { n != 30 }").status,
      Status::Violated);
  EXPECT_EQ(performing("action a { loop { assign n := n + 1; } until n > 0; } assert constraint c { n >= 0 }")
                .status,
            Status::Proven);
  EXPECT_EQ(performing("action a { assign this.n := 1; } assert constraint c { n == 0 }").status,
            Status::Violated);
  EXPECT_EQ(
      check("action def P { attribute n := 0; assign n := n + 1; assert constraint c { n == 0 } }").status,
      Status::Violated);
}

TEST(SysmlActions, TheyRepeatUnlessTheirMultiplicityIsOne) {
  const std::string rest = " { assign n := n + 1; } assert constraint c { n <= 1 }";
  EXPECT_EQ(performing("perform action a" + rest).status, Status::Violated);
  EXPECT_EQ(performing("perform action a[1]" + rest).status, Status::Proven);
  EXPECT_EQ(performing("perform action a[0..1]" + rest).status, Status::Proven);
}

TEST(SysmlActions, TheyInterleave) {
  const std::string body = " { if n < 1 { assign n := n + 1; } } ";
  EXPECT_EQ(performing("action a" + body + "action b" + body + "assert constraint c { n <= 1 }").status,
            Status::Violated);
}

TEST(SysmlActions, OneThatAMachineInvokesRunsOnlyThere) {
  EXPECT_EQ(performing("action up { assign n := n + 1; } exhibit state m { entry; then a; state a; accept go "
                       "if n < 2 do up then a; } "
                       "assert constraint c { n <= 2 }")
                .status,
            Status::Proven);
}

}  // namespace
}  // namespace hone::sysml::test
