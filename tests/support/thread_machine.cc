// The oracle for random threads: every state of an operational machine.
#include <algorithm>
#include <set>

#include "hone/tests/support/random_threads.h"

namespace hone::test {
namespace {

class ThreadMachine {
 public:
  ThreadMachine(const RandomThreads& program, RandomThreads::Failure failure, bool has_buffers)
      : program_(program), failure_(failure), has_buffers_(has_buffers) {}

  bool can_fail() {
    State first;
    first.cores.push_back({0});
    for (visit(first); !open_.empty() && !has_failed_;) {
      const State state = std::move(open_.back());
      open_.pop_back();
      expand(state);
    }
    return has_failed_;
  }

 private:
  using Kind = RandomThreads::Instruction::Kind;
  using Failure = RandomThreads::Failure;
  static constexpr std::size_t kFirstLock = 3;

  struct Core {
    std::size_t thread;
    std::size_t next = 0;
    std::array<int, 2> registers = {};
    std::vector<std::pair<std::size_t, int>> buffer = {};
    bool is_in_section = false;
    std::array<bool, 2> holds = {};

    auto operator<=>(const Core&) const = default;
  };
  struct State {
    std::array<int, 5> memory = {};
    std::vector<Core> cores;

    auto operator<=>(const State&) const = default;
  };

  void visit(const State& state) {
    if (seen_.insert(state).second) open_.push_back(state);
  }

  const RandomThreads::Instruction* next_of(const Core& core) const {
    return core.next < program_.threads[core.thread].size() ? &program_.threads[core.thread][core.next]
                                                            : nullptr;
  }

  void expand(const State& state) {
    if (next_of(state.cores[0]) == nullptr) return;
    const bool has_section = std::ranges::any_of(state.cores, &Core::is_in_section);
    bool is_stuck = true;
    for (std::size_t i = 0; i < state.cores.size(); ++i) {
      const Core& core = state.cores[i];
      if (has_section && !core.is_in_section) continue;
      if (!core.buffer.empty()) drain(state, i);
      if (next_of(core) == nullptr || must_wait(state, core)) continue;
      is_stuck = false;
      const auto races = [&](const Core& other) { return &other != &core && conflict(core, other); };
      if (failure_ == Failure::Race && std::ranges::any_of(state.cores, races)) has_failed_ = true;
      step(state, i);
    }
    if (failure_ == Failure::Deadlock && (is_stuck || has_cycle_of_locks(state))) has_failed_ = true;
  }

  /// It is a deadlock even if the other threads go on, and end the program.
  bool has_cycle_of_locks(const State& state) const {
    const auto someone_waits_for = [&](std::size_t lock) {
      return std::ranges::any_of(state.cores, [&](const Core& core) {
        const auto* next = next_of(core);
        return next != nullptr && next->kind == Kind::Lock && next->place == lock && core.holds.at(1 - lock);
      });
    };
    return someone_waits_for(0) && someone_waits_for(1);
  }

  bool conflict(const Core& one, const Core& other) const {
    const auto accesses = [](Kind kind) { return kind <= Kind::Exchange || kind == Kind::Await; };
    const auto writes = [](Kind kind) { return kind == Kind::Store || kind == Kind::Exchange; };
    const auto is_atomic = [](const Core& core, Kind kind) {
      return kind == Kind::Exchange || core.is_in_section;
    };
    const auto* a = next_of(one);
    const auto* b = next_of(other);
    return b != nullptr && accesses(a->kind) && accesses(b->kind) && a->place == b->place &&
           (writes(a->kind) || writes(b->kind)) && (!is_atomic(one, a->kind) || !is_atomic(other, b->kind));
  }

  void drain(State state, std::size_t i) {
    auto& buffer = state.cores[i].buffer;
    state.memory.at(buffer[0].first) = buffer[0].second;
    buffer.erase(buffer.begin());
    visit(state);
  }

  bool must_wait(const State& state, const Core& core) const {
    const auto& [kind, place, reg, value] = *next_of(core);
    const bool is_fence =
        kind == Kind::Exchange || kind == Kind::Fence || kind == Kind::Lock || kind >= Kind::Start;
    if (is_fence && !core.buffer.empty()) return true;
    if (kind == Kind::Lock) return state.memory.at(kFirstLock + place) != 0;
    return kind == Kind::Join &&
           (next_of(state.cores[place]) != nullptr || !state.cores[place].buffer.empty());
  }

  static int read(const State& state, const Core& core, std::size_t place) {
    int value = state.memory.at(place);
    for (const auto& [written, latest] : core.buffer) value = written == place ? latest : value;
    return value;
  }

  void write(State& state, Core& core, std::size_t place, int value) const {
    if (has_buffers_) core.buffer.emplace_back(place, value);
    if (!has_buffers_) state.memory.at(place) = value;
  }

  void step(State state, std::size_t i) {
    Core& core = state.cores[i];
    const auto& [kind, place, index, value] = *next_of(core);
    int& reg = core.registers.at(index);
    ++core.next;
    if (kind == Kind::Lock || kind == Kind::Unlock) core.holds.at(place) = kind == Kind::Lock;
    switch (kind) {
      case Kind::Load: reg = read(state, core, place); break;
      case Kind::Store: write(state, core, place, (reg + value) % 4); break;
      case Kind::Exchange: reg = std::exchange(state.memory.at(place), value); break;
      case Kind::Await: core.next -= read(state, core, place) == value ? 0 : 1; break;
      case Kind::Branch: core.next = reg == value ? place : core.next; break;
      case Kind::Fail: has_failed_ = has_failed_ || (reg == value && failure_ == Failure::Assertion); break;
      case Kind::Lock: state.memory.at(kFirstLock + place) = 1; break;
      case Kind::Unlock: write(state, core, kFirstLock + place, 0); break;
      case Kind::Begin:
      case Kind::End: core.is_in_section = kind == Kind::Begin; break;
      case Kind::Start: state.cores.push_back({place}); break;
      case Kind::Fence:
      case Kind::Join: break;
    }
    visit(state);
  }

  const RandomThreads& program_;
  Failure failure_;
  bool has_buffers_;
  std::set<State> seen_;
  std::vector<State> open_;
  bool has_failed_ = false;
};

}  // namespace

bool RandomThreads::can_fail(Failure failure, bool has_buffers) const {
  return ThreadMachine(*this, failure, has_buffers).can_fail();
}

}  // namespace hone::test
