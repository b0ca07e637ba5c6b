#pragma once

#include "hone/formalisms/smtlib/detail/clauses.h"

namespace hone::detail::smtlib {

/// Reads the commands of Z3's dialect: `declare-rel`, `declare-var`, `rule` and `query`.
class RuleReader {
 public:
  RuleReader(Context& ctx, const Source& source, TermReader& terms, ClauseBuilder& clauses)
      : ctx_(&ctx), source_(&source), terms_(&terms), clauses_(&clauses) {}

  /// False if the command is not of this dialect.
  bool run(const SExpr& command);
  /// Tells it of a command of plain SMT-LIB, to which the dialect gives another meaning.
  void note_assertion(Term formula, std::size_t offset);
  void note_function(Term variable) { functions_.insert(variable); }
  /// At the end of the script: whether it has a query. Throws if that leaves its question unclear.
  bool finish() const;

 private:
  void declare_relation(const SExpr& command);
  void declare_variable(const SExpr& command);
  void add_rule(const SExpr& command);
  void add_query(const SExpr& command);
  Term for_all_variables(Term formula, std::size_t offset);

  Context* ctx_;
  const Source* source_;
  TermReader* terms_;
  ClauseBuilder* clauses_;
  NameMap<Definition> relations_;
  TermSet variables_;
  TermSet functions_;
  std::optional<std::size_t> first_assertion_;
  bool has_rule_ = false;
  bool has_query_ = false;
};

}  // namespace hone::detail::smtlib
