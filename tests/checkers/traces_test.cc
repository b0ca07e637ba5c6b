#include "hone/checkers/traces.h"

#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "hone/tests/support/process.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

using testing::ElementsAre;

constexpr auto kBranches = R"(var x : int var n : int init loc a loc b loc c loc d loc never
  a -> b { n := 0 } b -> b { assume n < 3 n := n + 1 } b -> c { assume n = 3 assume x > 0 } b -> d { assume x < 0 }
  c -> never { assume x < 0 })";

class TraceGeneration : public testing::Test, public test::Workbench {};

std::set<EdgeId> edges_of(const Traces& traces) {
  std::set<EdgeId> edges;
  for (const Run& run : traces.runs) {
    for (const Run::Step& step : run.steps) edges.insert(step.edge);
  }
  return edges;
}

TEST_F(TraceGeneration, CoversWhatIsReachableAndProvesTheRestUnreachable) {
  const Program program = cfa(kBranches);
  const Traces by_edges = generate_traces(session, program, {{"timeout", "60"}});
  EXPECT_EQ(by_edges.runs.size(), 2);
  EXPECT_THAT(edges_of(by_edges), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(by_edges.unreachable, ElementsAre(4));
  const Traces by_locations = generate_traces(session, program, {{"cover", "locations"}, {"timeout", "60"}});
  EXPECT_EQ(by_locations.runs.size(), 2);
  EXPECT_THAT(by_locations.unreachable, ElementsAre(4));
}

TEST_F(TraceGeneration, AnErrorIsCoveredJustIfTheProgramIsUnsafe) {
  for (int index = 0; index < test_rounds(12); ++index) {
    const Program program = random_program(index);
    const Traces traces = generate_traces(session, program, {{"timeout", "60"}});
    ASSERT_THAT(traces.undecided, testing::IsEmpty()) << index << ": " << traces.reason;
    const bool fails = std::ranges::any_of(
        edges_of(traces), [&](EdgeId edge) { return program.locations[program.edges[edge].target].error; });
    EXPECT_EQ(fails, verify(program).verdict == Verdict::Unsafe) << index;
    for (const hone::Run& run : traces.runs) {
      const auto extends = [&](const hone::Run& other) {
        return std::ranges::mismatch(run.steps, other.steps).in1 == run.steps.end();
      };
      EXPECT_EQ(std::ranges::count_if(traces.runs, extends), 1) << index;
    }
  }
}

TEST_F(TraceGeneration, TheCommandPrintsTextOrJson) {
  const test::Scratch files;
  const std::string model = files.write("m.cfa", std::string("main process p {") + kBranches + "}");
  EXPECT_THAT(test::Process({HONE_BINARY, "traces", model, "--timeout", "60"}).wait().out,
              testing::AllOf(testing::StartsWith("2 traces"),
                             testing::HasSubstr("proved unreachable\n  c -> never (line 3)")));
  const auto json = nlohmann::json::parse(
      test::Process({HONE_BINARY, "traces", model, "--json", "--timeout", "60"}).wait().out);
  EXPECT_EQ(json["traces"].size(), 2);
  EXPECT_EQ(json["unreachable"][0]["edge"], 4);
}

}  // namespace
}  // namespace hone
