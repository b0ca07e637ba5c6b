#include "hone/core/value.h"

#include <algorithm>
#include <map>
#include <mutex>

#include <absl/hash/hash.h>

#include "hone/core/diagnostics.h"
#include "hone/core/floating.h"

namespace hone {

namespace {

/// An immutable treap of entries. Versions share all but one path, so a store need not copy the array.
struct Node;
using Tree = std::shared_ptr<const Node>;
struct Node {
  Value::Entry entry;
  std::size_t priority;
  Tree left;
  Tree right;
};

Tree with_children(const Node& node, Tree left, Tree right) {
  return std::make_shared<const Node>(node.entry, node.priority, std::move(left), std::move(right));
}

/// The entries below `index`, and those above it.
std::pair<Tree, Tree> split(const Tree& tree, const Value& index) {
  if (!tree) return {};
  const auto order = index <=> tree->entry.first;
  if (order == 0) return {tree->left, tree->right};
  auto [below, above] = split(order < 0 ? tree->left : tree->right, index);
  if (order < 0) return {std::move(below), with_children(*tree, std::move(above), tree->right)};
  return {with_children(*tree, tree->left, std::move(below)), std::move(above)};
}

/// The tree with these leaves, which are in order, in place of any for the same indices.
Tree with_leaves(const Tree& tree, std::span<const Node* const> leaves) {
  if (leaves.empty()) return tree;
  const auto top = std::ranges::max_element(leaves, {}, &Node::priority);
  if (!tree || (*top)->priority >= tree->priority) {
    const auto [below, above] = split(tree, (*top)->entry.first);
    return with_children(**top, with_leaves(below, {leaves.begin(), top}),
                         with_leaves(above, {top + 1, leaves.end()}));
  }
  const auto middle = std::ranges::partition_point(
      leaves, [&](const Node* leaf) { return leaf->entry.first < tree->entry.first; });
  return with_children(*tree, with_leaves(tree->left, {leaves.begin(), middle}),
                       with_leaves(tree->right, {middle, leaves.end()}));
}

void flatten(const Tree& tree, const Value& fill, std::vector<Value::Entry>& entries) {
  if (!tree) return;
  flatten(tree->left, fill, entries);
  if (tree->entry.second != fill) entries.push_back(tree->entry);
  flatten(tree->right, fill, entries);
}

struct Contents {
  Value fill;
  Tree tree = nullptr;
  /// The latest stores, as a list along `left`. Those to neighbouring indices enter the tree by one path.
  Tree latest = nullptr;
  std::uint32_t latest_count = 0;
  std::uint64_t size = 0;  ///< Of the entries that differ from `fill`. The tree may hold others too.

  const Value& at(const Value& index) const {
    for (const Node* node = latest.get(); node != nullptr; node = node->left.get()) {
      if (index == node->entry.first) return node->entry.second;
    }
    for (const Node* node = tree.get(); node != nullptr;) {
      const auto order = index <=> node->entry.first;
      if (order == 0) return node->entry.second;
      node = (order < 0 ? node->left : node->right).get();
    }
    return fill;
  }

  Tree whole() const {
    std::vector<const Node*> leaves;
    for (const Node* node = latest.get(); node != nullptr; node = node->left.get()) {
      const auto place = std::ranges::partition_point(
          leaves, [&](const Node* leaf) { return leaf->entry.first < node->entry.first; });
      if (place == leaves.end() || (*place)->entry.first != node->entry.first) leaves.insert(place, node);
    }
    return with_leaves(tree, leaves);
  }

  std::vector<Value::Entry> entries() const {
    std::vector<Value::Entry> result;
    flatten(whole(), fill, result);
    return result;
  }

  /// `old` is what the index holds so far.
  void set(const Value& index, const Value& old, const Value& element) {
    constexpr std::uint32_t most_latest = 16;
    if (old == element) return;
    if (old == fill) ++size;
    if (element == fill) --size;
    latest =
        std::make_shared<const Node>(Node{{index, element}, absl::HashOf(index), std::move(latest), nullptr});
    if (++latest_count < most_latest) return;
    tree = whole();
    latest = nullptr;
    latest_count = 0;
  }

  /// Over a finite index sort one array has several spellings. Ours fills with the commonest element.
  void canonicalise(Sort index_sort) {
    const auto indices = index_sort.cardinality();
    if (!indices || size * 2 < *indices) return;
    std::map<Value, std::uint64_t> counts{{fill, *indices - size}};
    for (const Value::Entry& entry : entries()) ++counts[entry.second];
    Contents result{
        std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first};
    if (result.fill == fill) return;
    for (const Value& index : Value::all(index_sort)) result.set(index, result.fill, at(index));
    *this = std::move(result);
  }
};

std::vector<Value> all_constructions(Sort datatype) {
  std::vector<Value> values;
  for (std::uint32_t constructor = 0; constructor < datatype.constructors().size(); ++constructor) {
    std::vector<std::vector<Value>> tuples(1);
    for (const Selector& selector : datatype.constructors()[constructor].selectors) {
      const std::vector<Value> choices = Value::all(selector.sort);
      for (const std::vector<Value>& start : std::exchange(tuples, {})) {
        for (const Value& choice : choices) tuples.emplace_back(start).push_back(choice);
      }
    }
    for (std::vector<Value>& fields : tuples)
      values.push_back(Value::constructed(constructor, std::move(fields)));
  }
  return values;
}

}  // namespace

struct Value::Compound {
  explicit Compound(Contents from) : contents(std::move(from)) {}

  Compound(std::vector<Value> parts, std::size_t count) : fields(std::move(parts)), nodes(count) {}

  Contents contents;
  std::vector<Value> fields;
  std::size_t nodes = 1;
  mutable std::once_flag flattened;
  mutable std::vector<Entry> entries;  // Made when they are first asked for.
};

Value Value::zero(Sort sort) {
  if (!sort.is_datatype()) return sort.is_array() ? filled(zero(sort.element())) : Value();
  std::vector<Value> fields;
  for (const Selector& selector : sort.constructors()[sort.simplest_constructor()].selectors)
    fields.push_back(zero(selector.sort));
  return constructed(sort.simplest_constructor(), std::move(fields));
}

Value Value::constructed(std::uint32_t constructor, std::vector<Value> fields) {
  std::size_t nodes = 1;
  for (const Value& field : fields) nodes += field.compound_ ? field.compound_->nodes : 0;
  if (nodes > kMaxNodes)
    throw Unsupported("a value of a datatype with over " + std::to_string(kMaxNodes) + " constructors");
  Value result(std::int64_t{constructor} + 1);
  result.compound_ = std::make_shared<const Compound>(std::move(fields), nodes);
  return result;
}

std::span<const Value> Value::fields() const { return compound_->fields; }

Value Value::filled(Value fill) {
  Value result;
  result.compound_ = std::make_shared<const Compound>(Contents{std::move(fill)});
  return result;
}

std::vector<Value> Value::all(Sort sort) {
  const auto count = sort.cardinality();
  if (!count) throw SortError("cannot list the values of " + sort.to_string());
  if (*count == 1) return {zero(sort)};
  if (sort.is_datatype()) return all_constructions(sort);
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
  if (is_array() != sort.is_array() || is_scalar() != sort.is_scalar()) return false;
  const auto below = [&](const Number& end) { return number_.is_integer() && number_ >= 0 && number_ < end; };
  switch (sort.kind()) {
    case Sort::Kind::Bool: return below(2);
    case Sort::Kind::Int: return number_.is_integer();
    case Sort::Kind::Real: return true;
    case Sort::Kind::Enum: return below(std::ssize(sort.literals()));
    case Sort::Kind::BitVector: return below(Number::power_of_two(sort.width()));
    case Sort::Kind::Float:
      return below(Number::power_of_two(sort.width())) && Float(sort, number_).bits() == number_;
    case Sort::Kind::Datatype:
      return constructor() < sort.constructors().size() &&
             std::ranges::equal(fields(), sort.constructors()[constructor()].selectors, &Value::has_sort, {},
                                &Selector::sort);
    case Sort::Kind::Array: break;
  }
  const auto fits = [&](const Entry& entry) {
    return entry.first.has_sort(sort.index()) && entry.second.has_sort(sort.element());
  };
  if (!fill().has_sort(sort.element()) || !std::ranges::all_of(entries(), fits)) return false;
  // An array that was built for another index sort could compare unequal to itself in our spelling.
  Contents canonical = compound_->contents;
  canonical.canonicalise(sort.index());
  return canonical.fill == fill();
}

const Value& Value::fill() const { return compound_->contents.fill; }
const Value& Value::select(const Value& index) const { return compound_->contents.at(index); }

std::span<const Value::Entry> Value::entries() const {
  std::call_once(compound_->flattened, [&] { compound_->entries = compound_->contents.entries(); });
  return compound_->entries;
}

Value Value::store(Sort array_sort, const Value& index, const Value& element) const {
  const Value& old = select(index);
  if (old == element) return *this;
  Contents contents = compound_->contents;
  contents.set(index, old, element);
  contents.canonicalise(array_sort.index());
  Value result;
  result.compound_ = std::make_shared<const Compound>(std::move(contents));
  return result;
}

std::strong_ordering operator<=>(const Value& a, const Value& b) {
  if (a.compound_ == b.compound_) return a.number_ <=> b.number_;
  if (!a.compound_ || !b.compound_)
    return a.compound_ ? std::strong_ordering::greater : std::strong_ordering::less;
  if (const auto order = a.number_ <=> b.number_; order != 0) return order;
  if (!a.is_array())
    return std::lexicographical_compare_three_way(a.fields().begin(), a.fields().end(), b.fields().begin(),
                                                  b.fields().end());
  if (const auto order = a.fill() <=> b.fill(); order != 0) return order;
  const auto ours = a.entries();
  const auto theirs = b.entries();
  return std::lexicographical_compare_three_way(ours.begin(), ours.end(), theirs.begin(), theirs.end());
}

std::size_t Value::hash() const {
  if (!compound_) return number_.hash();
  constexpr std::size_t multiplier = 0x9e3779b97f4a7c15UL;
  std::size_t result = fill().hash() + number_.hash();
  for (const Value& field : fields()) result = (result * multiplier) + field.hash();
  for (const auto& [index, element] : entries())
    result = (((result * multiplier) + index.hash()) * multiplier) + element.hash();
  return result;
}

}  // namespace hone
