// By Farkas' lemma, linear facts imply an inequality exactly if it is a weighted sum of them. So whether a
// function with unknown factors falls in a round is itself a linear question (Podelski and Rybalchenko).
// Phases are the nested ranks of Leike and Heizmann, and the lexicographic order is built greedily, as by
// Alias, Darte, Feautrier and Gonnord.

#include "hone/analysis/liveness/rank_templates.h"

#include <algorithm>

namespace hone::detail {
namespace {

/// One part of the order, with unknown factors.
class RankTemplate {
 public:
  RankTemplate(Backend& backend, std::size_t quantities, std::size_t phases)
      : ctx_(backend.ctx()), solver_(backend.make_solver()), phases_(phases) {
    for (Function& function : phases_) {
      for (std::size_t i = 0; i < quantities; ++i) function.factors.push_back(unknown(factor_sizes_));
      function.constant = unknown(constant_sizes_);
    }
  }

  /// Returns the formula for that it falls in the round. It must not rise there in any case.
  Term add(const LinearRound& round) {
    std::vector<Term> falls;
    std::vector<Term> stays;
    for (std::size_t i = 0; i < phases_.size(); ++i) {
      const Function& own = phases_[i];
      const Part now{&own, round.after, 1};
      const Part earlier{&own, round.before, -1};
      stays.push_back(ctx_.any({implied(round, {now, earlier}, 0), implied(round, {now}, 1)}));
      falls.push_back(i == 0 ? implied(round, {now, earlier}, 1)
                             : implied(round, {now, earlier, {&phases_[i - 1], round.before, -1}}, 1));
    }
    falls.push_back(implied(round, {{&phases_.back(), round.before, -1}}, 0));
    const Term does_fall = ctx_.all(falls);
    solver_->add(ctx_.any({does_fall, ctx_.all(stays)}));
    return does_fall;
  }

  /// On success, the solver's model has the smallest functions for which the goal holds.
  bool solve(Term goal) {
    constexpr std::int64_t largest_factors = 1000;
    std::vector<Term> assumed{goal, at_most(factor_sizes_, largest_factors)};
    if (solver_->check(assumed) != Answer::Sat) return false;
    for (const std::vector<Term>* sizes : {&factor_sizes_, &constant_sizes_}) {
      // Doubling finds the small sizes, which are the usual ones, in few steps.
      Number high = solver_->value(sum(*sizes)).number().ceil();
      assumed.push_back(kTrue);
      for (Number low = 0; low < high;) {
        const Number middle = std::min((low + high).div(2), low * low + 1);
        assumed.back() = at_most(*sizes, middle);
        if (solver_->check(assumed) == Answer::Sat) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      assumed.back() = at_most(*sizes, high);
      if (solver_->check(assumed) != Answer::Sat) return false;
    }
    return true;
  }

  bool holds(Term formula) { return solver_->value(formula).is_true(); }

  void append_to(std::vector<LinearRank>& ranks) {
    for (const Function& function : phases_) {
      LinearRank& rank = ranks.emplace_back(LinearRank{{}, solver_->value(function.constant).number()});
      for (const Term factor : function.factors) rank.factors.push_back(solver_->value(factor).number());
    }
  }

 private:
  struct Function {
    std::vector<Term> factors;
    Term constant;
  };
  struct Part {
    const Function* function;
    std::span<const Term> arguments;
    std::int64_t sign;
  };

  /// A whole number, as a real.
  Term unknown(std::vector<Term>& sizes) {
    const Term number = ctx_.make(Op::ToReal, {ctx_.variable("factor", Sort::integer())});
    const Term size = sizes.emplace_back(ctx_.variable("size", Sort::real()));
    solver_->add(ctx_.all({ctx_.le(number, size), ctx_.le(ctx_.make(Op::Neg, {number}), size)}));
    return number;
  }

  Term sum(std::span<const Term> terms) {
    LinearSum total;
    for (const Term term : terms) total.add(term, 1);
    return total.to_term(ctx_, Sort::real());
  }
  Term at_most(std::span<const Term> sizes, const Number& bound) {
    return ctx_.le(sum(sizes), ctx_.real(bound));
  }

  /// That the facts imply: the parts and the margin add up to at most 0.
  Term implied(const LinearRound& round, std::initializer_list<Part> parts, std::int64_t margin) {
    std::map<Term, LinearSum> columns;
    LinearSum rest{{}, margin};
    for (const auto& [function, arguments, sign] : parts) {
      for (std::size_t i = 0; i < arguments.size(); ++i)
        columns[arguments[i]].add(function->factors[i], sign);
      rest.add(function->constant, sign);
    }
    const Term zero = ctx_.real(0);
    std::vector<Term> conditions;
    for (const LinearConstraint& fact : round.facts) {
      const Term weight = ctx_.variable("weight", Sort::real());
      if (fact.kind != LinearConstraint::Kind::Equal) conditions.push_back(ctx_.le(zero, weight));
      for (const auto& [term, factor] : fact.sum.coefficients) columns[term].add(weight, -factor);
      rest.add(weight, -fact.sum.constant);
    }
    for (const auto& [term, column] : columns)
      conditions.push_back(ctx_.eq(column.to_term(ctx_, Sort::real()), zero));
    conditions.push_back(ctx_.le(rest.to_term(ctx_, Sort::real()), zero));
    return ctx_.all(conditions);
  }

  Context& ctx_;
  std::unique_ptr<Solver> solver_;
  std::vector<Function> phases_;
  std::vector<Term> factor_sizes_;
  std::vector<Term> constant_sizes_;
};

/// Takes the rounds in which the new part falls out of `open`.
bool add_part(Backend& backend, std::vector<const LinearRound*>& open, std::size_t phases,
              std::vector<LinearRank>& ranks) {
  RankTemplate part(backend, open[0]->before.size(), phases);
  std::vector<Term> falls;
  falls.reserve(open.size());
  for (const LinearRound* round : open) falls.push_back(part.add(*round));
  if (!part.solve(backend.ctx().all(falls)) && (open.size() == 1 || !part.solve(backend.ctx().any(falls))))
    return false;
  part.append_to(ranks);
  std::vector<const LinearRound*> left;
  for (std::size_t i = 0; i < open.size(); ++i) {
    if (!part.holds(falls[i])) left.push_back(open[i]);
  }
  open = std::move(left);
  return true;
}

}  // namespace

std::optional<std::vector<LinearRank>> find_ranks(Backend& backend, std::span<const LinearRound> rounds,
                                                  std::size_t most_phases) {
  std::vector<const LinearRound*> open;
  for (const LinearRound& round : rounds) open.push_back(&round);
  std::vector<LinearRank> ranks;
  for (std::size_t phases = 1; !open.empty();
       phases = add_part(backend, open, phases, ranks) ? 1 : phases + 1) {
    if (phases > most_phases) return std::nullopt;
  }
  return ranks;
}

}  // namespace hone::detail
