#include "hone/formalisms/query.h"

#include <algorithm>

#include "hone/core/liveness.h"
#include "hone/core/timed/replay.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone {
namespace {

bool cannot_fail(const Form& form) {
  if (const auto* program = std::get_if<Program>(&form))
    return std::ranges::none_of(program->locations, &Program::Location::error) &&
           !has_accepting_edges(*program);
  const auto* system = std::get_if<HornSystem>(&form);
  return system != nullptr && std::ranges::all_of(system->clauses, [](const HornSystem::Clause& clause) {
           return clause.head && !clause.accepting;
         });
}

}  // namespace

Query::Query(Context& ctx, Property property, std::shared_ptr<const Form> form)
    : ctx_(&ctx), properties_{std::move(property)}, forms_{std::move(form)} {}

Query::Query(Context& ctx, std::vector<Property> properties, std::size_t form_count)
    : ctx_(&ctx), properties_(std::move(properties)), forms_(form_count) {}

const Form& Query::form(std::size_t place, const Budget& budget) const {
  if (!forms_.at(place)) forms_[place] = std::make_shared<const Form>(lower(place, budget));
  return *forms_[place];
}

Form Query::lower(std::size_t /*place*/, const Budget& /*budget*/) const {
  throw std::logic_error("a query that is given no form must lower its own");
}

SharedQuery Query::only(std::span<const std::size_t> places) const {
  if (places.size() != properties_.size()) throw std::logic_error("a query cannot tell its properties apart");
  return shared_from_this();
}

std::vector<std::pair<std::size_t, Evidence>> Query::traces_in(std::size_t /*place*/,
                                                               const Evidence& found) const {
  if (properties_.size() != 1) throw std::logic_error("a query cannot tell its properties apart");
  return {{0, found}};
}

std::optional<std::string> Query::hidden_by(std::size_t /*place*/, std::size_t /*violated*/) const {
  return std::nullopt;
}

std::optional<QueryEvidence> Query::restated(std::size_t /*place*/, const Evidence& /*found*/) const {
  return std::nullopt;
}

std::optional<std::string> Query::unsupported_in(std::size_t /*place*/, const Evidence& /*found*/) const {
  return std::nullopt;
}

bool Query::ends_in_error(std::size_t place, const Evidence& found) const {
  const auto* network = std::get_if<TimedNetwork>(&form(place));
  if (network == nullptr) return false;
  bool has_fault = false;
  replay(ctx(), *network, std::get<TimedNetwork::Counterexample>(found),
         [&](std::size_t /*steps*/, const Valuation& state) {
           has_fault = state.at(network->fault).number() != 0;
         });
  return has_fault;
}

SharedQuery Query::any_run() const {
  if (cannot_fail(form(0))) return make_query(ctx(), TransitionSystem{.init = kFalse});
  return std::holds_alternative<Program>(form(0)) || std::holds_alternative<ConcurrentProgram>(form(0))
             ? nullptr
             : shared_from_this();
}

std::string Query::why_vacuous() const {
  if (cannot_fail(form(0)))
    return std::holds_alternative<Program>(form(0)) ? "no location is an error, so there is nothing to check"
                                                    : "no clause is a query, so there is nothing to check";
  return "the model has no initial state, or no run that its constraints admit";
}

SharedQuery Query::reaching(Term goal, std::string name) const {
  const auto* given = std::get_if<TransitionSystem>(&form(0));
  if (given == nullptr) throw Unsupported("a bound, on a model that is no transition system");
  TransitionSystem system = *given;
  system.bad = goal;
  return make_query(ctx(), std::move(system), {std::move(name), Property::Kind::Reachability});
}

SharedQuery Query::at_least(const Number& level) const {
  const Property& property = properties()[0];
  return reaching(ctx().le(ctx().integer(level), property.term), property.name + " >= " + level.to_string());
}

Commentary Query::explain(std::size_t place, const Evidence& evidence) const {
  return comment_on(ctx(), form(place), evidence);
}

std::vector<std::string> Query::notes(const Evidence& /*evidence*/) const { return {}; }

std::string Query::violated(std::size_t /*place*/, const Evidence& /*found*/) const { return ""; }

std::string Query::write_evidence(std::size_t place, const Evidence& evidence) const {
  return hone::write_evidence(ctx(), form(place), evidence);
}

std::variant<QueryEvidence, OutdatedEvidence> Query::read_evidence(const Source& file,
                                                                   const Budget& budget) const {
  return QueryEvidence{shared_from_this(), 0, hone::read_evidence(ctx(), form(0, budget), file)};
}

SharedQuery make_query(Context& ctx, Form form, Property property) {
  const auto* program = std::get_if<Program>(&form);
  if (property.kind == Property::Kind::Safety && program != nullptr && has_accepting_edges(*program))
    property.kind = Property::Kind::Liveness;
  if (property.name.empty())
    property.name = property.kind == Property::Kind::Liveness ? "liveness" : "safety";
  return std::make_shared<const Query>(ctx, std::move(property),
                                       std::make_shared<const Form>(std::move(form)));
}

}  // namespace hone
