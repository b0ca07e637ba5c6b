#pragma once

#include <functional>
#include <string>
#include <tuple>
#include <utility>

#include "hone/checkers/property/detail/collection_rules.h"
#include "hone/checkers/property/detail/value_rules.h"

/// Says what kind of function a callable is. The types that these functions return are unspecified.
namespace hone::property {
namespace detail {

template <class R>
concept Rule = requires(const R& rule) {
  { rule.invariant() } -> std::same_as<Invariant>;
};

template <class Projection, Rule... Rules>
struct Contract {
  Projection projection;
  std::tuple<Rules...> rules;

  /// Says which part of the input is the collection: a pointer to a member, or a function of the input.
  template <class Part>
  Contract<Part, Rules...> over(Part part) const {
    return {std::move(part), rules};
  }
};

}  // namespace detail

/// Such as `contract(permutation(), idempotent())`, or `contract(subset()).over(&Query::rows)`.
template <detail::Rule... Invariants>
auto contract(Invariants... invariants) {
  return detail::Contract<std::identity, Invariants...>{{}, {std::move(invariants)...}};
}

/// The output's multiset equals the input's.
inline auto permutation() { return detail::Permutation{}; }

/// The output's multiset is contained in the input's.
inline auto subset() { return detail::Subset{}; }

inline auto length_preserving() { return detail::LengthPreserving{}; }

/// `length` is an integer, or a function from the whole input to one.
template <class Length>
auto length_equals(Length length) {
  return detail::LengthEquals<Length>{std::move(length)};
}

inline auto distinct_output() { return detail::DistinctOutput{}; }

/// Each element of the output satisfies `predicate`.
template <class Predicate>
auto output_predicate(Predicate predicate, std::string description = "each element satisfies the predicate") {
  return detail::OutputPredicate<Predicate>{std::move(predicate), std::move(description)};
}

/// The output is empty only if the input is.
inline auto non_empty_preserving() { return detail::NonEmptyPreserving{}; }

/// The output's groups, joined in order, give the input.
inline auto concatenation_preserving() { return detail::ConcatenationPreserving{}; }

/// Each group has from 1 to `length` elements: an integer, or a function from the whole input to one.
template <class Length>
auto chunk_max_length(Length length) {
  return detail::ChunkMaxLength<Length>{std::move(length)};
}

inline auto non_negative() { return detail::NonNegative{}; }

/// Both ends are included. Each is a number, or a function from the whole input to one.
template <class Lo, class Hi>
auto range_bound(Lo lo, Hi hi) {
  return detail::RangeBound<Lo, Hi>{std::move(lo), std::move(hi)};
}

/// f(f(x)) equals f(x).
inline auto idempotent() { return detail::Idempotent{}; }

/// f(f(x)) equals x.
inline auto involution() { return detail::Involution{}; }

/// decode(f(x)) equals x.
template <class Decode>
auto round_trip(Decode decode) {
  return detail::RoundTrip<Decode>{std::move(decode)};
}

/// The function does not throw. Without this, a trial in which it throws is skipped.
inline auto total() { return detail::Total{}; }

}  // namespace hone::property
