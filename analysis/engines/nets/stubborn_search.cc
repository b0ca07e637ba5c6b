#include "hone/analysis/engines/nets/stubborn_search.h"

#include <algorithm>
#include <set>

#include "hone/core/diagnostics.h"

namespace hone::nets {

StubbornSearch::StubbornSearch(Context& ctx, const CounterSystem& net, Term goal, const Budget& budget)
    : net_(net),
      budget_(budget),
      game_(ctx, net),
      goal_(game_.watch(goal)),
      makers_(2 * game_.gate_count()),
      dependants_(makers_.size()),
      broken_(net.transitions.size()),
      gate_stamps_(game_.gate_count()),
      literal_stamps_(makers_.size()),
      transition_stamps_(net.transitions.size()) {
  for (std::uint32_t id = 0; id < net.transitions.size(); ++id) {
    guards_.push_back(game_.watch(net.transitions[id].guard));
    index_effects(id);
    index_guard(id);
  }
}

void StubbornSearch::index_effects(std::uint32_t transition) {
  std::map<Gate, Number> effects;
  for (const auto [place, amount, resets] : net_.transitions[transition].changes) {
    if (resets) throw Unsupported("a reset arc, for stubborn sets");
    for (const auto [gate, weight] : game_.readers(place)) effects[gate] += Number(weight) * amount;
  }
  for (const auto& [gate, effect] : effects) {
    if (effect == 0) continue;
    makers_[literal(gate, effect < 0)].push_back(transition);
    broken_[transition].push_back(literal(gate, effect > 0));
  }
}

void StubbornSearch::index_guard(std::uint32_t transition) {
  std::set<Literal> seen;
  for (std::vector<std::pair<Gate, bool>> open{{guards_[transition], true}}; !open.empty();) {
    const auto [gate, value] = open.back();
    open.pop_back();
    if (!seen.insert(literal(gate, value)).second) continue;
    if (game_.kind(gate) == TokenGame::Kind::Comparison)
      dependants_[literal(gate, value)].push_back(transition);
    for (const Gate input : game_.inputs(gate))
      open.emplace_back(input, value != (game_.kind(gate) == TokenGame::Kind::None));
  }
}

/// Of a gate whose value any one such input settles.
StubbornSearch::Gate StubbornSearch::cheapest_reason(Gate gate) const {
  const auto cost = [&](Gate input) -> std::size_t {
    if (game_.holds(input) != game_.holds(gate)) return SIZE_MAX;
    if (gate_stamps_[input] == stamp_) return 0;
    if (game_.kind(input) != TokenGame::Kind::Comparison) return SIZE_MAX - 1;
    return std::ranges::count_if(makers_[literal(input, !game_.holds(input))],
                                 [&](std::uint32_t id) { return transition_stamps_[id] != stamp_; });
  };
  std::pair<std::size_t, Gate> best{SIZE_MAX, gate};
  for (const Gate input : game_.inputs(gate)) best = std::min(best, {cost(input), input});
  return best.second;
}

/// Includes enough transitions that the others cannot change the gate's value.
void StubbornSearch::keep_value(Gate gate) {
  for (std::vector<Gate> open{gate}; !open.empty();) {
    gate = open.back();
    open.pop_back();
    if (std::exchange(gate_stamps_[gate], stamp_) == stamp_) continue;
    const TokenGame::Kind kind = game_.kind(gate);
    if (kind == TokenGame::Kind::Comparison) {
      include(makers_[literal(gate, !game_.holds(gate))]);
    } else if (kind == TokenGame::Kind::None || (kind == TokenGame::Kind::All) == game_.holds(gate)) {
      std::ranges::copy(game_.inputs(gate), std::back_inserter(open));
    } else {
      open.push_back(cheapest_reason(gate));
    }
  }
}

void StubbornSearch::include(std::span<const std::uint32_t> transitions) {
  for (const std::uint32_t id : transitions) {
    if (std::exchange(transition_stamps_[id], stamp_) != stamp_) members_.push_back(id);
  }
}

/// Those that are nearest to the goal come last.
Firings StubbornSearch::stubborn_set() {
  ++stamp_;
  members_.clear();
  keep_value(goal_);
  Firings enabled;
  for (std::size_t next = 0; next < members_.size() && enabled.size() < game_.enabled().size(); ++next) {
    const std::uint32_t id = members_[next];
    if (!game_.holds(guards_[id])) {
      keep_value(guards_[id]);
      continue;
    }
    enabled.push_back(id);
    for (const Literal broken : broken_[id]) {
      if (std::exchange(literal_stamps_[broken], stamp_) != stamp_) include(dependants_[broken]);
    }
  }
  std::ranges::reverse(enabled);
  return enabled;
}

Result<TransitionSystem> StubbornSearch::check() {
  // The certifier keeps each marking, and visits each gate in it.
  constexpr std::size_t most_work = 100'000'000;
  constexpr std::size_t most_steps = 2'000'000;
  const std::size_t most_markings = most_work / (net_.places.size() + game_.gate_count());
  if (seen_.insert(game_.hash()).second && !game_.holds(goal_)) path_.push_back({0, stubborn_set()});
  while (!path_.empty() && !game_.holds(goal_)) {
    if (seen_.size() > most_markings || steps_.size() > most_steps)
      return Unknown{"no progress: stubborn sets leave too many markings"};
    if (steps_.size() % 64 == 0) budget_.poll();
    Frame& frame = path_.back();
    if (frame.untried.empty()) {
      path_.pop_back();
      if (!path_.empty()) game_.undo();
      continue;
    }
    const std::uint32_t id = frame.untried.back();
    frame.untried.pop_back();
    steps_.push_back({frame.marking, id});
    if (!seen_.insert(game_.hash_after(id)).second) continue;
    game_.fire(id);
    if (!game_.holds(goal_)) path_.push_back({static_cast<std::uint32_t>(seen_.size() - 1), stubborn_set()});
  }
  if (game_.holds(goal_)) return Unsafe<Run>{net_.run_of(game_.path())};
  return Safe<TransitionSystem::Invariant>{{.formula = kTrue, .stubborn_steps = steps_}};
}

}  // namespace hone::nets
