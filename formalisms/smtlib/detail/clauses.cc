#include "hone/formalisms/smtlib/detail/clauses.h"

#include <algorithm>
#include <ranges>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/existentials.h"
#include "hone/formalisms/detail/messages.h"

namespace hone::detail::smtlib {
namespace {

/// How many more clauses than subterms an assertion may multiply out to.
constexpr std::size_t kMaxExtraClauses = 10'000;

}  // namespace

// Core has no applications, so `(P a b)` is read as `marker xor (a = a and b = b and true)`, with a Boolean
// variable for P that no input can name. Substitution and sharing then work on it as on any term.
Definition ClauseBuilder::add_predicate(const SExpr& name, const std::vector<Sort>& sorts) {
  HornSystem::Predicate predicate{std::string(name.text), {}, source_->position(name.offset)};
  std::vector<Term> carriers;
  for (const Sort sort : sorts) {
    const Term parameter = ctx_->variable(absl::StrCat("x", predicate.parameters.size() + 1), sort);
    predicate.parameters.push_back(parameter);
    carriers.push_back(ctx_->eq(parameter, parameter));
  }
  carriers.push_back(kTrue);
  const Term marker = ctx_->variable(predicate.name, Sort::boolean());
  markers_.emplace(marker, system_.predicates.size());
  system_.predicates.push_back(predicate);
  return {predicate.parameters,
          ctx_->make(Op::Xor, {marker, sorts.empty() ? kTrue : ctx_->make(Op::And, carriers)})};
}

std::optional<PredicateId> ClauseBuilder::predicate_of(Term term) const {
  const auto found = ctx_->op(term) == Op::Xor ? markers_.find(ctx_->argument(term, 0)) : markers_.end();
  return found == markers_.end() ? std::nullopt : std::optional(found->second);
}

bool ClauseBuilder::has_application(Term formula) {
  const auto known = [&](Term term) { return has_application_.at(term); };
  post_order(
      *ctx_, formula, [&](Term term) { return has_application_.contains(term); },
      [&](Term term) {
        has_application_.emplace(
            term, markers_.contains(term) || std::ranges::any_of(ctx_->arguments(term), known));
      });
  return known(formula);
}

void ClauseBuilder::add_assertion(Term formula, std::size_t offset) {
  offset_ = offset;
  // The bound variables stay in place until `add_clause` gives each clause its own.
  TermSet witnesses;
  const Term violated = open_existentials(*ctx_, ctx_->negate(formula),
                                          [&](Term bound) { return *witnesses.insert(bound).first; });
  const std::size_t limit =
      system_.clauses.size() + subterms(*ctx_, {&violated, 1}).size() + kMaxExtraClauses;
  std::vector<Violation> open{{.pending = {violated}}};
  while (!open.empty()) {
    Violation violation = std::move(open.back());
    open.pop_back();
    absorb(violation);
    if (violation.disjunctions.empty()) {
      add_clause(violation, witnesses);
      continue;
    }
    const std::vector<Term> cases = alternatives(violation.disjunctions.back());
    violation.disjunctions.pop_back();
    if (system_.clauses.size() + open.size() + cases.size() > limit) {
      throw Unsupported(
          absl::StrCat("an assertion that multiplies out to over ", kMaxExtraClauses, " clauses"),
          source_->position(offset));
    }
    for (const Term alternative : std::views::reverse(cases)) {
      open.push_back(violation);
      open.back().pending = {alternative};
    }
  }
}

void ClauseBuilder::absorb(Violation& violation) {
  while (!violation.pending.empty()) {
    for (const Term literal : conjuncts(*ctx_, ctx_->all(std::exchange(violation.pending, {})))) {
      if (violation.seen.insert(literal).second) absorb_literal(violation, literal);
    }
  }
}

void ClauseBuilder::absorb_literal(Violation& violation, Term literal) {
  const bool holds = ctx_->op(literal) != Op::Not;
  const Term atom = holds ? literal : ctx_->argument(literal, 0);
  const auto name_of = [&](Term application) {
    return in_quotes(ctx_->name(ctx_->argument(application, 0)));
  };
  if (ctx_->op(atom) == Op::Not) {
    violation.pending.push_back(ctx_->argument(atom, 0));
  } else if (!has_application(atom)) {
    violation.constraints.push_back(literal);
  } else if (ctx_->op(atom) == Op::And || ctx_->op(atom) == Op::Or) {
    violation.disjunctions.push_back(literal);
  } else if (!predicate_of(atom)) {
    violation.pending.push_back(without_operator(literal));
  } else if (has_application(ctx_->argument(atom, 1))) {
    throw not_horn("a predicate is applied inside an argument of " + name_of(atom));
  } else if (holds) {
    violation.body.push_back(atom);
  } else if (violation.head) {
    throw not_horn(absl::StrCat("it has two heads, ", name_of(*violation.head), " and ", name_of(atom),
                                " (a predicate negated in the body counts as a head)"));
  } else {
    violation.head = atom;
  }
}

/// The disjuncts, with all those that have no application joined into one.
std::vector<Term> ClauseBuilder::alternatives(Term disjunction) {
  std::vector<Term> cases;
  std::vector<Term> plain;
  for (const Term excluded : conjuncts(*ctx_, ctx_->negate(disjunction))) {
    (has_application(excluded) ? cases : plain).push_back(ctx_->negate(excluded));
  }
  if (const Term rest = ctx_->any(plain); !rest.is_false()) cases.push_back(rest);
  return cases;
}

/// Spells a Boolean `ite`, `=` or `xor` over applications with `and`, `or` and `not`.
Term ClauseBuilder::without_operator(Term literal) {
  const bool holds = ctx_->op(literal) != Op::Not;
  const Term atom = holds ? literal : ctx_->argument(literal, 0);
  if (ctx_->is_quantifier(atom))
    throw Unsupported("a predicate under 'exists' in the head, or under 'forall' in the body",
                      source_->position(offset_));
  if (!is_connective(*ctx_, atom)) throw not_horn("a predicate is applied inside a term");
  const auto parts = ctx_->arguments(atom);
  const bool inverted = holds == (ctx_->op(atom) == Op::Xor);
  const auto signed_part = [&](Term part) { return inverted ? ctx_->negate(part) : part; };
  const Term otherwise = ctx_->op(atom) == Op::Ite ? parts[2] : ctx_->negate(parts[1]);
  return ctx_->any({ctx_->all({parts[0], signed_part(parts[1])}),
                    ctx_->all({ctx_->negate(parts[0]), signed_part(otherwise)})});
}

void ClauseBuilder::add_clause(const Violation& violation, const TermSet& witnesses) {
  HornSystem::Clause clause{.constraint = ctx_->all(violation.constraints),
                            .origin = source_->position(offset_)};
  std::vector<Term> parts = violation.body;
  parts.push_back(clause.constraint);
  if (violation.head) parts.push_back(*violation.head);
  std::vector<Term> used = subterms(*ctx_, parts);
  std::erase_if(used, [&](Term term) { return !witnesses.contains(term); });
  std::ranges::sort(used);

  UniqueNames names;
  TermMap<Term> variables;
  for (const Term bound : used) {
    clause.variables.push_back(ctx_->variable(names.claim(ctx_->name(bound)), ctx_->sort(bound)));
    variables.emplace(bound, clause.variables.back());
  }
  Substitution renamed(*ctx_, std::move(variables));
  const auto application = [&](Term atom) {
    HornSystem::Application result{markers_.at(ctx_->argument(atom, 0)), {}};
    for (const Term carrier : ctx_->arguments(ctx_->argument(atom, 1))) {
      if (!carrier.is_true()) result.arguments.push_back(renamed(ctx_->argument(carrier, 0)));
    }
    return result;
  };
  std::ranges::transform(violation.body, std::back_inserter(clause.body), application);
  clause.constraint = renamed(clause.constraint);
  if (violation.head) clause.head = application(*violation.head);
  system_.clauses.push_back(std::move(clause));
}

InputError ClauseBuilder::not_horn(const std::string& reason) const {
  return source_->error(offset_, "this is not a Horn clause: " + reason);
}

}  // namespace hone::detail::smtlib
