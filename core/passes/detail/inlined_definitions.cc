#include "hone/core/passes/detail/inlined_definitions.h"

#include <algorithm>

#include "hone/core/applications.h"
#include "hone/core/passes/detail/clause_rewriting.h"

namespace hone::detail {
namespace {

/// A formula with variables that stand for "some value".
struct Open {
  Term formula;
  std::vector<Term> locals;
};

Open reduced(Context& ctx, Term formula, std::vector<Term> locals) {
  const Relation result = specialise(ctx, Relation(formula, {}, std::move(locals))).relation;
  return {result.guard(), {result.locals().begin(), result.locals().end()}};
}

/// A definition lies between what the predicate's clauses derive and what its uses can bear. Uses are settled
/// one at a time, each against the strongest definitions of the applications that are still open.
class Definer {
 public:
  Definer(Context& ctx, const HornSystem& system, std::vector<bool> inlined, HornSystem::Invariant& model,
          const Interpolate& interpolate)
      : ctx_(ctx),
        system_(system),
        open_(std::move(inlined)),
        definitions_(model.definitions),
        interpolate_(interpolate),
        strongest_(open_.size(), {kFalse, {}}) {
    for (const Clause& clause : system.clauses) {
      if (clause.head && open_[clause.head->predicate])
        add_derived(clause.head->predicate, renamed(ctx, clause));
    }
    for (PredicateId id = 0; id < open_.size(); ++id) {
      if (!open_[id]) continue;
      open_[id] = !strongest_[id].locals.empty();
      definitions_[id] = open_[id] ? kTrue : strongest_[id].formula;
    }
  }

  void settle_uses(const Clause& original) {
    if (std::ranges::none_of(original.body,
                             [&](const Application& use) -> bool { return open_[use.predicate]; }))
      return;
    const Clause clause = renamed(ctx_, original);
    for (std::size_t i = 0; i < clause.body.size(); ++i) {
      const PredicateId id = clause.body[i].predicate;
      if (!open_[id]) continue;
      const Open danger = danger_of(clause, i);
      const auto between = danger.locals.empty() ? ctx_.negate(danger.formula)
                                                 : interpolate_(strongest_[id].formula, danger.formula);
      open_[id] = between.has_value();
      definitions_[id] = between ? ctx_.all({definitions_[id], *between})
                                 : quantify(ctx_, Op::Exists, strongest_[id].locals, strongest_[id].formula);
    }
  }

 private:
  Term meaning(const Application& application) {
    return applied(ctx_, system_, application, definitions_[application.predicate]);
  }

  void add_derived(PredicateId id, const Clause& clause) {
    std::vector<Term> parts{clause.constraint, equated(ctx_, system_.predicates[id].parameters,
                                                       clause.head.value_or(Application()))};
    for (const Application& premise : clause.body) parts.push_back(meaning(premise));
    const Open derived = reduced(ctx_, ctx_.all(parts), clause.variables);
    Open& all = strongest_[id];
    all.formula = ctx_.any({all.formula, derived.formula});
    all.locals.insert(all.locals.end(), derived.locals.begin(), derived.locals.end());
  }

  /// The arguments at one place of the body with which the clause can be broken.
  Open danger_of(const Clause& clause, std::size_t place) {
    const Application& use = clause.body[place];
    std::vector<Term> locals = clause.variables;
    std::vector<Term> parts{clause.constraint, clause.head ? ctx_.negate(meaning(*clause.head)) : kTrue,
                            equated(ctx_, system_.predicates[use.predicate].parameters, use)};
    for (std::size_t i = 0; i < clause.body.size(); ++i) {
      const Application& other = clause.body[i];
      if (i == place) continue;
      if (i < place || !open_[other.predicate]) {
        parts.push_back(meaning(other));
        continue;
      }
      const Open& strongest = strongest_[other.predicate];
      const Clause copy = renamed(ctx_, {strongest.locals, {}, strongest.formula, std::nullopt});
      locals.insert(locals.end(), copy.variables.begin(), copy.variables.end());
      parts.push_back(applied(ctx_, system_, other, copy.constraint));
    }
    return reduced(ctx_, ctx_.all(parts), std::move(locals));
  }

  Context& ctx_;
  const HornSystem& system_;
  std::vector<bool> open_;
  std::vector<Term>& definitions_;
  const Interpolate& interpolate_;
  std::vector<Open> strongest_;
};

}  // namespace

HornSystem::Invariant define_inlined(Context& ctx, const HornSystem& system, const std::vector<bool>& inlined,
                                     HornSystem::Invariant model, const Interpolate& interpolate,
                                     const Budget& budget) {
  Definer definer(ctx, system, inlined, model, interpolate);
  for (const Clause& clause : system.clauses) {
    budget.poll();
    definer.settle_uses(clause);
  }
  return model;
}

}  // namespace hone::detail
