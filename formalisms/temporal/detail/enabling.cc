#include "hone/formalisms/temporal/detail/enabling.h"

#include <ranges>

#include "hone/core/encoding.h"
#include "hone/formalisms/temporal/detail/elimination.h"

namespace hone::detail {
namespace {

Term before(Context& ctx, Eliminator& terms, const Stmt& statement, Term after) {
  const auto assigned = [&](Term variable, Term value, Term formula) {
    return terms.substituted(formula, {{variable, value}});
  };
  return statement.visit(Overloaded{
      [&](const Stmt::Assign& assign) { return assigned(assign.variable, assign.value, after); },
      [&](const Stmt::Assume& assume) { return ctx.all({assume.condition, after}); },
      [&](const Stmt::Havoc& havoc) { return terms.exists({&havoc.variable, 1}, after); },
      [&](const Stmt::Sequence& sequence) {
        for (const Stmt& part : std::views::reverse(sequence.parts)) after = before(ctx, terms, part, after);
        return after;
      },
      [&](const Stmt::Choice& choice) {
        std::vector<Term> cases;
        for (const Stmt& branch : choice.branches) cases.push_back(before(ctx, terms, branch, after));
        return terms.any(cases);
      },
      [&](const Stmt::If& branch) {
        return terms.any(
            std::array{ctx.all({branch.condition, before(ctx, terms, branch.then, after)}),
                       ctx.all({ctx.negate(branch.condition), before(ctx, terms, branch.otherwise, after)})});
      },
      [&](const Stmt::Loop& loop) {
        for (std::int64_t i = loop.to; i-- > loop.from;)
          after = assigned(loop.counter, ctx.integer(i), before(ctx, terms, loop.body, after));
        return after;
      },
      [&](const Stmt::While& /*loop*/) -> Term { throw Unsupported("whether a 'while' loop can block"); },
      [&](const Relation& relation) {
        TermMap<Term> values;
        for (const auto& [variable, value] : relation.updates()) values.emplace(variable, value);
        return terms.exists(relation.locals(),
                            ctx.all({relation.guard(), terms.substituted(after, std::move(values))}));
      }});
}

}  // namespace

Term enabling_condition(Context& ctx, const Stmt& statement, Term after) {
  try {
    Eliminator terms(ctx);
    return before(ctx, terms, statement, after);
  } catch (const Eliminator::TooLarge&) {
    const Relation relation = to_relation(ctx, Stmt::sequence({statement, Stmt::assume(after)}), Budget());
    return relation.locals().empty() ? relation.guard()
                                     : quantify(ctx, Op::Exists, relation.locals(), relation.guard());
  }
}

Term any_enabled(Context& ctx, std::span<const Term> conditions) {
  try {
    return Eliminator(ctx).any(conditions);
  } catch (const Eliminator::TooLarge&) {
    return ctx.any(conditions);
  }
}

std::vector<Term> dead_ends(Context& ctx, const Program& program) {
  std::vector<Term> result;
  for (const std::vector<EdgeId>& edges : program.outgoing()) {
    std::vector<Term> cases;
    for (const EdgeId edge : edges) cases.push_back(enabling_condition(ctx, program.edges[edge].statement));
    result.push_back(ctx.negate(any_enabled(ctx, cases)));
  }
  return result;
}

}  // namespace hone::detail
