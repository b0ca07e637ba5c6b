// The part of `Encoder` that leaves arrays to an `ArrayCheck`. Each term has a marker, by which the search
// gives a value to all that the check will look at.

#include "hone/solver/arithmetic/encoder.h"

namespace hone::arithmetic {

bool Encoder::is_supported(Sort sort) {
  for (; sort.is_array(); sort = sort.element()) {
    if (!sort.index().is_int()) return false;
  }
  return sort.is_bool() || sort.is_numeric() || sort.is_enum();
}

bool Encoder::is_opaque(Sort sort) {
  return sort.is_array() && !sort.index().is_int() && sort.element().is_numeric();
}

Lit Encoder::marker_of(Term term) {
  if (ctx_.sort(term).is_array()) return arrays_.at(term);
  if (ctx_.sort(term).is_bool()) return search_.add_marker(literals_.at(term), bits::kOne, bits::kOne);
  return search_.add_marker(numbers_.at(term).sum);
}

Term Encoder::spelt_out(Term constant) {
  const Sort sort = ctx_.sort(constant);
  const Value& value = ctx_.value(constant);
  if (value.entries().empty()) return ctx_.constant(sort.element(), value.fill());
  Term array = ctx_.constant(sort, Value::filled(value.fill()));
  for (const auto& [index, element] : value.entries())
    array = ctx_.make(Op::Store,
                      {array, ctx_.constant(sort.index(), index), ctx_.constant(sort.element(), element)});
  return array;
}

bool Encoder::encode_on_arrays(Term term) {
  const Op op = ctx_.op(term);
  const Sort sort = ctx_.sort(term);
  const auto in = ctx_.arguments(term);
  Lits needs;
  if (op == Op::Constant) {
    const Term spelt = spelt_out(term);
    if (!take_in(spelt)) return false;
    needs.push_back(marker_of(spelt));
  }
  for (const Term part : op == Op::Ite ? in.subspan(1) : in) needs.push_back(marker_of(part));
  const Lit marker =
      op == Op::Ite ? search_.add_marker(literals_.at(in[0]), needs[0], needs[1]) : search_.add_marker(needs);
  on_arrays_.emplace_back(term, marker);
  if (sort.is_array()) return arrays_.emplace(term, marker).second;
  if (!sort.is_bool()) {
    search_.define((numbers_[term] = variable(sort)).sum[0].quantity, {marker});
    return true;
  }
  const Lit input = literals_[term] = search_.add_input();
  if (op != Op::Eq) {
    search_.attach(input, marker, {bits::kOne});
    return true;
  }
  const Term index = ctx_.variable("difference", Sort::integer());
  const Lit agrees =
      literal(ctx_.eq(ctx_.make(Op::Select, {in[0], index}), ctx_.make(Op::Select, {in[1], index}))).value();
  search_.attach(input, marker, {input, bits::negation(agrees)});
  return true;
}

std::vector<Term> Encoder::needed_on_arrays() const {
  std::vector<Term> needed;
  for (const auto& [term, marker] : on_arrays_) {
    if (search_.is_needed(marker)) needed.push_back(term);
  }
  return needed;
}

bool Encoder::rests_on(Term formula) const {
  const auto lit = literals_.find(formula);
  return lit != literals_.end() && search_.is_needed(lit->second) && search_.holds(lit->second);
}

}  // namespace hone::arithmetic
