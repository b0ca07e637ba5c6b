#include "hone/checkers/options.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/checkers/portfolio/options/option_table.h"
#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/portfolio/selection.h"
#include "hone/core/diagnostics.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

using detail::Configuration;

std::vector<Configuration> portfolio(const Context& ctx, const Form& form, const Options& options) {
  return detail::select_portfolio(std::array{features_of(ctx, form)}, options);
}

TEST(Options, NoTwoShareAName) {
  std::set<std::string> seen;
  for (const OptionInfo& option : Options().table()) {
    for (const std::string& name : option.names) EXPECT_TRUE(seen.insert(name).second) << name;
  }
}

TEST(Options, ThetasSpellingsWorkInAnyLetterCase) {
  const Options theta{{"DOMAIN", "PRED_BOOL"},   {"refinement", "Nwt_It_Wp_Lv"},
                      {"search", "DFS"},         {"initprec", "ALLASSUMES"},
                      {"predsplit", "WHOLE"},    {"precgranularity", "LOCAL"},
                      {"prunestrategy", "FULL"}, {"encoding", "SBE"},
                      {"maxenum", "7"},          {"autoexpl", "NEWATOMS"}};
  const CegarOptions expected{.search = CegarOptions::Search::DepthFirst,
                              .encoding = Encoding::SingleBlock,
                              .initial_precision = InitialPrecision::AllAssumptions,
                              .granularity = Granularity::Local,
                              .pruning = Pruning::Full,
                              .split = PredicateSplit::Whole,
                              .max_successors = 7,
                              .auto_explicit = AutoExplicit::NewAtoms};
  EXPECT_TRUE(theta.settings().cegar == expected);
  EXPECT_EQ(theta.settings().domain, "pred-bool");
  EXPECT_EQ(theta.settings().refinement, "nwt-it-wp-lv");
}

TEST(Options, ABadValueSaysWhatWouldDo) {
  const auto refusal = [](const char* name, const char* value) {
    return [=] { Options().set(name, value); };
  };
  EXPECT_THAT(refusal("prune", "half"), ThrowsMessage<InputError>(HasSubstr("one of lazy, full")));
  EXPECT_THAT(refusal("colour", "red"), ThrowsMessage<InputError>(HasSubstr("no such option")));
  for (const char* value : {"0", "-1", "nan", "3s", ""})
    EXPECT_THAT(refusal("timeout", value),
                ThrowsMessage<InputError>(HasSubstr("positive number of seconds")));
}

TEST(Options, ASenselessCombinationIsRefusedWithTheReason) {
  test::Workbench bench;
  const auto checking = [&](const Options& options) {
    return [&, options] { bench.verify(bench.example("counter.cfa"), options); };
  };
  EXPECT_THAT(checking({{"domain", "pred-cart"}, {"refinement", "unsat-core"}}),
              ThrowsMessage<InputError>(HasSubstr("needs formulas")));
  EXPECT_THAT(checking({{"abstractor", "impact"}, {"domain", "expl"}}),
              ThrowsMessage<InputError>(HasSubstr("no domain")));
}

TEST(Options, WhatIsLeftOpenIsChosenToFitWhatIsSet) {
  test::Workbench bench;
  const Report report = bench.verify(bench.example("counter.cfa"), {{"refinement", "unsat-core"}});
  EXPECT_EQ(report.verdict, Verdict::Safe);
  EXPECT_THAT(report.configuration,
              testing::AllOf(testing::StartsWith("engine=cegar"), HasSubstr("domain=expl"),
                             HasSubstr("refinement=unsat-core")));
}

TEST(Options, TheOwnPortfolioIsTheDefaultWithoutSpacer) {
  test::Workbench bench;
  const auto listed = [&](const Form& form, const char* engine) {
    std::vector<std::string> texts;
    for (const Configuration& each : portfolio(bench.ctx, form, {{"engine", engine}}))
      texts.push_back(each.text);
    return texts;
  };
  for (const Form& form :
       {bench.example("counter.cfa"),
        Form(bench.horn("(declare-fun p (Int) Bool) (assert (=> (p 0) false))")),
        Form(bench.horn("(declare-fun p (Int) Bool) (assert (=> (and (p 0) (p 1)) false))"))}) {
    std::vector<std::string> expected = listed(form, "auto");
    std::erase_if(expected, [](const std::string& text) { return text.starts_with("engine=z3-spacer"); });
    EXPECT_EQ(listed(form, "own"), expected);
    EXPECT_THAT(listed(form, "z3-spacer"), testing::Each(testing::StartsWith("engine=z3-spacer")));
  }
}

TEST(Options, AListedPortfolioIsTakenAsItIsOrRefusedWithTheReason) {
  test::Workbench bench;
  const Form form = bench.example("counter.cfa");
  const auto listing = [&](const char* text) {
    return [&, text] { return portfolio(bench.ctx, form, {{"portfolio", text}}); };
  };
  EXPECT_THAT(listing(" engine=pdr reverse ;; engine=bmc;")(),
              testing::ElementsAre(testing::Field(&Configuration::text, "engine=pdr reverse"),
                                   testing::Field(&Configuration::text, "engine=bmc")));
  for (const auto& [text, reason] :
       {std::pair(" ; ", "lists no configuration"),
        {"engine=pdr; domain=expl", "'domain=expl' names no engine"},
        {"engine=own", "names no engine"},
        {"engine=magic", "one of auto, own"},
        {"engine=pdr colour=red", "no such option"},
        {"engine=cegar domain=pred-cart refinement=unsat-core", "needs formulas"}})
    EXPECT_THAT(listing(text), ThrowsMessage<InputError>(HasSubstr(reason))) << text;
}

TEST(Options, TheLimitsHoldInTheLibraryToo) {
  test::Workbench bench;
  const Program endless = bench.cfa(R"(var x : int  init loc a  loc l  error loc e
      a -> l { x := 0 }  l -> l { x := x + 1 }  l -> e { assume x < 0 })");
  EXPECT_EQ(bench.verify(endless, {{"domain", "expl"}, {"timeout", "0.05"}}).reason, "time limit reached");
  EXPECT_EQ(bench.verify(endless, {{"domain", "expl"}, {"memory", "1"}}).reason, "memory limit reached");
  EXPECT_EQ(bench.verify(endless).verdict, Verdict::Safe) << "they end with their check";
}

}  // namespace
}  // namespace hone
