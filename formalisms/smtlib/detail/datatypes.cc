#include "hone/formalisms/smtlib/detail/datatypes.h"

#include <algorithm>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail::smtlib {

void DatatypeFunctions::add(Sort datatype) {
  for (std::uint32_t index = 0; index < datatype.constructors().size(); ++index) {
    const Constructor& constructor = datatype.constructors()[index];
    rows_[constructor.name].push_back({Op::Construct, datatype, {index}});
    for (std::uint32_t field = 0; field < constructor.selectors.size(); ++field)
      rows_[constructor.selectors[field].name].push_back({Op::Field, datatype, {index, field}});
  }
}

std::optional<Term> DatatypeFunctions::apply_row(TermFactory& terms, const Row& row,
                                                 std::span<const Term> operands, bool promotes) {
  Context& ctx = terms.ctx();
  if (row.op == Op::Field) {
    if (operands.size() != 1 || ctx.sort(operands[0]) != row.datatype) return std::nullopt;
    return terms.make(Op::Field, operands, row.indices);
  }
  const std::vector<Selector>& selectors = row.datatype.constructors()[row.indices.first].selectors;
  if (operands.size() != selectors.size()) return std::nullopt;
  std::vector<Term> fields;
  for (const Selector& selector : selectors) {
    const Term operand = operands[fields.size()];
    if (ctx.sort(fields.emplace_back(promotes ? terms.promote(operand, selector.sort) : operand)) !=
        selector.sort)
      return std::nullopt;
  }
  return ctx.construct(row.datatype, row.indices.first, fields);
}

std::optional<Term> DatatypeFunctions::apply(TermFactory& terms, std::string_view name,
                                             std::span<const Term> operands,
                                             std::optional<Sort> result) const {
  const auto rows = rows_.find(name);
  if (rows == rows_.end()) return std::nullopt;
  // An integer is taken as a real only if nothing takes it as it is.
  for (const bool promotes : {false, true}) {
    std::optional<Term> fitting;
    for (const Row& row : rows->second) {
      const std::optional<Term> term = apply_row(terms, row, operands, promotes);
      if (term && result.value_or(terms.ctx().sort(*term)) == terms.ctx().sort(*term) &&
          std::exchange(fitting, term))
        throw SortError(in_quotes(name) + " could be of several sorts; name one with (as " +
                        std::string(name) + " sort)");
    }
    if (fitting) return fitting;
  }
  return std::nullopt;
}

std::optional<std::uint32_t> constructor_named(Sort sort, std::string_view name) {
  if (!sort.is_datatype()) return std::nullopt;
  const auto found = std::ranges::find(sort.constructors(), name, &Constructor::name);
  if (found == sort.constructors().end()) return std::nullopt;
  return static_cast<std::uint32_t>(found - sort.constructors().begin());
}

}  // namespace hone::detail::smtlib
