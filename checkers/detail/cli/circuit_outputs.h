#pragma once

#include "hone/checkers/detail/cli/messenger.h"
#include "hone/checkers/detail/settings.h"
#include "hone/formalisms/circuit/detail/witnesses.h"

namespace hone::cli {

/// What `hone check` says and writes about a circuit, beyond what it does for any model.
class CircuitOutputs {
 public:
  /// For a source of another format it does nothing, and refuses the options that need a circuit.
  CircuitOutputs(Session& session, const Settings& settings, const Source& source);

  /// Of several queries, the one that the next calls are about.
  void choose(std::size_t query);
  /// Which property is violated, if there are several.
  std::vector<std::string> notes(const Report& report);
  /// What follows the answer for `--output hwmcc`.
  std::string competition_witness(const Report& report);
  void send_files(const Messenger& messenger, const Form& form, const Evidence& evidence);

 private:
  /// Read again on first use, as the form has lost the names of the wires.
  const detail::LoweredCircuit& model();

  Session& session_;
  const Settings& settings_;
  const Source& source_;
  ReadOptions read_;
  bool is_circuit_;
  std::optional<detail::LoweredCircuit> model_;
};

}  // namespace hone::cli
