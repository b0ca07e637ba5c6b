#pragma once

#include <string>

#include "hone/core/form.h"

namespace hone {

/// The model as a graph in Graphviz's DOT language. A program shows its locations and edges, a Horn
/// system its predicates and clauses, and a transition system one node with a loop for each transition.
/// A timed network has a cluster for each process. Long labels are wrapped, and very long ones cut.
std::string to_dot(const Context& ctx, const Form& form);

/// A run as a chain of states, a derivation as a graph of facts, or an invariant on the model's graph.
std::string to_dot(const Context& ctx, const Form& form, const Evidence& evidence);

}  // namespace hone
