#pragma once

#include <functional>
#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "hone/core/context.h"

namespace hone {

template <class T>
using TermMap = absl::flat_hash_map<Term, T>;
using TermSet = absl::flat_hash_set<Term>;

/// Calls `visit` on the subterms of `root`, arguments first, without recursion. It passes over every
/// term for which `done` holds, and `visit(term)` must make `done(term)` hold.
template <class Done, class Visit>
void post_order(const Context& ctx, Term root, Done done, Visit visit) {
  if (done(root)) return;
  std::vector<std::pair<Term, std::uint32_t>> stack{{root, 0}};
  while (!stack.empty()) {
    const Term term = stack.back().first;
    const auto arguments = ctx.arguments(term);
    if (const std::uint32_t next = stack.back().second++; next == arguments.size()) {
      stack.pop_back();
      visit(term);
    } else if (!done(arguments[next])) {
      stack.emplace_back(arguments[next], 0);
    }
  }
}

/// Each subterm of the roots once, arguments first.
std::vector<Term> subterms(const Context& ctx, std::span<const Term> roots);
/// The free variables, in order of creation.
std::vector<Term> variables_of(const Context& ctx, std::span<const Term> roots);
inline std::vector<Term> variables_of(const Context& ctx, Term root) { return variables_of(ctx, {&root, 1}); }

/// The distinct conjuncts, looking through nested conjunctions and negated disjunctions.
std::vector<Term> conjuncts(Context& ctx, Term formula);
/// Whether `term` builds a formula from formulas.
bool is_connective(const Context& ctx, Term term);
/// The formulas below the connectives, constants excepted.
std::vector<Term> atoms(const Context& ctx, Term formula);

/// Replaces terms by terms of the same sort, all at once. It remembers its results.
class Substitution {
 public:
  Substitution(Context& ctx, TermMap<Term> replacements) : ctx_(&ctx), results_(std::move(replacements)) {}
  /// Replaces each free variable by what `rename`, which is asked once, makes of it.
  Substitution(Context& ctx, std::function<Term(Term)> rename) : ctx_(&ctx), rename_(std::move(rename)) {}
  Term operator()(Term term);

 private:
  Context* ctx_;
  std::function<Term(Term)> rename_;
  TermMap<Term> results_;
};

/// Binds the given free variables of `body` with `Op::Forall` or `Op::Exists`.
Term quantify(Context& ctx, Op quantifier, std::span<const Term> variables, Term body);

}  // namespace hone
