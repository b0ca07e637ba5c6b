#include <absl/strings/str_cat.h>

#include "hone/core/bits/detail/blast.h"
#include "hone/formalisms/circuit/detail/witnesses.h"

namespace hone::detail {
namespace {

using namespace bits;

Netlist blasted(Context& ctx, const TransitionSystem& system, const Budget& budget) {
  constexpr std::size_t most_array_bits = std::size_t{1} << 20U;
  Netlist netlist = blast(ctx, system, most_array_bits, budget).form;
  if (!netlist.memories.empty())
    throw Unsupported(absl::StrCat("an array of more than ", most_array_bits, " bits, in AIGER"));
  return netlist;
}

void append_packed(std::string& bytes, std::uint32_t number) {
  for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
  bytes += static_cast<char>(number);
}

std::string bytes_of(Netlist netlist, bool is_binary) {
  const Aig& aig = netlist.aig;
  Lits numbers(aig.size());
  Var count = 0;
  for (const Lit input : netlist.inputs) numbers[var_of(input)] = lit_of(++count);
  for (const Latch& latch : netlist.latches) numbers[var_of(latch.lit)] = lit_of(++count);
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
  netlist.change_each_literal([&](Lit lit) { return mapped(numbers, lit); });
  const std::size_t inputs = netlist.inputs.size();
  const std::size_t latches = netlist.latches.size();
  std::string text = absl::StrCat(is_binary ? "aig " : "aag ", count, " ", inputs, " ", latches, " 0 ",
                                  count - inputs - latches, " 1 ", netlist.constraints.size(), "\n");
  for (const Lit input : std::span(netlist.inputs).first(is_binary ? 0 : inputs))
    absl::StrAppend(&text, input, "\n");
  for (const auto& [own, next, reset] : netlist.latches) {
    if (!is_binary) absl::StrAppend(&text, own, " ");
    absl::StrAppend(&text, next, reset == false ? "" : absl::StrCat(" ", reset ? kOne : own), "\n");
  }
  absl::StrAppend(&text, netlist.bad, "\n");
  for (const Lit constraint : netlist.constraints) absl::StrAppend(&text, constraint, "\n");
  return text + gates;
}

/// Adds latches that hold what the leaves of `later` were a step earlier, and the gates over them.
Pins add_past(Netlist& netlist, const Netlist& original, const Pins& later) {
  Lits copies(original.aig.size());
  const auto delay = [&](Lit own, Lit from) {
    copies[var_of(own)] = netlist.latches.emplace_back(Latch{netlist.aig.leaf(), from, false}).lit;
  };
  for (std::size_t i = 0; i < later.inputs.size(); ++i) delay(original.inputs[i], later.inputs[i]);
  for (std::size_t i = 0; i < later.latches.size(); ++i) delay(original.latches[i].lit, later.latches[i].lit);
  for (Var var = 0; var < copies.size(); ++var) {
    const auto [left, right] = original.aig.gate(var);
    if (original.aig.is_gate(var))
      copies[var] = netlist.aig.both(mapped(copies, left), mapped(copies, right));
  }
  Pins past = original;
  past.change_each_literal([&](Lit lit) { return mapped(copies, lit); });
  return past;
}

/// Makes a property that is k-inductive plainly inductive, as Yu, Biere and Heljanko do: the circuit
/// remembers its last states, and claims that they are a good run which is either k long or starts at the
/// reset.
Netlist with_history(const Netlist& original, std::uint32_t depth, const Budget& budget) {
  Netlist netlist = original;
  Aig& aig = netlist.aig;
  Pins later = original;
  Lit later_exists = kOne;
  for (std::uint32_t age = 1; age < depth; ++age) {
    budget.poll();
    Pins past = add_past(netlist, original, later);
    const Lit exists = netlist.latches.emplace_back(Latch{aig.leaf(), later_exists, false}).lit;
    Lits leads_on = past.constraints;
    leads_on.insert(leads_on.end(), {negation(past.bad), later_exists});
    Lits is_reset;
    for (std::size_t i = 0; i < past.latches.size(); ++i) {
      const Latch& latch = later.latches[i];
      leads_on.push_back(negation(aig.differ(past.latches[i].next, latch.lit)));
      if (latch.reset) is_reset.push_back(negated_if(latch.lit, !*latch.reset));
    }
    const Lit starts_here = aig.either(negation(later_exists), aig.all(is_reset));
    netlist.bad = aig.either(netlist.bad, negation(aig.choose(exists, aig.all(leads_on), starts_here)));
    later = std::move(past);
    later_exists = exists;
  }
  return netlist;
}

}  // namespace

std::string write_aiger(Context& ctx, const TransitionSystem& system, bool is_binary, const Budget& budget) {
  return bytes_of(blasted(ctx, system, budget), is_binary);
}

std::string write_witness_circuit(Context& ctx, TransitionSystem system,
                                  const TransitionSystem::Invariant& invariant, bool is_binary,
                                  const Budget& budget) {
  if (invariant.induction.step != Induction::Step::AllPaths)
    throw Unsupported(
        "a witness circuit for a proof that counts paths; the bit-level engines give none such");
  system.bad = ctx.any({system.bad, ctx.negate(invariant.formula)});
  return bytes_of(with_history(blasted(ctx, system, budget), invariant.induction.depth, budget), is_binary);
}

}  // namespace hone::detail
