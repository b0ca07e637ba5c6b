#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>

#include "hone/core/interpreter.h"
#include "hone/formalisms/circuit/detail/binary_text.h"
#include "hone/formalisms/circuit/detail/witnesses.h"

namespace hone::detail {
namespace {

std::string aiger_line(const auto& signals, const Valuation& state) {
  std::string line;
  for (const Circuit::Signal& signal : signals) line += state.at(signal.term).is_true() ? '1' : '0';
  return line + "\n";
}

/// Yosys needs a symbol on each line, and passes over one that starts with `$`.
void add_assignment(const Context& ctx, std::size_t place, const Circuit::Signal& signal, const Value& value,
                    const std::string& frame, std::string& text) {
  const Sort sort = ctx.sort(signal.term);
  const std::string end =
      absl::StrCat(" ", signal.name.empty() ? "$" + ctx.name(signal.term) : signal.name, frame, "\n");
  if (!sort.is_array()) {
    absl::StrAppend(&text, place, " ", binary_text(sort, value), end);
    return;
  }
  if (sort.element().is_array() || sort.index().is_array()) throw Unsupported("a witness with nested arrays");
  if (value.fill() != Value(0))
    absl::StrAppend(&text, place, " [*] ", binary_text(sort.element(), value.fill()), end);
  for (const auto& [index, element] : value.entries())
    absl::StrAppend(&text, place, " [", binary_text(sort.index(), index), "] ",
                    binary_text(sort.element(), element), end);
}

std::string btor2_frame(const Context& ctx, const Circuit& circuit, std::size_t time,
                        const Valuation& state) {
  const std::string states = absl::StrCat("#", time);
  const std::string inputs = absl::StrCat("@", time);
  std::string text;
  for (std::size_t i = 0; i < circuit.states.size(); ++i) {
    const Circuit::State& own = circuit.states[i];
    if (!(time == 0 ? own.init : own.next)) add_assignment(ctx, i, own, state.at(own.term), states, text);
  }
  text = (time == 0 || !text.empty() ? states + "\n" : "") + text + inputs + "\n";
  for (std::size_t i = 0; i < circuit.inputs.size(); ++i)
    add_assignment(ctx, i, circuit.inputs[i], state.at(circuit.inputs[i].term), inputs, text);
  return text;
}

}  // namespace

Run clocked_run(const Context& ctx, const LoweredCircuit& model, const Run& run) {
  constexpr std::size_t longest = 100'000;
  if (!run.loop_from) return run;
  Run clocked{run.initial, {}};
  Valuation state;
  replay(ctx, model.system, clocked, [&](std::size_t /*time*/, const Valuation& first) { state = first; });
  absl::flat_hash_set<std::vector<Value>> heads;
  // The first step is the reset.
  for (std::size_t i = 1; clocked.steps.size() < longest;
       i = i + 1 < run.steps.size() ? i + 1 : *run.loop_from) {
    std::vector<Value> values;
    for (const Variable& variable : model.system.variables) values.push_back(state.at(variable.term));
    if (i == *run.loop_from && !heads.insert(std::move(values)).second) {
      clocked.steps.pop_back();
      return clocked;
    }
    clocked.steps.push_back({0, run.steps[i].choices});
    execute(ctx, model.system.transitions[0].statement, run.steps[i].choices, state);
  }
  throw Unsupported(absl::StrCat("a lasso in which not all latches repeat within ", longest, " steps"));
}

std::size_t violated_bad(const Context& ctx, const LoweredCircuit& model, const Run& run) {
  if (model.bads.size() == 1) return model.bads[0];
  Valuation last;
  replay(ctx, model.system, run, [&](std::size_t /*time*/, const Valuation& state) { last = state; });
  Evaluator evaluate = Evaluator::with_zeros(ctx, last);
  return std::ranges::max(model.bads, {},
                          [&](std::size_t bad) { return evaluate.holds(model.circuit.bads[bad].term); });
}

std::string write_trace_witness(const Context& ctx, const LoweredCircuit& model, const Run& run) {
  const Circuit& circuit = model.circuit;
  std::string text = absl::StrCat(circuit.is_btor2 ? "sat" : "1", model.justice ? "\nj" : "\nb",
                                  model.justice ? *model.justice : violated_bad(ctx, model, run), "\n");
  replay(ctx, model.system, run, [&](std::size_t time, const Valuation& state) {
    if (circuit.is_btor2) {
      text += btor2_frame(ctx, circuit, time, state);
    } else {
      text += (time == 0 ? aiger_line(circuit.states, state) : "") + aiger_line(circuit.inputs, state);
    }
  });
  return text + ".\n";
}

}  // namespace hone::detail
