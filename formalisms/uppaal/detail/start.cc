// The part of `System` that settles the initial state.

#include "hone/core/timed/replay.h"
#include "hone/formalisms/uppaal/detail/system.h"

namespace hone::detail::uppaal {

/// UPPAAL calls a function of this name by itself, among the global declarations and in each process.
void System::run_at_start(std::string_view function) {
  std::vector<const Callable*> hooks;
  const auto add = [&](const Scope* scope) {
    if (const auto* found = std::get_if<Callable>(scope->find_own(function))) hooks.push_back(found);
  };
  add(globals_);
  const bool has_global = !hooks.empty();
  for (const Scope* process : processes_) add(process);
  if (hooks.empty()) return;

  TimedNetwork& network = code_.network();
  const Token& at = hooks[0]->function->result.name;
  const auto outcome = [&] {
    std::vector<Number> values;
    code_.try_out([&] {
      const Code::Block block = code_.collect([&] {
        for (const Callable* hook : hooks) elaborator_.call_plain(*hook);
      });
      Valuation state =
          initial_state(code_.ctx(), network, std::vector<LocationId>(network.processes.size()));
      code_.run(block, at, state);
      if (std::ranges::any_of(network.clocks, [&](Term clock) { return state.at(clock).number() != 0; }))
        unsupported(at, "a clock that does not start at 0");
      values = discrete_part(network, state);
    });
    return values;
  };
  const std::vector<Number> values = outcome();
  // The manual does not say whether the global one runs first or last.
  if (has_global) std::ranges::rotate(hooks, hooks.begin() + 1);
  if (has_global && outcome() != values)
    unsupported(at, "several functions " + in_quotes(function) + " whose order matters");

  std::size_t next = network.processes.size();
  for (TimedNetwork::Data& data : network.data) {
    if (data.temporary) continue;
    for (TimedNetwork::Data::Cell& cell : data.cells)
      cell.initial = static_cast<std::int32_t>(*values[next++].to_int64());
  }
}

void System::require_initial_state() const {
  const auto stuck = process_that_cannot_start(code_.ctx(), code_.network());
  if (!stuck) return;
  throw initial_locations_[*stuck].error("the invariant of this location of " +
                                         in_quotes(code_.network().processes[*stuck].name) +
                                         " is false in the initial state");
}

}  // namespace hone::detail::uppaal
