#include "hone/core/symex/paths.h"

#include <algorithm>
#include <ranges>

namespace hone::symex {

PathId Paths::extend(PathId path, Id fact, Id decision) {
  if (fact == kYes) return path;
  entries_.push_back(
      {path, entries_[path].depth + 1, fact, decision, dag_.both(entries_[path].decided, decision)});
  return static_cast<PathId>(entries_.size() - 1);
}

PathId Paths::ancestor(PathId a, PathId b) const {
  while (a != b) {
    PathId& later = a > b ? a : b;
    later = entries_[later].parent;
  }
  return a;
}

std::pair<Id, Id> Paths::decisions_since(PathId ancestor, PathId path) {
  Id first = kYes;
  Id all = kYes;
  for (; path != ancestor; path = entries_[path].parent) {
    if (entries_[path].decision == kYes) continue;
    first = entries_[path].decision;
    all = dag_.both(first, all);
  }
  return {first, all};
}

Paths::Join Paths::join(PathId a, PathId b) {
  const PathId shared = ancestor(a, b);
  const auto [first_of_a, all_of_a] = decisions_since(shared, a);
  const auto [first_of_b, all_of_b] = decisions_since(shared, b);
  const Id takes_first = first_of_a == dag_.negate(first_of_b) ? first_of_a : all_of_a;
  return {decide(shared, dag_.either(all_of_a, all_of_b)), takes_first};
}

void Paths::enter(PathId path) {
  if (path == entered_) return;
  const PathId shared = ancestor(path, entered_);
  while (noted_before_.size() > entries_[shared].depth) {
    forget_since(noted_before_.back());
    noted_before_.pop_back();
  }
  std::vector<Id> facts;
  for (PathId each = path; each != shared; each = entries_[each].parent) facts.push_back(entries_[each].fact);
  for (const Id fact : std::views::reverse(facts)) {
    noted_before_.push_back(noted_.size());
    note(fact);
  }
  entered_ = path;
}

void Paths::forget_since(std::size_t count) {
  for (; noted_.size() > count; noted_.pop_back()) {
    const Id atom = noted_.back();
    truths_[atom] = Truth::Open;
    for (const Id side : dag_[atom].arguments) {
      if (const auto found = replacements_.find(side);
          found != replacements_.end() && found->second.second == atom)
        replacements_.erase(found);
    }
  }
}

void Paths::note(Id fact) {
  // A conjunction can be as long as the execution, and what lies deep in it is rarely asked for.
  constexpr std::size_t most_parts = 256;
  truths_.resize(dag_.size());
  std::vector open{fact};
  for (std::size_t i = 0; i < std::min(open.size(), most_parts); ++i) {
    const Id next = open[i];
    const bool is_negated = dag_.is(next, Op::BvNot);
    const Id atom = is_negated ? dag_.argument(next, 0) : next;
    if (dag_.is_constant(atom) || truths_[atom] != Truth::Open) continue;
    truths_[atom] = is_negated ? Truth::False : Truth::True;
    noted_.push_back(atom);
    if (!keeps_widths) note_bound(atom, !is_negated);
    if (const Id more = dag_.consequence(next); more != kYes) open.push_back(more);
    if (dag_.is(next, Op::BvAnd)) open.insert(open.end(), {dag_.argument(next, 0), dag_.argument(next, 1)});
  }
}

void Paths::note_bound(Id atom, bool holds) {
  constexpr std::uint32_t most_bits = 32;
  const Id a = dag_.argument(atom, 0);
  const Id b = dag_.argument(atom, 1);
  if (dag_.width(a) > kWordBits) return;
  if (dag_.is(atom, Op::Eq) && holds && dag_.is_constant(b)) replacements_.try_emplace(a, b, atom);
  const bool is_natural =
      dag_.is(atom, Op::BvSlt) && !holds && dag_.is_constant(b) && dag_[b].low <= ones(dag_.width(b) - 1);
  if (!is_natural && !dag_.is(atom, Op::BvUlt)) return;
  const Id bounded = holds || is_natural ? a : b;
  const std::uint32_t bits =
      is_natural ? dag_.width(a) - 1 : bit_length(holds ? dag_[b].high - 1 : dag_[a].high);
  if (bits > 0 && bits <= most_bits && bits < bit_length(dag_[bounded].high) && !dag_.is_constant(bounded) &&
      dag_[bounded].kind != Dag::Kind::Cases)
    replacements_.try_emplace(bounded, dag_.resize(dag_.extract(bounded, 0, bits), dag_.width(bounded)),
                              atom);
}

Id Paths::settled(Id formula, int depth) const {
  if (formula <= kYes) return formula;
  if (formula < truths_.size() && truths_[formula] != Truth::Open)
    return truths_[formula] == Truth::True ? kYes : kNo;
  const auto part = [&](std::size_t i, int left) { return settled(dag_.argument(formula, i), left); };
  if (dag_.is(formula, Op::BvNot)) {
    const Id inner = part(0, depth);
    return inner > kYes ? formula : kYes - inner;
  }
  if (depth == 0) return formula;
  if (dag_.is(formula, Op::BvAnd)) {
    const auto [least, greatest] = std::minmax({part(0, depth - 1), part(1, depth - 1)});
    return least == kNo || greatest == kYes ? least : formula;
  }
  const Id condition = dag_.is(formula, Op::Ite) ? part(0, 0) : formula;
  const Id chosen = condition > kYes ? formula : part(condition == kYes ? 1 : 2, depth - 1);
  return chosen > kYes ? formula : chosen;
}

Id Paths::narrowed_where(Id formula, Id value) {
  if (!dag_.is(value, Op::Ite)) return value;
  const std::size_t count = noted_.size();
  note(formula);
  value = narrowed(value);
  forget_since(count);
  return value;
}

Id Paths::reduced(Id formula, int& parts) {
  if (const Id known = settled(formula, 0); known <= kYes || --parts < 0) return known;
  if (dag_.is(formula, Op::BvNot)) return dag_.negate(reduced(dag_.argument(formula, 0), parts));
  if (!dag_.is(formula, Op::BvAnd)) return formula;
  const Id first = reduced(dag_.argument(formula, 0), parts);
  return first == kNo ? kNo : dag_.both(first, reduced(dag_.argument(formula, 1), parts));
}

/// A pointer that is set on some paths only is often known where the other side of a choice is taken.
Id Paths::narrowed_choice(Id choice, int depth) {
  const bool is_first_listed = dag_.is_listed(dag_.argument(choice, 1));
  const Id other = dag_.argument(choice, is_first_listed ? 2 : 1);
  if (depth == 0 || !dag_.is_listed(dag_.argument(choice, is_first_listed ? 1 : 2)) ||
      !dag_.is(other, Op::Ite))
    return choice;
  int parts = 128;
  const Id condition = reduced(dag_.argument(choice, 0), parts);
  const std::size_t count = noted_.size();
  note(is_first_listed ? dag_.negate(condition) : condition);
  const Id there = narrowed(other, depth - 1);
  forget_since(count);
  if (!dag_.is_listed(there)) return choice;
  return is_first_listed ? dag_.ite(condition, dag_.argument(choice, 1), there)
                         : dag_.ite(condition, there, dag_.argument(choice, 2));
}

Id Paths::narrowed(Id value, int depth) {
  for (;;) {
    const Id condition = dag_.is(value, Op::Ite) ? settled(dag_.argument(value, 0)) : UINT32_MAX;
    const auto shorter = replacements_.find(value);
    if (condition > kYes && shorter == replacements_.end()) break;
    value = condition > kYes ? shorter->second.first : dag_.argument(value, condition == kYes ? 1 : 2);
  }
  if (dag_.width(value) == 1) return settled(value);
  if (dag_.is(value, Op::Ite)) value = narrowed_choice(value, depth);
  if (dag_[value].kind != Dag::Kind::Cases) return value;
  std::vector<Case> left;
  for (const Case& each : dag_.cases(value)) {
    const Id condition = settled(each.condition);
    if (condition == kYes) return each.value;
    if (condition != kNo) left.push_back(each);
  }
  return left.empty() || left.size() == dag_.cases(value).size() ? value : dag_.one_of(std::move(left));
}

}  // namespace hone::symex
