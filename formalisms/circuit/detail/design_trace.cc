#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/evaluator.h"
#include "hone/core/interpreter.h"
#include "hone/core/print.h"
#include "hone/core/walk.h"
#include "hone/formalisms/circuit/detail/witnesses.h"

namespace hone::detail {
namespace {

/// A register with an asynchronous reset or a sampled clock is logic around a state that has no name. The
/// first wire that reads such a state is the register's.
std::vector<Circuit::Signal> wires_of_hidden_registers(const Context& ctx, const Circuit& circuit,
                                                       const TermSet& named) {
  TermSet hidden;
  for (const Circuit::State& state : circuit.states) {
    if (!named.contains(state.term)) hidden.insert(state.term);
  }
  std::vector<Circuit::Signal> wires = circuit.wires;
  std::erase_if(wires, [](const Circuit::Signal& wire) { return wire.name.empty(); });
  std::ranges::stable_sort(wires, {}, &Circuit::Signal::term);
  std::vector<Circuit::Signal> found;
  TermSet visited;
  for (const Circuit::Signal& wire : wires) {
    bool is_first = false;
    post_order(
        ctx, wire.term, [&](Term term) { return visited.contains(term); },
        [&](Term term) {
          visited.insert(term);
          is_first = is_first || hidden.contains(term);
        });
    if (is_first) found.push_back(wire);
  }
  return found;
}

/// Each input and register once. Yosys leaves a register without a name if a wire has it.
std::vector<Circuit::Signal> named_variables(const Context& ctx, const Circuit& circuit) {
  std::vector<Circuit::Signal> named;
  TermSet seen;
  if (circuit.clock) seen.insert(circuit.clock->input);
  const auto add = [&](const Circuit::Signal& signal) {
    if (!signal.name.empty() && ctx.is_variable(signal.term) && seen.insert(signal.term).second)
      named.push_back(signal);
  };
  std::ranges::for_each(circuit.inputs, add);
  std::ranges::for_each(circuit.states, add);
  std::ranges::for_each(circuit.wires, add);
  std::ranges::copy(wires_of_hidden_registers(ctx, circuit, seen), std::back_inserter(named));
  return named;
}

}  // namespace

Commentary comment_on_design(const Context& ctx, const LoweredCircuit& model, const Run& run) {
  constexpr std::size_t most_steps = 200;
  const std::vector<Circuit::Signal> signals = named_variables(ctx, model.circuit);
  const Run clocked = clocked_run(ctx, model, run);
  Commentary story;
  Valuation told;
  replay(ctx, model.system, clocked, [&](std::size_t step, const Valuation& state) {
    if (step > 0 && step + most_steps <= clocked.steps.size()) {
      if (step == 1) story.add("... the first steps are left out; the waveform has them");
      return;
    }
    Evaluator evaluator(ctx, state);
    std::vector<std::string> changes;
    for (const Circuit::Signal& signal : signals) {
      const Value value = evaluator(signal.term);
      if (step > 0 && told.at(signal.term) == value) continue;
      const Sort sort = ctx.sort(signal.term);
      changes.push_back(absl::StrCat(signal.name, " = ",
                                     sort.is_array() ? to_text(sort, value) : value.number().to_string()));
      told[signal.term] = value;
    }
    story.add(absl::StrCat("step ", step, changes.empty() ? "" : ": ", absl::StrJoin(changes, ", ")));
  });
  if (model.justice) story.add("the next step can repeat an earlier one, and so the run waits for ever");
  return story;
}

}  // namespace hone::detail
