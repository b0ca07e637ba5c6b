#pragma once

#include "hone/formalisms/c/detail/memory/points_to.h"

namespace hone::c::detail {

/// For each node, whether it is within an atomic section. Throws `Unsupported` where that depends on the
/// path.
std::vector<bool> find_atomic_nodes(const Flat& flat);

/// What keeps threads apart, as far as the graph of a program shows: the locks that are held, and which
/// threads have been started and not yet joined.
class Synchronisation {
 public:
  /// What holds of a thread whenever it is at some node.
  struct Context {
    ThreadId thread = 0;
    bool is_atomic = false;
    std::uint64_t running =
        0;  ///< Those that it has started, however indirectly, and that may not have ended.
    std::map<std::uint32_t, bool> held;  ///< For each lock that it surely holds, whether it holds it alone.

    auto operator<=>(const Context&) const = default;
  };

  Synchronisation(const ir::Unit& unit, const Flat& flat, const PointsTo& points_to);

  Context at(ir::NodeId node) const;
  /// Whether two threads, or two instances of one, can be in these at once, if there were no locks.
  bool may_overlap(const Context& a, const Context& b) const;
  static bool exclude_each_other(const Context& a, const Context& b);
  /// False if each wait is for a lock that starts free or for a thread, in one order.
  bool may_deadlock() const;
  /// Whether some threads might each hold what the next one waits for.
  bool may_wait_in_cycle() const { return nests_otherwise_ || !topological_order(nesting_); }

 private:
  struct Facts {
    ThreadId thread;
    std::uint64_t running = 0;
    std::map<std::uint32_t, bool> held = {};
    std::set<std::uint32_t> may_hold = {};

    bool operator==(const Facts&) const = default;
  };
  using LockPlace = std::pair<ir::ObjectId, std::int64_t>;
  /// Stands for any that has no number.
  static constexpr std::uint32_t kSomeLock = 0;

  /// Where its first operand points, if that is one place in one object.
  std::optional<LockPlace> place_of(const ir::Instruction& instruction) const;
  std::uint32_t lock_of(const ir::Instruction& instruction);
  void follow(ThreadId thread);
  Facts after(const Flat::Edge& edge, Facts facts);
  void distrust(const Flat::Edge& edge);
  bool may_write(const ir::Instruction& instruction, const LockPlace& lock) const;
  bool starts_free(const LockPlace& lock) const;
  bool is_set_before_use(const Flat::Edge& birth, const LockPlace& lock) const;
  std::uint64_t family_of(ThreadId thread) const;
  bool may_run_beside(ThreadId thread, ThreadId other) const;

  const ir::Unit& unit_;
  const Flat& flat_;
  const PointsTo& points_to_;
  std::vector<bool> is_atomic_;
  std::vector<std::vector<const Flat::Edge*>> outgoing_;
  std::vector<std::optional<Facts>> facts_;
  std::map<LockPlace, std::uint32_t> locks_;
  std::set<std::uint32_t> untrusted_;  // A thread that does not hold them may release them.
  std::vector<std::uint64_t>
      running_at_start_;  // For each thread: what its parent may have running when it starts it.
  Graph nesting_;         // From each lock to those that are taken under it.
  bool waits_otherwise_ = false;
  bool nests_otherwise_ = false;  ///< In ways that `nesting_` does not show.
};

}  // namespace hone::c::detail
