#include "hone/core/value.h"

#include <algorithm>
#include <map>

#include "hone/core/floating.h"

namespace hone {

struct Value::Array {
  Value fill;
  std::vector<Entry> entries;

  auto position(const Value& index) const {
    return std::ranges::lower_bound(entries, index, {}, &Entry::first);
  }

  /// Over a finite index sort one array has several spellings. Ours fills with the commonest element.
  void canonicalise(Sort index_sort) {
    const auto size = index_sort.cardinality();
    if (!size || entries.size() * 2 < *size) return;
    std::map<Value, std::uint64_t> counts{{fill, *size - entries.size()}};
    for (const Entry& entry : entries) ++counts[entry.second];
    Array result{std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first,
                 {}};
    if (result.fill == fill) return;
    for (const Value& index : all(index_sort)) {
      if (at(index) != result.fill) result.entries.emplace_back(index, at(index));
    }
    std::ranges::sort(result.entries, {}, &Entry::first);
    *this = std::move(result);
  }

  const Value& at(const Value& index) const {
    const auto found = position(index);
    return found != entries.end() && found->first == index ? found->second : fill;
  }
};

Value Value::zero(Sort sort) { return sort.is_array() ? filled(zero(sort.element())) : Value(); }

Value Value::filled(Value fill) {
  Value result;
  result.array_ = std::make_shared<const Array>(Array{std::move(fill), {}});
  return result;
}

std::vector<Value> Value::all(Sort sort) {
  const auto count = sort.cardinality();
  if (!count) throw SortError("cannot list the values of " + sort.to_string());
  if (*count == 1) return {zero(sort)};
  std::vector<Value> values;
  if (!sort.is_array()) {
    for (std::int64_t i = 0; values.size() < *count; ++i) {
      if (Value(i).has_sort(sort)) values.emplace_back(i);
    }
    return values;
  }
  values.push_back(zero(sort));
  const std::vector<Value> elements = all(sort.element());
  for (const Value& index : all(sort.index())) {
    for (const Value& array : std::exchange(values, {})) {
      for (const Value& element : elements) values.push_back(array.store(sort, index, element));
    }
  }
  return values;
}

bool Value::has_sort(Sort sort) const {
  if (is_array() != sort.is_array()) return false;
  const auto below = [&](const Number& end) { return number_.is_integer() && number_ >= 0 && number_ < end; };
  switch (sort.kind()) {
    case Sort::Kind::Bool: return below(2);
    case Sort::Kind::Int: return number_.is_integer();
    case Sort::Kind::Real: return true;
    case Sort::Kind::Enum: return below(std::ssize(sort.literals()));
    case Sort::Kind::BitVector: return below(Number::power_of_two(sort.width()));
    case Sort::Kind::Float:
      return below(Number::power_of_two(sort.width())) && Float(sort, number_).bits() == number_;
    case Sort::Kind::Array: break;
  }
  const auto fits = [&](const Entry& entry) {
    return entry.first.has_sort(sort.index()) && entry.second.has_sort(sort.element());
  };
  if (!fill().has_sort(sort.element()) || !std::ranges::all_of(entries(), fits)) return false;
  // An array that was built for another index sort could compare unequal to itself in our spelling.
  Array canonical = *array_;
  canonical.canonicalise(sort.index());
  return canonical.fill == fill();
}

const Value& Value::fill() const { return array_->fill; }
std::span<const Value::Entry> Value::entries() const { return array_->entries; }
const Value& Value::select(const Value& index) const { return array_->at(index); }

Value Value::store(Sort array_sort, const Value& index, const Value& element) const {
  if (select(index) == element) return *this;
  Array array = *array_;
  auto place = array.position(index);
  if (place != array.entries.end() && place->first == index) place = array.entries.erase(place);
  if (element != array.fill) array.entries.emplace(place, index, element);
  array.canonicalise(array_sort.index());
  Value result;
  result.array_ = std::make_shared<const Array>(std::move(array));
  return result;
}

std::strong_ordering operator<=>(const Value& a, const Value& b) {
  if (a.array_ == b.array_) return a.number_ <=> b.number_;
  if (!a.array_ || !b.array_)
    return a.is_array() ? std::strong_ordering::greater : std::strong_ordering::less;
  if (const auto order = a.fill() <=> b.fill(); order != 0) return order;
  return a.array_->entries <=> b.array_->entries;
}

std::size_t Value::hash() const {
  if (!array_) return number_.hash();
  constexpr std::size_t multiplier = 0x9e3779b97f4a7c15UL;
  std::size_t result = fill().hash();
  for (const auto& [index, element] : entries())
    result = (((result * multiplier) + index.hash()) * multiplier) + element.hash();
  return result;
}

}  // namespace hone
