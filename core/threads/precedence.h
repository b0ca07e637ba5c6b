#pragma once

#include "hone/core/threads/unrolling.h"

namespace hone::threads {

/// Under sequential consistency, an execution puts all accesses in one order. One that does not happen counts
/// as made right after the last step before it that its thread takes. With a variable for each pair from two
/// threads, the SAT solver sees the short cycles by itself.
class Precedence {
 public:
  /// Whether the clauses would be few enough.
  static bool suits(const Unrolling& unrolling);

  Precedence(const ConcurrentProgram& program, Unrolling& unrolling, std::vector<Id>& demands);

  /// For two accesses to memory.
  Id before(std::uint32_t first, std::uint32_t second) const {
    return is_before_[group_of_[first]][group_of_[second]];
  }

 private:
  /// Accesses of a thread that nothing can come between.
  struct Group {
    ThreadId thread;
    std::uint32_t first;
    std::uint32_t last;
  };

  void find_groups();
  void keep_program_order();
  void keep_starts_and_joins(const ConcurrentProgram& program);
  void rule_out_triangles();
  void imply(Id premise, Id conclusion);

  Unrolling& unrolling_;
  symex::Dag& dag_;
  std::vector<Id>& demands_;
  std::vector<Group> groups_;  // Those of a thread are neighbours.
  std::vector<std::uint32_t> group_of_;
  std::vector<std::vector<Id>> is_before_;
};

}  // namespace hone::threads
