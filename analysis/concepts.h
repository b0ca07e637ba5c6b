#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "hone/core/lts.h"
#include "hone/core/member_probe.h"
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

/// Optional: `merge(state, other, precision)` joins two states at one location into one that is above both
/// by `leq`, or gives nothing to keep them apart. The joined state is explored in place of `state`.
template <class D>
concept Merging = requires(D domain, const typename D::State& state, const typename D::Prec& precision) {
  { domain.merge(state, state, precision) } -> std::same_as<std::optional<typename D::State>>;
};

namespace detail {

HONE_MEMBER_PROBE(NamesWiden, widen);
HONE_MEMBER_PROBE(NamesShape, shape);
HONE_MEMBER_PROBE(NamesKey, key);
HONE_MEMBER_PROBE(NamesMerge, merge);

template <class D>
struct OptionalDomainMembers : std::true_type {
  static_assert(!NamesWiden<D> || Widening<D>,
                "a domain's widen must be public, and be "
                "State widen(const State& ancestor, const State& state, const Prec&)");
  static_assert(!(NamesShape<D> || NamesKey<D>) || Hashing<D>,
                "a domain's shape and key must both be public, and be std::size_t shape(const State&) and "
                "std::size_t key(const State&, std::size_t shape)");
  static_assert(!NamesMerge<D> || Merging<D>,
                "a domain's merge must be public, and be "
                "std::optional<State> merge(const State& state, const State& other, const Prec&)");
};

}  // namespace detail

/// `init` covers every valuation, `post` covers every concrete successor, and `leq(a, b)` is a preorder
/// that holds only if b includes a. An optional member with another signature is a compile error.
template <class D, class A>
concept Domain = State<typename D::State> && Prec<typename D::Prec> && Action<A> &&
                 requires(D domain, const typename D::State& state, const typename D::Prec& precision,
                          const A& action, Sink<typename D::State> out) {
                   domain.init(precision, out);
                   domain.post(state, action, precision, out);
                   { domain.leq(state, state) } -> std::same_as<bool>;
                 } &&
                 detail::OptionalDomainMembers<D>::value;

/// What a spurious counterexample shows to be worth knowing at one of its states.
struct Hint {
  Term formula = kTrue;              ///< `true` if only the variables are known.
  std::vector<Term> variables = {};  ///< Includes those of the formula.
};

/// A hint with the name of the location where it was learnt. Refining by a list of them rebuilds a precision.
struct LocatedHint {
  std::string location;
  Hint hint;
};

/// A domain that SMT-based CEGAR can refine: `formula` is a state's exact meaning, and `refine` returns
/// a precision that also tracks the hint.
template <class D, class A = Relation>
concept RefinableDomain = Domain<D, A> && requires(D domain, const typename D::State& state,
                                                   const typename D::Prec& precision, const Hint& hint) {
  { domain.formula(state) } -> std::same_as<Term>;
  { domain.refine(precision, hint) } -> std::same_as<typename D::Prec>;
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

/// Equal states always merge, so a product joins two states if they agree in the parts that do not merge.
template <class D>
std::optional<typename D::State> merge_in(D& domain, const typename D::State& state,
                                          const typename D::State& other, const typename D::Prec& precision) {
  if constexpr (Merging<D>) {
    if (auto joined = domain.merge(state, other, precision)) return joined;
  }
  if (domain.leq(state, other) && domain.leq(other, state)) return state;
  return std::nullopt;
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

/// Whether merging is worth the search for a partner. A wrapper answers for what it wraps.
template <class D>
bool merges(const D& domain) {
  if constexpr (requires { domain.merges(); }) {
    return domain.merges();
  } else {
    return Merging<D>;
  }
}

}  // namespace hone
