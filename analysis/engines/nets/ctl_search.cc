#include "hone/analysis/engines/nets/ctl_search.h"

#include <algorithm>

namespace hone::nets {

using PartKind = CtlPart::Kind;

/// One search for a path that satisfies an until, from the present marking and back to it.
class CtlSearch::Until {
 public:
  Until(CtlSearch& search, std::uint32_t place, std::size_t limit)
      : search_(search),
        game_(search.game_),
        place_(place),
        part_(search.parts_[place]),
        end_(search.steps_ + limit),
        inner_limit_(std::max(limit / search.narrowing_, std::min<std::size_t>(limit, 8))) {}

  Truth run() {
    const std::size_t depth = game_.path().size();
    bool is_found = arrive();
    while (!is_found && !path_.empty() && search_.steps_ < end_) {
      if (game_.path().size() - depth == path_.size()) {
        game_.undo();
      } else if (path_.back().untried.empty()) {
        is_on_path_[path_.back().marking] = false;
        path_.pop_back();
      } else {
        search_.fire(choose(path_.back().untried));
        is_found = arrive();
      }
    }
    for (std::size_t i = 0; is_found && i < path_.size(); ++i)
      search_.settled_.try_emplace({path_[i].marking, place_}, Settled{true, game_.path()[depth + i]});
    while (game_.path().size() > depth) game_.undo();
    if (is_found) return true;
    if (!path_.empty() || has_gaps_) return std::nullopt;
    for (const auto& [marking, is_open] : is_on_path_)
      search_.settled_.try_emplace({marking, place_}, Settled{false});
    return false;
  }

 private:
  bool is_weak() const { return part_.kind == PartKind::WeakUntil; }

  std::uint32_t choose(Firings& untried) {
    constexpr std::size_t few = 64;
    const auto closes_cycle = [&](std::uint32_t transition) {
      const auto met = is_on_path_.find(game_.hash_after(transition));
      return met != is_on_path_.end() && met->second;
    };
    const auto closing =
        is_weak() && untried.size() <= few ? std::ranges::find_if(untried, closes_cycle) : untried.end();
    return closing != untried.end() ? *closing : search_.take(untried);
  }

  /// Whether the path that has come here satisfies the until. If it may go on, the marking joins it.
  bool arrive() {
    if (const Truth earlier = search_.known(place_)) return *earlier;
    const auto [met, is_new] = is_on_path_.try_emplace(game_.hash(), false);
    if (!is_new) return met->second && is_weak();
    const Truth goal = search_.value(part_.right, inner_limit_);
    const Truth through = goal == true ? goal : search_.value(part_.left, inner_limit_);
    if (goal == true || (through == true && is_weak() && game_.enabled().empty())) {
      search_.settled_[{game_.hash(), place_}] = {true};
      return true;
    }
    has_gaps_ = has_gaps_ || !goal || !through;
    if (through != true) return false;
    met->second = true;
    path_.push_back({game_.hash(), {game_.enabled().begin(), game_.enabled().end()}});
    return false;
  }

  CtlSearch& search_;
  TokenGame& game_;
  std::uint32_t place_;
  const CtlPart& part_;
  std::size_t end_;
  std::size_t inner_limit_;
  std::vector<Visit> path_;
  absl::flat_hash_map<std::uint64_t, bool> is_on_path_;
  bool has_gaps_ = false;
};

/// Gathers the steps that the settled parts rest on.
class CtlSearch::Proof {
 public:
  explicit Proof(CtlSearch& search) : search_(search), game_(search.game_), numbers_{{game_.hash(), 0}} {}

  void show(std::uint32_t place) {
    const CtlPart& part = search_.parts_[place];
    if (search_.constants_[place] || part.kind == PartKind::Atom) return;
    if (part.kind == PartKind::Not) {
      show(part.left);
    } else if (part.kind == PartKind::And || part.kind == PartKind::Or) {
      const bool decisive = part.kind == PartKind::Or;
      const bool by_left = search_.known(part.left) == decisive;
      if (by_left || search_.known(part.right) != decisive) show(part.left);
      if (!by_left) show(part.right);
    } else if (part.kind == PartKind::Next) {
      for (const std::uint32_t transition : needed_steps(place)) {
        fire(transition);
        show(part.left);
        game_.undo();
      }
    } else {
      show_until(place);
    }
  }

  std::vector<TransitionSystem::Step> steps;

 private:
  Firings needed_steps(std::uint32_t place) {
    if (!shown_.emplace(game_.hash(), place).second) return {};
    const CtlPart& part = search_.parts_[place];
    const Settled settled = search_.settled_.at({game_.hash(), place});
    if (part.kind != PartKind::Next) {
      const bool ends_here = settled.holds && search_.known(part.right) == true;
      const bool is_blocked = !settled.holds && search_.known(part.left) == false;
      if (ends_here || !settled.holds) show(part.right);
      if (is_blocked || (settled.holds && !ends_here)) show(part.left);
      if (ends_here || is_blocked) return {};
    }
    if (!settled.holds) return {game_.enabled().begin(), game_.enabled().end()};
    return settled.step == kHere ? Firings() : Firings{settled.step};
  }

  void show_until(std::uint32_t place) {
    for (std::vector<Firings> open{needed_steps(place)}; !open.empty();) {
      if (open.back().empty()) {
        open.pop_back();
        if (!open.empty()) game_.undo();
        continue;
      }
      fire(open.back().back());
      open.back().pop_back();
      open.push_back(needed_steps(place));
    }
  }

  void fire(std::uint32_t transition) {
    const std::uint32_t from = numbers_.at(game_.hash());
    search_.fire(transition);
    if (taken_.emplace(from, transition).second) steps.push_back({from, transition});
    numbers_.try_emplace(game_.hash(), numbers_.size());
  }

  CtlSearch& search_;
  TokenGame& game_;
  absl::flat_hash_map<std::uint64_t, std::uint32_t> numbers_;
  absl::flat_hash_set<std::pair<std::uint32_t, std::uint32_t>> taken_;
  absl::flat_hash_set<std::pair<std::uint64_t, std::uint32_t>> shown_;
};

CtlSearch::CtlSearch(TokenGame game, const Temporal& formula, Chooser& chooser, const Budget& budget)
    : game_(std::move(game)), chooser_(chooser), budget_(budget), parts_(existential_form(formula)) {
  for (const CtlPart& part : parts_) {
    gates_.push_back(game_.watch(part.atom));
    constants_.push_back(constant_of(part));
  }
}

CtlSearch::Truth CtlSearch::constant_of(const CtlPart& part) const {
  if (part.kind == PartKind::Atom)
    return part.atom.is_true() || part.atom.is_false() ? Truth(part.atom.is_true()) : Truth();
  const Truth left = constants_[part.left];
  const Truth right = constants_[part.right];
  switch (part.kind) {
    case PartKind::Not: return left ? Truth(!*left) : left;
    case PartKind::And: return left == false || right == true ? left : right == false ? right : Truth();
    case PartKind::Next: return left == false ? left : Truth();
    case PartKind::Until: return right;
    default: return left == true || right == false ? left : right == true ? right : Truth();
  }
}

void CtlSearch::set_constant(std::uint32_t place, bool value) {
  if (std::exchange(constants_[place], value) == value) return;
  for (++place; place < parts_.size(); ++place) {
    if (parts_[place].kind != PartKind::Atom) constants_[place] = constant_of(parts_[place]);
  }
  attempts_ = 0;
}

void CtlSearch::fire(std::uint32_t transition) {
  constexpr std::size_t steps_between_polls = 64;
  if (++steps_ % steps_between_polls == 0) budget_.poll();
  game_.fire(transition);
}

std::uint32_t CtlSearch::take(Firings& untried) {
  std::swap(untried[chooser_.pick(untried)], untried.back());
  const std::uint32_t transition = untried.back();
  untried.pop_back();
  return transition;
}

CtlSearch::Truth CtlSearch::junction(const CtlPart& part, std::size_t limit) {
  const bool decisive = part.kind == PartKind::Or;
  Truth left = known(part.left);
  Truth right = left == decisive ? left : known(part.right);
  if (limit > 0 && !left && right != decisive) left = value(part.left, limit);
  if (limit > 0 && !right && left != decisive) right = value(part.right, limit);
  if (left == decisive || right == decisive) return decisive;
  return left && right ? Truth(!decisive) : Truth();
}

CtlSearch::Truth CtlSearch::next(std::uint32_t place, std::size_t limit) {
  const std::size_t end = steps_ + limit + game_.enabled().size();
  const std::size_t each = std::max<std::size_t>(limit / std::min(narrowing_, game_.enabled().size() + 1), 1);
  bool has_gaps = false;
  for (Firings untried(game_.enabled().begin(), game_.enabled().end()); !untried.empty();) {
    if (steps_ >= end) return std::nullopt;
    const std::uint32_t transition = take(untried);
    fire(transition);
    const Truth there = value(parts_[place].left, each);
    game_.undo();
    if (there == true) return (settled_[{game_.hash(), place}] = {true, transition}).holds;
    has_gaps = has_gaps || !there;
  }
  return has_gaps ? Truth() : (settled_[{game_.hash(), place}] = {false}).holds;
}

CtlSearch::Truth CtlSearch::value(std::uint32_t place, std::size_t limit) {
  const CtlPart& part = parts_[place];
  if (constants_[place]) return constants_[place];
  if (part.kind == PartKind::Atom) return game_.holds(gates_[place]);
  if (part.kind == PartKind::And || part.kind == PartKind::Or) return junction(part, limit);
  if (part.kind == PartKind::Not) {
    const Truth inner = value(part.left, limit);
    return inner ? Truth(!*inner) : inner;
  }
  if (const auto found = settled_.find(std::pair(game_.hash(), place)); found != settled_.end())
    return found->second.holds;
  if (limit == 0) return std::nullopt;
  return part.kind == PartKind::Next ? next(place, limit) : Until(*this, place, limit).run();
}

std::optional<bool> CtlSearch::attempt() {
  constexpr std::size_t shortest = 256;
  constexpr std::size_t most_settled = 1'000'000;
  if (settled_.size() > most_settled) settled_.clear();
  game_.restart();
  chooser_.redraw();
  narrowing_ = std::size_t{2} << chooser_.below(6);
  const std::size_t length = luby(++attempts_);
  return value(parts_.size() - 1, shortest * length * length);
}

TransitionSystem::Labelling CtlSearch::evidence() {
  game_.restart();
  Proof proof(*this);
  proof.show(parts_.size() - 1);
  TransitionSystem::Labelling result{.holds = known(parts_.size() - 1).value(),
                                     .steps = std::move(proof.steps)};
  for (std::uint32_t place = 0; place < parts_.size(); ++place) {
    if (parts_[place].kind == PartKind::Atom && constants_[place] && !constant_of(parts_[place]))
      result.constants.emplace(place, constants_[place] == true);
  }
  return result;
}

}  // namespace hone::nets
