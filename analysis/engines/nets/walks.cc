#include "hone/analysis/engines/nets/walks.h"

#include <algorithm>

namespace hone::nets {

Walks::Walks(TokenGame game, std::span<Target* const> targets, Chooser& chooser, const Budget& budget)
    : game_(std::move(game)), chooser_(chooser), budget_(budget) {
  for (Target* target : targets) {
    if (!target->is_closed) open_.push_back({target, game_.cone(game_.watch(target->formula))});
  }
}

void Walks::start() {
  budget_.poll();
  game_.restart();
  chooser_.redraw();
  look();
}

void Walks::look() {
  for (Watch& watch : open_) {
    Target& target = *watch.target;
    if (target.maximises) {
      const std::int64_t sum = -game_.excess(watch.cone.back());
      if (watch.record ? sum > watch.record->first : !target.run || sum > target.greatest)
        watch.record = {sum, game_.path().size()};
    } else if (game_.holds(watch.cone.back()) && !target.is_closed) {
      target.run = game_.path();
      target.is_closed = true;
    }
  }
}

void Walks::finish() {
  for (Watch& watch : open_) {
    const auto record = std::exchange(watch.record, std::nullopt);
    if (!record) continue;
    watch.target->greatest = record->first;
    watch.target->run.emplace(game_.path().begin(),
                              game_.path().begin() + static_cast<std::ptrdiff_t>(record->second));
  }
  std::erase_if(open_, [](const Watch& watch) { return watch.target->is_closed; });
}

std::int64_t Walks::distance_to(const Watch& watch) {
  return watch.target->maximises ? game_.excess(watch.cone.back()) : game_.distance(watch.cone);
}

void Walks::walk(std::size_t steps) {
  constexpr std::size_t steps_between_polls = 256;
  start();
  const Watch* aim =
      !open_.empty() && chooser_.below(2) == 0 ? &open_[chooser_.below(open_.size())] : nullptr;
  const std::size_t stubbornness = std::size_t{4} << chooser_.below(8);
  std::int64_t distance = aim != nullptr ? distance_to(*aim) : 0;
  bool is_retry = false;
  for (std::size_t step = 1; step <= steps && !game_.enabled().empty(); ++step) {
    if (step % steps_between_polls == 0 && budget_.exhausted()) break;
    const std::span<const std::uint32_t> enabled = game_.enabled();
    const bool has_choice = enabled.size() > 1;
    game_.fire(enabled[is_retry ? chooser_.below(enabled.size()) : chooser_.pick(enabled)]);
    const std::int64_t now = aim != nullptr && !aim->target->is_closed ? distance_to(*aim) : 0;
    is_retry = now > distance && has_choice && chooser_.below(stubbornness) != 0;
    if (is_retry) {
      game_.undo();
    } else {
      distance = now;
      look();
    }
  }
  finish();
}

std::size_t Walks::length_of(std::size_t walk) {
  constexpr std::size_t shortest = 128;
  constexpr std::size_t longest = 1'000'000;
  return std::min(shortest * luby(walk), longest);
}

void Walks::follow(std::span<const std::int64_t> counts) {
  constexpr int tries = 20;
  for (int i = 0; i < tries && !counts.empty() && !is_done(); ++i)
    follow_once({counts.begin(), counts.end()});
}

void Walks::repeat(const Run& run) {
  start();
  for (const Run::Step& step : run.steps) {
    game_.fire(step.edge);
    look();
  }
  finish();
}

void Walks::follow_once(std::vector<std::int64_t> counts) {
  constexpr std::size_t most_steps = 100'000;
  start();
  for (Firings wanted; game_.path().size() < most_steps; wanted.clear()) {
    std::ranges::copy_if(game_.enabled(), std::back_inserter(wanted),
                         [&](std::uint32_t id) { return counts[id] > 0; });
    if (wanted.empty()) break;
    game_.fire(wanted[chooser_.pick(wanted)]);
    --counts[game_.path().back()];
    look();
  }
  finish();
}

}  // namespace hone::nets
