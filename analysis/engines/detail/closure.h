#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "hone/core/program.h"
#include "hone/solver/solver.h"

namespace hone::detail {

/// Exact reachability, one projected cube at a time. Backwards it ends within k rounds on a program that is
/// safe by k-induction, and forwards on one whose runs all end.
class Closure {
 public:
  Closure(Backend& backend, Program blocks, bool forward);

  /// The states that are reached, or those that cannot reach an error. It resumes after `Interrupted`.
  Program::Invariant invariant();

 private:
  void add(LocationId location, Term cube);
  void follow(const Program::Edge& edge, Term cube);

  Context& ctx_;
  std::unique_ptr<Solver> solver_;
  Program blocks_;
  bool forward_;
  TermMap<Term> earlier_;  // For each variable, its value before a step.
  TermSet state_;
  std::vector<std::vector<Term>> cubes_;
  std::deque<std::pair<LocationId, Term>> open_;
};

}  // namespace hone::detail
