#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/timed/replay.h"
#include "hone/tests/formalisms/support.h"

namespace hone::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using TimedRun = TimedNetwork::Counterexample;

ReadOptions bad() { return {.property = "bad"}; }

/// A process whose one edge, on line 2, leads to the label `bad`.
std::string timed_edge(const std::string& attributes, const std::string& more = "") {
  return "system:s event:e process:P location:P:a{initial:} location:P:b{labels:bad}\nedge:P:a:b:e{" +
         attributes + "}\nint:1:0:99:0:n\nint:3:-9:9:2:v\nclock:1:x\nclock:3:c\n" + more;
}

/// The data after taking that edge, then `c[0]`, `c[1]` and `c[2]`; or what prevents that.
std::string outcome(const std::string& attributes, const Number& delay = 0) {
  Context ctx;
  const Form form = read(ctx, "m.tck", timed_edge(attributes), bad());
  require_well_formed(ctx, form);
  const auto& network = std::get<TimedNetwork>(form);
  Valuation last;
  const Fault fault = replay(ctx, network, TimedRun{{0}, {{delay, {{0, 0}}}}},
                             [&](std::size_t /*done*/, const Valuation& state) { last = state; });
  if (fault) return "blocked";
  if (const auto code = *last.at(network.fault).number().to_int64(); code != 0)
    return network.faults[static_cast<std::size_t>(code - 1)].message;
  std::string text;
  const std::vector<Number> discrete = discrete_part(network, last);
  for (const Number& value : std::span(discrete).subspan(1)) text += value.to_string() + " ";
  text += "/";
  for (const Term clock : std::span(network.clocks).subspan(1))
    text += " " + last.at(clock).number().to_string();
  return text;
}

bool allows(const std::string& guard, const Number& delay) {
  return outcome("provided:" + guard, delay) != "blocked";
}

TEST(TChecker, RunsStatements) {
  EXPECT_EQ(outcome("do:nop;"), "0 2 2 2 / 0 0 0");
  EXPECT_EQ(outcome("do:local a=84; local b=60; while b do local r=a%b; a=b; b=r end; n=a"),
            "12 2 2 2 / 0 0 0");
  EXPECT_EQ(outcome("do:if n then v[0]=1 else v[1]=-1; end; if !n then v[n+2]=7 end"), "0 2 -1 7 / 0 0 0");
  EXPECT_EQ(outcome("do:while n<3 do local t[1+1]; local u; t[1]=t[1]+n; u=u+1; v[n]=t[1]+u; n[0]=n+1 end"),
            "3 1 2 3 / 0 0 0");
}

TEST(TChecker, LeavingARangeDisablesTheEdge) {
  for (const char* effect :
       {"do:n=100", "do:n=n-1", "do:v[n]=v[1]*5", "do:n=n-1; n=n+1", "do:n=n-1; n=1/v[7]"})
    EXPECT_EQ(outcome(effect), "blocked") << effect;
}

TEST(TChecker, ErrorsAtRunTimeAreFaults) {
  EXPECT_EQ(outcome("do:v[n-1]=0; n=100"), "the index of 'v' is outside 0 to 2");
  EXPECT_EQ(outcome("do:while v[n]==2 do n=n+1 end"), "the index of 'v' is outside 0 to 2");
  EXPECT_EQ(outcome("do:while 1 do n=0/n end"), "division by zero");
  EXPECT_EQ(outcome("do:x=n-1"), "a clock is set to a negative value");
  EXPECT_EQ(outcome("provided:c[n+3]>1"), "the index of 'c' is outside 0 to 2");
  EXPECT_EQ(outcome("provided:n>0 : provided:1/n"), "blocked");
  EXPECT_EQ(outcome("provided:x>1 && 1/n"), "division by zero");
}

TEST(TChecker, SetsAndSelectsClocks) {
  EXPECT_EQ(outcome("do:c[v[0]]=7; c[n]=c[v[1]]+v[2]; c[1]=1+x", Number(1) / 2), "0 2 2 2 / 9 3/2 7");
  EXPECT_EQ(outcome("do:c[n]=0; n=1; c[n]=c[n-1]", 5), "1 2 2 2 / 0 0 5");
}

TEST(TChecker, ComparesClocksOnEitherSide) {
  for (Number x = 0; x < 4; x += Number(1) / 2) {
    EXPECT_EQ(allows("1 < x <= 3", x), 1 < x && x <= 3);
    EXPECT_EQ(allows("3 >= x && v[0] < c[v[1]]", x), 2 < x && x <= 3);
    EXPECT_EQ(allows("!x == 2", x), x != 2);
    EXPECT_EQ(allows("x + 1 > v[n]", x), x > 1);
    EXPECT_EQ(allows("0 - 1 > n - x", x), x > 1);
    EXPECT_TRUE(allows("c[n] - c[v[0]] == 0 && c[n] < c[n] + 1 && x - c[1] > -1", x));
    EXPECT_FALSE(allows("c[n] + 1 <= c[n]", x));
  }
}

TEST(TChecker, EffectsRunInTheOrderOfTheSynchronisation) {
  Context ctx;
  const auto network = std::get<TimedNetwork>(read(ctx, "m.tck", timed_edge("", R"(event:f process:Q
    location:Q:end{initial: : committed: : urgent:}
    location:Q:if{urgent: : initial: : labels: a-1, bad}
    edge:Q:end:if:e
    edge:Q:end:if:f{}
    sync:Q@f?:P@e)"),
                                                   {.property = " a-1 ,bad\n"}));
  require_well_formed(ctx, network);
  const std::vector<TimedNetwork::Location>& locations = network.processes[1].locations;
  EXPECT_EQ(locations[0].kind, TimedNetwork::Location::Kind::Committed);
  EXPECT_EQ(locations[1].kind, TimedNetwork::Location::Kind::Urgent);
  EXPECT_EQ(network.query.text, "a-1,bad");
  EXPECT_EQ(replay(ctx, network, TimedRun{{0, 1}}), std::nullopt);
  EXPECT_EQ(replay(ctx, network, TimedRun{{0, 0}, {{0, {{1, 0}}}}}), std::nullopt);
  EXPECT_EQ(replay(ctx, network, TimedRun{{0, 0}, {{0, {{1, 1}, {0, 0}}}}}), std::nullopt);
  EXPECT_EQ(replay(ctx, network, TimedRun{{0, 1}, {{0, {{0, 0}}}}}), std::nullopt);
  EXPECT_NE(replay(ctx, network, TimedRun{{0, 0}, {{0, {{0, 0}, {1, 1}}}}}), std::nullopt);
  EXPECT_NE(replay(ctx, network, TimedRun{{0, 0}, {{0, {{1, 1}}}}}), std::nullopt);
  EXPECT_NE(replay(ctx, network, TimedRun{{0, 0}}), std::nullopt);
}

TEST(TChecker, DeclaredRangesRemoveChecks) {
  Context ctx;
  const auto network = std::get<TimedNetwork>(read(
      ctx, "m.tck", timed_edge("provided:n>=0 && v[n%3]<K*2 : do:n=(n+1)%100/K", "int:1:5:5:5:K"), bad()));
  EXPECT_TRUE(network.faults.empty());
  EXPECT_EQ(network.processes[0].edges[0].guard.formula, kTrue);
  EXPECT_TRUE(network.processes[0].edges[0].effect.visit(
      []<class Node>(const Node& /*node*/) { return std::same_as<Node, Stmt::Assign>; }));
  EXPECT_THAT(network.state_names(), ElementsAre("P", "n", "v[0]", "v[1]", "v[2]", "K"));
}

TEST(TChecker, RefusesBadAttributesWhereTheyStand) {
  for (const auto& [attributes, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"provded:n<1", "the attribute 'provded' (an edge has 'provided' and 'do') at 2:14"},
           {"provided:m<1", "2:23: error: the variable 'm' is not declared"},
           {"provided:n<1 || n>2", "2:27: error: this format has no '||'"},
           {"provided:n<1 // && n>2\n", "2:27: error: a comment starts with '#'"},
           {"provided:n=1", "2:24: error: expected ':' or '}'"},
           {"provided:", "expected an expression"},
           {"provided:v<1", "'v' is an array"},
           {"provided:x", "expected an integer, found a clock"},
           {"provided:x+c[0]<1", "adds two clocks"},
           {"provided:3>x>1", "a chain of comparisons"},
           {"provided:(n<1)<2", "found a condition"},
           {"provided:n<99999999999999999999", "does not fit"},
           {"provided:x<300000000", "a clock constant past"},
           {"do:n=1 n=2", "expected ';'"},
           {"do:n=1 : do:n=2", "only one 'do'"},
           {"do:n+1=2", "expected a variable"},
           {"do:n=x", "found a clock"},
           {"do:x=1-c[0]", "a clock can be set only"},
           {"do:x=x-1", "setting a clock back"},
           {"do:if x<1 then nop end", "a clock in the condition"},
           {"do:if n then nop", "expected 'end'"},
           {"do:nop end", "expected ':' or '}'"},
           {"do:local n", "already declared"},
           {"do:local t[n]", "must be a constant"},
           {"do:if n then local t end; n=t", "'t' is not declared"}}) {
    EXPECT_THAT(refusal("m.tck", timed_edge(attributes), bad()), HasSubstr(message));
  }
}

TEST(TChecker, RefusesBadDeclarations) {
  for (const auto& [line, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"system:t", "7:1: error: a file has only one 'system'"},
           {"proces:Q", "7:1: error: expected 'process'"},
           {"process:Q", "7:9: error: the process 'Q' has no initial location"},
           {"process:P", "'P' is already a process"},
           {"event:\nevent:f", "the reserved word 'event'"},
           {"event:f{urgent:}", "the attribute 'urgent'"},
           {"int:0:0:1:0:k", "the size must be at least 1"},
           {"int:1:2:1:1:k", "the maximum is below"},
           {"int:1:0:1:2:k", "the initial value is outside"},
           {"int:1:0:2147483648:0:k", "does not fit in 32 bits"},
           {"int:1:0:1:0:x", "already declared"},
           {"location:P:a", "'a' is already a location of 'P'"},
           {"location:P:d{initial:false}", "expected ':' or '}'"},
           {"location:P:d{labels:p q}", "expected ':' or '}'"},
           {"location:P:d{invariant:x<1\nedge:P:a:d:e{}", "8:1: error: expected ':' or '}'"},
           {"location:P:d{invariant:!(x==1)}", "no conjunction"},
           {"edge:P:a:d:e", "'d' has not been declared as a location of 'P'"},
           {"edge:P:a:b:f", "'f' has not been declared as an event"},
           {"sync:P@e:P@e", "already in this synchronisation"}}) {
    EXPECT_THAT(refusal("m.tck", timed_edge("", line), bad()), HasSubstr(message));
  }
}

TEST(TChecker, NeedsAPropertyOfKnownLabels) {
  EXPECT_THAT(refusal("m.tck", timed_edge("")), HasSubstr("m.tck:1:1: error: there is no property"));
  EXPECT_THAT(refusal("m.tck", timed_edge(""), {.property = "bad,Bad"}),
              HasSubstr("--property:1:5: error: no location has the label 'Bad'; the labels are 'bad'"));
  EXPECT_THAT(refusal("m.tck", timed_edge(""), {.property = "bad,"}), HasSubstr("expected a label"));
  EXPECT_THAT(refusal("m.tck", timed_edge(""), {.property = "bad bad"}), HasSubstr("expected ','"));
}

TEST(TChecker, IsRecognisedByItsContent) {
  EXPECT_EQ(refusal("m.txt", "# see http://a /* b\r\n\r\n" + timed_edge("provided: # why\n n<1"), bad()),
            "accepted");
}

TEST(TChecker, RefusesInputPastItsLimits) {
  const auto nested = [](const char* key, const char* open, const char* core, const char* close,
                         std::size_t depth) {
    return refusal("m.tck", timed_edge(key + repeated(open, depth) + core + repeated(close, depth)), bad());
  };
  for (const auto& [open, close] :
       {std::pair("(", ")"), {"!", ""}, {"-", ""}, {"v[", "]"}, {"n+", ""}, {"n&&", ""}}) {
    EXPECT_EQ(nested("provided:", open, "n", close, 990), "accepted");
    EXPECT_THAT(nested("provided:", open, "n", close, 50'000), HasSubstr("at most 1000 operators"));
  }
  EXPECT_EQ(nested("do:", "while 1/n do ", "nop", " end", 200), "accepted");
  EXPECT_THAT(nested("do:", "if n then ", "nop", " end", 50'000), HasSubstr("at most 200 deep"));
  EXPECT_THAT(refusal("m.tck", timed_edge("", "int:2000000000:0:1:0:k"), bad()), HasSubstr("65536 integers"));
  EXPECT_THAT(refusal("m.tck", timed_edge("do:local t[99999999999]"), bad()), HasSubstr("65536 integers"));
  EXPECT_THAT(refusal("m.tck", timed_edge("", "clock:2000000000:k"), bad()), HasSubstr("1000 clocks"));
  EXPECT_THAT(refusal("m.tck", timed_edge("provided:k[n]-k[n]<1", "clock:100:k"), bad()),
              HasSubstr("4096 pairs"));
}

}  // namespace
}  // namespace hone::test
