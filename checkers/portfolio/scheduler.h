#pragma once

#include <optional>
#include <vector>

#include "hone/core/budget.h"

namespace hone::detail {

/// How long the turns are, for a weight of 1.
struct Pace {
  /// Without it, a turn is an equal share of the time that is left. That suits tasks which start over in each
  /// turn: one gets another only if the others have left it clearly more.
  std::optional<Seconds> first = {};
  double growth = 1;
  Seconds longest = Seconds::max();           ///< Turns grow no further.
  Seconds longest_weighted = Seconds::max();  ///< No turn is longer, whatever the weight.
  Seconds patience = Seconds::max();          ///< A task leaves rather than get a longer turn.
  Seconds shortest_share = {};
  bool spares_the_last = false;  ///< A task that is left alone is not interrupted any more.
};

/// Shares cores among tasks, by stride scheduling: a free core goes to the task that has had the least time
/// for its weight. The first turns are short, so that each task gets to try an easy case soon. The very first
/// is had alone, so that an easier one pays for no other task. An executor carries this out.
class Scheduler {
 public:
  Scheduler(const Budget& budget, const std::vector<double>& weights, const Pace& pace,
            std::size_t cores = 1);

  /// Charges those that ran for `elapsed`, and hands out the cores that are free.
  void advance(Seconds elapsed);
  /// From now on the favoured have four fifths of a core between them, or more if there are several cores.
  void favour(std::size_t task);
  /// The task lends its weight to the provider, and has no turn until that one releases it or leaves.
  void wait_for(std::size_t task, std::size_t provider);
  void release(std::size_t provider);
  void leave(std::size_t task);

  std::size_t size() const { return tasks_.size(); }
  bool is_running(std::size_t task) const { return tasks_[task].state == State::Running; }
  bool has_left(std::size_t task) const { return tasks_[task].state == State::Gone; }
  bool is_over() const { return count(State::Gone) == size(); }
  /// Until the next turn ends.
  Seconds left() const;

 private:
  enum class State : std::uint8_t { Ready, Running, Waiting, Gone };

  struct Task {
    double weight;
    Seconds quantum;  ///< Its next turn for a share of 1; or, with equal shares, its last turn.
    State state = State::Ready;
    bool favoured = false;
    std::size_t provider = 0;
    std::size_t turns = 0;
    Seconds used{};  ///< Divided by its share.
    Seconds left{};  ///< Of its turn.
  };

  std::size_t count(State state) const;
  double share(std::size_t of) const;
  void start_turn(std::size_t index);

  const Budget& budget_;
  Pace pace_;
  std::size_t cores_;
  std::vector<Task> tasks_;
  bool head_start_ = true;
};

/// So much of the time that is left, if there is a limit.
inline std::optional<Seconds> part_of(const Budget& budget, double fraction) {
  const std::optional<Seconds> left = budget.remaining();
  return left ? std::optional(*left * fraction) : std::nullopt;
}

/// Work that has findings to report ends after this part of its time.
inline constexpr double kBeforeReporting = 0.92;

}  // namespace hone::detail
