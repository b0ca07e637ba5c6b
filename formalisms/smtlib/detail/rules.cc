#include "hone/formalisms/smtlib/detail/rules.h"

#include <algorithm>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail::smtlib {

bool RuleReader::run(const SExpr& command) {
  if (command.starts_with("declare-rel")) {
    declare_relation(command);
  } else if (command.starts_with("declare-var")) {
    declare_variable(command);
  } else if (command.starts_with("rule")) {
    add_rule(command);
  } else if (command.starts_with("query")) {
    add_query(command);
  } else {
    return false;
  }
  return true;
}

void RuleReader::note_assertion(Term formula, std::size_t offset) {
  if (!first_assertion_) first_assertion_ = offset;
  if (variables_.empty()) return;
  for (const Term variable : variables_of(*ctx_, formula)) {
    if (variables_.contains(variable)) {
      throw Unsupported("the rule variable " + in_quotes(ctx_->name(variable)) + " in an assertion",
                        source_->position(offset));
    }
  }
}

bool RuleReader::finish() const {
  // Z3 takes it for a background axiom, other solvers for a clause.
  if (first_assertion_ && (has_rule_ || has_query_))
    throw Unsupported("an assertion beside rules or queries", source_->position(*first_assertion_));
  if (has_rule_ && !has_query_) throw source_->error(source_->text().size(), "expected (query ...)");
  return has_query_;
}

void RuleReader::declare_relation(const SExpr& command) {
  // Symbols after the sorts only say how Z3 should store the relation.
  if (command.size < 3 || !std::ranges::all_of(command.items().subspan(3), &SExpr::is_symbol))
    throw source_->error(command.offset, "expected (declare-rel name (sorts))");
  const Definition relation =
      clauses_->add_predicate(command[1], terms_->sorts().read_list(*source_, command[2]));
  terms_->define(*source_, command[1], relation);
  relations_.emplace(command[1].text, relation);
}

void RuleReader::declare_variable(const SExpr& command) {
  if (command.size != 3) throw source_->error(command.offset, "expected (declare-var name sort)");
  const Term variable =
      ctx_->variable(std::string(command[1].text), terms_->sorts().read(*source_, command[2]));
  terms_->define(*source_, command[1], {{}, variable});
  variables_.insert(variable);
}

void RuleReader::add_rule(const SExpr& command) {
  const bool named = command.size > 2 && command[2].is_symbol();
  if (named && command.size == 4 && command[3].kind == SExpr::Kind::Literal)
    throw Unsupported("a bound on the uses of a rule", source_->position(command[3].offset));
  if (command.size != (named ? 3 : 2))
    throw source_->error(command.offset, "expected (rule formula) or (rule formula name)");
  if (has_query_) throw Unsupported("a rule after a query", source_->position(command.offset));
  has_rule_ = true;
  const Term rule = terms_->read(*source_, command[1], Sort::boolean());
  clauses_->add_assertion(for_all_variables(rule, command.offset), command.offset);
}

void RuleReader::add_query(const SExpr& command) {
  if (command.size < 2 || (command.size > 2 && command[2].kind != SExpr::Kind::Keyword))
    throw source_->error(command.offset,
                         "expected (query relation) or (query formula), then only attributes");
  has_query_ = true;
  const auto relation = command[1].is_symbol() ? relations_.find(command[1].text) : relations_.end();
  const Term unreachable =
      relation == relations_.end()
          ? for_all_variables(ctx_->negate(terms_->read(*source_, command[1], Sort::boolean())),
                              command.offset)
          : quantify(*ctx_, Op::Forall, relation->second.parameters, ctx_->negate(relation->second.body));
  const std::size_t before = clauses_->clauses().size();
  clauses_->add_assertion(unreachable, command.offset);
  // In Datalog that asks for what cannot be derived, while the clause would derive it.
  for (const HornSystem::Clause& clause : clauses_->clauses().subspan(before)) {
    if (clause.head) throw Unsupported("a negated relation in a query", source_->position(command.offset));
  }
}

Term RuleReader::for_all_variables(Term formula, std::size_t offset) {
  std::vector<Term> used;
  for (const Term variable : variables_of(*ctx_, formula)) {
    // It is not empty for want of rules, as a relation would be.
    if (functions_.contains(variable)) {
      throw Unsupported(
          "the uninterpreted function " + in_quotes(ctx_->name(variable)) + " in a rule or query",
          source_->position(offset));
    }
    if (variables_.contains(variable)) used.push_back(variable);
  }
  return quantify(*ctx_, Op::Forall, used, formula);
}

}  // namespace hone::detail::smtlib
