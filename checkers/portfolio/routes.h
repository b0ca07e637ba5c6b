#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/process/board.h"
#include "hone/checkers/registry.h"
#include "hone/core/form.h"
#include "hone/core/passes/pass.h"

namespace hone::detail {

/// A form for an engine, and the way back to the model as it was read.
template <class To>
using Route = Transformed<AnyForm, To>;

/// The lift that changes nothing.
template <class Model>
Lift<AnyForm, Model> as_evidence() {
  return {[](const typename Model::Counterexample& found) { return Evidence(found); },
          [](const typename Model::Invariant& found, const Interpolate& /*interpolate*/) {
            return Evidence(found);
          }};
}

/// Some passes take memory for each variable at each location, which for such a program can be all there is.
inline bool is_huge(const Program& program) {
  constexpr std::size_t most_cells = 10'000'000;
  return program.locations.size() * program.variables.size() > most_cells;
}

/// Takes a model through the passes that settings ask for. Configurations share the stages that they agree
/// on, and a call that is interrupted keeps those that it has finished.
class Routes {
 public:
  /// A step on the way to an engine's form.
  struct Stage {
    std::string name;
    std::function<void()> run = nullptr;  ///< It uses no solver. Null for guessing invariants, which does.
  };

  /// The form outlives this. A timed network and a concurrent program have no routes. The back end guesses
  /// invariants. On the board, `place` tells this form from the query's others.
  Routes(const Form& form, Backend& backend, const process::Board* board = nullptr, std::size_t place = 0)
      : form_(form), backend_(backend), ctx_(backend.ctx()), board_(board), place_(place) {}

  /// In their order. They refer to the settings. A huge program has none, so that its passes can cost only a
  /// member.
  std::vector<Stage> stages(const EngineRow& engine, const Settings& settings);
  /// Unless it is null, guessed invariants are taken from the board, or else put there, and it is called.
  void share_guesses(std::function<void()> on_guess) { on_guess_ = std::move(on_guess); }
  /// For an engine on a result of `horn` or `blocks`.
  Lemmas lemmas(const std::shared_ptr<const Form>& form, const Settings& settings);

  /// For an engine on a result of `netlist`.
  Lemmas netlist_lemmas(const Settings& settings);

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
  const Route<bits::Netlist>& netlist(std::size_t array_bits, bool merges_latches);
  /// Whether the way back from `blocks` leads through Horn clauses, which take only plain invariants.
  bool passes_horn(const Settings& settings) const;

 private:
  using HornKey = std::tuple<Encoding, Simplification, bool, bool, Measures, bool, bool>;

  bool is_horn() const { return std::holds_alternative<HornSystem>(form_); }
  std::string name_of_blocks(const Settings& settings) const;
  std::string name_of_horn(const Settings& settings) const;
  static std::string name_of_guess(const std::string& system, Guessing kind);

  Route<HornSystem> split(const HornSystem& system, Measures measures);
  const Route<Program>& unguessed_blocks(Encoding encoding);
  const Route<HornSystem>& unguessed_horn(const Settings& settings);
  const HornSystem::Invariant& guessed(const HornSystem& kept, const std::string& name, Guessing kind);

  const Form& form_;
  Backend& backend_;
  Context& ctx_;
  const process::Board* board_;
  std::size_t place_;
  std::function<void()> on_guess_;
  std::size_t senders_ = 0;
  std::optional<Route<Program>> program_;
  std::optional<Route<TransitionSystem>> system_;
  std::map<Encoding, Route<Program>> blocks_;
  std::map<Encoding, Transformed<Program, HornSystem>> blocks_as_horn_;
  std::map<std::pair<std::size_t, bool>, Route<bits::Netlist>> netlists_;
  std::map<HornKey, Route<HornSystem>> horn_;
  std::map<std::string, InvariantSearch> searches_;
  std::map<std::string, HornSystem::Invariant> guesses_;
};

}  // namespace hone::detail
