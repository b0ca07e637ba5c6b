#include "hone/core/detail/sweep.h"

#include <algorithm>

#include "hone/core/diagnostics.h"

namespace hone::detail {
namespace {

/// A number of steps; nothing for no end.
using Horizon = std::optional<Number>;

bool is_sooner(const Horizon& a, const Horizon& b) { return a && (!b || *a < *b); }

/// A term's value changes by its slope with each step, for fewer steps than the horizon.
struct Course {
  Value value;
  Number slope = 0;
  Horizon horizon = {};
};

/// When `gap + steps * slope` first has another sign than the gap.
Horizon until_zero(const Number& gap, const Number& slope) {
  if (slope == 0 || gap.sign() == slope.sign()) return std::nullopt;
  return std::max((-gap / slope).ceil(), Number(1));
}

class Sweep {
 public:
  Sweep(const Context& ctx, Term quantifier, Evaluator& outer)
      : ctx_(ctx), bound_(ctx.argument(quantifier, 0)), body_(ctx.argument(quantifier, 1)) {
    TermSet depends{bound_};
    for (const Term term : subterms(ctx, {&body_, 1})) {
      if (std::ranges::none_of(ctx.arguments(term), [&](Term part) { return depends.contains(part); }))
        continue;
      if (ctx.is_quantifier(term)) throw Unsupported("evaluating nested quantifiers over Int");
      depends.insert(moving_.emplace_back(term));
    }
    if (!depends.contains(body_)) courses_[body_] = {outer(body_)};
    for (const Term term : moving_) {
      for (const Term part : ctx.arguments(term)) {
        if (!depends.contains(part)) courses_[part] = {outer(part)};
      }
    }
  }

  const Course& at(const Number& point, int direction) {
    courses_[bound_] = {point, direction};
    for (const Term term : moving_) {
      std::vector<Course> in;
      for (const Term part : ctx_.arguments(term)) in.push_back(courses_.at(part));
      courses_[term] = course_of(term, in);
    }
    return courses_.at(body_);
  }

 private:
  Course course_of(Term term, std::span<const Course> in) const {
    const Op op = ctx_.op(term);
    if (op == Op::Ite) {
      const Course& branch = in[in[0].value.is_true() ? 1 : 2];
      return {branch.value, branch.slope, std::min(branch.horizon, in[0].horizon, is_sooner)};
    }
    std::vector<Value> values;
    std::ranges::transform(in, std::back_inserter(values), &Course::value);
    Course result{apply_operator(ctx_, term, values), 0,
                  std::ranges::min(in, is_sooner, &Course::horizon).horizon};
    if ((op == Op::And || op == Op::Or) && result.value.is_true() == (op == Op::Or)) {
      for (const Course& part : in) {
        if (part.value == result.value) result.horizon = std::max(result.horizon, part.horizon, is_sooner);
      }
    }
    const auto moving = std::ranges::count_if(in, [](const Course& part) { return part.slope != 0; });
    if (moving == 0) return result;
    const bool is_linear =
        op == Op::Add || op == Op::Sub || op == Op::Neg || op == Op::ToReal || (op == Op::Mul && moving == 1);
    for (std::size_t i = 0; i < in.size() && is_linear; ++i) values[i] = in[i].value.number() + in[i].slope;
    if (is_linear)
      result.slope = apply_operator(ctx_, term, values).number() - result.value.number();
    else
      result.horizon = std::min(result.horizon, next_change(op, in), is_sooner);
    return result;
  }

  static Horizon next_change(Op op, std::span<const Course> in) {
    if (op == Op::Eq || op == Op::Le || op == Op::Lt)
      return until_zero(in[0].value.number() - in[1].value.number(), in[0].slope - in[1].slope);
    if (op != Op::Select) return 1;
    Horizon horizon;
    for (const auto& [index, element] : in[0].value.entries())
      horizon = std::min(horizon, until_zero(in[1].value.number() - index.number(), in[1].slope), is_sooner);
    return horizon;
  }

  const Context& ctx_;
  Term bound_;
  Term body_;
  std::vector<Term> moving_;
  TermMap<Course> courses_;
};

}  // namespace

bool holds_by_sweep(const Context& ctx, Term quantifier, Evaluator& outer) {
  constexpr int most_points = 10'000;
  const bool decisive = ctx.op(quantifier) == Op::Exists;
  Sweep sweep(ctx, quantifier, outer);
  std::array<std::optional<Number>, 2> points{0, 0};
  for (int count = 0; points[0] || points[1]; ++count) {
    if (count == most_points)
      throw Unsupported("evaluating a quantifier over Int whose body has no last change");
    std::optional<Number>& point = points.at(count % 2);
    if (!point) continue;
    const int direction = count % 2 == 0 ? 1 : -1;
    const Course& body = sweep.at(*point, direction);
    if (body.value.is_true() == decisive) return decisive;
    point = body.horizon ? std::optional(*point + (*body.horizon * direction)) : std::nullopt;
  }
  return !decisive;
}

}  // namespace hone::detail
