#pragma once

#include "hone/core/run.h"
#include "hone/core/transition_system.h"

namespace hone::nets {

/// The transitions that are fired, one after the other.
using Firings = std::vector<std::uint32_t>;

/// A transition system that is a net: it has one start, and each step adds constants to integers or sets
/// them.
struct CounterSystem {
  struct Change {
    std::uint32_t place;
    std::int64_t amount;
    bool resets;  ///< Before the amount is added.
  };
  struct Transition {
    Term guard;
    std::vector<Change> changes = {};
  };

  /// Throws `Unsupported` on any other system, and on numbers past 32 bits.
  CounterSystem(Context& ctx, const TransitionSystem& system);

  std::vector<Value> initial_values() const { return {initial.begin(), initial.end()}; }
  Run run_of(const Firings& firings) const;

  std::vector<Term> places;
  TermMap<std::uint32_t> numbers;
  std::vector<std::int64_t> initial;
  std::vector<Transition> transitions;
};

/// Throws `Unsupported` unless it is whole and fits 32 bits.
std::int64_t token_count(const Number& number);

}  // namespace hone::nets
