// Random models against brute force in C++.

#include <set>

#include <absl/strings/str_cat.h>

#include "hone/tests/checkers/sysml/support.h"

namespace hone::sysml::test {
namespace {

using absl::StrAppend;
using absl::StrCat;

/// `a/10 * x + b/10 * y <= c/10`, whose ties are not exact in doubles.
struct Line {
  int a, b, c;
  bool is_strict;

  bool holds(int x, int y) const { return (a * x) + (b * y) + (is_strict ? 1 : 0) <= c; }
  std::string text() const {
    return StrCat(a, "e-1 * x + ", b, "e-1 * y ", is_strict ? "< " : "<= ", c, "e-1");
  }
};

struct Truth {
  std::set<std::string> violated;
  std::set<std::string> violated_alone;
  std::optional<Number> greatest_x;
};

Truth brute_force(const std::vector<Line>& lines) {
  Truth truth;
  for (int cell = 0; cell < 49; ++cell) {
    const int x = (cell / 7) - 3;
    std::set<std::string> failing;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (!lines[i].holds(x, (cell % 7) - 3)) failing.insert(StrCat("c", i));
    }
    if (failing.empty()) truth.greatest_x = x;
    if (failing.size() == 1) truth.violated_alone.insert(*failing.begin());
    truth.violated.merge(failing);
  }
  return truth;
}

void expect_agreement(const Report& report, const Truth& truth) {
  EXPECT_EQ(report.status, truth.violated.empty() ? Status::Proven : Status::Violated);
  EXPECT_THAT(report.violations, testing::IsSubsetOf(truth.violated));
  for (const Proof& proof : report.proofs) {
    const bool is_safe = proof.outcome == Proof::Outcome::ProvenSafe;
    EXPECT_EQ(is_safe && !proof.is_conditional, !truth.violated.contains(proof.check)) << proof.check;
    EXPECT_FALSE(is_safe && truth.violated_alone.contains(proof.check)) << proof.check;
  }
  EXPECT_EQ(report.bounds.empty() ? std::nullopt : report.bounds[0].value, truth.greatest_x);
}

TEST(SysmlDifferential, HuntAndProveAgreeWithBruteForce) {
  for (int round = 0; round < test_rounds(15); ++round) {
    Dice dice(round);
    std::vector<Line> lines;
    std::string text =
        "part def P { attribute x : Integer; attribute y : Integer; constraint box { abs(x) <= 3 and abs(y) "
        "<= 3 }\n";
    for (int i = 0; i < 3; ++i) {
      lines.push_back({dice(-3, 3), dice(-3, 3), dice(-1, 16), dice(0, 1) == 1});
      StrAppend(&text, "assert constraint c", i, " { ", lines.back().text(), " }\n");
    }
    SCOPED_TRACE(text);
    expect_agreement(check(text + "}", {{"free", "x,y"}, {"assume", "box"}}), brute_force(lines));
  }
}

struct Move {
  int from, event, below, step, to;
};

/// The length of a shortest sequence after which `n` is `bad`, if each event takes the first enabled move.
std::optional<std::size_t> shortest(const std::vector<Move>& moves, int bad, bool& meets_a_choice) {
  std::set<std::pair<int, int>> seen{{0, 0}};
  std::vector<std::pair<int, int>> level{{0, 0}};
  for (std::size_t length = 1; !level.empty(); ++length) {
    for (const auto& [state, n] : std::exchange(level, {})) {
      std::set<int> taken;
      for (const Move& move : moves) {
        if (move.from != state || n >= move.below) continue;
        const bool is_first = taken.insert(move.event).second;
        meets_a_choice |= !is_first;
        const int next = (n + move.step) % 11;
        if (is_first && next == bad) return length;
        if (is_first && seen.emplace(move.to, next).second) level.emplace_back(move.to, next);
      }
    }
  }
  return std::nullopt;
}

TEST(SysmlDifferential, SequencesAgreeWithBruteForce) {
  for (int round = 0; round < test_rounds(20); ++round) {
    Dice dice(round);
    std::vector<Move> moves;
    const int bad = dice(1, 10);
    std::string text = StrCat("state def P { attribute n : Integer := 0; assert constraint { n != ", bad,
                              " } entry; then s0; state s0; state s1; state s2;\n");
    for (int i = 0; i < 7; ++i) {
      const Move& move =
          moves.emplace_back(Move{dice(0, 2), dice(0, 1), dice(2, 11), dice(0, 3), dice(0, 2)});
      StrAppend(&text, "transition first s", move.from, " accept e", move.event, " if n < ", move.below,
                " do assign n := (n + ", move.step, ") % 11 then s", move.to, ";\n");
    }
    SCOPED_TRACE(text);
    // With no steps allowed to the search, the engines have to find the way.
    const Report report = check(text + "}", {{"max-steps", round % 2 == 0 ? "20" : "0"}});
    bool meets_a_choice = false;
    const std::optional<std::size_t> length = shortest(moves, bad, meets_a_choice);
    const Status unviolated = meets_a_choice ? Status::Clean : Status::Proven;
    ASSERT_EQ(report.status, length ? Status::Violated : unviolated);
    EXPECT_EQ(length ? std::optional(events_of(report).size()) : std::nullopt, length);
  }
}

}  // namespace
}  // namespace hone::sysml::test
