// The formulas of the Model Checking Contest, coloured nets, priorities and soundness.

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/formalisms/evidence/evidence.h"
#include "hone/formalisms/temporal.h"
#include "hone/tests/checkers/random_net.h"
#include "hone/tests/support/process.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string tag(const std::string& name, const std::string& content) {
  return absl::StrCat("<", name, ">", content, "</", name, ">");
}

/// A formula, and the markings in which it holds.
struct Labelled {
  std::string xml;
  Markings holding;
};

class FormulaMaker {
 public:
  FormulaMaker(const RandomNet& net, std::mt19937_64& random) : net_(net), random_(random) {}

  Labelled atom() {
    const std::size_t place = random_() % net_.start.size();
    const std::uint64_t least = 1 + (random_() % 2);
    return {tag("integer-le", tag("integer-constant", std::to_string(least)) +
                                  tag("tokens-count", tag("place", absl::StrCat("p", place)))),
            where([&](const Marking& marking) { return marking[place] >= least; })};
  }

  Labelled ctl(int depth) {
    if (depth == 0) return atom();
    const Labelled left = ctl(depth - 1);
    const Labelled right = ctl(static_cast<int>(random_() % depth));
    const bool is_universal = random_() % 2 == 0;
    const auto path = [&](const std::string& xml) {
      return tag(is_universal ? "all-paths" : "exists-path", xml);
    };
    switch (random_() % 6) {
      case 0: return {tag("negation", left.xml), outside(left.holding)};
      case 1:
        return {tag("conjunction", left.xml + right.xml), where([&](const Marking& marking) {
                  return left.holding.contains(marking) && right.holding.contains(marking);
                })};
      case 2: return {path(tag("next", left.xml)), next(is_universal, left.holding)};
      case 3: return {path(tag("finally", left.xml)), until(is_universal, net_.reached, left.holding)};
      case 4:
        return {path(tag("globally", left.xml)),
                outside(until(!is_universal, net_.reached, outside(left.holding)))};
      default:
        return {path(tag("until", tag("before", left.xml) + tag("reach", right.xml))),
                until(is_universal, left.holding, right.holding)};
    }
  }

  /// `G (p implies F q)`, which CTL can say too.
  Labelled ltl() {
    const Labelled cause = atom();
    const Labelled effect = atom();
    const Markings answered = until(true, net_.reached, effect.holding);
    const Markings open =
        where([&](const Marking& at) { return cause.holding.contains(at) && !answered.contains(at); });
    return {tag("all-paths",
                tag("globally", tag("disjunction", tag("negation", cause.xml) + tag("finally", effect.xml)))),
            outside(until(false, net_.reached, open))};
  }

 private:
  Markings where(absl::FunctionRef<bool(const Marking&)> holds) const {
    Markings found;
    std::ranges::copy_if(net_.reached, std::inserter(found, found.end()), holds);
    return found;
  }
  Markings outside(const Markings& some) const {
    return where([&](const Marking& marking) { return !some.contains(marking); });
  }
  Markings next(bool each, const Markings& goal) const {
    return where([&](const Marking& marking) {
      const Markings after = net_.successors(marking);
      const auto is_goal = [&](const Marking& one) { return goal.contains(one); };
      return each ? std::ranges::all_of(after, is_goal) : std::ranges::any_of(after, is_goal);
    });
  }
  Markings until(bool each, const Markings& through, Markings found) const {
    for (std::size_t before = SIZE_MAX; std::exchange(before, found.size()) != found.size();) {
      for (const Marking& marking : next(each, found)) {
        if (through.contains(marking) && !net_.successors(marking).empty()) found.insert(marking);
      }
    }
    return found;
  }

  const RandomNet& net_;
  std::mt19937_64& random_;
};

class Contest : public testing::Test, public Workbench {
 public:
  std::string check(const std::string& net, std::vector<std::string> options) const {
    options.insert(options.begin(), {HONE_BINARY, "check", files.write("n.pnml", net), "--timeout", "60"});
    const auto done = Process(options).wait();
    return done.out + done.err;
  }
  static std::string property(const std::string& id, const std::string& formula) {
    return tag("property", tag("id", id) + tag("formula", formula));
  }

  Scratch files;
  std::mt19937_64 random{test_seed()};
};

TEST_F(Contest, AnswersAgreeWithBruteForceAndValidate) {
  for (int round = 0; round < test_rounds(25) && !HasFailure(); ++round) {
    const RandomNet net(random);
    FormulaMaker make(net, random);
    std::string formulas = property("bound", tag("place-bound", tag("place", "p0") + tag("place", "p1")));
    std::uint64_t most = 0;
    for (const Marking& marking : net.reached) most = std::max(most, marking[0] + marking[1]);
    std::vector<std::string> lines{absl::StrCat("FORMULA bound ", most, " ")};
    for (int i = 0; i < 15; ++i) {
      const std::string id = absl::StrCat(i < 12 ? "CTL" : "LTL", i);
      const Labelled formula = i < 12 ? make.ctl(1 + (i % 4)) : make.ltl();
      formulas += property(id, formula.xml);
      lines.push_back(absl::StrCat("FORMULA ", id, formula.holding.contains(net.start) ? " TRUE" : " FALSE"));
    }
    const std::string file = files.write("f.xml", tag("property-set", formulas));
    const std::string evidence = files.write("e.json", "");
    const std::string said =
        check(net.text(), {"--property", file, "--output", "mcc", "--evidence", evidence});
    for (const std::string& line : lines) EXPECT_THAT(said, HasSubstr(line)) << net.text() << formulas;
    const auto judged =
        Process({HONE_BINARY, "validate", files.write("n.pnml", net.text()), evidence, "--property", file})
            .wait();
    EXPECT_THAT(judged.out, AllOf(HasSubstr("accepted"), testing::Not(HasSubstr("rejected")))) << judged.err;
  }
}

std::string transition(const std::string& id, const std::string& from, const std::string& to,
                       const std::string& labels = "") {
  return absl::StrCat("<transition id='", id, "'>", labels, "</transition>", arc(from, id), arc(id, to));
}

TEST_F(Contest, ALabellingMustSettleTheFormula) {
  auto system = std::get<TransitionSystem>(
      read_model(ctx, Source("n.pnml", pnml(place(0, 1) + place(1, 0) + place(2, 0) +
                                            transition("t", "p0", "p1") + transition("u", "p0", "p2")))));
  system.ctl = read_formula(ctx, Source("f", "AX p1 = 1"), system.variables, Logic::Ctl);
  using Labelling = TransitionSystem::Labelling;
  EXPECT_EQ(judge(system, Labelling{.holds = false, .steps = {{0, 1}}}), "accepted");
  for (const Labelling& forged :
       {Labelling{.holds = true, .steps = {{0, 0}}}, Labelling{.holds = false, .steps = {{0, 0}}},
        Labelling{.holds = true, .steps = {{0, 0}, {0, 0}}},
        Labelling{.holds = false, .steps = {{0, 0}, {1, 1}}},
        Labelling{.holds = true, .constants = {{0, true}}}, Labelling{.holds = true, .invariant = kFalse}})
    EXPECT_NE(judge(system, forged), "accepted");
  EXPECT_NE(judge(system, TransitionSystem::Invariant{kTrue}), "accepted");
}

TEST_F(Contest, AColouredNetIsUnfolded) {
  const auto structure = [](const std::string& label, const std::string& term) {
    return tag(label, tag("structure", term));
  };
  const std::string sort = "<usersort declaration='C'/>";
  const std::string x = "<variable refvariable='x'/>";
  const auto flow = [&](const char* from, const char* to, const std::string& term) {
    return absl::StrCat("<arc source='", from, "' target='", to, "'>", structure("hlinscription", term),
                        "</arc>");
  };
  const std::string net = absl::StrCat(
      "<pnml><net id='n' type='http://www.pnml.org/version-2009/grammar/symmetricnet'><page id='g'><place "
      "id='a'>",
      structure("type", sort), structure("hlinitialMarking", tag("all", sort)), "</place><place id='b'>",
      structure("type", sort), "</place><transition id='t'>",
      structure("condition",
                tag("inequality", tag("subterm", x) + tag("subterm", "<useroperator declaration='green'/>"))),
      "</transition>", flow("a", "t", x), flow("t", "b", tag("successor", tag("subterm", x))), "</page>",
      structure("declaration",
                tag("declarations",
                    "<namedsort id='C' name='C'><cyclicenumeration><feconstant id='red' name='red'/>"
                    "<feconstant id='green' name='green'/><feconstant id='blue' "
                    "name='blue'/></cyclicenumeration></namedsort>"
                    "<variabledecl id='x' name='x'>" +
                        sort + "</variabledecl>")),
      "</net></pnml>");
  EXPECT_THAT(check(net, {}), AllOf(StartsWith("unsafe"), HasSubstr("t(x=blue)"), HasSubstr("b(red) = 1")));
  EXPECT_THAT(check(net, {"--bound", "b"}), HasSubstr("the greatest value is 2"));
  EXPECT_THAT(check(net, {"--property", "invariant: a + b = 3"}), StartsWith("safe"));
  // Otherwise a formula could mean that place, or one colour of `b`.
  EXPECT_THAT(check(absl::StrReplaceAll(net, {{"'a'", "'b(red)'"}}), {}),
              HasSubstr("cannot end in a parenthesis"));
}

TEST_F(Contest, AnImmediateTransitionGoesBeforeATimedOne) {
  const auto timed = [](const char* value) { return tag("timed", tag("value", value)); };
  const std::string net =
      pnml(place(0, 1) + place(1, 0) + place(2, 0) + transition("t", "p0", "p1", timed("true")) +
           transition("u", "p0", "p2", timed("false")));
  EXPECT_THAT(check(net, {"--property", "invariant: p1 = 0"}), StartsWith("safe"));
  EXPECT_THAT(check(net, {"--property", "invariant: p2 = 0"}), StartsWith("unsafe"));
}

TEST_F(Contest, AFullPlaceBarsWhatWouldFillIt) {
  const std::string net = pnml(place(0, 5) + "<place id='q'><capacity><value>2</value></capacity></place>" +
                               transition("t", "p0", "q"));
  EXPECT_THAT(check(net, {"--bound", "q"}), HasSubstr("the greatest value is 2"));
}

TEST_F(Contest, SoundnessNamesWhatAWorkflowLacks) {
  const std::string split =
      place(0, 1) + place(1, 0) + place(2, 0) + place(3, 0) + transition("t", "p0", "p1");
  const std::string join = transition("v", "p1", "p3");
  EXPECT_THAT(check(pnml(split + arc("t", "p2") + join + arc("p2", "v")), {"--property", "sound"}),
              testing::Not(testing::AnyOf(StartsWith("un"), StartsWith("not"))));
  EXPECT_THAT(
      check(pnml(split + transition("u", "p0", "p2") + join + arc("p2", "v")), {"--property", "sound"}),
      testing::ContainsRegex("unsafe +a case can always finish\n.*not satisfied +v can fire"));
  EXPECT_THAT(
      check(pnml(split + arc("t", "p2") + join + transition("w", "p2", "p3")), {"--property", "sound"}),
      testing::ContainsRegex("unsafe +a case that finishes leaves no token behind"));
  EXPECT_THAT(check(pnml(split + join), {"--property", "sound"}), HasSubstr("no workflow net"));
}

TEST_F(Contest, ABadFormulaLosesNoOther) {
  const std::string file = files.write(
      "f.xml",
      tag("property-set", property("a b", tag("place-bound", tag("place", "p0"))) +
                              property("c", tag("place-bound", tag("place", "nowhere"))) +
                              property("CTL", tag("all-paths", tag("next", tag("next", "<false/>"))))));
  EXPECT_THAT(check(pnml(place(0, 3)), {"--property", file, "--output", "mcc"}),
              AllOf(HasSubstr("FORMULA a_b 3 "), HasSubstr("FORMULA c CANNOT_COMPUTE"),
                    HasSubstr("has no place 'nowhere'"), HasSubstr("FORMULA CTL CANNOT_COMPUTE")));
}

}  // namespace
}  // namespace hone::test
