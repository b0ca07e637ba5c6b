#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "hone/formalisms/detail/names.h"
#include "hone/formalisms/smtlib/detail/sexpr.h"
#include "hone/formalisms/smtlib/detail/sorts.h"
#include "hone/formalisms/smtlib/detail/theories.h"

namespace hone::detail::smtlib {

/// A function that is expanded where it is applied. With no parameters, a name for a term.
struct Definition {
  std::vector<Term> parameters;
  Term body;
};

/// Reads SMT-LIB terms of any depth, in time linear in their text. It is of no use after an error.
class TermReader {
 public:
  explicit TermReader(TermFactory& terms)
      : terms_(&terms), ctx_(&terms.ctx()), sorts_(*ctx_), theories_(terms) {}

  SortReader& sorts() { return sorts_; }
  /// Names of terms. They hide the defined functions.
  Scopes<Term>& variables() { return variables_; }
  void define(const Source& source, const SExpr& name, Definition definition);

  /// Declares a name whose use throws `Unsupported` with the `feature`.
  void define_unsupported(const Source& source, const SExpr& name, std::string feature);

  /// Reads a term of the given sort.
  Term read(const Source& source, const SExpr& term, Sort sort);
  /// Reads a function from its parameters `((x Int) ...)`, its result sort and its body.
  Definition read_definition(const Source& source, const SExpr& parameters, const SExpr& result,
                             const SExpr& body);

 private:
  /// A list whose subterms are being read. Their values lie on `values_`, from `first_value` on.
  struct Frame {
    const SExpr* list;
    std::size_t first_value;
    std::size_t next = 0;
  };

  void enter(const SExpr& term);
  void open_list(const SExpr& term);
  const SExpr* next_subterm(Frame& frame);
  const SExpr* next_of_let(const Frame& frame, std::size_t step);
  const SExpr* next_of_match(const Frame& frame, std::size_t step);
  Term finish_match(const SExpr& list, std::span<Term> values);
  Term finish(const SExpr& list, std::span<Term> values);

  void name_term(const SExpr& annotated, Term term);
  Term read_symbol(const SExpr& symbol);
  Term read_qualified(const SExpr& term);
  std::vector<Term> bind(const SExpr& sorted_names, Term (Context::*make)(std::string, Sort));
  void declare(const SExpr& name, Term meaning);
  std::optional<Rounding> rounding_of(const SExpr& application) const;
  Term apply(const SExpr& application, std::span<Term> operands);
  Term apply_named(const SExpr& application, const SExpr& head, std::span<Term> operands);
  std::optional<Term> apply_on_datatype(const SExpr& head, std::span<const Term> operands);
  Term expand(const SExpr& name, const Definition& definition, std::span<const Term> operands);
  Term require_sort(const SExpr& term, Term value, Sort sort);
  [[noreturn]] void refuse_name(const SExpr& name) const;

  TermFactory* terms_;
  Context* ctx_;
  SortReader sorts_;
  Theories theories_;
  Scopes<Term> variables_;
  NameMap<Definition> definitions_;
  NameMap<std::string> unsupported_;
  std::size_t expanded_ = 0;
  std::size_t open_binders_ = 0;

  const Source* source_ = nullptr;
  std::vector<Frame> frames_;
  std::vector<Term> values_;
};

}  // namespace hone::detail::smtlib
