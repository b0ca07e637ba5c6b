// Local time, partial orders and symmetry, against the search without them.

#include <random>
#include <sstream>

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/formalisms/evidence/evidence.h"
#include "hone/tests/support/printers.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

using testing::HasSubstr;
using Zones = TimedNetwork::Invariant;

/// Three workers with variables of their own, and a server. `#` stands for the number of a worker.
class WorkersWriter {
 public:
  explicit WorkersWriter(std::uint64_t seed) : random_(seed) {}

  std::string write(bool are_alike) {
    std::string text = "system:s\nevent:e\nevent:all\nint:1:0:3:0:owner\n";
    std::string worker = process("W#", are_alike);
    for (const char* number : {"1", "2", "3"}) {
      text += absl::StrReplaceAll("event:ask#\n" + worker, {{"#", number}});
      // One worker may differ, so that a swap has to be refused.
      if (!are_alike || one_in(8)) worker = process("W#", are_alike);
    }
    text +=
        "process:S\nclock:1:y\nlocation:S:a{initial:}\nlocation:S:b{invariant:y<=2}\nlocation:S:c{labels:"
        "late}\n";
    text += "edge:S:b:a:all{provided:y>=1}\nedge:S:b:c:e{provided:y==2}\nedge:S:c:a:e\n";
    for (const char* number : {"1", "2", "3"})
      text += absl::StrReplaceAll("edge:S:a:b:ask#{do:y=0}\nsync:W#@ask#:S@ask#\n", {{"#", number}});
    return text + "sync:S@all:W1@all?:W2@all?:W3@all?\n";
  }

 private:
  bool one_in(unsigned chances) { return random_() % chances == 0; }
  const char* pick(const std::vector<const char*>& texts) { return texts[random_() % texts.size()]; }

  std::string process(const std::string& name, bool shares) {
    std::ostringstream out;
    out << "process:" << name << "\nclock:1:x#\nint:1:0:2:0:n#\n";
    for (int at = 0; at < 4; ++at) {
      out << "location:" << name << ":l" << at << "{labels:at" << at << "_#" << (at == 0 ? " : initial:" : "")
          << pick({"", "", " : invariant:x#<=1", " : invariant:x#<=2", " : invariant:x#<3"})
          << (at > 0 && one_in(4) ? pick({" : urgent:", " : urgent:", " : committed:"}) : "") << "}\n";
    }
    for (int edge = 0; edge < 6; ++edge) {
      out << "edge:" << name << ":l" << edge % 4 << ":l" << (edge < 4 ? (edge + 1) % 4 : random_() % 4) << ":"
          << (edge == 2   ? "ask#"
              : edge == 5 ? "all"
                          : "e")
          << "{provided:"
          << (shares && one_in(3)
                  ? pick({"owner==0", "owner==#", "owner!=#", "owner<2"})
                  : pick({"n#>=0", "n#>=0", "x#>=1", "x#==1", "x#>=2", "x#<1", "x#>1", "n#==1"}))
          << " : do:"
          << (shares && one_in(3)
                  ? pick({"owner=#", "owner=#;x#=0", "owner=0"})
                  : pick({"x#=0", "x#=0", "x#=0", "x#=1", "nop", "n#=n#+1", "n#=0", "n#=2/(2-n#)"}))
          << "}\n";
    }
    return out.str();
  }

  std::mt19937_64 random_;
};

constexpr const char* kFischer = R"(
  typedef scalar[5] pid;
  pid id; bool set; bool inside[pid]; broadcast chan done;
  process P(const pid me) {
    clock x;
    state idle, req { x <= 2 }, wait, cs;
    init idle;
    trans idle -> req { guard !set; assign x = 0; },
          req -> wait { assign x = 0, id = me, set = true; },
          wait -> req { guard !set; assign x = 0; },
          wait -> cs { guard x > DELAY && id == me; assign inside[me] = true; },
          cs -> idle { sync done!; assign set = false, inside[me] = false; },
          idle -> idle { sync done?; assign RECEIVE; };
  }
  system P;)";

class TimedReductions : public testing::Test, public test::Workbench {
 public:
  TimedNetwork read(const std::string& file, const std::string& text, const std::string& property) {
    return std::get<TimedNetwork>(read_model(ctx, Source(file, text), {.property = property}));
  }

  TimedNetwork fischer(const char* delay, const char* receive = "x = 0",
                       const char* query = "A[] (sum (i : pid) inside[i]) <= 1") {
    return read("f.xta", absl::StrReplaceAll(kFischer, {{"DELAY", delay}, {"RECEIVE", receive}}), query);
  }

  Report under(const char* reduction, const TimedNetwork& network) {
    Report report = verify(network, {{"zone-reduction", reduction}});
    EXPECT_THAT(report.rejections, testing::IsEmpty());
    EXPECT_TRUE(report.certified) << report.reason;
    return report;
  }

  static Zones zones_of(const Report& report) { return std::get<Zones>(report.evidence.value()); }

  /// Returns how many proofs had fewer zones.
  int compare_on_workers(const char* reduction, bool are_alike) {
    const std::array properties{"at3_1,at3_2", "at3_1,at2_2,at1_3", "late,at3_1", "at1_1,at1_2,late"};
    int smaller = 0;
    std::set<Verdict> verdicts;
    for (int round = 0; round < test_rounds(150) && !HasFailure(); ++round) {
      const std::string text = WorkersWriter((test_seed() << 32) + round).write(are_alike);
      const char* property = properties.at(round % properties.size());
      SCOPED_TRACE(text + property);
      TimedNetwork network = read("w.tck", text, property);
      if (round % 5 == 0) network.query.bad = {network.deadlock};
      const Report plain = under("none", network);
      const Report reduced = under(reduction, network);
      EXPECT_EQ(reduced.verdict, plain.verdict);
      verdicts.insert(plain.verdict);
      if (!HasFailure() && plain.verdict == Verdict::Safe && zones_of(reduced).size < zones_of(plain).size)
        ++smaller;
    }
    EXPECT_EQ(verdicts.size(), 2);
    return smaller;
  }
};

TEST_F(TimedReductions, LocalTimeKeepsVerdictsAndSparesZones) {
  EXPECT_GT(compare_on_workers("local-time", false), 5);
}

TEST_F(TimedReductions, SymmetryKeepsVerdictsAndSparesZones) {
  EXPECT_GT(compare_on_workers("symmetry", true), 5);
}

TEST_F(TimedReductions, ProcessesThatMustMoveAtOnceGoInOneOrder) {
  std::string text = "system:s\nevent:e\nprocess:Q\nlocation:Q:a{initial:}\nlocation:Q:b{labels:bad}\n";
  for (int i = 0; i < 10; ++i) {
    text += absl::StrReplaceAll(
        "process:P#\nclock:1:x#\nlocation:P#:a{initial: : "
        "invariant:x#<=5}\nlocation:P#:b{}\nedge:P#:a:b:e{provided:x#>=5}\n",
        {{"#", std::to_string(i)}});
  }
  const TimedNetwork network = read("p.tck", text, "bad");
  EXPECT_EQ(zones_of(under("none", network)).size, 1024);
  EXPECT_LT(zones_of(under("auto", network)).size, 60);
}

TEST_F(TimedReductions, AProcessThatSpinsInNoTimeHidesNoOther) {
  const std::string text =
      "system:s\nevent:e\nprocess:P\nlocation:P:a{initial: : "
      "urgent:}\nlocation:P:b{urgent:}\nedge:P:a:b:e\nedge:P:b:a:e\n"
      "process:Q\nlocation:Q:a{initial:}\nlocation:Q:b{labels:bad}\nedge:Q:a:b:e\n";
  EXPECT_EQ(under("auto", read("p.tck", text, "bad")).verdict, Verdict::Unsafe);
}

TEST_F(TimedReductions, ConstantsNearTheLimitOnlyCostTheReduction) {
  const std::string text =
      "system:s\nevent:e\nclock:1:x\nprocess:P\nlocation:P:a{initial: : "
      "urgent:}\nlocation:P:b{invariant:x>=-150000000}\n"
      "edge:P:a:b:e{do:x=60000000}\nprocess:Q\nlocation:Q:a{initial:}\nlocation:Q:b{labels:bad}\n";
  EXPECT_EQ(under("auto", read("p.tck", text, "bad")).verdict, Verdict::Safe);
}

TEST_F(TimedReductions, ATraceKeepsTheSynchronisationThatTheSearchTook) {
  std::string text = "system:s\nevent:a\nevent:e\nclock:1:z\n";
  for (const char* name : {"S1", "S2", "P", "Q", "R"})
    text += absl::StrReplaceAll("process:#\nlocation:#:a{initial:}\nlocation:#:b{urgent:}\n", {{"#", name}});
  text +=
      "location:P:c{labels:bad}\nedge:P:a:b:a{do:z=1}\nedge:P:b:c:e{provided:z==1}\nedge:Q:a:b:a{do:z=2}"
      "\nedge:R:b:b:a\n"
      "sync:P@a:Q@a:R@a?\nsync:Q@a:P@a\n";
  EXPECT_EQ(under("symmetry", read("p.tck", text, "bad")).verdict, Verdict::Unsafe);
  EXPECT_EQ(session.stats.counts["zones.swaps"], 1);
}

TEST_F(TimedReductions, AScalarSetGivesSwapsThatAreStoredWithTheProof) {
  const TimedNetwork network = fischer("2");
  const Report report = under("symmetry", network);
  EXPECT_EQ(zones_of(report).swaps.size(), 4);
  EXPECT_LT(20 * zones_of(report).size, zones_of(under("none", network)).size);
  const Source file("e", write_evidence(ctx, network, report.evidence.value()));
  EXPECT_EQ(judge(network, read_evidence(ctx, network, file)), "accepted");
  EXPECT_EQ(under("symmetry", fischer("1")).verdict, Verdict::Unsafe);
}

TEST_F(TimedReductions, AStoredProofWithSwapsStillOpens) {
  const std::string folder = HONE_SOURCE_DIR "/tests/checkers/fixtures/";
  const Form form = read_model(ctx, Source::from_file(folder + "turns.xta"), {.property = "A[] count <= 1"});
  EXPECT_EQ(judge(form, read_evidence(ctx, form, Source::from_file(folder + "swaps-v1.json"))), "accepted");
}

TEST_F(TimedReductions, WhatTellsMembersApartCostsTheirSwaps) {
  const auto swaps = [&](const TimedNetwork& network) {
    return zones_of(under("symmetry", network)).swaps.size();
  };
  EXPECT_EQ(swaps(fischer("2", "x = 0", "A[] not (P(1).cs and P(3).cs)")), 3);
  EXPECT_EQ(swaps(fischer("(me == 4 ? 3 : 2)")), 3);
  // The last receiver wins, and a swap changes who is last.
  EXPECT_EQ(swaps(fischer("2", "id = me")), 0);
}

TEST_F(TimedReductions, TheCertifierRejectsASwapThatIsNoSymmetry) {
  const Zones proof = zones_of(under("symmetry", fischer("2")));
  EXPECT_THAT(judge(fischer("(me == 0 ? 1 : 2)"), proof), HasSubstr("swap 1 changes a step"));
  EXPECT_THAT(judge(fischer("2", "x = 0", "A[] not P(0).cs"), proof), HasSubstr("swap 1 changes"));
  EXPECT_THAT(judge(fischer("2", "id = me"), proof), HasSubstr("changes"));
  const std::vector<std::function<void(TimedNetwork::Swap&)>> changes{
      [](auto& swap) { swap.holders.clear(); },
      [](auto& swap) { swap.holders = {0}; },
      [](auto& swap) { swap.second = 9; },
      [](auto& swap) { swap.places[0] = 0; },
      [](auto& swap) { swap.places.pop_back(); },
      [](auto& swap) { swap.clocks = {0, 1, 2, 3, 4}; },
      [](auto& swap) { swap.edges[2] = {2, 1, 0, 3, 4, 5}; },
      [](auto& swap) { swap.edges[0].clear(); }};
  for (std::size_t i = 0; i < changes.size(); ++i) {
    Zones tampered = proof;
    changes[i](tampered.swaps[0]);
    EXPECT_THAT(judge(fischer("2"), tampered), HasSubstr("swap 1")) << "change " << i;
  }
  Zones bare = proof;
  bare.swaps.clear();
  EXPECT_THAT(judge(fischer("2"), bare), HasSubstr("leaves the zones"));
}

}  // namespace
}  // namespace hone
