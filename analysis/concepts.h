#pragma once

#include <concepts>
#include <cstddef>
#include <vector>

#include <absl/functional/function_ref.h>

#include "hone/core/program.h"
#include "hone/core/relation.h"

namespace hone {

/// Receives results one at a time.
template <class T>
using Sink = absl::FunctionRef<void(T)>;

/// A non-empty set of concrete states. There is no bottom: an unreachable state is never made.
template <class S>
concept State = std::copyable<S>;

/// What a domain tracks. The default one tracks nothing.
template <class P>
concept Prec = std::regular<P>;

/// The precision of a domain that has nothing to refine.
struct NoPrec {
  bool operator==(const NoPrec&) const = default;
};

template <class A>
concept Action = std::copyable<A>;

/// An action that a solver can reason about. Deriving from `Relation` is the easy way to be one.
template <class A>
concept SymbolicAction = Action<A> && std::convertible_to<const A&, const Relation&>;

/// `init` covers every valuation, `post` covers every concrete successor, and `leq(a, b)` is a preorder
/// that holds only if b includes a.
template <class D, class A>
concept Domain = State<typename D::State> && Prec<typename D::Prec> && Action<A> &&
                 requires(D domain, const typename D::State& state, const typename D::Prec& precision,
                          const A& action, Sink<typename D::State> out) {
                   domain.init(precision, out);
                   domain.post(state, action, precision, out);
                   { domain.leq(state, state) } -> std::same_as<bool>;
                 };

/// What a spurious counterexample shows to be worth knowing at one of its states.
struct Hint {
  Term formula = kTrue;              ///< `true` if only the variables are known.
  std::vector<Term> variables = {};  ///< Includes those of the formula.
};

/// A domain that SMT-based CEGAR can refine: `formula` is a state's exact meaning, and `refine` returns
/// a precision that also tracks the hint.
template <class D, class A = Relation>
concept RefinableDomain = Domain<D, A> && requires(D domain, const typename D::State& state,
                                                   const typename D::Prec& precision, const Hint& hint) {
  { domain.formula(state) } -> std::same_as<Term>;
  { domain.refine(precision, hint) } -> std::same_as<typename D::Prec>;
};

/// Optional: `widen(ancestor, state, precision)` includes `state`, and takes finitely many values along
/// any path. It is applied to each state that has an ancestor at its location.
template <class D>
concept Widening = requires(D domain, const typename D::State& state, const typename D::Prec& precision) {
  { domain.widen(state, state, precision) } -> std::same_as<typename D::State>;
};

/// Optional: lets covering states be found by hashing. `shape` says what a state constrains, and `key`
/// hashes that part of any state: `leq(a, b)` implies `key(a, shape(b)) == key(b, shape(b))`.
template <class D>
concept Hashing = requires(D domain, const typename D::State& state, std::size_t shape) {
  { domain.shape(state) } -> std::same_as<std::size_t>;
  { domain.key(state, shape) } -> std::same_as<std::size_t>;
};

// These give every domain the optional operations.

template <class D>
typename D::State widen_in(D& domain, const typename D::State& ancestor, const typename D::State& state,
                           const typename D::Prec& precision) {
  if constexpr (Widening<D>) {
    return domain.widen(ancestor, state, precision);
  } else {
    return state;
  }
}

template <class D>
std::size_t shape_in(D& domain, const typename D::State& state) {
  if constexpr (Hashing<D>) {
    return domain.shape(state);
  } else {
    return 0;
  }
}

template <class D>
std::size_t key_in(D& domain, const typename D::State& state, std::size_t shape) {
  if constexpr (Hashing<D>) {
    return domain.key(state, shape);
  } else {
    return 0;
  }
}

/// Whether widening is worth the search for an ancestor. A wrapper answers for what it wraps.
template <class D>
bool widens(const D& domain) {
  if constexpr (requires { domain.widens(); }) {
    return domain.widens();
  } else {
    return Widening<D>;
  }
}

template <class A>
using MoveSink = absl::FunctionRef<void(const A& action, LocationId target)>;

/// The control structure of a model, which may be discovered on the fly. Locations are any numbers that it
/// likes, and `moves` gives a location's moves in the same order each time. Data starts out arbitrary.
template <class L>
concept Lts =
    Action<typename L::Action> && requires(L lts, LocationId location, MoveSink<typename L::Action> out) {
      { lts.initial() } -> std::convertible_to<LocationId>;
      { lts.is_error(location) } -> std::same_as<bool>;
      lts.moves(location, out);
    };

}  // namespace hone
