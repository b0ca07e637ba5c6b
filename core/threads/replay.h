#pragma once

#include "hone/core/interpreter.h"
#include "hone/core/threads/execution_graph.h"

namespace hone {

/// Replays a schedule; or, under a memory model, each thread with the values that it is said to read, and
/// then checks the model's axioms. The state that `visit` gets is that of the thread which moves next. Under
/// a memory model, it throws `Unsupported` on a run with two instances of one thread.
Fault replay(const Context& ctx, const ConcurrentProgram& program, const Run& run,
             StateVisitor visit = kIgnoreStates);

namespace threads {

/// The events of a run under a memory model.
struct Execution {
  struct Access {
    std::string location;  ///< Empty for a fence.
    std::string value;
    std::optional<std::size_t> step;  ///< Nothing for an initial write.
  };

  std::shared_ptr<const EventProgram> events;  ///< The graph refers to it.
  ExecutionGraph graph;
  std::vector<Access> accesses;  ///< For each event.
  std::optional<std::pair<EventId, EventId>> race;
  Fault fault;
};

Execution execution_of(const Context& ctx, const ConcurrentProgram& program, const Run& run,
                       StateVisitor visit = kIgnoreStates);

}  // namespace threads
}  // namespace hone
