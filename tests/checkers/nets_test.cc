// Petri nets and decision diagrams, against a search of all markings.

#include <set>

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/analysis/engines/mdd/mdd.h"
#include "hone/formalisms/evidence/evidence.h"
#include "hone/formalisms/temporal.h"
#include "hone/tests/support/printers.h"
#include "hone/tests/support/process.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

using testing::HasSubstr;
using Marking = std::vector<std::uint64_t>;
using Markings = std::set<Marking>;

std::string pnml(const std::string& nodes) {
  return "<pnml><net id='n'><page id='g'>" + nodes + "</page></net></pnml>";
}
std::string place(std::size_t id, std::uint64_t tokens) {
  return absl::StrCat("<place id='p", id, "'><initialMarking><text>", tokens,
                      "</text></initialMarking></place>\n");
}
std::string arc(const std::string& source, const std::string& target, std::uint64_t weight = 1,
                const std::string& more = "") {
  return absl::StrCat("<arc source='", source, "' target='", target, "'><inscription><text>", weight,
                      "</text></inscription>", more, "</arc>\n");
}

/// Each transition moves tokens, so the net is bounded.
class RandomNet {
 public:
  explicit RandomNet(std::mt19937_64& random) : start(2 + random() % 5) {
    for (std::uint64_t& tokens : start) tokens = random() % 3;
    const auto any = [&] { return random() % start.size(); };
    for (std::size_t left = 2 + random() % 7; left > 0; --left)
      moves_.push_back({any(), any(), 1 + random() % 4 / 3, any(), random() % 3 == 0 ? 1 + random() % 2 : 0,
                        random() % 8 == 0 ? std::optional(any()) : std::nullopt});
    for (std::vector<Marking> open{start}; !open.empty();) {
      const Marking marking = open.back();
      open.pop_back();
      if (reached.insert(marking).second) std::ranges::copy(successors(marking), std::back_inserter(open));
    }
  }

  std::string text() const {
    std::string nodes;
    for (std::size_t i = 0; i < start.size(); ++i) nodes += place(i, start[i]);
    for (std::size_t i = 0; i < moves_.size(); ++i) {
      const auto& [from, to, weight, inhibitor, limit, reset] = moves_[i];
      const std::string id = absl::StrCat("t", i);
      absl::StrAppend(
          &nodes, "<transition id='", id, "'/>", arc(absl::StrCat("p", from), id, weight),
          arc(id, absl::StrCat("p", to), weight),
          limit == 0 ? "" : arc(absl::StrCat("p", inhibitor), id, limit, "<type value='inhibitor'/>"),
          reset ? arc(absl::StrCat("p", *reset), id, 1, "<type value='reset'/>") : "");
    }
    return pnml(nodes);
  }

  Markings successors(const Marking& marking) const {
    Markings all;
    for (const auto& [from, to, weight, inhibitor, limit, reset] : moves_) {
      if (marking[from] < weight || (limit > 0 && marking[inhibitor] >= limit)) continue;
      Marking next = marking;
      next[from] -= weight;
      if (reset) next[*reset] = 0;
      next[to] += weight;
      all.insert(next);
    }
    return all;
  }

  /// The markings from which some path, or each, comes to one with a token in `p0`.
  Markings leading_to_token(bool each) const {
    Markings found;
    const auto is_found = [&](const Marking& marking) { return found.contains(marking); };
    for (std::size_t before = 1; std::exchange(before, found.size()) != found.size();) {
      for (const Marking& marking : reached) {
        const Markings next = successors(marking);
        if (marking[0] > 0 ||
            (std::ranges::any_of(next, is_found) && (!each || std::ranges::all_of(next, is_found))))
          found.insert(marking);
      }
    }
    return found;
  }

  bool violates(const std::string& property) const {
    return std::ranges::any_of(reached, [&](const Marking& marking) {
      if (property == "deadlock-free") return successors(marking).empty();
      return property == "1-safe" ? std::ranges::max(marking) > 1 : marking[0] + 2 * marking[1] > 5;
    });
  }

  Marking start;
  Markings reached;

 private:
  struct Move {
    std::size_t from;
    std::size_t to;
    std::uint64_t weight;
    std::size_t inhibitor;
    std::uint64_t limit;
    std::optional<std::size_t> reset;
  };
  std::vector<Move> moves_;
};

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
    const auto holds = [&](const char* text) {
      return states.satisfies(read_formula(ctx, Source("f", text), system.variables, Logic::Ctl));
    };
    ASSERT_EQ(states.count(), std::ssize(model.reached));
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
        ("<transition id='t'><timed><value>true</value></timed></transition>"
         "<transition id='u'><timed><value>false</value></timed></transition>")})
    EXPECT_THROW(net(pnml(place(0, 1) + addition)), Unsupported) << addition;
  EXPECT_THROW(net("<pnml><net type='http://www.pnml.org/version-2009/grammar/symmetricnet'/></pnml>"),
               Unsupported);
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
              testing::AllOf(testing::StartsWith("safe\n"), HasSubstr("not certified")));
}

}  // namespace
}  // namespace hone
