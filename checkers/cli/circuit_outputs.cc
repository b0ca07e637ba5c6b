#include "hone/checkers/cli/circuit_outputs.h"

#include <absl/strings/str_cat.h>

#include "hone/core/walk.h"
#include "hone/formalisms/paths.h"

namespace hone::cli {
namespace {

const Run* run_of(const Report& report) {
  return report.evidence ? std::get_if<Run>(&*report.evidence) : nullptr;
}

/// The verdict stands also if a format cannot hold its evidence.
void send_if_possible(const Messenger& messenger, const std::string& path,
                      const std::function<std::string()>& content) {
  const auto excuse = [&](const std::exception& reason) {
    messenger.log(absl::StrCat("note: ", path, " is not written (", reason.what(), ")"));
  };
  try {
    if (!path.empty()) messenger.file(path, content());
  } catch (const Unsupported& unsupported) {
    excuse(unsupported);
  } catch (const Interrupted& interrupted) {
    excuse(interrupted);
  }
}

}  // namespace

CircuitOutputs::CircuitOutputs(Session& session, const Settings& settings, const Source& source)
    : session_(session),
      settings_(settings),
      source_(source),
      read_(settings.read),
      is_circuit_(format_of(source, settings.read).read == detail::read_circuit_model) {
  if (is_circuit_) return;
  if (!settings.waveform_file.empty()) throw InputError("--vcd", "it applies only to a circuit");
  if (!settings.witness_file.empty())
    throw InputError("--witness", "it applies only to a C program or a circuit");
}

const detail::LoweredCircuit& CircuitOutputs::model() {
  if (model_) return *model_;
  if (!circuit_) circuit_ = detail::read_circuit(session_.ctx, source_, read_);
  const detail::Circuit& circuit = circuit_.value();
  return model_.emplace(detail::LoweredCircuit{circuit, detail::chosen_bads(circuit, read_),
                                               detail::lower(session_.ctx, circuit, read_),
                                               detail::chosen_justice(circuit, read_)});
}

void CircuitOutputs::choose(std::size_t query) {
  read_.query = query;
  model_.reset();
}

std::vector<std::string> CircuitOutputs::notes(const Report& report) {
  if (!is_circuit_ || run_of(report) == nullptr || model().justice) return {};
  const std::size_t bad = detail::violated_bad(session_.ctx, model(), *run_of(report));
  const std::string& name = model().circuit.bads[bad].name;
  return {absl::StrCat("the violated property is b", bad, name.empty() ? "" : ", ", name)};
}

std::string CircuitOutputs::competition_witness(const Report& report) {
  if (!is_circuit_ || run_of(report) == nullptr) return "";
  const std::string witness = detail::write_trace_witness(
      session_.ctx, model(), detail::clocked_run(session_.ctx, model(), *run_of(report)));
  // That of BTOR2 starts with the answer.
  return model().circuit.is_btor2 ? witness.substr(witness.find('\n') + 1) : witness;
}

/// Each reading makes variables of its own, in the same order.
Evidence CircuitOutputs::in_own_terms(const Form& form, Evidence proof) {
  const auto* program = std::get_if<Program>(&form);
  const auto& variables =
      program != nullptr ? program->variables : std::get<TransitionSystem>(form).variables;
  TermMap<Term> own;
  for (std::size_t i = 0; i < variables.size(); ++i)
    own[variables[i].term] = model().system.variables.at(i).term;
  Substitution rename(session_.ctx, std::move(own));
  if (program != nullptr) {
    for (auto& [location, claim] : std::get<Program::Invariant>(proof).at) claim = rename(claim);
  } else {
    Term& formula = std::get<TransitionSystem::Invariant>(proof).formula;
    formula = rename(formula);
  }
  return proof;
}

void CircuitOutputs::add(const Messenger& messenger, const Form& form, const Evidence& evidence) {
  const auto* run = std::get_if<Run>(&evidence);
  if (run == nullptr) {
    if (!settings_.witness_file.empty())
      proofs_.push_back({model().bads, model().justice, in_own_terms(form, evidence)});
    return;
  }
  const auto clocked = [&] { return detail::clocked_run(session_.ctx, model(), *run); };
  send_if_possible(messenger, settings_.waveform_file,
                   [&] { return detail::write_vcd(session_.ctx, model(), clocked()); });
  send_if_possible(messenger, settings_.witness_file,
                   [&] { return detail::write_trace_witness(session_.ctx, model(), clocked()); });
}

void CircuitOutputs::send_proofs(const Messenger& messenger, std::size_t queries) {
  if (proofs_.empty()) return;
  send_if_possible(messenger, settings_.witness_file, [&] { return witness_circuit(queries); });
  if (model().circuit.is_btor2 && queries > 1 && !proofs_[0].justice)
    messenger.log("note: a witness circuit for BTOR2 covers the bad signals, and no justice property");
}

std::string CircuitOutputs::witness_circuit(std::size_t queries) {
  const bool is_binary = detail::extension_of(settings_.witness_file) != ".aag";
  if (!model().circuit.is_btor2) {
    if (proofs_.size() < queries)
      throw Unsupported("a witness circuit for only some of the queries; choose one with --query");
    return detail::write_aiger_witness(session_.ctx, model().circuit, proofs_, is_binary, session_.budget);
  }
  // The model of a witness is what `hone export` writes, which has only the bad signals.
  if (proofs_[0].justice) throw Unsupported("a witness circuit for a justice property of BTOR2");
  if (queries > 1) choose(0);
  return detail::write_witness_circuit(session_.ctx, model().system,
                                       std::get<TransitionSystem::Invariant>(proofs_[0].invariant), is_binary,
                                       session_.budget);
}

}  // namespace hone::cli
