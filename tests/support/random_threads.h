#pragma once

#include <string>
#include <vector>

#include "hone/core/threads/concurrent_program.h"

namespace hone::test {

/// A small program with threads, in a language of its own, so that the oracles share nothing with hone.
struct RandomThreads {
  /// Each thread has two registers. There are three variables and two locks, and all values are below 4.
  struct Instruction {
    enum class Kind : std::uint8_t {
      Load,      ///< Of `place` into `reg`.
      Store,     ///< Of `reg + value`.
      Exchange,  ///< `place` gets `value`, and `reg` what it had.
      Fence,
      Await,   ///< It reads `place` until that is `value`.
      Branch,  ///< To the instruction `place`, if `reg` is `value`.
      Fail,    ///< If `reg` is `value`.
      Lock,
      Unlock,
      Begin,  ///< An atomic section.
      End,
      Start,  ///< The thread `place`.
      Join,
    };
    Kind kind;
    std::size_t place = 0;
    std::size_t reg = 0;
    int value = 0;
  };
  struct Shape {
    bool has_sections = true;
    bool has_loops = true;
    bool has_twins = false;  ///< The last thread is started twice, and is not joined.
  };
  enum class Failure : std::uint8_t { Assertion, Race, Deadlock };

  RandomThreads(std::uint64_t seed, Shape wanted);

  /// By a search of all interleavings; with `has_buffers`, on a machine with a store buffer for each thread.
  bool can_fail(Failure failure = Failure::Assertion, bool has_buffers = false) const;
  /// Exchanges, locks and fences have the tags of x86.
  ConcurrentProgram form(Context& ctx, Sort numbers) const;
  /// Without assertions, a `Fail` does nothing.
  std::string in_c(bool has_assertions) const;

  Shape shape;
  std::vector<std::vector<Instruction>> threads;
};

}  // namespace hone::test
