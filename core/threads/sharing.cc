#include "hone/core/threads/sharing.h"

#include <algorithm>
#include <stdexcept>

#include "hone/core/graph.h"

namespace hone {

const ConcurrentProgram::Action& ConcurrentProgram::action(EdgeId edge) const {
  static const Action none;
  const auto found = actions.find(edge);
  return found == actions.end() ? none : found->second;
}

namespace threads {
namespace {

void require_of_threads(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(std::string("ill-formed model: ") + rule);
}

/// The truth of a formula for each of 64 ways to set its first six atoms. `setting` has a bit for each other
/// atom.
std::uint64_t truth_table(const Context& ctx, Term formula, std::span<const Term> open, std::uint32_t setting,
                          TermMap<std::uint64_t>& known) {
  constexpr std::array<std::uint64_t, 6> columns{0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
                                                 0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
  for (std::size_t i = 0; i < open.size(); ++i)
    known.emplace(open[i], i < columns.size() ? columns.at(i)
                                              : 0 - std::uint64_t{(setting >> (i - columns.size())) & 1U});
  post_order(
      ctx, formula, [&](Term term) { return known.contains(term); },
      [&](Term term) {
        const Op op = ctx.op(term);
        std::uint64_t bits = op == Op::And || term.is_true() ? UINT64_MAX : 0;
        for (const Term part : ctx.arguments(term))
          bits = op == Op::And ? bits & known.at(part) : bits | known.at(part);
        known.emplace(term, op == Op::Not ? ~bits : bits);
      });
  return known.at(formula);
}

}  // namespace

Sharing::Sharing(const Context& ctx, const ConcurrentProgram& program)
    : outgoing_(program.code.locations.size()),
      threads_(outgoing_.size(), kNobody),
      is_shared_(program.code.variables.size()),
      footprints_(program.code.edges.size()) {
  for (const Variable& variable : program.code.variables) places_.emplace(variable.term, places_.size());
  for (EdgeId edge = 0; edge < footprints_.size(); ++edge) {
    require_of_threads(program.code.edges[edge].statement.as_relation() != nullptr,
                       "a thread has a statement that is no relation");
    const Relation& relation = program.relation(edge);
    if (relation.guard().is_false()) continue;
    outgoing_[program.code.edges[edge].source].push_back(edge);
    for (const Term variable : variables_of(ctx, relation.terms())) {
      if (const auto place = place_of(variable)) footprints_[edge].reads.push_back(*place);
    }
    for (const Update& update : relation.updates())
      footprints_[edge].writes.push_back(places_.at(update.variable));
  }
  find_threads(program);
  require_well_formed_actions(program);
  find_shared(program);
}

std::optional<std::uint32_t> Sharing::place_of(Term variable) const {
  const auto found = places_.find(variable);
  return found == places_.end() ? std::nullopt : std::optional(found->second);
}

void Sharing::find_threads(const ConcurrentProgram& program) {
  const Program& code = program.code;
  require_of_threads(!program.threads.empty() && program.threads.size() <= ConcurrentProgram::kMostThreads &&
                         program.threads[0].start == code.initial && !program.threads[0].is_replicated,
                     "the first thread does not start the program, or there are over 64");
  Graph flow(outgoing_.size());
  std::vector<LocationId> after_start;
  for (LocationId source = 0; source < flow.size(); ++source) {
    for (const EdgeId edge : outgoing_[source]) {
      if (program.fails(edge)) continue;
      flow[source].push_back(code.edges[edge].target);
      if (program.action(edge).starts) after_start.push_back(code.edges[edge].target);
    }
  }
  for (ThreadId thread = 0; thread < program.threads.size(); ++thread) {
    const LocationId start = program.threads[thread].start;
    require_of_threads(std::max(start, program.threads[thread].end) < flow.size() &&
                           !code.locations[start].error && !program.atomic.contains(start) &&
                           outgoing_[program.threads[thread].end].empty(),
                       "a thread has no plain start, or goes on after its end");
    for (std::vector open{start}; !open.empty();) {
      const LocationId next = open.back();
      open.pop_back();
      const ThreadId known = std::exchange(threads_[next], thread);
      require_of_threads(known == kNobody || known == thread, "two threads have a location in common");
      if (known == kNobody) open.insert(open.end(), flow[next].begin(), flow[next].end());
    }
  }
  const std::vector<std::uint32_t> distances = distances_from(flow, after_start);
  for (LocationId location = 0; location < flow.size(); ++location)
    is_alone_.push_back(threads_[location] == 0 && distances[location] == kUnreachable);
}

void Sharing::require_well_formed_actions(const ConcurrentProgram& program) const {
  require_of_threads(!program.memory_model || program.atomic.empty(),
                     "an atomic location goes with a memory model");
  std::vector<ThreadId> starters(program.threads.size(), kNobody);
  for (const auto& [edge, action] : program.actions) {
    require_of_threads(edge < footprints_.size() && action.starts.value_or(0) < starters.size() &&
                           action.joins.value_or(0) < starters.size(),
                       "an action is of no edge, or names no thread");
    const ThreadId own = threads_[program.code.edges[edge].source];
    require_of_threads(!action.joins || !program.threads[*action.joins].is_replicated,
                       "a replicated thread is joined");
    require_of_threads(!action.needs_race || (program.memory_model && program.memory_model->races),
                       "an edge needs a race that no memory model defines");
    if (!action.starts || own == kNobody) continue;
    const ThreadId known = std::exchange(starters[*action.starts], own);
    require_of_threads(
        own < *action.starts && (known == kNobody || known == own) &&
            (!program.threads[own].is_replicated || program.threads[*action.starts].is_replicated),
        "a thread is started by two others, by a later one, or by a replicated one without being so");
  }
}

void Sharing::find_shared(const ConcurrentProgram& program) {
  std::vector<std::uint64_t> users(is_shared_.size());
  std::vector<std::uint64_t> writers(is_shared_.size());
  for (EdgeId edge = 0; edge < footprints_.size(); ++edge) {
    const LocationId source = program.code.edges[edge].source;
    if (is_alone_[source] || threads_[source] == kNobody) {
      footprints_[edge] = {};
      continue;
    }
    const std::uint64_t own = std::uint64_t{1} << threads_[source];
    for (const std::uint32_t variable : footprints_[edge].reads) users[variable] |= own;
    for (const std::uint32_t variable : footprints_[edge].writes) writers[variable] |= own;
  }
  std::uint64_t replicated = 0;
  for (ThreadId thread = 0; thread < program.threads.size(); ++thread) {
    if (program.threads[thread].is_replicated) replicated |= std::uint64_t{1} << thread;
    for (const Term local : program.threads[thread].locals) {
      require_of_threads(
          places_.contains(local) && (users[places_.at(local)] & ~(std::uint64_t{1} << thread)) == 0,
          "a local of a thread is not declared, or another thread reads it");
      writers[places_.at(local)] = 0;
    }
  }
  for (std::size_t i = 0; i < users.size(); ++i) {
    const std::uint64_t all = users[i] | writers[i];
    is_shared_[i] = writers[i] != 0 && (!std::has_single_bit(all) || (all & replicated) != 0);
  }
  for (const ConcurrentProgram::Cell& cell : program.cells) {
    if (!cell.is_always_seen || !program.memory_model) continue;
    for (const Term variable : cell.variables) is_shared_[places_.at(variable)] = true;
  }
  drop_unshared();
}

void Sharing::drop_unshared() {
  for (Footprint& footprint : footprints_) {
    for (auto* variables : {&footprint.reads, &footprint.writes})
      std::erase_if(*variables, [&](std::uint32_t variable) { return !is_shared_[variable]; });
  }
}

bool is_total(const Context& ctx, const ConcurrentProgram& program, std::span<const EdgeId> edges) {
  constexpr std::size_t in_a_word = 6;
  constexpr std::size_t most_atoms = 12;
  std::vector<Term> guards;
  for (const EdgeId edge : edges) {
    if (!program.action(edge).starts && !program.action(edge).joins)
      guards.push_back(program.relation(edge).guard());
  }
  std::vector<Term> open;
  TermSet seen;
  for (std::vector<Term> parts = guards; !parts.empty();) {
    const Term next = parts.back();
    parts.pop_back();
    if (!seen.insert(next).second || ctx.is_constant(next)) continue;
    const bool connects = ctx.op(next) == Op::And || ctx.op(next) == Op::Or || ctx.op(next) == Op::Not;
    if (connects) std::ranges::copy(ctx.arguments(next), std::back_inserter(parts));
    if (!connects) open.push_back(next);
  }
  if (open.size() > most_atoms) return false;
  for (std::uint32_t setting = 0; setting >> (std::max(open.size(), in_a_word) - in_a_word) == 0; ++setting) {
    TermMap<std::uint64_t> known;
    std::uint64_t covered = 0;
    for (const Term guard : guards) covered |= truth_table(ctx, guard, open, setting, known);
    if (covered != UINT64_MAX) return false;
  }
  return true;
}

}  // namespace threads
}  // namespace hone
