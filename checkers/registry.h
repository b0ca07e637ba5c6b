#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "hone/analysis/domains/any_domain.h"
#include "hone/analysis/engine.h"
#include "hone/analysis/lemmas.h"
#include "hone/analysis/observer.h"
#include "hone/analysis/refinement/refuters.h"
#include "hone/checkers/options.h"
#include "hone/core/bits/netlist.h"
#include "hone/core/features.h"
#include "hone/formalisms/formats.h"

// A row's name is in lower case. With a `weight` above 0 it joins the default portfolio for the forms that
// have all features in `needs` and none in `excludes`; hone's own members have weights around 1.
namespace hone {

/// What an engine is made with. All of it outlives the engine, as does the form.
struct EngineContext {
  const Options& options;  ///< Those of its configuration, and all that the user has set.
  Backend& backend;
  Backend& refinement_backend;
  Observer* observer = nullptr;
  Lemmas lemmas = {};
  /// Evidence goes back through Horn clauses, which take only plain invariants and runs without repetitions.
  bool lifts_to_clauses = false;
  /// For an engine on blocks: the program that has the user's own conditions.
  const Program* unmerged = nullptr;
  /// If not null, what CEGAR learns is wanted here.
  std::vector<LocatedHint>* learnt = nullptr;
  /// For an engine on a program or a transition system: no pass lies between that and the model.
  bool is_as_read = true;
  /// If not null, it takes how far the search has got. The reason of an `unknown` ends with the latest.
  std::function<void(const std::string&)> on_progress = nullptr;
};

/// A form whose evidence is of any kind.
struct AnyForm {
  using Counterexample = Evidence;
  using Invariant = Evidence;
};

template <class Input, class Output = Input>
using MakeEngine = std::function<std::unique_ptr<Engine<Output>>(const Input&, const EngineContext&)>;

/// An engine has a factory for each form that it takes. Passes bring any other model to the first of those,
/// and its evidence back.
struct EngineRow {
  std::string name;
  std::string summary;
  MakeEngine<Program> on_blocks = nullptr;           ///< Each edge is one relation, between two loop heads.
  MakeEngine<HornSystem> on_clauses = nullptr;       ///< Beside `on_blocks`, it gets only non-linear ones.
  MakeEngine<Program> on_program = nullptr;          ///< With the statements as they were read.
  MakeEngine<TransitionSystem> on_system = nullptr;  ///< Each transition is one relation.
  MakeEngine<bits::Netlist> on_netlist = nullptr;
  MakeEngine<TimedNetwork, AnyForm> on_timed = nullptr;
  /// For accepting edges. Without it, a pass makes them a matter of safety.
  MakeEngine<Program> on_lassos = nullptr;
  /// Without it, the engine gets the interleavings of the threads, or their thread-modular clauses.
  MakeEngine<ConcurrentProgram> on_threads = nullptr;
  std::vector<Option> options = {};
  double weight = 1;
  Features needs = 0;
  Features excludes = 0;
  std::vector<std::string> aliases = {};
  bool uses_domain = false;
  bool uses_refuter = false;
  bool is_foreign = false;  ///< Another tool does its search, so `--engine own` leaves it out.
};

/// What a domain or a refuter is made with.
struct PartContext {
  Backend& backend;
  const Options& options;
  const Program& program;  ///< It is empty for a refuter, and where the model is no program.
};

struct DomainRow {
  std::string name;
  std::string summary;
  std::function<AnyDomain(const PartContext&)> make;
  std::vector<Option> options = {};
  double weight = 1;
  Features needs = 0;
  Features excludes = 0;
  std::vector<std::string> aliases = {};
  bool needs_formulas = false;  ///< It learns nothing from a hint that only names variables.
};

struct RefuterRow {
  /// What it says of the states of a spurious path.
  enum class Gives : std::uint8_t { EachFormula, OneFormula, Variables };

  std::string name;
  std::string summary;
  std::function<Refuter(const PartContext&)> make;
  std::vector<Option> options = {};
  double weight = 1;
  Features needs = 0;
  Features excludes = 0;
  std::vector<std::string> aliases = {};
  Gives gives = Gives::EachFormula;
  bool takes_all_paths = false;  ///< The graph is explored to its end before each refinement.
};

/// All that can be named in the options. Give it to `Options`, or to `run`.
struct Registry {
  std::vector<EngineRow> engines;
  std::vector<DomainRow> domains;
  std::vector<RefuterRow> refuters;
  std::vector<Format> formats;
};

/// What the `hone` command has.
Registry builtin_registry();

}  // namespace hone
