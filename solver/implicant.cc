#include <algorithm>

#include "hone/core/simplifier.h"
#include "hone/solver/projection.h"

namespace hone {
namespace {

/// Collects the literals that justify the values that formulas have in a model.
class Justification {
 public:
  Justification(Context& ctx, Evaluator& model) : ctx_(ctx), model_(model), simplify_(ctx) {}

  std::vector<Term> of(std::span<const Term> formulas) {
    for (const Term formula : formulas) require(formula);
    while (!forced_.empty() || !free_.empty()) {
      // Choices wait until last, when they can reuse what is justified anyway.
      std::vector<Term>& queue = forced_.empty() ? free_ : forced_;
      const Term next = queue.back();
      queue.pop_back();
      justify(next);
    }
    return conjuncts(ctx_, ctx_.all(literals_));
  }

 private:
  /// Whether one argument suffices for the value of a conjunction or disjunction.
  bool offers_choice(Term formula) {
    const Op op = ctx_.op(formula);
    return (op == Op::And || op == Op::Or) && model_.holds(formula) == (op == Op::Or);
  }

  Term without_not(Term formula) const {
    while (ctx_.op(formula) == Op::Not) formula = ctx_.argument(formula, 0);
    return formula;
  }

  void require(Term formula) {
    formula = without_not(formula);
    if (!ctx_.is_constant(formula) && required_.insert(formula).second)
      (offers_choice(formula) ? free_ : forced_).push_back(formula);
  }

  void justify(Term formula) {
    const auto arguments = ctx_.arguments(formula);
    if (!is_connective(ctx_, formula)) {
      justify_atom(formula);
    } else if (offers_choice(formula)) {
      const auto decides = [&](Term part) { return model_.holds(part) == (ctx_.op(formula) == Op::Or); };
      const auto reused = [&](Term part) { return required_.contains(without_not(part)) && decides(part); };
      if (std::ranges::none_of(arguments, reused)) require(*std::ranges::find_if(arguments, decides));
    } else if (ctx_.op(formula) == Op::Ite) {
      require(taken_branch(formula));
    } else {
      for (const Term part : arguments) require(part);
    }
  }

  Term taken_branch(Term ite) {
    require(ctx_.argument(ite, 0));
    return ctx_.argument(ite, model_.holds(ctx_.argument(ite, 0)) ? 1 : 2);
  }

  void justify_atom(Term atom) {
    const Term plain = resolve(atom);
    Term literal = model_.holds(atom) ? plain : ctx_.negate(plain);
    if (!model_.holds(atom) && ctx_.op(plain) == Op::Eq && ctx_.sort(ctx_.argument(plain, 0)).is_numeric()) {
      const Term less = ctx_.lt(ctx_.argument(plain, 0), ctx_.argument(plain, 1));
      literal = model_.holds(less) ? less : ctx_.lt(ctx_.argument(plain, 1), ctx_.argument(plain, 0));
    }
    literals_.push_back(simplify_(literal));
  }

  /// The one subterm that an `ite`, or a read of a written array, amounts to in the model.
  std::optional<Term> step_inside(Term term) {
    if (ctx_.op(term) == Op::Ite) return taken_branch(term);
    if (ctx_.op(term) != Op::Select) return std::nullopt;
    const Term array = ctx_.argument(term, 0);
    const Term index = ctx_.argument(term, 1);
    if (ctx_.op(array) == Op::Ite) return ctx_.make(Op::Select, {taken_branch(array), index});
    if (ctx_.op(array) != Op::Store) return std::nullopt;
    const Term same = ctx_.eq(ctx_.argument(array, 1), index);
    require(same);
    return model_.holds(same) ? ctx_.argument(array, 2)
                              : ctx_.make(Op::Select, {ctx_.argument(array, 0), index});
  }

  Term resolve(Term root) {
    std::vector<Term> open{root};
    while (!open.empty()) {
      const Term term = open.back();
      const std::size_t height = open.size();
      const auto result_of = [&](Term part) {
        if (ctx_.arguments(part).empty() || ctx_.is_quantifier(part)) return part;
        if (const auto found = resolved_.find(part); found != resolved_.end()) return found->second;
        open.push_back(part);
        return part;
      };
      if (resolved_.contains(term)) {
        open.pop_back();
      } else if (const auto inner = step_inside(term)) {
        const Term result = result_of(*inner);
        if (open.size() == height) resolved_.emplace(term, result);
      } else {
        std::vector<Term> arguments;
        for (const Term part : ctx_.arguments(term))
          arguments.push_back(ctx_.is_quantifier(term) ? part : result_of(part));
        if (open.size() == height) resolved_.emplace(term, ctx_.with_arguments(term, arguments));
      }
    }
    return resolved_.at(root);
  }

  Context& ctx_;
  Evaluator& model_;
  Simplifier simplify_;
  TermSet required_;
  TermMap<Term> resolved_;
  std::vector<Term> forced_;
  std::vector<Term> free_;
  std::vector<Term> literals_;
};

}  // namespace

std::vector<Term> implicant(Context& ctx, std::span<const Term> formulas, Evaluator& model) {
  return Justification(ctx, model).of(formulas);
}

}  // namespace hone
