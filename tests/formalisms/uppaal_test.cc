#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/tests/formalisms/uppaal_support.h"

namespace hone::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string labels_of(const TimedNetwork::Process& process) {
  std::string result;
  for (const TimedNetwork::Edge& edge : process.edges) result += edge.label + ";";
  return result;
}

TEST(Uppaal, TheExampleHasItsQueriesAndARunToTheLast) {
  const Source source = Source::from_file(HONE_SOURCE_DIR "/examples/models/gate.xta");
  const ReadOptions options{.property = HONE_SOURCE_DIR "/examples/models/gate.q", .query = 3};
  EXPECT_THAT(
      list_queries(source, {.property = options.property}),
      ElementsAre(HasSubstr("(j : boat_t) Boat(i).inside"), testing::_, "A[] not deadlock", testing::_));
  Uppaal gate(std::string(source.text()), options);
  EXPECT_TRUE(gate.network().query.asks_for_witness);
  Uppaal::Steps steps{{0, {{1, 0}, {3, 1}}}, {0, {{2, 0}, {3, 2}}}, {0, {{0, 0}, {3, 0}}},
                      {0, {{3, 7}, {1, 1}}}, {8, {{1, 2}, {3, 9}}}, {0, {{3, 8}, {2, 1}}}};
  EXPECT_EQ(gate.outcome(steps, 8), "bad");
  EXPECT_THAT(gate.outcome(steps, 7), HasSubstr("does not violate"));
  EXPECT_THAT(gate.outcome(steps, 9), HasSubstr("invariant"));
  steps.back().delay = 1;
  EXPECT_THAT(gate.outcome(steps, 7), HasSubstr("time cannot pass"));
}

TEST(Uppaal, ABroadcastTakesEveryReadyReceiverInOrder) {
  Uppaal model(R"(broadcast chan c; int log;
    process R(const int[1,3] id) { state a; init a; trans a -> a { guard id != 2; sync c?; assign log = log * 10 + id; }; }
    process S() { state a; init a; trans a -> a { sync c!; assign log = 9; }, a -> a { sync c?; }; }
    system R, S;)");
  EXPECT_EQ(model.outcome({{0, {{3, 0}, {0, 0}, {2, 0}}}}), "bad");
  EXPECT_EQ(model.value("log"), 913);
  EXPECT_THAT(model.outcome({{0, {{3, 0}, {0, 0}}}}), HasSubstr("missing"));
}

TEST(Uppaal, TemplatesTakeValuesAndReferences) {
  Uppaal model(R"(int v[2]; clock t[2];
    process T(int &out, clock &x, int step, const int[0,1] k) {
      state a; init a; trans a -> a { guard x >= 2; assign out += step++ + k, x = 0; }; }
    Half(const int[0,1] i) = T(v[i], t[i], 10 * i, 1 - i);
    system Half;)",
               {.property = "E<> Half(1).step == 12 && t[0] - Half(1).x == 4"});
  EXPECT_EQ(model.outcome({{2, {{1, 0}}}, {2, {{1, 0}}}}), "bad");
  EXPECT_EQ(model.value("v[1]"), 21);
  EXPECT_THAT(model.network().state_names(),
              ElementsAre("Half(0)", "Half(1)", "v[0]", "v[1]", "Half(0).step", "Half(1).step"));
}

TEST(Uppaal, TheOldSyntax) {
  Uppaal model(R"(const N 5, M N + 1; int n := 1; clock y;
    process T(clock x; int i; const lo, hi) {
      state a { x <= hi, x <= M }, b; commit b; init a;
      trans a -> a {}, -> b { guard x >= lo, i == 1; assign i := N; }; }
    process Idle { state a; init a; }
    P := T(y, n, 2, 3); system P, Idle;)");
  EXPECT_THAT(model.outcome({{1, {{0, 1}}}}), HasSubstr("guard"));
  EXPECT_THAT(model.outcome({{2, {{0, 1}}}}, 1), HasSubstr("time cannot pass"));
  EXPECT_EQ(model.outcome({{2, {{0, 1}}}}), "bad");
  EXPECT_EQ(model.value("n"), 5);
}

TEST(Uppaal, SelectionsAndIndicesBecomeEdges) {
  const Uppaal model(
      with_edge("chan c[3]; int[1,2] k = 1;", "select i : int[0,2]; guard i != 1; sync c[k]!;"));
  EXPECT_EQ(labels_of(model.network().processes[0]), "i = 0, c[1]!;i = 0, c[2]!;i = 2, c[1]!;i = 2, c[2]!;");
  EXPECT_THAT(model.network().faults, testing::IsEmpty());
}

TEST(Uppaal, AClockMayHaveAVariableIndex) {
  Uppaal model(with_edge("clock x[2]; int[0,1] i = 1;", "guard x[i] - 1 > 2; assign x[i] = 1;"),
               {.property = "E<> x[0] - x[i] == 3"});
  EXPECT_THAT(model.outcome({{3, {{0, 0}}}}), HasSubstr("guard"));
  EXPECT_EQ(model.outcome({{4, {{0, 0}}}}), "bad");
}

TEST(Uppaal, AClockConstraintShieldsAnError) {
  Uppaal model(with_edge("clock x; int i = 2, v[2];", "guard x > 3 && v[i] == 0;"));
  EXPECT_THAT(model.outcome({{4, {{0, 0}}}}), HasSubstr("guard"));
  EXPECT_THAT(model.outcome({{3, {{0, 1}}}}), HasSubstr("guard"));
  EXPECT_THAT(model.outcome({{4, {{0, 1}}}}), HasSubstr("index of 'v'"));
}

TEST(Uppaal, ABadChannelIndexNeedsNoPartner) {
  Uppaal model(with_edge("chan c[2]; int[0,2] i = 2;", "sync c[i]!;"));
  EXPECT_THAT(model.outcome({{0, {{0, 2}}}}), HasSubstr("index of 'c'"));
}

std::string xml(const std::string& labels, const std::string& queries = "") {
  return "<?xml version='1.0'?><!DOCTYPE nta SYSTEM 'absent.dtd'><nta><declaration>int n; clock "
         "x;</declaration>"
         "<template><name>P</name><location id='id0'/><location id='id1'><name>end</name><urgent/></location>"
         "<init ref='id0'/><transition><source ref='id0'/><target ref='id1'/>\n" +
         labels + "</transition></template><system>system P;</system><queries>" + queries +
         "</queries></nta>";
}

TEST(Uppaal, XmlHasEntitiesAndQueries) {
  const std::string text =
      xml("<label kind='guard'>x &gt;&#61; 2 <!-- c --><![CDATA[&& n < 1]]></label>",
          "<query><formula>// none\n</formula></query><query><formula>P.id0 --&gt; P.end</formula></query>"
          "<query><formula>A[]\n  P.id0</formula></query>");
  EXPECT_THAT(list_queries(Source("m.xml", text)), ElementsAre("P.id0 --> P.end", "A[] P.id0"));
  Uppaal model(text, {.query = 1});
  EXPECT_THAT(model.outcome({{1, {{0, 0}}}}), HasSubstr("guard"));
  EXPECT_EQ(model.outcome({{2, {{0, 0}}}}), "bad");
}

std::string refused_network(const std::string& text, const std::string& query = "A[] true") {
  return refusal(text.starts_with('<') ? "m.xml" : "m.xta", text, {.property = query});
}

TEST(Uppaal, AnAttributeIsHarmlessOrRefused) {
  const auto with = [](const std::string& attribute) {
    return "<nta><template><name>P</name><location id='a'/><init ref='a'/><transition " + attribute +
           "><source ref='a'/><target ref='a'/></transition></template><system>system P;</system></nta>";
  };
  EXPECT_EQ(refused_network(with("action='' color='#f00'")), "accepted");
  for (const char* attribute : {"action='go'", "deadline='3'"})
    EXPECT_THAT(refused_network(with(attribute)), HasSubstr("unsupported")) << attribute;
}

TEST(Uppaal, XmlErrorsHaveTheirRealPlace) {
  EXPECT_EQ(refused_network(xml("<label kind='guard'>n &lt; 1 &amp;&amp; m</label>")),
            "m.xml:2:41: error: unknown name 'm'");
  EXPECT_EQ(refused_network(xml("<label kind='guard'><![CDATA[n < m]]></label>")),
            "m.xml:2:34: error: unknown name 'm'");
  EXPECT_THAT(refused_network(xml("<label kind='guard'>&outside;</label>")),
              HasSubstr("2:21: error: this is none of XML's"));
  EXPECT_THAT(refused_network(xml("<label kind='gaurd'>n</label>")),
              HasSubstr("the kind 'gaurd' on a transition at 2:2"));
  EXPECT_THAT(refused_network(xml("<lable kind='guard'>n</lable>")),
              HasSubstr("unsupported: the element 'lable'"));
  EXPECT_THAT(refused_network(xml("<label>")), HasSubstr("bad XML"));
  EXPECT_THAT(refusal("m.xml", xml("")), HasSubstr("the model has no query"));
}

TEST(Uppaal, BadInputIsAnError) {
  const std::string given = "int n; const int k = 1; clock x; urgent chan u; int f() { return n++; }";
  const std::map<std::string, std::string> labels{
      {"guard n = 1;", "2:7: error: a guard or a channel must have no side effect"},
      {"guard f();", "changes 'n'"},
      {"guard x > 1; sync u!;", "2:7: error: an edge on an urgent channel"},
      {"guard deadlock;", "only a query"},
      {"sync n!;", "expected a channel, found an integer"},
      {"assign k = 2;", "'k' is constant"},
      {"assign n = x;", "found a clock"},
      {"select i : int;", "a type with bounds"}};
  for (const auto& [label, message] : labels)
    EXPECT_THAT(refused_network(with_edge(given, label)), HasSubstr(message));
  const std::map<std::string, std::string> declarations{
      {"int[1,2] n = 0;", "1:14: error: 'n' starts at 0"},
      {"int n; int v[n];", "expected a constant"},
      {"void f(int n) { int v[n]; }", "expected a constant"},
      {"int v[2] = {1};", "expected 2 values"},
      {"const int k = 1 / 0;", "division by zero"},
      {"int n; bool n;", "declared twice"},
      {"void f() { later = 1; } int later;", "unknown name 'later'"}};
  for (const auto& [text, message] : declarations)
    EXPECT_THAT(refused_network(with_edge(text, "")), HasSubstr(message));
  EXPECT_THAT(refused_network("clock x; process P() { state a { x < 1 || x > 2 }; init a; } system P;"),
              HasSubstr("disjunction"));
  EXPECT_THAT(refused_network(with_edge("", ""), "E<> P.c"),
              HasSubstr("--property:1:7: error: 'P' has no location"));
  EXPECT_THAT(refused_network(with_edge("", ""), "absent.q"), HasSubstr("cannot open"));
}

TEST(Uppaal, WhatHoneCannotModelIsUnsupported) {
  for (const char* text : {"string s;", "import \"lib\" { int f(); };", "int f() { return f(); }",
                           "const int k = 1.5;", "int v[300][300];", "clock x[1001];",
                           "void f() { forall (i : int[0,9999]) forall (j : int[0,9999]) true; }"})
    EXPECT_THAT(refused_network(with_edge(text, "")), testing::MatchesRegex("unsupported: .* at 1:[0-9]+"))
        << text;
  for (const char* query : {"E[<=1; 9](max: 1)", "Pr[<=1](<> P.b)", "control: A[] P.a"})
    EXPECT_THAT(refused_network(with_edge("", ""), query), HasSubstr("unsupported")) << query;
  EXPECT_THAT(refused_network("clock x; process P() { state a { x > 1 imply x' == 0 }; init a; } system P;"),
              HasSubstr("clock rate"));
}

TEST(Uppaal, DeepNestingIsRefusedAndLongChainsAreRead) {
  constexpr std::size_t many = 20'000;
  for (const std::string& text :
       {"int n = " + repeated("(", many) + "1" + repeated(")", many) + ";",
        "void f() " + repeated("{", many) + repeated("}", many), repeated("struct {", many)})
    EXPECT_THAT(refused_network(with_edge(text, "")), HasSubstr("unsupported: nesting"));
  EXPECT_EQ(refused_network(with_edge("bool f;", "guard f" + repeated(" || f", many) + ";")), "accepted");
}

}  // namespace
}  // namespace hone::test
