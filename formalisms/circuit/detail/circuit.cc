#include "hone/formalisms/circuit/detail/circuit.h"

#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail {
namespace {

bool is_named(const std::string& wanted, const char* letter, std::size_t place, const std::string& name) {
  return wanted == name || wanted == absl::StrCat(letter, place);
}

/// It waits for one condition after another, and a step that brings the last one is accepting.
Program with_justice(Context& ctx, const TransitionSystem& system, const std::vector<Term>& conditions) {
  const auto count = static_cast<LocationId>(conditions.size());
  Program program{system.variables};
  for (LocationId i = 0; i < count; ++i) program.add_location(absl::StrCat("waiting for condition ", i));
  program.initial = program.add_location("start");
  program.add_edge(program.initial, 0, Stmt::assume(ctx.all({system.init, system.constraint})), {}, "reset");
  const auto clock_if = [&](Term condition) {
    return Stmt::sequence(
        {Stmt::assume(condition), system.transitions[0].statement, Stmt::assume(system.constraint)});
  };
  for (LocationId i = 0; i < count; ++i) {
    program.add_edge(i, i, clock_if(ctx.negate(conditions[i])), {}, "clock");
    program.add_edge(i, (i + 1) % count, clock_if(conditions[i]), {},
                     absl::StrCat("clock, with condition ", i));
  }
  program.edges.back().accepting = true;
  return program;
}

}  // namespace

std::vector<Term> justice_conditions(const Circuit& circuit, std::size_t justice) {
  std::vector<Term> conditions = circuit.justice[justice].conditions;
  conditions.insert(conditions.end(), circuit.fairness.begin(), circuit.fairness.end());
  if (conditions.empty()) conditions.push_back(kTrue);
  return conditions;
}

// Each round has its copy of the waiting locations and of the start; see `count_acceptances`.
LocationId waiting_location(std::size_t conditions, std::size_t met) {
  return static_cast<LocationId>(met / conditions * (conditions + 1) + met % conditions);
}

std::optional<std::size_t> chosen_justice(const Circuit& circuit, const ReadOptions& options) {
  for (std::size_t i = 0; i < circuit.justice.size(); ++i) {
    if (options.property ? is_named(*options.property, "j", i, circuit.justice[i].name)
                         : options.query == i + (circuit.bads.empty() ? 0 : 1))
      return i;
  }
  return std::nullopt;
}

std::optional<Circuit> read_circuit(Context& ctx, const Source& source, const ReadOptions& options) {
  const std::string_view format = format_of(source, options).name;
  if (format == "aiger") return read_aiger(ctx, source);
  return format == "btor2" ? std::optional(read_btor2(ctx, source)) : std::nullopt;
}

std::vector<std::size_t> chosen_bads(const Circuit& circuit, const ReadOptions& options) {
  std::vector<std::size_t> places;
  if (chosen_justice(circuit, options)) return places;
  for (std::size_t i = 0; i < circuit.bads.size(); ++i) {
    if (!options.property || is_named(*options.property, "b", i, circuit.bads[i].name)) places.push_back(i);
  }
  if (places.empty() && options.property)
    throw InputError("--property", "the circuit has no property " + in_quotes(*options.property) +
                                       "; give b0, j0 or a symbol");
  return places;
}

TransitionSystem lower(Context& ctx, const Circuit& circuit, const ReadOptions& options) {
  TransitionSystem system{.constraint = ctx.all(circuit.constraints)};
  std::vector<Update> updates;
  std::vector<Term> locals;
  const auto add = [&](const Circuit::Signal& signal, std::optional<Term> next) {
    system.variables.push_back({signal.term, signal.origin});
    if (!next) next = locals.emplace_back(ctx.variable(ctx.name(signal.term) + "'", ctx.sort(signal.term)));
    updates.push_back({signal.term, *next});
  };
  for (const Circuit::Signal& input : circuit.inputs) add(input, std::nullopt);
  std::vector<Term> inits;
  for (const Circuit::State& state : circuit.states) {
    add(state, state.next);
    if (!state.init) continue;
    const bool is_truth = state.init->is_true() || state.init->is_false();
    inits.push_back(!is_truth               ? ctx.eq(state.term, *state.init)
                    : state.init->is_true() ? state.term
                                            : ctx.negate(state.term));
  }
  system.init = ctx.all(inits);
  system.transitions.push_back({Relation(kTrue, std::move(updates), std::move(locals)), {}, "clock"});
  std::vector<Term> bads;
  for (const std::size_t place : chosen_bads(circuit, options)) bads.push_back(circuit.bads[place].term);
  system.bad = ctx.any(bads);
  return system;
}

Form read_circuit_model(Context& ctx, const Source& source, const ReadOptions& options) {
  refuse_option(options.error_location, "--error-location", "a circuit has no locations");
  Circuit circuit = read_circuit(ctx, source, options).value();
  if (options.needs_property && circuit.bads.empty() && circuit.justice.empty())
    throw InputError(source.name(), "the circuit has no property");
  TransitionSystem system = lower(ctx, circuit, options);
  const std::optional<std::size_t> justice = chosen_justice(circuit, options);
  if (!justice || !options.needs_property) return system;
  if (options.asks_for_any_run) circuit.justice[*justice].conditions.clear();
  return with_justice(ctx, system, justice_conditions(circuit, *justice));
}

std::vector<std::string> list_circuit_queries(const Source& source, const ReadOptions& options) {
  // Most circuits have no justice, and need not be read twice.
  const std::string_view text = source.text();
  const bool may_have_justice =
      looks_like_aiger(source)
          ? std::ranges::count_if(text.substr(0, text.find('\n')), absl::ascii_isblank) > 7
          : text.find("justice") != std::string_view::npos;
  if (options.property || !may_have_justice) return {};
  Context ctx;
  const Circuit circuit = read_circuit(ctx, source, options).value();
  std::vector<std::string> queries(circuit.bads.empty() ? 0 : 1, "the bad signals");
  for (std::size_t i = 0; i < circuit.justice.size(); ++i)
    queries.push_back(
        absl::StrCat("j", i, circuit.justice[i].name.empty() ? "" : " ", circuit.justice[i].name));
  return queries;
}

}  // namespace hone::detail
