#include <cstdlib>

#include <benchmark/benchmark.h>

#include "hone/formalisms/sysml/lowering.h"
#include "hone/formalisms/sysml/oracle.h"

namespace hone::sysml::detail {
namespace {

std::string from_environment(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is one thread.
  return value != nullptr ? value : otherwise;
}

/// One iteration evaluates every check on one mix. HONE_BENCH_SYSML and HONE_BENCH_SCOPE name another model.
void sysml_mix(benchmark::State& state) {
  const Model model = Model::from_files(
      std::array{from_environment("HONE_BENCH_SYSML", HONE_SOURCE_DIR "/examples/models/hoist.sysml")});
  Context ctx;
  Budget budget;
  Catalogue catalogue(model);
  const Problem problem =
      lower(ctx, budget, catalogue,
            {&catalogue.find(from_environment("HONE_BENCH_SCOPE", "Kit"), "HONE_BENCH_SCOPE")});
  Oracle oracle(ctx, problem);
  Configuration mix(problem.inputs.size());
  double feasible = 0;
  while (state.KeepRunning()) {
    if (std::ranges::count(oracle.judge(mix), Outcome::Violated) == 0) ++feasible;
    for (std::size_t at = 0; at < mix.size() && (mix[at] += 1) == std::ssize(problem.inputs[at].literals);
         ++at)
      mix[at] = 0;
  }
  state.counters["feasible"] = benchmark::Counter(feasible, benchmark::Counter::kAvgIterations);
}
BENCHMARK(sysml_mix);

}  // namespace
}  // namespace hone::sysml::detail
