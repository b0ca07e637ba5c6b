#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hone/core/horn_system.h"
#include "hone/core/walk.h"
#include "hone/formalisms/smtlib/detail/terms.h"

namespace hone::detail::smtlib {

/// Turns asserted formulas into Horn clauses.
///
/// It works on the negation of a formula, which is a disjunction of the ways to violate it. Each way is a
/// conjunction and becomes one clause: applications that hold are the body, the one that fails is the head.
/// Only disjunctions that contain an application are multiplied out.
class ClauseBuilder {
 public:
  ClauseBuilder(Context& ctx, const Source& source) : ctx_(&ctx), source_(&source) {}

  /// Gives the definition by which the term reader applies the new predicate.
  Definition add_predicate(const SExpr& name, const std::vector<Sort>& sorts);
  void add_assertion(Term formula, std::size_t offset);
  std::span<const HornSystem::Clause> clauses() const { return system_.clauses; }
  HornSystem take() { return std::move(system_); }

 private:
  /// A way to violate the assertion, partly analysed.
  struct Violation {
    std::vector<Term> pending = {};
    std::vector<Term> disjunctions = {};
    std::vector<Term> constraints = {};
    std::vector<Term> body = {};
    std::optional<Term> head = {};
    TermSet seen = {};
  };

  std::optional<PredicateId> predicate_of(Term term) const;
  bool has_application(Term formula);
  void absorb(Violation& violation);
  void absorb_literal(Violation& violation, Term literal);
  std::vector<Term> alternatives(Term disjunction);
  Term without_operator(Term literal);
  void add_clause(const Violation& violation, const TermSet& witnesses);
  InputError not_horn(const std::string& reason) const;

  Context* ctx_;
  const Source* source_;
  std::size_t offset_ = 0;
  HornSystem system_;
  TermMap<PredicateId> markers_;
  TermMap<bool> has_application_;
};

/// The variable that occurs in each application of a predicate, from what `add_predicate` gave.
inline Term marker_of(const Context& ctx, const Definition& predicate) {
  return ctx.argument(predicate.body, 0);
}

}  // namespace hone::detail::smtlib
