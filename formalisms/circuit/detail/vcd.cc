#include <map>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "hone/core/interpreter.h"
#include "hone/core/walk.h"
#include "hone/formalisms/circuit/detail/binary_text.h"
#include "hone/formalisms/circuit/detail/witnesses.h"

namespace hone::detail {
namespace {

/// A signal, or one cell of an array.
struct Wave {
  Term term;
  std::optional<Value> index;
  Sort sort;
  bool is_inverted = false;
  std::string code = {};
  std::optional<Value> last = {};
};

/// Scopes and then the name, none of which can be taken for more than one word or for a keyword.
using Path = std::vector<std::string>;

std::string one_word(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return absl::ascii_isspace(c) || absl::ascii_iscntrl(c) || c == '$'; }, '_');
  return name;
}

Path path_of(const std::string& name) {
  Path path = absl::StrSplit(one_word(name), '.', absl::SkipEmpty());
  return path.empty() ? Path{"_"} : path;
}

std::string code_of(std::size_t number) {
  constexpr std::size_t letters = 26;
  std::string code;
  for (++number; number > 0; number = (number - 1) / letters)
    code += static_cast<char>('a' + (number - 1) % letters);
  return code;
}

/// In AIGER, Yosys lists all names of a signal, with `!` before those of its inverse. A symbol of another
/// tool may be one name with spaces.
std::vector<std::string> names_in(const Circuit& circuit, const std::string& symbol) {
  const bool is_list = circuit.is_from_yosys || symbol.find_first_of("!.[") != std::string::npos;
  if (!is_list) return {symbol};
  return absl::StrSplit(symbol, ' ', absl::SkipEmpty());
}

void add_signal(const Context& ctx, const Circuit& circuit, const Circuit::Signal& signal,
                std::map<Path, Wave>& waves) {
  const Sort sort = ctx.sort(signal.term);
  if (sort.is_array()) return;
  for (const std::string& name : names_in(circuit, signal.name)) {
    const bool is_inverted = !circuit.is_btor2 && name.starts_with('!');
    const Wave wave{signal.term, {}, sort, is_inverted};
    Path path = path_of(name.substr(is_inverted ? 1 : 0));
    // Two signals may have one name.
    for (; !waves.emplace(path, wave).second; path.back() += '_') {
      if (waves.at(path).term == wave.term || !ctx.is_variable(wave.term)) break;
    }
  }
}

/// The cells of the arrays that a run reads or writes. An array's value does not show all of them, as a
/// cell may hold what the untouched ones do.
class TouchedCells {
 public:
  TouchedCells(const Context& ctx, const LoweredCircuit& model) : ctx_(ctx), circuit_(model.circuit) {
    std::vector<Term> roots{model.system.bad, model.system.constraint};
    for (const Circuit::State& state : circuit_.states) roots.push_back(state.next.value_or(state.term));
    for (const Circuit::Signal& wire : circuit_.wires) roots.push_back(wire.term);
    for (const Term term : subterms(ctx, roots)) {
      if (ctx.op(term) == Op::Select) reads_.push_back(term);
    }
    for (const Variable& variable : model.system.variables) {
      const Sort sort = ctx.sort(variable.term);
      if (sort.is_array() && !sort.index().is_array() && !sort.element().is_array()) cells[variable.term];
    }
  }

  void add_step(std::size_t time, const Valuation& state) {
    Evaluator evaluate = Evaluator::with_zeros(ctx_, state);
    for (auto& [array, indices] : cells) {
      for (const auto& [index, element] : state.at(array).entries()) indices.insert(index.number());
    }
    for (const Term read : reads_) {
      const auto array = cells.find(follow(evaluate, ctx_.argument(read, 0), nullptr));
      if (array != cells.end()) array->second.insert(evaluate(ctx_.argument(read, 1)).number());
    }
    for (const Circuit::State& own : circuit_.states) {
      const auto array = cells.find(own.term);
      if (array == cells.end()) continue;
      if (own.next) follow(evaluate, *own.next, &array->second);
      if (own.init && time == 0) follow(evaluate, *own.init, &array->second);
    }
  }

  std::map<Term, std::set<Number>> cells;

 private:
  /// Goes through the writes that take place in this step, to the array that they start from.
  Term follow(Evaluator& evaluate, Term array, std::set<Number>* written) const {
    while (ctx_.op(array) == Op::Store || ctx_.op(array) == Op::Ite) {
      const auto in = ctx_.arguments(array);
      if (ctx_.op(array) == Op::Ite) {
        array = in[evaluate.holds(in[0]) ? 1 : 2];
        continue;
      }
      if (written != nullptr) written->insert(evaluate(in[1]).number());
      array = in[0];
    }
    return array;
  }

  const Context& ctx_;
  const Circuit& circuit_;
  std::vector<Term> reads_;
};

void add_cells(const Context& ctx, const LoweredCircuit& model, const Run& run, std::map<Path, Wave>& waves) {
  TouchedCells touched(ctx, model);
  if (touched.cells.empty()) return;
  replay(ctx, model.system, run,
         [&](std::size_t time, const Valuation& state) { touched.add_step(time, state); });
  for (const auto& [array, indices] : touched.cells) {
    for (const Number& index : indices)
      waves.emplace(path_of(ctx.name(array) + "<" + index.to_string() + ">"),
                    Wave{array, index, ctx.sort(array).element()});
  }
}

std::map<Path, Wave> waves_of(const Context& ctx, const LoweredCircuit& model, const Run& run) {
  const Circuit& circuit = model.circuit;
  std::map<Path, Wave> waves;
  const auto add_variable = [&](const Circuit::Signal& own) {
    if (circuit.is_design && own.name.empty()) return;
    add_signal(ctx, circuit, {own.term, own.name.empty() ? ctx.name(own.term) : own.name}, waves);
  };
  std::ranges::for_each(circuit.inputs, add_variable);
  std::ranges::for_each(circuit.states, add_variable);
  for (const Circuit::Signal& wire : circuit.wires) {
    if (!wire.name.empty()) add_signal(ctx, circuit, wire, waves);
  }
  for (std::size_t place = 0; !model.justice && place < circuit.bads.size(); ++place) {
    const Circuit::Signal& bad = circuit.bads[place];
    // The name is often a position such as `top.v:4.9-4.30`, whose dots make no scopes.
    Path path{bad.is_cover ? "cover" : "bad",
              bad.name.empty() ? absl::StrCat("b", place) : one_word(bad.name)};
    while (!waves.emplace(path, Wave{bad.term, {}, Sort::boolean()}).second)
      absl::StrAppend(&path[1], "_b", place);
  }
  add_cells(ctx, model, run, waves);
  return waves;
}

std::string declarations(std::map<Path, Wave>& waves) {
  std::string text = "$timescale 1 ns $end\n$scope module top $end\n";
  Path open;
  std::size_t count = 0;
  for (auto& [path, wave] : waves) {
    for (; std::ranges::mismatch(open, std::span(path).first(path.size() - 1)).in1 != open.end();
         open.pop_back())
      text += "$upscope $end\n";
    while (open.size() + 1 < path.size())
      absl::StrAppend(&text, "$scope module ", open.emplace_back(path[open.size()]), " $end\n");
    wave.code = code_of(count++);
    absl::StrAppend(&text, "$var wire ", std::max(wave.sort.width(), 1U), " ", wave.code, " ", path.back(),
                    " $end\n");
  }
  for (std::size_t i = 0; i <= open.size(); ++i) text += "$upscope $end\n";
  return text + "$enddefinitions $end\n";
}

}  // namespace

namespace {

std::string change_text(const Wave& wave, const Value& value) {
  const bool is_bit = wave.sort.width() <= 1;
  return absl::StrCat(is_bit ? "" : "b", binary_text(wave.sort, value), is_bit ? "" : " ", wave.code, "\n");
}

}  // namespace

std::string write_vcd(const Context& ctx, const LoweredCircuit& model, const Run& run) {
  std::map<Path, Wave> waves = waves_of(ctx, model, run);
  std::string text = declarations(waves);
  const auto add_moment = [&](std::size_t time, const Valuation& state) {
    absl::StrAppend(&text, "#", time, "\n");
    Evaluator evaluate(ctx, state);
    for (auto& [path, wave] : waves) {
      Value value = wave.index ? state.at(wave.term).select(*wave.index) : evaluate(wave.term);
      if (wave.is_inverted) value = Value(value.is_true() ? 0 : 1);
      if (std::exchange(wave.last, value) == value) continue;
      text += change_text(wave, value);
    }
  };
  const std::optional<Circuit::Clock>& clock = model.circuit.clock;
  const std::size_t period = clock ? 10 : 1;
  std::size_t end = 0;
  replay(ctx, model.system, run, [&](std::size_t step, Valuation state) {
    if (clock) state[clock->input] = Value::boolean(clock->rises);
    add_moment(step * period, state);
    end = (step + 1) * period;
    if (!clock) return;
    state[clock->input] = Value::boolean(!clock->rises);
    add_moment(end - (period / 2), state);
  });
  return absl::StrCat(text, "#", end, "\n");
}

}  // namespace hone::detail
