#include "hone/analysis/engines/threads/reduction.h"

#include <algorithm>

#include "hone/analysis/engines/threads/persistent_set.h"
#include "hone/core/diagnostics.h"
#include "hone/core/expansion.h"
#include "hone/core/graph.h"

namespace hone {
namespace {

using threads::Control;
using threads::kIdle;

/// Shared variables, and threads that are started or joined.
struct Touches {
  std::vector<std::uint64_t> reads;
  std::vector<std::uint64_t> writes;
  std::uint64_t awaited = 0;

  bool add(const Touches& more) {
    bool has_grown = false;
    for (std::size_t i = 0; i < reads.size(); ++i) {
      has_grown = has_grown || (more.reads[i] & ~reads[i]) != 0 || (more.writes[i] & ~writes[i]) != 0;
      reads[i] |= more.reads[i];
      writes[i] |= more.writes[i];
    }
    return has_grown;
  }

  bool depends_on(const Touches& other) const {
    for (std::size_t i = 0; i < reads.size(); ++i) {
      if (((writes[i] & (other.reads[i] | other.writes[i])) | (reads[i] & other.writes[i])) != 0) return true;
    }
    return false;
  }
};

/// A run of threads has no repetitions.
Run unfolded(const Run& run) {
  constexpr std::size_t most_steps = 10'000'000;
  if (detail::expanded_count(run.steps.size(), run.repetitions) > most_steps)
    throw Unsupported("a run of threads with over 10 million steps");
  Run plain{run.initial, {}};
  detail::expand(
      run.steps.size(), run.repetitions,
      [&](std::size_t written) { return std::span(run.steps[written].choices); },
      [&](const detail::ExpandedStep& step) {
        plain.steps.push_back({run.steps[step.written].edge, {step.values.begin(), step.values.end()}});
        return Fault();
      });
  return plain;
}

class PersistentSets {
 public:
  PersistentSets(const Context& ctx, const ConcurrentProgram& program, const threads::Sharing& sharing)
      : ctx_(ctx), program_(program), sharing_(sharing), nexts_(program.code.locations.size()) {
    for (std::uint32_t i = 0; i < program.code.variables.size(); ++i) {
      if (sharing.is_shared(i)) numbers_.emplace(i, numbers_.size());
    }
    find_futures();
  }

  std::uint64_t choose(const Control& control) {
    std::vector<std::uint64_t> needs(control.size());
    std::uint64_t moves = 0;
    std::uint64_t surely_moves = 0;
    std::uint64_t closes_cycle = 0;
    for (ThreadId thread = 0; thread < control.size(); ++thread) {
      if (control[thread] == kIdle || sharing_.edges_from(control[thread]).empty()) continue;
      const Next& next = next_at(control[thread]);
      const std::uint64_t own = std::uint64_t{1} << thread;
      moves |= own;
      surely_moves |= next.is_total ? own : 0;
      closes_cycle |= next.goes_back ? own : 0;
      for (ThreadId other = 0; other < control.size(); ++other) {
        if (control[other] != kIdle &&
            (next.is_about_threads || next.touches.depends_on(futures_[control[other]])))
          needs[thread] |= std::uint64_t{1} << other;
      }
    }
    return persistent_set(needs, moves, surely_moves, closes_cycle);
  }

 private:
  /// Up to where another thread can move again.
  struct Next {
    Touches touches;
    bool is_total = true;
    bool goes_back = false;
    bool is_about_threads = false;
  };

  Touches nothing() const {
    return {std::vector<std::uint64_t>((numbers_.size() + 63) / 64),
            std::vector<std::uint64_t>((numbers_.size() + 63) / 64)};
  }

  Touches of_edge(EdgeId edge) const {
    Touches touches = nothing();
    const auto set = [&](std::vector<std::uint64_t>& bits, std::uint32_t variable) {
      bits[numbers_.at(variable) / 64] |= std::uint64_t{1} << (numbers_.at(variable) % 64);
    };
    for (const std::uint32_t variable : sharing_.footprint(edge).reads) set(touches.reads, variable);
    for (const std::uint32_t variable : sharing_.footprint(edge).writes) set(touches.writes, variable);
    return touches;
  }

  void find_futures() {
    Graph flow(nexts_.size());
    futures_.assign(nexts_.size(), nothing());
    for (LocationId source = 0; source < flow.size(); ++source) {
      for (const EdgeId edge : sharing_.edges_from(source)) {
        futures_[source].add(of_edge(edge));
        if (!program_.fails(edge)) flow[source].push_back(program_.code.edges[edge].target);
        if (const auto started = program_.action(edge).starts)
          flow[source].push_back(program_.threads[*started].start);
      }
    }
    ranks_ = topological_ranks(flow, program_.code.initial);
    std::vector<LocationId> order;
    for (LocationId location = 0; location < flow.size(); ++location) order.push_back(location);
    std::ranges::stable_sort(order, std::greater(), [&](LocationId location) { return ranks_[location]; });
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (const LocationId source : order) {
        for (const LocationId target : flow[source])
          has_grown = futures_[source].add(futures_[target]) || has_grown;
      }
    }
  }

  const Next& next_at(LocationId location) {
    if (nexts_[location]) return nexts_[location].value();
    Next& next = nexts_[location].emplace(Next{nothing()});
    std::set<LocationId> seen{location};
    for (std::vector open{location}; !open.empty();) {
      const LocationId source = open.back();
      open.pop_back();
      next.is_total = next.is_total && threads::is_total(ctx_, program_, sharing_.edges_from(source));
      for (const EdgeId edge : sharing_.edges_from(source)) {
        const LocationId target = program_.code.edges[edge].target;
        next.touches.add(of_edge(edge));
        next.goes_back = next.goes_back || (!program_.fails(edge) && ranks_[target] <= ranks_[source]);
        next.is_about_threads =
            next.is_about_threads || program_.action(edge).starts || program_.action(edge).joins;
        if (program_.atomic.contains(target) && seen.insert(target).second) open.push_back(target);
      }
    }
    return next;
  }

  const Context& ctx_;
  const ConcurrentProgram& program_;
  const threads::Sharing& sharing_;
  std::map<std::uint32_t, std::size_t> numbers_;  // Of the shared variables.
  std::vector<Touches> futures_;                  // With those of the threads that are yet to be started.
  std::vector<std::uint32_t> ranks_;
  std::vector<std::optional<Next>> nexts_;
};

}  // namespace

Transformed<ConcurrentProgram, Program> to_interleavings(Context& ctx, const ConcurrentProgram& program,
                                                         bool reduces, const Budget& budget,
                                                         const std::vector<Term>& ignored) {
  const ConcurrentProgram abstract = threads::ignoring(ctx, program, ignored);
  const threads::Sharing sharing(ctx, abstract);
  PersistentSets sets(ctx, abstract, sharing);
  threads::Interleaving all = threads::interleave(
      abstract, sharing,
      [&](LocationId /*location*/, const Control& control) { return reduces ? sets.choose(control) : 0; },
      budget);
  const auto lift_run = [origins = std::move(all.origins)](const Run& found) {
    Run run = unfolded(found);
    for (Run::Step& step : run.steps) step.edge = origins.at(step.edge);
    return run;
  };
  const auto lift_proof = [moving = std::move(all.moving), ignored](const Program::Invariant& found,
                                                                    const Interpolate& /*interpolate*/) {
    return ConcurrentProgram::Invariant{ConcurrentProgram::Interleavings{moving, found, ignored}};
  };
  return {std::move(all.program), {lift_run, lift_proof}};
}

}  // namespace hone
