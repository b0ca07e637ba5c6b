#include "hone/formalisms/circuit/design.h"

#include <algorithm>
#include <map>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "hone/core/walk.h"
#include "hone/formalisms/circuit/detail/circuit.h"

namespace hone {
namespace detail {
namespace {

std::vector<std::string> lines_in(const std::string& text) {
  return absl::StrSplit(text, '\n', absl::SkipEmpty());
}
std::vector<std::string> words_in(const std::string& line) {
  return absl::StrSplit(line, ' ', absl::SkipEmpty());
}

/// The edges that registers wait for, each with the name of its input. The name is empty for any other
/// signal.
std::set<std::pair<std::string, std::string>> clock_edges(const YosysExport& design) {
  std::map<std::string, std::string> lines;
  for (const std::string& line : lines_in(design.btor2)) lines.emplace(line.substr(0, line.find(' ')), line);
  std::set<std::pair<std::string, std::string>> edges;
  for (const std::string& line : lines_in(design.info)) {
    const auto edge = words_in(line);
    if (edge.size() < 2 || (edge[0] != "posedge" && edge[0] != "negedge" && edge[0] != "event")) continue;
    auto node = words_in(lines[edge[1]]);
    // Yosys gives a signal another name by extending it by no bits.
    while (node.size() > 4 && node[1] == "uext") node = words_in(lines[node[3]]);
    edges.emplace(node.size() > 3 && node[1] == "input" ? node[3] : "", edge[0]);
  }
  return edges;
}

/// The words of a line of BTOR2 that may name other nodes.
std::span<std::string> operands_in(std::span<std::string> words) {
  if (words.size() < 3 || words[0] == ";") return {};
  const std::string& keyword = words[1];
  if (keyword == "bad" || keyword == "constraint" || keyword == "output") return words.subspan(2, 1);
  if (keyword == "sort" || keyword.starts_with("const")) return {};
  return keyword == "slice" || keyword.ends_with("ext") ? words.subspan(3, 1) : words.subspan(3);
}

/// Yosys writes `z` as a constant. Each use of one gets an input of its own.
std::string with_floating_inputs(const std::string& btor2) {
  const std::vector<std::string> lines = lines_in(btor2);
  std::size_t next_id = lines.size();
  std::map<std::string, std::string> floating;  // Their sorts.
  std::string text;
  for (const std::string& line : lines) {
    if (floating.empty() && !absl::StrContains(line, " const ")) {
      absl::StrAppend(&text, line, "\n");
      continue;
    }
    std::vector<std::string> words = words_in(line);
    if (words.size() > 3 && words[1] == "const" && absl::StrContains(words[3], 'z')) {
      if (words[3].find_first_not_of('z') != std::string::npos)
        throw Unsupported("a constant in which only some bits are z");
      floating.emplace(words[0], words[2]);
      continue;
    }
    for (std::string& operand : operands_in(words)) {
      const auto sort = floating.find(operand);
      if (sort == floating.end()) continue;
      operand = absl::StrCat(++next_id);
      absl::StrAppend(&text, operand, " input ", sort->second, "\n");
    }
    absl::StrAppend(&text, absl::StrJoin(words, " "), "\n");
  }
  return text;
}

Circuit circuit_of(Context& ctx, const YosysExport& design) {
  Circuit circuit = read_btor2(ctx, Source("Yosys's output", with_floating_inputs(design.btor2)));
  const auto is_helper = [](const Circuit::Signal& signal) {
    return signal.name.starts_with(YosysExport::kHelper);
  };
  std::erase_if(circuit.wires, is_helper);
  for (Circuit::State& state : circuit.states) state.name = is_helper(state) ? "" : state.name;
  return circuit;
}

bool is_read_as_data(const Context& ctx, const Circuit& circuit, Term clock) {
  std::vector<Term> roots = circuit.constraints;
  for (const Circuit::Signal& bad : circuit.bads) roots.push_back(bad.term);
  for (const Circuit::State& state : circuit.states) roots.push_back(state.next.value_or(state.term));
  return std::ranges::binary_search(variables_of(ctx, roots), clock);
}

std::optional<Term> input_named(const Circuit& circuit, const std::string& name) {
  const auto found = std::ranges::find(circuit.inputs, name, &Circuit::Signal::name);
  return name.empty() || found == circuit.inputs.end() ? std::nullopt : std::optional(found->term);
}

using ClockEdges = std::set<std::pair<std::string, std::string>>;

/// Nothing if the design needs its clocks sampled.
std::optional<Circuit> with_one_edge(Context& ctx, const YosysExport& design, const ClockEdges& edges) {
  if (edges.size() > 1) return std::nullopt;
  Circuit circuit = circuit_of(ctx, design);
  if (edges.empty()) return circuit;
  const auto& [name, edge] = *edges.begin();
  const std::optional<Term> clock = input_named(circuit, name);
  if (!clock || edge == "event" || !design.global_registers.empty() || is_read_as_data(ctx, circuit, *clock))
    return std::nullopt;
  circuit.clock = Circuit::Clock{*clock, edge == "posedge"};
  return circuit;
}

Circuit with_sampled_clocks(Context& ctx, const YosysExport& design, const ClockEdges& edges) {
  Circuit circuit = circuit_of(ctx, design);
  circuit.notes.emplace_back("the design has no single clock, so in each step any of its clocks may change");
  // For liveness, no clock may stop for ever.
  circuit.has_unfair_clock = edges.empty();
  for (const auto& [name, edge] : edges) {
    const std::optional<Term> input = input_named(circuit, name);
    if (input) circuit.fairness.insert(circuit.fairness.end(), {*input, ctx.negate(*input)});
    circuit.has_unfair_clock = circuit.has_unfair_clock || !input;
  }
  return circuit;
}

/// Gives the checks their kinds, names and places back.
class CheckSorter {
 public:
  CheckSorter(Context& ctx, const YosysExport& design, Circuit& circuit)
      : ctx_(ctx), sources_(design.preprocessed), design_(design), circuit_(circuit) {}

  void run() {
    std::vector<Circuit::Signal> checks = std::exchange(circuit_.bads, {});
    auto next = checks.begin();
    for (const std::string& line : lines_in(design_.btor2)) {
      const std::vector<std::string> words = words_in(line);
      if (words.size() > 1 && words[1] == "bad" && words[0] != ";")
        locate(*next++, line.substr(line.find(" ; ") + 3));
    }
    for (const Circuit::Signal& check : checks) by_name_.emplace(check.name, check.term);
    std::ranges::sort(checks, {}, [](const Circuit::Signal& check) {
      return std::tie(check.file, check.origin.line, check.origin.column, check.name);
    });
    const std::set<std::string> covers = names_in(design_.covers);
    const std::set<std::string> liveness = names_in(design_.liveness);
    const std::set<std::string> fairness = names_in(design_.fairness);
    for (Circuit::Signal& check : checks) {
      if (check.name.ends_with(YosysExport::kEnabled)) continue;
      if (fairness.contains(check.name)) {
        add_fairness(by_name_.at(check.name + YosysExport::kEnabled), check.term);
      } else if (liveness.contains(check.name)) {
        circuit_.justice.push_back(
            {{waits_for_ever(by_name_.at(check.name + YosysExport::kEnabled), check.term)},
             label(check.name, "s_eventually"),
             check.origin,
             check.file});
      } else {
        check.is_cover = covers.contains(check.name);
        check.name = label(check.name, check.is_cover ? "cover" : "assert");
        circuit_.bads.push_back(std::move(check));
      }
    }
  }

 private:
  /// Each line is `module/name`.
  static std::set<std::string> names_in(const std::string& list) {
    std::set<std::string> names;
    for (const std::string& line : lines_in(list)) names.emplace(line.substr(line.find('/') + 1));
    return names;
  }

  std::string label(const std::string& name, const char* keyword) {
    const std::size_t mark = name.rfind(YosysExport::kUnnamed);
    if (mark == std::string::npos) return name;
    const std::string path = name.substr(0, mark) + keyword;
    while (by_name_.contains(absl::StrCat(path, "_", ++unnamed_[path]))) {
    }
    return absl::StrCat(path, "_", unnamed_[path]);
  }

  /// From `file:line.column-line.column`, which a place in the mapping to assertions may follow after `|`.
  void locate(Circuit::Signal& check, const std::string& places) const {
    for (const std::string& place : std::vector<std::string>(absl::StrSplit(places, '|'))) {
      const std::size_t colon = place.rfind(':');
      const std::vector<std::string> numbers = absl::StrSplit(place.substr(colon + 1), absl::ByAnyChar(".-"));
      Position start;
      if (place.starts_with("/proc/") || numbers.size() < 2 || !absl::SimpleAtoi(numbers[0], &start.line) ||
          !absl::SimpleAtoi(numbers[1], &start.column))
        continue;
      check.file = place.substr(0, colon);
      const auto source = std::ranges::find(sources_, check.file, &Source::name);
      check.origin = source == sources_.end() ? start : first_word_from(*source, start);
      return;
    }
    check.origin = {};
  }

  /// Older releases of Yosys let a statement start where the one before it ends.
  static Position first_word_from(const Source& source, Position start) {
    const std::string_view text = source.text();
    std::size_t offset = 0;
    for (std::uint32_t line = 1; line < start.line && offset < text.size(); ++line)
      offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
    offset += std::max(start.column, 1U) - 1;
    while (offset < text.size()) {
      const std::string_view rest = text.substr(offset);
      const std::string_view end = rest.starts_with("`include") ? " " : rest.starts_with("/*") ? "*/" : "";
      if (end.empty() && !absl::ascii_isspace(rest[0])) return source.position(offset);
      offset += end.empty() ? 1 : std::min(rest.find(end), rest.size()) + end.size();
    }
    return start;
  }

  Term flag(const char* role) {
    return ctx_.variable(absl::StrCat("$", role, circuit_.states.size()), Sort::boolean());
  }

  /// Again and again, each request so far has been met.
  void add_fairness(Term is_enabled, Term goal) {
    const Term waits = flag("waits");
    const Term still_waits = ctx_.all({ctx_.any({waits, is_enabled}), ctx_.negate(goal)});
    circuit_.states.push_back({{waits}, kFalse, still_waits});
    circuit_.fairness.push_back(ctx_.negate(still_waits));
  }

  /// A run picks one request. The result holds from then on until that is met.
  Term waits_for_ever(Term is_enabled, Term goal) {
    const Term picks = circuit_.inputs.emplace_back(Circuit::Signal{flag("picks")}).term;
    const Term has_picked = flag("has_picked");
    const Term waits = flag("waits");
    const Term begins = ctx_.all({picks, ctx_.negate(has_picked), is_enabled});
    circuit_.states.push_back({{has_picked}, kFalse, ctx_.any({has_picked, picks})});
    circuit_.states.push_back({{waits}, kFalse, ctx_.all({ctx_.any({waits, begins}), ctx_.negate(goal)})});
    return waits;
  }

  Context& ctx_;
  std::span<const Source> sources_;
  const YosysExport& design_;
  Circuit& circuit_;
  std::map<std::string, Term> by_name_;
  std::map<std::string, int> unnamed_;
};

}  // namespace
}  // namespace detail

Problem read_design(Context& ctx, const Source& first, const ReadOptions& options,
                    absl::FunctionRef<YosysExport(Clocking)> translate) {
  using detail::Circuit;
  YosysExport design = translate(Clocking::OneEdge);
  const detail::ClockEdges edges = detail::clock_edges(design);
  std::optional<Circuit> clocked = detail::with_one_edge(ctx, design, edges);
  if (!clocked) design = translate(Clocking::Sampled);
  Circuit circuit = clocked ? std::move(*clocked) : detail::with_sampled_clocks(ctx, design, edges);
  circuit.is_design = true;
  circuit.notes.insert(circuit.notes.end(), design.warnings.begin(), design.warnings.end());
  detail::CheckSorter(ctx, design, circuit).run();
  return detail::problem_of(ctx, std::move(circuit), first, options);
}

}  // namespace hone
