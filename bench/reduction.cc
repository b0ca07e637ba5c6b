#include "hone/analysis/engines/threads/reduction.h"

#include <absl/strings/str_cat.h>
#include <benchmark/benchmark.h>

#include "hone/solver/solver.h"

namespace hone {
namespace {

/// Each worker takes three steps on a counter of its own, and then adds that to a shared total.
ConcurrentProgram workers(Context& ctx, std::int64_t count) {
  ConcurrentProgram program;
  Program& code = program.code;
  const Term total = code.add_variable(ctx, "total", Sort::integer());
  const auto append = [&](ConcurrentProgram::Thread& thread, const Relation& step) {
    const LocationId next = code.add_location(absl::StrCat("L", code.locations.size()));
    code.add_edge(std::exchange(thread.end, next), next, step);
  };
  for (ThreadId id = 0; id <= count; ++id) {
    const LocationId start = code.add_location(absl::StrCat("start", id));
    ConcurrentProgram::Thread& thread =
        program.threads.emplace_back(ConcurrentProgram::Thread{absl::StrCat("T", id), start, start});
    if (id == 0) continue;
    const Term own = code.add_variable(ctx, absl::StrCat("own", id), Sort::integer());
    for (int i = 0; i < 3; ++i) append(thread, Relation(kTrue, {{own, ctx.add(own, ctx.integer(1))}}));
    append(thread, Relation(kTrue, {{total, ctx.add(total, own)}}));
    program.actions[static_cast<EdgeId>(code.edges.size())].starts = id;
    append(program.threads[0], Relation());
  }
  return program;
}

void interleave_workers(benchmark::State& state) {
  Session session;
  const ConcurrentProgram program = workers(session.ctx, state.range(0));
  while (state.KeepRunning())
    state.counters["locations"] =
        static_cast<double>(to_interleavings(session.ctx, program, state.range(1) != 0, session.budget, {})
                                .form.locations.size());
}

}  // namespace

BENCHMARK(interleave_workers)->ArgsProduct({{2, 3, 4, 5, 6, 7}, {0, 1}})->ArgNames({"workers", "reduced"});

}  // namespace hone
