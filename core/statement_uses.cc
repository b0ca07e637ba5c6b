#include "hone/core/statement_uses.h"

namespace hone::detail {

void StatementUses::add(const Stmt& statement) {
  const auto add_each = [&](const std::vector<Stmt>& parts) {
    for (const Stmt& part : parts) add(part);
  };
  statement.visit(Overloaded{
      [&](const Stmt::Assign& assign) { assignments.push_back({assign.variable, assign.value}); },
      [&](const Stmt::Assume& assume) { conditions.push_back(assume.condition); },
      [](const Stmt::Havoc& /*havoc*/) {}, [&](const Stmt::Sequence& sequence) { add_each(sequence.parts); },
      [&](const Stmt::Choice& choice) { add_each(choice.branches); },
      [&](const Stmt::If& branch) {
        conditions.push_back(branch.condition);
        add_each({branch.then, branch.otherwise});
      },
      [&](const Stmt::Loop& loop) { add(loop.body); },
      [&](const Stmt::While& loop) {
        conditions.push_back(loop.condition);
        add(loop.body);
      },
      [&](const Relation& relation) {
        conditions.push_back(relation.guard());
        assignments.insert(assignments.end(), relation.updates().begin(), relation.updates().end());
      }});
}

Stmt with_assumptions_replaced(const Stmt& statement, absl::FunctionRef<Stmt(Term)> replace) {
  const auto within = [&](const Stmt& part) { return with_assumptions_replaced(part, replace); };
  return statement.visit(Overloaded{
      [&](const Stmt::Assume& assume) { return replace(assume.condition); },
      [&](Stmt::Sequence sequence) {
        for (Stmt& part : sequence.parts) part = within(part);
        return Stmt::sequence(std::move(sequence.parts));
      },
      [&](const Stmt::If& branch) {
        return Stmt::branch(branch.condition, within(branch.then), within(branch.otherwise));
      },
      [&](const Stmt::Loop& loop) { return Stmt::loop(loop.counter, loop.from, loop.to, within(loop.body)); },
      [&](const auto& /*other*/) { return statement; }});
}

}  // namespace hone::detail
