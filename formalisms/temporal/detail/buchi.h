#pragma once

#include <set>

#include <absl/functional/function_ref.h>

#include "hone/core/budget.h"
#include "hone/core/context.h"
#include "hone/core/temporal.h"
#include "hone/formalisms/formats.h"

namespace hone::detail {

/// A generalised Büchi automaton that starts at state 0. It accepts a run in which each mark comes for ever.
struct MarkedAutomaton {
  struct Edge {
    Term guard;
    std::uint32_t target;
    std::set<std::uint32_t> lacks;  ///< The marks that it does not have.
  };

  std::vector<std::vector<Edge>> edges;  ///< Of each state.
  std::vector<std::uint32_t> marks;
};

/// An automaton for the words that satisfy a formula of LTL. Throws `Unsupported` if it is too large.
MarkedAutomaton to_automaton(Context& ctx, const Temporal& formula);

/// Reads a file in the Hanoi format. Its propositions are formulas over the variables, unless `atoms` has
/// `NAME=FORMULA` for them.
MarkedAutomaton read_hoa(Context& ctx, const Source& source, std::span<const Variable> variables,
                         std::span<const std::string> atoms);

/// The same language, as a program whose edges assume their guards. It has no state from which nothing is
/// accepted.
Program to_monitor(const MarkedAutomaton& automaton);

/// Accepts the runs that are fair by `options.fairness` and violate `options.ltl`, `options.hoa`, or else the
/// model's `own` formula.
Program monitor_for(Context& ctx, std::span<const Variable> variables, const ReadOptions& options,
                    const std::optional<Temporal>& own);

/// The product of a model with a monitor, which reads the state after each step. At a location that is
/// `within_step`, a step is not over. The model's errors count for nothing. `ends` gives for the first
/// locations the states in which a run ends, and which then repeat for ever.
Program with_monitor(Program model, const std::vector<bool>& within_step, const std::vector<Term>& ends,
                     const Program& monitor);

}  // namespace hone::detail
