// Structural reductions and stubborn sets, against the decision diagram of the whole net.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/analysis/engines/nets/reductions.h"
#include "hone/formalisms/evidence/evidence.h"
#include "hone/tests/checkers/random_net.h"
#include "hone/tests/support/printers.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

using test::arc;
using test::place;
using test::pnml;
using testing::HasSubstr;

std::string transition(const std::string& id) { return "<transition id='" + id + "'/>"; }

/// Sparse, so that the rules apply. No transition gives more tokens than it takes.
std::string sparse_net(std::mt19937_64& random) {
  constexpr std::size_t places = 9;
  std::string nodes;
  for (std::size_t i = 0; i < places; ++i) nodes += place(i, random() % 3 == 0 ? 1 + random() % 2 : 0);
  const auto any = [&] { return absl::StrCat("p", random() % places); };
  for (std::size_t left = 5 + random() % 5; left > 0; --left) {
    const std::string id = absl::StrCat("t", left);
    nodes += transition(id);
    for (std::size_t pairs = 1 + random() % 4 / 3; pairs > 0; --pairs) {
      nodes += arc(any(), id);
      if (random() % 8 != 0) nodes += arc(id, any());
    }
    if (random() % 10 == 0) nodes += arc(any(), id, 1 + random() % 2, "<type value='inhibitor'/>");
  }
  return pnml(nodes);
}

/// So many tokens, each of which goes down a line of three places by itself.
std::string lines(std::size_t count) {
  std::string nodes;
  for (std::size_t i = 0; i < 3 * count; ++i) {
    nodes += place(i, i % 3 == 0 ? 1 : 0);
    const std::string id = absl::StrCat("t", i);
    if (i % 3 < 2)
      nodes += transition(id) + arc(absl::StrCat("p", i), id) + arc(id, absl::StrCat("p", i + 1));
  }
  return nodes;
}

class NetReductions : public testing::Test, public test::Workbench {
 public:
  TransitionSystem net(const std::string& text, const std::string& property) {
    return std::get<TransitionSystem>(read_model(ctx, Source("n.pnml", text), {.property = property}));
  }

  void compare_on_sparse_nets(const Options& options) {
    const std::array properties{"invariant: p0 <= 1", "invariant: p0 + p1 != 2",
                                "invariant: p0 = 0 or p1 >= p2", "invariant: p0 + p1 >= 1", "deadlock-free"};
    std::mt19937_64 random(test_seed());
    std::set<Verdict> verdicts;
    for (int round = 0; round < test_rounds(300) && !HasFailure(); ++round) {
      const std::string text = sparse_net(random);
      const char* property = properties.at(round % properties.size());
      SCOPED_TRACE(text + property);
      const Form form = net(text, property);
      const Report report = verify(form, options);
      EXPECT_THAT(report.rejections, testing::IsEmpty());
      ASSERT_EQ(report.verdict, verify(form, {{"engine", "mdd"}}).verdict) << report.reason;
      EXPECT_EQ(judge(form, read_evidence(ctx, form,
                                          Source("e", write_evidence(ctx, form, report.evidence.value())))),
                "accepted");
      verdicts.insert(report.verdict);
    }
    EXPECT_EQ(verdicts.size(), 2);
  }
};

TEST_F(NetReductions, RunsAndInvariantsOfAReducedNetAreLifted) {
  compare_on_sparse_nets({{"engine", "mdd"}, {"reduce-net", "on"}});
}

TEST_F(NetReductions, StubbornSetsKeepVerdicts) { compare_on_sparse_nets({{"engine", "stubborn"}}); }

TEST_F(NetReductions, OnlyWhatThePropertySeesIsLeft) {
  const auto size = [&](const std::string& nodes, const char* property) {
    const TransitionSystem reduced = nets::reduce_net(ctx, net(pnml(nodes), property), session.budget).form;
    return std::pair(std::ssize(reduced.variables), std::ssize(reduced.transitions));
  };
  EXPECT_THAT(size(lines(20), "invariant: p2 <= 1"), testing::Pair(2, 1));
  EXPECT_THAT(size(lines(1) + place(7, 0) + arc("t1", "p7"), "invariant: p2 = p7"), testing::Pair(2, 1));
  EXPECT_THAT(size(lines(1) + place(7, 0) + arc("p7", "t0"), "invariant: p2 = 0"), testing::Pair(1, 0));
}

TEST_F(NetReductions, StubbornSetsFollowOneOrderOfIndependentTransitions) {
  const std::string spinner = place(99, 1) + transition("spin") + arc("p99", "spin") + arc("spin", "p99");
  const Report report = verify(net(pnml(lines(30) + spinner), "deadlock-free"), {{"engine", "stubborn"}});
  EXPECT_LE(std::get<TransitionSystem::Invariant>(report.evidence.value()).stubborn_steps.value().size(), 61);
  EXPECT_EQ(verify(net(pnml(lines(30)), "deadlock-free"), {{"engine", "stubborn"}}).verdict, Verdict::Unsafe);
}

TEST_F(NetReductions, LargeNumbersGiveNoWrongProposal) {
  const std::string full = place(7, INT32_MAX) + place(8, INT32_MAX) + place(9, INT32_MAX);
  const auto verdict = [&](const char* property) {
    const Report report = verify(net(pnml(lines(1) + full), property), {{"engine", "stubborn"}});
    EXPECT_THAT(report.rejections, testing::IsEmpty());
    return report.verdict;
  };
  EXPECT_EQ(verdict("invariant: p1 <= 2147483647"), Verdict::Safe);
  EXPECT_NE(verdict("invariant: 2147483647 * p7 + 2147483647 * p8 + 2147483647 * p9 <= 0 or p0 = 1"),
            Verdict::Safe);
}

TEST_F(NetReductions, TheCertifierRejectsStepsThatAreNoStubbornSet) {
  const auto outcome = [&](const std::string& more, const char* property,
                           std::vector<TransitionSystem::Step> steps) {
    return judge(net(pnml(lines(2) + more), property),
                 TransitionSystem::Invariant{.formula = kTrue, .stubborn_steps = std::move(steps)});
  };
  EXPECT_EQ(outcome("", "invariant: p2 <= 1", {{0, 0}, {1, 1}}), "accepted");
  EXPECT_THAT(outcome("", "invariant: p2 <= 1", {{0, 0}}), HasSubstr("no stubborn set"));
  EXPECT_THAT(outcome("", "invariant: p2 = 0", {{0, 0}, {1, 1}}), HasSubstr("no stubborn set"));
  EXPECT_THAT(outcome("", "invariant: p2 <= 1", {{0, 1}}), HasSubstr("not possible"));
  EXPECT_THAT(outcome("", "invariant: p2 <= 1", {{1, 0}}), HasSubstr("not possible"));
  // After t3, a rival could have taken the token that t0 takes.
  const std::string rival = place(9, 0) + transition("u") + arc("p0", "u") + arc("p4", "u") + arc("u", "p9");
  EXPECT_THAT(outcome(rival, "invariant: p9 = 0", {{0, 0}}), HasSubstr("no stubborn set"));
}

TEST_F(NetReductions, NoStepsProveAnUnsafeNetSafe) {
  std::mt19937_64 random(test_seed());
  int rejected = 0;
  for (int round = 0; round < test_rounds(300); ++round) {
    const TransitionSystem unsafe = net(sparse_net(random), "invariant: p0 + p1 <= 1");
    if (verify(unsafe, {{"engine", "mdd"}}).verdict != Verdict::Unsafe) continue;
    for (const Variable& other : unsafe.variables) {
      TransitionSystem safe = unsafe;
      safe.bad = ctx.le(ctx.integer(99), other.term);
      ASSERT_NE(judge(unsafe, verify(safe, {{"engine", "stubborn"}}).evidence.value()), "accepted");
      ++rejected;
    }
  }
  EXPECT_GT(rejected, 100);
}

}  // namespace
}  // namespace hone
