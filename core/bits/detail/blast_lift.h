#pragma once

#include <bit>

#include "hone/core/bits/term_blaster.h"
#include "hone/core/transition_system.h"

namespace hone::bits {

/// Where bit-blasting has put each part of a system.
struct BlastRecord {
  struct Place {
    bool is_input;
    std::size_t first;  ///< Among the inputs, or the latches.
  };

  TransitionSystem system;
  Layout layout;
  std::vector<std::vector<Term>> locals = {};  ///< Of each transition.
  TermMap<Place> places = {};
  TermMap<Term> fed_variables = {};  ///< The locals that only give an input its next value.
  std::vector<std::pair<Term, std::size_t>> latch_bits = {};
  std::size_t selector = 0;               ///< The first of the inputs that pick a transition.
  std::optional<std::size_t> alive = {};  ///< The latch that says that all guards have held.
  std::optional<std::size_t> first = {};  ///< The latch that is true in the first state only.
  std::vector<Term> memories = {};
  std::map<Term, Term> definitions = {};  ///< The first contents of large arrays.

  std::size_t selector_width() const {
    return static_cast<std::size_t>(std::bit_width(std::max<std::size_t>(locals.size(), 1) - 1));
  }
};

/// The array below a chain of stores.
Term base_of(const Context& ctx, Term array);

Run lift(const Context& ctx, const BlastRecord& record, const Netlist::Counterexample& found);
TransitionSystem::Invariant lift(Context& ctx, const BlastRecord& record, const Netlist::Invariant& found);

}  // namespace hone::bits
