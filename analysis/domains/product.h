#pragma once

#include <array>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include <absl/hash/hash.h>

#include "hone/analysis/concepts.h"

namespace hone {

/// The reduction that shares nothing. Derive from it and hide what you need.
///
/// A product's `post` passes the action through `inform_before` for the old state of each component. Then
/// the components step in turn, and each one's successor passes it through `inform_after` for the next.
/// Last, `reduce` may tighten the tuple of successors, and returns false if it is empty.
struct Independent {
  template <class A>
  static A inform_before(A action, auto& /*domain*/, const auto& /*state*/) {
    return action;
  }
  template <class A>
  static A inform_after(A action, auto& /*domain*/, const auto& /*successor*/) {
    return action;
  }
  static bool reduce(auto& /*states*/) { return true; }
};

/// Each component steps knowing the formulas of all old states, and of the successors found before its own.
/// An action that only converts to a `Relation`, as that of a `ProductLts` does, reaches them as that
/// relation.
class Joint : public Independent {
 public:
  template <class A>
  using Informed = std::conditional_t<std::derived_from<A, Relation>, A, Relation>;

  explicit Joint(Context& ctx) : ctx_(&ctx) {}

  template <SymbolicAction A>
  Informed<A> inform_before(const A& action, auto& domain, const auto& state) const {
    return given<Informed<A>>(action, domain.formula(state));
  }
  template <SymbolicAction A>
  Informed<A> inform_after(const A& action, auto& domain, const auto& successor) const {
    const Relation& relation = action;
    return given<Informed<A>>(action, relation.after(*ctx_)(domain.formula(successor)));
  }

 private:
  template <class A>
  A given(A action, Term fact) const {
    Relation& relation = action;
    relation = relation.with_given(*ctx_, fact);
    return action;
  }

  Context* ctx_;
};

/// The product of any number of domains. There is no default reduction: a product that shares nothing is
/// rarely what is wanted, so it has to be asked for.
template <class Reduction, class... Ds>
class Product {
 public:
  using State = std::tuple<typename Ds::State...>;
  using Prec = std::tuple<typename Ds::Prec...>;

  Product(Context& ctx, Reduction reduction, Ds... domains)
      : ctx_(&ctx), reduction_(std::move(reduction)), domains_(std::move(domains)...) {}

  template <std::size_t I>
  auto& component() {
    return std::get<I>(domains_);
  }

  void init(const Prec& precision, Sink<State> out) { init_from<0>(precision, out); }

  template <class A>
    requires(Domain<Ds, A> && ...)
  void post(const State& state, const A& action, const Prec& precision, Sink<State> out) {
    decltype(reduction_.inform_before(action, component<0>(), std::get<0>(state))) informed = action;
    each([&](auto... i) {
      ((informed = reduction_.inform_before(informed, component<i>(), std::get<i>(state))), ...);
    });
    post_from<0>(state, informed, precision, out);
  }

  bool leq(const State& state, const State& other) {
    return each(
        [&](auto... i) { return (component<i>().leq(std::get<i>(state), std::get<i>(other)) && ...); });
  }

  Term formula(const State& state) {
    return each([&](auto... i) { return ctx_->all({component<i>().formula(std::get<i>(state))...}); });
  }

  Prec refine(const Prec& precision, const Hint& hint) {
    return each([&](auto... i) { return Prec{component<i>().refine(std::get<i>(precision), hint)...}; });
  }

  bool widens() const {
    return std::apply([](const auto&... domain) { return (hone::widens(domain) || ...); }, domains_);
  }

  State widen(const State& ancestor, const State& state, const Prec& precision) {
    return each([&](auto... i) {
      return State{
          widen_in(component<i>(), std::get<i>(ancestor), std::get<i>(state), std::get<i>(precision))...};
    });
  }

  bool merges() const {
    return std::apply([](const auto&... domain) { return (hone::merges(domain) || ...); }, domains_);
  }

  /// Joins two states if each component either joins its parts or finds them equal.
  std::optional<State> merge(const State& state, const State& other, const Prec& precision) {
    return merge_from<0>(state, other, precision);
  }

  std::size_t shape(const State& state) {
    const Shapes parts =
        each([&](auto... i) { return Shapes{shape_in(component<i>(), std::get<i>(state))...}; });
    const auto [place, added] = shape_ids_.try_emplace(parts, shapes_.size());
    if (added) shapes_.push_back(parts);
    return place->second;
  }

  std::size_t key(const State& state, std::size_t shape) {
    return each([&](auto... i) {
      return absl::HashOf(key_in(component<i>(), std::get<i>(state), shapes_[shape][i])...);
    });
  }

 private:
  using Shapes = std::array<std::size_t, sizeof...(Ds)>;
  template <std::size_t I>
  using StateOf = std::tuple_element_t<I, State>;

  /// Calls `work` with the index of every component, as constants.
  static auto each(auto work) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return work(std::integral_constant<std::size_t, I>()...);
    }(std::index_sequence_for<Ds...>());
  }

  void emit(State state, Sink<State> out) {
    if (reduction_.reduce(state)) out(std::move(state));
  }

  template <std::size_t I>
  void init_from(const Prec& precision, Sink<State> out, const auto&... done) {
    if constexpr (I == sizeof...(Ds)) {
      emit({done...}, out);
    } else {
      component<I>().init(std::get<I>(precision),
                          [&](const StateOf<I>& next) { init_from<I + 1>(precision, out, done..., next); });
    }
  }

  template <std::size_t I>
  std::optional<State> merge_from(const State& state, const State& other, const Prec& precision,
                                  const auto&... done) {
    if constexpr (I == sizeof...(Ds)) {
      return State{done...};
    } else {
      const auto joined =
          merge_in(component<I>(), std::get<I>(state), std::get<I>(other), std::get<I>(precision));
      return joined ? merge_from<I + 1>(state, other, precision, done..., *joined) : std::nullopt;
    }
  }

  template <std::size_t I>
  void post_from(const State& state, const auto& action, const Prec& precision, Sink<State> out,
                 const auto&... done) {
    component<I>().post(std::get<I>(state), action, std::get<I>(precision), [&](const StateOf<I>& next) {
      if constexpr (I + 1 == sizeof...(Ds)) {
        emit({done..., next}, out);
      } else {
        post_from<I + 1>(state, reduction_.inform_after(action, component<I>(), next), precision, out,
                         done..., next);
      }
    });
  }

  Context* ctx_;
  Reduction reduction_;
  std::tuple<Ds...> domains_;
  std::map<Shapes, std::size_t> shape_ids_;
  std::vector<Shapes> shapes_;
};

}  // namespace hone
