#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include "hone/core/rank_monitor.h"
#include "hone/core/threads/interleaving.h"
#include "hone/core/threads/modular_clauses.h"
#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/evidence/detail/formulas.h"
#include "hone/formalisms/evidence/detail/header.h"
#include "hone/formalisms/evidence/detail/steps.h"
#include "hone/formalisms/evidence/detail/timed_run.h"
#include "hone/formalisms/evidence/detail/zones.h"
#include "hone/formalisms/evidence/evidence.h"
#include "hone/formalisms/evidence/schema.h"

namespace hone {
namespace {

using detail::Field;
using detail::in_quotes;
using detail::smtlib::Definition;
namespace schema = detail::evidence;
using schema::induction_of;
using schema::optional_list;
using schema::repetitions_of;
using schema::step_index;

class Reader {
 public:
  Reader(Context& ctx, const Form& form)
      : ctx_(&ctx), form_(&form), formulas_(ctx, form), infos_(schema::step_infos(form)) {
    if (const auto* horn = std::get_if<HornSystem>(&form)) {
      for (const auto& clause : horn->clauses)
        clause_variables_.push_back(schema::named(ctx, clause.variables));
    } else if (const auto* network = std::get_if<TimedNetwork>(&form)) {
      timed_run_.emplace(*network);
      zones_.emplace(*network);
    }
  }

  void add_zone(const Field& field) {
    if (zones_) zones_->add(field);
  }

  void add_step(const Field& field) {
    if (timed_run_) {
      timed_run_->add_step(field);
    } else if (std::holds_alternative<HornSystem>(*form_)) {
      auto& step = derivation_.steps.emplace_back();
      step.clause = step_index(field, "clause", infos_);
      step.values = values(field.at("values"), clause_variables_[step.clause]);
      for (const Field& premise : optional_list(field, "premises")) step.premises.push_back(premise.index());
    } else {
      Run::Step& step = run_.steps.emplace_back();
      step.edge = step_index(field, "edge", infos_);
      for (const Field& item : optional_list(field, "choices")) step.choices.push_back(choice(item, 0));
    }
  }

  /// Reads all but the steps and zones, which have been added.
  Evidence finish(const detail::JsonFile& file) {
    file_ = &file;
    const Field kind = file.root().at("kind");
    const auto is = [&](const Evidence& example) { return kind.text() == schema::kKinds[example.index()]; };
    if (std::ranges::count(schema::kKinds, kind.text()) == 0)
      throw kind.error("is the unknown " + in_quotes(kind.text()));
    const auto* program = std::get_if<Program>(form_);
    const auto* horn = std::get_if<HornSystem>(form_);
    const bool is_system = std::holds_alternative<TransitionSystem>(*form_);
    if (timed_run_ && is(TimedNetwork::Counterexample())) return timed_run_->finish(file);
    if (zones_ && is(TimedNetwork::Invariant())) return zones_->finish(*ctx_, file);
    const auto* threads = std::get_if<ConcurrentProgram>(form_);
    if (threads != nullptr && is(ConcurrentProgram::Invariant{ConcurrentProgram::Bounded{}}))
      return of_threads(*threads);
    if ((program != nullptr || threads != nullptr || is_system) && is(Run())) return run();
    if (is_system && is(TransitionSystem::Labelling())) return labelling();
    if (horn != nullptr && is(HornSystem::Counterexample())) return derivation();
    if (horn != nullptr && is(HornSystem::Invariant())) return definitions(*horn);
    if (program != nullptr && is(Program::Invariant())) return location_invariants(*program);
    if ((is_system || std::holds_alternative<TimedNetwork>(*form_)) && is(TransitionSystem::Invariant())) {
      TransitionSystem::Invariant claim{formulas_.formula(file_->root().at("invariant")),
                                        induction_of(file_->root())};
      if (is_system && file.root().find("stubborn_steps"))
        claim.stubborn_steps = explored_steps("stubborn_steps");
      return claim;
    }
    throw EvidenceMismatch("evidence of kind " + in_quotes(kind.text()) + " is for another kind of model");
  }

 private:
  std::vector<Value> values(const Field& object, const schema::Named& variables) {
    std::vector<Value> result;
    for (std::size_t i = 0; i < variables.names.size(); ++i) {
      const auto field = object.find(variables.names[i]);
      if (!field)
        throw EvidenceMismatch(object.place() + " has no value for " + in_quotes(variables.names[i]));
      result.push_back(formulas_.value(*field, variables.sorts[i]));
    }
    const std::vector<Field> members = object.members();
    if (members.size() == result.size()) return result;
    const absl::flat_hash_set<std::string_view> known(variables.names.begin(), variables.names.end());
    const auto stranger =
        std::ranges::find_if(members, [&](const Field& member) { return !known.contains(member.key()); });
    throw EvidenceMismatch(object.place() + " has a value for the unknown variable " +
                           in_quotes(stranger->key()));
  }

  std::vector<Value> state(const char* key) {
    return values(file_->root().at(key), schema::named(*ctx_, schema::variables_of(*form_)));
  }

  /// Replay checks the value against the sort of what it is chosen for.
  Value choice(const Field& field, std::uint32_t depth) {
    if (!field.is_list()) return field.number();
    const std::vector<Field> items = field.items();
    if (items.empty() || depth == Sort::kMaxArrayNesting)
      throw field.error("holds an array that is empty or nested too deep");
    // Over an infinite index sort, `store` keeps the spelling that it is given.
    const Sort verbatim = ctx_->array_sort(Sort::integer(), Sort::integer());
    Value array = Value::filled(choice(items[0], depth + 1));
    for (const Field& item : std::span(items).subspan(1)) {
      const std::vector<Field> entry = item.items();
      if (entry.size() != 2) throw field.error("holds an array entry that is not [index, element]");
      const Value index = choice(entry[0], depth + 1);
      array = array.store(verbatim, index, choice(entry[1], depth + 1));
    }
    return array;
  }

  Run run() {
    file_->require_steps_read();
    run_.initial = state("initial");
    run_.repetitions = repetitions_of(file_->root());
    if (const auto loop = file_->root().find("loop_from")) run_.loop_from = loop->index();
    if (const auto set = file_->root().find("recurrent_set")) {
      if (!run_.loop_from || !std::holds_alternative<Program>(*form_))
        throw set->error("goes only with the lasso of a program");
      run_.recurrent_set = formulas_.formula(*set);
    }
    for (const Field& number : optional_list(file_->root(), "communication"))
      run_.communication.push_back(number.index());
    return std::move(run_);
  }

  TransitionSystem::Labelling labelling() {
    const Field root = file_->root();
    TransitionSystem::Labelling result{root.at("verdict").text() == "safe",
                                       formulas_.formula(root.at("invariant"))};
    for (const Field& place : optional_list(root, "always")) result.constants[place.index()] = true;
    for (const Field& place : optional_list(root, "never")) result.constants[place.index()] = false;
    result.steps = explored_steps("explored");
    return result;
  }

  std::vector<TransitionSystem::Step> explored_steps(const char* key) const {
    std::vector<TransitionSystem::Step> steps;
    for (const Field& step : optional_list(file_->root(), key)) {
      const std::vector<Field> ends = step.items();
      if (ends.size() != 2) throw step.error("holds what is no state with a transition");
      steps.push_back({ends[0].index(), ends[1].index()});
    }
    return steps;
  }

  HornSystem::Counterexample derivation() {
    file_->require_steps_read();
    derivation_.constants = state("constants");
    derivation_.repetitions = repetitions_of(file_->root());
    return std::move(derivation_);
  }

  /// The `places` are locations or predicates.
  std::optional<Ranking> ranking(const auto& places,
                                 absl::FunctionRef<std::vector<Term>(std::uint32_t)> parameters_of) {
    const auto points = file_->root().find("ranking");
    if (!points) return std::nullopt;
    detail::NameMap<std::uint32_t> numbers;
    for (std::uint32_t at = 0; at < places.size(); ++at) numbers.emplace(places[at].name, at);
    Ranking result;
    for (const Field& point : points->items()) {
      const std::string& name = point.at("at").text();
      const auto place = numbers.extract(name);
      if (place.empty())
        throw EvidenceMismatch("ranks are given twice for " + in_quotes(name) +
                               ", or the model has no such place");
      const Field order = point.at("order");
      if (std::ranges::count(schema::kRankOrders, order.text()) == 0)
        throw order.error("is the unknown " + in_quotes(order.text()));
      std::vector<Term> ranks;
      for (const Field& rank : point.at("ranks").items())
        ranks.push_back(
            over_parameters({name, parameters_of(place.mapped())}, formulas_.definition(rank, false).second));
      result.points.push_back(
          make_point(*ctx_, place.mapped(), ranks, order.text() == schema::kRankOrders[1]));
    }
    return result;
  }

  static Program outline(const Program& model, const Program::Invariant& proof) try {
    return outline_for(model, proof);
  } catch (const std::invalid_argument& fault) {
    throw EvidenceMismatch(fault.what());
  }

  Program::Invariant location_invariants(const Program& model) {
    Program::Invariant result{.induction = induction_of(file_->root())};
    if (const auto most = file_->root().find("acceptances")) result.acceptances = most->index();
    result.ranking = ranking(model.locations, [](LocationId /*at*/) { return std::vector<Term>(); });
    for (const Term variable : variables_of(result.ranking.value_or(Ranking()))) formulas_.declare(variable);
    const Program program = outline(model, result);
    detail::NameMap<LocationId> locations;
    for (LocationId id = 0; id < program.locations.size(); ++id)
      locations.emplace(program.locations[id].name, id);
    const auto location_of = [&](const Field& field) {
      const auto found = locations.find(field.key());
      if (found == locations.end())
        throw EvidenceMismatch("the model has no location " + in_quotes(field.key()));
      return found->second;
    };
    const auto bounds = file_->root().find("bounds");
    for (const Field& field : bounds && !file_->root().find("invariants")
                                  ? std::vector<Field>()
                                  : file_->root().at("invariants").members()) {
      const LocationId location = location_of(field);
      result.at.emplace(location, formulas_.formula(field));
    }
    if (!bounds) return result;
    if (!result.at.empty() || result.acceptances > 0 || result.ranking)
      throw bounds->error("cannot go with invariants");
    Unwinding& unwinding = result.unwinding.emplace();
    for (const Field& field : bounds->members()) {
      const auto summarised = field.find("summarised_after");
      unwinding.bounds[location_of(field)] = {(summarised ? *summarised : field.at("rounds")).index(),
                                              summarised.has_value()};
    }
    return result;
  }

  HornSystem::Invariant definitions(const HornSystem& system) {
    // A fault in a stray step would have left `formulas_` unusable.
    if (file_->root().find("steps")) file_->require_steps_read();
    std::map<std::string, Definition> given;
    for (const Field& field : file_->root().at("definitions").items()) {
      const auto [place, added] = given.insert(formulas_.definition(field));
      if (!added) throw EvidenceMismatch(in_quotes(place->first) + " is defined twice");
    }
    HornSystem::Invariant result{
        {}, ranking(system.predicates, [&](PredicateId at) { return system.predicates[at].parameters; })};
    for (const HornSystem::Predicate& predicate : schema::predicates_for(system, result.ranking)) {
      const auto entry = given.extract(schema::symbol_text(predicate.name));
      if (entry.empty())
        throw EvidenceMismatch("the predicate " + in_quotes(predicate.name) + " has no definition");
      result.definitions.push_back(over_parameters(predicate, entry.mapped()));
    }
    if (!given.empty())
      throw EvidenceMismatch("the model has no predicate " + in_quotes(given.begin()->first));
    return result;
  }

  ConcurrentProgram::Invariant of_threads(const ConcurrentProgram& program) {
    const Field method = file_->root().at("method");
    if (method.text() == "modular") {
      const HornSystem clauses = threads::modular_clauses(*ctx_, program, Budget());
      return {ConcurrentProgram::Modular{clauses.predicates, definitions(clauses).definitions}};
    }
    if (method.text() == "interleavings") return {interleavings(program)};
    if (method.text() != "bounded") throw method.error("is the unknown " + in_quotes(method.text()));
    ConcurrentProgram::Bounded proof;
    const Unwinding unwinding = location_invariants(program.code).unwinding.value_or(Unwinding());
    for (const auto& [head, bound] : unwinding.bounds) proof.rounds.emplace(head, bound.rounds);
    return {proof};
  }

  ConcurrentProgram::Interleavings interleavings(const ConcurrentProgram& program) {
    ConcurrentProgram::Interleavings proof;
    for (const Field& name : file_->root().at("ignored").items()) {
      const auto found =
          std::ranges::find(program.code.variables, name.text(),
                            [&](const Variable& variable) { return ctx_->name(variable.term); });
      if (found == program.code.variables.end())
        throw EvidenceMismatch("the model has no variable " + in_quotes(name.text()));
      proof.ignored.push_back(found->term);
    }
    for (const Field& mask : file_->root().at("moving").items()) {
      if (!absl::SimpleAtoi(mask.number().to_string(), &proof.moving.emplace_back()))
        throw mask.error("holds what is no set of threads");
    }
    proof.invariant = location_invariants(threads::interleave(*ctx_, program, proof, Budget()).program);
    return proof;
  }

  Term over_parameters(const HornSystem::Predicate& predicate, const Definition& definition) {
    const auto sort_of = [&](Term term) { return ctx_->sort(term); };
    if (!std::ranges::equal(predicate.parameters, definition.parameters, {}, sort_of, sort_of)) {
      throw EvidenceMismatch("the predicate " + in_quotes(predicate.name) +
                             " has other parameters than its definition");
    }
    TermMap<Term> renaming;
    for (std::size_t i = 0; i < predicate.parameters.size(); ++i)
      renaming.emplace(definition.parameters[i], predicate.parameters[i]);
    return Substitution(*ctx_, std::move(renaming))(definition.body);
  }

  Context* ctx_;
  const Form* form_;
  const detail::JsonFile* file_ = nullptr;
  schema::FormulaReader formulas_;
  std::vector<schema::StepInfo> infos_;
  std::vector<schema::Named> clause_variables_;
  std::optional<schema::TimedRunReader> timed_run_;
  std::optional<schema::ZonesReader> zones_;
  Run run_;
  HornSystem::Counterexample derivation_;
};

}  // namespace

Evidence read_evidence(Context& ctx, const Form& form, const Source& source) {
  Reader reader(ctx, form);
  const detail::JsonFile file(
      source, [&](const Field& step) { reader.add_step(step); },
      [&](const Field& zone) { reader.add_zone(zone); });
  schema::require_known_format(source, file.root());
  const std::string& verdict = file.root().at("verdict").text();
  Evidence evidence = reader.finish(file);
  if (verdict != schema::verdict_of(evidence)) {
    throw EvidenceMismatch("the verdict is given as " + in_quotes(verdict) + ", but this is evidence for " +
                           in_quotes(schema::verdict_of(evidence)));
  }
  return evidence;
}

}  // namespace hone
