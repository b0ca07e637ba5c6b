#pragma once

#include <memory>
#include <span>
#include <vector>

#include "hone/core/context.h"
#include "hone/core/walk.h"

namespace hone {

struct Update {
  Term variable;
  Term value;
};

/// One step, with no primed variables: pick values for the `locals` that make the `guard` true, then do
/// all `updates` at once. Other variables keep their values. Copies are cheap and share an `identity()`.
class Relation {
 public:
  explicit Relation(Term guard = kTrue, std::vector<Update> updates = {}, std::vector<Term> locals = {})
      : body_(std::make_shared<const Body>(Body{guard, std::move(updates), std::move(locals)})) {}

  Term guard() const { return body_->guard; }
  std::span<const Update> updates() const { return body_->updates; }
  std::span<const Term> locals() const { return body_->locals; }

  /// Rewrites a term over the state after the step into one over the state before it and the locals.
  Substitution after(Context& ctx) const;
  /// The guard and the values of the updates.
  std::vector<Term> terms() const;

  /// What another analysis knows about this use of the step. A domain may assume it, or ignore it.
  /// It is kept apart from the guard so that work cached by `identity()` stays valid.
  Term given() const { return given_; }
  Relation with_given(Context& ctx, Term fact) const;

  /// A cache key. Keep a copy of the relation with the entry, so that the address is not reused.
  const void* identity() const { return body_.get(); }

 private:
  struct Body {
    Term guard;
    std::vector<Update> updates;
    std::vector<Term> locals;
  };
  std::shared_ptr<const Body> body_;
  Term given_;
};

}  // namespace hone
