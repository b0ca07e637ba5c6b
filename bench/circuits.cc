#include <random>

#include <absl/strings/str_cat.h>
#include <benchmark/benchmark.h>

#include "hone/core/budget.h"
#include "hone/formalisms/formats.h"

namespace hone {
namespace {

/// In the ASCII form, which is the slower one to read.
std::string random_circuit(std::int64_t gates) {
  constexpr std::int64_t leaves = 10'000;
  std::mt19937_64 random(1);
  const std::int64_t last = 2 * leaves + gates;
  const auto below = [&](std::int64_t variable) {
    return 2 + random() % static_cast<std::uint64_t>(2 * variable - 2);
  };
  std::string text = absl::StrCat("aag ", last, " ", leaves, " ", leaves, " 1 ", gates, "\n");
  for (std::int64_t i = 1; i <= leaves; ++i) absl::StrAppend(&text, 2 * i, "\n");
  for (std::int64_t i = 1; i <= leaves; ++i)
    absl::StrAppend(&text, 2 * (leaves + i), " ", 2 * (last - i), "\n");
  absl::StrAppend(&text, 2 * last, "\n");
  for (std::int64_t i = 2 * leaves + 1; i <= last; ++i)
    absl::StrAppend(&text, 2 * i, " ", 2 * i - 1, " ", below(i), "\n");
  return text;
}

void read_circuit(benchmark::State& state) {
  const std::string text = random_circuit(state.range(0));
  while (state.KeepRunning()) {
    Context ctx;
    const Source source("large.aag", text);
    benchmark::DoNotOptimize(read_model(ctx, source));
    state.counters["MB"] = static_cast<double>(resident_bytes() >> 20U);
  }
}

BENCHMARK(read_circuit)->Arg(1'000'000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace hone
