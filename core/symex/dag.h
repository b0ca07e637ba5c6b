#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "hone/core/operators.h"

/// Symbolic execution of a program over machine words, down to clauses. Proofs by unwinding rest on it.
namespace hone::symex {

using Id = std::uint32_t;
__extension__ using Word = unsigned __int128;

inline constexpr Id kNo = 0;
inline constexpr Id kYes = 1;
inline constexpr std::uint32_t kWordBits = 128;

inline Word ones(std::uint32_t width) { return width >= kWordBits ? ~Word{0} : (Word{1} << width) - 1; }
std::uint32_t bit_length(Word word);

/// One of the constants that a value can be.
struct Case {
  Id value;
  Id condition;

  auto operator<=>(const Case&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const Case& each) {
    return H::combine(std::move(state), each.value, each.condition);
  }
};

/// The sorts and indices of an operator on floats.
struct Signature {
  Sort argument;
  Sort result;
  Indices indices;

  bool operator==(const Signature&) const = default;
};

/// Values as a hash-consed graph, simplified as it is built. A Boolean is one bit, and a float is its bits.
/// Unlike a `Context`, it computes on machine words, knows a range for each node, and dies with its
/// execution.
///
/// A value that is one of a few constants, such as most pointers and indices, is a list of `Cases`. Their
/// conditions exclude each other. One of them holds on each path that uses the node; elsewhere the node, and
/// all that is made from it, may have any value.
class Dag {
 public:
  enum class Kind : std::uint8_t { Constant, Symbol, Read, Cases, Operator };
  struct Node {
    Kind kind;
    Op op = Op::Constant;
    std::uint8_t arity = 0;
    std::uint32_t width;
    std::array<Id, 3> arguments = {};
    /// The lowest bit of an `Extract`, the array of a `Read`, or a place in one of the tables.
    std::uint32_t detail = 0;
    /// Unsigned bounds. They say nothing of a node that is wider than a `Word`.
    Word low = 0;
    Word high = 0;
  };

  Dag();

  const Node& operator[](Id id) const { return nodes_[id]; }
  std::size_t size() const { return nodes_.size(); }
  /// How many nodes are no constants.
  std::size_t symbolic_size() const { return nodes_.size() - constants_.size(); }
  std::uint32_t width(Id id) const { return nodes_[id].width; }
  bool is_constant(Id id) const { return nodes_[id].kind == Kind::Constant; }
  bool is_listed(Id id) const { return is_constant(id) || nodes_[id].kind == Kind::Cases; }
  bool is(Id id, Op op) const { return nodes_[id].op == op; }
  Id argument(Id id, std::size_t i) const { return nodes_[id].arguments.at(i); }
  Number number(Id constant) const;
  std::span<const Case> cases(Id id) const { return case_lists_[nodes_[id].detail]; }
  const Signature& signature(Id id) const { return signatures_[nodes_[id].detail]; }
  /// A further formula that holds wherever this one does.
  Id consequence(Id formula) const;

  Id constant(std::uint32_t width, Word value);
  Id big_constant(std::uint32_t width, const Number& value);
  Id symbol(std::uint32_t width);
  /// An element of an array of which nothing is known.
  Id read(std::uint32_t array, Id index, std::uint32_t width);

  Id negate(Id a) { return apply(Op::BvNot, a, a); }
  Id both(Id a, Id b) { return apply(Op::BvAnd, a, b); }
  Id either(Id a, Id b) { return negate(both(negate(a), negate(b))); }
  Id equal(Id a, Id b) { return apply(Op::Eq, a, b); }
  Id below(Id a, Id b) { return apply(Op::BvUlt, a, b); }
  Id ite(Id condition, Id then, Id otherwise);
  /// For an operator on bit-vectors that has no indices. A unary one takes its argument twice.
  Id apply(Op op, Id a, Id b);
  Id extract(Id a, std::uint32_t lowest, std::uint32_t width) {
    return make(Op::Extract, width, a, a, lowest);
  }
  /// Cuts it, or extends it with zeros.
  Id resize(Id a, std::uint32_t width);
  Id sign_extend(Id a, std::uint32_t width) { return make(Op::SignExtend, width, a, a, 0); }
  Id on_floats(Op op, const Signature& signature, Id a, Id b);
  /// The value whose condition holds. The conditions are as those of `Cases`, and the values may be any.
  Id one_of(std::vector<Case> cases);
  /// The operator of a node of any graph, on nodes of this one.
  Id apply_like(const Dag& other, Id node, std::span<const Id> arguments);

 private:
  using Key = std::array<std::uint32_t, 6>;
  struct Sum {
    Id base;
    Word offset;
  };

  bool is_word(Id id) const { return is_constant(id) && width(id) <= kWordBits; }
  bool is_word(Id id, Word value) const { return is_word(id) && nodes_[id].low == value; }

  std::vector<Case> as_cases(Id listed) const;
  Id append(Node node);
  Id intern(Node node);
  Id make(Op op, std::uint32_t width, Id a, Id b, std::uint32_t detail);
  std::optional<Id> by_cases(Op op, std::uint32_t width, Id a, Id b, std::uint32_t detail);
  std::optional<Id> joined_cases(Id condition, Id then, Id otherwise);
  Id formula_of(std::span<const Case> cases);

  // folding.cc
  Id fold(Op op, std::uint32_t width, Id a, Id b, std::uint32_t detail);
  void find_range(Node& node) const;

  // rewriting.cc
  std::optional<Id> rewrite(Op op, std::uint32_t width, Id a, Id b, std::uint32_t detail);
  bool are_opposite(Id a, Id b) const;
  std::optional<Id> rewrite_conjunction(Id a, Id b);
  std::optional<Id> rewrite_bitwise(Op op, Id a, Id b);
  Sum as_sum(Id id) const;
  std::optional<Id> rewrite_sum(Id a, Id b);
  std::optional<Id> rewrite_difference(Id a, Id b);
  std::optional<Id> rewrite_product(Op op, Id a, Id b);
  std::optional<Id> rewrite_equality(Id a, Id b);
  std::optional<Id> rewrite_equality_with_constant(Id a, Id b);
  std::optional<Id> rewrite_order(Op op, Id a, Id b);
  std::optional<Id> rewrite_extract(Id a, std::uint32_t lowest, std::uint32_t width);
  std::optional<Id> rewrite_concat(Id high, Id low);
  bool is_natural(Id id) const { return width(id) <= kWordBits && nodes_[id].high <= ones(width(id) - 1); }

  std::vector<Node> nodes_;
  absl::flat_hash_map<Key, Id> known_;
  absl::flat_hash_map<std::array<std::uint64_t, 3>, Id> constants_;
  absl::flat_hash_map<std::pair<std::uint32_t, Number>, Id> big_constants_;
  std::vector<Number> numbers_;
  absl::flat_hash_map<std::vector<Case>, Id> known_cases_;
  std::vector<std::vector<Case>> case_lists_;
  std::vector<Signature> signatures_;
  absl::flat_hash_map<Id, Id> consequences_;
  int depth_ = 0;  // Of rules that call each other.
};

/// Calls `visit` on the nodes below `root`, arguments first, without recursion. It passes over every node for
/// which `done` holds, and `visit(node)` must make `done(node)` hold. It may add to the graph.
template <class Done, class Visit>
void post_order(const Dag& dag, Id root, Done done, Visit visit) {
  if (done(root)) return;
  for (std::vector<std::pair<Id, std::uint32_t>> stack{{root, 0}}; !stack.empty();) {
    const Id id = stack.back().first;
    const std::uint32_t next = stack.back().second++;
    const bool has_cases = dag[id].kind == Dag::Kind::Cases;
    if (next == (has_cases ? dag.cases(id).size() : dag[id].arity)) {
      stack.pop_back();
      visit(id);
    } else if (const Id part = has_cases ? dag.cases(id)[next].condition : dag.argument(id, next);
               !done(part)) {
      stack.emplace_back(part, 0);
    }
  }
}

inline bool is_on_floats(Op op) { return op >= Op::FpAbs && op <= Op::FpToUnsigned; }

}  // namespace hone::symex
