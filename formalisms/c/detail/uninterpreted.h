#pragma once

#include "hone/formalisms/c/detail/effect.h"
#include "hone/formalisms/c/detail/flat.h"
#include "hone/formalisms/c/detail/variables.h"

namespace hone::c::detail {

/// Each uninterpreted function is an array that nothing writes, whose index is all its arguments in a row.
class UninterpretedFunctions {
 public:
  UninterpretedFunctions(Arithmetic& arithmetic, Variables& variables, const Flat& flat);

  Scalar apply(const ir::Expression& application, std::span<const Scalar> arguments, Effect& effect) const;

 private:
  struct Table {
    Term variable;
    std::vector<ir::Type> types;  ///< Of the result, and then of the arguments.
  };

  Arithmetic& arithmetic_;
  std::map<std::string, Table> tables_;
};

}  // namespace hone::c::detail
