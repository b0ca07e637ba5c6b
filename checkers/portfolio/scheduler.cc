#include "hone/checkers/portfolio/scheduler.h"

namespace hone::detail {

Scheduler::Scheduler(const Budget& budget, const std::vector<double>& weights, const Pace& pace,
                     std::size_t cores)
    : budget_(budget), pace_(pace), cores_(cores) {
  constexpr double least_weight = 0.01;
  for (const double weight : weights)
    tasks_.push_back({std::max(weight, least_weight), pace.first.value_or(Seconds(0))});
}

void Scheduler::advance(Seconds elapsed) {
  for (std::size_t i = 0; i < size(); ++i) {
    if (!is_running(i)) continue;
    tasks_[i].used += elapsed / share(i);
    tasks_[i].left -= elapsed;
    if (tasks_[i].left > Seconds(0)) continue;
    tasks_[i].state = State::Ready;
    head_start_ = false;
  }
  while (count(State::Running) < (head_start_ ? 1 : cores_) && count(State::Ready) > 0) {
    const auto next = std::ranges::min_element(
        tasks_, {}, [](const Task& task) { return std::pair(task.state != State::Ready, task.used); });
    start_turn(static_cast<std::size_t>(next - tasks_.begin()));
  }
}

void Scheduler::start_turn(std::size_t index) {
  Task& task = tasks_[index];
  task.state = State::Running;
  if (pace_.first) {
    if (task.quantum > pace_.patience) task.state = State::Gone;
    const bool is_spared = pace_.spares_the_last && count(State::Gone) + 1 == size();
    task.left = is_spared ? Seconds::max() : std::min(task.quantum * share(index), pace_.longest_weighted);
    task.quantum = std::min(task.quantum * pace_.growth, pace_.longest);
    return;
  }
  constexpr double clearly_more = 1.5;
  const auto sharers = std::ranges::count_if(
      tasks_, [&](const Task& other) { return other.state != State::Gone && other.turns <= task.turns; });
  task.left = std::max(part_of(budget_, 1.0 / static_cast<double>(sharers)).value_or(Seconds::max()),
                       pace_.shortest_share);
  if (task.turns++ > 0 && task.left / clearly_more <= task.quantum) task.state = State::Gone;
  task.quantum = task.left;
}

void Scheduler::favour(std::size_t task) {
  Task& favoured = tasks_[task];
  if (std::exchange(favoured.favoured, true)) return;
  for (const Task& other : tasks_) {
    if (other.state != State::Gone) favoured.used = std::min(favoured.used, other.used);
  }
  if (is_running(task)) start_turn(task);
}

void Scheduler::wait_for(std::size_t task, std::size_t provider) {
  if (has_left(task)) return;
  tasks_[task].state = State::Waiting;
  tasks_[task].provider = provider;
}

void Scheduler::release(std::size_t provider) {
  for (Task& task : tasks_) {
    if (task.state != State::Waiting || task.provider != provider) continue;
    task.state = State::Ready;
    task.used = std::max(task.used, tasks_[provider].used);
  }
}

void Scheduler::leave(std::size_t task) {
  release(task);
  tasks_[task].state = State::Gone;
  head_start_ = false;
}

Seconds Scheduler::left() const {
  Seconds least = pace_.longest_weighted;
  for (const Task& task : tasks_) {
    if (task.state == State::Running) least = std::min(least, task.left);
  }
  return least;
}

std::size_t Scheduler::count(State state) const {
  return static_cast<std::size_t>(std::ranges::count(tasks_, state, &Task::state));
}

double Scheduler::share(std::size_t of) const {
  double lent = 0;
  double others = 0;
  double favoured = 0;
  for (const Task& task : tasks_) {
    if (task.state == State::Gone) continue;
    lent += task.state == State::Waiting && task.provider == of ? task.weight : 0;
    favoured += task.favoured ? 1 : 0;
    others += task.favoured ? 0 : task.weight;
  }
  if (!tasks_[of].favoured) return tasks_[of].weight + lent;
  return others > 0 ? 4 * others / favoured : 1;
}

}  // namespace hone::detail
