#pragma once

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "hone/analysis/concepts.h"

namespace hone {

/// Any refinable domain behind one type, so that a search is compiled once for all of them.
/// Copies share the domain. States and precisions are for the domain that made them only.
class AnyDomain {
 public:
  using State = std::shared_ptr<const void>;

  /// The default one stands for the default precision of the domain.
  class Prec {
   public:
    bool operator==(const Prec& other) const {
      return value_ == other.value_ || (value_ && other.value_ && equal_(value_.get(), other.value_.get()));
    }

   private:
    friend class AnyDomain;
    std::shared_ptr<const void> value_;
    bool (*equal_)(const void*, const void*) = nullptr;
  };

  template <class D>
    requires(!std::same_as<D, AnyDomain>) && RefinableDomain<D>
  explicit AnyDomain(D domain) : self_(std::make_shared<Holder<D>>(std::move(domain))) {}

  void init(const Prec& precision, Sink<State> out) { self_->init(precision, out); }
  void post(const State& state, const Relation& action, const Prec& precision, Sink<State> out) {
    self_->post(state, action, precision, out);
  }
  bool leq(const State& state, const State& other) { return self_->leq(state, other); }
  Term formula(const State& state) { return self_->formula(state); }
  Prec refine(const Prec& precision, const Hint& hint) { return self_->refine(precision, hint); }

  bool widens() const { return self_->widens(); }
  State widen(const State& ancestor, const State& state, const Prec& precision) {
    return self_->widen(ancestor, state, precision);
  }
  bool merges() const { return self_->merges(); }
  std::optional<State> merge(const State& state, const State& other, const Prec& precision) {
    return self_->merge(state, other, precision);
  }
  std::size_t shape(const State& state) { return self_->shape(state); }
  std::size_t key(const State& state, std::size_t shape) { return self_->key(state, shape); }

 private:
  struct Interface {
    virtual ~Interface() = default;
    virtual void init(const Prec& precision, Sink<State> out) = 0;
    virtual void post(const State& state, const Relation& action, const Prec& precision, Sink<State> out) = 0;
    virtual bool leq(const State& state, const State& other) = 0;
    virtual Term formula(const State& state) = 0;
    virtual Prec refine(const Prec& precision, const Hint& hint) = 0;
    virtual bool widens() const = 0;
    virtual State widen(const State& ancestor, const State& state, const Prec& precision) = 0;
    virtual bool merges() const = 0;
    virtual std::optional<State> merge(const State& state, const State& other, const Prec& precision) = 0;
    virtual std::size_t shape(const State& state) = 0;
    virtual std::size_t key(const State& state, std::size_t shape) = 0;
  };

  template <class D>
  class Holder final : public Interface {
   public:
    explicit Holder(D domain) : domain_(std::move(domain)) {}

    void init(const Prec& precision, Sink<State> out) override {
      domain_.init(open(precision), [&](S state) { out(box(std::move(state))); });
    }
    void post(const State& state, const Relation& action, const Prec& precision, Sink<State> out) override {
      domain_.post(open(state), action, open(precision), [&](S next) { out(box(std::move(next))); });
    }
    bool leq(const State& state, const State& other) override {
      return domain_.leq(open(state), open(other));
    }
    Term formula(const State& state) override { return domain_.formula(open(state)); }
    Prec refine(const Prec& precision, const Hint& hint) override {
      P refined = domain_.refine(open(precision), hint);
      if (refined == open(precision)) return precision;
      Prec result;
      result.value_ = std::make_shared<const P>(std::move(refined));
      result.equal_ = [](const void* a, const void* b) {
        return *static_cast<const P*>(a) == *static_cast<const P*>(b);
      };
      return result;
    }
    bool widens() const override { return hone::widens(domain_); }
    State widen(const State& ancestor, const State& state, const Prec& precision) override {
      return box(widen_in(domain_, open(ancestor), open(state), open(precision)));
    }
    bool merges() const override { return hone::merges(domain_); }
    std::optional<State> merge(const State& state, const State& other, const Prec& precision) override {
      std::optional<S> joined = merge_in(domain_, open(state), open(other), open(precision));
      return joined ? std::optional(box(std::move(*joined))) : std::nullopt;
    }
    std::size_t shape(const State& state) override { return shape_in(domain_, open(state)); }
    std::size_t key(const State& state, std::size_t shape) override {
      return key_in(domain_, open(state), shape);
    }

   private:
    using S = typename D::State;
    using P = typename D::Prec;

    static State box(S state) { return std::make_shared<const S>(std::move(state)); }
    static const S& open(const State& state) { return *static_cast<const S*>(state.get()); }
    const P& open(const Prec& precision) const {
      return precision.value_ ? *static_cast<const P*>(precision.value_.get()) : coarsest_;
    }

    D domain_;
    P coarsest_{};
  };

  std::shared_ptr<Interface> self_;
};

}  // namespace hone
