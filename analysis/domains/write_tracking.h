#pragma once

#include <algorithm>
#include <compare>
#include <optional>
#include <vector>

#include "hone/analysis/concepts.h"
#include "hone/analysis/domains/sorted_terms.h"

namespace hone {

/// `memory[address] = value` holds. Both terms are over the current state.
struct Write {
  Term memory;
  Term address;
  Term value;
  auto operator<=>(const Write&) const = default;
};

namespace detail {
Term formula_of(Context& ctx, const std::vector<Write>& writes);
/// The writes to the `tracked` arrays that still stand after the action, in order. `known` holds before it.
std::vector<Write> writes_after(Context& ctx, const Relation& action, Term known,
                                const std::vector<Write>& writes, const SortedTerms& tracked);
}  // namespace detail

/// Pointer tracking: adds to any domain the writes to memory that are known to stand, and lets it see them.
/// Memory is array variables, and a pointer is an index. Refinement says which arrays to track.
template <RefinableDomain D>
class WriteTracking {
 public:
  struct State {
    typename D::State inner;
    std::vector<Write> writes;
  };
  struct Prec {
    typename D::Prec inner;
    SortedTerms arrays;
    bool operator==(const Prec&) const = default;
  };

  WriteTracking(Context& ctx, D inner) : ctx_(&ctx), inner_(std::move(inner)) {}

  void init(const Prec& precision, Sink<State> out) {
    inner_.init(precision.inner, [&](typename D::State first) { out({std::move(first), {}}); });
  }

  void post(const State& state, const Relation& action, const Prec& precision, Sink<State> out) {
    const Term known = precision.arrays.size() == 0 ? kTrue : inner_.formula(state.inner);
    const auto writes = detail::writes_after(*ctx_, action, known, state.writes, precision.arrays);
    inner_.post(state.inner, action.with_given(*ctx_, detail::formula_of(*ctx_, state.writes)),
                precision.inner, [&](typename D::State next) { out({std::move(next), writes}); });
  }

  bool leq(const State& state, const State& other) {
    return std::ranges::includes(state.writes, other.writes) && inner_.leq(state.inner, other.inner);
  }
  Term formula(const State& state) {
    return ctx_->all({inner_.formula(state.inner), detail::formula_of(*ctx_, state.writes)});
  }
  Prec refine(Prec precision, const Hint& hint) {
    for (const Term variable : hint.variables) {
      if (ctx_->sort(variable).is_array()) precision.arrays.insert(variable);
    }
    precision.inner = inner_.refine(precision.inner, hint);
    return precision;
  }

  bool widens() const { return hone::widens(inner_); }
  State widen(const State& ancestor, const State& state, const Prec& precision) {
    return {widen_in(inner_, ancestor.inner, state.inner, precision.inner), state.writes};
  }
  bool merges() const { return hone::merges(inner_); }
  /// States that know of different writes stay apart.
  std::optional<State> merge(const State& state, const State& other, const Prec& precision) {
    if (state.writes != other.writes) return std::nullopt;
    auto joined = merge_in(inner_, state.inner, other.inner, precision.inner);
    return joined ? std::optional(State{std::move(*joined), state.writes}) : std::nullopt;
  }
  std::size_t shape(const State& state) { return shape_in(inner_, state.inner); }
  std::size_t key(const State& state, std::size_t shape) { return key_in(inner_, state.inner, shape); }

 private:
  Context* ctx_;
  D inner_;
};

}  // namespace hone
