#include "hone/core/symex/arrays.h"

#include <algorithm>
#include <set>

#include "hone/core/diagnostics.h"

namespace hone::symex {
namespace {

/// All bits that spell a NaN stand for the one that there is.
Id as_value_of(Dag& dag, Sort sort, Id bits) {
  if (!sort.is_float()) return bits;
  return dag.on_floats(Op::FpFromBits, {Sort::bit_vector(sort.width()), sort, {}}, bits, bits);
}

}  // namespace

std::uint32_t width_of(Sort sort) {
  if (sort.is_bool()) return 1;
  if (sort.is_bit_vector() || sort.is_float()) return sort.width();
  throw Unsupported("the sort " + sort.to_string() + ", in symbolic execution");
}

ArrayId Arrays::add(Node node) {
  nodes_.push_back(node);
  return static_cast<ArrayId>(nodes_.size() - 1);
}

Ref Arrays::any(Sort sort) {
  return sort.is_array() ? add({Kind::Unknown, sort}) : as_value_of(dag_, sort, dag_.symbol(width_of(sort)));
}

Ref Arrays::constant(Sort sort, const Value& value) {
  if (!sort.is_array()) return dag_.big_constant(width_of(sort), value.number());
  ArrayId array = filled(sort, constant(sort.element(), value.fill()));
  for (const auto& [index, element] : value.entries()) {
    const Id place = dag_.big_constant(width_of(sort.index()), index.number());
    array = write(array, place, constant(sort.element(), element));
  }
  return array;
}

ArrayId Arrays::changed(ArrayId array, Change change) {
  changes_.push_back(std::move(change));
  return add({Kind::Changed, nodes_[array].sort, array, kNo, static_cast<Ref>(changes_.size() - 1)});
}

Ref Arrays::choose(ArrayId array, Id condition, Ref then, Ref otherwise) {
  return nodes_[array].sort.element().is_array() ? ite(condition, then, otherwise)
                                                 : dag_.ite(condition, then, otherwise);
}

ArrayId Arrays::write(ArrayId array, Id index, Ref element) {
  if (dag_[index].kind == Dag::Kind::Cases) {
    for (const auto& [place, condition] : std::vector(dag_.cases(index).begin(), dag_.cases(index).end()))
      array = write(array, place, choose(array, condition, element, read_at(array, place)));
    return array;
  }
  const ArrayId made = add({Kind::Written, nodes_[array].sort, array, index, element});
  if (!dag_.is_constant(index)) return made;
  std::uint32_t row = nodes_[array].row;
  if (row == kNoRow || rows_[row].last != array) {
    row = static_cast<std::uint32_t>(rows_.size());
    rows_.push_back({array, array});
  }
  rows_[row].writes[index].push_back(made);
  nodes_[made].row = row;
  return rows_[row].last = made;
}

Ref Arrays::read(ArrayId array, Id index) {
  if (dag_[index].kind != Dag::Kind::Cases || nodes_[array].sort.element().is_array())
    return read_at(array, index);
  std::vector cases(dag_.cases(index).begin(), dag_.cases(index).end());
  for (Case& each : cases) each.value = read_at(array, each.value);
  return dag_.one_of(std::move(cases));
}

Ref Arrays::read_at(ArrayId array, Id index) {
  for (std::vector open{array};;) {
    const ArrayId next = open.back();
    const auto known = reads_.find({next, index});
    const std::optional<Ref> found = known != reads_.end() ? known->second : try_read(next, index, open);
    if (!found) continue;
    reads_[{next, index}] = *found;
    open.pop_back();
    if (open.empty()) return *found;
  }
}

std::optional<Ref> Arrays::try_read(ArrayId array, Id index, std::vector<ArrayId>& open) {
  const auto from = [&](ArrayId other) -> std::optional<Ref> {
    if (const auto known = reads_.find({other, index}); known != reads_.end()) return known->second;
    open.push_back(other);
    return std::nullopt;
  };
  const Node node = nodes_[array];
  if (node.kind == Kind::Unknown) return read_unknown(array, index);
  if (node.kind == Kind::Filled) return node.element;
  if (node.row != kNoRow && dag_.is_constant(index)) {
    const Row& row = rows_[node.row];
    const auto writes = row.writes.find(index);
    if (writes == row.writes.end() || writes->second.front() > array) return from(row.base);
    return nodes_[*std::prev(std::ranges::upper_bound(writes->second, array))].element;
  }
  const Id hits = node.kind == Kind::Written ? dag_.equal(node.index, index) : kNo;
  if (hits == kYes) return node.element;
  const std::optional<Ref> before = from(node.base);
  if (!before) return std::nullopt;
  if (node.kind == Kind::Written) return choose(array, hits, node.element, *before);
  if (node.kind == Kind::Changed) return changes_[node.element](index, *before);
  const std::optional<Ref> second = from(node.element);
  return second ? std::optional(choose(array, node.index, *before, *second)) : std::nullopt;
}

Ref Arrays::read_unknown(ArrayId array, Id index) {
  const Sort element = nodes_[array].sort.element();
  if (!element.is_array()) return as_value_of(dag_, element, dag_.read(array, index, width_of(element)));
  if (!dag_.is_constant(index))
    throw Unsupported("an array of arrays whose index is not known, in symbolic execution");
  return any(element);
}

// Arrays that differ in a few known places are joined there, as if each element were a variable.
ArrayId Arrays::ite(Id condition, ArrayId then, ArrayId otherwise) {
  constexpr std::size_t most_writes = 128;
  if (condition == kYes || then == otherwise) return then;
  if (condition == kNo) return otherwise;
  std::vector<Id> places;
  ArrayId older = std::min(then, otherwise);
  ArrayId newer = std::max(then, otherwise);
  while (older != newer && nodes_[newer].row != kNoRow && places.size() < most_writes) {
    places.push_back(nodes_[newer].index);
    newer = nodes_[newer].base;
    if (newer < older) std::swap(older, newer);
  }
  if (older != newer) return add({Kind::Ite, nodes_[then].sort, then, condition, otherwise});
  for (const Id place : std::set(places.begin(), places.end())) {
    const Ref first = read_at(then, place);
    older = write(older, place, choose(then, condition, first, read_at(otherwise, place)));
  }
  return older;
}

std::optional<std::vector<Id>> Arrays::written(ArrayId array, ArrayId origin) const {
  std::set<Id> indices;
  for (std::set open{array}; !open.empty();) {
    const ArrayId next = open.extract(std::prev(open.end())).value();
    if (next == origin) continue;
    const Node& node = nodes_[next];
    if (node.kind != Kind::Written && node.kind != Kind::Ite) return std::nullopt;
    open.insert(node.base);
    if (node.kind == Kind::Ite) open.insert(node.element);
    if (node.kind == Kind::Written) indices.insert(node.index);
  }
  return std::vector(indices.begin(), indices.end());
}

}  // namespace hone::symex
