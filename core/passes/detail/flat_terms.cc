#include "hone/core/passes/detail/flat_terms.h"

#include <algorithm>

#include "hone/core/diagnostics.h"

namespace hone::detail {

const FlatTerms::Parts& FlatTerms::declare(Term variable) {
  if (sorts_.stays_whole(ctx_.sort(variable)))
    return results_[variable] = {variables_.emplace_back(variable)};
  return results_[variable] = fresh(ctx_.sort(variable), ctx_.name(variable));
}

FlatTerms::Parts FlatTerms::fresh(Sort sort, const std::string& name) {
  Parts parts;
  for (const FlatSorts::Part& part : sorts_.parts(sort))
    parts.push_back(variables_.emplace_back(ctx_.variable(name + part.suffix, part.sort)));
  if (sorts_.loses_values(sort)) require_possible(parts, sort);
  return parts;
}

/// What the constructor of a value says of its measures.
void FlatTerms::require_possible(View parts, Sort sort) {
  if (!sort.is_datatype()) return;
  for (std::uint32_t constructor = 0; constructor < sort.constructors().size(); ++constructor) {
    const std::vector<Selector>& selectors = sort.constructors()[constructor].selectors;
    for (std::uint32_t i = 0; i < selectors.size() && !sort.is_recursive(); ++i)
      require_possible(sorts_.field_in(parts, sort, constructor, i), selectors[i].sort);
    if (!sort.is_recursive()) continue;
    const bool has_nodes = std::ranges::any_of(
        selectors, [&](const Selector& selector) { return sort.has_in_family(selector.sort); });
    const Term zero = ctx_.integer(0);
    const View measures = parts.last(sorts_.measures().size());
    for (std::size_t i = 0; i < measures.size(); ++i) {
      if (sorts_.measures()[i] == Measure::Sum && !selectors.empty()) continue;
      conditions_.push_back(
          ctx_.implies(sorts_.test(parts, sort, constructor),
                       has_nodes ? ctx_.lt(zero, measures[i]) : ctx_.eq(measures[i], zero)));
    }
  }
}

Term FlatTerms::constraint(Term formula) {
  std::vector<Term> parts = conjuncts(ctx_, formula);
  asserted_.insert(parts.begin(), parts.end());
  // Equal values can have the same parts, and equations between those let the variables go.
  for (Term& part : parts)
    part = ctx_.op(part) == Op::Eq
               ? all_equal((*this)(ctx_.argument(part, 0)), (*this)(ctx_.argument(part, 1)))
               : (*this)(part)[0];
  return ctx_.all(parts);
}

const FlatTerms::Parts& FlatTerms::operator()(Term term) {
  const auto done = [&](Term next) { return results_.contains(next) || tables_.contains(next); };
  post_order(ctx_, term, done, [&](Term next) { results_.emplace(next, take_apart(next)); });
  return results_.at(term);
}

FlatTerms::Parts FlatTerms::take_apart(Term term) {
  const auto in = ctx_.arguments(term);
  const Sort sort = ctx_.sort(term);
  const Indices indices = ctx_.indices(term);
  const bool is_split = !sorts_.stays_whole(sort);
  const bool is_of_split = !in.empty() && !sorts_.stays_whole(ctx_.sort(in[0]));
  Parts result;
  switch (ctx_.op(term)) {
    case Op::Constant: return constant(sort, ctx_.value(term));
    case Op::Select:
    case Op::Store:
    case Op::ConstArray: return on_array(term);
    case Op::Eq: return {equal(results_.at(in[0]), results_.at(in[1]), ctx_.sort(in[0]))};
    case Op::Field: return field(in[0], indices);
    case Op::Ite:
      if (asserted_.contains(in[0])) return results_.at(in[1]);
      std::ranges::transform(results_.at(in[1]), results_.at(in[2]), std::back_inserter(result),
                             [&](Term a, Term b) { return ctx_.ite(results_.at(in[0])[0], a, b); });
      return result;
    case Op::Is:
      if (is_of_split) return {sorts_.test(results_.at(in[0]), ctx_.sort(in[0]), indices.first)};
      break;
    case Op::Construct:
      if (is_split) {
        std::vector<Parts> fields;
        for (const Term argument : in) fields.push_back(results_.at(argument));
        return construct(sort, indices.first, fields);
      }
      break;
    default:
      if (is_split || is_of_split) throw Unsupported("splitting a datatype under a quantifier or a measure");
  }
  for (const Term argument : in) result.push_back(whole(argument));
  return {ctx_.with_arguments(term, result)};
}

FlatTerms::Parts FlatTerms::constant(Sort sort, const Value& value) {
  if (sorts_.stays_whole(sort)) return {ctx_.constant(sort, value)};
  if (sort.is_datatype()) {
    std::vector<Parts> fields;
    for (const Selector& selector : sort.constructors()[value.constructor()].selectors)
      fields.push_back(constant(selector.sort, value.fields()[fields.size()]));
    return construct(sort, value.constructor(), fields);
  }
  Parts arrays = constant(sort.element(), value.fill());
  for (Term& array : arrays)
    array = ctx_.constant_array(ctx_.array_sort(sort.index(), ctx_.sort(array)), array);
  for (const auto& [index, element] : value.entries()) {
    std::ranges::transform(arrays, constant(sort.element(), element), arrays.begin(),
                           [&](Term array, Term part) {
                             return ctx_.make(Op::Store, {array, ctx_.constant(sort.index(), index), part});
                           });
  }
  return arrays;
}

FlatTerms::Parts FlatTerms::construct(Sort sort, std::uint32_t constructor, std::span<const Parts> fields) {
  Parts parts;
  if (sort.constructors().size() > 1) parts.push_back(ctx_.integer(constructor));
  const std::span<const Measure> measures = sorts_.measures();
  const auto part_of = [&](std::uint32_t field, std::optional<Measure> measure) {
    return measure ? View(fields[field])
                         .last(measures.size())[std::ranges::find(measures, measure) - measures.begin()]
                   : fields[field][0];
  };
  if (sort.is_recursive()) {
    for (const Measure measure : measures)
      parts.push_back(measure_from_fields(ctx_, measure, sort, constructor, part_of));
    return parts;
  }
  for (std::uint32_t each = 0; each < sort.constructors().size(); ++each) {
    const std::vector<Selector>& selectors = sort.constructors()[each].selectors;
    for (std::size_t i = 0; i < selectors.size(); ++i)
      std::ranges::copy(
          each == constructor ? fields[i] : constant(selectors[i].sort, Value::zero(selectors[i].sort)),
          std::back_inserter(parts));
  }
  return parts;
}

FlatTerms::Parts FlatTerms::field(Term whole, Indices place) {
  const Sort sort = ctx_.sort(whole);
  const std::vector<Selector>& selectors = sort.constructors()[place.first].selectors;
  const Sort held = selectors[place.second].sort;
  const View all = results_.at(whole);
  Parts parts;
  if (sorts_.stays_whole(sort)) {
    const Term read = ctx_.make(Op::Field, {all[0]}, place);
    if (sorts_.stays_whole(held)) return {read};
    parts = fresh(held, selectors[place.second].name);
    conditions_.push_back(ctx_.eq(read, sorts_.whole(View(parts), held)));
    return parts;
  }
  const Term fits = sorts_.test(all, sort, place.first);
  if (sort.is_recursive()) {
    std::vector<Parts>& fields = measured_fields_[{whole, place.first}];
    if (fields.empty()) {
      for (const Selector& selector : selectors) fields.push_back(fresh(selector.sort, selector.name));
      conditions_.push_back(ctx_.implies(fits, all_equal(all, construct(sort, place.first, fields))));
    }
    parts = fields[place.second];
  } else {
    std::ranges::copy(sorts_.field_in(all, sort, place.first, place.second), std::back_inserter(parts));
  }
  if (fits.is_true() || asserted_.contains(test_of(ctx_, whole, place.first))) return parts;
  std::ranges::transform(parts, constant(held, Value::zero(held)), parts.begin(),
                         [&](Term part, Term zero) { return ctx_.ite(fits, part, zero); });
  return parts;
}

FlatTerms::Parts FlatTerms::on_array(Term term) {
  const auto in = ctx_.arguments(term);
  const Sort sort = ctx_.sort(term);
  if (tables_.contains(in[0]))
    return open_results_.emplace_back(OpenResult{in[0], results_.at(in[1]), fresh(sort, "open")}).result;
  Parts parts = results_.at(in[0]);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i] = ctx_.op(term) == Op::ConstArray
                   ? ctx_.constant_array(ctx_.array_sort(sort.index(), ctx_.sort(parts[i])), parts[i])
               : ctx_.op(term) == Op::Select
                   ? ctx_.make(Op::Select, {parts[i], whole(in[1])})
                   : ctx_.make(Op::Store, {parts[i], whole(in[1]), results_.at(in[2])[i]});
  }
  return parts;
}

Term FlatTerms::all_equal(View a, View b) {
  std::vector<Term> equations;
  std::ranges::transform(a, b, std::back_inserter(equations), [&](Term x, Term y) { return ctx_.eq(x, y); });
  return ctx_.all(equations);
}

Term FlatTerms::equal(View a, View b, Sort sort) {
  if (!sorts_.loses_values(sort) && (sort.is_array() || sorts_.stays_whole(sort))) return all_equal(a, b);
  std::vector<Term> cases;
  for (std::uint32_t constructor = 0; sort.is_datatype() && constructor < sort.constructors().size();
       ++constructor) {
    const std::vector<Selector>& selectors = sort.constructors()[constructor].selectors;
    if (sort.is_recursive() && !selectors.empty()) continue;
    std::vector<Term> needs{sorts_.test(a, sort, constructor), sorts_.test(b, sort, constructor)};
    for (std::uint32_t i = 0; i < selectors.size(); ++i)
      needs.push_back(equal(sorts_.field_in(a, sort, constructor, i),
                            sorts_.field_in(b, sort, constructor, i), selectors[i].sort));
    cases.push_back(ctx_.all(needs));
  }
  // Values with the same measures may be equal or not.
  if (sort.is_array() || sort.is_recursive())
    cases.push_back(ctx_.all({fresh(Sort::boolean(), "equal")[0], all_equal(a, b)}));
  return ctx_.any(cases);
}

}  // namespace hone::detail
