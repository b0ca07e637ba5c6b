#include <benchmark/benchmark.h>

#include "hone/solver/backends/backends.h"

namespace hone {
namespace {

/// The back end is chosen by the benchmark's argument.
struct Problem {
  explicit Problem(benchmark::State& state)
      : backend(make_backend(backend_names()[state.range(0)], session)) {
    state.SetLabel(std::string(backend->name()));
    solver->add(ctx.lt(x, y));
  }

  Session session;
  Context& ctx = session.ctx;
  Term x = ctx.variable("x", Sort::integer());
  Term y = ctx.variable("y", Sort::integer());
  std::unique_ptr<Backend> backend;
  std::unique_ptr<Solver> solver = backend->make_solver();
};

void push_check_read_pop(benchmark::State& state) {
  Problem problem(state);
  for (std::int64_t round = 0; state.KeepRunning(); ++round) {
    const Scope scope(*problem.solver);
    problem.solver->add(problem.ctx.le(problem.ctx.integer(round % 16), problem.x));
    if (problem.solver->check() == Answer::Sat) benchmark::DoNotOptimize(problem.solver->value(problem.y));
  }
}

void refute_assumptions(benchmark::State& state) {
  Problem problem(state);
  const Term reversed = problem.ctx.le(problem.y, problem.x);
  while (state.KeepRunning()) {
    if (problem.solver->check({reversed}) == Answer::Unsat) benchmark::DoNotOptimize(problem.solver->core());
  }
}

void first_check_of_a_solver(benchmark::State& state) {
  Problem problem(state);
  while (state.KeepRunning())
    benchmark::DoNotOptimize(problem.backend->make_solver()->check({problem.ctx.lt(problem.x, problem.y)}));
}

void each_backend(benchmark::internal::Benchmark* family) {
  family->DenseRange(0, std::ssize(backend_names()) - 1)->Unit(benchmark::kMicrosecond);
}

BENCHMARK(push_check_read_pop)->Apply(each_backend);
BENCHMARK(refute_assumptions)->Apply(each_backend);
BENCHMARK(first_check_of_a_solver)->Apply(each_backend);

}  // namespace
}  // namespace hone
