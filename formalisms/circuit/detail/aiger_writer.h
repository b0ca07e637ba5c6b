#pragma once

#include <map>
#include <string>

#include "hone/core/bits/netlist.h"
#include "hone/core/budget.h"
#include "hone/core/transition_system.h"

namespace hone::detail {

inline constexpr std::size_t kMostArrayBits = std::size_t{1} << 20U;

/// A netlist, with the parts of AIGER that only a witness circuit needs.
struct AigerNetlist : bits::Netlist {
  /// By the place of a latch that has no constant reset: the literal that it equals at the start.
  std::map<std::size_t, bits::Lit> reset_functions = {};
  std::vector<bits::Lits> justice = {};
  bits::Lits fairness = {};
  /// A latch, and an input that stands for its value in the second of two states that a rank compares.
  std::vector<std::pair<bits::Lit, bits::Lit>> interventions = {};
};

/// Each statement must be a relation. Throws `Unsupported` on what has no circuit of a bearable size.
AigerNetlist to_aiger_netlist(Context& ctx, const TransitionSystem& system, const Budget& budget);

std::string aiger_bytes(const AigerNetlist& netlist, bool is_binary);

}  // namespace hone::detail
