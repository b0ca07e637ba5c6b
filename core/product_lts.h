#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

#include "hone/core/program.h"

namespace hone {

/// Whether a move of an `Lts` is accepting. An Lts may say so of its actions, of its locations, of both or of
/// neither, by `is_accepting`. A run is a violation if it takes accepting moves for ever.
template <class L>
bool is_accepting_move(L& lts, const typename L::Action& action, LocationId target) {
  if constexpr (requires { lts.is_accepting(action); }) {
    if (lts.is_accepting(action)) return true;
  }
  if constexpr (requires { lts.is_accepting(target); }) return lts.is_accepting(target);
  return false;
}

enum class Stepping : std::uint8_t {
  Alternate,   ///< A step of the first, then one of the second.
  Interleave,  ///< A step of either.
};

/// Two `Lts`s over shared data, as one. It is at an error where either is, and a move is accepting if it is
/// so for the one that moves. If an Lts has `is_within_step(location)`, it keeps the turn at such a location.
template <class First, class Second>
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

  template <class Out>
  void moves(LocationId location, Out&& out) {
    const Place from = places_[location];
    if (from.turn != Turn::OfSecond) {
      first_.moves(from.first, [&](const typename First::Action& action, LocationId target) {
        out(wrap<0>(first_, action, target),
            number({target, from.second, turn_after(first_, target, Turn::OfFirst, Turn::OfSecond)}));
      });
    }
    if (from.turn != Turn::OfFirst) {
      second_.moves(from.second, [&](const typename Second::Action& action, LocationId target) {
        out(wrap<1>(second_, action, target),
            number({from.first, target, turn_after(second_, target, Turn::OfSecond, Turn::OfFirst)}));
      });
    }
  }

  /// Locations are numbered from 0, as `moves` meets them.
  std::size_t size() const { return places_.size(); }
  Place place(LocationId location) const { return places_[location]; }

 private:
  template <std::size_t kSide, class L>
  static Action wrap(L& lts, const typename L::Action& action, LocationId target) {
    return {decltype(Action::move)(std::in_place_index<kSide>, action),
            is_accepting_move(lts, action, target)};
  }

  template <class L>
  Turn turn_after(L& lts, LocationId target, Turn own, Turn other) const {
    if constexpr (requires { lts.is_within_step(target); }) {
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
