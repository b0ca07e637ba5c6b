#include "hone/formalisms/c/detail/termination.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/core/graph.h"
#include "hone/formalisms/c/arithmetic.h"
#include "hone/formalisms/c/c_text.h"

namespace hone::c::detail {
namespace {

/// It goes into each call, and past it.
Graph flow_into_calls(const Lowered& lowered) {
  const Program& program = lowered.program;
  std::map<EdgeId, LocationId> call_sites;
  for (const Lowered::Call& call : lowered.calls)
    call_sites.emplace(call.leave, program.edges[call.enter].source);
  Graph graph(program.locations.size());
  for (EdgeId id = 0; id < program.edges.size(); ++id)
    graph[call_sites.contains(id) ? call_sites.at(id) : program.edges[id].source].push_back(
        program.edges[id].target);
  return graph;
}

/// Ranks there can speak of the parameters by their names.
LocationId after_parameters(const Lowered& lowered, const std::vector<std::vector<EdgeId>>& outgoing,
                            const std::vector<bool>& is_head, LocationId at) {
  while (outgoing[at].size() == 1) {
    const Lowered::Step& step = lowered.steps[outgoing[at][0]];
    const LocationId next = lowered.program.edges[outgoing[at][0]].target;
    if (step.edge != nullptr || step.kind != Lowered::Step::Kind::Plain || is_head[next]) break;
    at = next;
  }
  return at;
}

Cycle loop_at(const Lowered& lowered, std::span<const EdgeId> outgoing, LocationId head) {
  const auto written = std::ranges::find(lowered.loops, head, &Lowered::Loop::head);
  const Lowered::Step& first = lowered.steps[outgoing[0]];
  const Lowered::Instance& instance =
      lowered.instances[written != lowered.loops.end() ? written->instance : first.instance];
  if (!instance.called_as.empty())
    return {absl::StrCat(instance.called_as, " at ", line_name(*lowered.unit, instance.called_at)),
            instance.called_at};
  const auto label = std::ranges::find(lowered.checkpoints, head, &Lowered::Checkpoint::location);
  const ir::Where where = written != lowered.loops.end()       ? written->loop->where
                          : label != lowered.checkpoints.end() ? label->original->where
                                                               : first.where;
  return {"the loop at " + line_name(*lowered.unit, where), where};
}

void add_made_up(Lowered& lowered, Program::Edge edge, Lowered::Step step) {
  edge.origin = {step.where.line, step.where.column};
  edge.label = step.text;
  lowered.program.edges.push_back(std::move(edge));
  lowered.steps.push_back(std::move(step));
}

/// Moves the edges that leave a head to a new location, and returns that.
LocationId split_head(Lowered& lowered, LocationId head) {
  Program& program = lowered.program;
  const LocationId rest =
      program.add_location(program.locations[head].name + "'", program.locations[head].origin);
  for (Program::Edge& edge : program.edges) {
    if (edge.source == head) edge.source = rest;
  }
  return rest;
}

}  // namespace

Cycles::Cycles(const Lowered& lowered) : lowered_(lowered) {
  const Program& program = lowered.program;
  const Graph graph = flow_into_calls(lowered);
  const std::vector<std::uint32_t> components = strong_components(graph);
  const std::vector<std::uint32_t> ranks = topological_ranks(graph, program.initial);
  const std::vector<std::vector<EdgeId>> outgoing = program.outgoing();
  std::vector<bool> is_head = loop_heads(graph, program.initial);
  std::map<std::uint32_t, Head> recursions;
  std::set<LocationId> entries;
  for (const Lowered::Call& call : lowered.calls) {
    const Lowered::Procedure& callee = lowered.procedures[call.procedure];
    const std::uint32_t component = components[callee.entry];
    if (components[program.edges[call.enter].source] != component) continue;
    const ir::Function& function = lowered.unit->functions[lowered.instances[callee.instance].function];
    const Cycle cycle{
        absl::StrCat("the recursion of ", function.name, " at ", line_name(*lowered.unit, function.where)),
        function.where};
    recursions.try_emplace(component, Head{0, cycle, ranks[callee.entry] + 1});
    entries.insert(callee.entry);
  }
  for (const LocationId entry : entries) {
    is_head[entry] = false;
    is_head[after_parameters(lowered, outgoing, is_head, entry)] = true;
  }
  for (LocationId at = 0; at < is_head.size(); ++at) {
    if (!is_head[at]) continue;
    const auto recursion = recursions.find(components[at]);
    Head& head = heads_.emplace_back(recursion != recursions.end()
                                         ? recursion->second
                                         : Head{at, loop_at(lowered, outgoing[at], at), ranks[at] + 1});
    head.location = at;
    if (std::ranges::count(cycles_, head.cycle.name, &Cycle::name) == 0) cycles_.push_back(head.cycle);
  }
  std::ranges::stable_sort(cycles_, {}, &Cycle::where);
}

// The last id of an allocation serves again and again, so a proof must not come near it.
Lowered Cycles::with_failures_as_ends(Context& ctx) const {
  Lowered result = lowered_;
  for (LocationId at = 0; at < result.program.locations.size(); ++at)
    result.program.locations[at].error = at == result.unsupported;
  Arithmetic arithmetic(ctx, result.integers);
  std::vector<Term> limits;
  for (const Lowered::Object& object : result.objects) {
    if (object.next_id)
      limits.push_back(arithmetic.at_most(arithmetic.number(object.id + (kMostObjects / 2)),
                                          arithmetic.any(kAddress, *object.next_id)));
  }
  for (const Head& head : limits.empty() ? std::span<const Head>() : heads_) {
    add_made_up(result, {head.location, result.unsupported, Relation(ctx.any(limits))},
                {.kind = Lowered::Step::Kind::Unsupported,
                 .text = "an allocation that is made over 2^39 times",
                 .where = head.cycle.where});
  }
  return result;
}

Lowered Cycles::watching_all(Context& ctx) const {
  Lowered result = with_failures_as_ends(ctx);
  for (const Head& head : heads_) {
    add_made_up(result,
                {.source = head.location,
                 .target = split_head(result, head.location),
                 .statement = Relation(),
                 .accepting = true},
                {.text = head.cycle.name, .where = head.cycle.where});
  }
  return result;
}

// A run may settle in the cycle at any visit. From then on it is accepting there, and passes no outer head.
Lowered Cycles::watching(Context& ctx, const Cycle& cycle) const {
  Lowered result = with_failures_as_ends(ctx);
  const auto is_own = [&](const Head& head) { return head.cycle.name == cycle.name; };
  const Graph graph = flow_into_calls(lowered_);
  std::vector<LocationId> own;
  std::uint32_t innermost = 0;
  for (const Head& head : heads_) {
    if (!is_own(head)) continue;
    own.push_back(head.location);
    innermost = std::max(innermost, head.order);
  }
  const std::vector<std::uint32_t> distances = distances_from(reversed(graph), own);
  const auto may_be_outer = [&](const Head& head) {
    return head.order < innermost && distances[head.location] != kUnreachable;
  };
  Arithmetic arithmetic(ctx, result.integers);
  std::optional<Scalar> settled;
  if (std::ranges::any_of(heads_, may_be_outer)) {
    result.cells.emplace_back();
    settled =
        arithmetic.any(kAddress, result.program.add_variable(ctx, "@settled", arithmetic.sort(kAddress)));
    const LocationId start = result.program.initial;
    add_made_up(
        result,
        {start, split_head(result, start), Relation(kTrue, {{settled->term, arithmetic.number(0).term}})},
        {});
  }
  for (const Head& head : heads_) {
    if (!is_own(head) && !may_be_outer(head)) continue;
    const LocationId rest = split_head(result, head.location);
    const Lowered::Step step{.text = cycle.name, .where = head.cycle.where};
    Relation settle;
    if (settled) {
      add_made_up(
          result,
          {head.location, rest, Relation(arithmetic.at_most(*settled, arithmetic.number(head.order - 1)))},
          {.where = step.where});
      settle = Relation(ctx.any({arithmetic.is(*settled, 0), arithmetic.is(*settled, head.order)}),
                        {{settled->term, arithmetic.number(head.order).term}});
    }
    if (is_own(head))
      add_made_up(result, {.source = head.location, .target = rest, .statement = settle, .accepting = true},
                  step);
  }
  return result;
}

}  // namespace hone::c::detail
