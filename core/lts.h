#pragma once

#include <concepts>
#include <type_traits>

#include <absl/functional/function_ref.h>

#include "hone/core/member_probe.h"
#include "hone/core/program.h"

namespace hone {

template <class A>
using MoveSink = absl::FunctionRef<void(const A& action, LocationId target)>;

/// `moves(location, out)` gives every move of a location, in the same order each time.
template <class L>
concept HasFullMoves =
    requires(L lts, LocationId location, MoveSink<typename L::Action> out) { lts.moves(location, out); };

/// `moves(location, state, precision, out)` gives the moves to explore from one abstract state. Each must be
/// a step of the model from every concrete state in `state`. It may leave out those that are impossible
/// there, and those that a reduction shows to be needless under the precision.
template <class L, class S, class P>
concept HasStateAwareMoves =
    requires(L lts, LocationId location, const S& state, const P& precision,
             MoveSink<typename L::Action> out) { lts.moves(location, state, precision, out); };

namespace detail {

HONE_MEMBER_PROBE(NamesMoves, moves);
HONE_MEMBER_PROBE(NamesIsAccepting, is_accepting);
HONE_MEMBER_PROBE(NamesIsWithinStep, is_within_step);

struct AnyArgument {
  template <class T>
  operator T&() const;
};

/// Some `moves` takes more than a location and a sink.
template <class L>
concept HasLongerMoves =
    requires(L lts, AnyArgument any, MoveSink<typename L::Action> out) { lts.moves(any, any, out); } ||
    requires(L lts, AnyArgument any, MoveSink<typename L::Action> out) { lts.moves(any, any, any, out); } ||
    requires(L lts, AnyArgument any, MoveSink<typename L::Action> out) { lts.moves(any, out, any, any); } ||
    requires(L lts, AnyArgument any, MoveSink<typename L::Action> out) {
      lts.moves(any, any, any, any, out);
    };

template <class L, class T>
concept MarksAccepting = requires(L lts, const T& marked) { static_cast<bool>(lts.is_accepting(marked)); };

template <class L>
concept MarksSteps =
    requires(L lts, const LocationId& location) { static_cast<bool>(lts.is_within_step(location)); };

template <class L>
struct OptionalLtsMembers : std::true_type {
  static_assert(!NamesIsAccepting<L> || MarksAccepting<L, typename L::Action> ||
                    MarksAccepting<L, LocationId>,
                "an Lts's is_accepting must be public, and be bool is_accepting(const Action&) or "
                "bool is_accepting(LocationId)");
  static_assert(!NamesIsWithinStep<L> || MarksSteps<L>,
                "an Lts's is_within_step must be public, and be bool is_within_step(LocationId)");
};

}  // namespace detail

/// The control structure of a model, which may be discovered on the fly. Locations are any numbers that it
/// likes, and data starts out arbitrary. It has full moves, state-aware moves, or both.
template <class L>
concept Lts = std::copyable<typename L::Action> &&
              requires(L lts, LocationId location) {
                { lts.initial() } -> std::convertible_to<LocationId>;
                { lts.is_error(location) } -> std::same_as<bool>;
              } && (HasFullMoves<L> || detail::NamesMoves<L> || detail::HasLongerMoves<L>) &&
              detail::OptionalLtsMembers<L>::value;

/// The moves of a location, for whatever has no abstract state to show.
template <Lts L>
void for_each_move(L& lts, LocationId location, MoveSink<typename L::Action> out) {
  static_assert(HasFullMoves<L>, "this needs an Lts with a public moves(LocationId, MoveSink<Action>)");
  if constexpr (HasFullMoves<L>) lts.moves(location, out);
}

/// The moves to explore from an abstract state. Every search asks an Lts this way.
template <Lts L, class S, class P>
void for_each_move(L& lts, LocationId location, const S& state, const P& precision,
                   MoveSink<typename L::Action> out) {
  if constexpr (HasStateAwareMoves<L, S, P>) {
    lts.moves(location, state, precision, out);
  } else {
    static_assert(!detail::HasLongerMoves<L>,
                  "an Lts's state-aware moves must be moves(LocationId, const State&, const Prec&, "
                  "MoveSink<Action>), with the State and the Prec of the abstractor that explores it");
    for_each_move(lts, location, out);
  }
}

/// Whether a move of an `Lts` is accepting. An Lts may say so of its actions, of its locations, of both or of
/// neither, by `is_accepting`. A run is a violation if it takes accepting moves for ever.
template <Lts L>
bool is_accepting_move(L& lts, const typename L::Action& action, LocationId target) {
  if constexpr (detail::MarksAccepting<L, typename L::Action>) {
    if (lts.is_accepting(action)) return true;
  }
  if constexpr (detail::MarksAccepting<L, LocationId>) return lts.is_accepting(target);
  return false;
}

}  // namespace hone
