#include "hone/solver/arithmetic/simplex.h"

#include <algorithm>

namespace hone::arithmetic {
namespace {

auto place_in(auto& sum, Quantity quantity) {
  return std::ranges::lower_bound(sum, quantity, {}, &Summand::quantity);
}

bool breaks(const Amount& value, const Bound* bound) {
  return bound != nullptr && (bound->is_upper ? value > bound->limit : value < bound->limit);
}

/// Moves `sum + factor * other` into `result`, and tells of each quantity that comes or goes.
void merge(Sum& sum, const Rational& factor, const Sum& other, Sum& result, auto on_change) {
  result.clear();
  auto own = sum.begin();
  for (const Summand& added : other) {
    for (; own != sum.end() && own->quantity < added.quantity; ++own) result.push_back(std::move(*own));
    if (own == sum.end() || own->quantity != added.quantity) {
      result.push_back({added.quantity, factor * added.factor});
      on_change(added.quantity, true);
      continue;
    }
    own->factor.add_product(factor, added.factor);
    own->factor.is_zero() ? on_change(added.quantity, false) : result.push_back(std::move(*own));
    ++own;
  }
  std::move(own, sum.end(), std::back_inserter(result));
}

}  // namespace

Sum plus(Sum sum, const Rational& factor, const Sum& other) {
  if (factor.is_zero()) return sum;
  Sum result;
  result.reserve(sum.size() + other.size());
  merge(sum, factor, other, result, [](Quantity /*quantity*/, bool /*comes*/) {});
  return result;
}

Quantity Simplex::add_variable() {
  states_.emplace_back();
  values_.emplace_back();
  definitions_.emplace_back();
  uses_.emplace_back();
  rows_.emplace_back();
  columns_.emplace_back();
  return static_cast<Quantity>(states_.size() - 1);
}

Quantity Simplex::add_sum(Sum sum) {
  const Quantity name = add_variable();
  for (const Summand& summand : sum) uses_[summand.quantity].push_back(name);
  definitions_[name] = std::move(sum);
  states_[name].is_basic = true;
  return name;
}

Amount Simplex::value(Quantity quantity) const {
  if (!states_[quantity].is_basic || definitions_[quantity].empty()) return values_[quantity];
  Amount total;
  for (const Summand& summand : definitions_[quantity])
    total.add_product(summand.factor, values_[summand.quantity]);
  return total;
}

void Simplex::suspect(Quantity quantity) {
  State& state = states_[quantity];
  if (state.is_suspect || !state.is_basic || (state.bounds[0] == nullptr && state.bounds[1] == nullptr))
    return;
  state.is_suspect = true;
  suspects_.push(quantity);
}

void Simplex::note_move(Quantity quantity) {
  if (!std::exchange(states_[quantity].has_moved, true)) moved_.push_back(quantity);
}

void Simplex::move(Quantity independent, const Amount& change) {
  values_[independent].add_product(1, change);
  note_move(independent);
  for (const Quantity basic : columns_[independent]) {
    values_[basic].add_product(place_in(rows_[basic], independent)->factor, change);
    note_move(basic);
  }
}

bool Simplex::impose(const Bound& bound) {
  State& state = states_[bound.quantity];
  const Bound*& same = state.bounds[bound.is_upper ? 1 : 0];
  if (same != nullptr && !breaks(same->limit, &bound)) return true;
  if (const Bound* opposite = state.bounds[bound.is_upper ? 0 : 1]; breaks(bound.limit, opposite)) {
    conflict_ = {{&bound, 1}, {opposite, 1}};
    return false;
  }
  trail_.emplace_back(&bound, std::exchange(same, &bound));
  if (state.is_basic) {
    suspect(bound.quantity);
  } else if (breaks(values_[bound.quantity], &bound)) {
    move(bound.quantity, bound.limit - values_[bound.quantity]);
  }
  return true;
}

void Simplex::undo(std::size_t mark) {
  for (; trail_.size() > mark; trail_.pop_back()) {
    const auto& [bound, replaced] = trail_.back();
    states_[bound->quantity].bounds[bound->is_upper ? 1 : 0] = replaced;
  }
}

bool Simplex::check(const Budget& budget) {
  // Bland's rule ends every search, but is slow.
  const std::size_t free_choices = 200 + (trail_.size() / 2);
  constexpr std::size_t between_polls = 64;
  for (std::size_t repairs = 1;;) {
    for (const Quantity variable : moved_) {
      states_[variable].has_moved = false;
      suspect(variable);
      for (const Quantity sum : uses_[variable]) suspect(sum);
    }
    moved_.clear();
    if (suspects_.empty()) return true;
    const Quantity quantity = suspects_.top();
    State& state = states_[quantity];
    const Amount now = value(quantity);
    const Bound* broken = breaks(now, state.bounds[0])   ? state.bounds[0]
                          : breaks(now, state.bounds[1]) ? state.bounds[1]
                                                         : nullptr;
    if (broken != nullptr && ++repairs % between_polls == 0) budget.poll();
    if (broken != nullptr && !repair(*broken, now, repairs > free_choices)) return false;
    state.is_suspect = false;
    suspects_.pop();
  }
}

Sum Simplex::row_of_sum(Quantity sum) const {
  Sum row;
  for (const Summand& summand : definitions_[sum]) {
    if (!states_[summand.quantity].is_basic) row.push_back(summand);
  }
  for (const Summand& summand : definitions_[sum]) {
    if (states_[summand.quantity].is_basic)
      row = plus(std::move(row), summand.factor, rows_[summand.quantity]);
  }
  return row;
}

bool Simplex::repair(const Bound& broken, const Amount& value, bool by_order) {
  const Quantity leaving = broken.quantity;
  Sum row = definitions_[leaving].empty() ? rows_[leaving] : row_of_sum(leaving);
  const auto obstacle = [&](const Summand& summand) {
    return bound(summand.quantity, (summand.factor.sign() > 0) != broken.is_upper);
  };
  const Summand* best = nullptr;
  std::pair<bool, std::size_t> least_cost;
  for (const Summand& summand : row) {
    const Bound* limit = obstacle(summand);
    if (limit != nullptr && values_[summand.quantity] == limit->limit) continue;
    // What has no bound in its way needs no repair after this one.
    const std::pair cost(limit != nullptr,
                         columns_[summand.quantity].size() + uses_[summand.quantity].size() / 8);
    if (best == nullptr || cost < least_cost) std::tie(best, least_cost) = std::pair(&summand, cost);
    if (by_order) break;
  }
  if (best == nullptr) {
    conflict_ = {{&broken, 1}};
    for (const Summand& summand : row) conflict_.push_back({obstacle(summand), summand.factor.abs()});
    return false;
  }
  const Quantity entering = best->quantity;
  move(entering, (broken.limit - value) / best->factor);
  values_[leaving] = broken.limit;
  pivot(leaving, std::move(row), entering);
  return true;
}

void Simplex::leave_column(Quantity column, Quantity basic) {
  std::vector<Quantity>& rows = columns_[column];
  *std::ranges::find(rows, basic) = rows.back();
  rows.pop_back();
}

void Simplex::pivot(Quantity leaving, Sum row, Quantity entering) {
  for (const Summand& summand : std::exchange(rows_[leaving], {})) leave_column(summand.quantity, leaving);
  const auto place = place_in(row, entering);
  const Rational scale = Rational(-1) / place->factor;
  row.erase(place);
  row.insert(place_in(row, leaving), {leaving, -1});
  for (Summand& summand : row) summand.factor = summand.factor * scale;
  for (const Quantity basic : columns_[entering]) substitute(basic, entering, row);
  columns_[entering].clear();
  states_[leaving].is_basic = false;
  states_[entering].is_basic = true;
  if (!definitions_[entering].empty()) return;
  for (const Summand& summand : row) columns_[summand.quantity].push_back(entering);
  rows_[entering] = std::move(row);
}

void Simplex::substitute(Quantity basic, Quantity replaced, const Sum& replacement) {
  Sum& row = rows_[basic];
  const auto place = place_in(row, replaced);
  const Rational factor = std::move(place->factor);
  row.erase(place);
  merge(row, factor, replacement, merged_, [&](Quantity column, bool comes) {
    comes ? columns_[column].push_back(basic) : leave_column(column, basic);
  });
  row.swap(merged_);
}

Rational Simplex::tiny_size() const {
  Rational size = 1;
  for (const auto& [bound, replaced] : trail_) {
    const Amount room =
        bound->is_upper ? bound->limit - value(bound->quantity) : value(bound->quantity) - bound->limit;
    // A power of two keeps the numbers of a model short.
    while (room.tiny.sign() < 0 && room.whole < -room.tiny * size) size = size / 2;
  }
  return size;
}

}  // namespace hone::arithmetic
