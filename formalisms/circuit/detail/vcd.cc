#include <map>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "hone/core/interpreter.h"
#include "hone/formalisms/circuit/detail/binary_text.h"
#include "hone/formalisms/circuit/detail/witnesses.h"

namespace hone::detail {
namespace {

/// A signal, or one cell of an array.
struct Wave {
  Term term;
  std::optional<Value> index;
  Sort sort;
  std::string code = {};
  std::optional<Value> last = {};
};

/// Scopes and then the name, none of which can be taken for more than one word or for a keyword.
using Path = std::vector<std::string>;

Path path_of(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return absl::ascii_isspace(c) || absl::ascii_iscntrl(c) || c == '$'; }, '_');
  Path path = absl::StrSplit(name, '.', absl::SkipEmpty());
  return path.empty() ? Path{"_"} : path;
}

std::string code_of(std::size_t number) {
  constexpr std::size_t letters = 26;
  std::string code;
  for (++number; number > 0; number = (number - 1) / letters)
    code += static_cast<char>('a' + (number - 1) % letters);
  return code;
}

std::vector<Circuit::Signal> signals_of(const Context& ctx, const LoweredCircuit& model) {
  std::vector<Circuit::Signal> signals;
  for (const Variable& variable : model.system.variables)
    signals.push_back({variable.term, ctx.name(variable.term)});
  std::ranges::copy_if(model.circuit.wires, std::back_inserter(signals),
                       [](const auto& wire) { return !wire.name.empty(); });
  for (const std::size_t bad : model.bads)
    signals.push_back({model.circuit.bads[bad].term, absl::StrCat("bad.b", bad)});
  return signals;
}

/// Of an array, the cells that the run sets.
std::map<Path, Wave> waves_of(const Context& ctx, const LoweredCircuit& model, const Run& run) {
  std::map<Path, Wave> waves;
  std::vector<Circuit::Signal> arrays;
  for (const Circuit::Signal& signal : signals_of(ctx, model)) {
    const Sort sort = ctx.sort(signal.term);
    if (!sort.is_array()) waves.emplace(path_of(signal.name), Wave{signal.term, {}, sort});
    if (sort.is_array() && ctx.is_variable(signal.term) && !sort.element().is_array())
      arrays.push_back(signal);
  }
  replay(ctx, model.system, run, [&](std::size_t /*time*/, const Valuation& state) {
    for (const auto& [term, name, origin] : arrays) {
      for (const auto& [index, element] : state.at(term).entries())
        waves.emplace(path_of(name + "<" + index.number().to_string() + ">"),
                      Wave{term, index, ctx.sort(term).element()});
    }
  });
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

std::string write_vcd(const Context& ctx, const LoweredCircuit& model, const Run& run) {
  std::map<Path, Wave> waves = waves_of(ctx, model, run);
  std::string text = declarations(waves);
  std::size_t end = 0;
  replay(ctx, model.system, run, [&](std::size_t time, const Valuation& state) {
    absl::StrAppend(&text, "#", time, "\n");
    Evaluator evaluate(ctx, state);
    for (auto& [path, wave] : waves) {
      const Value value = wave.index ? state.at(wave.term).select(*wave.index) : evaluate(wave.term);
      if (std::exchange(wave.last, value) == value) continue;
      const bool is_bit = wave.sort.width() <= 1;
      absl::StrAppend(&text, is_bit ? "" : "b", binary_text(wave.sort, value), is_bit ? "" : " ", wave.code,
                      "\n");
    }
    end = time + 1;
  });
  return absl::StrCat(text, "#", end, "\n");
}

}  // namespace hone::detail
