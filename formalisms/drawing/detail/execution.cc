#include "hone/formalisms/drawing/detail/execution.h"

#include <algorithm>

#include "hone/formalisms/evidence/execution.h"

namespace hone::detail {

Picture draw_execution(const Context& ctx, const ConcurrentProgram& program, const Run& run) {
  using Base = MemoryModel::Base;
  using threads::EventId;
  const threads::Execution execution = threads::execution_of(ctx, program, run);
  const threads::ExecutionGraph& graph = execution.graph;
  std::map<ThreadId, std::map<std::pair<std::uint64_t, EventId>, EventId>> by_thread;
  for (EventId event = 0; event < graph.events.size(); ++event)
    by_thread[graph.events[event].thread][{graph.events[event].order, event}] = event;
  Picture picture;
  for (const auto& [thread, events] : by_thread) {
    Picture column;
    std::optional<EventId> last;
    for (const auto& [order, event] : events) {
      column.node(event, describe_event(program, run, execution, event));
      if (last && thread != threads::kNobody) column.edge(*last, event, "");
      last = event;
    }
    picture.cluster(std::min<std::size_t>(thread, program.threads.size()), column);
  }
  for (EventId event = 0; event < graph.events.size(); ++event) {
    for (const auto& link : graph.links(Base::ReadsFrom, event))
      picture.edge(event, link.to, "rf", ", color=darkgreen, constraint=false");
    const auto later = graph.links(Base::Coherence, event);
    const auto next = std::ranges::max_element(
        later, {}, [&](const auto& link) { return graph.links(Base::Coherence, link.to).size(); });
    if (next != later.end()) picture.edge(event, next->to, "co", ", color=blue, constraint=false");
  }
  if (execution.race)
    picture.edge(execution.race->first, execution.race->second, "race",
                 ", color=red, dir=both, constraint=false");
  picture.caption("under " + program.memory_model->name);
  return picture;
}

}  // namespace hone::detail
