#pragma once

#include "hone/checkers/cli/messenger.h"
#include "hone/checkers/options/settings.h"
#include "hone/formalisms/circuit/witnesses.h"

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
  /// Sends the files for a trace. A proof is kept, since one witness circuit stands for all queries.
  void add(const Messenger& messenger, const Form& form, const Evidence& evidence);
  void send_proofs(const Messenger& messenger, std::size_t queries);

 private:
  /// Read again on first use, as the form has lost the names of the wires.
  const detail::LoweredCircuit& model();
  Evidence in_own_terms(const Form& form, Evidence proof);
  std::string witness_circuit(std::size_t queries);

  Session& session_;
  const Settings& settings_;
  const Source& source_;
  ReadOptions read_;
  bool is_circuit_;
  std::optional<detail::Circuit> circuit_;
  std::optional<detail::LoweredCircuit> model_;
  std::vector<detail::CircuitProof> proofs_;
};

}  // namespace hone::cli
