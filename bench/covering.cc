#include <algorithm>
#include <vector>

#include <benchmark/benchmark.h>

#include "hone/checkers/covering/covering_array.h"

namespace hone::covering {
namespace {

/// So many columns of one level.
struct Columns {
  int level;
  int count;
};

/// Whether every choice of `left` more columns, from `from` on, gives the rows all their combinations.
/// `codes` numbers what each row shows in the columns chosen so far, which have `combinations`.
bool is_complete(const Request& request, const Array& array, const std::vector<int>& codes, int combinations,
                 std::size_t from, int left) {
  if (left == 0) {
    std::vector<bool> seen(combinations);
    for (const int code : codes) seen[code] = true;
    return std::count(seen.begin(), seen.end(), true) == combinations;
  }
  for (std::size_t column = from; column < request.levels.size(); ++column) {
    const int level = request.levels[column];
    std::vector<int> longer;
    for (std::size_t row = 0; row < codes.size(); ++row) {
      const int value = array.rows[row][column];
      if (value < 0 || value >= level) return false;
      longer.push_back((codes[row] * level) + value);
    }
    if (!is_complete(request, array, longer, combinations * level, column + 1, left - 1)) return false;
  }
  return true;
}

void cover(benchmark::State& state, int strength, const std::vector<Columns>& shape) {
  Request request = {.strength = strength};
  for (const auto [level, count] : shape) request.levels.insert(request.levels.end(), count, level);
  Array array;
  while (state.KeepRunning()) {
    Budget budget;
    array = generate(request, budget);
  }
  state.counters["rows"] = static_cast<double>(array.rows.size());
  state.counters["rows_at_first"] = static_cast<double>(array.rows_at_first);
  if (!is_complete(request, array, std::vector<int>(array.rows.size()), 1, 0, strength))
    state.SkipWithError("a tuple is missing");
}

void in_milliseconds(benchmark::internal::Benchmark* family) { family->Unit(benchmark::kMillisecond); }

BENCHMARK_CAPTURE(cover, t2_4x3, 2, {{3, 4}})->Apply(in_milliseconds);
BENCHMARK_CAPTURE(cover, t2_13x3, 2, {{3, 13}})->Apply(in_milliseconds);
BENCHMARK_CAPTURE(cover, t2_100x2, 2, {{2, 100}})->Apply(in_milliseconds);
BENCHMARK_CAPTURE(cover, t2_20x10, 2, {{10, 20}})->Apply(in_milliseconds);
BENCHMARK_CAPTURE(cover, t2_15x4_17x3_29x2, 2, {{4, 15}, {3, 17}, {2, 29}})->Apply(in_milliseconds);
BENCHMARK_CAPTURE(cover, t3_6x3, 3, {{3, 6}})->Apply(in_milliseconds);
BENCHMARK_CAPTURE(cover, t3_6x4, 3, {{4, 6}})->Apply(in_milliseconds);
BENCHMARK_CAPTURE(cover, t3_6x6, 3, {{6, 6}})->Apply(in_milliseconds);
BENCHMARK_CAPTURE(cover, t3_20x5, 3, {{5, 20}})->Apply(in_milliseconds);
BENCHMARK_CAPTURE(cover, t4_20x3, 4, {{3, 20}})->Apply(in_milliseconds);
BENCHMARK_CAPTURE(cover, t6_15x2, 6, {{2, 15}})->Apply(in_milliseconds);

}  // namespace
}  // namespace hone::covering
