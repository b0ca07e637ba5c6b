// Which of several declarations gives a feature its value: chains, subsets, subtypes, copies and results.

#include "hone/tests/checkers/sysml/support.h"

namespace hone::sysml::test {
namespace {

Report claiming(const std::string& before, const std::string& members, const std::string& condition) {
  return check_open(before + " part def P { " + members + " assert constraint c { " + condition + " } }");
}

/// A machine that does the two assignments, one for each event.
std::string assigning(const std::string& first, const std::string& second) {
  return " exhibit state m { entry; then s0; state s0; state s1; state s2;"
         " transition first s0 accept Tick do assign " +
         first + " then s1; transition first s1 accept Tick do assign " + second + " then s2; }";
}

bool is_gap_about(const Report& report, const std::string& words) {
  return report.status == Status::Clean && !report.is_conclusive &&
         std::ranges::any_of(report.gaps,
                             [&](const std::string& gap) { return gap.find(words) != std::string::npos; });
}

TEST(SysmlValueSources, ASubsetWithAnotherOwnerIsAGap) {
  const std::string cell =
      "part def Cell { attribute v : Real default 1; } part def Pack { part cells : Cell[2]; }";
  const auto is_gap = [&](const std::string& members, const std::string& condition) {
    return is_gap_about(claiming(cell, members, condition), "of another owner");
  };
  EXPECT_TRUE(is_gap("part pack : Pack; part hot :> pack.cells { :>> v = 9; }", "sum(pack.cells.v) < 5"));
  EXPECT_TRUE(is_gap("part one : Cell; part bay { part hot :> one { :>> v = 9; } }", "one.v > 5"));
  EXPECT_EQ(claiming(cell, "part pack : Pack; part hot :> pack.cells { :>> v = 9; }", "hot.v == 9").status,
            Status::Proven);
}

TEST(SysmlValueSources, SubsetsThatOverfillTheirSupersetAreAGapEvenIfItIsNotRead) {
  const auto within = [](const std::string& count) {
    return claiming("part def W { attribute w : Real; }",
                    "part both : W[" + count + "]; part a : W[1] :> both; part b : W[1] :> both;",
                    "a.w == b.w");
  };
  EXPECT_TRUE(is_gap_about(within("1"), "must share members"));
  EXPECT_EQ(within("2").status, Status::Violated);
}

TEST(SysmlValueSources, AnUntypedUnitOfTheModelHidesABuiltInOne) {
  EXPECT_EQ(claiming("attribute t = 900 * kg;", "", "1 [t] >= 1000 [kg]").status, Status::Violated);
  EXPECT_EQ(claiming("package Sea { attribute nm = 1852 * m; }", "", "1 [Sea::nm] > 1 [km]").status,
            Status::Proven);
  EXPECT_EQ(claiming("", "attribute m = 2 * 3;", "1000 [m] == 1 [km]").status, Status::Proven);
}

TEST(SysmlValueSources, APrivateMemberIsNeitherSeenNorRedefinedByASubtype) {
  const std::string base =
      "attribute k = 1; part def B { private attribute k default 7; attribute seen = k; }";
  EXPECT_EQ(check(base + "part def P :> B { assert constraint { k == 1 } }").status, Status::Proven);
  EXPECT_EQ(
      check(base + "part def P :> B { attribute k = 2; assert constraint { seen == 7 and k == 2 } }").status,
      Status::Proven);
}

TEST(SysmlValueSources, AReferenceToARequirementIsNoSubrequirement) {
  const auto status = [](const std::string& prefix) {
    return check(
               "requirement def Never { require constraint { 1 > 2 } } requirement P { require constraint { "
               "2 > 1 } " +
               prefix + " requirement other : Never; }")
        .status;
  };
  EXPECT_EQ(status("ref"), Status::Proven);
  EXPECT_EQ(status(""), Status::Violated);
}

TEST(SysmlValueSources, SnapshotsShareAConstant) {
  const auto status = [](const std::string& prefix) {
    return claiming("part def C { " + prefix + " attribute f : Real; }",
                    "part u : C { snapshot early; snapshot late; }", "u.early.f == u.late.f")
        .status;
  };
  EXPECT_EQ(status("constant"), Status::Proven);
  EXPECT_EQ(status(""), Status::Violated);
}

TEST(SysmlValueSources, AFreeNumberMayBeComplex) {
  EXPECT_TRUE(is_gap_about(claiming("", "attribute z : Number;", "z * z != -4"), "may be complex"));
  EXPECT_EQ(claiming("", "attribute z : Number;", "z != 4").status, Status::Violated);
}

TEST(SysmlValueSources, AnArgumentOutsideItsTypeIsNoViolation) {
  const std::string twice = "calc def Twice { in n : Natural; 2 * n }";
  const Report negative = claiming(twice, "attribute i : Integer;", "Twice(i) >= 0");
  EXPECT_EQ(negative.status, Status::Clean);
  EXPECT_FALSE(negative.is_conclusive);
  EXPECT_EQ(claiming(twice, "attribute i : Integer;", "Twice(i) != 6").status, Status::Violated);
  for (const char* guarded : {"(if i >= 0 ? Twice(i) else i) >= 0", "i >= 0 and Twice(i) >= 0"})
    EXPECT_EQ(claiming(twice, "attribute i : Integer;", guarded).status, Status::Violated) << guarded;
}

TEST(SysmlValueSources, TheExactTypeOfAPartWithTwoIsOpen) {
  EXPECT_TRUE(is_gap_about(claiming("part def X; part def Y;", "part p : X, Y;", "not (p hastype Y)"),
                           "leaves open"));
}

TEST(SysmlValueSources, AnObjectiveIsAboutTheResultExceptInAVerification) {
  const auto status = [](const std::string& kind, const std::string& result) {
    return check("requirement def Low { subject x : Real; require constraint { x < 8 } } " + kind +
                 " P { subject given : Real = 6; objective : Low; " + result + " }")
        .status;
  };
  EXPECT_EQ(status("analysis", "return twice : Real = 2 * given;"), Status::Violated);
  EXPECT_EQ(status("analysis", "2 * given"), Status::Violated);
  EXPECT_EQ(status("analysis", "return half : Real = given / 2;"), Status::Proven);
  EXPECT_EQ(status("verification", "return twice : Real = 2 * given;"), Status::Proven);
  EXPECT_EQ(check(R"(requirement def Low { subject x : Real; require constraint { x < 8 } }
    analysis def Twice { subject given : Real = 6; objective o : Low; return r : Real = 2 * given; }
    analysis P : Twice { requirement :>> o; })")
                .status,
            Status::Violated);
  EXPECT_EQ(check(R"(part def V { attribute m = 3; } part v0 : V;
    requirement def Light { subject v : V; require constraint { v.m < 8 } }
    analysis P { subject v : V = v0; objective : Light; return r : Real = 9; })")
                .status,
            Status::Proven);
}

TEST(SysmlValueSources, ACopyOfAStructureDoesNotFollowItsOriginal) {
  const std::string types = "attribute def Tick; attribute def Pair { attribute k : Integer; }";
  const std::string live = "attribute n : Integer := 0; attribute live : Pair { :>> k := 1; }";
  const std::string saved = live + "attribute saved : Pair { :>> k := 1; }";
  EXPECT_TRUE(is_gap_about(claiming(types, saved + assigning("saved := live", "live.k := 2"), "saved.k == 1"),
                           "copying a structured value"));
  EXPECT_EQ(claiming(types, saved + assigning("saved := live", "n := 2"), "saved.k == 1").status,
            Status::Proven);
  const std::string first = live + "attribute saved : Pair := live;";
  EXPECT_TRUE(is_gap_about(claiming(types, first + assigning("n := 1", "live.k := 2"), "saved.k == live.k"),
                           "comes from one that changes"));
  EXPECT_EQ(claiming(types, first + assigning("n := 1", "n := 2"), "saved.k == 1").status, Status::Proven);
}

TEST(SysmlValueSources, AChainIsARedefinitionLikeAnyOther) {
  const std::string types = R"(attribute def Tick; part def Cell { attribute v : Integer; }
    part def Pack { part cell : Cell; :>> cell.v default 3; }
    part def Strong :> Pack { part :>> cell { :>> v = 4; } })";
  EXPECT_EQ(claiming(types, "part p : Pack;", "p.cell.v == 3").status, Status::Proven);
  EXPECT_EQ(claiming(types, "part p : Strong;", "p.cell.v == 4").status, Status::Proven);
  EXPECT_EQ(claiming(types, "part p : Pack; attribute k = 9; bind p.cell.v = k;", "p.cell.v == 9").status,
            Status::Proven);
  EXPECT_EQ(claiming(types, "ref part p : Pack;", "p.cell.v == 3").status, Status::Violated);
  const std::string once = "attribute n : Integer := 0; part cell : Cell; :>> cell.v := n;";
  EXPECT_NE(claiming(types, once + assigning("n := 1", "n := 2"), "cell.v == n").status, Status::Proven);
}

TEST(SysmlValueSources, ASubtypeMayOverrideWhatLiesDeepWithin) {
  const std::string types = R"(part def Cell { attribute v default 3; } part def Hot :> Cell { :>> v = 4; }
    abstract part def Pack { part cell : Cell; attribute w default 3; attribute kept default 3;
      calc f { return r default 3; } } part def Special :> Pack )";
  for (const auto& [body, read] : Flags{{"{ part :>> cell { :>> v = 4; } }", "p.cell.v"},
                                        {"{ part :>> cell : Hot; }", "p.cell.v"},
                                        {"{ :>> cell.v = 4; }", "p.cell.v"},
                                        {"{ attribute k = 4; bind w = k; }", "p.w"},
                                        {"{ calc :>> f { return :>> r = 4; } }", "p.f()"},
                                        {"{ attribute k :> w = 4; }", "p.w"},
                                        {"{ part more : Cell; }", "size(p.subparts) + 2"}}) {
    EXPECT_TRUE(is_gap_about(claiming(types + body, "part p : Pack;", read + " == 3"), "may")) << body;
    EXPECT_EQ(claiming(types + body, "part p : Pack;", "p.kept == 3").status, Status::Proven) << body;
    EXPECT_EQ(claiming(types + ";", "part p : Pack;", read + " == 3").status, Status::Proven) << body;
  }
  EXPECT_EQ(claiming(types + "{ :>> w default 4; }", "part p : Pack; :>> p.w = 5;", "p.w == 5").status,
            Status::Proven);
  EXPECT_TRUE(is_gap_about(claiming(types + ";", "part p : Pack;", "p hastype Pack"), "leaves open"));
}

TEST(SysmlValueSources, AReferenceMayHaveAnotherCalculation) {
  const std::string pump = "part def Pump { calc f { return r default 3; } attribute rate = f(); }";
  const std::string fast = "part def Fast :> Pump { calc :>> f { return :>> r = 4; } }";
  EXPECT_TRUE(is_gap_about(claiming(pump + fast, "ref part p : Pump;", "p.rate == 3"), "redefines it"));
  EXPECT_EQ(claiming(pump + fast, "part p : Pump;", "p.rate == 3").status, Status::Proven);
}

TEST(SysmlValueSources, ASubsetOfOneValueIsThatValue) {
  EXPECT_EQ(claiming("", "attribute x : Real; attribute y :> x = 2;", "x == 2").status, Status::Proven);
  EXPECT_EQ(claiming("", "attribute x : Real; attribute y :> x; attribute z :> x;", "y == z").status,
            Status::Proven);
  const std::string both = "attribute x : Integer := 0; attribute y :> x;" + assigning("x := 1", "y := 2");
  EXPECT_EQ(claiming("attribute def Tick;", both, "x == y").status, Status::Proven);
  EXPECT_EQ(claiming("attribute def Tick;", both, "x < 2").status, Status::Violated);
  EXPECT_TRUE(is_gap_about(claiming("", "attribute x = 1; attribute y :> x = 2;", "x == y"), "subsetting"));
  EXPECT_TRUE(is_gap_about(claiming("part def Box { attribute k = 1; attribute x = k; attribute y :> x; }",
                                    "attribute k = 2; part box : Box; :>> box.y = k;", "box.y == 1"),
                           "subsetting"));
}

TEST(SysmlValueSources, NoCounterexampleBreaksTheTypeOfWhatItReads) {
  const std::string count = "attribute wide : Integer; attribute count : Natural = wide;";
  EXPECT_EQ(claiming("", count, "count >= 0").status, Status::Clean);
  EXPECT_EQ(claiming("", count, "count < 3").status, Status::Violated);
  const std::string tank = "part def Tank { attribute level : Real; assert constraint { level > 1 } }";
  EXPECT_EQ(claiming(tank, "ref part t : Tank;", "t.level > 0").status, Status::Clean);
  EXPECT_EQ(claiming(tank, "ref part t : Tank;", "t.level > 2").status, Status::Violated);
}

}  // namespace
}  // namespace hone::sysml::test
