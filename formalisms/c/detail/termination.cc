#include "hone/formalisms/c/detail/termination.h"

#include <algorithm>
#include <filesystem>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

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

Graph reachable_part(Graph graph, LocationId start) {
  const std::vector<std::uint32_t> distances = distances_from(graph, {&start, 1});
  for (LocationId at = 0; at < graph.size(); ++at) {
    if (distances[at] == kUnreachable) graph[at].clear();
  }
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

/// A loop statement, or a label that a `goto` leads back to.
struct WrittenLoop {
  std::uint32_t instance;
  ir::Where where;
  bool is_label = false;

  auto operator<=>(const WrittenLoop&) const = default;
};
using WrittenLoops = std::map<LocationId, std::set<WrittenLoop>>;

WrittenLoops written_loops(const Lowered& lowered) {
  WrittenLoops all;
  for (const auto& [head, instance, loop] : lowered.loops) all[head].insert({instance, loop->where});
  for (const auto& [location, instance, original] : lowered.checkpoints) {
    if (original->is_label) all[location].insert({instance, original->where, true});
  }
  return all;
}

/// Cycles are told apart by their names, so a file that shares its name with another has its whole path.
std::string place_name(const ir::Unit& unit, ir::Where where) {
  const auto short_name = [](const auto& file) { return std::filesystem::path(file.path).filename(); };
  return std::ranges::count(unit.files, short_name(unit.files.at(where.file)), short_name) > 1
             ? absl::StrCat(unit.files[where.file].path, ":", where.line)
             : line_name(unit, where);
}

Cycle cycle_of(const Lowered& lowered, const std::set<WrittenLoop>& loops) {
  const auto& [owner, where, is_label] = *loops.begin();
  const Lowered::Instance& instance = lowered.instances[owner];
  if (!instance.called_as.empty())
    return {absl::StrCat(instance.called_as, " at ", place_name(*lowered.unit, instance.called_at)),
            instance.called_at};
  std::vector<std::string> lines;
  for (const WrittenLoop& loop : loops) {
    if (const std::string line = place_name(*lowered.unit, loop.where); lines.empty() || lines.back() != line)
      lines.push_back(line);
  }
  const bool has_label_too = loops.size() > 1 && std::ranges::any_of(loops, &WrittenLoop::is_label);
  return {absl::StrCat("the loop at ", absl::StrJoin(lines, " and "), has_label_too ? " with its goto" : ""),
          where};
}

/// A set of locations that a run can stay in.
struct LoopNest {
  LocationId head;
  std::vector<LocationId> members;
  std::pair<std::uint32_t, std::uint32_t> order;  ///< The first rank of a member, and how many are around it.
};

/// Each strong component is cut at its head, until none is left. A `goto` can enter a loop anywhere, so the
/// head is the one that comes first in the source, and not where the graph leads in.
std::vector<LoopNest> nests_of(Graph graph, std::span<const std::uint32_t> ranks,
                               const WrittenLoops& written) {
  const auto source_order = [&](LocationId at) {
    const auto found = written.find(at);
    return std::tuple(found == written.end(), found == written.end() ? WrittenLoop() : *found->second.begin(),
                      ranks[at]);
  };
  std::vector<LoopNest> nests;
  for (std::uint32_t depth = 1, known = UINT32_MAX; std::exchange(known, nests.size()) != nests.size();
       ++depth) {
    const std::vector<std::uint32_t> components = strong_components(graph);
    std::map<std::uint32_t, std::vector<LocationId>> cyclic;
    for (LocationId at = 0; at < graph.size(); ++at) {
      if (std::ranges::count(graph[at], components[at], [&](LocationId to) { return components[to]; }) > 0)
        cyclic[components[at]].push_back(at);
    }
    for (auto& [component, members] : cyclic) {
      const LocationId head = std::ranges::min(members, {}, source_order);
      const std::uint32_t first =
          ranks[std::ranges::min(members, {}, [&](LocationId at) { return ranks[at]; })];
      graph[head].clear();
      nests.push_back({head, std::move(members), {first, depth}});
    }
  }
  return nests;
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
  Graph graph = reachable_part(flow_into_calls(lowered), program.initial);
  const std::vector<std::uint32_t> components = strong_components(graph);
  const std::vector<std::uint32_t> ranks = topological_ranks(graph, program.initial);
  const std::vector<std::vector<EdgeId>> outgoing = program.outgoing();
  using Order = std::pair<std::uint32_t, std::uint32_t>;
  std::map<std::uint32_t, std::pair<Order, Cycle>> recursions;
  std::set<LocationId> entries;
  std::set<LocationId> recursive_calls;
  for (const Lowered::Call& call : lowered.calls) {
    const Lowered::Procedure& callee = lowered.procedures[call.procedure];
    const std::uint32_t component = components[callee.entry];
    if (components[program.edges[call.enter].source] != component) continue;
    const ir::Function& function = lowered.unit->functions[lowered.instances[callee.instance].function];
    const Cycle cycle{
        absl::StrCat("the recursion of ", function.name, " at ", place_name(*lowered.unit, function.where)),
        function.where};
    Order& order =
        recursions.try_emplace(component, Order(ranks[callee.entry], 0), cycle).first->second.first;
    order.first = std::min(order.first, ranks[callee.entry]);
    entries.insert(callee.entry);
    recursive_calls.insert(program.edges[call.enter].source);
  }
  for (const LocationId entry : entries) graph[entry].clear();

  const WrittenLoops written = written_loops(lowered);
  std::map<LocationId, std::pair<Order, Cycle>> found;
  std::vector<bool> is_head(graph.size());
  const std::vector<LoopNest> nests = nests_of(std::move(graph), ranks, written);
  std::map<LocationId, LocationId> innermost;
  for (const LoopNest& nest : nests) {
    for (const LocationId at : nest.members) innermost[at] = nest.head;
  }
  for (const auto& [head, members, order] : nests) {
    is_head[head] = true;
    const Lowered::Step& first = lowered.steps[outgoing[head][0]];
    // A run that stays in a loop around a recursive call also comes to the function's start again and again.
    const bool recurses =
        std::ranges::any_of(members, [&](LocationId at) { return recursive_calls.contains(at); });
    std::set<WrittenLoop> loops =
        written.contains(head) ? written.at(head) : std::set{WrittenLoop{first.instance, first.where}};
    // A goto from outside a loop back into it makes a cycle through that loop's head.
    for (const LocationId at : members) {
      if (innermost.at(at) == head && written.contains(at))
        std::ranges::copy_if(written.at(at), std::inserter(loops, loops.end()), &WrittenLoop::is_label);
    }
    found.emplace(head,
                  recurses ? recursions.at(components[head]) : std::pair(order, cycle_of(lowered, loops)));
  }
  for (const LocationId entry : entries)
    found.emplace(after_parameters(lowered, outgoing, is_head, entry), recursions.at(components[entry]));

  std::map<Order, std::uint32_t> numbers;
  for (const auto& [at, own] : found) numbers.try_emplace(own.first);
  for (std::uint32_t count = 0; auto& [order, number] : numbers) number = ++count;
  for (const auto& [at, own] : found) {
    heads_.push_back({at, own.second, numbers.at(own.first)});
    if (std::ranges::count(cycles_, own.second.name, &Cycle::name) == 0) cycles_.push_back(own.second);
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
