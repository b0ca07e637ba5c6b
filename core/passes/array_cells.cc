#include "hone/core/passes/array_cells.h"

#include <algorithm>
#include <set>

#include "hone/core/applications.h"
#include "hone/core/linear.h"
#include "hone/core/passes/detail/clause_rewriting.h"
#include "hone/core/passes/detail/symbolic_sizes.h"
#include "hone/core/simplifier.h"

namespace hone {
namespace {

using detail::Application;
using detail::Clause;

bool has_cells(Sort sort) { return sort.is_array() && sort.index().is_int() && !sort.element().is_array(); }

/// The variables that an array term is made from by writes and choices.
std::vector<Term> roots_of(const Context& ctx, Term array) {
  std::set<Term> seen;
  std::vector<Term> roots;
  for (std::vector<Term> open{array}; !open.empty();) {
    const Term next = open.back();
    open.pop_back();
    if (!seen.insert(next).second) continue;
    if (ctx.is_variable(next)) roots.push_back(next);
    if (ctx.op(next) == Op::Store) open.push_back(ctx.argument(next, 0));
    if (ctx.op(next) == Op::Ite) open.insert(open.end(), {ctx.argument(next, 1), ctx.argument(next, 2)});
  }
  return roots;
}

struct Access {
  std::size_t parameter;
  Term index;
};

/// The reads, or also the writes, that `terms` make of the arrays of a premise.
std::vector<Access> accesses(const Context& ctx, std::span<const Term> terms, const Application& premise,
                             bool writes) {
  std::vector<Access> found;
  for (const Term term : subterms(ctx, terms)) {
    if (ctx.op(term) != Op::Select && (!writes || ctx.op(term) != Op::Store)) continue;
    for (const Term root : roots_of(ctx, ctx.argument(term, 0))) {
      const auto place = std::ranges::find(premise.arguments, root);
      if (place != premise.arguments.end() && has_cells(ctx.sort(root)))
        found.push_back({static_cast<std::size_t>(place - premise.arguments.begin()), ctx.argument(term, 1)});
    }
  }
  return found;
}

/// For each array parameter, where its offsets count from: the part of its indices that a loop does not
/// change. Arrays that are walked side by side then meet at the same offset.
class Bases {
 public:
  Bases(Context& ctx, const HornSystem& system) : ctx_(ctx), system_(system) {
    for (const Clause& clause : system.clauses) {
      if (clause.head && clause.body.size() == 1 && clause.body[0].predicate == clause.head->predicate)
        find_in_loop(clause, *clause.head);
    }
    for (std::size_t known = 0; known != bases_.size();) {
      known = bases_.size();
      for (const Clause& clause : system.clauses) {
        for (std::size_t i = 0; clause.head && i < clause.body.size(); ++i) {
          hand_on(clause.body[i], *clause.head);
          hand_on(*clause.head, clause.body[i]);
        }
      }
    }
  }

  Term at(PredicateId predicate, std::size_t parameter) const {
    const auto found = bases_.find({predicate, parameter});
    return found == bases_.end() ? ctx_.integer(0) : found->second;
  }

 private:
  void find_in_loop(const Clause& clause, const Application& head) {
    const Application& premise = clause.body[0];
    for (const auto& [parameter, index] : accesses(ctx_, detail::terms_of(clause), premise, true)) {
      const LinearSum sum = LinearSum::of(ctx_, index);
      LinearSum base;
      for (std::size_t i = 0; i < head.arguments.size(); ++i) {
        if (head.arguments[i] == premise.arguments[i])
          base.add(system_.predicates[head.predicate].parameters[i], sum.coefficient(head.arguments[i]));
      }
      if (base.coefficients.size() < sum.coefficients.size())
        bases_.try_emplace({head.predicate, parameter}, base.to_term(ctx_, Sort::integer()));
    }
  }

  void hand_on(const Application& from, const Application& to) {
    TermMap<Term> parameters;
    for (std::size_t i = 0; i < to.arguments.size(); ++i)
      parameters.emplace(to.arguments[i], system_.predicates[to.predicate].parameters[i]);
    const auto is_passed = [&](Term variable) { return parameters.contains(variable); };
    for (std::size_t i = 0; i < from.arguments.size(); ++i) {
      if (!bases_.contains({from.predicate, i})) continue;
      const Term base = applied(ctx_, system_, from, at(from.predicate, i));
      if (!std::ranges::all_of(variables_of(ctx_, base), is_passed)) continue;
      for (std::size_t j = 0; j < to.arguments.size(); ++j) {
        if (has_cells(ctx_.sort(to.arguments[j])) &&
            roots_of(ctx_, to.arguments[j]) == roots_of(ctx_, from.arguments[i]))
          bases_.try_emplace({to.predicate, j}, Substitution(ctx_, parameters)(base));
      }
    }
  }

  Context& ctx_;
  const HornSystem& system_;
  std::map<std::pair<PredicateId, std::size_t>, Term> bases_;
};

class CellAbstraction {
 public:
  CellAbstraction(Context& ctx, HornSystem system)
      : ctx_(ctx), system_(std::move(system)), bases_(ctx, system_) {
    for (const HornSystem::Predicate& predicate : system_.predicates) {
      std::vector<Term>& parameters = predicates_.emplace_back(predicate).parameters;
      for (Term& parameter : parameters) {
        if (has_cells(ctx.sort(parameter)))
          parameter = ctx.variable(ctx.name(parameter), ctx.sort(parameter).element());
      }
      if (parameters != predicate.parameters) parameters.push_back(ctx.variable("offset", Sort::integer()));
    }
  }

  HornSystem abstracted() {
    HornSystem result{predicates_, {}, {}};
    for (const Clause& clause : system_.clauses) {
      Clause& made =
          result.clauses.emplace_back(Clause{clause.variables, {}, clause.constraint, {}, clause.origin});
      const Term offset = made.variables.emplace_back(ctx_.variable("offset", Sort::integer()));
      if (clause.head) made.head = at_offset(*clause.head, offset);
      for (const Application& premise : clause.body) {
        for (const Term wanted : offsets_read(made, premise, offset))
          made.body.push_back(at_offset(premise, wanted));
      }
    }
    return result;
  }

  Term quantified(PredicateId id, Term definition) {
    if (!has_offset(id)) return definition;
    const std::vector<Term>& parameters = system_.predicates[id].parameters;
    const auto first =
        std::ranges::find_if(parameters, [&](Term parameter) { return has_cells(ctx_.sort(parameter)); });
    // A solver instantiates best where an array is read at the bound variable itself.
    const Term index = ctx_.variable("index", Sort::integer());
    const Application cells =
        at_offset({id, parameters}, ctx_.sub(index, bases_.at(id, first - parameters.begin())));
    const Term meaning = simplify(ctx_, applied(ctx_, {predicates_, {}, {}}, cells, definition));
    std::vector<Term> plain;
    std::vector<Term> general;
    for (const Term part : conjuncts(ctx_, meaning))
      (std::ranges::binary_search(variables_of(ctx_, part), index) ? general : plain).push_back(part);
    if (!general.empty()) plain.push_back(quantify(ctx_, Op::Forall, {&index, 1}, ctx_.all(general)));
    return ctx_.all(plain);
  }

 private:
  bool has_offset(PredicateId id) const {
    return predicates_[id].parameters != system_.predicates[id].parameters;
  }

  Term base_of(const Application& application, std::size_t parameter) {
    return applied(ctx_, system_, application, bases_.at(application.predicate, parameter));
  }

  Application at_offset(const Application& application, Term offset) {
    Application result = application;
    for (std::size_t i = 0; i < result.arguments.size(); ++i) {
      Term& argument = result.arguments[i];
      if (has_cells(ctx_.sort(argument)))
        argument =
            simplify(ctx_, ctx_.make(Op::Select, {argument, ctx_.add(base_of(application, i), offset)}));
    }
    if (has_offset(application.predicate)) result.arguments.push_back(offset);
    return result;
  }

  /// Where the premise is needed: for the head's elements, and for what the clause reads.
  std::vector<Term> offsets_read(const Clause& clause, const Application& premise, Term of_head) {
    constexpr std::size_t most_offsets = 3;
    std::vector<Term> offsets;
    for (const auto& [parameter, index] : accesses(ctx_, detail::terms_of(clause), premise, false)) {
      const Term offset = simplify(ctx_, ctx_.sub(index, base_of(premise, parameter)));
      if (std::ranges::count(offsets, offset) == 0)
        offsets.insert(offset == of_head ? offsets.begin() : offsets.end(), offset);
    }
    offsets.resize(std::clamp<std::size_t>(offsets.size(), 1, most_offsets), of_head);
    return offsets;
  }

  Context& ctx_;
  HornSystem system_;
  Bases bases_;
  std::vector<HornSystem::Predicate> predicates_;
};

HornPass to_cells(Context& ctx, const HornSystem& system, const Budget& budget) {
  const auto cells = std::make_shared<CellAbstraction>(ctx, system);
  const auto quantify_all = [cells](HornSystem::Invariant model, const Interpolate& /*interpolate*/) {
    for (PredicateId id = 0; id < model.definitions.size(); ++id)
      model.definitions[id] = cells->quantified(id, model.definitions[id]);
    return model;
  };
  const auto refuse = [](const HornSystem::Counterexample& /*found*/) -> HornSystem::Counterexample {
    throw Unsupported("a property that needs more than one element of each array");
  };
  return HornPass{cells->abstracted(), {refuse, quantify_all}}.then(
      [&](const HornSystem& plain) { return normalise(ctx, plain, budget); });
}

}  // namespace

HornPass abstract_arrays(Context& ctx, const HornSystem& system, const Budget& budget) {
  const auto has_array = [&](const HornSystem::Predicate& predicate) {
    return std::ranges::any_of(predicate.parameters,
                               [&](Term parameter) { return has_cells(ctx.sort(parameter)); });
  };
  const bool has_arrays = std::ranges::any_of(system.predicates, has_array);
  return (has_arrays ? detail::with_symbolic_sizes(ctx, system, budget) : unchanged(system))
      .then([&](const HornSystem& general) { return to_cells(ctx, general, budget); });
}

}  // namespace hone
