#include "hone/formalisms/c/detail/threads/synchronisation.h"

#include <algorithm>

#include "hone/core/diagnostics.h"

namespace hone::c::detail {
namespace {

using InstructionKind = ir::Instruction::Kind;

std::vector<std::vector<const Flat::Edge*>> edges_by_source(const Flat& flat) {
  std::vector<std::vector<const Flat::Edge*>> outgoing(flat.node_count);
  for (const Flat::Edge& edge : flat.edges) {
    if (!ends_the_run(edge.instruction.kind)) outgoing[edge.source].push_back(&edge);
  }
  return outgoing;
}

bool has_bit(std::uint64_t threads, ThreadId thread) { return ((threads >> thread) & 1U) != 0; }

}  // namespace

std::vector<bool> find_atomic_nodes(const Flat& flat) {
  const auto outgoing = edges_by_source(flat);
  std::vector<std::optional<std::int64_t>> depths(flat.node_count);
  std::vector<ir::NodeId> open;
  for (const Flat::Thread& thread : flat.threads) depths[open.emplace_back(thread.start)] = 0;
  while (!open.empty()) {
    const ir::NodeId node = open.back();
    open.pop_back();
    for (const Flat::Edge* edge : outgoing[node]) {
      const InstructionKind kind = edge->instruction.kind;
      const std::int64_t depth =
          kind == InstructionKind::ExitThread
              ? 0
              : std::max<std::int64_t>(
                    depths[node].value() + (kind == InstructionKind::Section ? edge->instruction.number : 0),
                    0);
      if (!depths[edge->target]) open.push_back(edge->target);
      if (std::exchange(depths[edge->target], depth).value_or(depth) != depth)
        throw Unsupported("an atomic section that is begun on only some paths",
                          {edge->step.where.line, edge->step.where.column});
    }
  }
  std::vector<bool> is_atomic;
  for (const std::optional<std::int64_t>& depth : depths) is_atomic.push_back(depth > 0);
  return is_atomic;
}

Synchronisation::Synchronisation(const ir::Unit& unit, const Flat& flat, const PointsTo& points_to)
    : unit_(unit),
      flat_(flat),
      points_to_(points_to),
      is_atomic_(find_atomic_nodes(flat)),
      outgoing_(edges_by_source(flat)),
      facts_(flat.node_count),
      running_at_start_(flat.threads.size()),
      nesting_(1) {
  for (auto thread = static_cast<ThreadId>(flat.threads.size()); thread-- > 0;) follow(thread);
  for (const Flat::Edge& edge : flat.edges) {
    const ir::Instruction& instruction = edge.instruction;
    if (!facts_[edge.source]) continue;
    const Facts& facts = facts_[edge.source].value();
    if (instruction.kind == InstructionKind::Started) running_at_start_[instruction.number] |= facts.running;
    if (instruction.kind == InstructionKind::Unlock && !facts.held.contains(lock_of(instruction)))
      distrust(edge);
    if (instruction.kind == InstructionKind::Lock) {
      const std::uint32_t taken = lock_of(instruction);
      for (const std::uint32_t outer : facts.may_hold) nesting_[outer].push_back(taken);
      waits_otherwise_ = waits_otherwise_ || taken == kSomeLock;
      nests_otherwise_ |=
          !facts.may_hold.empty() && (taken == kSomeLock || facts.may_hold.contains(kSomeLock));
    }
    const bool joins = instruction.kind == InstructionKind::Joined || instruction.text == kJoinOfMany;
    nests_otherwise_ |= joins && !facts.may_hold.empty();
    const bool joins_elder = instruction.kind == InstructionKind::Joined && instruction.number < facts.thread;
    const bool waits_under_lock =
        !facts.may_hold.empty() && (joins || instruction.kind == InstructionKind::ExitThread);
    waits_otherwise_ = waits_otherwise_ || joins_elder || waits_under_lock ||
                       (instruction.waits && instruction.text != ir::kForLock);
  }
}

std::optional<Synchronisation::LockPlace> Synchronisation::place_of(
    const ir::Instruction& instruction) const {
  const Targets targets = points_to_.of(*instruction.operands[0]);
  if (targets.objects.size() != 1 || targets.is_computed()) return std::nullopt;
  const auto& [id, offsets] = *targets.objects.begin();
  if (flat_.objects[id].is_many() || flat_.objects[id].repeats || offsets.foreign || offsets.at.period != 0)
    return std::nullopt;
  return LockPlace{id, offsets.at.first};
}

std::uint32_t Synchronisation::lock_of(const ir::Instruction& instruction) {
  const std::optional<LockPlace> place = place_of(instruction);
  if (!place) return kSomeLock;
  const auto [known, is_new] = locks_.try_emplace(*place, nesting_.size());
  if (is_new) nesting_.emplace_back();
  return known->second;
}

void Synchronisation::distrust(const Flat::Edge& edge) {
  const Targets targets = points_to_.of(*edge.instruction.operands[0]);
  for (const auto& [place, lock] : locks_) {
    const auto found = targets.objects.find(place.first);
    if (found != targets.objects.end() &&
        (found->second.foreign || found->second.computed || found->second.at.has(place.second)))
      untrusted_.insert(lock);
  }
  waits_otherwise_ = true;
}

std::uint64_t Synchronisation::family_of(ThreadId thread) const {
  std::uint64_t family = std::uint64_t{1} << thread;
  for (ThreadId other = thread + 1; other < flat_.threads.size(); ++other) {
    if (has_bit(family, flat_.threads[other].parent)) family |= std::uint64_t{1} << other;
  }
  return family;
}

Synchronisation::Facts Synchronisation::after(const Flat::Edge& edge, Facts facts) {
  const ir::Instruction& instruction = edge.instruction;
  const auto other = static_cast<ThreadId>(instruction.number);
  if (instruction.kind == InstructionKind::Started) facts.running |= family_of(other);
  if (instruction.kind == InstructionKind::Joined && other > facts.thread) {
    const std::optional<Facts>& at_end = facts_[flat_.threads[other].end];
    facts.running &= ~family_of(other) | (at_end ? at_end->running : 0);
  }
  if (instruction.kind == InstructionKind::Lock) {
    const std::uint32_t lock = lock_of(instruction);
    facts.may_hold.insert(lock);
    if (lock != kSomeLock) facts.held[lock] = instruction.number != 0;
  }
  if (instruction.kind == InstructionKind::Unlock) {
    facts.held.erase(lock_of(instruction));
    facts.may_hold.erase(lock_of(instruction));
  }
  return facts;
}

void Synchronisation::follow(ThreadId thread) {
  facts_[flat_.threads[thread].start] = Facts{thread};
  for (std::set open{flat_.threads[thread].start}; !open.empty();) {
    const ir::NodeId node = open.extract(open.begin()).value();
    for (const Flat::Edge* edge : outgoing_[node]) {
      Facts next = after(*edge, facts_[node].value());
      std::optional<Facts>& known = facts_[edge->target];
      if (known) {
        next.running |= known->running;
        next.may_hold.insert(known->may_hold.begin(), known->may_hold.end());
        std::erase_if(next.held, [&](const auto& lock) { return !known->held.contains(lock.first); });
        for (auto& [lock, is_alone] : next.held) is_alone = is_alone && known->held.at(lock);
      }
      if (std::exchange(known, next) != next) open.insert(edge->target);
    }
  }
}

Synchronisation::Context Synchronisation::at(ir::NodeId node) const {
  const Facts facts = facts_[node].value_or(Facts{0});
  Context context{facts.thread, is_atomic_[node], facts.running, facts.held};
  std::erase_if(context.held, [&](const auto& lock) { return untrusted_.contains(lock.first); });
  return context;
}

/// For two threads of which neither has started the other.
bool Synchronisation::may_run_beside(ThreadId thread, ThreadId other) const {
  while (!has_bit(family_of(flat_.threads[thread].parent), other)) thread = flat_.threads[thread].parent;
  return flat_.threads[flat_.threads[thread].parent].is_replicated ||
         has_bit(running_at_start_[thread], other);
}

bool Synchronisation::may_overlap(const Context& a, const Context& b) const {
  if (a.thread > b.thread) return may_overlap(b, a);
  if (has_bit(family_of(a.thread), b.thread))
    return flat_.threads[a.thread].is_replicated || has_bit(a.running, b.thread);
  return may_run_beside(a.thread, b.thread) || may_run_beside(b.thread, a.thread);
}

bool Synchronisation::exclude_each_other(const Context& a, const Context& b) {
  return (a.is_atomic && b.is_atomic) || std::ranges::any_of(a.held, [&](const auto& lock) {
           return b.held.contains(lock.first) && (lock.second || b.held.at(lock.first));
         });
}

bool Synchronisation::may_write(const ir::Instruction& instruction, const LockPlace& lock) const {
  if (!has_destination(instruction)) return false;
  const Targets targets = points_to_.of(*instruction.operands[0]);
  const auto found = targets.objects.find(lock.first);
  return found != targets.objects.end() &&
         Access(type_written_by(instruction), found->second)
             .may_overlap(Access({ir::Type::Kind::Signed, 32}, {.at = {lock.second}}));
}

/// On every path, while the first thread is alone.
bool Synchronisation::is_set_before_use(const Flat::Edge& birth, const LockPlace& lock) const {
  std::set seen{birth.target};
  for (std::vector open{birth.target}; !open.empty();) {
    const ir::NodeId node = open.back();
    open.pop_back();
    if (const Context context = at(node); context.thread != 0 || context.running != 0) return false;
    for (const Flat::Edge* edge : outgoing_[node]) {
      if (edge->instruction.waits) return false;
      const bool sets = may_write(edge->instruction, lock) && place_of(edge->instruction) == lock;
      if (!sets && seen.insert(edge->target).second) open.push_back(edge->target);
    }
  }
  return true;
}

/// Whether only taking the lock can make a thread wait for it: no copy or indeterminate value gets there.
bool Synchronisation::starts_free(const LockPlace& lock) const {
  return std::ranges::all_of(flat_.edges, [&](const Flat::Edge& edge) {
    const ir::Instruction& instruction = edge.instruction;
    const bool is_birth =
        (instruction.kind == InstructionKind::Declare || instruction.kind == InstructionKind::Allocate) &&
        std::cmp_equal(instruction.number, lock.first);
    if (is_birth) return instruction.zeroed || instruction.text == "calloc" || is_set_before_use(edge, lock);
    if (!may_write(instruction, lock)) return true;
    const bool is_of_library = unit_.functions[flat_.instances[edge.step.instance].function].is_library;
    const bool is_constant = instruction.kind == InstructionKind::Store &&
                             instruction.operands[1]->op == ir::Expression::Op::Constant;
    return is_of_library ? is_constant || instruction.order != ir::Order::Plain
                         : is_constant && instruction.operands[1]->digits == "0";
  });
}

bool Synchronisation::may_deadlock() const {
  return waits_otherwise_ || !topological_order(nesting_) ||
         !std::ranges::all_of(locks_, [&](const auto& lock) { return starts_free(lock.first); });
}

}  // namespace hone::c::detail
