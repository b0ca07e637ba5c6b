#pragma once

#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "hone/analysis/concepts.h"
#include "hone/core/specialise.h"

namespace hone {

/// Runs a domain under another type of precision, of which `to_inner` gives the domain's own.
/// `refine_outer` is needed only for CEGAR.
template <class D, Prec Outer>
class MappedPrecision {
 public:
  using State = typename D::State;
  using Prec = Outer;

  MappedPrecision(D inner, std::function<typename D::Prec(const Outer&)> to_inner,
                  std::function<Outer(const Outer&, const Hint&)> refine_outer = nullptr)
      : inner_(std::move(inner)), to_inner_(std::move(to_inner)), refine_outer_(std::move(refine_outer)) {}

  void init(const Prec& precision, Sink<State> out) { inner_.init(to_inner_(precision), out); }
  template <class A>
    requires Domain<D, A>
  void post(const State& state, const A& action, const Prec& precision, Sink<State> out) {
    inner_.post(state, action, to_inner_(precision), out);
  }
  bool leq(const State& state, const State& other) { return inner_.leq(state, other); }
  Term formula(const State& state) { return inner_.formula(state); }
  Prec refine(const Prec& precision, const Hint& hint) {
    return refine_outer_ ? refine_outer_(precision, hint) : precision;
  }

  bool widens() const { return hone::widens(inner_); }
  State widen(const State& ancestor, const State& state, const Prec& precision) {
    return widen_in(inner_, ancestor, state, to_inner_(precision));
  }
  bool merges() const { return hone::merges(inner_); }
  std::optional<State> merge(const State& state, const State& other, const Prec& precision) {
    return merge_in(inner_, state, other, to_inner_(precision));
  }
  std::size_t shape(const State& state) { return shape_in(inner_, state); }
  std::size_t key(const State& state, std::size_t shape) { return key_in(inner_, state, shape); }

 private:
  D inner_;
  std::function<typename D::Prec(const Outer&)> to_inner_;
  std::function<Outer(const Outer&, const Hint&)> refine_outer_;
};

/// Simplifies each action under the values that the current state knows, before the domain sees it.
template <RefinableDomain D>
class OptimisedStatements : public D {
 public:
  OptimisedStatements(Context& ctx, D inner) : D(std::move(inner)), ctx_(&ctx) {}

  void post(const typename D::State& state, const Relation& action, const typename D::Prec& precision,
            Sink<typename D::State> out) {
    const Relation simpler = specialise_under(*ctx_, action, this->formula(state));
    if (simpler.guard().is_false()) return;
    // Equal results share one relation, so that what the domain caches by identity is found again.
    std::vector<Term> key = simpler.terms();
    for (const Update& update : simpler.updates()) key.push_back(update.variable);
    const Relation& shared = results_.try_emplace(std::move(key), simpler).first->second;
    D::post(state, shared.with_given(*ctx_, action.given()), precision, out);
  }

 private:
  Context* ctx_;
  std::map<std::vector<Term>, Relation> results_;
};

}  // namespace hone
