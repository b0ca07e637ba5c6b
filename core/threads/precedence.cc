#include "hone/core/threads/precedence.h"

#include <algorithm>
#include <set>

namespace hone::threads {

using symex::kNo;
using symex::kYes;

bool Precedence::suits(const Unrolling& unrolling) {
  std::set<ThreadId> threads;
  for (const Unrolling::Step& step : unrolling.steps()) threads.insert(step.thread);
  // Two threads make no triangles, so the clauses then rule out every cycle.
  return unrolling.accesses().size() <= (threads.size() <= 2 ? 900 : 300);
}

Precedence::Precedence(const ConcurrentProgram& program, Unrolling& unrolling, std::vector<Id>& demands)
    : unrolling_(unrolling),
      dag_(unrolling.dag()),
      demands_(demands),
      group_of_(unrolling.accesses().size()) {
  find_groups();
  is_before_.assign(groups_.size(), std::vector(groups_.size(), kNo));
  for (std::size_t b = 0; b < groups_.size(); ++b) {
    for (std::size_t a = 0; a < b; ++a) {
      is_before_[a][b] = groups_[a].thread == groups_[b].thread ? kYes : dag_.symbol(1);
      is_before_[b][a] = dag_.negate(is_before_[a][b]);
    }
  }
  keep_program_order();
  keep_starts_and_joins(program);
  rule_out_triangles();
}

void Precedence::imply(Id premise, Id conclusion) {
  if (const Id holds = dag_.either(dag_.negate(premise), conclusion); holds != kYes)
    demands_.push_back(holds);
}

void Precedence::find_groups() {
  const auto accesses = unrolling_.accesses();
  const auto step_of = [&](std::uint32_t access) -> auto& {
    return unrolling_.steps()[accesses[access].step];
  };
  for (std::uint32_t i = 0; i < accesses.size(); ++i) {
    if (accesses[i].event->cell == Event::kHandOver) continue;
    const std::uint32_t last = groups_.empty() ? i : groups_.back().last;
    if (last == i || accesses[last].section != accesses[i].section || step_of(last).taken != step_of(i).taken)
      groups_.push_back({step_of(i).thread, i, i});
    groups_.back().last = i;
    group_of_[i] = static_cast<std::uint32_t>(groups_.size() - 1);
  }
}

void Precedence::keep_program_order() {
  for (std::size_t next = 1; next < groups_.size(); ++next) {
    const ThreadId thread = groups_[next].thread;
    if (groups_[next - 1].thread != thread) continue;
    const Unrolling::Access& earlier = unrolling_.accesses()[groups_[next - 1].last];
    const Unrolling::Access& later = unrolling_.accesses()[groups_[next].first];
    const Id is_in_one_section =
        dag_.both(unrolling_.steps()[later.step].taken, dag_.equal(earlier.section, later.section));
    for (std::size_t other = 0; other < groups_.size(); ++other) {
      if (groups_[other].thread == thread) continue;
      imply(is_before_[next][other], is_before_[next - 1][other]);
      imply(dag_.both(is_in_one_section, is_before_[next - 1][other]), is_before_[next][other]);
    }
  }
}

void Precedence::keep_starts_and_joins(const ConcurrentProgram& program) {
  for (std::size_t index = 0; index < unrolling_.steps().size(); ++index) {
    const Unrolling::Step& step = unrolling_.steps()[index];
    const ConcurrentProgram::Action& action = program.action(step.edge);
    for (std::size_t own = 0; own < groups_.size() && (action.starts || action.joins); ++own) {
      if (groups_[own].thread != step.thread) continue;
      const bool is_earlier = unrolling_.accesses()[groups_[own].last].step < index;
      const bool is_later = unrolling_.accesses()[groups_[own].first].step > index;
      for (std::size_t other = 0; other < groups_.size(); ++other) {
        if (is_earlier && action.starts == groups_[other].thread) imply(step.taken, is_before_[own][other]);
        if (is_later && action.joins == groups_[other].thread) imply(step.taken, is_before_[other][own]);
      }
    }
  }
}

/// Where there are more, the engine finds the cycles that matter.
void Precedence::rule_out_triangles() {
  constexpr std::size_t most_groups = 70;
  for (std::size_t c = 0; c < groups_.size() && groups_.size() <= most_groups; ++c) {
    for (std::size_t b = 0; groups_[b].thread != groups_[c].thread; ++b) {
      for (std::size_t a = 0; groups_[a].thread != groups_[b].thread; ++a) {
        imply(dag_.both(is_before_[a][b], is_before_[b][c]), is_before_[a][c]);
        imply(dag_.both(is_before_[c][b], is_before_[b][a]), is_before_[c][a]);
      }
    }
  }
}

}  // namespace hone::threads
