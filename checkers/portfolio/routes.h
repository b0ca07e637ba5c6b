#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "hone/checkers/options/settings.h"
#include "hone/core/bits/netlist.h"
#include "hone/core/form.h"
#include "hone/core/passes/pass.h"

namespace hone::detail {

/// The model as it was read, whatever its form.
struct AsRead {
  using Counterexample = Evidence;
  using Invariant = Evidence;
};

/// A form for an engine, and the way back to the model as it was read.
template <class To>
using Route = Transformed<AsRead, To>;

/// Takes a model through the passes that settings ask for. Configurations share the stages that they agree
/// on, and a call that is interrupted keeps those that it has finished.
class Routes {
 public:
  /// The form outlives this. A timed network has no routes. The back end guesses invariants.
  Routes(const Form& form, Backend& backend) : form_(form), backend_(backend), ctx_(backend.ctx()) {}

  bool is_horn() const { return std::holds_alternative<HornSystem>(form_); }
  /// With no pass but the conversion, and the place invariants of a net.
  const Route<Program>& program();
  Route<HornSystem> horn(const Settings& settings);
  /// False for clauses that stay non-linear.
  bool has_blocks(const Settings& settings);
  /// A result of `to_blocks`. Throws `Unsupported` if there is none.
  Route<Program> blocks(const Settings& settings);
  /// Each statement is one relation.
  const Route<TransitionSystem>& system();
  /// Throws `Unsupported` unless the model is finite.
  const Route<bits::Netlist>& netlist(const Settings& settings);
  /// Whether the way back from `blocks` leads through Horn clauses, which take only plain invariants.
  bool passes_horn(const Settings& settings) const;

 private:
  using HornKey = std::tuple<Encoding, Simplification, bool, bool>;

  const Route<Program>& unguessed_blocks(Encoding encoding);
  const Route<HornSystem>& unguessed_horn(const Settings& settings);
  const HornSystem::Invariant& guessed(const HornSystem& kept, Guessing kind);

  const Form& form_;
  Backend& backend_;
  Context& ctx_;
  std::optional<Route<Program>> program_;
  std::optional<Route<TransitionSystem>> system_;
  std::map<Encoding, Route<Program>> blocks_;
  std::map<Encoding, Transformed<Program, HornSystem>> blocks_as_horn_;
  std::map<std::pair<std::size_t, bool>, Route<bits::Netlist>> netlists_;
  std::map<HornKey, Route<HornSystem>> horn_;
  std::map<std::pair<const HornSystem*, Guessing>, InvariantSearch> guesses_;
};

}  // namespace hone::detail
