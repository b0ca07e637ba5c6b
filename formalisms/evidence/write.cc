#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/print.h"
#include "hone/core/rank_monitor.h"
#include "hone/core/threads/interleaving.h"
#include "hone/formalisms/evidence/detail/json.h"
#include "hone/formalisms/evidence/detail/steps.h"
#include "hone/formalisms/evidence/detail/timed_run.h"
#include "hone/formalisms/evidence/detail/zones.h"
#include "hone/formalisms/evidence/evidence.h"
#include "hone/formalisms/evidence/schema.h"

namespace hone {
namespace {

using detail::json_quote;
namespace schema = detail::evidence;

/// A choice carries no sort, so it is written as `Value` holds it.
void append_choice(std::string* out, const Value& value) {
  // Many JSON tools keep no more bits than this.
  constexpr std::int64_t exact_bits = 53;
  if (!value.is_scalar() && !value.is_array())
    throw Unsupported("storing a run that chooses a value of a datatype");
  if (value.is_array()) {
    *out += '[';
    append_choice(out, value.fill());
    for (const auto& [index, element] : value.entries()) {
      absl::StrAppend(out, ", [", absl::StrJoin({index, element}, ", ", append_choice), "]");
    }
    *out += ']';
  } else if (value.number().is_integer() && value.number().bit_length() <= exact_bits) {
    *out += value.number().to_string();
  } else {
    *out += json_quote(value.number().to_string());
  }
}

std::string value_member(const schema::Named& variables, std::span<const Value> values, std::size_t i) {
  return json_quote(variables.names[i]) + ": " + json_quote(to_smtlib(variables.sorts[i], values[i]));
}

class Writer {
 public:
  Writer(const Context& ctx, const Form& form) : ctx_(&ctx), form_(&form) {}

  std::string write(const Evidence& evidence) {
    file_.member("format", json_quote(schema::kFormat));
    file_.member("version", absl::StrCat(schema::kVersion));
    file_.member("verdict", json_quote(schema::verdict_of(evidence)));
    file_.member("kind", json_quote(schema::kKinds[evidence.index()]));
    std::visit([&](const auto& alternative) { add(alternative); }, evidence);
    return file_.finish();
  }

 private:
  void add_state(const char* key, std::span<const Value> values) {
    const schema::Named variables = schema::named(*ctx_, schema::variables_of(*form_));
    file_.block(key, "{}", values.size(), [&](std::size_t i) { return value_member(variables, values, i); });
  }

  void add_repetitions(std::span<const Repetition> loops) {
    if (loops.empty()) return;
    file_.block("repetitions", "[]", loops.size(), [&](std::size_t i) {
      return absl::StrCat(R"({"first": )", loops[i].first, R"(, "length": )", loops[i].length,
                          R"(, "written": )", loops[i].written, R"(, "rounds": )", loops[i].rounds, "}");
    });
  }

  void add_induction(Induction induction) {
    if (induction.is_plain()) return;
    file_.member("k", absl::StrCat(induction.depth));
    file_.member("induction",
                 json_quote(schema::kInductionSteps.at(static_cast<std::size_t>(induction.step))));
  }

  void add(const Run& run) {
    add_state("initial", run.initial);
    const std::vector<std::string> described = schema::step_members(schema::step_infos(*form_), "edge");
    file_.block("steps", "[]", run.steps.size(), [&](std::size_t i) {
      const auto& [edge, choices] = run.steps[i];
      if (choices.empty()) return "{" + described[edge] + "}";
      return absl::StrCat("{", described[edge], ", \"choices\": [",
                          absl::StrJoin(choices, ", ", append_choice), "]}");
    });
    add_repetitions(run.repetitions);
    if (!run.communication.empty())
      file_.member("communication", absl::StrCat("[", absl::StrJoin(run.communication, ", "), "]"));
    if (run.loop_from) file_.member("loop_from", absl::StrCat(*run.loop_from));
    if (run.recurrent_set) file_.member("recurrent_set", json_quote(to_smtlib(*ctx_, *run.recurrent_set)));
  }

  void add(const HornSystem::Counterexample& derivation) {
    add_state("constants", derivation.constants);
    const std::vector<std::string> described = schema::step_members(schema::step_infos(*form_), "clause");
    std::vector<schema::Named> variables;
    for (const auto& clause : std::get<HornSystem>(*form_).clauses)
      variables.push_back(schema::named(*ctx_, clause.variables));
    file_.block("steps", "[]", derivation.steps.size(), [&](std::size_t i) {
      const auto& [clause, values, premises] = derivation.steps[i];
      std::string members;
      for (std::size_t v = 0; v < values.size(); ++v)
        absl::StrAppend(&members, v == 0 ? "" : ", ", value_member(variables[clause], values, v));
      return absl::StrCat("{", described[clause], ", \"premises\": [", absl::StrJoin(premises, ", "),
                          "], \"values\": {", members, "}}");
    });
    add_repetitions(derivation.repetitions);
  }

  void add_bounds(const Program& program, const Unwinding& unwinding) {
    auto next = unwinding.bounds.begin();
    file_.block("bounds", "{}", unwinding.bounds.size(), [&](std::size_t /*i*/) {
      const auto [head, bound] = *next++;
      return absl::StrCat(json_quote(program.locations.at(head).name), R"(: {")",
                          bound.is_summarised ? "summarised_after" : "rounds", "\": ", bound.rounds, "}");
    });
  }

  /// `place_of` gives the name of a point, and the parameters that its ranks speak of.
  void add_ranking(const Ranking& ranking, absl::FunctionRef<HornSystem::Predicate(std::uint32_t)> place_of) {
    file_.block("ranking", "[]", ranking.points.size(), [&](std::size_t i) {
      const Ranking::Point& point = ranking.points[i];
      const HornSystem::Predicate place = place_of(point.at);
      const auto append_rank = [&](std::string* out, const Ranking::Rank& rank) {
        *out += json_quote(schema::definition_text(*ctx_, {"rank", place.parameters}, rank.value));
      };
      return absl::StrCat(R"({"at": )", json_quote(place.name), R"(, "order": ")",
                          schema::kRankOrders.at(point.is_disjunctive ? 1 : 0), R"(", "ranks": [)",
                          absl::StrJoin(point.ranks, ", ", append_rank), "]}");
    });
  }

  void add(const Program::Invariant& invariant) { add_invariant(std::get<Program>(*form_), invariant); }

  void add_invariant(const Program& model, const Program::Invariant& invariant) {
    add_induction(invariant.induction);
    if (invariant.acceptances > 0) file_.member("acceptances", absl::StrCat(invariant.acceptances));
    if (invariant.ranking)
      add_ranking(*invariant.ranking,
                  [&](LocationId at) { return HornSystem::Predicate{model.locations.at(at).name, {}}; });
    const Program program = outline_for(model, invariant);
    if (invariant.unwinding) add_bounds(program, *invariant.unwinding);
    auto next = invariant.at.begin();
    file_.block("invariants", "{}", invariant.at.size(), [&](std::size_t /*i*/) {
      const auto [location, formula] = *next++;
      return json_quote(program.locations[location].name) + ": " + json_quote(to_smtlib(*ctx_, formula));
    });
  }

  void add(const TransitionSystem::Invariant& invariant) {
    add_induction(invariant.induction);
    file_.member("invariant", json_quote(to_smtlib(*ctx_, invariant.formula)));
    if (invariant.stubborn_steps) add_explored("stubborn_steps", *invariant.stubborn_steps);
  }

  void add_explored(const char* key, std::span<const TransitionSystem::Step> steps) {
    file_.block(key, "[]", steps.size(), [&](std::size_t i) {
      return absl::StrCat("[", steps[i].from, ", ", steps[i].transition, "]");
    });
  }

  void add(const TransitionSystem::Labelling& labelling) {
    file_.member("invariant", json_quote(to_smtlib(*ctx_, labelling.invariant)));
    std::array<std::vector<std::uint32_t>, 2> constants;
    for (const auto& [place, value] : labelling.constants) constants.at(value ? 1 : 0).push_back(place);
    file_.member("always", absl::StrCat("[", absl::StrJoin(constants[1], ", "), "]"));
    file_.member("never", absl::StrCat("[", absl::StrJoin(constants[0], ", "), "]"));
    add_explored("explored", labelling.steps);
  }

  void add_definitions(std::span<const HornSystem::Predicate> predicates, std::span<const Term> definitions) {
    file_.block("definitions", "[]", definitions.size(), [&](std::size_t i) {
      return json_quote(schema::definition_text(*ctx_, predicates[i], definitions[i]));
    });
  }

  void add(const HornSystem::Invariant& invariant) {
    const auto& system = std::get<HornSystem>(*form_);
    if (invariant.ranking)
      add_ranking(*invariant.ranking, [&](PredicateId at) { return system.predicates.at(at); });
    add_definitions(schema::predicates_for(system, invariant.ranking), invariant.definitions);
  }

  void add(const ConcurrentProgram::Invariant& invariant) {
    const auto& program = std::get<ConcurrentProgram>(*form_);
    file_.member("method", json_quote(schema::kThreadMethods.at(invariant.proof.index())));
    std::visit(
        Overloaded{[&](const ConcurrentProgram::Interleavings& proof) { add_interleavings(program, proof); },
                   [&](const ConcurrentProgram::Modular& proof) {
                     add_definitions(proof.predicates, proof.definitions);
                   },
                   [&](const ConcurrentProgram::Bounded& proof) {
                     add_bounds(program.code, schema::as_unwinding(proof));
                   }},
        invariant.proof);
  }

  void add_interleavings(const ConcurrentProgram& program, const ConcurrentProgram::Interleavings& proof) {
    const auto append_mask = [](std::string* out, std::uint64_t mask) {
      absl::StrAppend(out, mask >> 32U == 0 ? absl::StrCat(mask) : json_quote(absl::StrCat(mask)));
    };
    file_.block("ignored", "[]", proof.ignored.size(),
                [&](std::size_t i) { return json_quote(ctx_->name(proof.ignored[i])); });
    file_.member("moving", absl::StrCat("[", absl::StrJoin(proof.moving, ",", append_mask), "]"));
    add_invariant(threads::interleave(program, threads::Sharing(*ctx_, program),
                                      threads::as_listed(proof.moving), Budget())
                      .program,
                  proof.invariant);
  }

  void add(const TimedNetwork::Counterexample& run) {
    schema::write_timed_run(std::get<TimedNetwork>(*form_), run, file_);
  }

  void add(const TimedNetwork::Invariant& zones) {
    schema::write_zones(*ctx_, std::get<TimedNetwork>(*form_), zones, file_);
  }

  const Context* ctx_;
  const Form* form_;
  detail::JsonWriter file_;
};

}  // namespace

std::string write_evidence(const Context& ctx, const Form& form, const Evidence& evidence) {
  schema::require_fit(form, evidence);
  return Writer(ctx, form).write(evidence);
}

}  // namespace hone
