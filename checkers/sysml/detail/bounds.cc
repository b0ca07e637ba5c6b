#include "hone/checkers/sysml/detail/tiers.h"

namespace hone::sysml::detail {
namespace {

using Extreme = Queries::Extreme;

class Bounds {
 public:
  explicit Bounds(Inquiry& inquiry)
      : inquiry_(inquiry), ctx_(inquiry.ctx()), problem_(inquiry.problem()), queries_(inquiry.queries()) {
    std::vector<Term> assumptions;
    for (const Requirement& requirement : problem_.requirements) {
      if (requirement.is_outermost)
        assumptions.push_back(ctx_.implies(requirement.applies, requirement.assumed));
    }
    // Requirements for cases that exclude each other cannot all apply.
    if (queries_.solve(ctx_.all(assumptions)).answer == Answer::Sat) assumed_ = ctx_.all(assumptions);
  }

  void add(const Input& input) {
    const Term valid = valid_without("");
    const Term bearing = connected(valid, input.variable);
    // The cases that are checked may have folded the input away.
    if (mentions(ctx_, bearing, problem_.gap_flags) || mentions(ctx_, valid, problem_.caveats)) {
      inquiry_.gap("the bound of " + input.name + " depends on a gap");
      return;
    }
    const Extreme found = queries_.extreme(valid, input.variable, 1);
    if (found.kind == Extreme::Kind::Empty) {
      inquiry_.gap("no configuration is valid, so nothing has a bound");
      return;
    }
    Bound bound{input.name, std::nullopt, input.unit};
    const bool is_exact = queries_.is_encodable(bearing);
    if (found.kind == Extreme::Kind::Unbounded && is_exact) {
      inquiry_.report().bounds.push_back(bound);
      return;
    }
    const Term limit = ctx_.constant(ctx_.sort(input.variable), found.value);
    const Term beyond = ctx_.lt(limit, input.variable);
    if (found.kind != Extreme::Kind::Exact || (!is_exact && !is_valid_at(ctx_.eq(limit, input.variable))) ||
        queries_.decide(ctx_.all({valid, found.is_attained ? beyond : ctx_.le(limit, input.variable)}))
                .answer != Answer::Unsat) {
      inquiry_.gap("the bound of " + input.name +
                   (is_exact ? " was not found as a fraction" : " is not encodable"));
      return;
    }
    bound.value = found.value;
    bound.is_attained = found.is_attained;
    for (const Check& check : problem_.checks) {
      if (bound.binding_constraint.empty() &&
          queries_.solve(ctx_.all({valid_without(check.name), beyond})).answer == Answer::Sat)
        bound.binding_constraint = check.name;
    }
    inquiry_.report().bounds.push_back(bound);
    share(bound, input);
  }

 private:
  Term valid_without(const std::string& name) {
    std::vector<Term> parts{assumed_, ctx_.negate(problem_.broken)};
    for (const Check& check : problem_.checks) {
      if (check.name != name) parts.push_back(passes(ctx_, check));
    }
    return ctx_.all(parts);
  }

  /// The conjuncts that bear on the variable, through however many others.
  Term connected(Term formula, Term variable) {
    std::vector<Term> rest = conjuncts(ctx_, formula);
    std::vector<Term> taken;
    TermSet reached{variable};
    while (std::erase_if(rest, [&](Term part) {
             const std::vector<Term> read = hone::variables_of(ctx_, part);
             if (std::ranges::none_of(read, [&](Term at) { return reached.contains(at); })) return false;
             reached.insert(read.begin(), read.end());
             taken.push_back(part);
             return true;
           }) > 0) {
    }
    return ctx_.all(taken);
  }

  bool is_valid_at(Term where) {
    const Queries::Result found = queries_.solve(ctx_.all({valid_without(""), where}));
    return found.answer == Answer::Sat &&
           std::ranges::none_of(inquiry_.oracle().judge(found.model), [](Outcome outcome) {
             return outcome == Outcome::Violated || outcome == Outcome::Error;
           });
  }

  void share(const Bound& bound, const Input& input) {
    for (const Check& check : problem_.checks) {
      if (std::ranges::count(hone::variables_of(ctx_, passes(ctx_, check)), input.variable) == 0) continue;
      for (Proof& proof : inquiry_.report().proofs) {
        if (proof.check != check.name || proof.source != Tier::Prove) continue;
        if (!proof.bound ||
            (bound.binding_constraint == check.name && proof.bound->binding_constraint != check.name))
          proof.bound = bound;
      }
    }
  }

  Inquiry& inquiry_;
  Context& ctx_;
  const Problem& problem_;
  Queries& queries_;
  Term assumed_ = kTrue;
};

}  // namespace

void add_bounds(Inquiry& inquiry) {
  const std::vector<Input>& inputs = inquiry.problem().inputs;
  if (std::ranges::none_of(inputs, &Input::is_number) || inquiry.problem().checks.empty()) return;
  Bounds bounds(inquiry);
  for (const Input& input : inputs) {
    if (input.is_number() && input.origin != Input::Origin::Count) bounds.add(input);
  }
}

}  // namespace hone::sysml::detail
