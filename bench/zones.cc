#include <random>

#include <benchmark/benchmark.h>

#include "hone/analysis/zones/detail/kernels.h"

namespace hone::detail {
namespace {

/// A closed matrix with the benchmark's first argument as its number of clocks. The second chooses the
/// kernels.
template <class B>
struct Matrix {
  explicit Matrix(benchmark::State& state)
      : size(state.range(0) + 1), kernels(state.range(1) == 0 ? portable_kernels<B>() : best_kernels<B>()) {
    state.SetLabel(&kernels == vector_kernels<B>() ? "avx2" : "portable");
    std::mt19937 random(1);
    for (std::size_t i = 0; i < size; ++i) {
      minus_upper[i] = -99;
      for (std::size_t j = 0; j < size; ++j)
        entries[(i * stride) + j] = static_cast<B>(i == 0 || i == j ? kAtMostZero : 20 + (random() % 100));
    }
    kernels.close(entries.data(), size);
  }

  std::size_t size;
  std::size_t stride = padded<B>(size);
  const Kernels<B>& kernels;
  std::vector<B> entries = std::vector<B>(size * stride, kInfinity<B>);
  std::vector<B> twice_lower = std::vector<B>(size, 100);
  std::vector<B> minus_upper = std::vector<B>(stride, kInfinity<B>);
};

template <class B>
void close_matrix(benchmark::State& state) {
  Matrix<B> m(state);
  while (state.KeepRunning()) benchmark::DoNotOptimize(m.kernels.close(m.entries.data(), m.size));
}

template <class B>
void tighten_matrix(benchmark::State& state) {
  Matrix<B> m(state);
  while (state.KeepRunning()) benchmark::DoNotOptimize(m.kernels.tighten(m.entries.data(), m.size, 1, 2, 5));
}

// A matrix is compared with itself, which is the slowest case: no row ends the test early.
template <class B>
void test_inclusion(benchmark::State& state) {
  Matrix<B> m(state);
  while (state.KeepRunning())
    benchmark::DoNotOptimize(m.kernels.is_included(m.entries.data(), m.entries.data(), m.size));
}

template <class B>
void test_simulation(benchmark::State& state) {
  Matrix<B> m(state);
  const MatrixView<B> view{m.entries.data(), m.stride};
  while (state.KeepRunning())
    benchmark::DoNotOptimize(
        m.kernels.is_simulated(view, view, m.size, {m.twice_lower.data(), m.minus_upper.data()}));
}

void each_size(benchmark::internal::Benchmark* family) { family->ArgsProduct({{4, 8, 16, 32, 64}, {0, 1}}); }

BENCHMARK(close_matrix<std::int16_t>)->Apply(each_size);
BENCHMARK(close_matrix<std::int32_t>)->Apply(each_size);
BENCHMARK(tighten_matrix<std::int16_t>)->Apply(each_size);
BENCHMARK(tighten_matrix<std::int32_t>)->Apply(each_size);
BENCHMARK(test_inclusion<std::int16_t>)->Apply(each_size);
BENCHMARK(test_inclusion<std::int32_t>)->Apply(each_size);
BENCHMARK(test_simulation<std::int16_t>)->Apply(each_size);
BENCHMARK(test_simulation<std::int32_t>)->Apply(each_size);

}  // namespace
}  // namespace hone::detail
