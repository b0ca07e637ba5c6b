#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

#include "hone/core/lts.h"

namespace hone {

namespace detail {
/// A near miss counts, so that `for_each_move` comes to report it.
template <class L, class S, class P>
concept LooksAtState = HasStateAwareMoves<L, S, P> || HasLongerMoves<L>;
}  // namespace detail

enum class Stepping : std::uint8_t {
  Alternate,   ///< A step of the first, then one of the second.
  Interleave,  ///< A step of either.
};

/// Two `Lts`s over shared data, as one. It is at an error where either is, and a move is accepting if it is
/// so for the one that moves. If an Lts has `is_within_step(location)`, it keeps the turn at such a location.
/// A part with state-aware moves sees its own location, and the state and the precision of the whole search.
template <Lts First, Lts Second>
class ProductLts {
  static constexpr bool kIsSymbolic = std::is_convertible_v<const typename First::Action&, const Relation&> &&
                                      std::is_convertible_v<const typename Second::Action&, const Relation&>;

 public:
  struct Action {
    std::variant<typename First::Action, typename Second::Action> move;
    bool is_accepting = false;

    operator const Relation&() const
      requires kIsSymbolic
    {
      return std::visit([](const auto& own) -> const Relation& { return own; }, move);
    }
    bool operator==(const Action& other) const
      requires std::equality_comparable<typename First::Action> &&
               std::equality_comparable<typename Second::Action>
    {
      return move == other.move;
    }
  };

  enum class Turn : std::uint8_t { OfFirst, OfSecond, OfEither };
  struct Place {
    LocationId first;
    LocationId second;
    Turn turn;

    auto operator<=>(const Place&) const = default;
  };

  /// Both must outlive it.
  ProductLts(First& first, Second& second, Stepping stepping)
      : first_(first), second_(second), stepping_(stepping) {
    number({first.initial(), second.initial(),
            stepping == Stepping::Alternate ? Turn::OfFirst : Turn::OfEither});
  }

  LocationId initial() const { return 0; }
  bool is_error(LocationId location) const {
    return first_.is_error(places_[location].first) || second_.is_error(places_[location].second);
  }
  bool is_accepting(const Action& action) const { return action.is_accepting; }

  /// Whether the two are of parts that take turns freely. They are independent if they also `commute`.
  bool are_concurrent(const Action& a, const Action& b) const {
    if (stepping_ != Stepping::Interleave || detail::MarksSteps<First> || detail::MarksSteps<Second>)
      return false;
    if (a.move.index() != b.move.index()) return true;
    return a.move.index() == 0 ? are_concurrent_in(first_, std::get<0>(a.move), std::get<0>(b.move))
                               : are_concurrent_in(second_, std::get<1>(a.move), std::get<1>(b.move));
  }

  void moves(LocationId location, MoveSink<Action> out)
    requires HasFullMoves<First> && HasFullMoves<Second>
  {
    compose(location, out);
  }

  template <class S, class P>
    requires detail::LooksAtState<First, S, P> || detail::LooksAtState<Second, S, P>
  void moves(LocationId location, const S& state, const P& precision, MoveSink<Action> out) {
    compose(location, out, state, precision);
  }

  /// Locations are numbered from 0, as `moves` meets them.
  std::size_t size() const { return places_.size(); }
  Place place(LocationId location) const { return places_[location]; }

 private:
  /// `view` is the abstract state and the precision, or nothing.
  void compose(LocationId location, MoveSink<Action> out, const auto&... view) {
    const Place from = places_[location];
    if (from.turn != Turn::OfSecond) {
      for_each_move(
          first_, from.first, view..., [&](const typename First::Action& action, LocationId target) {
            out(wrap<0>(first_, action, target),
                number({target, from.second, turn_after(first_, target, Turn::OfFirst, Turn::OfSecond)}));
          });
    }
    if (from.turn != Turn::OfFirst) {
      for_each_move(
          second_, from.second, view..., [&](const typename Second::Action& action, LocationId target) {
            out(wrap<1>(second_, action, target),
                number({from.first, target, turn_after(second_, target, Turn::OfSecond, Turn::OfFirst)}));
          });
    }
  }

  static bool are_concurrent_in(const auto& lts, const auto& a, const auto& b) {
    if constexpr (requires { lts.are_concurrent(a, b); }) {
      return lts.are_concurrent(a, b);
    } else {
      return false;
    }
  }

  template <std::size_t kSide, class L>
  static Action wrap(L& lts, const typename L::Action& action, LocationId target) {
    return {decltype(Action::move)(std::in_place_index<kSide>, action),
            is_accepting_move(lts, action, target)};
  }

  template <class L>
  Turn turn_after(L& lts, LocationId target, Turn own, Turn other) const {
    if constexpr (detail::MarksSteps<L>) {
      if (lts.is_within_step(target)) return own;
    }
    return stepping_ == Stepping::Alternate ? other : Turn::OfEither;
  }

  LocationId number(Place place) {
    const auto [known, is_new] = numbers_.try_emplace(place, static_cast<LocationId>(places_.size()));
    if (is_new) places_.push_back(place);
    return known->second;
  }

  First& first_;
  Second& second_;
  Stepping stepping_;
  std::vector<Place> places_;
  std::map<Place, LocationId> numbers_;
};

}  // namespace hone
