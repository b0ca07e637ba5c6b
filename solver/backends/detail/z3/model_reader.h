#pragma once

#include <optional>
#include <vector>

#include "hone/solver/backends/detail/z3/library.h"

namespace hone::detail::z3 {

/// Of an integer, real or bit-vector numeral.
Number read_numeral(Z3_context z3, Z3_ast numeral);

/// Turns a solver's model into core's values, or throws `Unsupported`.
class ModelReader {
 public:
  ModelReader(Library& library, Model model);

  /// Nothing if the model does not mention the variable.
  std::optional<Value> variable_value(Term variable);
  Value evaluate(Term term);
  Value read(Z3_ast ast, Sort sort);

 private:
  std::optional<Value> read_literal(Z3_ast ast, Sort sort);
  std::optional<Value> read_stores(Z3_ast ast, Sort sort);
  Value read_table(Z3_func_decl function, Sort sort);
  Ast inlined(const Ast& body);
  Value read_function(Z3_ast body, Sort sort);
  std::vector<Value> special_indices(Z3_ast body, Sort index_sort);

  Library& library_;
  Z3_context z3_;
  Model model_;
};

}  // namespace hone::detail::z3
