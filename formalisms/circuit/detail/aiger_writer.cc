#include "hone/formalisms/circuit/detail/aiger_writer.h"

#include <absl/strings/str_cat.h>

#include "hone/core/bits/blast.h"
#include "hone/formalisms/circuit/detail/witnesses.h"

namespace hone::detail {
namespace {

using namespace bits;

void append_packed(std::string& bytes, std::uint32_t number) {
  for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
  bytes += static_cast<char>(number);
}

/// Numbers the gates from `count` on, after the leaves.
std::string gates_text(const Aig& aig, bool is_binary, Lits& numbers, Var& count) {
  std::string gates;
  for (Var var = 0; var < aig.size(); ++var) {
    if (!aig.is_gate(var)) continue;
    numbers[var] = lit_of(++count);
    const auto [low, high] =
        std::minmax({mapped(numbers, aig.gate(var).left), mapped(numbers, aig.gate(var).right)});
    if (is_binary) {
      append_packed(gates, numbers[var] - high);
      append_packed(gates, high - low);
    } else {
      absl::StrAppend(&gates, numbers[var], " ", high, " ", low, "\n");
    }
  }
  return gates;
}

Lit reset_of(const AigerNetlist& netlist, std::size_t place) {
  const Latch& latch = netlist.latches[place];
  if (latch.reset) return *latch.reset ? kOne : kZero;
  const auto function = netlist.reset_functions.find(place);
  return function == netlist.reset_functions.end() ? latch.lit : function->second;
}

}  // namespace

AigerNetlist to_aiger_netlist(Context& ctx, const TransitionSystem& system, const Budget& budget) {
  AigerNetlist netlist{blast(ctx, system, kMostArrayBits, budget).form};
  if (!netlist.memories.empty())
    throw Unsupported(absl::StrCat("an array of more than ", kMostArrayBits, " bits, in AIGER"));
  return netlist;
}

std::string aiger_bytes(const AigerNetlist& netlist, bool is_binary) {
  Lits numbers(netlist.aig.size());
  Var count = 0;
  for (const Lit input : netlist.inputs) numbers[var_of(input)] = lit_of(++count);
  for (const Latch& latch : netlist.latches) numbers[var_of(latch.lit)] = lit_of(++count);
  const std::string gates = gates_text(netlist.aig, is_binary, numbers, count);
  const std::size_t inputs = netlist.inputs.size();
  const std::size_t latches = netlist.latches.size();
  std::string text = absl::StrCat(is_binary ? "aig " : "aag ", count, " ", inputs, " ", latches, " 0 ",
                                  count - inputs - latches, " 1 ", netlist.constraints.size());
  if (!netlist.justice.empty() || !netlist.fairness.empty())
    absl::StrAppend(&text, " ", netlist.justice.size(), " ", netlist.fairness.size());
  text += "\n";
  const auto add_lines = [&](const Lits& lits) {
    for (const Lit lit : lits) absl::StrAppend(&text, mapped(numbers, lit), "\n");
  };
  if (!is_binary) add_lines(netlist.inputs);
  for (std::size_t place = 0; place < latches; ++place) {
    if (!is_binary) absl::StrAppend(&text, mapped(numbers, netlist.latches[place].lit), " ");
    const Lit reset = mapped(numbers, reset_of(netlist, place));
    absl::StrAppend(&text, mapped(numbers, netlist.latches[place].next),
                    reset == kZero ? "" : absl::StrCat(" ", reset), "\n");
  }
  add_lines({netlist.bad});
  add_lines(netlist.constraints);
  for (const Lits& conditions : netlist.justice) absl::StrAppend(&text, conditions.size(), "\n");
  for (const Lits& conditions : netlist.justice) add_lines(conditions);
  add_lines(netlist.fairness);
  text += gates;
  if (!netlist.interventions.empty())
    absl::StrAppend(&text, "c\nINTERVENTION ", netlist.interventions.size(), "\n");
  for (const auto& [latch, input] : netlist.interventions)
    absl::StrAppend(&text, mapped(numbers, latch), " ", mapped(numbers, input), "\n");
  return text;
}

std::string write_aiger(Context& ctx, const TransitionSystem& system, bool is_binary, const Budget& budget) {
  return aiger_bytes(to_aiger_netlist(ctx, system, budget), is_binary);
}

}  // namespace hone::detail
