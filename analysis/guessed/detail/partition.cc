#include "hone/analysis/guessed/detail/partition.h"

#include <algorithm>

#include "hone/analysis/guessed/detail/block_flow.h"
#include "hone/core/linear.h"
#include "hone/core/passes/blocks.h"

namespace hone::detail {

Partition::Partition(const Context& ctx, const Program& steps) {
  find_computed(ctx, steps);
  for (const Term term : subterms(ctx, terms_of_blocks(steps))) {
    if (ctx.op(term) == Op::Eq || ctx.op(term) == Op::Le || ctx.op(term) == Op::Lt) cut_at(ctx, term);
  }
}

void Partition::find_computed(const Context& ctx, const Program& steps) {
  std::multimap<Term, Term> copies;
  std::vector<Term> computed;
  for (const Program::Edge& edge : steps.edges) {
    for (const auto& [variable, value] : relation_of(edge).updates()) {
      const Term target = variable;
      TermSet seen;
      for (std::vector<Term> open{value}; !open.empty() && !ctx.sort(target).is_bool();) {
        const Term part = open.back();
        open.pop_back();
        if (!seen.insert(part).second || ctx.is_constant(part)) continue;
        if (ctx.op(part) == Op::Ite) {
          open.insert(open.end(), {ctx.argument(part, 1), ctx.argument(part, 2)});
        } else if (ctx.is_variable(part)) {
          copies.emplace(part, target);
        } else if (!variables_of(ctx, part).empty()) {
          computed.push_back(target);
        }
      }
    }
  }
  while (!computed.empty()) {
    const Term variable = computed.back();
    computed.pop_back();
    if (!cuts_.try_emplace(variable).second) continue;
    for (auto [copy, end] = copies.equal_range(variable); copy != end; ++copy)
      computed.push_back(copy->second);
  }
}

void Partition::cut_at(const Context& ctx, Term comparison) {
  constexpr std::int64_t most_bits = 30;
  const auto constraint = LinearConstraint::of(ctx, comparison);
  if (!constraint || !constraint->sort.is_int() || constraint->sum.coefficients.size() != 1) return;
  const auto& [variable, factor] = *constraint->sum.coefficients.begin();
  // A test for overflow compares a sum, and with a huge number.
  if (!cuts_.contains(variable) || factor.abs() != 1 || constraint->sum.constant.bit_length() > most_bits)
    return;
  const auto bound = static_cast<double>((-constraint->sum.constant * factor).to_int64().value());
  const bool is_equation = constraint->kind == LinearConstraint::Kind::Equal;
  const bool is_plain = std::ranges::count(ctx.arguments(comparison), variable) > 0;
  if (is_plain && (is_equation || factor > 0)) cuts_[variable].insert(bound);
  if (is_plain && (is_equation || factor < 0)) cuts_[variable].insert(bound - 1);
}

std::vector<Range> Partition::parts_of(Term variable, const Range& range) const {
  constexpr double endless = std::numeric_limits<double>::infinity();
  const auto found = cuts_.find(variable);
  if (found == cuts_.end()) return {range};
  const std::set<double>& cuts = found->second;
  if (cuts.empty()) return {{-endless, endless, true}};
  std::vector<Range> parts;
  for (auto cut = cuts.lower_bound(range.low);; ++cut) {
    parts.push_back(
        {cut == cuts.begin() ? -endless : *std::prev(cut) + 1, cut == cuts.end() ? endless : *cut});
    if (parts.back().high >= range.high) return parts;
  }
}

}  // namespace hone::detail
