#pragma once

#include "hone/core/budget.h"
#include "hone/formalisms/circuit/aiger_export.h"
#include "hone/formalisms/circuit/detail/circuit.h"

/// Evidence in the formats of hardware tools. Each takes a run or an invariant of `lower(circuit)`.
namespace hone::detail {

struct LoweredCircuit {
  std::shared_ptr<const Circuit> shared;
  std::vector<std::size_t> bads;  ///< Those that are asked about.
  TransitionSystem system;
  std::optional<std::size_t> justice = {};
  std::optional<std::uint32_t> depth = {};
  bool is_advisory = false;
  const Circuit& circuit = *shared;
};

/// A counterexample of the circuit's form as a run of `model.system`. A lasso goes round until the next clock
/// would give every signal a value that they have had together.
Run clocked_run(const Context& ctx, const LoweredCircuit& model, const Run& run);

/// The first of the bad signals that is set at the end of the run.
std::size_t violated_bad(const Context& ctx, const LoweredCircuit& model, const Run& run);

/// In the witness format of the circuit's language.
std::string write_trace_witness(const Context& ctx, const LoweredCircuit& model, const Run& run);

/// A value change dump. Each step is one unit of time, or ten if the circuit has a clock.
std::string write_vcd(const Context& ctx, const LoweredCircuit& model, const Run& run);

/// The signals that a design has names for, as they change.
Commentary comment_on_design(const Context& ctx, const LoweredCircuit& model, const Run& run);

/// A circuit that starts with the inputs and latches of `write_aiger`'s, and has a stronger, inductive
/// property.
std::string write_witness_circuit(Context& ctx, TransitionSystem system,
                                  const TransitionSystem::Invariant& invariant, bool is_binary,
                                  const Budget& budget);

/// The model of a witness circuit for its justice property, in AIGER.
std::string write_justice_model(const Context& ctx, const LoweredCircuit& model, bool is_binary,
                                const Budget& budget);

/// That some bad signals are never set, or that a justice property holds.
struct CircuitProof {
  std::vector<std::size_t> bads;
  std::optional<std::size_t> justice;
  Evidence invariant;
};

/// The same for a circuit that was read from AIGER, or for `write_justice_model`'s, with only the properties
/// of these proofs, in their order. Both throw `Unsupported` on a proof that has no witness circuit.
std::string write_aiger_witness(const Context& ctx, const Circuit& circuit,
                                std::span<const CircuitProof> proofs, bool is_binary, const Budget& budget);

}  // namespace hone::detail
