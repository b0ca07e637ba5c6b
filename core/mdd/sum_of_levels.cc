#include "hone/core/mdd/sum_of_levels.h"

#include <algorithm>

namespace hone::mdd {

bool SumOfLevels::suits(const Context& ctx, const LinearSum& sum) {
  return !sum.coefficients.empty() && std::ranges::all_of(sum.coefficients, [&](const auto& part) {
    return ctx.is_variable(part.first) && ctx.sort(part.first).is_int();
  });
}

SumOfLevels::SumOfLevels(Space& space, const LinearSum& sum) : space_(space), constant_(sum.constant) {
  for (const auto& [variable, weight] : sum.coefficients) {
    const std::size_t level = space.levels().level(variable);
    weights_.resize(std::max(weights_.size(), level + 1));
    weights_[level] = weight;
  }
}

Number SumOfLevels::part(std::size_t level, Index value) const {
  return weights_[level] == 0 ? Number() : weights_[level] * space_.levels().value(level, value).number();
}

std::pair<Number, Number> SumOfLevels::range(NodeId node, std::size_t level) {
  if (level == weights_.size()) return {};
  if (const auto known = ranges_.find(node); known != ranges_.end()) return known->second;
  space_.forest().poll();
  std::pair<Number, Number> found;
  bool is_first = true;
  for (const auto [value, child] : space_.forest().edges(node)) {
    const auto [low, high] = range(child, level + 1);
    const Number own = part(level, value);
    if (is_first || low + own < found.first) found.first = low + own;
    if (std::exchange(is_first, false) || high + own > found.second) found.second = high + own;
  }
  return ranges_[node] = found;
}

Set SumOfLevels::at_most(NodeId node, std::size_t level, const Number& bound) {
  const auto [low, high] = range(node, level);
  if (low > bound) return {};
  if (high <= bound) return space_.forest().set(node);
  if (const auto known = results_.find(std::pair(node, bound)); known != results_.end()) return known->second;
  Forest::Branches branches;
  for (const auto [value, child] : space_.forest().edges(node))
    branches.emplace_back(value, at_most(child, level + 1, bound - part(level, value)));
  return results_[{node, bound}] = space_.forest().make(std::move(branches));
}

}  // namespace hone::mdd
