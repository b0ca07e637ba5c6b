#include "hone/formalisms/system_query.h"

#include "hone/core/ctl.h"
#include "hone/core/passes/conversions.h"
#include "hone/formalisms/evidence/detail/json.h"
#include "hone/formalisms/evidence/evidence.h"
#include "hone/formalisms/temporal/detail/buchi.h"
#include "hone/formalisms/temporal/detail/enabling.h"

namespace hone {

std::vector<Variable> SharedSystem::names() const {
  std::vector<Variable> all = system.variables;
  for (const Update& abbreviation : abbreviations) all.push_back({abbreviation.variable});
  return all;
}

Substitution SharedSystem::expansion(Context& ctx) const { return Relation(kTrue, abbreviations).after(ctx); }

const std::pair<Program, std::vector<Term>>& SharedSystem::program(Context& ctx) const {
  if (as_program) return *as_program;
  TransitionSystem unjudged = system;
  unjudged.bad = kFalse;
  const Budget unlimited;
  Program program = to_program(ctx, unjudged, unlimited).form;
  std::vector<Term> ends = detail::dead_ends(ctx, program);
  // A state that is not initial starts no run.
  ends[program.initial] = kFalse;
  return as_program.emplace(std::move(program), std::move(ends));
}

const Program& SystemQuery::monitor() const {
  if (!monitor_) monitor_ = detail::monitor_for(ctx(), {}, {}, properties()[0].formula);
  return *monitor_;
}

Form SystemQuery::lower(std::size_t /*place*/, const Budget& /*budget*/) const {
  const Property& property = properties()[0];
  if (property.kind == Property::Kind::Liveness) {
    const auto& [program, ends] = model_->program(ctx());
    return detail::with_monitor(program, {}, ends, monitor());
  }
  TransitionSystem system = model_->system;
  system.bad = property.kind == Property::Kind::Safety || property.kind == Property::Kind::Reachability
                   ? property.term
                   : kFalse;
  if (property.kind == Property::Kind::Ctl) system.ctl = property.formula;
  return system;
}

Run SystemQuery::lasso(std::vector<Value> initial, std::span<const std::uint32_t> moves,
                       std::size_t loop_from) const {
  const auto& product = std::get<Program>(form(0));
  const std::vector<std::vector<EdgeId>> outgoing = product.outgoing();
  Run run{std::move(initial), {{outgoing[product.initial].at(0), {}}}, {}, loop_from + 1};
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const std::vector<EdgeId>& edges = outgoing[product.edges[run.steps.back().edge].target];
    const bool has_ended = i % 2 == 1 && moves[i] == model_->system.transitions.size();
    run.steps.push_back({has_ended ? edges.back() : edges.at(moves[i]), {}});
  }
  return run;
}

SharedQuery SystemQuery::implied_by() const {
  const Property& property = properties()[0];
  std::optional<Temporal> ctl =
      property.kind == Property::Kind::Liveness ? ctl_implying(property.formula) : std::nullopt;
  if (!ctl) return nullptr;
  return std::make_shared<const SystemQuery>(
      ctx(), model_,
      Property{.name = property.name, .kind = Property::Kind::Ctl, .formula = std::move(*ctl)});
}

SharedQuery SystemQuery::any_run() const {
  return properties()[0].kind == Property::Kind::Liveness ? reaching(kFalse, "false") : shared_from_this();
}

SharedQuery SystemQuery::reaching(Term goal, std::string name) const {
  return std::make_shared<const SystemQuery>(
      ctx(), model_, Property{.name = std::move(name), .kind = Property::Kind::Reachability, .term = goal});
}

std::variant<QueryEvidence, OutdatedEvidence> SystemQuery::read_evidence(const Source& file,
                                                                         const Budget& budget) const {
  const SharedQuery stronger = implied_by();
  const auto skip = [](const detail::Field& /*item*/) {};
  if (!stronger) return Query::read_evidence(file, budget);
  const detail::JsonFile json(file, skip, skip);
  const std::optional<detail::Field> kind = json.root().find("kind");
  if (!kind || kind->text() != "labelling") return Query::read_evidence(file, budget);
  auto found = stronger->read_evidence(file, budget);
  if (!is_invariant(std::get<QueryEvidence>(found).evidence))
    throw EvidenceMismatch("a formula of LTL fails only by a lasso");
  return found;
}

}  // namespace hone
