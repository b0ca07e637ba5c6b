#include "hone/formalisms/c/detail/preconditions.h"

#include "hone/core/graph.h"
#include "hone/core/passes/blocks.h"
#include "hone/core/simplifier.h"
#include "hone/core/walk.h"

namespace hone::c::detail {

Preconditions::Preconditions(Context& ctx, const Lowered& lowered, std::map<LocationId, Term> claims)
    : ctx_(ctx), lowered_(lowered), claims_(std::move(claims)), outgoing_(lowered.program.outgoing()) {
  std::erase_if(claims_, [](const auto& claim) { return claim.second.is_true(); });
  Graph flow(outgoing_.size());
  for (const Program::Edge& edge : lowered.program.edges) flow[edge.source].push_back(edge.target);
  distances_ = distances_from(flow, {&lowered.program.initial, 1});
}

bool Preconditions::is_reachable(LocationId location) const { return distances_[location] != kUnreachable; }

Term Preconditions::at(LocationId location) {
  // Looking less far only weakens the result. The first limit also bounds the recursion.
  constexpr int most_edges = 200;
  constexpr int most_splits = 4;
  known_.clear();
  edges_left_ = most_edges;
  splits_left_ = most_splits;
  return before(location);
}

Term Preconditions::before(LocationId location) {
  if (lowered_.program.locations[location].error) return kFalse;
  if (claims_.contains(location)) return claims_.at(location);
  // A cycle without a claim is followed once.
  if (const auto [found, is_new] = known_.emplace(location, kTrue); !is_new) return found->second;
  std::vector<Term> parts;
  for (const EdgeId edge : outgoing_[location]) {
    // What is claimed beyond these speaks of another call's variables.
    const bool uses_stack = std::ranges::any_of(
        lowered_.calls, [&](const Lowered::Call& call) { return call.enter == edge || call.leave == edge; });
    if (!uses_stack && --edges_left_ >= 0) parts.push_back(before(lowered_.program.edges[edge]));
  }
  return known_[location] = ctx_.all(parts);
}

Term Preconditions::before(const Program::Edge& edge) {
  const Term after = before(edge.target);
  if (after.is_true()) return after;
  const Relation& step = relation_of(edge);
  TermMap<Term> values;
  for (const auto& [variable, value] : step.updates()) values.emplace(variable, value);
  const Term formula = ctx_.any({ctx_.negate(step.guard()), Substitution(ctx_, std::move(values))(after)});
  return simplify(ctx_, for_any_choice(formula, step.locals()));
}

/// C cannot speak of a choice. Most are only tested, and then 0 and 1 stand for all values.
Term Preconditions::for_any_choice(Term formula, std::span<const Term> choices) {
  for (const Term choice : choices) {
    const Sort sort = ctx_.sort(choice);
    const bool is_whole_number = sort.is_bool() || sort.is_bit_vector() || sort == Sort::integer();
    if (!is_whole_number || --splits_left_ < 0) continue;
    const auto with = [&](int number) {
      return Substitution(ctx_, TermMap<Term>{{choice, ctx_.constant(sort, Value(number))}})(formula);
    };
    formula = ctx_.all({with(0), with(1)});
  }
  return formula;
}

}  // namespace hone::c::detail
