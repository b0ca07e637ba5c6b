// Take a run to an error, none of whose possible first actions is asleep. If it has an action of the
// persistent set, the first such can be taken now. If not, one that is awake and sure to be possible changes
// nothing for the run, and that cannot go on for ever, since such a set closes no cycle.
#include "hone/analysis/reduced_lts.h"

namespace hone {

bool commute(const Context& ctx, const Relation& a, const Relation& b,
             absl::FunctionRef<bool(Term)> is_tracked) {
  const auto disturbs = [&](const Relation& writer, const Relation& other) {
    std::vector<Term> used = variables_of(ctx, other.terms());
    for (const Update& update : other.updates()) used.push_back(update.variable);
    return std::ranges::any_of(writer.updates(), [&](const Update& update) {
      return is_tracked(update.variable) && std::ranges::count(used, update.variable) > 0;
    });
  };
  return !disturbs(a, b) && !disturbs(b, a);
}

namespace detail {

Reduction::Reduction(const Context& ctx, std::vector<std::vector<Move>> moves,
                     std::vector<std::optional<Term>> guards)
    : ctx_(&ctx), moves_(std::move(moves)), guards_(std::move(guards)) {
  Graph flow(moves_.size());
  for (std::size_t source = 0; source < flow.size(); ++source) {
    for (const Move& move : moves_[source]) flow[source].push_back(move.target);
  }
  ranks_ = topological_ranks(flow, 0);
}

/// The action alone, or with the other side of its branch, if one of those is possible in every state.
std::set<Reduction::ActionId> Reduction::sure_to_move(const Place& from, ActionId action) const {
  const std::optional<Term> guard = guards_[action];
  if (!guard || from.second.contains(action)) return {};
  if (guard->is_true()) return {action};
  for (const Move& other : moves_[from.first]) {
    if (ctx_->op(*guard) == Op::Not && guards_[other.action] == ctx_->argument(*guard, 0) &&
        !from.second.contains(other.action))
      return {action, other.action};
  }
  return {};
}

/// Of the shortest path without the chosen actions that ends in one which depends on them.
std::optional<Reduction::ActionId> Reduction::first_step_to_conflict(std::uint32_t start,
                                                                     const std::set<ActionId>& chosen,
                                                                     Independence independent) const {
  absl::flat_hash_set<std::uint32_t> seen{start};
  std::vector<Move> open{{0, start}};
  for (std::size_t next = 0; next < open.size(); ++next) {
    for (const Move& move : moves_[open[next].target]) {
      if (chosen.contains(move.action)) continue;
      const ActionId first = next == 0 ? move.action : open[next].action;
      if (!std::ranges::all_of(chosen, [&](ActionId own) { return independent(own, move.action); }))
        return first;
      if (seen.insert(move.target).second) open.push_back({first, move.target});
    }
  }
  return std::nullopt;
}

std::set<Reduction::ActionId> Reduction::persistent_set(const Place& from, Independence independent,
                                                        const Budget& budget) const {
  const std::vector<Move>& all = moves_[from.first];
  std::set<ActionId> best;
  for (const Move& move : all) best.insert(move.action);
  for (const Move& seed : all) {
    std::set<ActionId> chosen = sure_to_move(from, seed.action);
    while (!chosen.empty() && chosen.size() < best.size()) {
      budget.poll();
      const std::optional<ActionId> more = first_step_to_conflict(from.first, chosen, independent);
      if (!more) break;
      chosen.insert(*more);
    }
    const auto closes_cycle = [&](const Move& move) {
      return chosen.contains(move.action) && ranks_[move.target] <= ranks_[from.first];
    };
    if (!chosen.empty() && chosen.size() < best.size() && std::ranges::none_of(all, closes_cycle))
      best = std::move(chosen);
  }
  return best;
}

std::vector<std::pair<Reduction::ActionId, Reduction::Place>> Reduction::moves(const Place& from,
                                                                               Independence independent,
                                                                               const Budget& budget) const {
  const std::set<ActionId> chosen = persistent_set(from, independent, budget);
  std::set<ActionId> taken = from.second;
  std::vector<std::pair<ActionId, Place>> result;
  for (const ActionId action : chosen) {
    if (from.second.contains(action)) continue;
    std::set<ActionId> asleep = taken;
    std::erase_if(asleep, [&](ActionId earlier) { return !independent(earlier, action); });
    for (const Move& move : moves_[from.first]) {
      if (move.action == action) result.emplace_back(action, Place{move.target, asleep});
    }
    taken.insert(action);
  }
  return result;
}

}  // namespace detail
}  // namespace hone
