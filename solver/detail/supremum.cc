#include "hone/solver/detail/supremum.h"

#include <array>
#include <map>

#include "hone/core/diagnostics.h"
#include "hone/core/linear.h"
#include "hone/core/simplifier.h"
#include "hone/solver/projection.h"

namespace hone::detail {
namespace {

/// Some model has at least `value`, or if it is not closed, models come arbitrarily close to that.
struct Reach {
  Number value;
  bool is_closed = true;

  auto operator<=>(const Reach&) const = default;
};

/// If the literal mentions the integer only in remainders by constants: a period of its truth.
std::optional<Number> period_of(Context& ctx, Term literal, Term variable) {
  Number period = 1;
  TermMap<Term> remainders;
  for (const Term term : subterms(ctx, {&literal, 1})) {
    if (ctx.op(term) != Op::Mod || !ctx.is_constant(ctx.argument(term, 1))) continue;
    const Number divisor = ctx.value(ctx.argument(term, 1)).number().abs();
    const LinearSum dividend = LinearSum::of(ctx, ctx.argument(term, 0));
    if (divisor == 0 || dividend.coefficients.size() != 1 || dividend.coefficient(variable) == 0) continue;
    period = period.lcm(divisor);
    remainders.emplace(term, ctx.integer(0));
  }
  const Term rest = Substitution(ctx, std::move(remainders))(literal);
  return variables_of(ctx, rest).empty() ? std::optional(period) : std::nullopt;
}

/// How far a cube over one variable goes up from a value in it. Nothing if it has no end.
std::optional<Reach> upper_end(Context& ctx, std::span<const Term> cube, Term variable,
                               const Number& inside) {
  std::optional<Reach> end;
  Number period = 1;
  for (const Term literal : cube) {
    const std::optional<LinearConstraint> limit = LinearConstraint::of(ctx, literal);
    const Number factor = limit && limit->sum.coefficients.size() == 1 ? limit->sum.coefficient(variable) : 0;
    if (factor == 0) {
      const std::optional<Number> repeats = period_of(ctx, literal, variable);
      if (!repeats) return Reach{inside};
      period = period.lcm(*repeats);
    } else if (factor > 0 || limit->kind == LinearConstraint::Kind::Equal) {
      const Reach here{-limit->sum.constant / factor, limit->kind != LinearConstraint::Kind::Below};
      if (!end || here < *end) end = here;
    }
  }
  if (end && ctx.sort(variable).is_int())
    end->value = inside + ((end->value - inside) / period).floor() * period;
  return end;
}

/// The fraction with the least denominator in [low, high].
Number simplest_between(const Number& low, const Number& high) {
  if (low.ceil() <= high) return low.ceil();
  const Number whole = low.floor();
  return whole + 1 / simplest_between(1 / (high - whole), 1 / (low - whole));
}

/// Narrows the gap between what models reach and a ceiling that none reaches. Each phase does nothing once
/// there is a result.
class SupremumSearch {
 public:
  SupremumSearch(Backend& backend, Solver& solver, Term formula, Term objective, Term height,
                 Optimiser::Effort effort)
      : backend_(backend),
        ctx_(backend.ctx()),
        solver_(solver),
        formula_(formula),
        objective_(objective),
        sort_(ctx_.sort(objective)),
        is_exact_(effort == Optimiser::Effort::Exact),
        height_(height) {}

  Optimum run() {
    constexpr int rounds = 8;
    start();
    climb(rounds);
    gallop();
    bisect();
    climb(rounds);
    return result_ ? *result_ : guess();
  }

 private:
  using Kind = Optimum::Kind;
  using Point = std::map<Term, Value>;

  Term constant(const Number& value) { return ctx_.constant(sort_, value); }
  Optimum what_is_known() const { return ceiling_ ? Optimum{Kind::Bounded, *ceiling_} : Optimum(); }

  /// Whether some model meets the condition; if so, the search follows that model. `Unknown` ends the search.
  bool allows(Term condition) {
    const Scope scope(solver_);
    solver_.add(condition);
    const Answer answer = solver_.check();
    if (answer == Answer::Unknown) result_ = what_is_known();
    if (answer == Answer::Sat) follow_model();
    return answer == Answer::Sat;
  }

  void raise(const Reach& reach) {
    if (!reach_ || *reach_ < reach) reach_ = reach;
  }

  void remember_model() {
    Point point;
    for (const Term variable : variables_of(ctx_, std::array{formula_, objective_}))
      point.emplace(variable, solver_.value(variable));
    earlier_ = std::exchange(latest_, std::move(point));
  }

  void follow_model() {
    try {
      const Number value = solver_.value(objective_).number();
      raise({value});
      if (is_exact_) remember_model();
      Evaluator model(ctx_,
                      [&](Term variable) { return variable == height_ ? value : solver_.value(variable); });
      const std::array goal{formula_, ctx_.eq(height_, objective_)};
      if (const auto end = upper_end(ctx_, project(ctx_, goal, {height_}, model), height_, value)) {
        raise(*end);
      } else {
        result_ = Optimum{Kind::Unbounded};
      }
    } catch (const Unsupported&) {
      // An irrational value or a quantifier leaves only what the question itself has shown.
      return;
    }
  }

  bool probe(const Number& target) {
    const bool is_reached = allows(ctx_.le(constant(target), objective_));
    if (is_reached) {
      raise({target});
    } else if (!result_) {
      ceiling_ = target;
    }
    return is_reached;
  }

  void start() {
    allows(kTrue);
    for (Number target = -2; !reach_ && !result_; target *= target.abs()) probe(target);
  }

  /// Asks for a model beyond what is reached. In non-linear arithmetic each answer can have twice the digits
  /// of the last, which soon chokes a solver.
  void climb(int rounds) {
    int swellings = 0;
    for (; rounds > 0 && swellings < 2 && !result_; --rounds) {
      const Reach from = *reach_;
      if (allows(ctx_.make(from.is_closed ? Op::Lt : Op::Le, {constant(from.value), objective_}))) {
        raise({from.value});
        if (*reach_ == from) return;
        if (reach_->value.denominator().bit_length() > from.value.denominator().bit_length() + 16)
          ++swellings;
      } else if (!result_) {
        result_ = Optimum{from.is_closed ? Kind::Attained : Kind::Approached, from.value};
      }
    }
  }

  void gallop() {
    const Number farthest = Number::power_of_two(is_exact_ ? 256 : 64);
    for (Number stride = 2; !result_ && !ceiling_; stride *= stride) {
      if (stride > farthest) {
        result_ = Optimum{is_exact_ && rises_along_a_ray() ? Kind::Unbounded : Kind::Unknown};
      } else {
        probe(reach_->value.floor() + stride);
      }
    }
  }

  void bisect() {
    const bool is_fine = is_exact_ && sort_.is_real();
    int failures = 0;
    while (!result_) {
      const Number low = is_fine ? reach_->value : reach_->value.floor();
      const Number gap = *ceiling_ - low;
      if (gap <= (is_fine ? Number::power_of_two(-60) : 1)) return;
      const Number middle = is_fine ? simplest_between(low + gap / 3, *ceiling_ - gap / 3) : low + gap.div(2);
      failures = probe(middle) ? 0 : failures + 1;
      // Several failures in a row suggest that the top has been reached.
      if (failures == 6) climb(1);
    }
  }

  /// Bisection alone never meets a real bound, but a bound is usually the simplest number near it.
  Optimum guess() {
    const Number simplest = simplest_between(reach_->value, *ceiling_);
    const Term bound = constant(simplest);
    if (allows(ctx_.lt(bound, objective_)) || result_) return what_is_known();
    ceiling_ = simplest;
    if (allows(ctx_.eq(bound, objective_))) return {Kind::Attained, simplest};
    if (result_ || !is_exact_ || !probe(simplest - Number::power_of_two(-100))) return what_is_known();
    return {approaches_along_a_segment(simplest) ? Kind::Approached : Kind::Bounded, simplest};
  }

  /// Whether the objective grows without end on the way out from the last two models, which are far apart.
  /// What has hardly moved between them stays where it is.
  bool rises_along_a_ray() {
    if (earlier_.empty()) return false;
    const Term steps = ctx_.variable("steps", Sort::integer());
    const auto scaled = [&](Sort sort, const Number& factor) {
      return ctx_.mul(ctx_.constant(sort, factor), sort.is_int() ? steps : ctx_.make(Op::ToReal, {steps}));
    };
    TermMap<Term> ray;
    for (const auto& [variable, value] : latest_) {
      const Sort sort = ctx_.sort(variable);
      const Number stride = sort.is_numeric() ? value.number() - earlier_.at(variable).number() : 0;
      const Term start = ctx_.constant(sort, value);
      ray[variable] = stride.abs() > Number::power_of_two(64) ? ctx_.add(start, scaled(sort, stride)) : start;
    }
    return always_holds(std::move(ray), ctx_.le(ctx_.integer(0), steps),
                        ctx_.le(scaled(sort_, 1), objective_));
  }

  /// Whether the objective tends to the bound on the way from the last model to the simplest point near it.
  bool approaches_along_a_segment(const Number& bound) {
    const Term rest = ctx_.variable("rest", Sort::real());
    const Number near = Number::power_of_two(-40);
    TermMap<Term> segment;
    for (const auto& [variable, value] : latest_) {
      Term& place = segment[variable] = ctx_.constant(ctx_.sort(variable), value);
      if (!ctx_.sort(variable).is_real()) continue;
      const Number limit = simplest_between(value.number() - near, value.number() + near);
      place = ctx_.add(ctx_.real(limit), ctx_.mul(ctx_.real(value.number() - limit), rest));
    }
    return !latest_.empty() &&
           always_holds(std::move(segment),
                        ctx_.all({ctx_.lt(ctx_.real(0), rest), ctx_.le(rest, ctx_.real(1))}),
                        ctx_.le(ctx_.sub(constant(bound), rest), objective_));
  }

  /// Whether the formula and the claim provably hold at each point of a line whose parameter is in `range`.
  bool always_holds(TermMap<Term> line, Term range, Term claim) {
    const Term on_line = Substitution(ctx_, std::move(line))(ctx_.all({formula_, claim}));
    const auto solver = backend_.make_solver();
    solver->add(ctx_.all({range, ctx_.negate(simplify(ctx_, on_line))}));
    // The question may be undecidable, and a solver may then search for ever.
    constexpr Seconds patience(2);
    Answer answer = Answer::Unknown;
    backend_.budget().within(patience, [&] { answer = solver->check(); });
    return answer == Answer::Unsat;
  }

  Backend& backend_;
  Context& ctx_;
  Solver& solver_;
  Term formula_;
  Term objective_;
  Sort sort_;
  bool is_exact_;
  Term height_;  // Stands for the objective in projections.
  std::optional<Reach> reach_;
  std::optional<Number> ceiling_;
  std::optional<Optimum> result_;
  Point earlier_;
  Point latest_;
};

}  // namespace

Optimum supremum(Backend& backend, Solver& solver, Term formula, Term objective, Term height,
                 Optimiser::Effort effort) {
  return SupremumSearch(backend, solver, formula, objective, height, effort).run();
}

}  // namespace hone::detail
