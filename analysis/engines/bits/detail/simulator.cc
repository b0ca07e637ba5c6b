#include "hone/analysis/engines/bits/detail/simulator.h"

#include <algorithm>

namespace hone::bits {
namespace {

class Store {
 public:
  Store(const Memory& memory, bool resets) {
    if (!resets) return;
    cells_ = memory.reset_cells;
    fill_ = memory.reset_fill;
  }

  /// A cell that nothing has set holds what its first read wishes.
  const Bits& read(const Bits& index, const Bits& wish, Access access) {
    if (const auto found = cells_.find(index); found != cells_.end()) return found->second;
    if (fill_) return *fill_;
    deciders.emplace(index, access);
    return first_contents.emplace(index, wish).first->second;
  }

  void write(const Bits& index, Bits value) {
    if (index.empty()) {
      cells_.clear();
      fill_ = std::move(value);
    } else {
      cells_[index] = std::move(value);
    }
  }

  Contents first_contents;
  std::map<Bits, Access> deciders;

 private:
  Contents cells_;
  std::optional<Bits> fill_;
};

class Replayer {
 public:
  Replayer(const Netlist& netlist, bool resets) : simulator(netlist), netlist_(netlist) {
    for (std::size_t memory = 0; memory < netlist.memories.size(); ++memory) {
      stores.emplace_back(netlist.memories[memory], resets);
      for (std::size_t read = 0; read < netlist.memories[memory].reads.size(); ++read)
        reads_.emplace(var_of(netlist.memories[memory].reads[read].value[0]), Access{memory, read, 0});
    }
  }

  void evaluate(std::size_t time, const std::function<bool(std::size_t, std::size_t)>& matters) {
    Var done = 0;
    for (auto [first, access] : reads_) {
      simulator.evaluate(std::exchange(done, first), first);
      access.time = time;
      const Memory::Read& read = netlist_.memories[access.memory].reads[access.read];
      const auto input = static_cast<std::size_t>(std::ranges::find(netlist_.inputs, read.value[0]) -
                                                  netlist_.inputs.begin());
      Store& store = stores[access.memory];
      const Bits index = simulator.word(read.index);
      const Bits wish = simulator.word(read.value);
      const Bits& value = store.read(index, wish, access);
      bool is_misread = false;
      for (std::size_t bit = 0; bit < value.size(); ++bit) {
        is_misread |= value[bit] != wish[bit] && matters(time, input + bit);
        simulator.set_all(read.value[bit], value[bit]);
      }
      if (is_misread) misreads.push_back(access);
      if (is_misread && store.deciders.contains(index)) misreads.push_back(store.deciders.at(index));
    }
    simulator.evaluate(done);
  }

  void advance() {
    for (std::size_t memory = 0; memory < stores.size(); ++memory) {
      for (const auto& [enable, index, value] : netlist_.memories[memory].writes) {
        if (simulator.bit(enable)) stores[memory].write(simulator.word(index), simulator.word(value));
      }
    }
    simulator.advance();
  }

  Simulator simulator;
  std::vector<Store> stores;
  std::vector<Access> misreads;

 private:
  const Netlist& netlist_;
  std::map<Var, Access> reads_;
};

}  // namespace

Bits Simulator::word(const Lits& lits) const {
  Bits bits;
  for (const Lit lit : lits) bits.push_back(bit(lit));
  return bits;
}

void Simulator::evaluate(Var from, Var to) {
  const Aig& aig = netlist_.aig;
  for (Var var = from, end = std::min(to, static_cast<Var>(aig.size())); var < end; ++var) {
    if (aig.is_gate(var)) values_[var] = (*this)[aig.gate(var).left] & (*this)[aig.gate(var).right];
  }
}

Simulator::Lanes Simulator::allowed() const {
  Lanes lanes = kAllLanes;
  for (const Lit constraint : netlist_.constraints) lanes &= (*this)[constraint];
  return lanes;
}

void Simulator::advance() {
  next_.clear();
  for (const Latch& latch : netlist_.latches) next_.push_back((*this)[latch.next]);
  for (std::size_t i = 0; i < next_.size(); ++i) set(netlist_.latches[i].lit, next_[i]);
}

Replay replay(const Netlist& netlist, Netlist::Counterexample& run, bool resets,
              const std::function<bool(std::size_t, std::size_t)>& matters,
              const std::function<void(std::size_t, const Simulator&)>& watch) {
  Replayer replayer(netlist, resets);
  Simulator& simulator = replayer.simulator;
  for (std::size_t i = 0; i < netlist.latches.size(); ++i)
    simulator.set_all(netlist.latches[i].lit, run.start[i]);
  bool is_allowed = true;
  bool reaches_bad = false;
  for (std::size_t time = 0; time < run.inputs.size() && !reaches_bad; ++time) {
    for (std::size_t i = 0; i < netlist.inputs.size(); ++i)
      simulator.set_all(netlist.inputs[i], run.inputs[time][i]);
    replayer.evaluate(time, matters);
    if (watch) watch(time, simulator);
    is_allowed &= (simulator.allowed() & 1U) != 0;
    reaches_bad = is_allowed && simulator.bit(netlist.bad);
    if (reaches_bad) run.inputs.resize(time + 1);
    replayer.advance();
  }
  run.contents.clear();
  for (Store& store : replayer.stores) run.contents.push_back(std::move(store.first_contents));
  return {reaches_bad, std::move(replayer.misreads)};
}

}  // namespace hone::bits
