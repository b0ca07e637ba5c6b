#pragma once

#include "hone/formalisms/detail/names.h"
#include "hone/formalisms/detail/term_factory.h"

namespace hone::detail::smtlib {

/// The constructors and selectors of the datatypes that are known. A name may serve several types.
class DatatypeFunctions {
 public:
  void add(Sort datatype);
  bool has(std::string_view name) const { return rows_.contains(name); }

  /// Nothing if no function of that name takes such operands and gives that sort. Throws `SortError` if
  /// several do.
  std::optional<Term> apply(TermFactory& terms, std::string_view name, std::span<const Term> operands,
                            std::optional<Sort> result = {}) const;

 private:
  struct Row {
    Op op;
    Sort datatype;
    Indices indices;
  };

  static std::optional<Term> apply_row(TermFactory& terms, const Row& row, std::span<const Term> operands,
                                       bool promotes);

  NameMap<std::vector<Row>> rows_;
};

std::optional<std::uint32_t> constructor_named(Sort sort, std::string_view name);

}  // namespace hone::detail::smtlib
