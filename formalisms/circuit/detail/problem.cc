#include <filesystem>
#include <numeric>

#include "hone/core/interpreter.h"
#include "hone/formalisms/circuit/detail/witnesses.h"
#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/paths.h"

namespace hone::detail {
namespace {

std::string signal_name(char letter, std::size_t place, const std::string& symbol) {
  return absl::StrCat(std::string(1, letter), place, symbol.empty() ? "" : " ", symbol);
}

Property property_of(const Circuit& circuit, char letter, std::size_t place, const auto& check,
                     Property::Kind kind) {
  const std::string line =
      check.file.empty()
          ? ""
          : absl::StrCat(std::filesystem::path(check.file).filename().string(), ":", check.origin.line, ": ");
  return {circuit.is_design ? line + check.name : signal_name(letter, place, check.name), kind, check.file,
          check.origin};
}

std::vector<Property> properties_of(const LoweredCircuit& model) {
  const Circuit& circuit = model.circuit;
  if (model.justice)
    return {
        property_of(circuit, 'j', *model.justice, circuit.justice[*model.justice], Property::Kind::Liveness)};
  std::vector<Property> properties;
  for (const std::size_t bad : model.bads) {
    const Circuit::Signal& signal = circuit.bads[bad];
    properties.push_back(property_of(
        circuit, 'b', bad, signal, signal.is_cover ? Property::Kind::Reachability : Property::Kind::Safety));
    properties.back().is_advisory = model.is_advisory;
  }
  return properties;
}

/// Some of the bad signals, or one justice property.
class CircuitQuery final : public Query {
 public:
  CircuitQuery(Context& ctx, LoweredCircuit model)
      : Query(ctx, properties_of(model), 1), model_(std::move(model)) {
    model_.system.bad = any_bad(ctx, model_.circuit, model_.bads);
  }

  const LoweredCircuit& model() const { return model_; }

  SharedQuery only(std::span<const std::size_t> places) const override {
    if (places.size() == properties().size()) return shared_from_this();
    std::vector<std::size_t> bads;
    for (const std::size_t place : places) bads.push_back(model_.bads[place]);
    return std::make_shared<const CircuitQuery>(
        ctx(),
        LoweredCircuit{model_.shared, std::move(bads), model_.system, {}, model_.depth, model_.is_advisory});
  }

  /// One run often sets several bad signals, at its end or on the way.
  std::vector<std::pair<std::size_t, Evidence>> traces_in(std::size_t /*place*/,
                                                          const Evidence& found) const override {
    if (properties().size() == 1) return {{0, found}};
    const Run& run = std::get<Run>(found);
    std::vector<std::size_t> unset(model_.bads.size());
    std::iota(unset.begin(), unset.end(), 0);
    std::vector<std::pair<std::size_t, Evidence>> traces;
    const auto note_set = [&](const Valuation& state, absl::FunctionRef<Run()> trace) {
      Evaluator evaluate = Evaluator::with_zeros(ctx(), state);
      std::erase_if(unset, [&](std::size_t place) {
        const bool is_set = evaluate.holds(model_.circuit.bads[model_.bads[place]].term);
        if (is_set) traces.emplace_back(place, trace());
        return is_set;
      });
    };
    Valuation last;
    replay(ctx(), model_.system, run, [&](std::size_t steps, const Valuation& state) {
      if (!run.repetitions.empty()) {
        last = state;
        return;
      }
      note_set(state, [&] {
        return Run{run.initial, {run.steps.begin(), run.steps.begin() + static_cast<std::ptrdiff_t>(steps)}};
      });
    });
    if (!run.repetitions.empty()) note_set(last, [&] { return run; });
    return traces;
  }

  std::vector<Term> bad_states() const override {
    std::vector<Term> states;
    for (const std::size_t bad : model_.bads) states.push_back(model_.circuit.bads[bad].term);
    return states;
  }

  SharedQuery any_run() const override {
    if (!model_.justice) return shared_from_this();
    return make_query(
        ctx(), with_justice(ctx(), model_.system,
                            model_.circuit.fairness.empty() ? std::vector{kTrue} : model_.circuit.fairness));
  }

  Commentary explain(std::size_t place, const Evidence& evidence) const override {
    const auto* run = std::get_if<Run>(&evidence);
    if (run == nullptr || !model_.circuit.is_design || !run->repetitions.empty())
      return Query::explain(place, evidence);
    return comment_on_design(ctx(), model_, *run);
  }

  std::vector<std::string> notes(const Evidence& evidence) const override {
    const auto* run = std::get_if<Run>(&evidence);
    if (run == nullptr) {
      std::vector<std::string> notes = model_.circuit.notes;
      if (model_.depth)
        notes.push_back(absl::StrCat("only the first ", *model_.depth, " states of each run count"));
      return notes;
    }
    if (model_.justice || model_.circuit.is_design) return {};
    const std::size_t bad = violated_bad(ctx(), model_, *run);
    const std::string& name = model_.circuit.bads[bad].name;
    return {absl::StrCat("the violated property is b", bad, name.empty() ? "" : ", ", name)};
  }

 private:
  Form lower(std::size_t /*place*/, const Budget& /*budget*/) const override {
    if (!model_.justice) return model_.system;
    return with_justice(ctx(), model_.system, justice_conditions(model_.circuit, *model_.justice));
  }

  LoweredCircuit model_;
};

const LoweredCircuit& circuit_of(const QueryEvidence& found) {
  return static_cast<const CircuitQuery&>(*found.query).model();
}

/// A witness for BTOR2 is about what `hone export` writes, which has the bad signals or one justice property.
std::string witness_circuit(Context& ctx, std::span<const QueryEvidence> found, std::size_t properties,
                            bool is_binary, const Budget& budget) {
  const LoweredCircuit& first = circuit_of(found[0]);
  if (first.depth) throw Unsupported("a witness circuit for runs of a bounded length");
  const bool is_blasted = first.circuit.is_btor2 && !first.justice;
  if (first.circuit.is_btor2 && first.justice && properties > 1)
    throw Unsupported("a witness circuit for several justice properties of BTOR2; choose with --property");
  std::vector<CircuitProof> proofs;
  std::size_t proved = 0;
  for (const QueryEvidence& proof : found) {
    proofs.push_back({circuit_of(proof).bads, circuit_of(proof).justice, proof.evidence});
    proved += proof.query->properties().size();
  }
  if ((is_blasted ? first.bads.size() : proved) < properties)
    throw Unsupported("a witness circuit for only some of the properties; choose with --query or --property");
  if (!is_blasted) return write_aiger_witness(ctx, first.circuit, proofs, is_binary, budget);
  return write_witness_circuit(ctx, first.system, std::get<TransitionSystem::Invariant>(found[0].evidence),
                               is_binary, budget);
}

void add_writers(Problem& problem, Context& ctx, bool is_btor2) {
  using Found = std::span<const QueryEvidence>;
  const auto of_trace = [&ctx](auto write) {
    return [&ctx, write](Found found, const std::string& /*path*/,
                         const Budget& /*budget*/) -> std::optional<std::string> {
      const auto* run = std::get_if<Run>(&found[0].evidence);
      if (run == nullptr) return std::nullopt;
      return write(ctx, circuit_of(found[0]), clocked_run(ctx, circuit_of(found[0]), *run));
    };
  };
  problem.writers[Problem::Output::Waveform] = of_trace(write_vcd);
  // The witness of BTOR2 starts with the answer.
  problem.writers[Problem::Output::CompetitionTrace] = of_trace([is_btor2](const auto&... trace) {
    const std::string witness = write_trace_witness(trace...);
    return is_btor2 ? witness.substr(witness.find('\n') + 1) : witness;
  });
  problem.writers[Problem::Output::LivenessCircuit] = [&ctx](Found found, const std::string& path,
                                                             const Budget& budget) {
    const LoweredCircuit& model = circuit_of(found[0]);
    return model.justice
               ? std::optional(write_justice_model(ctx, model, extension_of(path) == ".aig", budget))
               : std::nullopt;
  };
  std::size_t properties = 0;
  for (const Problem::Entry& entry : problem.queries) {
    if (!entry.query) continue;
    properties += entry.query->properties().size();
    if (is_btor2 && entry.query->properties()[0].kind != Property::Kind::Liveness) break;
  }
  problem.writers[Problem::Output::Witness] = [&ctx, properties, trace = of_trace(write_trace_witness)](
                                                  Found found, const std::string& path,
                                                  const Budget& budget) {
    if (!is_invariant(found[0].evidence)) return trace(found, path, budget);
    return std::optional(witness_circuit(ctx, found, properties, extension_of(path) != ".aag", budget));
  };
}

/// A name such as `b0` means that place, even if another signal has it as its symbol.
bool is_named(const Circuit& circuit, const ReadOptions& options, const char* letter, std::size_t place,
              const std::string& name) {
  if (!options.property || options.property == absl::StrCat(letter, place)) return true;
  if (options.property != name) return false;
  std::size_t other = 0;
  const bool is_place = absl::SimpleAtoi(name.substr(name.empty() ? 0 : 1), &other) &&
                        ((name == absl::StrCat("b", other) && other < circuit.bads.size()) ||
                         (name == absl::StrCat("j", other) && other < circuit.justice.size()));
  return !is_place;
}

/// What one query asks.
struct Part {
  std::string text;
  std::vector<std::size_t> bads = {};
  std::optional<std::size_t> justice = {};
};

/// The bad signals together, each justice property, and the covers together.
std::vector<Part> parts_of(const Circuit& circuit, const ReadOptions& options) {
  std::vector<Part> parts{{circuit.is_design ? "the assertions" : "the bad signals"}};
  for (std::size_t i = 0; i < circuit.justice.size(); ++i) {
    const Circuit::Justice& justice = circuit.justice[i];
    if (is_named(circuit, options, "j", i, justice.name))
      parts.push_back({property_of(circuit, 'j', i, justice, Property::Kind::Liveness).name, {}, i});
  }
  parts.push_back({"the covers"});
  for (std::size_t i = 0; i < circuit.bads.size(); ++i) {
    if (is_named(circuit, options, "b", i, circuit.bads[i].name))
      (circuit.bads[i].is_cover ? parts.back() : parts.front()).bads.push_back(i);
  }
  std::erase_if(parts, [](const Part& part) { return part.bads.empty() && !part.justice; });
  return parts;
}

}  // namespace

Problem problem_of(Context& ctx, Circuit read, const Source& source, const ReadOptions& options) {
  refuse_option(options.error_location, "--error-location", "a circuit has no locations");
  const auto circuit = std::make_shared<const Circuit>(std::move(read));
  std::vector<Part> parts = parts_of(*circuit, options);
  if (parts.empty() && options.property)
    throw InputError("--property", "the circuit has no property " + in_quotes(*options.property) +
                                       "; give b0, j0 or a symbol");
  TransitionSystem system = lower(ctx, *circuit);
  const std::optional<std::uint32_t> depth = options.circuit.depth;
  if (depth) system = within_depth(ctx, std::move(system), *depth);
  if (!options.needs_property) {
    system.bad = parts.empty() ? kFalse : any_bad(ctx, *circuit, parts[0].bads);
    return {ctx, std::move(system)};
  }
  if (parts.empty())
    throw InputError(source.name(), circuit->is_design ? "the design has no assertion or cover"
                                                       : "the circuit has no property");
  std::vector<std::string> texts;
  std::ranges::transform(parts, std::back_inserter(texts), &Part::text);
  Problem problem = read_queries(texts, options, [&](std::size_t i) {
    const Part& part = parts[i];
    if (part.justice && depth) throw Unsupported("liveness, within a depth");
    if (part.justice && circuit->has_unfair_clock)
      throw Unsupported("liveness, with a clock that is not a whole input");
    const bool is_advisory = !part.justice && circuit->bads[part.bads[0]].is_cover && !options.c.covers;
    return std::make_shared<const CircuitQuery>(
        ctx, LoweredCircuit{circuit, part.bads, system, part.justice, depth, is_advisory});
  });
  add_writers(problem, ctx, circuit->is_btor2);
  return problem;
}

}  // namespace hone::detail
