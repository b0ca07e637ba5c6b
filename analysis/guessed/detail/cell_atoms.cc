#include "hone/analysis/guessed/detail/cell_atoms.h"

#include <algorithm>
#include <array>

namespace hone::detail {
namespace {

constexpr std::int64_t kLongestNumber = 61;
constexpr std::int64_t kMostCells = std::int64_t{1} << 40;
/// The cells that are looked at in a sampled state. The last two stand for those that no run allocates.
constexpr std::array<std::int64_t, 14> kSampledCells{0, 1, 2, 3,  4,  5,    6,
                                                     7, 8, 9, 10, 11, 1000, 4 * kMostCells};

/// Differences of the results do not overflow.
std::int64_t clamped(const Number& number) {
  return number.bit_length() <= kLongestNumber ? number.to_int64().value()
                                               : number.sign() * (std::int64_t{1} << kLongestNumber);
}

/// No run comes near a large constant, so of those only the borders between sites can be told from the
/// samples.
std::set<Number> telling_constants(const HeapLayout& layout, Term kind) {
  constexpr std::int64_t most_bits = 16;
  const bool is_pointer = std::ranges::any_of(
      layout.sites(), [&](const auto& site) { return site.pointers == kind && site.base > 0; });
  std::set<Number> constants = layout.constants_of(kind);
  std::erase_if(constants, [&](const Number& constant) {
    return constant.bit_length() > most_bits &&
           !(is_pointer && (constant + 1).mod(Number::power_of_two(most_bits)) == 0);
  });
  return constants;
}

}  // namespace

CellAtoms::CellAtoms(Context& ctx, const HeapLayout& layout, const HeapLayout::Site& site, Term cell,
                     std::span<const Term> live, std::span<const SampledStates::State> states)
    : ctx_(ctx) {
  add_quantities(layout, site, cell, live);
  std::vector<Term> inputs(live.begin(), live.end());
  inputs.push_back(cell);
  std::vector<Term> outputs;
  for (const Quantity& quantity : quantities_) outputs.push_back(quantity.term);
  tape_.emplace(ctx, inputs, outputs);

  for (const SampledStates::State& state : states) {
    for (const std::int64_t index : kSampledCells) seen_.push_back(values_in(state, index));
  }
  std::ranges::sort(seen_);
  seen_.erase(std::ranges::unique(seen_).begin(), seen_.end());
  const auto varies = [&](std::size_t i) {
    return seen_.empty() ||
           std::ranges::any_of(seen_, [&](const Values& values) { return values[i] != seen_[0][i]; });
  };
  std::vector<std::size_t> compared;
  for (std::size_t i = 0; i < quantities_.size(); ++i) {
    const auto& [term, kind, depth, link, base] = quantities_[i];
    if (ctx.sort(term).is_bool() || !varies(i)) {
      atoms_.push_back({i, std::nullopt, ctx.sort(term).is_bool() ? 1 : seen_[0][i], true});
      continue;
    }
    std::set<Number> constants = i == address_ ? std::set<Number>() : telling_constants(layout, kind);
    if (kind == site.pointers && depth == 0) constants.insert({site.base, site.base + 1, site.base + 2});
    compare_with_constants(i, constants);
    for (const std::size_t other : compared) {
      if (quantities_[other].kind == kind) compare(i, other);
    }
    if (depth < 2) compared.push_back(i);
  }
}

void CellAtoms::add_quantities(const HeapLayout& layout, const HeapLayout::Site& site, Term cell,
                               std::span<const Term> live) {
  for (const Term variable : live) {
    if (ctx_.sort(variable).is_int() || ctx_.sort(variable).is_bool())
      quantities_.push_back({variable, layout.kind_of(variable), 0});
  }
  const auto add_fields = [&](const HeapLayout::Site& owner, Term index, std::optional<std::size_t> link) {
    for (const Term field : owner.fields) {
      if (std::ranges::binary_search(live, field))
        quantities_.push_back({ctx_.make(Op::Select, {field, index}), layout.kind_of(field), link ? 2 : 1,
                               link, clamped(owner.base)});
    }
  };
  address_ = quantities_.size();
  quantities_.push_back({ctx_.add(cell, ctx_.integer(site.base)), site.pointers, 0});
  add_fields(site, cell, std::nullopt);
  for (std::size_t i = quantities_.size(); i-- > 0;) {
    const Quantity link = quantities_[i];
    for (const HeapLayout::Site& target : layout.sites()) {
      if (link.depth == 1 && link.kind == target.pointers)
        add_fields(target, ctx_.add(link.term, ctx_.integer(-target.base)), i);
    }
  }
}

CellAtoms::Values CellAtoms::values_in(const SampledStates::State& state, const Number& cell) {
  for (std::size_t i = 0; i < state.size(); ++i) tape_->input(i) = state[i];
  tape_->input(state.size()) = cell;
  tape_->run();
  Values values;
  for (const Quantity& quantity : quantities_) {
    const std::int64_t index = quantity.link ? values[*quantity.link] - quantity.base : 0;
    const bool is_astray = index < 0 || index >= kMostCells || index == kGarbage;
    values.push_back(is_astray ? kGarbage : clamped(tape_->output(values.size()).number()));
  }
  return values;
}

void CellAtoms::compare_with_constants(std::size_t quantity, const std::set<Number>& constants) {
  absl::flat_hash_set<std::int64_t> values;
  for (const Values& row : seen_) values.insert(row[quantity]);
  for (const Number& number : constants) {
    const std::int64_t constant = clamped(number);
    if (values.contains(constant)) atoms_.push_back({quantity, std::nullopt, constant, true});
    atoms_.push_back({quantity, std::nullopt, constant, false});
  }
}

void CellAtoms::compare(std::size_t left, std::size_t right) {
  // Neighbours are told apart only where they are common, as they are in a list that was allocated in order.
  constexpr std::ptrdiff_t rarest = 30;
  for (const std::int64_t distance : {0, 1, -1}) {
    const Atom atom{left, right, distance, true};
    const auto count = std::ranges::count_if(
        seen_, [&](const Values& values) { return values[left] != kGarbage && holds(atom, values); });
    // A variable that never leads into the site says nothing of its cells.
    if (count == 0 && distance == 0 && left == address_) return;
    if (distance == 0 || count * rarest > std::ssize(seen_)) atoms_.push_back(atom);
  }
  if (quantities_[left].depth == 2 && quantities_[right].depth == 0) return;
  atoms_.push_back({left, right, 0, false});
  atoms_.push_back({left, right, -1, false});
}

bool CellAtoms::holds(const Atom& atom, const Values& values) {
  const std::int64_t difference = values[atom.left] - (atom.right ? values[*atom.right] : 0);
  return atom.is_equation ? difference == atom.constant : difference <= atom.constant;
}

Term CellAtoms::formula(AtomLiteral literal) const {
  const auto& [left, right, constant, is_equation] = atoms_[literal / 2];
  Term atom = quantities_[left].term;
  if (!ctx_.sort(atom).is_bool()) {
    Term bound = ctx_.integer(constant);
    if (right) bound = constant == 0 ? quantities_[*right].term : ctx_.add(quantities_[*right].term, bound);
    atom = is_equation ? ctx_.eq(atom, bound) : ctx_.le(atom, bound);
  }
  return literal % 2 == 0 ? atom : ctx_.negate(atom);
}

bool CellAtoms::is_about_the_cell(AtomLiteral literal) const { return atoms_[literal / 2].left >= address_; }

bool CellAtoms::names_the_cell(AtomLiteral literal) const {
  const Atom& atom = atoms_[literal / 2];
  return literal % 2 == 0 && atom.left == address_ && atom.is_equation;
}

void CellAtoms::sort_weakest_first(AtomCube& literals) const {
  std::ranges::stable_sort(literals, {}, [&](AtomLiteral literal) {
    const Atom& atom = atoms_[literal / 2];
    const bool is_denied = literal % 2 == 1;
    if (atom.is_equation) return std::pair(is_denied ? 0 : 2, std::int64_t{0});
    return std::pair(1, is_denied ? atom.constant : -atom.constant);
  });
}

void CellAtoms::add_samples_to(CubeTable& table) const {
  for (const Values& values : seen_) table.add(literals_of(values, true));
}

AtomCube CellAtoms::literals_of(const Values& values, bool takes_garbage) const {
  AtomCube cube;
  cube.reserve(atoms_.size());
  for (std::size_t i = 0; i < atoms_.size(); ++i) {
    const Atom& atom = atoms_[i];
    const bool is_open = values[atom.left] == kGarbage || (atom.right && values[*atom.right] == kGarbage);
    if (is_open && !takes_garbage) continue;
    if (is_open || holds(atom, values)) cube.push_back(2 * i);
    if (is_open || !holds(atom, values)) cube.push_back((2 * i) + 1);
  }
  return cube;
}

}  // namespace hone::detail
