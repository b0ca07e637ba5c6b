#include "hone/tests/support/random_horn.h"

#include <random>
#include <set>

#include <absl/strings/str_cat.h>

#include "hone/core/evaluator.h"

namespace hone::test {
namespace {

using Application = HornSystem::Application;
using Clause = HornSystem::Clause;

/// Each clause keeps its integer variables and the constants from 0 to this. Its array variables are
/// arguments in its body.
constexpr std::int64_t kGreatest = 2;
constexpr std::size_t kMostVariables = 4;

/// Each decision is taken in a statement of its own, since C++ leaves the order of arguments open.
class Generator {
 public:
  Generator(Context& ctx, std::uint64_t seed, HornShape shape)
      : ctx_(ctx), random_(seed), shape_(shape), array_(ctx.array_sort(Sort::integer(), Sort::integer())) {}

  HornSystem generate() {
    if (below(4) == 0) system_.constants.push_back({ctx_.variable("c", Sort::integer())});
    const auto count = static_cast<PredicateId>(1 + below(4));
    for (PredicateId id = 0; id < count; ++id) add_predicate();
    for (PredicateId id = 0; id < count; ++id) {
      if (id > 0 && below(8) == 0) continue;
      add_clause(id, id);
      if (below(3) == 0) add_clause(id, id);
    }
    for (std::size_t more = below(4); more > 0; --more) add_clause(below(count), count);
    for (std::size_t queries = 1 + below(2); queries > 0; --queries) add_clause(std::nullopt, count);
    return std::move(system_);
  }

 private:
  std::uint32_t below(std::size_t end) { return random_() % end; }

  void add_predicate() {
    std::vector<Term> parameters;
    for (std::size_t arity = below(4); parameters.size() < arity;) {
      const Sort scalar = below(5) == 0 ? Sort::boolean() : Sort::integer();
      const bool is_array = shape_.arrays && parameters.empty() && below(4) > 0;
      parameters.push_back(ctx_.variable(absl::StrCat("x", parameters.size()), is_array ? array_ : scalar));
    }
    system_.predicates.push_back({absl::StrCat("p", system_.predicates.size()), parameters});
  }

  Term fresh(Sort sort) {
    const Term variable = ctx_.variable(absl::StrCat("v", clause_.variables.size()), sort);
    clause_.variables.push_back(variable);
    return scope_[sort].emplace_back(variable);
  }

  Term leaf(Sort sort) {
    const std::vector<Term>& known = scope_[sort];
    if (!known.empty() && below(4) > 0) return known[below(known.size())];
    if (sort.is_array()) return ctx_.constant(sort, Value::zero(sort));
    return ctx_.constant(sort, std::int64_t{below(sort.is_bool() ? 2 : kGreatest + 1)});
  }

  Term value(Sort sort) {
    const Term first = leaf(sort);
    if (below(2) == 0) return first;
    if (sort.is_bool()) return ctx_.negate(first);
    const Term second = leaf(Sort::integer());
    if (sort.is_array()) return ctx_.make(Op::Store, {first, second, leaf(Sort::integer())});
    if (!scope_[array_].empty() && below(2) == 0) return ctx_.make(Op::Select, {leaf(array_), first});
    switch (below(5)) {
      case 0: return ctx_.sub(first, second);
      case 1: return ctx_.make(Op::Mod, {ctx_.add(first, second), ctx_.integer(2)});
      case 2: return ctx_.ite(leaf(Sort::boolean()), first, second);
      default: return ctx_.add(first, ctx_.integer(1));
    }
  }

  Term condition() {
    if (!scope_[Sort::boolean()].empty() && below(4) == 0) return value(Sort::boolean());
    const std::vector<Term>& numbers = scope_[Sort::integer()];
    const Term left = numbers.empty() ? fresh(Sort::integer()) : numbers[below(numbers.size())];
    const Term right = value(Sort::integer());
    switch (below(6)) {
      case 0: return ctx_.negate(ctx_.eq(left, right));
      case 1: return ctx_.lt(right, left);
      case 2: return ctx_.le(left, right);
      case 3: return ctx_.any({ctx_.lt(left, right), condition()});
      default: return ctx_.eq(left, right);
    }
  }

  void add_premise(PredicateId usable) {
    Application premise{below(usable), {}};
    for (const Term parameter : system_.predicates[premise.predicate].parameters) {
      const Sort sort = ctx_.sort(parameter);
      const bool is_new = clause_.variables.size() < kMostVariables && below(5) > 0;
      premise.arguments.push_back(is_new ? fresh(sort) : sort.is_array() ? leaf(sort) : value(sort));
    }
    clause_.body.push_back(std::move(premise));
  }

  /// The body is over the first `usable` predicates.
  void add_clause(std::optional<PredicateId> head, PredicateId usable) {
    clause_ = {};
    scope_.clear();
    for (const Variable& constant : system_.constants) scope_[Sort::integer()].push_back(constant.term);
    const std::size_t width = shape_.linear || below(2) == 0 ? 1 : 2 + (below(4) / 3);
    for (std::size_t premises = usable == 0 || below(10) == 0 ? 0 : width; premises > 0; --premises)
      add_premise(usable);
    if (clause_.variables.size() < kMostVariables && below(2) == 0) fresh(Sort::integer());
    std::vector<Term> parts;
    for (std::size_t more = below(2) + (head ? 0 : 1); more > 0; --more) parts.push_back(condition());
    for (const Term number : scope_[Sort::integer()])
      parts.insert(parts.end(), {ctx_.le(ctx_.integer(0), number), ctx_.le(number, ctx_.integer(kGreatest))});
    clause_.constraint = ctx_.all(parts);
    if (head) {
      Application derived{*head, {}};
      for (const Term parameter : system_.predicates[*head].parameters)
        derived.arguments.push_back(value(ctx_.sort(parameter)));
      clause_.head = std::move(derived);
    }
    system_.clauses.push_back(std::move(clause_));
  }

  Context& ctx_;
  std::mt19937_64 random_;
  HornShape shape_;
  Sort array_;
  HornSystem system_;
  Clause clause_;
  absl::flat_hash_map<Sort, std::vector<Term>> scope_;
};

class LeastModel {
 public:
  LeastModel(const Context& ctx, Valuation constants) : ctx_(ctx), values_(std::move(constants)) {}

  bool derives_false(const HornSystem& system) {
    do {
      grew_ = false;
      for (const Clause& clause : system.clauses) apply(clause, 0);
    } while (grew_ && !refuted_);
    return refuted_;
  }

 private:
  using Fact = std::pair<PredicateId, std::vector<Value>>;

  static Fact fact_of(const Application& application, Evaluator& evaluate) {
    Fact fact{application.predicate, {}};
    for (const Term argument : application.arguments) fact.second.push_back(evaluate(argument));
    return fact;
  }

  std::vector<Value> range_of(Sort sort) const {
    if (sort.is_array()) return {arrays_.begin(), arrays_.end()};
    return sort.is_bool() ? Value::all(sort) : std::vector<Value>{0, 1, kGreatest};
  }

  void apply(const Clause& clause, std::size_t assigned) {
    if (assigned < clause.variables.size()) {
      for (const Value& value : range_of(ctx_.sort(clause.variables[assigned]))) {
        values_[clause.variables[assigned]] = value;
        apply(clause, assigned + 1);
      }
      return;
    }
    Evaluator evaluate(ctx_, values_);
    const auto is_derived = [&](const Application& premise) {
      return facts_.contains(fact_of(premise, evaluate));
    };
    if (!std::ranges::all_of(clause.body, is_derived) || !evaluate.holds(clause.constraint)) return;
    if (!clause.head) {
      refuted_ = true;
      return;
    }
    const auto [fact, added] = facts_.insert(fact_of(*clause.head, evaluate));
    grew_ = grew_ || added;
    for (const Value& value : fact->second) {
      if (value.is_array()) arrays_.insert(value);
    }
  }

  const Context& ctx_;
  Valuation values_;
  std::set<Fact> facts_;
  std::set<Value> arrays_;
  bool grew_ = false;
  bool refuted_ = false;
};

}  // namespace

HornSystem random_horn(Context& ctx, std::uint64_t seed, HornShape shape) {
  return Generator(ctx, seed, shape).generate();
}

bool derives_false(const Context& ctx, const HornSystem& system) {
  if (system.constants.empty()) return LeastModel(ctx, {}).derives_false(system);
  for (std::int64_t value = 0; value <= kGreatest; ++value) {
    if (LeastModel(ctx, {{system.constants[0].term, value}}).derives_false(system)) return true;
  }
  return false;
}

}  // namespace hone::test
