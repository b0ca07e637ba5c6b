#include "hone/checkers/contracts.h"

#include <absl/strings/str_replace.h>
#include <benchmark/benchmark.h>

namespace hone {
namespace {

/// Fifty lines in the manner of a small library. Each copy has its own names and constants.
constexpr const char* kModule = R"c(
HONE_ALIAS("Slot@(int i) { 0 <= i && i < SIZE }");
typedef HONE_REFINE("0 <= _ && _ <= 100") int percent@;
struct ring@ {
  HONE_REFINE("Slot@(_)") int head;
  HONE_REFINE("0 <= _ && _ <= SIZE") int used;
};
static int table@[SIZE];
static HONE_REFINE("0 <= _ && _ <= 1000") int errors@;

HONE_REFINE("lo <= _ && _ <= hi")
int clamp@(int value, int lo, HONE_REFINE("_ >= lo") int hi) {
  if (value < lo) return lo;
  return value > hi ? hi : value;
}

HONE_REFINE("Slot@(_)") int next@(HONE_REFINE("Slot@(_)") int slot) {
  return (slot + 1) % SIZE;
}

void put@(HONE_REFINE("Slot@(_)") int slot, int value) {
  table@[slot] = value;
}

int push@(struct ring@ *ring, int value) {
  if (ring->used == SIZE) {
    if (errors@ < 1000) errors@++;
    return 0;
  }
  ring->used++;
  put@(ring->head, value);
  ring->head = next@(ring->head);
  return 1;
}

percent@ load@(const struct ring@ *ring) {
  return ring->used * 100 / SIZE;
}

HONE_REFINE("0 <= _ && _ <= count")
int matches@(HONE_REFINE("0 <= _ && _ <= SIZE") int count, int wanted) {
  int found = 0;
  for (int i = 0; i < count; i++) {
    if (table@[i] == wanted) found++;
  }
  return found;
}

void store@(int slot, int value) { put@(clamp@(slot, 0, SIZE - 1), value); }

)c";

void contracts_library(benchmark::State& state) {
  std::string text = "#include <hone/contracts.h>\n";
  for (int i = 0; i < state.range(0) / 50; ++i)
    text += absl::StrReplaceAll(kModule, {{"@", std::to_string(i)}, {"SIZE", std::to_string(200 + i)}});
  while (state.KeepRunning()) {
    Session session;
    const ContractReport report =
        check_contracts(session, {{{"library.c", text}}}, {{"jobs", std::to_string(state.range(1))}});
    if (report.verdict() != Verdict::Safe) state.SkipWithError("a contract that holds was not proved");
    state.counters["obligations"] = static_cast<double>(report.proved);
  }
}
BENCHMARK(contracts_library)->Args({5000, 1})->Args({5000, 2})->Unit(benchmark::kSecond)->UseRealTime();

}  // namespace
}  // namespace hone
