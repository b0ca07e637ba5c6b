#include "hone/core/timed/network.h"

#include <algorithm>

namespace hone {

TimedNetwork::TimedNetwork(Context& ctx)
    : fault(ctx.variable("@fault", Sort::integer())), deadlock(ctx.variable("@deadlock", Sort::boolean())) {}

Term TimedNetwork::add_clock(Context& ctx, std::string name) {
  if (clocks.size() == kMaxClocks) throw Unsupported("more than " + std::to_string(kMaxClocks) + " clocks");
  return clocks.emplace_back(ctx.variable(std::move(name), Sort::real()));
}

Term TimedNetwork::add_integer(Context& ctx, Data::Cell cell, bool temporary) {
  const Term term = ctx.variable(cell.name, Sort::integer());
  data.push_back({term, {std::move(cell)}, temporary});
  return term;
}

Term TimedNetwork::add_array(Context& ctx, std::string name, std::vector<Data::Cell> cells, bool temporary) {
  const Term term = ctx.variable(std::move(name), ctx.array_sort(Sort::integer(), Sort::integer()));
  data.push_back({term, std::move(cells), temporary});
  return term;
}

TimedNetwork::Process& TimedNetwork::add_process(Context& ctx, std::string name) {
  const Term location = ctx.variable("@" + name + ".location", Sort::integer());
  return processes.emplace_back(Process{std::move(name), location});
}

Stmt TimedNetwork::require(Context& ctx, Term condition, std::string message, Position origin) {
  if (condition.is_true()) return {};
  faults.push_back({std::move(message), origin});
  return Stmt::branch(ctx.all({ctx.negate(condition), no_fault(ctx)}),
                      Stmt::assign(fault, ctx.integer(std::ssize(faults))));
}

bool TimedNetwork::has_priorities() const {
  return std::ranges::any_of(processes, [](const Process& process) {
    return process.priority > 0 || std::ranges::any_of(process.edges, &Edge::priority);
  });
}

std::pair<std::uint32_t, std::uint32_t> TimedNetwork::priority_of(std::span<const Move> moves) const {
  std::pair<std::uint32_t, std::uint32_t> highest;
  for (const auto [process, edge] : moves)
    highest = {std::max(highest.first, processes[process].edges[edge].priority),
               std::max(highest.second, processes[process].priority)};
  return highest;
}

std::vector<const TimedNetwork::Data::Cell*> TimedNetwork::state_cells() const {
  std::vector<const Data::Cell*> cells;
  for (const Data& variable : data) {
    if (variable.temporary) continue;
    for (const Data::Cell& cell : variable.cells) cells.push_back(&cell);
  }
  return cells;
}

std::vector<std::string> TimedNetwork::state_names() const {
  std::vector<std::string> names;
  for (const Process& process : processes) names.push_back(process.name);
  for (const Data::Cell* cell : state_cells()) names.push_back(cell->name);
  return names;
}

}  // namespace hone
