#pragma once

#include <vector>

#include "hone/core/bits/aig.h"

namespace hone::arithmetic {

/// Variables by how much they have lately had to do with conflicts.
class ActivityHeap {
 public:
  void add_variable() {
    activities_.push_back(0);
    places_.push_back(kOutside);
  }
  double activity(bits::Var var) const { return activities_[var]; }
  bool empty() const { return heap_.empty(); }

  void bump(bits::Var var) {
    activities_[var] += increment_;
    if (places_[var] != kOutside) sift_up(places_[var], var);
  }

  void decay() {
    constexpr double largest = 1e100;
    increment_ /= 0.93;
    if (increment_ < largest) return;
    for (double& activity : activities_) activity /= largest;
    increment_ /= largest;
  }

  void insert(bits::Var var) {
    if (places_[var] != kOutside) return;
    heap_.push_back(var);
    sift_up(heap_.size() - 1, var);
  }

  bits::Var pop() {
    const bits::Var top = heap_[0];
    const bits::Var last = heap_.back();
    heap_.pop_back();
    places_[top] = kOutside;
    if (heap_.empty()) return top;
    std::size_t place = 0;
    for (std::size_t child = 1; child < heap_.size(); child = (2 * place) + 1) {
      if (child + 1 < heap_.size() && activities_[heap_[child + 1]] > activities_[heap_[child]]) ++child;
      if (activities_[heap_[child]] <= activities_[last]) break;
      put(std::exchange(place, child), heap_[child]);
    }
    put(place, last);
    return top;
  }

  /// Keeps the activities.
  void clear() {
    for (const bits::Var var : heap_) places_[var] = kOutside;
    heap_.clear();
  }

 private:
  static constexpr std::uint32_t kOutside = UINT32_MAX;

  void put(std::size_t place, bits::Var var) {
    heap_[place] = var;
    places_[var] = static_cast<std::uint32_t>(place);
  }

  void sift_up(std::size_t place, bits::Var var) {
    for (; place > 0 && activities_[heap_[(place - 1) / 2]] < activities_[var]; place = (place - 1) / 2)
      put(place, heap_[(place - 1) / 2]);
    put(place, var);
  }

  std::vector<double> activities_;
  std::vector<std::uint32_t> places_;
  std::vector<bits::Var> heap_;
  double increment_ = 1;
};

}  // namespace hone::arithmetic
