#include "hone/solver/backends/detail/z3/spacer.h"

#include <algorithm>
#include <string>

#include "hone/core/diagnostics.h"
#include "hone/solver/backends/detail/z3/model_reader.h"
#include "hone/solver/backends/detail/z3/term_reader.h"

namespace hone::detail::z3 {
namespace {

[[noreturn]] void refuse_answer() { throw Unsupported("an answer of Spacer in an unknown shape"); }

/// The steps of resolution in a proof, premises first. Each has its conclusion as its last argument.
std::vector<Z3_ast> resolutions(Z3_context z3, Z3_ast proof) {
  std::vector<Z3_ast> steps;
  absl::flat_hash_set<Z3_ast> seen;
  for (std::vector<std::pair<Z3_ast, bool>> open{{proof, false}}; !open.empty();) {
    const auto [step, expanded] = open.back();
    open.pop_back();
    const Z3_decl_kind kind = kind_of(z3, step);
    if (expanded && kind == Z3_OP_PR_HYPER_RESOLVE) steps.push_back(step);
    if (kind != Z3_OP_PR_HYPER_RESOLVE && kind != Z3_OP_PR_MODUS_PONENS) continue;
    if (!seen.insert(step).second) continue;
    open.emplace_back(step, true);
    for (Z3_ast premise : arguments_of(z3, step)) open.emplace_back(premise, false);
  }
  return steps;
}

bool has_array_parameter(const Context& ctx, const HornSystem& system) {
  return std::ranges::any_of(system.predicates, [&](const HornSystem::Predicate& predicate) {
    return std::ranges::any_of(predicate.parameters, [&](Term term) { return ctx.sort(term).is_array(); });
  });
}

}  // namespace

Spacer::Spacer(Library& library, const HornSystem& system)
    : library_(library), z3_(library.z3), system_(system), engine_(z3_, Z3_mk_fixedpoint(z3_)) {
  Settings settings(z3_);
  settings.word("engine", "spacer");
  // These would remove predicates or premises, and restore them as quantified formulas or not at all.
  for (const char* pass : {"xform.inline_linear", "xform.inline_eager", "xform.slice",
                           "xform.subsumption_checker", "datalog.subsumption"}) {
    settings.flag(pass, false);
  }
  // Most invariants of arrays need a quantifier.
  if (has_array_parameter(library.ctx, system)) {
    settings.flag("spacer.q3.use_qgen", true);
    settings.flag("spacer.ground_pobs", false);
    settings.flag("spacer.mbqi", false);
  }
  settings.apply_to(engine_);
  for (const HornSystem::Predicate& predicate : system.predicates) {
    const auto id = static_cast<PredicateId>(relations_.size());
    relations_.push_back(relation("p" + std::to_string(id), predicate.parameters));
    predicates_.emplace(relations_.back(), id);
  }
  goal_ = Ast(z3_, Z3_mk_app(z3_, relation("goal", {}), 0, nullptr));
  for (const HornSystem::Clause& clause : system.clauses) add(clause);
}

Function Spacer::relation(const std::string& name, std::span<const Term> parameters) {
  std::vector<Z3_sort> domain;
  for (const Term parameter : parameters)
    domain.push_back(library_.builder.sort(library_.ctx.sort(parameter)));
  Z3_sort range = library_.builder.sort(Sort::boolean());
  Function function(z3_, Z3_mk_func_decl(z3_, Z3_mk_string_symbol(z3_, name.c_str()),
                                         static_cast<unsigned>(domain.size()), domain.data(), range));
  Z3_fixedpoint_register_relation(z3_, engine_, function);
  require_success(z3_);
  return function;
}

Ast Spacer::apply(const HornSystem::Application& application) {
  std::vector<Z3_ast> arguments;  // The translator keeps them alive.
  for (const Term argument : application.arguments) arguments.push_back(library_.translate(argument));
  return {z3_, Z3_mk_app(z3_, relations_[application.predicate], static_cast<unsigned>(arguments.size()),
                         arguments.data())};
}

void Spacer::add(const HornSystem::Clause& clause) {
  std::vector<Ast> tail;
  for (const HornSystem::Application& application : clause.body) tail.push_back(apply(application));
  tail.push_back(library_.translate(clause.constraint));
  const Ast body = library_.builder.apply(Op::And, tail, Sort::boolean(), {});
  const Ast head = clause.head ? apply(*clause.head) : goal_;
  const Ast implication(z3_, Z3_mk_implies(z3_, body, head));
  std::vector<Ast> binders;
  for (const Term variable : clause.variables) binders.push_back(library_.translate(variable));
  Z3_fixedpoint_add_rule(z3_, engine_, quantified(z3_, true, binders, implication), nullptr);
  require_success(z3_);
}

bool Spacer::is_safe() {
  const Z3_lbool reachable = library_.watchdog.query(engine_, goal_);
  if (reachable == Z3_L_UNDEF) throw Unsupported("clauses on which Spacer gives up");
  return reachable == Z3_L_FALSE;
}

std::optional<PredicateId> Spacer::predicate_of(Z3_ast application) const {
  const auto found =
      Z3_is_app(z3_, application) ? predicates_.find(function_of(z3_, application)) : predicates_.end();
  return found == predicates_.end() ? std::nullopt : std::optional(found->second);
}

/// The answer is a conjunction of `forall xs. p(xs) = body`, where `p(xs)` and its negation may stand alone.
std::vector<std::optional<Term>> Spacer::definitions() {
  const Ast answer(z3_, Z3_fixedpoint_get_answer(z3_, engine_));
  std::vector<std::optional<Term>> found(relations_.size());
  for (Z3_ast part :
       kind_of(z3_, answer) == Z3_OP_AND ? arguments_of(z3_, answer) : std::vector<Z3_ast>{answer}) {
    if (Z3_get_ast_kind(z3_, part) == Z3_QUANTIFIER_AST) part = Z3_get_quantifier_body(z3_, part);
    const Z3_decl_kind kind = kind_of(z3_, part);
    const bool equation = kind == Z3_OP_EQ || kind == Z3_OP_IFF;
    Z3_ast application = equation || kind == Z3_OP_NOT ? arguments_of(z3_, part)[0] : part;
    if (const auto predicate = predicate_of(application)) {
      found[*predicate] = equation ? read_definition(*predicate, application, arguments_of(z3_, part)[1])
                                   : Term::truth(kind != Z3_OP_NOT);
    }
  }
  return found;
}

Term Spacer::read_definition(PredicateId predicate, Z3_ast application, Z3_ast body) {
  const std::vector<Term>& parameters = system_.predicates[predicate].parameters;
  const std::vector<Z3_ast> arguments = arguments_of(z3_, application);
  std::vector<Z3_ast> by_index(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (Z3_get_ast_kind(z3_, arguments[i]) != Z3_VAR_AST) refuse_answer();
    const unsigned index = Z3_get_index_value(z3_, arguments[i]);
    if (index >= by_index.size() || by_index[index] != nullptr) refuse_answer();
    by_index[index] = library_.translate(parameters[i]);
  }
  const Ast closed(z3_,
                   Z3_substitute_vars(z3_, body, static_cast<unsigned>(by_index.size()), by_index.data()));
  return read_term(library_, closed, parameters);
}

std::vector<Fact> Spacer::facts() {
  const Ast proof(z3_, Z3_fixedpoint_get_answer(z3_, engine_));
  ModelReader values(library_, Model(z3_, Z3_mk_model(z3_)));
  std::vector<Fact> facts;
  absl::flat_hash_map<Z3_ast, std::uint32_t> places;
  for (Z3_ast step : resolutions(z3_, proof)) {
    const std::vector<Z3_ast> parts = arguments_of(z3_, step);
    if (!places.emplace(parts.back(), facts.size()).second) continue;
    Fact& fact = facts.emplace_back(Fact{predicate_of(parts.back())});
    for (Z3_ast premise : std::span(parts).subspan(1, parts.size() - 2)) {
      const auto place = places.find(arguments_of(z3_, premise).back());
      if (place == places.end()) refuse_answer();
      fact.premises.push_back(place->second);
    }
    // What follows is Z3's way from our goal to its own.
    if (!fact.predicate) return facts;
    const std::vector<Term>& parameters = system_.predicates[*fact.predicate].parameters;
    for (Z3_ast argument : arguments_of(z3_, parts.back()))
      fact.arguments.push_back(values.read(argument, library_.ctx.sort(parameters[fact.arguments.size()])));
  }
  refuse_answer();
}

}  // namespace hone::detail::z3
