#include "hone/formalisms/tchecker/detail/clocks.h"

#include <absl/strings/str_cat.h>

#include "hone/core/timed/network.h"

namespace hone::detail::tchecker {
namespace {

ClockCases only_one(ClockCases a, ClockCases b, const Token& at) {
  if (!a.empty() && !b.empty())
    throw at.error("this adds two clocks; only a clock or a difference of two can be used");
  return a.empty() ? std::move(b) : std::move(a);
}

void limit_cases(const ClockCases& a, const ClockCases& b, const Token& at) {
  if (a.size() * b.size() > Clocks::kMaxCases)
    throw Unsupported(
        absl::StrCat("indices that select among more than ", Clocks::kMaxCases, " pairs of clocks"),
        at.position());
}

}  // namespace

ClockSum Clocks::sum(ClockSum a, ClockSum b, const Token& at) const {
  return {arithmetic_.sum(a.offset, b.offset), only_one(std::move(a.added), std::move(b.added), at),
          only_one(std::move(a.subtracted), std::move(b.subtracted), at)};
}

ClockSum Clocks::difference(ClockSum a, ClockSum b, const Token& at) const {
  return {arithmetic_.difference(a.offset, b.offset),
          only_one(std::move(a.added), std::move(b.subtracted), at),
          only_one(std::move(a.subtracted), std::move(b.added), at)};
}

Term Clocks::real(const Integer& value, const Token& at) const {
  if (!value.is_constant()) return ctx_->make(Op::ToReal, {value.term});
  if (value.low.abs() > ClockConstraint::kMaxBound)
    throw Unsupported(absl::StrCat("a clock constant past ", ClockConstraint::kMaxBound), at.position());
  return ctx_->real(value.low);
}

Term Clocks::compare_integers(Shape relation, const Integer& a, const Integer& b) const {
  switch (relation) {
    case Shape::Below: return arithmetic_.below(a, b);
    case Shape::AtMost: return arithmetic_.at_most(a, b);
    default: return arithmetic_.equal(a, b);
  }
}

Term Clocks::compare_reals(Shape relation, Term a, Term b) const {
  switch (relation) {
    case Shape::Below: return ctx_->lt(a, b);
    case Shape::AtMost: return ctx_->le(a, b);
    default: return ctx_->eq(a, b);
  }
}

Term Clocks::compare(Shape relation, const ClockSum& a, const ClockSum& b, const Token& at) const {
  if (relation == Shape::Above) return compare(Shape::Below, b, a, at);
  if (relation == Shape::AtLeast) return compare(Shape::AtMost, b, a, at);
  if (relation == Shape::Unequal) return ctx_->negate(compare(Shape::Equal, a, b, at));
  if (!a.has_clocks() && !b.has_clocks()) return compare_integers(relation, a.offset, b.offset);

  // The clocks stay on the side where the user wrote them, and the integers go to the other.
  const bool on_left = a.has_clocks();
  const ClockSum& timed = on_left ? a : b;
  const ClockSum& other = on_left ? b : a;
  ClockCases added = only_one(timed.added, other.subtracted, at);
  ClockCases subtracted = only_one(timed.subtracted, other.added, at);
  limit_cases(added, subtracted, at);
  const Term bound = real(arithmetic_.difference(other.offset, timed.offset), at);
  const Term zero = ctx_->real(0);
  if (added.empty()) added.push_back({kTrue, zero});
  if (subtracted.empty()) subtracted.push_back({kTrue, zero});

  std::vector<Term> cases;
  for (const ClockCase& plus : added) {
    for (const ClockCase& minus : subtracted) {
      const Term clocks = minus.clock == zero ? plus.clock : ctx_->sub(plus.clock, minus.clock);
      const Term atom = plus.clock == minus.clock ? compare_integers(relation, a.offset, b.offset)
                        : on_left                 ? compare_reals(relation, clocks, bound)
                                                  : compare_reals(relation, bound, clocks);
      cases.push_back(ctx_->implies(ctx_->all({plus.condition, minus.condition}), atom));
    }
  }
  return ctx_->all(cases);
}

Stmt Clocks::assign(const ClockCases& target, const ClockSum& value, const Token& at) const {
  if (!value.subtracted.empty())
    throw at.error("a clock can be set only to an integer, or to a clock plus an integer");
  if (value.has_clocks() && value.offset.high < 0) throw Unsupported("setting a clock back", at.position());
  limit_cases(target, value.added, at);
  const Term offset = real(value.offset, at);
  std::vector<Stmt> cases;
  const auto add_case = [&](Term condition, Term clock, Term result) {
    const Stmt assignment = Stmt::assign(clock, result);
    cases.push_back(condition.is_true() ? assignment : Stmt::branch(condition, assignment));
  };
  for (const ClockCase& to : target) {
    if (value.added.empty()) add_case(to.condition, to.clock, offset);
    for (const ClockCase& from : value.added) {
      add_case(ctx_->all({to.condition, from.condition}), to.clock,
               offset == ctx_->real(0) ? from.clock : ctx_->add(from.clock, offset));
    }
  }
  return Stmt::sequence(std::move(cases));
}

}  // namespace hone::detail::tchecker
