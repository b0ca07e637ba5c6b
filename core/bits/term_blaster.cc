#include "hone/core/bits/term_blaster.h"

#include <bit>
#include <ranges>
#include <set>

#include "hone/core/bits/words.h"
#include "hone/core/diagnostics.h"

namespace hone::bits {
namespace {

[[noreturn]] void refuse(const std::string& what) { throw Unsupported(what + ", at the level of bits"); }

template <class Word>
Word slice(const Word& word, std::size_t cell, std::size_t width) {
  const auto start = word.begin() + static_cast<std::ptrdiff_t>(cell * width);
  return {start, start + static_cast<std::ptrdiff_t>(width)};
}

Value cell_index(std::size_t cell) { return static_cast<std::int64_t>(cell); }

}  // namespace

std::size_t Layout::width(Sort sort) const {
  if (sort.is_bool()) return 1;
  if (sort.is_bit_vector()) return sort.width();
  if (sort.is_enum()) return std::max<std::size_t>(std::bit_width(sort.literals().size() - 1), 1);
  const auto is_word = [](Sort part) { return part.is_bool() || part.is_bit_vector(); };
  if (!sort.is_array() || !is_word(sort.index()) || !is_word(sort.element()))
    refuse("the sort " + sort.to_string());
  const std::size_t index = width(sort.index());
  const std::size_t bits = index < 32 ? width(sort.element()) << index : SIZE_MAX;
  return bits <= most_array_bits_ ? bits : 0;
}

Lits Layout::encode(Sort sort, const Value& value) const {
  if (!sort.is_array()) return constant_word(value.number(), width(sort));
  Lits word;
  for (std::size_t cell = 0; word.size() < width(sort); ++cell)
    std::ranges::copy(encode(sort.element(), value.select(cell_index(cell))), std::back_inserter(word));
  return word;
}

Value Layout::decode(Sort sort, const Bits& bits) const {
  // Bits that do not matter to a run may spell no literal.
  if (sort.is_enum()) return number_of(bits).mod(std::ssize(sort.literals()));
  if (!sort.is_array()) return number_of(bits);
  const std::size_t each = width(sort.element());
  Value array = Value::zero(sort);
  for (std::size_t cell = 0; cell * each < bits.size(); ++cell)
    array = array.store(sort, cell_index(cell), number_of(slice(bits, cell, each)));
  return array;
}

Term Layout::bit(Context& ctx, Term term, std::size_t place) const {
  const Sort sort = ctx.sort(term);
  if (sort.is_bool()) return term;
  if (sort.is_array()) {
    const std::size_t each = width(sort.element());
    return bit(ctx, ctx.make(Op::Select, {term, ctx.constant(sort.index(), cell_index(place / each))}),
               place % each);
  }
  const auto at = static_cast<std::uint32_t>(place);
  if (sort.is_bit_vector()) return ctx.eq(ctx.make(Op::Extract, {term}, {at, at}), ctx.bit_vector(1, 1));
  std::vector<Term> cases;
  for (std::size_t literal = 0; literal < sort.literals().size(); ++literal) {
    if ((literal >> place) % 2 == 1) cases.push_back(ctx.eq(term, ctx.constant(sort, cell_index(literal))));
  }
  return ctx.any(cases);
}

const Lits& TermBlaster::declare(Term variable) {
  const Sort sort = ctx_.sort(variable);
  Lits word(layout_.width(sort));
  for (Lit& bit : word) bit = aig_.leaf();
  if (sort.is_enum()) {
    const Lits last = constant_word(std::ssize(sort.literals()) - 1, word.size());
    netlist_.constraints.push_back(negation(below(aig_, last, word)));
  }
  return results_[variable] = std::move(word);
}

Lits TermBlaster::operator()(Term term) {
  post_order(
      ctx_, term, [&](Term next) { return results_.contains(next); },
      [&](Term next) {
        if (results_.size() % 64 == 0) budget_.poll();
        Lits word = layout_.is_memory(ctx_.sort(next)) ? Lits() : of_operator(next);
        results_.emplace(next, std::move(word));
      });
  return results_.at(term);
}

Lits TermBlaster::of_operator(Term term) {
  const Op op = ctx_.op(term);
  const auto arguments = ctx_.arguments(term);
  const auto word = [&](std::size_t i) -> const Lits& { return results_.at(arguments[i]); };
  if (op == Op::Constant) return layout_.encode(ctx_.sort(term), ctx_.value(term));
  if (arguments.empty()) refuse("a quantifier");
  switch (op) {
    case Op::Not: return {negation(word(0)[0])};
    case Op::And:
    case Op::Or: {
      Lits operands;
      for (std::size_t i = 0; i < arguments.size(); ++i)
        operands.push_back(negated_if(word(i)[0], op == Op::Or));
      return {negated_if(aig_.all(std::move(operands)), op == Op::Or)};
    }
    case Op::Xor: return {aig_.differ(word(0)[0], word(1)[0])};
    case Op::Ite: return choose(aig_, word(0)[0], word(1), word(2));
    case Op::Eq:
      if (word(0).empty()) refuse("a comparison of large arrays");
      return {equal(aig_, word(0), word(1))};
    case Op::Select:
    case Op::Store:
    case Op::ConstArray: return of_array_operator(term);
    default: return apply(aig_, op, ctx_.indices(term), word(0), word(arguments.size() - 1));
  }
}

Lits TermBlaster::of_array_operator(Term term) {
  const Lits& first = results_.at(ctx_.argument(term, 0));
  Lits result;
  if (ctx_.op(term) == Op::ConstArray) {
    while (result.size() < layout_.width(ctx_.sort(term)))
      std::ranges::copy(first, std::back_inserter(result));
    return result;
  }
  const Lits& index = results_.at(ctx_.argument(term, 1));
  if (first.empty()) return read(ctx_.argument(term, 0), index);
  const std::size_t each = first.size() >> index.size();
  if (ctx_.op(term) == Op::Store) {
    for (std::size_t cell = 0; cell * each < first.size(); ++cell) {
      const Lit hits = equal(aig_, index, constant_word(cell_index(cell).number(), index.size()));
      std::ranges::copy(choose(aig_, hits, results_.at(ctx_.argument(term, 2)), slice(first, cell, each)),
                        std::back_inserter(result));
    }
    return result;
  }
  result = first;
  for (std::size_t bit = index.size(); bit-- > 0;)
    result = choose(aig_, index[bit], slice(result, 1, each << bit), slice(result, 0, each << bit));
  return result;
}

/// The arrays that it is made from, and itself; arguments first.
std::vector<Term> TermBlaster::array_nodes(Term array) const {
  std::set<Term> nodes;
  post_order(
      ctx_, array, [&](Term next) { return ctx_.sort(next) != ctx_.sort(array) || nodes.contains(next); },
      [&](Term next) { nodes.insert(next); });
  return {nodes.begin(), nodes.end()};
}

Lits TermBlaster::read(Term array, const Lits& index) {
  const Sort sort = ctx_.sort(array);
  TermMap<Lits> values;
  for (const Term node : array_nodes(array)) {
    const auto word = [&](std::size_t i) -> const Lits& { return results_.at(ctx_.argument(node, i)); };
    const auto inner = [&](std::size_t i) -> const Lits& { return values.at(ctx_.argument(node, i)); };
    Lits value;
    switch (ctx_.op(node)) {
      case Op::Store: value = choose(aig_, equal(aig_, index, word(1)), word(2), inner(0)); break;
      case Op::Ite: value = choose(aig_, word(0)[0], inner(1), inner(2)); break;
      case Op::ConstArray: value = word(0); break;
      case Op::Constant:
        value = layout_.encode(sort.element(), ctx_.value(node).fill());
        for (const auto& [place, element] : ctx_.value(node).entries()) {
          const Lit hits = equal(aig_, index, layout_.encode(sort.index(), place));
          value = choose(aig_, hits, layout_.encode(sort.element(), element), value);
        }
        break;
      default: value = port(node, index);
    }
    values.emplace(node, std::move(value));
  }
  return values.at(array);
}

Lits TermBlaster::port(Term variable, const Lits& index) {
  const auto place = static_cast<std::size_t>(std::ranges::find(memories_, variable) - memories_.begin());
  if (place == memories_.size()) {
    memories_.push_back(variable);
    netlist_.memories.emplace_back();
  }
  std::vector<Memory::Read>& reads = netlist_.memories[place].reads;
  if (const auto same = std::ranges::find(reads, index, &Memory::Read::index); same != reads.end())
    return same->value;
  Lits value(layout_.width(ctx_.sort(variable).element()));
  for (Lit& bit : value) bit = netlist_.inputs.emplace_back(aig_.leaf());
  return reads.emplace_back(Memory::Read{index, value}).value;
}

// A node writes if the conditions above it lead to it. On any such path, inner nodes were made earlier.
std::vector<Memory::Write> TermBlaster::writes(Term variable, Term next) {
  (*this)(next);
  const std::vector<Term> nodes = array_nodes(next);
  TermMap<Lit> reached{{next, kOne}};
  std::vector<Memory::Write> found;
  for (const Term node : std::views::reverse(nodes)) {
    const Lit enable = reached[node];
    const auto word = [&](std::size_t i) -> const Lits& { return results_.at(ctx_.argument(node, i)); };
    const auto reach = [&](std::size_t i, Lit condition) {
      Lit& known = reached[ctx_.argument(node, i)];
      known = aig_.either(known, aig_.both(enable, condition));
    };
    if (const Op op = ctx_.op(node); op == Op::Store) {
      found.push_back({enable, word(1), word(2)});
      reach(0, kOne);
    } else if (op == Op::Ite) {
      reach(1, word(0)[0]);
      reach(2, negation(word(0)[0]));
    } else if (op == Op::ConstArray) {
      found.push_back({enable, {}, word(0)});
    } else if (op == Op::Constant && ctx_.value(node).entries().empty()) {
      found.push_back({enable, {}, layout_.encode(ctx_.sort(node).element(), ctx_.value(node).fill())});
    } else if (node != variable && enable != kZero) {
      refuse("a large array that takes the contents of another");
    }
  }
  std::ranges::reverse(found);
  return found;
}

}  // namespace hone::bits
