#include "hone/formalisms/evidence/execution.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

namespace hone {
namespace {

using threads::EventId;

std::uint32_t line_of(const ConcurrentProgram& program, const Run& run,
                      const threads::Execution::Access& access) {
  return access.step ? program.code.edges[run.steps[*access.step].edge].origin.line : 0;
}

std::string place_of(const ConcurrentProgram& program, const Run& run, const threads::Execution& execution,
                     EventId event) {
  const ThreadId thread = execution.graph.events[event].thread;
  const std::uint32_t line = line_of(program, run, execution.accesses[event]);
  return thread == threads::kNobody
             ? "the start"
             : program.threads[thread].name + (line == 0 ? "" : absl::StrCat(", line ", line));
}

}  // namespace

const ConcurrentProgram* under_memory_model(const Form& form) {
  const auto* program = std::get_if<ConcurrentProgram>(&form);
  return program != nullptr && program->memory_model ? program : nullptr;
}

std::string describe_event(const ConcurrentProgram& program, const Run& run,
                           const threads::Execution& execution, EventId event) {
  using Kind = threads::Event::Kind;
  const threads::ExecutionGraph::Node& node = execution.graph.events[event];
  const auto& [location, value, step] = execution.accesses[event];
  const std::string action = node.kind == Kind::Fence
                                 ? "fence"
                                 : absl::StrCat(node.kind == Kind::Read ? "read " : "write ", location,
                                                value.empty() ? "" : " = ", value);
  return absl::StrCat(place_of(program, run, execution, event), ": ", action,
                      node.tags->empty() ? "" : " (" + absl::StrJoin(*node.tags, ", ") + ")");
}

Commentary comment_on_execution(const Context& ctx, const ConcurrentProgram& program, const Run& run,
                                bool only_reads) {
  const threads::Execution execution = threads::execution_of(ctx, program, run);
  const threads::ExecutionGraph& graph = execution.graph;
  std::map<EventId, EventId> sources;
  for (EventId write = 0; write < graph.events.size(); ++write) {
    for (const auto& link : graph.links(MemoryModel::Base::ReadsFrom, write)) sources.emplace(link.to, write);
  }
  Commentary out;
  out.add("under " + program.memory_model->name +
          (only_reads ? ", the reads take these values:" : ", this execution is allowed:"));
  for (EventId event = 0; event < graph.events.size(); ++event) {
    const auto source = sources.find(event);
    const bool reads_another =
        source != sources.end() && graph.events[source->second].thread != graph.events[event].thread;
    const bool is_shown =
        graph.events[event].can_race || graph.events[event].kind == threads::Event::Kind::Fence;
    if (!is_shown || (only_reads && !reads_another)) continue;
    out.add(absl::StrCat(
                "  ", describe_event(program, run, execution, event),
                source == sources.end() ? "" : ", from " + place_of(program, run, execution, source->second)),
            {line_of(program, run, execution.accesses[event])});
  }
  if (execution.race) {
    out.add("nothing orders these two accesses:");
    for (const EventId event : {execution.race->first, execution.race->second})
      out.add("  " + describe_event(program, run, execution, event),
              {line_of(program, run, execution.accesses[event])});
  }
  if (execution.fault) out.add("this counterexample does not replay: " + *execution.fault);
  return out;
}

}  // namespace hone
