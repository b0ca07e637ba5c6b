#include "hone/formalisms/smtlib/detail/constants.h"

#include <algorithm>

#include <absl/strings/ascii.h>

namespace hone::detail::smtlib {

Term DeclaredConstants::declare(std::string_view name, Sort sort, Position origin) {
  // In evidence, `x1` is a parameter and `@div0` an open result.
  const bool is_taken = name.starts_with('@') || name.ends_with('!') ||
                        (name.starts_with('x') && std::ranges::all_of(name.substr(1), absl::ascii_isdigit));
  const Term constant = ctx_->variable(std::string(name) + (is_taken ? "!" : ""), sort);
  declared_.emplace_back(Variable{constant, origin}, name);
  constants_.insert(constant);
  return constant;
}

void DeclaredConstants::note_assertion(Term formula) {
  if (constants_.empty()) return;
  for (const Term part : conjuncts(*ctx_, formula)) {
    if (ctx_->op(part) != Op::Eq) continue;
    for (const std::size_t side : {0, 1}) {
      const Term constant = ctx_->argument(part, side);
      const Term value = ctx_->argument(part, 1 - side);
      if (constants_.contains(constant) && variables_of(*ctx_, value).empty())
        values_.emplace(constant, value);
    }
  }
}

void DeclaredConstants::add_to(HornSystem& system) {
  for (const Variable& open : system.constants) system.declared_constants.push_back({"", open.term});
  if (declared_.empty()) return;
  Substitution fixed(*ctx_, values_);
  std::vector<Term> terms;
  const auto fix = [&](Term& term) { terms.push_back(term = fixed(term)); };
  for (HornSystem::Clause& clause : system.clauses) {
    fix(clause.constraint);
    for (HornSystem::Application& application : clause.body)
      std::ranges::for_each(application.arguments, fix);
    if (clause.head) std::ranges::for_each(clause.head->arguments, fix);
  }
  const std::vector<Term> used = variables_of(*ctx_, terms);
  for (const auto& [variable, name] : declared_) {
    const bool is_free = std::ranges::binary_search(used, variable.term);
    if (is_free) system.constants.push_back(variable);
    const Sort sort = ctx_->sort(variable.term);
    const Term value =
        values_.contains(variable.term) ? values_.at(variable.term) : ctx_->constant(sort, Value::zero(sort));
    system.declared_constants.push_back({name, is_free ? variable.term : value});
  }
}

}  // namespace hone::detail::smtlib
