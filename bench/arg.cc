#include <benchmark/benchmark.h>

#include "hone/analysis/arg/abstractor.h"
#include "hone/analysis/domains/explicit.h"
#include "hone/analysis/domains/predicate.h"
#include "hone/analysis/program_lts.h"
#include "hone/solver/backends/backends.h"

namespace hone {
namespace {

/// Two counters that each count to `size`, in any order.
struct Grid {
  explicit Grid(std::int64_t size) {
    program.initial = program.add_location("start");
    const LocationId loop = program.add_location("loop");
    std::vector<Update> zeros;
    for (const char* name : {"x", "y"}) {
      const Term counter = program.add_variable(ctx, name, Sort::integer());
      program.add_edge(
          loop, loop,
          Relation(ctx.lt(counter, ctx.integer(size)), {{counter, ctx.add(counter, ctx.integer(1))}}));
      zeros.push_back({counter, ctx.integer(0)});
      variables.insert(counter);
      for (std::int64_t i = 0; i <= size; ++i) bounds.insert(ctx.le(counter, ctx.integer(i)));
    }
    program.add_edge(program.initial, loop, Relation(kTrue, zeros));
  }

  /// Returns the number of nodes. The domain is new each time, so nothing is cached.
  template <class D>
  std::size_t explore(const SortedTerms& precision) {
    ProgramLts lts(program);
    D domain(*z3);
    ArgAbstractor abstractor(lts, domain, session);
    abstractor.explore(Located(Granularity::Global, precision));
    return abstractor.proof()->graph().capacity();
  }

  Session session;
  Context& ctx = session.ctx;
  std::unique_ptr<Backend> z3 = make_backend("z3", session);
  Program program;
  SortedTerms variables;
  SortedTerms bounds;
};

void expand_explicit_nodes(benchmark::State& state) {
  Grid grid(100);
  const auto nodes = static_cast<std::int64_t>(grid.explore<ExplicitDomain>(grid.variables));
  while (state.KeepRunningBatch(nodes)) grid.explore<ExplicitDomain>(grid.variables);
}

void expand_predicate_nodes(benchmark::State& state) {
  Grid grid(8);
  const auto nodes = static_cast<std::int64_t>(grid.explore<PredicateDomain>(grid.bounds));
  while (state.KeepRunningBatch(nodes)) grid.explore<PredicateDomain>(grid.bounds);
}

BENCHMARK(expand_explicit_nodes)->Unit(benchmark::kMicrosecond);
BENCHMARK(expand_predicate_nodes)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace hone
