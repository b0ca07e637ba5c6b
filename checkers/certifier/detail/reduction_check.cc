// Take a run to an error, and a control on it from which only some threads move. If one of those moves later
// in the run, its first move commutes with all before it, and can be taken now. If none does, one of them can
// surely move, and that changes nothing for the others. The second case cannot go on for ever, since no cycle
// passes only such controls.
#include <algorithm>

#include "hone/checkers/certifier/detail/thread_checks.h"
#include "hone/core/graph.h"

namespace hone::detail {
namespace {

class ReductionCheck {
 public:
  ReductionCheck(const Context& ctx, const ConcurrentProgram& program)
      : ctx_(ctx), program_(program), sharing_(ctx, program) {}

  Fault check(const threads::Control& control, std::uint64_t moving) {
    const auto moves = [&](ThreadId thread) { return ((moving >> thread) & 1U) != 0; };
    bool surely_moves = false;
    for (ThreadId thread = 0; thread < control.size(); ++thread) {
      if (!moves(thread) || control[thread] == threads::kIdle) continue;
      const Reach& next = reach(control[thread], false);
      surely_moves = surely_moves || next.is_total;
      for (ThreadId other = 0; other < control.size(); ++other) {
        if (!moves(other) && control[other] != threads::kIdle &&
            !are_independent(control[thread], control[other]))
          return "a thread that is put off can disturb one that moves";
      }
    }
    return surely_moves ? Fault() : "the threads that move may all be blocked";
  }

 private:
  struct Reach {
    std::set<std::uint32_t> reads;
    std::set<std::uint32_t> writes;
    bool starts_or_joins = false;
    bool is_total = true;
  };

  bool are_independent(LocationId mover, LocationId waiter) {
    const auto [known, is_new] = independent_.try_emplace({mover, waiter});
    if (!is_new) return known->second;
    const Reach& now = reach(mover, false);
    const Reach& later = reach(waiter, true);
    return known->second =
               (!now.starts_or_joins || sharing_.edges_from(waiter).empty()) &&
               std::ranges::none_of(
                   now.reads, [&](std::uint32_t variable) { return later.writes.contains(variable); }) &&
               std::ranges::none_of(now.writes, [&](std::uint32_t variable) {
                 return later.writes.contains(variable) || later.reads.contains(variable);
               });
  }

  /// All that a thread and those that it starts may do from there; or else its next move, to the end of an
  /// atomic section.
  const Reach& reach(LocationId start, bool is_whole_future) {
    const auto [known, is_new] = reaches_.try_emplace({start, is_whole_future});
    Reach& found = known->second;
    absl::flat_hash_set<LocationId> seen;
    for (std::vector open(is_new ? 1 : 0, start); !open.empty();) {
      const LocationId source = open.back();
      open.pop_back();
      if (!seen.insert(source).second) continue;
      found.is_total = found.is_total && !is_whole_future &&
                       threads::is_total(ctx_, program_, sharing_.edges_from(source));
      for (const EdgeId edge : sharing_.edges_from(source)) {
        const auto& [reads, writes] = sharing_.footprint(edge);
        found.reads.insert(reads.begin(), reads.end());
        found.writes.insert(writes.begin(), writes.end());
        const ConcurrentProgram::Action& action = program_.action(edge);
        found.starts_or_joins = found.starts_or_joins || action.starts || action.joins;
        const LocationId target = program_.code.edges[edge].target;
        if (!program_.fails(edge) && (is_whole_future || program_.atomic.contains(target)))
          open.push_back(target);
        if (is_whole_future && action.starts) open.push_back(program_.threads[*action.starts].start);
      }
    }
    return found;
  }

  const Context& ctx_;
  const ConcurrentProgram& program_;
  threads::Sharing sharing_;
  std::map<std::pair<LocationId, bool>, Reach> reaches_;
  absl::flat_hash_map<std::pair<LocationId, LocationId>, bool> independent_;
};

}  // namespace

Fault check_reduction(const Context& ctx, const ConcurrentProgram& program,
                      const threads::Interleaving& interleaving, const Budget& budget) {
  const std::vector<threads::Control>& controls = interleaving.controls;
  const auto puts_off = [&](LocationId location) {
    return interleaving.moving[location] != 0 ||
           threads::thread_in_section(program, controls[location]) != threads::kNobody;
  };
  Graph putting_off(controls.size());
  for (const Program::Edge& edge : interleaving.program.edges) {
    if (puts_off(edge.source) && puts_off(edge.target)) putting_off[edge.source].push_back(edge.target);
  }
  const std::vector<std::uint32_t> components = strong_components(putting_off);
  ReductionCheck check(ctx, program);
  for (LocationId location = 0; location < controls.size(); ++location) {
    if (interleaving.moving[location] == 0) continue;
    budget.poll();
    Fault fault = check.check(controls[location], interleaving.moving[location]);
    const auto can_return = [&](LocationId target) { return components[target] == components[location]; };
    if (std::ranges::any_of(putting_off[location], can_return)) fault = "a thread can be put off for ever";
    if (fault) return "at " + interleaving.program.locations[location].name + ", " + *fault;
  }
  return std::nullopt;
}

}  // namespace hone::detail
