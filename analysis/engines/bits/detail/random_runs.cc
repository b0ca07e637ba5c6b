#include "hone/analysis/engines/bits/detail/random_runs.h"

#include <array>
#include <bit>

namespace hone::bits {

RandomRuns::RandomRuns(const Netlist& netlist, std::uint64_t seed)
    : netlist_(netlist), simulator_(netlist), random_(seed) {
  for (const Latch& latch : netlist.latches)
    simulator_.set(latch.lit, latch.reset ? (*latch.reset ? Simulator::kAllLanes : 0) : random_());
  // In some lanes an input is mostly still, as a reset or an enable must be.
  for (std::size_t i = 0; i < netlist.inputs.size(); ++i)
    moods_.push_back({random_() & (seed % 2 == 0 ? random_() : ~0ULL), random_()});
}

void RandomRuns::evaluate() {
  for (std::size_t i = 0; i < moods_.size(); ++i) {
    const Lanes coin = random_();
    const Lanes rare =
        coin & std::rotl(coin, 13) & std::rotl(coin, 29) & std::rotl(coin, 41) & std::rotl(coin, 53);
    simulator_.set(netlist_.inputs[i],
                   (moods_[i].still & (moods_[i].level ^ rare)) | (~moods_[i].still & coin));
  }
  simulator_.evaluate();
  work += netlist_.aig.size() + (4 * moods_.size());
  if ((alive_ & ~simulator_.allowed()) == 0) return;
  if (groups_.empty()) find_cones();
  constexpr int tries = 16;
  for (int tried = 0; tried < tries && (alive_ & ~simulator_.allowed()) != 0; ++tried) repair();
  simulator_.evaluate();
  work += netlist_.aig.size();
  alive_ &= simulator_.allowed();
}

void RandomRuns::find_cones() {
  const Aig& aig = netlist_.aig;
  groups_.resize(aig.size());
  for (std::size_t i = 0; i < netlist_.constraints.size(); ++i)
    groups_[var_of(netlist_.constraints[i])] |= std::uint64_t{1} << (i % kGroups);
  for (auto var = static_cast<Var>(aig.size()); var-- > 0;) {
    groups_[var_of(aig.gate(var).left)] |= groups_[var];
    groups_[var_of(aig.gate(var).right)] |= groups_[var];
  }
  Bits varies(aig.size());
  for (const Lit input : netlist_.inputs) varies[var_of(input)] = true;
  for (Var var = 0; var < aig.size(); ++var) {
    if (groups_[var] == 0 || !(varies[var_of(aig.gate(var).left)] || varies[var_of(aig.gate(var).right)]))
      continue;
    varies[cone_.emplace_back(var)] = true;
  }
  work += 2 * aig.size();
}

void RandomRuns::repair() {
  std::array<Lanes, kGroups> broken{};
  for (std::size_t i = 0; i < netlist_.constraints.size(); ++i)
    broken[i % kGroups] |= ~simulator_[netlist_.constraints[i]];
  for (const Lit input : netlist_.inputs) {
    Lanes open = 0;
    for (std::uint64_t left = groups_[var_of(input)]; left != 0; left &= left - 1)
      open |= broken[std::countr_zero(left)];
    if (open != 0) simulator_.set(input, simulator_[input] ^ (open & random_()));
  }
  for (const Var gate : cone_) simulator_.evaluate(gate, gate + 1);
  work += (2 * cone_.size()) + netlist_.inputs.size() + netlist_.constraints.size();
}

}  // namespace hone::bits
