#include <benchmark/benchmark.h>

#include "hone/core/evaluator.h"
#include "hone/core/simplifier.h"

namespace hone {
namespace {

constexpr std::int64_t kLinks = 10'000;

/// Each link has four new terms, like one branch of a large block.
Term chain(Context& ctx, Term x) {
  Term term = x;
  for (std::int64_t i = 0; i < kLinks; ++i) term = ctx.ite(ctx.le(x, ctx.integer(i)), ctx.add(term, x), term);
  return term;
}

void build_new_terms(benchmark::State& state) {
  while (state.KeepRunningBatch(4 * kLinks)) {
    Context ctx;
    benchmark::DoNotOptimize(chain(ctx, ctx.variable("x", Sort::integer())));
  }
}

void find_existing_terms(benchmark::State& state) {
  Context ctx;
  const Term x = ctx.variable("x", Sort::integer());
  while (state.KeepRunningBatch(4 * kLinks)) benchmark::DoNotOptimize(chain(ctx, x));
}

void evaluate_terms(benchmark::State& state) {
  Context ctx;
  const Term x = ctx.variable("x", Sort::integer());
  const Term term = chain(ctx, x);
  const Valuation values{{x, 1}};
  while (state.KeepRunningBatch(4 * kLinks)) benchmark::DoNotOptimize(Evaluator(ctx, values)(term));
}

void simplify_under_values(benchmark::State& state) {
  Context ctx;
  const Term x = ctx.variable("x", Sort::integer());
  const Term term = chain(ctx, x);
  while (state.KeepRunningBatch(4 * kLinks))
    benchmark::DoNotOptimize(Simplifier(ctx, {{x, ctx.integer(1)}})(term));
}

BENCHMARK(build_new_terms);
BENCHMARK(find_existing_terms);
BENCHMARK(evaluate_terms);
BENCHMARK(simplify_under_values);

}  // namespace
}  // namespace hone
