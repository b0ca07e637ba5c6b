#include "hone/core/detail/symbolic_execution.h"

#include <algorithm>
#include <array>

#include "hone/core/diagnostics.h"

namespace hone::detail {
namespace {

using Kind = History::Event::Kind;

Term value_of(Term variable, const Paths& paths) {
  const auto found = paths.values.find(variable);
  return found == paths.values.end() ? variable : found->second;
}

}  // namespace

Term SymbolicExecution::current(Term term, const Paths& paths) {
  if (paths.values.empty()) return term;
  return Substitution(ctx_, [&](Term variable) { return value_of(variable, paths); })(term);
}

void SymbolicExecution::assume(Term condition, Paths& paths) {
  if (condition.is_true()) return;
  conditions_.push_back({condition, paths.last_condition});
  paths.last_condition = static_cast<std::uint32_t>(conditions_.size() - 1);
}

std::vector<Term> SymbolicExecution::conditions_since(std::uint32_t earlier, const Paths& paths) const {
  std::vector<Term> found;
  for (std::uint32_t at = paths.last_condition; at != earlier; at = conditions_[at].previous)
    found.push_back(conditions_[at].holds);
  std::ranges::reverse(found);
  return found;
}

Term SymbolicExecution::fresh(std::string name, Sort sort) {
  const Term local = ctx_.variable(std::move(name) + "#" + std::to_string(locals_.size()), sort);
  locals_.insert(local);
  return local;
}

Term SymbolicExecution::choose(Term like, Paths& paths) {
  const Term local = fresh(ctx_.name(like), ctx_.sort(like));
  record(Kind::Choice, 0, local, paths);
  return local;
}

void SymbolicExecution::record(Kind kind, std::uint32_t other, Term term, Paths& paths) {
  history_.events.push_back({kind, paths.last_event, other, term});
  paths.last_event = static_cast<std::uint32_t>(history_.events.size() - 1);
}

void SymbolicExecution::run(const Program& program, EdgeId edge, Paths& paths) {
  record(Kind::Edge, edge, {}, paths);
  run(program.edges[edge].statement, paths);
}

void SymbolicExecution::run(const Stmt& statement, Paths& paths) {
  budget_.poll();
  statement.visit(
      Overloaded{[&](const Stmt::Assign& assign) {
                   paths.values.insert_or_assign(assign.variable, current(assign.value, paths));
                 },
                 [&](const Stmt::Assume& assumption) { assume(current(assumption.condition, paths), paths); },
                 [&](const Stmt::Havoc& havoc) {
                   paths.values.insert_or_assign(havoc.variable, choose(havoc.variable, paths));
                 },
                 [&](const Stmt::Sequence& sequence) {
                   for (const Stmt& part : sequence.parts) run(part, paths);
                 },
                 [&](const Stmt::Choice& choice) { run_branches(choice.branches, {}, paths); },
                 [&](const Stmt::If& branch) {
                   const Term condition = current(branch.condition, paths);
                   run_branches(std::array{branch.then, branch.otherwise},
                                std::array{condition, ctx_.negate(condition)}, paths);
                 },
                 [&](const Stmt::Loop& loop) {
                   for (std::int64_t i = loop.from; i < loop.to; ++i) {
                     paths.values.insert_or_assign(loop.counter, ctx_.integer(i));
                     run(loop.body, paths);
                   }
                 },
                 [](const Stmt::While& /*loop*/) {
                   throw Unsupported("a while loop within one step, for an engine that uses a solver");
                 },
                 [&](const Relation& relation) { run_relation(relation, paths); }});
}

/// Each branch is entered under its condition or, if there are none, by a choice.
void SymbolicExecution::run_branches(std::span<const Stmt> branches, std::span<const Term> conditions,
                                     Paths& paths) {
  if (branches.empty()) {
    assume(kFalse, paths);
    return;
  }
  std::vector<Paths> outcomes(branches.size(), paths);
  for (std::size_t i = 0; i < branches.size(); ++i) {
    if (conditions.empty()) {
      record(Kind::Choice, 0, ctx_.integer(static_cast<std::int64_t>(i)), outcomes[i]);
    } else {
      assume(conditions[i], outcomes[i]);
    }
    run(branches[i], outcomes[i]);
  }
  paths = merge(outcomes);
}

void SymbolicExecution::run_relation(const Relation& relation, Paths& paths) {
  TermMap<Term> copies;
  for (const Term local : relation.locals()) copies.emplace(local, choose(local, paths));
  Substitution before(ctx_, [&](Term variable) {
    return copies.contains(variable) ? copies.at(variable) : value_of(variable, paths);
  });
  assume(before(relation.guard()), paths);
  std::vector<Update> updates;
  for (const Update& update : relation.updates()) updates.push_back({update.variable, before(update.value)});
  for (const Update& update : updates) paths.values.insert_or_assign(update.variable, update.value);
}

Paths SymbolicExecution::merge(std::span<Paths> alternatives) {
  if (alternatives.size() == 1) return std::move(alternatives[0]);
  const std::size_t half = alternatives.size() / 2;
  Paths first = merge(alternatives.first(half));
  return merge_two(std::move(first), merge(alternatives.subspan(half)));
}

/// A part of one side's conditions that the other side denies, or else a new choice.
Term SymbolicExecution::tell_apart(std::span<const Term> left, std::span<const Term> right) {
  const std::array sides{conjuncts(ctx_, ctx_.all(left)), conjuncts(ctx_, ctx_.all(right))};
  for (const std::size_t side : {0, 1}) {
    const TermSet other(sides.at(1 - side).begin(), sides.at(1 - side).end());
    for (const Term part : sides.at(side)) {
      const Term denial = ctx_.negate(part);
      if (std::ranges::all_of(conjuncts(ctx_, denial), [&](Term each) { return other.contains(each); }))
        return side == 0 ? part : denial;
    }
  }
  return fresh("branch", Sort::boolean());
}

Paths SymbolicExecution::merge_two(Paths first, const Paths& second) {
  budget_.poll();
  std::uint32_t shared = first.last_condition;
  for (std::uint32_t other = second.last_condition; other != shared;) {
    std::uint32_t& later = other > shared ? other : shared;
    later = conditions_[later].previous;
  }
  std::vector<Term> left = conditions_since(shared, first);
  std::vector<Term> right = conditions_since(shared, second);
  first.last_condition = shared;
  const auto [left_own, right_own] = std::ranges::mismatch(left, right);
  for (const Term common : std::span(left.begin(), left_own)) assume(common, first);
  left.erase(left.begin(), left_own);
  right.erase(right.begin(), right_own);

  // Where one side assumes what the other denies, that tells them apart and no choice is made.
  const TermSet in_right(right.begin(), right.end());
  const auto deciding =
      std::ranges::find_if(left, [&](Term condition) { return in_right.contains(ctx_.negate(condition)); });
  const Term is_first = deciding == left.end() ? tell_apart(left, right) : *deciding;
  std::erase(left, is_first);
  std::erase(right, ctx_.negate(is_first));

  assume(ctx_.ite(is_first, ctx_.all(left), ctx_.all(right)), first);
  for (const auto& [variable, value] : second.values) first.values.try_emplace(variable, variable);
  for (auto& [variable, value] : first.values) value = ctx_.ite(is_first, value, value_of(variable, second));
  record(Kind::Merge, second.last_event, is_first, first);
  return first;
}

Relation SymbolicExecution::finish(const Paths& paths) {
  std::vector<Term> terms{ctx_.all(conditions_since(0, paths))};
  std::vector<Update> updates;
  for (const auto& [variable, value] : paths.values) {
    if (variable == value) continue;
    updates.push_back({variable, value});
    terms.push_back(value);
  }
  std::vector<Term> locals = variables_of(ctx_, terms);
  std::erase_if(locals, [&](Term variable) { return !locals_.contains(variable); });
  return Relation(terms[0], std::move(updates), std::move(locals));
}

}  // namespace hone::detail
