#include "hone/core/symex/encoder.h"

#include <algorithm>
#include <stdexcept>

#include "hone/core/bits/words.h"
#include "hone/core/symex/float_circuits.h"

namespace hone::symex {

using bits::kNoLit;
using bits::kOne;
using bits::kZero;
using bits::Lit;
using bits::Lits;
using bits::negation;

namespace {

/// Above the highest bit in which the bounds differ, all bits are theirs.
Lits within_range(const Dag::Node& node, Lits word) {
  for (std::uint32_t bit = bit_length(node.low ^ node.high); bit < node.width && node.width <= kWordBits;
       ++bit)
    word[bit] = (node.low >> bit) % 2 == 1 ? kOne : kZero;
  return word;
}

}  // namespace

void Encoder::serve(const Request& request) {
  const auto [kind, node, other] = request;
  if (std::max(node, other) >= dag_.size())
    throw std::invalid_argument("it speaks of a value that there is not");
  blast(node);
  if (kind == Request::Kind::Encode) {
    for (const Lit bit : words_[node]) define(bit);
  } else if (kind == Request::Kind::Relate) {
    relate(node, other);
  } else if (dag_[node].kind == Dag::Kind::Operator) {
    equate_if(kOne, words_[node], within_range(dag_[node], circuit_of(node)));
  }
}

void Encoder::blast(Id root) {
  constexpr Id nodes_between_polls = 64;
  words_.resize(dag_.size());
  post_order(
      dag_, root, [&](Id id) { return has(id); },
      [&](Id id) {
        if (id % nodes_between_polls == 0) budget_.poll();
        words_[id] = word_of(id);
      });
}

bool Encoder::is_costly(const Dag::Node& node) const {
  constexpr std::uint32_t widest_cheap_factor = 8;
  const Word first = dag_[node.arguments[0]].high;
  const Word second = dag_[node.arguments[1]].high;
  if (node.op == Op::BvMul)
    return !dag_.is_constant(node.arguments[1]) && bit_length(std::min(first, second)) > widest_cheap_factor;
  if (node.op >= Op::BvUdiv && node.op <= Op::BvSmod) return bit_length(first) > widest_cheap_factor;
  return node.op >= Op::FpAdd && node.op <= Op::FpRound;
}

Lits Encoder::leaves(std::uint32_t width) {
  Lits word(width);
  for (Lit& bit : word) bit = aig_.leaf();
  return word;
}

Lits Encoder::word_of(Id id) {
  const Dag::Node& node = dag_[id];
  if (node.kind == Dag::Kind::Constant) return bits::constant_word(dag_.number(id), node.width);
  if (node.kind == Dag::Kind::Cases) return of_cases(id);
  const bool is_free = node.kind != Dag::Kind::Operator || is_costly(node);
  if (is_free) free_.push_back(id);
  return within_range(node, is_free ? leaves(node.width) : circuit_of(id));
}

Lits Encoder::circuit_of(Id id) {
  const Dag::Node& node = dag_[id];
  const Lits& a = words_[node.arguments[0]];
  const Lits& b = words_[node.arguments[1]];
  if (is_on_floats(node.op)) return float_circuit(aig_, node.op, dag_.signature(id), a, b);
  switch (node.op) {
    case Op::Ite: return bits::choose(aig_, a[0], b, words_[node.arguments[2]]);
    case Op::Eq: return {bits::equal(aig_, a, b)};
    case Op::Extract: return bits::apply(aig_, node.op, {node.detail + node.width - 1, node.detail}, a, b);
    case Op::SignExtend:
      return bits::apply(aig_, node.op, {node.width - dag_.width(node.arguments[0])}, a, b);
    default: return bits::apply(aig_, node.op, {}, a, b);
  }
}

Lits Encoder::of_cases(Id id) {
  std::vector<Lits> zeros(dag_.width(id));
  std::vector<Lits> set(dag_.width(id));
  for (const auto& [value, condition] : dag_.cases(id)) {
    blast(value);
    for (std::size_t bit = 0; bit < set.size(); ++bit)
      (words_[value][bit] == kOne ? set : zeros)[bit].push_back(negation(words_[condition][0]));
  }
  Lits word;
  for (std::size_t bit = 0; bit < set.size(); ++bit)
    word.push_back(zeros[bit].size() < set[bit].size() ? aig_.all(zeros[bit]) : negation(aig_.all(set[bit])));
  return word;
}

void Encoder::relate(Id a, Id b) {
  if (dag_[a].kind != Dag::Kind::Read || dag_[b].kind != Dag::Kind::Read || dag_[a].detail != dag_[b].detail)
    throw std::invalid_argument("it relates values that are not read from one array");
  blast(b);
  equate_if(bits::equal(aig_, words_[dag_.argument(a, 0)], words_[dag_.argument(b, 0)]), words_[a],
            words_[b]);
}

void Encoder::equate_if(Lit condition, const Lits& a, const Lits& b) {
  for (std::size_t bit = 0; bit < a.size() && condition != kZero; ++bit) {
    if (a[bit] == b[bit]) continue;
    add(std::array{negation(condition), negation(a[bit]), b[bit]});
    add(std::array{negation(condition), a[bit], negation(b[bit])});
  }
}

Lit Encoder::solver_literal(Lit lit) const {
  const bits::Var var = bits::var_of(lit);
  return var < solver_literals_.size() && solver_literals_[var] != kNoLit
             ? bits::mapped(solver_literals_, lit)
             : kNoLit;
}

void Encoder::add(std::span<const Lit> clause) {
  Lits translated;
  for (const Lit lit : clause) {
    define(lit);
    translated.push_back(solver_literal(lit));
  }
  add_clause_(translated);
}

std::optional<std::array<Lit, 3>> Encoder::as_multiplexer(bits::Var gate) const {
  const auto [left, right] = aig_.gate(gate);
  if (!bits::is_negated(left) || !bits::is_negated(right) || !aig_.is_gate(bits::var_of(left)) ||
      !aig_.is_gate(bits::var_of(right)))
    return std::nullopt;
  const bits::Aig::Gate a = aig_.gate(bits::var_of(left));
  const bits::Aig::Gate b = aig_.gate(bits::var_of(right));
  for (const auto& [condition, then] : {std::pair(a.left, a.right), std::pair(a.right, a.left)}) {
    if (condition == negation(b.left)) return std::array{condition, then, b.right};
    if (condition == negation(b.right)) return std::array{condition, then, b.left};
  }
  return std::nullopt;
}

void Encoder::define(Lit root) {
  constexpr std::size_t variables_between_polls = 4096;
  if (solver_literal(root) != kNoLit) return;
  solver_literals_.resize(aig_.size(), kNoLit);
  for (std::vector open{bits::var_of(root)}; !open.empty();) {
    const bits::Var next = open.back();
    const bool is_gate = aig_.is_gate(next);
    const auto multiplexer = is_gate ? as_multiplexer(next) : std::nullopt;
    std::array inputs = multiplexer.value_or(std::array{aig_.gate(next).left, aig_.gate(next).right, kZero});
    const auto* missing = std::ranges::find(inputs, kNoLit, [&](Lit input) { return solver_literal(input); });
    if (missing != inputs.end()) {
      open.push_back(bits::var_of(*missing));
      continue;
    }
    open.pop_back();
    if (variable_count_ % variables_between_polls == 0) budget_.poll();
    const Lit out = solver_literals_[next] = bits::lit_of(static_cast<bits::Var>(variable_count_++));
    for (Lit& input : inputs) input = solver_literal(input);
    const auto [a, b, c] = inputs;
    if (multiplexer) {
      add_clause_(std::array{negation(a), negation(b), negation(out)});
      add_clause_(std::array{negation(a), b, out});
      add_clause_(std::array{a, negation(c), negation(out)});
      add_clause_(std::array{a, c, out});
    } else if (is_gate) {
      add_clause_(std::array{negation(out), a});
      add_clause_(std::array{negation(out), b});
      add_clause_(std::array{out, negation(a), negation(b)});
    }
  }
}

}  // namespace hone::symex
