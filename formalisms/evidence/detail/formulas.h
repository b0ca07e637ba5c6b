#pragma once

#include <deque>
#include <string>

#include "hone/core/form.h"
#include "hone/formalisms/evidence/detail/json.h"
#include "hone/formalisms/smtlib/detail/terms.h"

namespace hone::detail::evidence {

/// The text of the symbol that `name` is printed as, without bars.
std::string symbol_text(std::string_view name);

/// Reads the SMT-LIB texts of an evidence file, in the vocabulary of one model. A text that is not one
/// s-expression throws `InputError`, and one that means nothing in the model `EvidenceMismatch`.
class FormulaReader {
 public:
  FormulaReader(Context& ctx, const Form& form);

  Term formula(const Field& field);
  Value value(const Field& field, Sort sort);
  /// Reads a `(define-fun ...)`, and gives the `symbol_text` of its name too.
  std::pair<std::string, smtlib::Definition> definition(const Field& field, bool is_formula = true);
  /// From now on, texts may speak of it.
  void declare(Term variable);

 private:
  void name_sorts(Sort sort);
  template <class Read>
  auto parse(const Field& field, Read read);

  Context* ctx_;
  TermFactory factory_;
  smtlib::TermReader terms_;
  absl::flat_hash_set<Sort> known_sorts_;
  std::deque<std::string> symbols_;
};

}  // namespace hone::detail::evidence
