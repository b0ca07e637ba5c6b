// Whether a process that checks model after model grows.

#include <benchmark/benchmark.h>

#include "hone/checkers/verifier.h"

namespace hone {
namespace {

void check_again_and_again(benchmark::State& state, const char* name, const char* property) {
  constexpr int warming_up = 100;
  const Source source = Source::from_file(std::string(HONE_SOURCE_DIR "/examples/models/") + name);
  const ReadOptions read{.property =
                             property == nullptr ? std::nullopt : std::optional<std::string>(property)};
  const auto check = [&] {
    Session session;
    if (!Verifier(session).check(read_model(session.ctx, source, read)).certified)
      state.SkipWithError("no verdict");
  };
  for (int i = 0; i < warming_up; ++i) check();
  const auto before = static_cast<double>(resident_bytes());
  while (state.KeepRunning()) check();
  state.counters["grown_kB"] = (static_cast<double>(resident_bytes()) - before) / 1024;
}

BENCHMARK_CAPTURE(check_again_and_again, cfa, "counter.cfa", nullptr)->Iterations(1000);
BENCHMARK_CAPTURE(check_again_and_again, horn, "sum.smt2", nullptr)->Iterations(1000);
BENCHMARK_CAPTURE(check_again_and_again, net, "mutex.pnml", nullptr)->Iterations(1000);
BENCHMARK_CAPTURE(check_again_and_again, timed, "lamp.tck", "bright,away")->Iterations(1000);

}  // namespace
}  // namespace hone
