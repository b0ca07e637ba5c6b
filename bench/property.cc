#include "hone/checkers/property/property.h"

#include <algorithm>
#include <cstdlib>

#include <benchmark/benchmark.h>

#include "hone/checkers/property/isolated.h"

namespace hone::property {
namespace {

/// Reports trials a second, as `items_per_second`.
template <class Run>
void measure(benchmark::State& state, std::uint64_t trials, Run run) {
  std::uint64_t seed = 0;
  while (state.KeepRunningBatch(static_cast<std::int64_t>(trials))) {
    if (!run(Options{.trials = trials, .seed = seed++}).ok())
      state.SkipWithError("a correct function failed");
  }
  state.SetItemsProcessed(state.iterations());
}

Checks<int> scalar_checks() {
  return derive([](int x) { return std::clamp(x, 0, 100); },
                contract(non_negative(), range_bound(0, 100), idempotent(), total()));
}

void property_scalar(benchmark::State& state) {
  const Checks<int> checks = scalar_checks();
  measure(state, state.range(0), [&](const Options& options) { return check(checks, options); });
}

void property_sort(benchmark::State& state) {
  const auto sorted = [](std::vector<int> items) {
    std::ranges::sort(items);
    return items;
  };
  const auto checks = derive(sorted, contract(permutation(), idempotent()));
  measure(state, 10'000, [&](const Options& options) { return check(checks, options); });
}

void property_isolated(benchmark::State& state) {
  const Checks<int> checks = scalar_checks();
  measure(state, 200, [&](const Options& options) { return check_isolated(checks, options); });
}

BENCHMARK(property_scalar)->Arg(200)->Arg(100'000);
BENCHMARK(property_sort);
BENCHMARK(property_isolated)->UseRealTime();

}  // namespace
}  // namespace hone::property
