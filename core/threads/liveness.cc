#include "hone/core/threads/liveness.h"

#include <algorithm>

#include "hone/core/diagnostics.h"

namespace hone::threads {

std::vector<std::set<std::uint32_t>> live_variables(const Context& ctx, const ConcurrentProgram& program,
                                                    const Sharing& sharing,
                                                    std::span<const Variable> variables,
                                                    absl::FunctionRef<Uses(EdgeId)> uses_of) {
  TermMap<std::uint32_t> places;
  for (const Variable& variable : variables) places.emplace(variable.term, places.size());
  std::vector<std::set<std::uint32_t>> live(program.code.locations.size());
  std::vector<std::vector<EdgeId>> incoming(live.size());
  std::vector<std::set<std::uint32_t>> overwritten(program.code.edges.size());
  std::vector<std::pair<LocationId, std::uint32_t>> open;
  for (EdgeId edge = 0; edge < overwritten.size(); ++edge) {
    const LocationId source = program.code.edges[edge].source;
    if (sharing.thread_at(source) == kNobody || program.relation(edge).guard().is_false()) continue;
    incoming[program.code.edges[edge].target].push_back(edge);
    if (const auto started = program.action(edge).starts)
      incoming[program.threads[*started].start].push_back(edge);
    const Uses uses = uses_of(edge);
    for (const Update& update : uses.updates) overwritten[edge].insert(places.at(update.variable));
    for (const Term variable : variables_of(ctx, uses.terms)) {
      if (places.contains(variable)) open.emplace_back(source, places.at(variable));
    }
  }
  constexpr std::size_t most = 10'000'000;
  for (std::size_t count = 0; !open.empty();) {
    const auto [location, variable] = open.back();
    open.pop_back();
    if (!live[location].insert(variable).second) continue;
    if (++count > most)
      throw Unsupported("threads with over 10 million live variables, at all locations together");
    for (const EdgeId edge : incoming[location]) {
      if (!overwritten[edge].contains(variable)) open.emplace_back(program.code.edges[edge].source, variable);
    }
  }
  return live;
}

}  // namespace hone::threads
