#include "hone/checkers/detail/cli/circuit_outputs.h"

#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/paths.h"

namespace hone::cli {
namespace {

const Run* run_of(const Report& report) {
  return report.evidence ? std::get_if<Run>(&*report.evidence) : nullptr;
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
  detail::Circuit circuit = detail::read_circuit(session_.ctx, source_, read_).value();
  return model_.emplace(detail::LoweredCircuit{circuit, detail::chosen_bads(circuit, read_),
                                               detail::lower(session_.ctx, circuit, read_),
                                               detail::chosen_justice(circuit, read_)});
}

void CircuitOutputs::choose(std::size_t query) {
  read_.query = query;
  model_.reset();
}

std::vector<std::string> CircuitOutputs::notes(const Report& report) {
  if (!settings_.witness_file.empty() && report.evidence &&
      std::holds_alternative<Program::Invariant>(*report.evidence))
    return {"a justice property has no witness circuit; --evidence writes its proof"};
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

void CircuitOutputs::send_files(const Messenger& messenger, const Form& form, const Evidence& evidence) try {
  const std::string& witness = settings_.witness_file;
  const auto* run = std::get_if<Run>(&evidence);
  if (run != nullptr && !settings_.waveform_file.empty())
    messenger.file(
        settings_.waveform_file,
        detail::write_vcd(session_.ctx, model(), detail::clocked_run(session_.ctx, model(), *run)));
  if (witness.empty() || std::holds_alternative<Program::Invariant>(evidence)) return;
  messenger.file(
      witness, run != nullptr
                   ? detail::write_trace_witness(session_.ctx, model(),
                                                 detail::clocked_run(session_.ctx, model(), *run))
                   : detail::write_witness_circuit(session_.ctx, std::get<TransitionSystem>(form),
                                                   std::get<TransitionSystem::Invariant>(evidence),
                                                   detail::extension_of(witness) != ".aag", session_.budget));
} catch (const Unsupported& unsupported) {
  throw InputError("--witness", unsupported.what());
}

}  // namespace hone::cli
