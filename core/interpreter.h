#pragma once

#include <optional>
#include <span>
#include <string>

#include <absl/functional/function_ref.h>

#include "hone/core/evaluator.h"
#include "hone/core/form.h"

namespace hone {

/// Why something cannot be replayed, or nothing if it can.
using Fault = std::optional<std::string>;

/// Runs a statement on `state`, consuming exactly the given choices. After a fault, `state` is unspecified.
Fault execute(const Context& ctx, const Stmt& statement, std::span<const Value> choices, Valuation& state);

/// Receives the state after 0, 1, 2, ... steps. In a program's repetitions, some may be passed over.
using StateVisitor = absl::FunctionRef<void(std::size_t steps_done, const Valuation& state)>;
inline constexpr auto kIgnoreStates = [](std::size_t /*steps_done*/, const Valuation& /*state*/) {};

/// Replays a counterexample, without a solver. It has no fault only if every step is possible and the
/// last one violates the property. Any input is safe to pass: indices and sorts are checked. That a lasso
/// stays in its recurrent set is left to the certifier.
Fault replay(const Context& ctx, const Program& program, const Run& run, StateVisitor visit = kIgnoreStates);
Fault replay(const Context& ctx, const TransitionSystem& system, const Run& run,
             StateVisitor visit = kIgnoreStates);

/// Receives the arguments of the head that a step derives; none for `false`.
using FactVisitor = absl::FunctionRef<void(std::size_t step, std::span<const Value> arguments)>;
inline constexpr auto kIgnoreFacts = [](std::size_t /*step*/, std::span<const Value> /*arguments*/) {};

Fault replay(const Context& ctx, const HornSystem& system, const HornSystem::Counterexample& derivation,
             FactVisitor visit = kIgnoreFacts);

}  // namespace hone
