#include "hone/core/threads/transactions.h"

#include <algorithm>

#include "hone/core/threads/sharing.h"

namespace hone::threads {
namespace {

/// How the threads use one variable, if that is as a lock.
class Lock {
 public:
  Lock(Context& ctx, const ConcurrentProgram& program, const Sharing& sharing, std::uint32_t place)
      : ctx_(ctx),
        program_(program),
        sharing_(sharing),
        place_(place),
        variable_(program.code.variables[place].term),
        free_(ctx.constant(ctx.sort(variable_), Value::zero(ctx.sort(variable_)))) {}

  bool is_one() {
    const auto edges = all_edges();
    if (std::ranges::none_of(edges, [&](EdgeId edge) { return releases(edge); })) return false;
    find_holders();
    find_gates();
    return std::ranges::all_of(edges, [&](EdgeId edge) {
      if (acquires(edge))
        return std::ranges::count(variables_of(ctx_, written_by(edge).value()), variable_) == 0;
      const bool uses_it = releases(edge) || std::ranges::count(sharing_.footprint(edge).reads, place_) > 0;
      return !uses_it || is_held_[program_.code.edges[edge].source] || is_taking(edge);
    });
  }

  std::uint32_t place() const { return place_; }
  bool is_held_at(LocationId location) const { return is_held_[location]; }
  /// After such an edge, no other thread moves and nothing fails until this one has the lock.
  bool is_taking(EdgeId edge) const {
    return acquires(edge) || (is_gate_[program_.code.edges[edge].target] && !written_by(edge));
  }

  /// A thread that sets out to take the lock may find it held, wherever the others are. So the proof has to
  /// show that the thread then gets no further.
  void demand_waiting(ConcurrentProgram& result, LocationId misused) const {
    for (const EdgeId edge : all_edges()) {
      if (!is_taking(edge)) continue;
      const LocationId source = program_.code.edges[edge].source;
      const Relation relation = result.relation(edge);
      std::vector<Term> locals(relation.locals().begin(), relation.locals().end());
      Term seen = variable_;
      if (!is_gate_[source]) {
        const Term holder = locals.emplace_back(ctx_.variable("holder", ctx_.sort(variable_)));
        seen = ctx_.ite(ctx_.eq(holder, free_), variable_, holder);
      }
      Substitution as_seen(ctx_, TermMap<Term>{{variable_, seen}});
      if (acquires(edge)) {
        const Term is_proper =
            ctx_.all({ctx_.eq(seen, free_), ctx_.negate(ctx_.eq(written_by(edge).value(), free_))});
        result.code.add_edge(
            source, misused,
            Relation(ctx_.all({as_seen(relation.guard()), ctx_.negate(is_proper)}), {}, locals));
      } else if (seen != variable_) {
        std::vector<Update> updates{{variable_, seen}};
        for (const auto& [variable, value] : relation.updates())
          updates.push_back({variable, as_seen(value)});
        result.code.edges[edge].statement = Relation(as_seen(relation.guard()), updates, locals);
      }
    }
  }

 private:
  std::vector<EdgeId> all_edges() const {
    std::vector<EdgeId> edges;
    for (LocationId source = 0; source < program_.code.locations.size(); ++source) {
      if (sharing_.thread_at(source) != kNobody && !sharing_.is_alone(source))
        std::ranges::copy(sharing_.edges_from(source), std::back_inserter(edges));
    }
    return edges;
  }

  std::optional<Term> written_by(EdgeId edge) const {
    if (std::ranges::count(sharing_.footprint(edge).writes, place_) == 0) return std::nullopt;
    return std::ranges::find(program_.relation(edge).updates(), variable_, &Update::variable)->value;
  }
  bool releases(EdgeId edge) const { return written_by(edge) == free_; }
  bool acquires(EdgeId edge) const { return written_by(edge).value_or(free_) != free_; }

  void find_holders() {
    is_held_.assign(program_.code.locations.size(), true);
    std::vector<LocationId> open;
    for (const ConcurrentProgram::Thread& thread : program_.threads) open.push_back(thread.start);
    for (const EdgeId edge : all_edges()) {
      if (releases(edge)) open.push_back(program_.code.edges[edge].target);
    }
    while (!open.empty()) {
      const LocationId next = open.back();
      open.pop_back();
      if (!is_held_[next]) continue;
      is_held_[next] = false;
      for (const EdgeId edge : sharing_.edges_from(next)) {
        if (!acquires(edge)) open.push_back(program_.code.edges[edge].target);
      }
    }
  }

  void find_gates() {
    is_gate_.assign(is_held_.size(), false);
    for (const LocationId location : program_.atomic) is_gate_[location] = !is_held_[location];
    for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
      for (const LocationId location : program_.atomic) {
        if (!is_gate_[location] ||
            std::ranges::all_of(sharing_.edges_from(location), [&](EdgeId edge) { return is_taking(edge); }))
          continue;
        is_gate_[location] = false;
        has_shrunk = true;
      }
    }
  }

  Context& ctx_;
  const ConcurrentProgram& program_;
  const Sharing& sharing_;
  std::uint32_t place_;
  Term variable_;
  Term free_;
  std::vector<bool> is_held_;  // On every path.
  std::vector<bool> is_gate_;
};

class Movers {
 public:
  Movers(const ConcurrentProgram& program, const Sharing& sharing, std::span<const Lock> locks)
      : program_(program),
        sharing_(sharing),
        locks_(locks),
        at_writes_(program.code.variables.size(), UINT64_MAX),
        at_reads_(at_writes_) {
    for (EdgeId edge = 0; edge < program.code.edges.size(); ++edge) {
      const std::uint64_t held = held_at(program.code.edges[edge].source);
      for (const std::uint32_t variable : sharing.footprint(edge).reads) at_reads_[variable] &= held;
      for (const std::uint32_t variable : sharing.footprint(edge).writes) at_writes_[variable] &= held;
    }
  }

  std::uint64_t held_at(LocationId location) const {
    std::uint64_t held = 0;
    for (std::size_t i = 0; i < locks_.size(); ++i)
      held |= locks_[i].is_held_at(location) ? std::uint64_t{1} << i : 0;
    return held;
  }

  /// Whether it can change places with any step of another thread that follows it.
  bool moves_right(EdgeId edge) const {
    const std::uint64_t held = held_at(program_.code.edges[edge].source);
    const auto is_taken = [&](std::uint32_t variable) {
      const auto lock = std::ranges::find(locks_, variable, &Lock::place);
      return lock != locks_.end() && lock->is_taking(edge);
    };
    const auto may_read = [&](std::uint32_t variable) {
      return (held & at_writes_[variable]) != 0 || is_taken(variable);
    };
    const auto may_write = [&](std::uint32_t variable) {
      return (held & at_writes_[variable] & at_reads_[variable]) != 0 || is_taken(variable);
    };
    return !program_.action(edge).starts && !program_.action(edge).joins &&
           std::ranges::all_of(sharing_.footprint(edge).reads, may_read) &&
           std::ranges::all_of(sharing_.footprint(edge).writes, may_write);
  }

 private:
  const ConcurrentProgram& program_;
  const Sharing& sharing_;
  std::span<const Lock> locks_;
  std::vector<std::uint64_t> at_writes_;  // For each variable, the locks that are always held there.
  std::vector<std::uint64_t> at_reads_;
};

/// The locations after a step that does not move right, and after an atomic section with such a step.
std::vector<bool> find_turns(const ConcurrentProgram& program, const Sharing& sharing, const Movers& movers) {
  std::vector<bool> is_turn(program.code.locations.size());
  std::vector<LocationId> open;
  for (const ConcurrentProgram::Thread& thread : program.threads) open.push_back(thread.end);
  for (EdgeId edge = 0; edge < program.code.edges.size(); ++edge) {
    if (!movers.moves_right(edge)) open.push_back(program.code.edges[edge].target);
  }
  while (!open.empty()) {
    const LocationId next = open.back();
    open.pop_back();
    if (is_turn[next]) continue;
    is_turn[next] = true;
    if (!program.atomic.contains(next)) continue;
    for (const EdgeId edge : sharing.edges_from(next)) open.push_back(program.code.edges[edge].target);
  }
  return is_turn;
}

}  // namespace

ConcurrentProgram with_transactions(Context& ctx, ConcurrentProgram program) {
  constexpr std::size_t most_locks = 64;
  const Sharing sharing(ctx, program);
  std::vector<Lock> locks;
  for (std::uint32_t i = 0; i < program.code.variables.size() && locks.size() < most_locks; ++i) {
    if (!sharing.is_shared(i) || ctx.sort(program.code.variables[i].term).is_array()) continue;
    if (Lock lock(ctx, program, sharing, i); lock.is_one()) locks.push_back(std::move(lock));
  }
  if (locks.empty()) return program;
  const Movers movers(program, sharing, locks);
  const std::vector<bool> is_turn = find_turns(program, sharing, movers);
  ConcurrentProgram result = program;
  for (LocationId location = 0; location < is_turn.size(); ++location) {
    if (sharing.thread_at(location) != kNobody && !is_turn[location] && movers.held_at(location) != 0)
      result.atomic.insert(location);
  }
  const LocationId misused = result.code.add_error_location("a lock is misused");
  for (const Lock& lock : locks) lock.demand_waiting(result, misused);
  return result;
}

}  // namespace hone::threads
