#include "hone/core/context.h"

#include <algorithm>
#include <array>
#include <deque>
#include <limits>
#include <memory_resource>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>
#include <absl/strings/str_cat.h>
#include <absl/types/span.h>

namespace hone {

struct Context::Tables {
  /// With the hash beside the id, growing the set reads no node.
  struct Entry {
    std::uint32_t id;
    std::uint32_t hash;
  };
  /// Lets the set be searched with a node that is not in the arena yet.
  struct ByShape {
    using is_transparent = void;
    const std::vector<Node>* nodes;

    const Node& node(Entry entry) const { return (*nodes)[entry.id]; }
    static Node node(Node candidate) { return candidate; }
    std::size_t operator()(const auto& key) const { return key.hash * 0x9e3779b97f4a7c15UL >> 16; }
    bool operator()(const auto& left, const auto& right) const {
      if (left.hash != right.hash) return false;
      const Node& a = node(left);
      const Node& b = node(right);
      return a.op == b.op && a.sort == b.sort && a.first == b.first && a.second == b.second &&
             a.rounding == b.rounding &&
             std::ranges::equal(std::span(a.arguments, a.arity), std::span(b.arguments, b.arity));
    }
  };

  explicit Tables(const std::vector<Node>& nodes) : applications(0, ByShape{&nodes}, ByShape{&nodes}) {}

  /// For a term, its negation and the first other application whose newest argument it is, or 0. Most
  /// applications are such, and are found here without a cache miss in the set.
  std::vector<std::array<std::uint32_t, 2>> first_uses;
  absl::flat_hash_set<Entry, ByShape, ByShape> applications;
  absl::flat_hash_map<std::pair<std::uint32_t, Value>, Term> constants;
  absl::flat_hash_map<Sort, std::uint32_t> sort_ids;
  absl::flat_hash_map<std::pair<Sort, Sort>, Sort> array_sorts;
  std::deque<detail::CompoundSort> compounds;
  std::deque<Value> values;
  std::deque<std::string> names;
  std::pmr::monotonic_buffer_resource argument_pool;
};

namespace {

[[noreturn]] void refuse_arguments(const OperatorInfo& row, std::span<const Sort> sorts) {
  constexpr std::size_t most_shown = 6;
  std::string listed;
  for (const Sort sort : sorts.first(std::min(sorts.size(), most_shown))) {
    absl::StrAppend(&listed, listed.empty() ? "" : ", ", sort.to_string());
  }
  if (sorts.size() > most_shown) listed += ", ...";
  throw SortError(
      absl::StrCat("'", std::string(row.name), "' does not apply to ", listed.empty() ? "nothing" : listed));
}

}  // namespace

Context::Context() : tables_(std::make_unique<Tables>(nodes_)) {
  for (const Sort basic : {Sort::boolean(), Sort::integer(), Sort::real()}) sorts_.push_back(basic);
  constant(Sort::boolean(), 1);
  constant(Sort::boolean(), 0);
}

Context::~Context() = default;

Sort Context::array_sort(Sort index, Sort element) {
  if (const auto known = tables_->array_sorts.find({index, element}); known != tables_->array_sorts.end())
    return known->second;
  const auto nesting = [](Sort sort) { return sort.is_array() ? sort.compound_->nesting : 0; };
  const std::uint32_t total = nesting(index) + nesting(element) + 1;
  if (total > Sort::kMaxArrayNesting)
    throw SortError(absl::StrCat("array sorts nest at most ", Sort::kMaxArrayNesting, " deep"));
  const Sort sort(Sort::Kind::Array,
                  &tables_->compounds.emplace_back(detail::CompoundSort{index, element, total, {}, {}}));
  tables_->array_sorts.emplace(std::pair(index, element), sort);
  return sort;
}

Sort Context::enum_sort(std::string name, std::vector<std::string> literals) {
  if (literals.empty()) throw SortError("an enumeration needs a literal");
  return Sort(Sort::Kind::Enum, &tables_->compounds.emplace_back(
                                    detail::CompoundSort{{}, {}, 0, std::move(name), std::move(literals)}));
}

Sort Context::datatype_sort(std::string name, std::vector<Sort> arguments) {
  return Sort(Sort::Kind::Datatype, &tables_->compounds.emplace_back(detail::CompoundSort{
                                        {}, {}, 0, std::move(name), {}, std::move(arguments)}));
}

detail::CompoundSort& Context::undefined_datatype(Sort sort) {
  const auto found =
      std::find_if(tables_->compounds.rbegin(), tables_->compounds.rend(),
                   [&](const detail::CompoundSort& compound) { return &compound == sort.compound_; });
  if (!sort.is_datatype() || found == tables_->compounds.rend() || !found->constructors.empty())
    throw SortError(sort.to_string() + " is no datatype that waits for its definition");
  return *found;
}

std::uint32_t Context::sort_id(Sort sort) {
  if (sort.kind() <= Sort::Kind::Real) return static_cast<std::uint32_t>(sort.kind());
  const auto [place, added] = tables_->sort_ids.try_emplace(sort, sorts_.size());
  if (added) sorts_.push_back(sort);
  return place->second;
}

Term Context::append(const Node& node) {
  if (nodes_.size() == std::numeric_limits<std::uint32_t>::max()) throw std::bad_alloc();
  nodes_.push_back(node);
  return Term(static_cast<std::uint32_t>(nodes_.size() - 1));
}

Term Context::named_leaf(Op op, std::string name, Sort sort) {
  tables_->names.push_back(std::move(name));
  return append(
      {.sort = sort_id(sort), .first = static_cast<std::uint32_t>(tables_->names.size() - 1), .op = op});
}

Term Context::variable(std::string name, Sort sort) {
  return named_leaf(Op::Variable, std::move(name), sort);
}
Term Context::bound_variable(std::string name, Sort sort) {
  return named_leaf(Op::Bound, std::move(name), sort);
}

Term Context::constant(Sort sort, const Value& value) {
  std::pair key(sort_id(sort), value);
  if (const auto known = tables_->constants.find(key); known != tables_->constants.end())
    return known->second;
  if (!value.has_sort(sort)) throw SortError("the value is not of sort " + sort.to_string());
  tables_->values.push_back(value);
  const Term term =
      append({.sort = key.first, .first = static_cast<std::uint32_t>(tables_->values.size() - 1)});
  tables_->constants.emplace(std::move(key), term);
  return term;
}

Term Context::bit_vector(std::uint32_t width, const Number& value) {
  const Sort sort = Sort::bit_vector(width);
  return constant(sort, value.mod(Number::power_of_two(width)));
}

Term Context::intern(Op op, std::uint32_t sort, std::span<const Term> arguments, Indices indices) {
  Node node{arguments.data(),
            static_cast<std::uint32_t>(arguments.size()),
            sort,
            indices.first,
            indices.second,
            0,
            op,
            indices.rounding};
  node.hash = static_cast<std::uint32_t>(absl::HashOf(
      op, sort, indices.first, indices.second, absl::MakeConstSpan(arguments.data(), arguments.size())));
  tables_->first_uses.resize(nodes_.size());
  std::uint32_t& first_use = tables_->first_uses[std::ranges::max(arguments).id()][op == Op::Not ? 0 : 1];
  if (first_use != 0) {
    if (op == Op::Not ||
        tables_->applications.key_eq()(Tables::Entry{first_use, nodes_[first_use].hash}, node))
      return Term(first_use);
    if (const auto known = tables_->applications.find(node); known != tables_->applications.end())
      return Term(known->id);
  }
  auto* stored = static_cast<Term*>(tables_->argument_pool.allocate(arguments.size_bytes(), alignof(Term)));
  std::ranges::uninitialized_copy(arguments, std::span(stored, arguments.size()));
  node.arguments = stored;
  const Term term = append(node);
  if (first_use == 0) {
    first_use = term.id();
  } else {
    tables_->applications.insert(Tables::Entry{term.id(), node.hash});
  }
  return term;
}

Term Context::make(Op op, std::span<const Term> arguments, Indices indices) {
  const OperatorInfo& row = info(op);
  absl::InlinedVector<Sort, 4> sorts;
  for (const Term argument : arguments) sorts.push_back(sort(argument));
  const bool counted =
      row.arity == OperatorInfo::kMany ? arguments.size() >= 2 : arguments.size() == row.arity;
  const auto result = counted && row.type != nullptr ? row.type(sorts, indices) : std::nullopt;
  if (!result) refuse_arguments(row, sorts);
  if (op == Op::Forall || op == Op::Exists) {
    const auto binders = arguments.first(arguments.size() - 1);
    if (!std::ranges::all_of(binders, [&](Term binder) { return this->op(binder) == Op::Bound; })) {
      throw SortError("a quantifier binds only bound variables");
    }
  }
  // Unused indices must not tell equal terms apart.
  return intern(op, sort_id(*result), arguments,
                {row.index_count > 0 ? indices.first : 0, row.index_count > 1 ? indices.second : 0,
                 row.rounds ? indices.rounding : Rounding::NearestEven});
}

Term Context::constant_array(Sort array_sort, Term fill) {
  if (!array_sort.is_array() || array_sort.element() != sort(fill)) {
    throw SortError(absl::StrCat("cannot fill ", array_sort.to_string(), " with ", sort(fill).to_string()));
  }
  if (is_constant(fill)) return constant(array_sort, Value::filled(value(fill)));
  return intern(Op::ConstArray, sort_id(array_sort), {&fill, 1}, {});
}

Term Context::construct(Sort datatype, std::uint32_t constructor, std::span<const Term> fields) {
  if (!datatype.is_datatype() || constructor >= datatype.constructors().size() ||
      !std::ranges::equal(datatype.constructors()[constructor].selectors, fields, {}, &Selector::sort,
                          [&](Term field) { return sort(field); }))
    throw SortError("these are not the fields of a constructor of " + datatype.to_string());
  if (!std::ranges::all_of(fields, [&](Term field) { return is_constant(field); }))
    return intern(Op::Construct, sort_id(datatype), fields, {constructor});
  std::vector<Value> values;
  for (const Term field : fields) values.push_back(value(field));
  return constant(datatype, Value::constructed(constructor, std::move(values)));
}

Term Context::with_arguments(Term term, std::span<const Term> arguments) {
  if (std::ranges::equal(arguments, this->arguments(term))) return term;
  if (op(term) == Op::ConstArray) return constant_array(sort(term), arguments[0]);
  if (op(term) == Op::Construct) return construct(sort(term), indices(term).first, arguments);
  return make(op(term), arguments, indices(term));
}

Term Context::negate(Term formula) {
  if (formula.is_true() || formula.is_false()) return Term::truth(formula.is_false());
  return op(formula) == Op::Not ? argument(formula, 0) : make(Op::Not, {formula});
}

Term Context::junction(Op op, std::span<const Term> formulas) {
  const Term neutral = Term::truth(op == Op::And);
  absl::InlinedVector<Term, 8> kept;
  for (const Term formula : formulas) {
    if (const Sort given = sort(formula); !given.is_bool()) refuse_arguments(info(op), {&given, 1});
    if (formula != neutral) kept.push_back(formula);
  }
  if (std::ranges::find(kept, negate(neutral)) != kept.end()) return negate(neutral);
  if (kept.size() < 2) return kept.empty() ? neutral : kept[0];
  return intern(op, sort_id(Sort::boolean()), kept, {});
}

Term Context::ite(Term condition, Term then, Term otherwise) {
  if (sort(then) == sort(otherwise) && sort(condition).is_bool()) {
    if (condition.is_true() || then == otherwise) return then;
    if (condition.is_false()) return otherwise;
  }
  return make(Op::Ite, {condition, then, otherwise});
}

Indices Context::indices(Term term) const {
  const Node& node = nodes_[term.id()];
  return node.arity == 0 ? Indices() : Indices{node.first, node.second, node.rounding};
}

const Value& Context::value(Term term) const {
  if (!is_constant(term)) throw std::invalid_argument("only a constant has a value");
  return tables_->values[nodes_[term.id()].first];
}

const std::string& Context::name(Term term) const {
  if (!is_variable(term) && op(term) != Op::Bound) throw std::invalid_argument("only a variable has a name");
  return tables_->names[nodes_[term.id()].first];
}

}  // namespace hone
