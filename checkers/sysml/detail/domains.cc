#include <absl/strings/str_cat.h>

#include "hone/checkers/sysml/detail/inquiry.h"
#include "hone/core/linear.h"

namespace hone::sysml::detail {
namespace {

/// One end of a domain, as the steps narrow it.
struct End {
  int sign;  ///< 1 for the upper end.
  std::optional<Number> value = {};
  std::optional<Number> firm = {};  ///< No check can be violated beyond this.

  bool narrow(const Number& to) {
    if (value && *value * sign <= to * sign) return false;
    value = to;
    return true;
  }
  std::string relation(const std::string& name, const Number& to) const {
    return name + (sign > 0 ? " <= " : " >= ") + value_text({"", to});
  }
};

class DomainSteps {
 public:
  DomainSteps(Inquiry& inquiry, const Input& input, std::optional<Seconds> reserve)
      : inquiry_(inquiry),
        ctx_(inquiry.ctx()),
        problem_(inquiry.problem()),
        input_(input),
        reserve_(reserve),
        domain_{input.name, "Real"} {}

  Ground run() {
    domain_.unit = input_.unit;
    domain_.mined_from.push_back("type: " + input_.type);
    const Ground ground = input_.is_number() ? of_number() : of_choice();
    std::vector<Domain>& domains = inquiry_.report().domains;
    if (input_.kind != Input::Kind::Variant && std::ranges::count(domains, input_.name, &Domain::name) == 0)
      domains.push_back(domain_);
    return ground;
  }

 private:
  Ground of_choice() {
    domain_.kind = input_.kind == Input::Kind::Boolean ? "Boolean" : "enum";
    for (const Element* literal : input_.literals) domain_.literals.emplace_back(name_of(*literal));
    Number last = input_.literals.empty() ? 1 : std::ssize(input_.literals) - 1;
    if (input_.kind == Input::Kind::String) {
      // Strings are only compared, so one more for each free string is as good as all.
      domain_.kind = "String";
      last = std::ssize(problem_.texts) +
             std::ranges::count(problem_.inputs, Input::Kind::String, &Input::kind) - 1;
      for (Number index = 0; index <= last; index += 1)
        domain_.literals.push_back('"' + text_at(problem_, index) + '"');
    }
    return {0, last, 0, last};
  }

  Ground of_number() {
    if (input_.kind == Input::Kind::Integer) domain_.kind = input_.least ? "Natural" : "Integer";
    lower_.value = lower_.firm = input_.least;
    upper_.value = upper_.firm = input_.most;
    for (const Check& rule : problem_.rules) compare_in(rule.holds, rule.name);
    for (const Requirement& requirement : problem_.requirements)
      compare_in(requirement.assumed, "the assumptions of " + requirement.name);
    for (const Check& check : problem_.checks) compare_in(check.holds, check.name);
    for (End* end : {&lower_, &upper_}) solve_for(*end);
    const auto [least, most] = inquiry_.settings().fallback;
    const Number span = (most - least).ceil();
    const Number far_lo = upper_.value && *upper_.value <= least ? *upper_.value - span : whole(least, -1);
    const Number far_hi = lower_.value && *lower_.value >= most ? *lower_.value + span : whole(most, 1);
    const Number lo = fall_back(lower_, far_lo);
    const Number hi = std::max(lo, fall_back(upper_, far_hi));
    domain_.lo = lo;
    domain_.hi = hi;
    if (!input_.unit.empty()) domain_.mined_from.push_back("unit: " + input_.unit);
    return {lo, hi, outer(lower_, lo, far_lo), outer(upper_, hi, far_hi)};
  }

  Number whole(const Number& limit, int sign) const {
    if (input_.kind != Input::Kind::Integer) return limit;
    return sign > 0 ? limit.floor() : limit.ceil();
  }

  static Number outer(const End& end, const Number& inner, const Number& far) {
    if (!end.value) return inner;
    const Number beyond = std::max(far * end.sign, (inner * end.sign) + inner.abs().ceil() + 2);
    return (end.firm ? std::clamp(*end.firm * end.sign, inner * end.sign, beyond) : beyond) * end.sign;
  }

  Number fall_back(const End& end, const Number& far) {
    if (end.value) return *end.value;
    domain_.is_fallback = true;
    domain_.mined_from.push_back("fallback: unbounded, so " + end.relation(input_.name, far));
    return far;
  }

  /// A limit that would leave nothing is passed over: constraints may contradict each other.
  void take(End& end, const Number& limit, const std::string& step) {
    const End& other = end.sign > 0 ? lower_ : upper_;
    if (other.value && *other.value * end.sign > limit * end.sign) return;
    end.narrow(limit);
    const std::string note = step + ": " + end.relation(input_.name, limit);
    if (std::ranges::count(domain_.mined_from, note) == 0) domain_.mined_from.push_back(note);
  }

  void compare_in(Term formula, const std::string& origin) {
    const auto is_itself = [&](Term side) {
      return side == input_.read || (ctx_.op(side) == Op::ToReal && ctx_.argument(side, 0) == input_.read);
    };
    for (const Term conjunct : conjuncts(ctx_, formula)) {
      const bool is_negated = ctx_.op(conjunct) == Op::Not;
      const Term atom = is_negated ? ctx_.argument(conjunct, 0) : conjunct;
      if (ctx_.op(atom) != Op::Le && ctx_.op(atom) != Op::Lt) continue;
      const bool is_left = is_itself(ctx_.argument(atom, 0));
      const Term other = ctx_.argument(atom, is_left ? 1 : 0);
      if ((!is_left && !is_itself(ctx_.argument(atom, 1))) || !ctx_.is_constant(other)) continue;
      End& end = is_left != is_negated ? upper_ : lower_;
      const Number limit =
          ctx_.value(other).number() / LinearSum::of(ctx_, input_.read).coefficients.begin()->second;
      const bool excludes_it = (ctx_.op(atom) == Op::Lt) != is_negated &&
                               input_.kind == Input::Kind::Integer && limit.is_integer();
      take(end, excludes_it ? limit - end.sign : whole(limit, end.sign), "constraint " + origin);
    }
  }

  std::optional<Number> bound_under(const std::vector<Term>& alternatives, int sign) {
    if (inquiry_.session().budget.remaining() < reserve_) return std::nullopt;
    const Term formula = ctx_.any(alternatives);
    const std::vector<Term> read = hone::variables_of(ctx_, ctx_.all({formula, rules_hold(ctx_, problem_)}));
    if (std::ranges::count(read, input_.variable) == 0) return std::nullopt;
    const Queries::Extreme found = inquiry_.queries().extreme(formula, input_.variable, sign);
    return found.kind == Queries::Extreme::Kind::Exact ? std::optional(found.value) : std::nullopt;
  }

  void solve_for(End& end) {
    std::vector<Term> assumptions;
    std::vector<Term> frames;
    for (const Requirement& requirement : problem_.requirements) {
      if (!requirement.assumed.is_true()) assumptions.push_back(requirement.assumed);
    }
    if (assumptions.empty()) assumptions.push_back(kTrue);
    if (const auto bound = bound_under(assumptions, end.sign))
      take(end, *bound, "solver, under the assumptions");
    frames.reserve(problem_.checks.size());
    for (const Check& check : problem_.checks) frames.push_back(inquiry_.frame_of(check));
    if (const auto bound = bound_under(frames, end.sign)) end.firm = bound;
  }

  Inquiry& inquiry_;
  Context& ctx_;
  const Problem& problem_;
  const Input& input_;
  std::optional<Seconds> reserve_;  ///< The solver is not asked once only this much time is left.
  Domain domain_;
  End lower_{-1};
  End upper_{1};
};

}  // namespace

std::vector<Ground> find_grounds(Inquiry& inquiry) {
  std::optional<Seconds> reserve = inquiry.session().budget.remaining();
  if (reserve) *reserve /= 2;
  std::vector<Ground> grounds;
  for (const Input& input : inquiry.problem().inputs)
    grounds.push_back(DomainSteps(inquiry, input, reserve).run());
  return grounds;
}

}  // namespace hone::sysml::detail
