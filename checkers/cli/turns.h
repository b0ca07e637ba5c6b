#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "hone/core/budget.h"

namespace hone::cli {

/// Shares cores among the members of a race, by stride scheduling: a free core goes to the member that has
/// had the least time for its weight. The first slices are short, so that every member gets to try an easy
/// model soon. The very first is had alone, so that an easier one pays for no other member.
class Turns {
 public:
  Turns(const std::vector<double>& weights, std::size_t cores) : cores_(cores) {
    constexpr double least_weight = 0.01;
    for (const double weight : weights) members_.push_back({std::max(weight, least_weight)});
  }

  /// Charges those that ran for `elapsed`, and hands out the cores that are free.
  void advance(Seconds elapsed) {
    for (Member& member : members_) {
      if (member.state != State::Running) continue;
      member.used += elapsed / share(member);
      member.left -= elapsed;
      if (member.left <= Seconds(0)) end_slice(member, State::Waiting);
    }
    while (count(State::Running) < (head_start_ ? 1 : cores_) && count(State::Waiting) > 0) {
      start_slice(*std::ranges::min_element(members_, {}, [](const Member& member) {
        return member.state == State::Waiting ? member.used : Seconds::max();
      }));
    }
  }

  /// From now on the favoured have four fifths of a core between them, or more if there are several cores.
  void favour(std::size_t index) {
    Member& favoured = members_[index];
    if (std::exchange(favoured.favoured, true)) return;
    for (const Member& member : members_) {
      if (member.state != State::Gone) favoured.used = std::min(favoured.used, member.used);
    }
    if (favoured.state == State::Running) start_slice(favoured);
  }

  void leave(std::size_t index) { end_slice(members_[index], State::Gone); }

  bool is_running(std::size_t index) const { return members_[index].state == State::Running; }
  bool is_over() const { return count(State::Gone) == members_.size(); }

  /// Until the next slice ends.
  Seconds left() const {
    Seconds least = kLongestSlice;
    for (const Member& member : members_) {
      if (member.state == State::Running) least = std::min(least, member.left);
    }
    return least;
  }

 private:
  static constexpr Seconds kFirstQuantum{0.03};
  static constexpr Seconds kLongestQuantum{0.15};
  static constexpr Seconds kLongestSlice{0.5};

  enum class State : std::uint8_t { Waiting, Running, Gone };

  struct Member {
    double weight;
    State state = State::Waiting;
    bool favoured = false;
    Seconds used{};                   ///< Divided by its share.
    Seconds left{};                   ///< Of its slice.
    Seconds quantum = kFirstQuantum;  ///< Its next slice, for a share of 1.
  };

  std::size_t count(State state) const {
    return static_cast<std::size_t>(std::ranges::count(members_, state, &Member::state));
  }

  double share(const Member& of) const {
    if (!of.favoured) return of.weight;
    double others = 0;
    double favoured = 0;
    for (const Member& member : members_) {
      if (member.state == State::Gone) continue;
      favoured += member.favoured ? 1 : 0;
      others += member.favoured ? 0 : member.weight;
    }
    return others > 0 ? 4 * others / favoured : 1;
  }

  void start_slice(Member& member) {
    constexpr double growth = 1.5;
    member.state = State::Running;
    member.left = std::min(member.quantum * share(member), kLongestSlice);
    member.quantum = std::min(member.quantum * growth, kLongestQuantum);
  }

  void end_slice(Member& member, State next) {
    member.state = next;
    head_start_ = false;
  }

  std::vector<Member> members_;
  std::size_t cores_;
  bool head_start_ = true;
};

}  // namespace hone::cli
