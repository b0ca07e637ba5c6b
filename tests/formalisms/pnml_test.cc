#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/formalisms/pnml/detail/net.h"
#include "hone/tests/formalisms/support.h"

namespace hone::test {
namespace {

using testing::HasSubstr;

/// Such as `p=1 q=0; t: p-1 q+1`, with `?` for a test, `<` for an inhibitor and `!` for a reset.
std::string outline(const std::string& text, std::size_t index = 0) {
  const Source source("n.pnml", text);
  const detail::pnml::Net net = detail::pnml::NetFile(source).read(index);
  std::string result;
  for (const auto& place : net.places)
    absl::StrAppend(&result, result.empty() ? "" : " ", place.name, "=", place.tokens.to_string());
  for (const auto& transition : net.transitions) {
    absl::StrAppend(&result, "; ", transition.name, ":");
    for (const auto& [place, effect] : transition.effects) {
      absl::StrAppend(&result, " ", net.places[place].name);
      if (effect.tested > 0) absl::StrAppend(&result, "?", effect.tested.to_string());
      if (effect.inhibited_from) absl::StrAppend(&result, "<", effect.inhibited_from->to_string());
      if (effect.taken > 0) absl::StrAppend(&result, "-", effect.taken.to_string());
      if (effect.resets) result += "!";
      if (effect.given > 0) absl::StrAppend(&result, "+", effect.given.to_string());
    }
  }
  return result;
}

std::string in_net(const std::string& nodes, const std::string& type = "") {
  return "<pnml><net id='n' type='" + type + "'>" + nodes + "</net></pnml>";
}
std::string label(const std::string& name, const std::string& text) {
  return "<" + name + "><text>" + text + "</text></" + name + ">";
}
std::string by_tool(const std::string& tool, const std::string& parts) {
  return "<toolspecific tool='" + tool + "' version='1'>" + parts + "</toolspecific>";
}
std::string node(const std::string& kind, const std::string& id, const std::string& parts = "") {
  return "<" + kind + " id='" + id + "'>" + parts + "</" + kind + ">";
}
std::string link(const std::string& source, const std::string& target, const std::string& parts = "") {
  return "<arc source='" + source + "' target='" + target + "'>" + parts + "</arc>";
}
std::string why_refused(const std::string& text) { return refusal("n.pnml", text); }

TEST(Pnml, PrefixesOfItsOwnNamespaceAreDropped) {
  const std::string nodes =
      "><x:net id='n'><x:place id='caf&#233;'><x:initialMarking><x:text>2</x:text></x:initialMarking>"
      "</x:place></x:net></pnml>";
  EXPECT_EQ(outline("<pnml xmlns:x='http://www.pnml.org/version-2009/grammar/pnml'" + nodes), "café=2");
  EXPECT_EQ(why_refused("<pnml xmlns:x='urn:maps'><net id='n'><x:place id='p'/></net></pnml>"),
            "unsupported: the element 'x:place' in 'net' at 1:39");
  EXPECT_THAT(why_refused(in_net("<place id='p' xmlns='urn:maps'/>")), HasSubstr("the attribute 'xmlns'"));
}

TEST(Pnml, WhatIsNotReadIsNamedWithItsPosition) {
  EXPECT_EQ(why_refused(in_net("\n<place id='p' fluid='yes'/>")),
            "unsupported: the attribute 'fluid' of 'place' at 2:15");
  EXPECT_EQ(why_refused(in_net("\n<place id='p'>3</place>")), "unsupported: the text '3' in 'place' at 2:15");
  EXPECT_EQ(why_refused(in_net(node("transition", "t", by_tool("Any", "\n<deadline>3</deadline>")))),
            "unsupported: the element 'deadline' in 'toolspecific' at 2:2");
  EXPECT_THAT(why_refused(in_net("<place id='p' id='q'/>")), HasSubstr("the attribute 'id'"));
  EXPECT_THAT(why_refused(in_net("") + "<pnml/>"), HasSubstr("the element 'pnml'"));
  EXPECT_THAT(why_refused("<!DOCTYPE pnml [<!ATTLIST arc weight CDATA '2'>]>" + in_net("")),
              HasSubstr("DTD"));
  EXPECT_EQ(outline(in_net("<declaration><structure/></declaration>" + node("place", "p"))), "p=0");
  EXPECT_THAT(why_refused(in_net("", "urn:elementary")), HasSubstr("a net of the type"));
  EXPECT_EQ(outline(in_net(node("place", "p", label("name", "P") + "<graphics><any/></graphics><!-- c -->"))),
            "p=0");
}

TEST(Pnml, EachNetOfAFileIsAQuery) {
  const std::string text =
      "<pnml>" + node("net", "a", node("place", "p")) + node("net", "b", node("place", "q")) + "</pnml>";
  EXPECT_THAT(list_queries(Source("n.pnml", text)), testing::ElementsAre("the net 'a'", "the net 'b'"));
  EXPECT_EQ(outline(text, 1), "q=0");
}

TEST(Pnml, ASubprocessOfWopedStandsForItsNet) {
  const std::string outer = node("place", "i", label("initialMarking", "1")) + node("place", "o") +
                            node("transition", "s", by_tool("WoPeD", "<subprocess>true</subprocess>")) +
                            link("i", "s") + link("s", "o");
  const auto with_inner = [&](const std::string& nodes) {
    return in_net(outer + node("page", "s", "<net>" + nodes + "</net>"));
  };
  const std::string body =
      node("transition", "t") + link("i", "t", label("inscription", "2")) + link("t", "o");
  EXPECT_EQ(outline(with_inner(node("place", "i", label("initialMarking", "1")) + node("place", "o") + body)),
            "i=1 o=0; t: i-2 o+1");
  EXPECT_EQ(outline(in_net(outer)), "i=1 o=0; s: i-1 o+1");
  EXPECT_THAT(why_refused(with_inner(node("place", "i") + body)), HasSubstr("does not take over"));
  EXPECT_THAT(why_refused(with_inner(node("place", "i") + node("place", "o"))),
              HasSubstr("without a transition"));
  EXPECT_THAT(why_refused(in_net(node("page", "g", "<net/>"))), HasSubstr("the element 'net' in 'page'"));
}

TEST(Pnml, GuardsAndPrioritiesAreRefusedWhereverTheyStand) {
  const auto stochastic = [](const std::string& id, const std::string& kind,
                             const std::string& weight = "1") {
    return node(
        "transition", id,
        by_tool("StochasticPetriNet", "<property key='distributionType'>" + kind +
                                          "</property><property key='weight'>" + weight + "</property>"));
  };
  EXPECT_EQ(outline(in_net(stochastic("t", "IMMEDIATE") + stochastic("u", "IMMEDIATE", "0.5"))), "; t:; u:");
  EXPECT_THAT(why_refused(in_net(stochastic("t", "IMMEDIATE") + node("transition", "u", ""))),
              HasSubstr("different priorities"));
  EXPECT_THAT(why_refused(in_net(stochastic("t", "DETERMINISTIC"))), HasSubstr("distribution"));
  EXPECT_THAT(why_refused(in_net(stochastic("t", "IMMEDIATE", "0.0"))), HasSubstr("no positive number"));
  EXPECT_THAT(why_refused(in_net("<transition id='t' guard='a&gt;1'/>")), HasSubstr("a guard"));
  EXPECT_EQ(outline(in_net("<transition id='t' guard='true'><readVariable>a</readVariable></transition>")),
            "; t:");
}

TEST(Pnml, AWeightThatItsEditorIgnoresIsRefused) {
  const std::string arc = link("p", "t", label("arctype", "inhibitor") + label("inscription", "2"));
  EXPECT_THAT(why_refused(in_net(node("place", "p") + node("transition", "t") + arc)), HasSubstr("a weight"));
  const std::string of_pipe = link("p", "t", "<type value='inhibitor'/>" + label("inscription", "Default,2"));
  EXPECT_THAT(why_refused(in_net(node("place", "p") + node("transition", "t") + of_pipe)),
              HasSubstr("a weight"));
}

TEST(Pnml, PipeMayUseOneColour) {
  const auto marked = [](const std::string& id, const std::string& tokens) {
    return node("place", id, "<initialMarking><value>" + tokens + "</value></initialMarking>");
  };
  EXPECT_EQ(outline(in_net(marked("p", "Default,0,Red,2") + marked("q", "Red,1"))), "p=2 q=1");
  EXPECT_THAT(why_refused(in_net(marked("p", "Default,1") + marked("q", "Red,1"))), HasSubstr("coloured"));
  EXPECT_THAT(why_refused(in_net(marked("p", "Default,#(q)"))), HasSubstr("the expression"));
  EXPECT_THAT(why_refused(in_net(marked("p", "1,000"))), HasSubstr("expected a number of tokens"));
  EXPECT_THAT(why_refused(in_net(node("transition", "t", "<rate><value>#(p)</value></rate>"))),
              HasSubstr("rate"));
}

TEST(Pnml, TheComponentsOfTapaalAreOneNet) {
  const std::string shown =
      "<place id='s' name='s' initialMarking='9'/><transition id='t' name='t' priority='0'/>";
  const auto file = [&](const std::string& ages) {
    return "<pnml><shared-place name='s' initialMarking='2' invariant='&lt; inf'/><shared-transition "
           "name='t'/>"
           "<shared-transition name='idle'/><constant name='N' value='3'/>"
           "<net id='A' active='true'>" +
           shown + "<place id='p' initialMarking='1'/><arc source='p' target='t' type='timed' inscription='" +
           ages + "' weight='N'/></net><net id='B' active='true'>" + shown +
           "<place id='p'/><transportArc source='s' transition='t' target='p'/>"
           "<inhibitorArc source='p' target='t' inscription='[0,inf)'/></net>"
           "<net id='C' active='false'><transition id='idle' name='idle'/></net><query name='q'/></pnml>";
  };
  EXPECT_EQ(outline(file("[0,inf)")), "s=2 A.p=1 B.p=0; t: s-1 A.p-3 B.p<1+1");
  EXPECT_THAT(list_queries(Source("n.pnml", file("[0,inf)"))), testing::SizeIs(1));
  EXPECT_THAT(why_refused("<pnml><net id='A' active='true'><transition id='t'/></net></pnml>"),
              HasSubstr("without arcs"));
  EXPECT_THAT(why_refused(file("[0,5]")), HasSubstr("a net with time"));
  EXPECT_THAT(why_refused(in_net("<place id='p' invariant='&lt;= 3'/>")), HasSubstr("a net with time"));
}

TEST(Pnml, ANumberOfRenewIsNoCount) {
  const std::string nodes = node("place", "q") + node("transition", "t") +
                            link("p", "t", label("type", "both")) + link("q", "t", label("type", "test"));
  EXPECT_EQ(outline(in_net(
                node("place", "p", label("initialMarking", "[]; []") + label("initialMarking", "[]")) + nodes,
                "RefNet")),
            "p=3 q=0; t: p-1+1 q?1");
  EXPECT_THAT(why_refused(in_net(node("place", "p", label("initialMarking", "2")) + nodes, "RefNet")),
              HasSubstr("the token '2'"));
}

TEST(Pnml, AnXorOfYasperTakesOneArcEachWay) {
  const std::string type = "http://www.yasper.org/specs/epnml-1.1";
  const auto places = [](const std::string& parts) {
    return node("place", "a", parts) + node("place", "b", parts) + node("place", "c", parts);
  };
  const std::string arcs = link("a", "x") + link("b", "x") + link("x", "c");
  const std::string by_case = by_tool("Yasper", label("tokenCaseSensitive", "true"));
  EXPECT_EQ(outline(in_net(places(by_case) + node("transition", "x", label("type", "XOR")) + arcs, type)),
            "a=0 b=0 c=0; x from a to c: a-1 c+1; x from b to c: b-1 c+1");
  EXPECT_THAT(why_refused(in_net(places(by_case) + node("transition", "x") + arcs, type)),
              HasSubstr("their case"));
  EXPECT_EQ(
      outline(in_net(places("") + node("transition", "x") + link("x", "a", label("type", "inhibitor")) +
                         link("x", "b", label("type", "reset")) + link("x", "c", label("type", "biflow")),
                     type)),
      "a=0 b=0 c=0; x: a<1 b! c-1+1");
}

}  // namespace
}  // namespace hone::test
