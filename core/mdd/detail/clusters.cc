#include "hone/core/mdd/detail/clusters.h"

#include <algorithm>
#include <map>

#include "hone/core/diagnostics.h"

namespace hone::mdd {
namespace {

using Tuples = std::vector<std::vector<Value>>;

std::optional<Tuples> all_choices(const Context& ctx, std::span<const Term> locals) {
  constexpr std::uint64_t most = 4096;
  Tuples tuples(1);
  for (const Term local : locals) {
    if (tuples.size() * ctx.sort(local).cardinality().value_or(most + 1) > most) return std::nullopt;
    Tuples longer;
    for (const Value& value : Value::all(ctx.sort(local))) {
      for (const auto& tuple : tuples) longer.emplace_back(tuple).push_back(value);
    }
    tuples = std::move(longer);
  }
  return tuples;
}

TermMap<Term> find_definitions(const Context& ctx, std::span<const Term> guards, const TermSet& locals) {
  TermMap<Term> definitions;
  const auto is_local = [&](Term variable) { return locals.contains(variable); };
  for (const Term guard : guards) {
    for (std::size_t side = 0; side < 2 && ctx.op(guard) == Op::Eq; ++side) {
      const Term other = ctx.argument(guard, 1 - side);
      if (is_local(ctx.argument(guard, side)) && std::ranges::none_of(variables_of(ctx, other), is_local))
        definitions.emplace(ctx.argument(guard, side), other);
    }
  }
  return definitions;
}

class Groups {
 public:
  Term leader(Term variable) {
    for (leaders_.try_emplace(variable, variable); leaders_[variable] != variable;)
      variable = leaders_[variable] = leaders_[leaders_[variable]];
    return variable;
  }

  /// Returns one of them, or `true` if there are none.
  Term join(std::span<const Term> variables) {
    for (const Term variable : variables) leaders_[leader(variable)] = leader(variables[0]);
    return variables.empty() ? kTrue : variables[0];
  }

  std::vector<Term> members() const {
    std::vector<Term> all;
    for (const auto& [variable, above] : leaders_) all.push_back(variable);
    return all;
  }

 private:
  std::map<Term, Term> leaders_;
};

}  // namespace

std::vector<Cluster::Move> Cluster::moves(Context& ctx, std::span<const Value> before,
                                          const AllSolutions& solve) const {
  Valuation values;
  for (std::size_t i = 0; i < variables.size(); ++i) values.emplace(variables[i], before[i]);
  std::optional<Tuples> choices = all_choices(ctx, locals);
  if (!choices && !solve) throw Unsupported("a step with too many choices to try");
  if (!choices) {
    Substitution fix(ctx, [&](Term variable) {
      return values.contains(variable) ? ctx.constant(ctx.sort(variable), values.at(variable)) : variable;
    });
    choices = solve(fix(ctx.all(guards)), locals);
  }
  std::vector<Move> found;
  for (std::vector<Value>& choice : *choices) {
    for (std::size_t i = 0; i < locals.size(); ++i) values[locals[i]] = choice[i];
    Evaluator evaluate(ctx, values);
    if (!std::ranges::all_of(guards, [&](Term guard) { return evaluate.holds(guard); })) continue;
    Move& move = found.emplace_back(Move{{}, std::move(choice)});
    for (const Term variable : variables)
      move.after.push_back(evaluate(updates.contains(variable) ? updates.at(variable) : variable));
  }
  std::ranges::sort(found, {}, [](const Move& move) { return std::tie(move.after, move.choices); });
  found.erase(std::ranges::unique(found, {}, &Move::after).begin(), found.end());
  return found;
}

Clusters::Clusters(Context& ctx, const Relation& step) : parts(1) {
  const TermSet locals(step.locals().begin(), step.locals().end());
  const std::vector<Term> given = conjuncts(ctx, step.guard());
  definitions = find_definitions(ctx, given, locals);
  Substitution define(ctx, definitions);
  Groups groups;
  std::vector<std::pair<Term, Term>> guards;
  for (const Term part : given) {
    const Term guard = define(part);
    if (ctx.op(guard) != Op::Eq || ctx.argument(guard, 0) != ctx.argument(guard, 1))
      guards.emplace_back(groups.join(variables_of(ctx, guard)), guard);
  }
  for (const auto& [variable, value] : step.updates())
    groups.join(variables_of(ctx, std::array{variable, define(value)}));

  std::map<Term, std::size_t> sizes;
  for (const Term member : groups.members()) sizes[groups.leader(member)] += locals.contains(member) ? 0 : 1;
  TermMap<std::size_t> places;
  for (const auto& [leader, size] : sizes) {
    if (size != 1) continue;
    places[leader] = parts.size();
    parts.emplace_back();
  }
  const auto part_of = [&](Term member) -> Cluster& { return parts[places[groups.leader(member)]]; };
  for (const Term member : groups.members())
    (locals.contains(member) ? part_of(member).locals : part_of(member).variables).push_back(member);
  for (const auto& [member, guard] : guards) part_of(member).guards.push_back(guard);
  for (const auto& [variable, value] : step.updates())
    part_of(variable).updates.emplace(variable, define(value));
}

}  // namespace hone::mdd
