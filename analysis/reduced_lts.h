#pragma once

#include <algorithm>
#include <any>
#include <map>
#include <set>
#include <vector>

#include "hone/core/budget.h"
#include "hone/core/diagnostics.h"
#include "hone/core/graph.h"
#include "hone/core/lts.h"
#include "hone/core/walk.h"

namespace hone {

/// Whether neither step writes a variable that the other uses, among those that `is_tracked` accepts.
bool commute(
    const Context& ctx, const Relation& a, const Relation& b,
    absl::FunctionRef<bool(Term)> is_tracked = [](Term /*variable*/) { return true; });

/// Asks the Lts itself.
template <Lts L>
struct OwnIndependence {
  L* lts;

  template <class... Arguments>
  auto operator()(const Arguments&... arguments) const -> decltype(lts->are_independent(arguments...)) {
    return lts->are_independent(arguments...);
  }
};

namespace detail {

/// Persistent sets and sleep sets (Godefroid, 1996) on a finite graph of locations, whose actions are
/// numbers.
class Reduction {
 public:
  using ActionId = std::uint32_t;
  using Independence = absl::FunctionRef<bool(ActionId, ActionId)>;
  struct Move {
    ActionId action;
    std::uint32_t target;
  };
  /// A location, and the actions that need not be taken from it, as an earlier branch has taken them.
  using Place = std::pair<std::uint32_t, std::set<ActionId>>;

  /// Location 0 is the initial one. `guards` has that of each action, or nothing where it is not known.
  Reduction(const Context& ctx, std::vector<std::vector<Move>> moves,
            std::vector<std::optional<Term>> guards);

  std::vector<std::pair<ActionId, Place>> moves(const Place& from, Independence independent,
                                                const Budget& budget) const;

 private:
  std::set<ActionId> persistent_set(const Place& from, Independence independent, const Budget& budget) const;
  std::optional<ActionId> first_step_to_conflict(std::uint32_t start, const std::set<ActionId>& chosen,
                                                 Independence independent) const;
  std::set<ActionId> sure_to_move(const Place& from, ActionId action) const;

  const Context* ctx_;
  std::vector<std::vector<Move>> moves_;
  std::vector<std::optional<Term>> guards_;
  std::vector<std::uint32_t> ranks_;
};

}  // namespace detail

/// An `Lts` under partial-order reduction: it reaches an error exactly if the given one does, on fewer paths.
///
/// `independent(a, b)` says that neither action enables or disables the other, and that both orders lead to
/// the same location and state. If it takes the precision as a third argument, that need hold only of what
/// the precision tracks. Actions are told apart by `==`. Accepting moves are not kept.
template <Lts L, class Independent = OwnIndependence<L>>
  requires HasFullMoves<L> && std::equality_comparable<typename L::Action>
class ReducedLts {
 public:
  using Action = typename L::Action;

  /// It follows all moves at once, and throws `Unsupported` past a million locations. The arguments must
  /// outlive it.
  ReducedLts(L& lts, const Context& ctx, const Budget& budget, Independent independent)
      : lts_(lts), budget_(budget), independent_(std::move(independent)), reduction_(explore(ctx)) {
    number({0, {}});
  }
  ReducedLts(L& lts, const Context& ctx, const Budget& budget) : ReducedLts(lts, ctx, budget, {&lts}) {}

  LocationId initial() const { return 0; }
  bool is_error(LocationId location) const { return lts_.is_error(original(location)); }
  LocationId original(LocationId location) const { return originals_[places_[location].first]; }

  void moves(LocationId location, MoveSink<Action> out)
    requires std::predicate<Independent&, const Action&, const Action&>
  {
    emit(location, fixed_, out);
  }

  template <class S, class P>
    requires std::predicate<Independent&, const Action&, const Action&, const P&>
  void moves(LocationId location, const S& /*state*/, const P& precision, MoveSink<Action> out) {
    if (const P* last = std::any_cast<P>(&last_precision_); last == nullptr || *last != precision) {
      last_precision_ = precision;
      of_precision_ = {};
    }
    emit(location, of_precision_, out, precision);
  }

 private:
  using Reduction = detail::Reduction;
  using ActionId = Reduction::ActionId;
  struct Cache {
    absl::flat_hash_map<std::pair<ActionId, ActionId>, bool> independence;
    std::map<LocationId, std::vector<std::pair<ActionId, Reduction::Place>>> moves;
  };

  Reduction explore(const Context& ctx) {
    constexpr std::size_t most = 1'000'000;
    originals_ = {lts_.initial()};
    std::map<LocationId, std::uint32_t> numbers{{originals_[0], 0}};
    std::vector<std::vector<Reduction::Move>> moves;
    while (moves.size() < originals_.size()) {
      budget_.poll();
      if (moves.size() == most) throw Unsupported("the reduction of an Lts with over a million locations");
      const LocationId source = originals_[moves.size()];
      moves.emplace_back();
      if (lts_.is_error(source)) continue;
      lts_.moves(source, [&](const Action& action, LocationId target) {
        const auto [known, is_new] = numbers.try_emplace(target, originals_.size());
        if (is_new) originals_.push_back(target);
        const auto id = static_cast<ActionId>(std::ranges::find(actions_, action) - actions_.begin());
        if (id == actions_.size()) actions_.push_back(action);
        moves.back().push_back({id, known->second});
      });
    }
    std::vector<std::optional<Term>> guards(actions_.size());
    if constexpr (std::convertible_to<const Action&, const Relation&>) {
      std::ranges::transform(actions_, guards.begin(), [](const Relation& step) { return step.guard(); });
    }
    return {ctx, std::move(moves), std::move(guards)};
  }

  void emit(LocationId location, Cache& cache, MoveSink<Action> out, const auto&... precision) {
    const auto independent = [&](ActionId a, ActionId b) {
      const auto [known, is_new] = cache.independence.try_emplace(std::minmax(a, b));
      if (is_new) known->second = a != b && independent_(actions_[a], actions_[b], precision...);
      return known->second;
    };
    if (!cache.moves.contains(location))
      cache.moves.emplace(location, reduction_.moves(places_[location], independent, budget_));
    for (const auto& [action, target] : cache.moves.at(location)) out(actions_[action], number(target));
  }

  LocationId number(const Reduction::Place& place) {
    const auto [known, is_new] = numbers_.try_emplace(place, places_.size());
    if (is_new) places_.push_back(place);
    return known->second;
  }

  L& lts_;
  const Budget& budget_;
  Independent independent_;
  std::vector<LocationId> originals_;
  std::vector<Action> actions_;
  Reduction reduction_;
  std::vector<Reduction::Place> places_;
  std::map<Reduction::Place, LocationId> numbers_;
  Cache fixed_;
  Cache of_precision_;
  std::any last_precision_;
};

}  // namespace hone
