#include "hone/core/passes/split_datatypes.h"

#include <algorithm>

#include "hone/core/applications.h"
#include "hone/core/interpreter.h"
#include "hone/core/passes/detail/clause_rewriting.h"
#include "hone/core/passes/detail/flat_terms.h"

namespace hone {
namespace {

using detail::FlatTerms;

class Splitting {
 public:
  Splitting(Context& ctx, const HornSystem& system, std::span<const Measure> measures, const Budget& budget)
      : ctx_(ctx), old_(system), sorts_(ctx, measures) {
    FlatTerms common(ctx, sorts_, tables_);
    for (const Variable& constant : system.constants) {
      const Sort sort = ctx.sort(constant.term);
      if (ctx.name(constant.term).starts_with('@') && sort.is_array() && sort.index().is_datatype()) {
        tables_.insert(constant.term);
      } else {
        constants_.emplace_back(constant.term, common.declare(constant.term));
      }
    }
    for (const Term part : common.variables()) result.constants.push_back({part});
    for (const HornSystem::Predicate& predicate : system.predicates) {
      FlatTerms parameters(ctx, sorts_, tables_);
      for (const Term parameter : predicate.parameters) parameters.declare(parameter);
      result.predicates.push_back({predicate.name, parameters.variables(), predicate.origin});
    }
    for (const HornSystem::Clause& clause : system.clauses) {
      budget.poll();
      add(clause);
    }
  }

  HornSystem::Invariant lift(HornSystem::Invariant model) {
    for (std::size_t id = 0; id < model.definitions.size(); ++id) {
      std::vector<Term> parts = result.predicates[id].parameters;
      std::vector<Term> wholes = old_.predicates[id].parameters;
      for (const auto& [constant, its_parts] : constants_) {
        wholes.push_back(constant);
        parts.insert(parts.end(), its_parts.begin(), its_parts.end());
      }
      model.definitions[id] = sorts_.over_wholes(model.definitions[id], parts, wholes);
    }
    return model;
  }

  HornSystem::Counterexample lift(HornSystem::Counterexample derivation) {
    if (!derivation.repetitions.empty() || !sorts_.measures().empty())
      throw Unsupported("a derivation over the parts of datatypes");
    Valuation constants;
    std::span<const Value> rest = derivation.constants;
    for (const auto& [constant, parts] : constants_) constants[constant] = take(rest, constant);
    for (auto& step : derivation.steps) {
      note_open_results(step, constants);
      const std::vector<Value> parts = std::exchange(step.values, {});
      rest = parts;
      for (const Term variable : old_.clauses[step.clause].variables)
        step.values.push_back(take(rest, variable));
    }
    derivation.constants.clear();
    for (const Variable& constant : old_.constants)
      derivation.constants.push_back(Evaluator::with_zeros(ctx_, constants)(constant.term));
    if (replay(ctx_, old_, derivation))
      throw Unsupported("a derivation that holds only of the parts of datatypes");
    return derivation;
  }

  HornSystem result;

 private:
  void add(const HornSystem::Clause& clause) {
    FlatTerms flat(ctx_, sorts_, tables_);
    for (const auto& [constant, parts] : constants_) flat.declare(constant, parts);
    for (const Term variable : clause.variables) flat.declare(variable);
    HornSystem::Clause made = clause;
    made.constraint = flat.constraint(clause.constraint);
    const auto split = [&](HornSystem::Application& application) {
      for (const Term argument : std::exchange(application.arguments, {}))
        std::ranges::copy(flat(argument), std::back_inserter(application.arguments));
    };
    std::ranges::for_each(made.body, split);
    if (made.head) split(*made.head);
    made.constraint = ctx_.all({made.constraint, ctx_.all(flat.conditions())});
    made.variables = flat.variables();
    result.clauses.push_back(std::move(made));
    open_results_.push_back(flat.open_results());
  }

  Value take(std::span<const Value>& rest, Term variable) {
    const std::size_t count = sorts_.parts(ctx_.sort(variable)).size();
    return sorts_.whole(std::exchange(rest, rest.subspan(count)).first(count), ctx_.sort(variable));
  }

  void note_open_results(const HornSystem::Counterexample::Step& step, Valuation& constants) {
    Valuation values;
    for (std::size_t i = 0; i < step.values.size() && !open_results_[step.clause].empty(); ++i)
      values[result.clauses[step.clause].variables[i]] = step.values[i];
    Evaluator evaluate = Evaluator::with_zeros(ctx_, values);
    const auto whole = [&](const FlatTerms::Parts& parts, Sort sort) {
      std::vector<Value> found;
      std::ranges::transform(parts, std::back_inserter(found), std::ref(evaluate));
      return sorts_.whole(std::span<const Value>(found), sort);
    };
    for (const auto& [table, operand, open] : open_results_[step.clause]) {
      const Sort sort = ctx_.sort(table);
      Value& known = constants.try_emplace(table, Value::zero(sort)).first->second;
      // A result that nothing reads is zero, and must not replace one that is read.
      if (const Value element = whole(open, sort.element()); element != known.fill())
        known = known.store(sort, whole(operand, sort.index()), element);
    }
  }

  Context& ctx_;
  HornSystem old_;
  detail::FlatSorts sorts_;
  TermSet tables_;
  std::vector<std::pair<Term, FlatTerms::Parts>> constants_;
  std::vector<std::vector<FlatTerms::OpenResult>> open_results_;
};

}  // namespace

HornPass split_datatypes(Context& ctx, const HornSystem& system, Measures measures, const Budget& budget) {
  constexpr std::array all{Measure::Size, Measure::Sum, Measure::Depth};
  const auto has_datatype = [&](Term term) {
    return !ctx.sort(term).is_scalar() && std::ranges::any_of(ctx.sort(term).parts(), &Sort::is_datatype);
  };
  // New variables could not stand for what depends on a bound one.
  const auto binds_around_datatype = [&](Term term) {
    return ctx.is_quantifier(term) && std::ranges::any_of(subterms(ctx, {&term, 1}), has_datatype);
  };
  const std::vector<Term> terms = all_terms(ctx, system);
  if (std::ranges::none_of(terms, has_datatype) || std::ranges::any_of(terms, binds_around_datatype))
    return unchanged(system);
  try {
    const auto splitting = std::make_shared<Splitting>(ctx, system,
                                                       std::span(all).first(measures == Measures::Off    ? 0
                                                                            : measures == Measures::Size ? 2
                                                                                                         : 3),
                                                       budget);
    return {splitting->result,
            {[splitting](const HornSystem::Counterexample& found) { return splitting->lift(found); },
             [splitting](const HornSystem::Invariant& found, const Interpolate& /*interpolate*/) {
               return splitting->lift(found);
             }}};
  } catch (const Unsupported&) {
    return unchanged(system);
  }
}

}  // namespace hone
