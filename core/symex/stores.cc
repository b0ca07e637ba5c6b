#include "hone/core/symex/stores.h"

namespace hone::symex {

Stores::Stores(const Context& ctx, std::span<const Variable> variables, Dag& dag, Arrays& arrays,
               Paths& paths)
    : ctx_(ctx),
      variables_(variables),
      dag_(dag),
      arrays_(arrays),
      paths_(paths),
      initial_(variables.size()) {
  while (variables.size() > std::size_t{1} << (kDigitBits * levels_)) ++levels_;
}

Stores::Store Stores::fork(Store& store) {
  store.owner = ++owners_;
  return {store.root, ++owners_};
}

Stores::Slot Stores::slot(Store store, std::uint32_t variable) const {
  std::uint32_t at = store.root;
  for (std::uint32_t level = levels_; level-- > 0;)
    at = nodes_[at].children[(variable >> (kDigitBits * level)) % kDigits];
  return at;
}

void Stores::put(Store& store, std::uint32_t variable, Slot value) {
  const auto owned = [&](std::uint32_t node) {
    if (nodes_[node].owner == store.owner) return node;
    nodes_.push_back({store.owner, nodes_[node].children});
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  };
  if (slot(store, variable) == value) return;
  std::uint32_t at = store.root = owned(store.root);
  for (std::uint32_t level = levels_; --level > 0;) {
    const std::uint32_t digit = (variable >> (kDigitBits * level)) % kDigits;
    const std::uint32_t child = owned(nodes_[at].children[digit]);
    at = nodes_[at].children[digit] = child;
  }
  nodes_[at].children[variable % kDigits] = value;
}

Ref Stores::get(Store store, std::uint32_t variable) {
  Slot at = slot(store, variable);
  while (at >= kJoined) {
    const Join& join = joins_[at - kJoined];
    const Id takes_first = paths_.settled(join.takes_first);
    if (takes_first > kYes) break;
    at = takes_first == kYes ? join.first : join.second;
  }
  const Ref value = resolved(at, variable);
  return sort(variable).is_array() || dag_.is_constant(value) ? value : paths_.narrowed(value);
}

Ref Stores::resolved(Slot slot, std::uint32_t variable) {
  if (slot == 0) {
    std::optional<Ref>& initial = initial_[variable];
    initials_made_ += initial ? 0 : 1;
    if (!initial) initial = arrays_.any(sort(variable));
    return *initial;
  }
  if (slot < kJoined) return slot - 1;
  if (const std::optional<Ref> known = joins_[slot - kJoined].value) return *known;
  const auto is_open = [&](Slot each) { return each >= kJoined && !joins_[each - kJoined].value; };
  for (std::vector open{slot}; !open.empty();) {
    Join& join = joins_[open.back() - kJoined];
    if (is_open(join.first) || is_open(join.second)) {
      open.push_back(is_open(join.first) ? join.first : join.second);
      continue;
    }
    const Ref first = resolved(join.first, variable);
    const Ref second = resolved(join.second, variable);
    join.value = sort(variable).is_array() ? arrays_.ite(join.takes_first, first, second)
                                           : dag_.ite(join.takes_first, first, second);
    open.pop_back();
  }
  return resolved(slot, variable);
}

void Stores::join(Store& first, Id takes_first, Store second) {
  for (const std::uint32_t variable : differences(first, second)) {
    joins_.push_back({takes_first, slot(first, variable), slot(second, variable)});
    put(first, variable, kJoined + static_cast<Slot>(joins_.size() - 1));
  }
}

std::vector<std::uint32_t> Stores::differences(Store a, Store b) const {
  std::vector<std::uint32_t> found;
  add_differences(a.root, b.root, levels_, 0, found);
  return found;
}

void Stores::add_differences(std::uint32_t a, std::uint32_t b, std::uint32_t level, std::uint32_t prefix,
                             std::vector<std::uint32_t>& found) const {
  if (a == b) return;
  if (level == 0) found.push_back(prefix);
  for (std::uint32_t digit = 0; digit < kDigits && level > 0; ++digit)
    add_differences(nodes_[a].children[digit], nodes_[b].children[digit], level - 1,
                    (prefix * kDigits) + digit, found);
}

}  // namespace hone::symex
