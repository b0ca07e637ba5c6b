#include "hone/solver/arithmetic/array_check.h"

namespace hone::arithmetic {

ArrayCheck::ArrayCheck(Context& ctx, Encoder& encoder) : ctx_(ctx), encoder_(encoder) {
  for (const Term term : encoder.needed_on_arrays()) take_in(term);
  std::vector<Cell> fills;
  for (Place place = 0; place < arrays_.size(); ++place) {
    if (arrays_[place].fill) fills.push_back({place, std::nullopt, arrays_[place].fill.value()});
  }
  check(fills, std::nullopt);
  for (const auto& [index, cells] : cells_) check(cells, index);
}

ArrayCheck::Place ArrayCheck::place_of(Term array) {
  const auto [known, is_new] = places_.try_emplace(array, arrays_.size());
  if (is_new) arrays_.emplace_back();
  return known->second;
}

void ArrayCheck::link(Term a, Term b, Term condition, const std::optional<Number>& except) {
  const Place from = place_of(a);
  const Place to = place_of(b);
  arrays_[from].links.push_back({to, condition, except});
  arrays_[to].links.push_back({from, condition, except});
}

void ArrayCheck::take_in(Term term) {
  const auto in = ctx_.arguments(term);
  switch (ctx_.op(term)) {
    case Op::Eq:
      if (encoder_.value(term).is_true()) link(in[0], in[1], term);
      break;
    case Op::Ite: {
      const bool holds = encoder_.value(in[0]).is_true();
      link(term, in[holds ? 1 : 2], holds ? in[0] : ctx_.negate(in[0]));
      break;
    }
    case Op::Store: {
      const Number index = encoder_.value(in[1]).number();
      link(term, in[0], in[1], index);
      cells_[index].push_back({place_of(term), in[1], in[2]});
      break;
    }
    case Op::Select: cells_[encoder_.value(in[1]).number()].push_back({place_of(in[0]), in[1], term}); break;
    case Op::ConstArray: arrays_[place_of(term)].fill = in[0]; break;
    case Op::Constant:
      if (const Term spelt = encoder_.spelt_out(term); ctx_.value(term).entries().empty())
        arrays_[place_of(term)].fill = spelt;
      else
        link(term, spelt, kTrue);
      break;
    default: break;
  }
}

void ArrayCheck::check(std::span<const Cell> cells, const std::optional<Number>& index) {
  ++search_;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Array& array = arrays_[cells[i].array];
    array.search == search_ ? compare(cells[array.cell], cells[i]) : spread(cells, i, index);
  }
}

void ArrayCheck::spread(std::span<const Cell> cells, std::size_t first, const std::optional<Number>& index) {
  const Cell& cell = cells[first];
  std::vector<Place> open;
  const auto reach = [&](Place place, Place from, const Link* by) {
    Array& array = arrays_[open.emplace_back(place)];
    std::tie(array.search, array.cell, array.from, array.by) = std::tuple(search_, first, from, by);
    if (!index) {
      array.usual = cell.element;
      return;
    }
    array.elements.emplace_back(*index, cell.element);
    if (array.fill) compare(cell, {place, std::nullopt, *array.fill});
  };
  reach(cell.array, cell.array, nullptr);
  for (std::size_t next = 0; next < open.size();) {
    const Place place = open[next++];
    for (const Link& link : arrays_[place].links) {
      if (arrays_[link.to].search != search_ && !(index && link.except == index))
        reach(link.to, place, &link);
    }
  }
}

void ArrayCheck::compare(const Cell& first, const Cell& other) {
  if (first.element == other.element) return;
  const auto equation = [&](Term a, Term b) {
    return a == b ? kTrue : ctx_.eq(std::min(a, b), std::max(a, b));
  };
  // Elements that are arrays themselves are equal only by an equation that links them.
  if (ctx_.sort(first.element).is_array() ? encoder_.rests_on(equation(first.element, other.element))
                                          : encoder_.value(first.element) == encoder_.value(other.element))
    return;
  std::vector<Term> options{equation(first.element, other.element)};
  if (first.index && other.index) options.push_back(ctx_.negate(equation(*first.index, *other.index)));
  for (const Array* array = &arrays_[other.array]; array->by != nullptr; array = &arrays_[array->from]) {
    if (!array->by->except)
      options.push_back(ctx_.negate(array->by->condition));
    else if (first.index)
      options.push_back(equation(*first.index, array->by->condition));
  }
  lemmas_.push_back(ctx_.any(options));
}

Value ArrayCheck::value(Term term) {
  const Sort sort = ctx_.sort(term);
  const auto place = places_.find(term);
  if (place == places_.end()) return encoder_.value(term);
  const Array& array = arrays_[place->second];
  Value result = array.usual ? Value::filled(value(*array.usual)) : Value::zero(sort);
  for (const auto& [index, element] : array.elements) result = result.store(sort, index, value(element));
  return result;
}

}  // namespace hone::arithmetic
