#include "hone/formalisms/c/detail/threads/deadlocks.h"

#include <functional>
#include <ranges>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/c/detail/threads/flat_builder.h"

namespace hone::c::detail {
namespace {

using InstructionKind = ir::Instruction::Kind;
using Operator = ir::Expression::Op;

/// Enough to count threads that run once each.
constexpr ir::Type kFew{ir::Type::Kind::Signed, 8};

class DeadlockWatch {
 public:
  DeadlockWatch(Flat& flat, bool finds_cycles, std::uint32_t pointer_bits)
      : flat_(flat),
        out_(flat, pointer_bits),
        count_(std::ranges::any_of(flat.threads, &Flat::Thread::is_replicated) ? kCount : kFew),
        running_(out_.add_ghost("running", count_, 1)),
        stopped_(out_.add_ghost("stopped", count_)) {
    for (ThreadId thread = 0; thread < flat.threads.size(); ++thread)
      ended_.push_back(out_.add_ghost(absl::StrCat("ended", thread), ir::kBool));
    if (finds_cycles) last_in_chain_ = out_.add_ghost("last in chain", kCount);
  }

  void run() {
    const std::vector<std::size_t> idle_loops = find_idle_loops();
    if (!idle_loops.empty()) has_idler_ = out_.add_ghost("has idler", ir::kBool);
    // The edges that this adds need no stops.
    for (const std::size_t i : std::views::iota(std::size_t{0}, flat_.edges.size())) {
      const Flat::Edge edge = flat_.edges[i];
      const ir::Instruction& instruction = edge.instruction;
      out_.at = edge.source;
      out_.step = edge.step;
      if (instruction.waits) add_stop(instruction.operands[0], false);
      if (instruction.kind == InstructionKind::Joined) add_stop(out_.load(ended_[instruction.number]), true);
      if (last_in_chain_) add_link(edge);
      if (std::ranges::binary_search(idle_loops, i)) add_idling(edge);
      if (instruction.text == kJoinOfMany) flat_.edges[i].instruction.kind = InstructionKind::Unsupported;
      if (instruction.text != ir::kHandle && instruction.kind != InstructionKind::ExitThread) continue;
      out_.at = flat_.edges[i].target = out_.add_node();
      if (instruction.text == ir::kHandle) {
        out_.append_at_once({changed(running_, 1)}, ir::Order::Relaxed, edge.target);
      } else {
        out_.append_at_once({out_.store(ended_[flat_.instances[edge.step.instance].thread],
                                        FlatBuilder::constant(1, ir::kBool))},
                            ir::Order::Relaxed);
        out_.append_at_once({changed(running_, -1)}, ir::Order::Release, edge.target);
      }
    }
  }

 private:
  ir::Instruction changed(ir::ObjectId counter, std::int64_t amount) const {
    return out_.store(counter, FlatBuilder::plus(out_.load(counter), amount));
  }
  ir::Value is(ir::ObjectId counter, std::int64_t value) const {
    return FlatBuilder::test(Operator::Equal, out_.load(counter), FlatBuilder::constant(value, count_));
  }

  /// An edge from the head of each loop in which a thread stays for ever, and wakes no other.
  std::vector<std::size_t> find_idle_loops() const {
    std::vector<std::uint32_t> active;
    for (const Flat::Thread& thread : flat_.threads) active.push_back(thread.end);
    for (const Flat::Edge& edge : flat_.edges) {
      const InstructionKind kind = edge.instruction.kind;
      if (edge.instruction.order != ir::Order::Plain || kind == InstructionKind::Exit ||
          kind == InstructionKind::ExitThread || kind == InstructionKind::Started ||
          kind == InstructionKind::Joined || kind == InstructionKind::Section)
        active.push_back(edge.source);
    }
    const std::vector<std::uint32_t> distances = distances_from(reversed(flat_.flow(false)), active);
    std::vector<bool> is_head = loop_heads(flat_.flow(true), 0);
    std::vector<std::size_t> edges;
    for (std::size_t i = 0; i < flat_.edges.size(); ++i) {
      const ir::NodeId node = flat_.edges[i].source;
      if (!is_head[node] || distances[node] != kUnreachable) continue;
      is_head[node] = false;
      edges.push_back(i);
    }
    return edges;
  }

  void add_idling(const Flat::Edge& edge) {
    out_.at = edge.source;
    out_.step = {.instance = edge.step.instance};
    out_.append_at_once({out_.store(has_idler_.value(), FlatBuilder::constant(1, ir::kBool))},
                        ir::Order::Relaxed);
    out_.append_at_once({changed(running_, -1)}, ir::Order::Release);
  }

  /// That the thread at the edge has to wait for the one with this number. Null if it waits for no single
  /// thread.
  ir::Value waits_for(const Flat::Edge& edge, const ir::Value& own, const ir::Value& other) const {
    const auto equal = std::bind_front(FlatBuilder::test, Operator::Equal);
    const auto both = std::bind_front(FlatBuilder::test, Operator::And);
    if (edge.instruction.kind == InstructionKind::Joined)
      return equal(other, FlatBuilder::constant(edge.instruction.number + 1));
    if (!edge.instruction.waits || edge.instruction.text != ir::kForLock) return nullptr;
    const ir::Instruction& taking =
        std::ranges::find(flat_.edges, edge.target, &Flat::Edge::source)->instruction;
    // A mutex holds the number of its owner, and the other locks hold its negation.
    const ir::Value state = FlatBuilder::make(Operator::Load, kCount, {taking.operands[0]});
    return both(FlatBuilder::negation(edge.instruction.operands[0]),
                FlatBuilder::test(Operator::Or, both(equal(taking.operands[1], own), equal(state, other)),
                                  equal(state, FlatBuilder::make(Operator::Negate, kCount, {other}))));
  }

  /// Threads that wait for each other in a cycle, whatever the rest do. One stops first, each further one
  /// stops if it waits for the last, and then the first looks whether it does too.
  void add_link(const Flat::Edge& edge) {
    const ThreadId thread = flat_.instances[edge.step.instance].thread;
    const ir::Value own = FlatBuilder::constant(thread + 1);
    const ir::Value last = out_.load(last_in_chain_.value());
    const ir::Value follows = waits_for(edge, own, last);
    if (!follows || flat_.threads[thread].is_replicated) return;
    const ir::Value is_first = FlatBuilder::test(Operator::Equal, last, FlatBuilder::constant(0));
    const auto stop_if = [&](const ir::Value& condition) {
      out_.step = edge.step;
      out_.step.kind = Lowered::Step::Kind::Watch;
      out_.step.text = "waits";
      out_.append_at_once({unchecked(condition), out_.store(last_in_chain_.value(), own)},
                          ir::Order::AcquireRelease);
    };
    out_.at = edge.source;
    stop_if(FlatBuilder::test(Operator::And, FlatBuilder::negation(is_first), follows));
    out_.at = edge.source;
    stop_if(is_first);
    stop_if(follows);
    out_.step = edge.step;
    fail_if(FlatBuilder::constant(1, ir::kBool));
  }

  /// The step that waits has the checks.
  static ir::Instruction unchecked(const ir::Value& condition) {
    ir::Instruction assumption = FlatBuilder::assume(condition);
    assumption.text = ir::kForWaking;
    return assumption;
  }

  void fail_if(const ir::Value& condition) {
    out_.append({.kind = InstructionKind::Require,
                 .operands = {FlatBuilder::negation(condition)},
                 .number = static_cast<std::int64_t>(ir::Fault::Deadlock),
                 .only_fails = true});
  }

  void add_stop(const ir::Value& can_go_on, bool joins) {
    const ir::Instruction has_to_wait = unchecked(FlatBuilder::negation(can_go_on));
    const Lowered::Step step = out_.step;
    out_.step.kind = Lowered::Step::Kind::Watch;
    out_.step.text = "waits";
    out_.append_at_once({has_to_wait}, ir::Order::Relaxed);
    out_.step = {.instance = step.instance};
    out_.append_at_once({changed(stopped_, 1)}, ir::Order::Relaxed);
    out_.append_at_once({changed(running_, -1)}, ir::Order::Release);
    out_.append_at_once({FlatBuilder::assume(is(running_, 0))}, ir::Order::Acquire);
    out_.append_at_once({has_to_wait}, ir::Order::Relaxed);
    const ir::ObjectId others = out_.add_temporary(count_, step.instance);
    out_.append_at_once(
        {out_.store(others, FlatBuilder::plus(out_.load(stopped_), -1)), changed(stopped_, -1)},
        ir::Order::Relaxed);
    out_.step = step;
    // People join a thread that never ends in order to keep the program alive.
    if (joins && has_idler_)
      out_.append_at_once({FlatBuilder::assume(FlatBuilder::negation(out_.load(*has_idler_)))},
                          ir::Order::Relaxed);
    fail_if(is(others, 0));
  }

  Flat& flat_;
  FlatBuilder out_;
  ir::Type count_;
  ir::ObjectId running_;
  ir::ObjectId stopped_;
  std::vector<ir::ObjectId> ended_;
  std::optional<ir::ObjectId> last_in_chain_;
  std::optional<ir::ObjectId> has_idler_;
};

}  // namespace

void watch_for_deadlocks(Flat& flat, bool finds_cycles, std::uint32_t pointer_bits) {
  DeadlockWatch(flat, finds_cycles, pointer_bits).run();
}

}  // namespace hone::c::detail
