#include "hone/core/mdd/diagram_formula.h"

#include <set>

namespace hone::mdd {
namespace {

struct Branch {
  Term variable;
  Term value;
  Term child;
};

/// Empty if the formula is no node.
std::vector<Branch> branches_of(const Context& ctx, const Term& node) {
  std::vector<Branch> branches;
  for (const Term edge : ctx.op(node) == Op::Or ? ctx.arguments(node) : std::span(&node, 1)) {
    const bool has_child = ctx.op(edge) == Op::And && ctx.arguments(edge).size() == 2;
    const Term test = has_child ? ctx.argument(edge, 0) : edge;
    if (ctx.op(test) != Op::Eq || !ctx.is_constant(ctx.argument(test, 1))) return {};
    branches.push_back(
        {ctx.argument(test, 0), ctx.argument(test, 1), has_child ? ctx.argument(edge, 1) : kTrue});
  }
  return branches;
}

Set set_of(const Context& ctx, Space& space, Term node, TermMap<Set>& known) {
  if (node.is_true()) return space.forest().set(Forest::kUnit);
  if (const auto found = known.find(node); found != known.end()) return found->second;
  Forest::Branches branches;
  for (const auto& [variable, value, child] : branches_of(ctx, node))
    branches.emplace_back(space.levels().index(space.levels().level(variable), ctx.value(value)),
                          set_of(ctx, space, child, known));
  return known[node] = space.forest().make(std::move(branches));
}

}  // namespace

Term formula_of(Context& ctx, Space& space, const Set& states) {
  absl::flat_hash_map<NodeId, std::pair<Term, std::size_t>> known{
      {Forest::kEmpty, {kFalse, 0}}, {Forest::kUnit, {kTrue, space.levels().size()}}};
  for (const NodeId node : space.forest().nodes_of(states.node())) {
    space.forest().poll();
    const std::size_t level = known.at(space.forest().edges(node)[0].child).second - 1;
    const Term variable = space.levels().variable(level);
    std::vector<Term> cases;
    for (const auto [value, child] : space.forest().edges(node))
      cases.push_back(
          ctx.all({ctx.eq(variable, ctx.constant(ctx.sort(variable), space.levels().value(level, value))),
                   known.at(child).first}));
    known.emplace(node, std::pair(ctx.any(cases), level));
  }
  return known.at(states.node()).first;
}

std::optional<std::vector<Term>> diagram_order(const Context& ctx, Term formula,
                                               std::span<const Variable> variables) {
  TermSet unseen;
  for (const Variable& variable : variables) unseen.insert(variable.term);
  std::vector<Term> order;
  std::set<Term> level{formula};
  while (!unseen.empty()) {
    std::set<Term> tested;
    for (const Term node : std::exchange(level, {})) {
      const std::vector<Branch> branches = branches_of(ctx, node);
      if (branches.empty()) return std::nullopt;
      for (const Branch& branch : branches) {
        tested.insert(branch.variable);
        level.insert(branch.child);
      }
    }
    if (tested.size() != 1 || unseen.erase(order.emplace_back(*tested.begin())) == 0) return std::nullopt;
  }
  return !order.empty() && level == std::set{kTrue} ? std::optional(order) : std::nullopt;
}

Set set_of(const Context& ctx, Space& space, Term formula) {
  TermMap<Set> known;
  return set_of(ctx, space, formula, known);
}

}  // namespace hone::mdd
