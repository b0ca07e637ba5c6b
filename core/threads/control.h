#pragma once

#include "hone/core/threads/sharing.h"

namespace hone::threads {

/// Where each thread is.
using Control = std::vector<LocationId>;
/// Of a thread that has not been started.
inline constexpr LocationId kIdle = UINT32_MAX;

inline Control initial_control(const ConcurrentProgram& program) {
  Control control(program.threads.size(), kIdle);
  control[0] = program.code.initial;
  return control;
}

/// The thread that is at an atomic location, or `kNobody`.
inline ThreadId thread_in_section(const ConcurrentProgram& program, const Control& control) {
  for (ThreadId thread = 0; thread < control.size() && !program.atomic.empty(); ++thread) {
    if (program.atomic.contains(control[thread])) return thread;
  }
  return kNobody;
}

enum class Readiness : std::uint8_t { Ready, Waits, NeedsAnotherInstance };

/// As far as the threads that an edge starts or joins are concerned.
inline Readiness readiness(const ConcurrentProgram& program, const Control& control, EdgeId edge) {
  const ConcurrentProgram::Action& action = program.action(edge);
  if (action.joins && control[*action.joins] != program.threads[*action.joins].end) return Readiness::Waits;
  if (!action.starts) return Readiness::Ready;
  const ConcurrentProgram::Thread& started = program.threads[*action.starts];
  if (started.follows && control.at(*started.follows) == kIdle) return Readiness::Waits;
  if (control[*action.starts] == kIdle) return Readiness::Ready;
  return started.is_replicated ? Readiness::NeedsAnotherInstance : Readiness::Waits;
}

inline void advance(const ConcurrentProgram& program, Control& control, ThreadId thread, EdgeId edge) {
  control[thread] = program.code.edges[edge].target;
  if (const auto started = program.action(edge).starts) control[*started] = program.threads[*started].start;
}

/// Which instance of its thread takes a step. A number that is none gives one that no run has.
inline std::size_t instance_of(const ConcurrentProgram& program, const Run::Step& step) {
  if (program.memory_model || step.choices.size() <= program.relation(step.edge).locals().size()) return 0;
  const Value& last = step.choices.back();
  return last.has_sort(Sort::integer()) ? static_cast<std::size_t>(last.number().to_int64().value_or(-1))
                                        : SIZE_MAX;
}

inline constexpr const char* kTooManyThreads =
    "a run with more threads from one place than are followed one by one";

}  // namespace hone::threads
